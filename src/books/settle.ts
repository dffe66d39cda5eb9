// Decides each execution's originals, cost and owner from all the copies that hold it.

import { hasLoggedCalls, modelOf, usesKey } from "../claims/amounts.js";
import type { Cost, ScoreClaim, Use } from "../claims/claims.js";
import { hasModel, possibleDoubleCount, stakeInRun } from "../claims/doubt.js";
import { by, compact, distinct, present, sumOf } from "../collections.js";
import type { Log, Recording } from "../facts/facts.js";
import { invariant } from "../failures.js";
import { type Amounts, asLowerBound } from "../money/amount.js";
import { larger, onBases, sum } from "../money/total.js";
import { type ClaimedCopy, type Identified, isStated, sampleKeyOf } from "./identity.js";
import type { CopyFinding } from "./rows.js";
import { copiesWithASay, decideRun } from "./run-cost.js";
import type { Surplus } from "./surplus.js";

export interface Settled extends Identified {
  readonly originals: readonly ClaimedCopy[];
  readonly witness: ClaimedCopy;
  readonly amounts: Amounts;
  /** The tokens behind the amounts. */
  readonly cost: Cost;
  readonly owner: string | null;
  /** What some copy shows to be paid for inside another charge. */
  readonly covered: ReadonlySet<string>;
  readonly surpluses: readonly Surplus[];
  readonly findings: readonly CopyFinding[];
}

const NOTHING_COVERED: ReadonlySet<string> = new Set();

export function isCovered({ coveredBy }: ScoreClaim, covered: ReadonlySet<string>): boolean {
  return coveredBy.some((key) => covered.has(key));
}

export function hasRescore({ copies }: Identified): boolean {
  return copies.some(({ claims }) => claims.scores.some(({ kind }) => kind === "rescore"));
}

/** A replay's own sample has a record, ran to its end, and has none of a task's scores. */
export function mayBeReplay({ witness, copies, originals }: Settled): boolean {
  const isUnscored = (originals.length > 0 ? originals : copies).some(({ claims }) => claims.isUnscored);
  return isStated(witness) && witness.claims.rebuiltFrom === null && isUnscored;
}

export function sampleKey({ witness }: Settled): string {
  return sampleKeyOf(witness);
}

/** The response cache may have answered all of the agent's calls, so its uses count too. */
export function modelsOf({ amounts, cost }: Settled): string[] {
  return distinct(present([...amounts.actual.parts.map(({ model }) => model), ...cost.uses.map(modelOf)]));
}

/** It may be a replay's own, and shows no call of an agent either. */
export function looksLikeReplay(execution: Settled): boolean {
  return mayBeReplay(execution) && !hasLoggedCalls(execution.cost);
}

/** Chooses the copy that labels a charge. A copy can lose usage or events, and a merge can renumber epochs. */
const fullestFirst = by<ClaimedCopy>(
  (copy) => copy.isShadowed,
  (copy) => !isStated(copy),
  ({ claims }) => claims.rebuiltFrom !== null,
  ({ file }) => file.header.fleetId !== null || file.header.convertedFrom.length > 0,
  ({ claims }) => -claims.usage.tokens,
  ({ claims }) => claims.sample.calls.lastAt === null,
  ({ file }) => file.lacks.length,
  ({ file }) => file.header.created,
  ({ file }) => file.log.origin === "earlier state",
  // These only keep the files' order from deciding which labels a charge has.
  ({ file }) => file.header.evalId,
  ({ file }) => file.header.task,
  ({ claims }) => claims.sample.uuid,
  ({ claims }) => claims.sample.id,
  ({ claims }) => claims.sample.epoch,
  ({ claims }) => -sumOf(claims.run.uses, (use) => use.calls),
  ({ claims }) => usesKey(claims.run),
  ({ file }) => file.log.path,
);

function ownersIn(copies: readonly ClaimedCopy[]): string[] {
  return distinct(present(copies.map(({ claims }) => claims.owner)));
}

