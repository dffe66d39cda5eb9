// A converted sample whose source log is not given may still be a copy of a given one, as equal tokens suggest.
// Counting it once is the lower reading.

import type { SampleClaims, Use } from "../claims/claims.js";
import { stakeInRun } from "../claims/doubt.js";
import { sumUsage } from "../claims/meter.js";
import { ANY_RUN, rebuiltId } from "../claims/rebuilt.js";
import { append, by, distinct, groupBy, groupsOf, keyOf, type NonEmpty, present } from "../collections.js";
import type { Header, Usage } from "../facts/facts.js";
import type { Found } from "./identity.js";

type Group = NonEmpty<Found>;

function byModel(uses: readonly Use[]): Usage[] {
  return groupsOf(uses, ({ model }) => model).map((some) => sumUsage(some[0].model, some));
}

/** A conversion keeps the run's cost, and each model's tokens with or without later scores'. A cached run has no tokens. */
export function tokenKeys(claims: SampleClaims): string[] {
  const { sample, run, evalId, rebuiltFrom } = claims;
  const paid = run.uses.filter((use) => !use.isCacheHit && use.total > 0);
  const nano = run.amounts.actual.nano + (run.proof === "stated" ? stakeInRun(claims) : 0n);
  const sums = [...sample.usage, ...byModel(paid), ...byModel(paid.filter(({ calls }) => calls > 0))];
  return distinct([
    ...sums.map(({ model, input, output, total }) => keyOf(model, input, output, total)),
    ...(run.proof === "stated" || (rebuiltFrom !== null && nano > 0n) ? [keyOf(evalId, `${nano}`)] : []),
    ...(paid.length > 0 ? [] : ["no tokens"]),
  ]);
}

/** A conversion keeps the times of the run's header, as does a copy that has a new id. */
export function originKey({ task, created, startedAt, completedAt, convertedFrom }: Header): string | null {
  return convertedFrom.length === 1 && completedAt !== null ? keyOf(task, created, startedAt, completedAt) : null;
}

/** A rescore changes neither a sample's task nor its actions. Runs of other agents can have the same times. */
function originsOf(group: Group): string[] {
  return distinct(
    group.flatMap(({ file, claims: { run, sample } }) => {
      const origin = originKey(file.header);
      const models = distinct(run.uses.map(({ model }) => model)).sort();
      return origin === null ? [] : [keyOf(origin, sample.trajectory?.mainTask ?? null, sample.actions, ...models)];
    }),
  );
}

/** The models whose every call the response cache answered. A conversion has no tokens of theirs to compare. */
export function cachedModels({ run: { uses } }: SampleClaims): string[] {
  const wasPaid = (model: string): boolean => uses.some((use) => use.model === model && !use.isCacheHit);
  return uses.filter(({ isCacheHit, model }) => isCacheHit && !wasPaid(model)).map(({ model }) => model);
}

/** For a converted sample, the runs of its id that the cache answered for a model which it does not use. */
function cachedRunFinder(groups: readonly Group[], converted: readonly Group[]): (claims: SampleClaims) => Group[] {
  const runs = distinct(present(converted.map(([{ claims }]) => claims.rebuiltFrom)));
  const byId = new Map<string, NonEmpty<Group>>();
  for (const group of groups.filter(([{ claims }]) => cachedModels(claims).length > 0))
    for (const run of runs) append(byId, rebuiltId(run, group[0].claims.sample), group);
  return ({ sample }) => {
    const isUnused = (model: string): boolean => sample.usage.every((used) => used.model !== model);
    return byId.get(sample.id)?.filter(([{ claims }]) => cachedModels(claims).some(isUnused)) ?? [];
  };
}

function mayBeRebuiltFrom({ claims }: Found, group: Group): boolean {
  const { evalId, rebuiltFrom, sample } = claims;
  const originals = group.filter((found) => found.claims.rebuiltFrom === null);
  const hasItsId = (found: Found): boolean => rebuiltId(rebuiltFrom ?? ANY_RUN, found.claims.sample) === sample.id;
  return (
    group.every((found) => found.claims.rebuiltFrom !== rebuiltFrom && found.claims.evalId === evalId) &&
    (originals.length === 0 || originals.some(hasItsId))
  );
}

/** The scores that a conversion kept from its source, by name and cost. */
function olderScores({ claims }: Found): string[] {
  return claims.scores.filter(({ at }) => at === null).map(({ name, cost }) => `${name} ${cost.amounts.actual.nano}`);
}

/**
 * `matches` has a group once for each key that it shares. A conversion is made of an older log, and keeps its scores,
 * its samples' errors and its header's `created`.
 */
function likeliestSource(converted: Found, matches: readonly Group[]): Group | undefined {
  const { claims, file } = converted;
  const shared = groupBy(matches, (group) => group);
  const named = present(claims.scores.map(({ pointer }) => pointer?.uuid));
  const likeliest = by<Group>(
    (group) => !group.some((found) => named.some((uuid) => uuid === found.claims.sample.uuid)),
    (group) => -olderScores(converted).filter((score) => group.flatMap(olderScores).includes(score)).length,
    (group) => group.every((found) => found.claims.sample.outcome !== claims.sample.outcome),
    (group) => -(shared.get(group)?.length ?? 0),
    (group) => group.every((found) => found.file.header.created !== file.header.created),
    (group) => group.every((found) => found.claims.rebuiltFrom === null && found.file.header.evalVersion !== null),
  );
  return [...shared.keys()].filter((group) => mayBeRebuiltFrom(converted, group)).sort(likeliest)[0];
}

/** Adds each of the converted samples to the likeliest group that shares a key with it, and returns the others. */
function joinBy(
  keysOf: (group: Group) => string[],
  groups: readonly Group[],
  converted: readonly Group[],
  othersFor: (claims: SampleClaims) => Group[] = () => [],
): Group[] {
  const byKey = new Map<string, NonEmpty<Group>>();
  const offer = (group: Group): void => {
    for (const key of keysOf(group)) append(byKey, key, group);
  };
  if (converted.length > 0) groups.forEach(offer);
  return converted.filter((copies) => {
    const matches = [...keysOf(copies).flatMap((key) => byKey.get(key) ?? []), ...othersFor(copies[0].claims)];
    const source = likeliestSource(copies[0], matches);
    if (source) source.push(...copies.map((found) => ({ ...found, isGuessed: true })));
    else offer(copies);
    return !source;
  });
}

/** Adds each of the converted samples to the group that it may be a copy of, or else as a group of its own. */
export function withGuessed(groups: readonly Group[], converted: readonly Group[]): Group[] {
  if (converted.length === 0) return [...groups];
  const tokensOf = (group: Group): string[] => distinct(group.flatMap(({ claims }) => tokenKeys(claims))).sort();
  // All of one conversion's samples are on offer before the next one's choose among them, those with scores first.
  const inOrder = by<Group>(
    ([{ claims }]) => claims.rebuiltFrom,
    ([found]) => -olderScores(found).length,
    ([{ claims }]) => claims.sample.id,
  );
  const unlike = joinBy(tokensOf, groups, converted.toSorted(inOrder), cachedRunFinder(groups, converted));
  // A rescore can change every sum of tokens, so what is left over of one run is paired up too.
  return [...groups, ...joinBy(originsOf, groups, unlike)];
}
