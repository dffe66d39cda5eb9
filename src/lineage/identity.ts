// Which stored samples are one execution.

import { append, by, connect, earliest, groupBy, groupsOf, keyOf, type NonEmpty, present } from "../collections.js";
import { UNPRICED } from "../money/amount.js";
import type { Charge, Execution, StoredSample } from "./graph.js";

function sampleKey({ sample }: StoredSample): string {
  return keyOf(sample.id, sample.idIsNumber, sample.epoch);
}

function firstInstant({ log, sample }: StoredSample): number | null {
  return sample.firstEventAt ?? log.facts.header.created;
}

/** Identifies a sample without its record. Some writers share one task id between models. */
function plainKey(stored: StoredSample): string {
  const { taskId, evalId, task, model } = stored.log.facts.header;
  return stored.sample.uuid ?? keyOf(taskId ?? evalId ?? task, model, sampleKey(stored), firstInstant(stored));
}

function recordKey(stored: StoredSample): string {
  const { record, uuid } = stored.sample;
  return uuid ? keyOf(record?.evalId, uuid) : keyOf(record?.evalId, sampleKey(stored), firstInstant(stored));
}

function timingKey({ sample }: StoredSample): string | null {
  const { record, id, idIsNumber, startedAt, completedAt } = sample;
  if (startedAt === null || completedAt === null) return null;
  return keyOf(record?.evalId, id, idIsNumber, startedAt, completedAt);
}

/** On a coarse clock two epochs can start and end together. Their own eval's log shows it, by their amounts. */
function areSeparateEpochs(sameTiming: readonly StoredSample[]): boolean {
  const own = sameTiming.filter(({ log, sample }) => log.facts.header.evalId === sample.record?.evalId);
  return groupsOf(own, (stored) => stored.log).some(([first, ...others]) =>
    others.some(
      ({ sample, amounts }) =>
        sample.uuid !== first.sample.uuid &&
        sample.epoch !== first.sample.epoch &&
        amounts.actual.nano !== first.amounts.actual.nano,
    ),
  );
}

function groupRecorded(recorded: readonly StoredSample[]): NonEmpty<StoredSample>[] {
  const timings = new Map<StoredSample, string>();
  for (const [key, group] of groupBy(recorded, timingKey)) {
    if (key === null || group.every(({ sample }) => sample.uuid && sample.uuid === group[0].sample.uuid)) continue;
    const byEpoch = areSeparateEpochs(group);
    for (const stored of group) timings.set(stored, byEpoch ? `${key}${stored.sample.epoch}` : key);
  }
  return connect(recorded, (stored) => present([recordKey(stored), timings.get(stored)]));
}

function startOf(copies: readonly StoredSample[]): number | null {
  return (
    earliest(copies.map(({ sample }) => sample.startedAt)) ??
    earliest(copies.map(({ sample }) => sample.firstEventAt)) ??
    earliest(copies.map(({ log }) => log.facts.header.created))
  );
}

function groupCopies(samples: readonly StoredSample[]): NonEmpty<StoredSample>[] {
  const groups = groupRecorded(samples.filter(({ sample }) => sample.record?.evalId));
  const unrecorded = samples.filter(({ sample }) => !sample.record?.evalId);
  if (unrecorded.length === 0) return groups;
  const earliestWithKey = new Map<string, NonEmpty<StoredSample>>();
  const inOrder = groups.toSorted(by<NonEmpty<StoredSample>>(startOf, ([first]) => recordKey(first)));
  for (const group of inOrder.reverse()) {
    for (const stored of group) earliestWithKey.set(plainKey(stored), group);
  }
  const others = new Map<string, NonEmpty<StoredSample>>();
  for (const stored of unrecorded) {
    const key = plainKey(stored);
    const recorded = earliestWithKey.get(key);
    if (recorded) recorded.push(stored);
    else append(others, key, stored);
  }
  return [...groups, ...others.values()];
}

function toExecution(copies: NonEmpty<StoredSample>, index: number, startedAt: number | null): Execution {
  const charge: Charge = {
    id: "",
    kind: "execution",
    amounts: UNPRICED,
    owner: null,
    at: startedAt,
    isAttributed: false,
    execution: null,
    versions: [],
  };
  const execution: Execution = {
    index,
    evalId: copies[0].sample.record?.evalId ?? null,
    uuids: new Set(present(copies.map(({ sample }) => sample.uuid))),
    startedAt,
    holdings: [],
    charge,
    originals: [],
    versions: [],
    attempts: [],
    bounds: [],
  };
  charge.execution = execution;
  for (const inOneLog of groupsOf(copies, (stored) => stored.log)) {
    const latest = inOneLog.findLast(({ sample }) => !sample.hidden) ?? inOneLog.at(-1);
    for (const stored of inOneLog) {
      const isShadowed = stored.sample.hidden && stored !== latest;
      // A spread would give each holding a shape of its own, and slow every later step.
      const { log, sample, amounts, runCalls, scores, inRun, coveredCalls } = stored;
      execution.holdings.push({
        log,
        sample,
        amounts,
        runCalls,
        scores,
        inRun,
        coveredCalls,
        execution,
        isShadowed,
        heldScores: [],
      });
    }
  }
  return execution;
}

/** The executions, in an order that no file's name or place affects. Their amounts are still to be decided. */
export function identifyExecutions(samples: readonly StoredSample[]): Execution[] {
  return groupCopies(samples)
    .map((copies) => ({ copies, startedAt: startOf(copies) }))
    .sort(
      by(
        ({ startedAt }) => startedAt,
        ({ copies }) => copies[0].sample.id.padStart(20),
        ({ copies }) => copies[0].sample.epoch,
        ({ copies }) => recordKey(copies[0]),
      ),
    )
    .map(({ copies, startedAt }, index) => toExecution(copies, index, startedAt));
}
