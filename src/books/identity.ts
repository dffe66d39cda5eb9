// Which samples are copies of one execution.

import type { LogClaims, SampleClaims } from "../claims/claims.js";
import { ANY_RUN, rebuiltId } from "../claims/rebuilt.js";
import {
  append,
  by,
  compact,
  connect,
  distinct,
  earliest,
  groupBy,
  groupsOf,
  keyOf,
  type NonEmpty,
  present,
} from "../collections.js";
import type { EvalId, Log, Uuid } from "../facts/facts.js";
import { withGuessed } from "./guessed-copies.js";
import type { CopyId, ExecutionId, LogId, LogRow } from "./rows.js";

/** A log's claims, with its place among the logs. */
export interface Filed extends LogClaims {
  readonly id: LogId;
  readonly log: Log;
}

export interface Found {
  readonly file: Filed;
  readonly claims: SampleClaims;
  /** A rebuilt sample that no id ties to the other copies. */
  readonly isGuessed?: boolean | undefined;
}

export interface ClaimedCopy extends Found {
  readonly id: CopyId;
  readonly execution: ExecutionId;
  readonly isShadowed: boolean;
}

export interface Identified {
  readonly id: ExecutionId;
  readonly evalId: EvalId | null;
  readonly uuids: readonly Uuid[];
  readonly startedAt: number | null;
  readonly copies: readonly ClaimedCopy[];
}

export function isStated({ claims }: ClaimedCopy): boolean {
  return claims.run.proof === "stated";
}

/** The header shows that it is a merge, a conversion or an import. */
export function isAssembled({ fleetId, convertedFrom, isMergeOfShards, namesNoModel }: LogRow["header"]): boolean {
  return fleetId !== null || convertedFrom.length > 0 || isMergeOfShards || namesNoModel;
}

export function sampleKeyOf({ claims: { sample } }: Found): string {
  return keyOf(sample.id, sample.idIsNumber, sample.epoch);
}

function firstInstant({ file, claims }: Found): number | null {
  return claims.sample.firstEventAt ?? file.header.created;
}

/** Identifies a sample without the eval that ran it. Some writers share one task id between models. */
function plainKey(found: Found): string {
  const { taskId, evalId, task, model } = found.file.header;
  return found.claims.sample.uuid ?? keyOf(taskId ?? evalId ?? task, model, sampleKeyOf(found), firstInstant(found));
}

function evalKey(found: Found): string {
  const { evalId, sample } = found.claims;
  return sample.uuid ? keyOf(evalId, sample.uuid) : keyOf(evalId, sampleKeyOf(found), firstInstant(found));
}

function timingKey({ claims: { evalId, sample } }: Found): string | null {
  const { id, idIsNumber, startedAt, completedAt } = sample;
  return startedAt === null || completedAt === null ? null : keyOf(evalId, id, idIsNumber, startedAt, completedAt);
}

function someLogHoldsTwo(alike: readonly Found[]): boolean {
  return groupsOf(alike, ({ file }) => file).some(
    (inOneLog) => distinct(inOneLog.map(({ claims }) => claims.sample.uuid)).length > 1,
  );
}

/** Samples with the same id and times are one execution under two uuids, unless one log holds both, as epochs that tie. */
function joinByTiming(alike: NonEmpty<Found>): NonEmpty<Found>[] {
  if (!someLogHoldsTwo(alike)) return [alike];
  return groupsOf(alike, ({ claims }) => claims.sample.epoch).filter((ofEpoch) => !someLogHoldsTwo(ofEpoch));
}

function groupByEval(samples: readonly Found[]): NonEmpty<Found>[] {
  const timings = new Map<Found, string>();
  for (const [key, alike] of groupBy(samples, timingKey)) {
    const { uuid } = alike[0].claims.sample;
    if (key === null || alike.every(({ claims }) => uuid && claims.sample.uuid === uuid)) continue;
    for (const [place, same] of joinByTiming(alike).entries())
      for (const found of same) timings.set(found, `${key}${place}`);
  }
  if (timings.size === 0) return groupsOf(samples, evalKey);
  return connect(samples, (found) => present([evalKey(found), timings.get(found)]));
}

/** A rebuilt sample's events bear the time of the conversion. */
function startOf(copies: readonly Found[]): number | null {
  const timed = copies.filter(({ claims }) => claims.rebuiltFrom === null);
  return (
    earliest(timed.map(({ claims }) => claims.sample.startedAt)) ??
    earliest(timed.map(({ claims }) => claims.sample.firstEventAt)) ??
    earliest(copies.map(({ file }) => file.header.created))
  );
}

/** A sample with no record joins the earliest recorded execution that has its uuid, if there is one. */
function groupUnrebuilt(samples: readonly Found[]): NonEmpty<Found>[] {
  const groups = groupByEval(samples.filter(({ claims }) => claims.evalId !== null));
  const unnamed = samples.filter(({ claims }) => claims.evalId === null);
  if (unnamed.length === 0) return groups;
  const earliestWithKey = new Map<string, NonEmpty<Found>>();
  for (const group of groups.toSorted(by<NonEmpty<Found>>(startOf, ([first]) => evalKey(first))).reverse()) {
    for (const found of group) earliestWithKey.set(plainKey(found), group);
  }
  const others = new Map<string, NonEmpty<Found>>();
  for (const found of unnamed) {
    const key = plainKey(found);
    const named = earliestWithKey.get(key);
    if (named) named.push(found);
    else append(others, key, found);
  }
  return [...groups, ...others.values()];
}

