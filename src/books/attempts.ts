// Which executions are attempts at one sample, and the attempts that only a later one's restored calls show.

import { costOfUses, usageAmount, usageNano } from "../claims/amounts.js";
import type { Cost, EarlierAttempt, Use } from "../claims/claims.js";
import { fitsInside } from "../claims/doubt.js";
import { callKeysOf, carriedCallsOf, ownCallKeysOf } from "../claims/listed.js";
import { connect, distinct, earliest, groupsOf, keyOf, present } from "../collections.js";
import type { Header } from "../facts/facts.js";
import { TOLERANCE_NANO } from "../money/total.js";
import { type ClaimedCopy, isStated, sampleIndex } from "./identity.js";
import { startedBefore } from "./scores/pointers.js";
import { hasRescore, looksLikeReplay, type Settled } from "./settle.js";

export interface RestoredAttempt {
  /** The later attempt that carries its calls. */
  readonly host: Settled;
  /** Of those calls alone. The attempt may have made more. */
  readonly cost: Cost;
  readonly at: number | null;
  /** The cost of the calls that are left out, since another charge may have them in a sum. */
  readonly doubtful: bigint;
}

/** What a task keeps across its retries. A task id alone is not enough, since some writers share one between models. */
export function taskKey({ taskId, model }: Header): string | null {
  return taskId === null ? null : keyOf(taskId, model);
}

/** The copies whose headers say which task an execution belongs to. */
export function headedCopies({ originals, copies }: Settled): readonly ClaimedCopy[] {
  return originals.length > 0 ? originals : copies;
}

export function groupAttempts(executions: readonly Settled[]): (readonly Settled[])[] {
  return connect(executions, (execution) =>
    distinct(
      headedCopies(execution).flatMap(({ file, claims: { sample } }) => {
        const task = taskKey(file.header);
        return task === null ? [] : [`${task}${keyOf(sample.id, sample.idIsNumber, sample.epoch)}`];
      }),
    ),
  );
}

function carriedBy(execution: Settled): readonly EarlierAttempt[] {
  // A record already includes its sample's failed tries.
  if (isStated(execution.witness)) return [];
  const countOf = (attempts: readonly EarlierAttempt[]): number =>
    attempts.length + attempts.flatMap(({ callKeys }) => callKeys).length;
  return execution.copies.reduce<readonly EarlierAttempt[]>(
    (most, { claims }) => (countOf(claims.earlierAttempts) > countOf(most) ? claims.earlierAttempts : most),
    [],
  );
}

export function ownCallKeys({ copies }: Settled): string[] {
  return copies.flatMap(({ claims }) => ownCallKeysOf(claims.sample));
}

/** The executions that one header is known to have counted together: those of one eval, and those that share a call. */
export function groupByOrigin(executions: readonly Settled[]): (readonly Settled[])[] {
  const carriers = executions
    .map(({ witness }) => witness.claims)
    .filter(({ sample, earlierAttempts }) => sample.errorRetries > 0 || earlierAttempts.length > 0);
  const ids = new Set(carriers.map(({ sample }) => sample.id));
  const carried = new Set(carriers.flatMap(({ sample }) => carriedCallsOf(sample).map(({ key }) => key)));
  const sharedCalls = ({ claims: { sample } }: ClaimedCopy): string[] =>
    ids.has(sample.id) ? callKeysOf(sample).filter((key) => carried.has(key)) : [];
  return connect(executions, ({ evalId, copies }) => [...present([evalId]), ...copies.flatMap(sharedCalls)]);
}

/** How many of the `empty` entries in `error_retries`, which have no calls, match no given attempt that failed before a call. */
function unaccounted(host: Settled, attempts: readonly Settled[], empty: number): number {
  const accounts = (other: Settled): boolean =>
    startedBefore(other, host) && other.witness.claims.sample.outcome === "failed" && ownCallKeys(other).length === 0;
  return empty === 0 ? 0 : Math.max(0, empty - attempts.filter(accounts).length);
}

function isConverted({ copies }: Settled): boolean {
  return copies.some(({ claims }) => claims.rebuiltFrom !== null);
}

/** A converted sample has lost its calls' ids, and a replay's own log need not show its calls at all. */
function mayHoldInSum(other: Settled, use: Use): boolean {
  if (isConverted(other)) return other.copies.some(({ claims }) => claims.sample.outcome !== "completed");
  return looksLikeReplay(other) && fitsInside(usageAmount([use]), other.amounts.actual);
}

/** A retry carries the last call of a failed sample, which can be a later scorer's. A rescore may since have dropped its event. */
function mayHaveDropped({ copies }: Settled, use: Use): boolean {
  const cost = usageNano([use]);
  const hasRoom = (sum: Use): boolean =>
    sum.calls === 0 && sum.model === use.model && usageNano([sum]) >= cost - TOLERANCE_NANO;
  return copies.some(({ claims }) => claims.usage.inDoubt !== undefined || claims.run.uses.some(hasRoom));
}

export function findRestoredAttempts(groups: readonly (readonly Settled[])[]): RestoredAttempt[] {
  const idOf = ({ witness }: Settled): string => witness.claims.sample.id;
  const carriers = groups.filter((attempts) => attempts.some((execution) => carriedBy(execution).length > 0));
  const ids = new Set(carriers.flat().map(idOf));
  // A retry keeps a sample's id, even where its log has no task id to relate the attempts by.
  const accounted = new Set(
    groups.flatMap((attempts) => attempts.filter((each) => ids.has(idOf(each))).flatMap(ownCallKeys)),
  );

  const summed = groups.flat().filter((each) => isConverted(each) || looksLikeReplay(each) || hasRescore(each));
  const summedBeside = sampleIndex(carriers.length > 0 ? summed : [], (each) => each);

  return carriers.flatMap((attempts) => {
    let emptySoFar = 0;
    return attempts.flatMap((host): RestoredAttempt[] => {
      const carried = carriedBy(host);
      const withCalls = carried.flatMap(({ callKeys, paid }) => {
        const missing = groupsOf(
          paid.filter(({ key }) => !accounted.has(key)),
          ({ key }) => key,
        ).map(([call]) => call);
        const isMissing = callKeys.some((key) => !accounted.has(key));
        // A later retry repeats the entries of the one before.
        for (const key of callKeys) accounted.add(key);
        if (!isMissing) return [];
        const uses = missing.map(({ use }) => use);
        const doubtful = uses.filter((use) =>
          summedBeside(host).some(
            (other) =>
              (other !== host || other.copies.some(({ isGuessed }) => isGuessed)) &&
              (mayHoldInSum(other, use) || mayHaveDropped(other, use)),
          ),
        );
        const cost = costOfUses(
          uses.filter((use) => !doubtful.includes(use)),
          doubtful.length > 0,
        );
        return [{ host, cost, at: earliest(missing.map(({ at }) => at)), doubtful: usageNano(doubtful) }];
      });
      const empty =
        unaccounted(host, attempts, carried.filter(({ callKeys }) => callKeys.length === 0).length) - emptySoFar;
      emptySoFar += Math.max(0, empty);
      return [
        ...withCalls,
        ...Array.from({ length: Math.max(0, empty) }, () => ({ host, cost: costOfUses([]), at: null, doubtful: 0n })),
      ];
    });
  });
}