/** Who first recorded any of these files in a ledger under their name: in any state, or just as they are here. */
export function firstRecorder(files: readonly Log[], of: "file" | "state"): string | null {
  const inOrder = by<Recording>(
    ({ at }) => at,
    ({ owner }) => owner,
  );
  return present(files.map(({ recordedBy }) => recordedBy?.[of])).sort(inOrder)[0]?.owner ?? null;
}

/** Where the sample names nobody: who started an original on Hawk, or else who first recorded one. */
function ownerOfLogs(originals: readonly ClaimedCopy[]): string | null {
  const creator = originals.find(({ file }) => file.header.createdBy !== null)?.file.header.createdBy;
  return (
    creator ??
    firstRecorder(
      originals.map(({ file }) => file.log),
      "file",
    )
  );
}

function decideOwner(
  copies: readonly ClaimedCopy[],
  originals: readonly ClaimedCopy[],
): { owner: string | null; findings: CopyFinding[] } {
  const named = ownersIn(copies);
  if (named.length < 2) return { owner: named[0] ?? ownerOfLogs(originals), findings: [] };
  const [vouched = null, rival] = ownersIn(originals);
  const owner = rival === undefined ? vouched : null;
  const others = owner === null ? "what another copy says" : `the original's ${owner}`;
  const findings = copies
    .filter(({ claims }) => claims.owner !== null && claims.owner !== owner)
    .map(
      ({ id, claims }): CopyFinding => ({
        code: "cost-conflict",
        copy: id,
        version: null,
        cause: `the user is ${claims.owner}, not ${others}`,
      }),
    );
  return { owner, findings };
}

/** If it is another execution after all, its run and its scores were paid for apart. */
function guessedCopy({ id, claims }: ClaimedCopy, copies: readonly ClaimedCopy[]): CopyFinding {
  const cause = "the converted sample looks like another, and is counted as its copy";
  const run = copies.map((copy) => copy.claims.run.amounts.actual.nano).reduce(larger);
  const nano = run + sum(claims.scores.map(({ cost }) => cost.amounts.actual)).nano;
  return { ...possibleDoubleCount(cause, nano), copy: id, version: null, isUnsettled: true };
}

/** What a record leaves out of the usage is a later score's, and must not be estimated as the run's. */
function openEnded(cost: Cost): Cost {
  const isRecorded = (use: Use): boolean => use.isCacheHit || hasModel(cost.amounts.actual, use.model);
  return { ...cost, uses: cost.proof === "stated" ? cost.uses.filter(isRecorded) : cost.uses, isOpenEnded: true };
}

export function settle(execution: Identified): Settled {
  const { id, evalId, uuids, startedAt, copies } = execution;
  const covers = copies.flatMap(({ claims }) => claims.covers);
  const covered = covers.length > 0 ? new Set(covers) : NOTHING_COVERED;
  const heard = copiesWithASay(copies.toSorted(fullestFirst));
  const speaking = heard.filter((copy) => !copy.isShadowed);
  // A copy with an added score was changed after the run, so it is no original.
  const originals = speaking.filter(
    ({ claims }) => claims.isFirstHand && claims.scores.every((score) => isCovered(score, covered)),
  );
  const witness = originals[0] ?? speaking[0];
  invariant(witness, "some log holds each execution");

  const { amounts, stating, surpluses, findings } = decideRun({ copies, heard, originals, witness });
  const ownership = decideOwner(speaking, originals);
  const { run } = witness.claims;
  const guesses = copies.filter((copy) => copy.isGuessed).map((copy) => guessedCopy(copy, copies));
  const cost = run.isOpenEnded ? (stating.find(({ claims }) => !claims.run.isOpenEnded)?.claims.run ?? run) : run;
  return {
    id,
    evalId,
    uuids,
    startedAt,
    copies,
    originals: compact(originals),
    witness,
    amounts: guesses.length > 0 ? onBases((basis) => asLowerBound(amounts[basis])) : amounts,
    cost: guesses.length > 0 || stakeInRun(witness.claims) > 0n ? openEnded(cost) : cost,
    owner: ownership.owner,
    covered,
    surpluses: compact(surpluses),
    findings: compact([...findings, ...ownership.findings, ...guesses]),
  };
}