/** A rebuilt sample's id is a hash of the header, id and epoch that it was made from. */
function withRebuilt(groups: NonEmpty<Found>[], rebuilt: readonly Found[]): NonEmpty<Found>[] {
  if (rebuilt.length === 0) return groups;
  const runs = new Set(rebuilt.map(({ claims }) => claims.rebuiltFrom));
  // The log that was converted can be a copy with a new header id, and may not be given.
  const runsOfEval = groupBy(
    groupsOf(rebuilt, ({ claims }) => keyOf(claims.evalId, claims.rebuiltFrom)),
    ([{ claims }]) => claims.evalId,
  );
  const runsFor = ({ file: { header }, claims: { evalId } }: Found): string[] =>
    present([
      runs.has(header.evalId) || runs.has(ANY_RUN) ? header.evalId : null,
      ...(evalId === null ? [] : (runsOfEval.get(evalId) ?? []).map(([{ claims }]) => claims.rebuiltFrom)),
    ]);
  const byRebuiltId = new Map<string, NonEmpty<Found>>();
  // A conversion takes the last attempt with an id and epoch, so later entries replace earlier, and shown ones hidden.
  const sorted = groups.toSorted(by<NonEmpty<Found>>(startOf, ([first]) => evalKey(first)));
  for (const isHidden of [true, false]) {
    for (const group of sorted) {
      for (const found of group.filter(({ claims }) => claims.sample.hidden === isHidden)) {
        for (const run of runsFor(found))
          byRebuiltId.set(keyOf(found.claims.evalId, rebuiltId(run, found.claims.sample)), group);
      }
    }
  }
  const alone = groupsOf(rebuilt, ({ claims }) => claims.sample.id).filter((copies) => {
    // A retry reuses some samples and reruns others, so the records must name the same eval too.
    const { evalId, sample } = copies[0].claims;
    const source = byRebuiltId.get(keyOf(evalId, sample.id)) ?? byRebuiltId.get(keyOf(null, sample.id));
    source?.push(...copies);
    return !source;
  });
  return withGuessed(sorted, alone);
}

/** Finds the items that are about the same sample id as some execution, even under the id that a conversion gave it. */
export function sampleIndex<T>(items: readonly T[], executionOf: (item: T) => Identified): (other: Identified) => T[] {
  const idsOf = ({ copies }: Identified): string[] => distinct(copies.map(({ claims }) => claims.sample.id));
  const byId = new Map<string, NonEmpty<T>>();
  for (const item of items) for (const id of idsOf(executionOf(item))) append(byId, id, item);
  const runs = distinct(
    present(items.flatMap((item) => executionOf(item).copies.map(({ claims }) => claims.rebuiltFrom))),
  );
  return (other) => {
    // A fleet runs each sample as epoch 1, and renumbers them. A later merge no longer shows that it was one.
    const samples = other.copies.flatMap(({ file, claims: { sample } }) =>
      isAssembled(file.header) ? [sample, { id: sample.id, epoch: 1 }] : [sample],
    );
    const rebuilt = samples.flatMap((sample) => runs.map((run) => rebuiltId(run, sample)));
    return distinct([...idsOf(other), ...rebuilt].flatMap((id) => byId.get(id) ?? []));
  };
}

function toCopies(group: readonly Found[], execution: ExecutionId, firstId: CopyId): ClaimedCopy[] {
  const latest = new Map<Filed, Found>();
  for (const found of group) {
    if (!found.claims.sample.hidden || (latest.get(found.file)?.claims.sample.hidden ?? true))
      latest.set(found.file, found);
  }
  return group.map((found, place) => {
    const isShadowed = found.claims.sample.hidden && latest.get(found.file) !== found;
    return {
      id: firstId + place,
      execution,
      file: found.file,
      claims: found.claims,
      isGuessed: found.isGuessed,
      isShadowed,
    };
  });
}

/** The executions, in an order that no file's name or place affects. */
export function identify(files: readonly Filed[]): Identified[] {
  const samples = files.flatMap((file) => file.samples.map((claims): Found => ({ file, claims })));
  const isRebuilt = ({ claims }: Found): boolean => claims.rebuiltFrom !== null;
  const groups = withRebuilt(groupUnrebuilt(samples.filter((found) => !isRebuilt(found))), samples.filter(isRebuilt));
  let copies = 0;
  return groups
    .map((group) => ({ group, startedAt: startOf(group) }))
    .sort(
      by(
        ({ startedAt }) => startedAt,
        ({ group }) => group[0].claims.sample.id.padStart(20),
        ({ group }) => group[0].claims.sample.epoch,
        ({ group }) => evalKey(group[0]),
      ),
    )
    .map(({ group, startedAt }, id) => {
      copies += group.length;
      return {
        id,
        evalId: group.find(({ claims }) => claims.evalId !== null)?.claims.evalId ?? null,
        uuids: compact(distinct(present(group.map(({ claims }) => claims.sample.uuid)))),
        startedAt,
        copies: toCopies(group, id, copies - group.length),
      };
    });
}
