// A copy of a score that has lost its cost is still the same version as the copy that has it.

import { by, distinct, groupBy, keyOf, type NonEmpty } from "../../collections.js";
import { statesCost, verdictKey } from "../stored/states.js";
import { type ScoreCopy, spanKey } from "./copy.js";

function isStated({ stored }: ScoreCopy): boolean {
  return stored.costSource === "stated";
}

function hasCost(copy: ScoreCopy): boolean {
  return isStated(copy) || copy.stored.costSource === "calls";
}

function verdictKeys({ holding, stored, target }: ScoreCopy): string[] {
  const executions = target.judged === holding.execution ? [target.judged] : [target.judged, holding.execution];
  return executions.flatMap(({ index }) => stored.states.map((state) => keyOf(index, stored.name, verdictKey(state))));
}

function keysOffered(copy: ScoreCopy): string[] {
  const { holding, stored } = copy;
  return isStated(copy) && stored.spanAt !== null
    ? [...verdictKeys(copy), spanKey(holding, stored)]
    : verdictKeys(copy);
}

/** A group that states no cost is found by its span or, with none, by what it says. */
function keysSought(group: readonly ScoreCopy[]): string[] {
  if (group.some(isStated)) return [];
  const withSpans = group.filter(({ stored }) => stored.spanAt !== null);
  return withSpans.length > 0
    ? withSpans.map(({ holding, stored }) => spanKey(holding, stored))
    : group.flatMap(verdictKeys);
}

/** A copy from before a cost was filled in has lost nothing, and neither has a span whose score was overwritten. */
function markLostCosts(group: readonly ScoreCopy[]): void {
  const stated = group.filter(isStated);
  const wasFilledIn = stated.some(
    ({
      stored: {
        states: [first],
      },
    }) => first && !statesCost(first),
  );
  if (stated.length === 0 || wasFilledIn) return;
  for (const copy of group) copy.hasLostCost ||= !isStated(copy) && copy.stored.states.length > 0;
}

function nameOtherReplays(a: ScoreCopy, b: ScoreCopy): boolean {
  const [one, other] = [a.stored.pointer, b.stored.pointer];
  const namesReplay = a.target.kind === "replay" || b.target.kind === "replay";
  return namesReplay && one !== null && other !== null && one.evalId !== other.evalId;
}

export function joinTwins(groups: NonEmpty<ScoreCopy>[]): NonEmpty<ScoreCopy>[] {
  const seekers = new Map(
    groups.filter((group) => keysSought(group).length > 0).map((group) => [group, keysSought(group)]),
  );
  const offers = (seekers.size > 0 ? groups : []).flatMap((group) =>
    group.filter(hasCost).flatMap((copy) => keysOffered(copy).map((key) => ({ key, copy, group }))),
  );
  const offered = groupBy(offers, ({ key }) => key);
  const joined = new Map<NonEmpty<ScoreCopy>, NonEmpty<ScoreCopy>>();
  for (const [group, keys] of seekers) {
    const [twin] = distinct(keys)
      .flatMap((key) => offered.get(key) ?? [])
      .filter(({ copy }) => !group.some((seeker) => nameOtherReplays(copy, seeker)))
      .sort(by(({ copy }) => copy.keys.join()));
    if (twin) joined.set(group, twin.group);
  }
  for (const [group, twin] of joined) {
    for (const copy of group) copy.hasLostCost = copy.stored.spanAt === null;
    // A twin that is priced from its calls may itself have joined one that states a cost.
    (joined.get(twin) ?? twin).push(...group);
  }
  const versions = groups.filter((group) => !joined.has(group));
  for (const group of versions) markLostCosts(group);
  return versions;
}
