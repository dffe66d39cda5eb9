// Decides each execution's originals, cost and owner from all the copies that hold it.

import { modelOf, usesKey } from "../claims/amounts.js";
import type { Cost, ScoreClaim, Use } from "../claims/claims.js";
import { hasModel, lowerReading, possibleDoubleCount } from "../claims/doubt.js";
import { by, compact, distinct, isNonEmpty, keyOf, least, NONE, present, sumOf } from "../collections.js";
import type { Log, Recording } from "../facts/facts.js";
import { invariant } from "../failures.js";
import { type Amounts, asLowerBound } from "../money/amount.js";
import { isComplete, larger, onBases, smaller, sum, TOLERANCE_NANO } from "../money/total.js";
import { decide } from "./decide.js";
import type { ClaimedCopy, Identified } from "./identity.js";
import type { CopyFinding } from "./rows.js";

/** What a rescored copy's usage has beyond the execution: scores that were replaced in place. */
export interface Surplus {
  readonly copy: ClaimedCopy;
  readonly nano: bigint;
  /** The copy that it is measured from may have lost scores of its own. */
  readonly mayBeMore: boolean;
  /** Without it, the copy's run costs no more than that one's. */
  readonly isWholeDifference?: boolean;
}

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

export function isStated({ claims }: ClaimedCopy): boolean {
  return claims.run.proof === "stated";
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
  const { id, idIsNumber, epoch } = witness.claims.sample;
  return keyOf(id, idIsNumber, epoch);
}

export function hasLoggedCalls({ cost }: Settled): boolean {
  return cost.uses.some(({ calls }) => calls > 0);
}

/** The response cache may have answered all of the agent's calls, so its uses count too. */
export function modelsOf({ amounts, cost }: Settled): string[] {
  return distinct(present([...amounts.actual.parts.map(({ model }) => model), ...cost.uses.map(modelOf)]));
}

/** It may be a replay's own, and shows no call of an agent either. */
export function looksLikeReplay(execution: Settled): boolean {
  return mayBeReplay(execution) && !hasLoggedCalls(execution);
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

function wasRescored({ claims }: ClaimedCopy): boolean {
  return claims.scores.some((score) => score.at !== null);
}

/** What a copy says that the run cost. A score that only a conversion still has may be what its rescore overwrote. */
function runIn(copy: ClaimedCopy, copies: readonly ClaimedCopy[]): Amounts {
  const { run, usage, scores, rebuiltFrom } = copy.claims;
  if (usage.remainder === 0n || rebuiltFrom !== null || isStated(copy) || !wasRescored(copy)) return run.amounts;
  const isGone = ({ cost }: ScoreClaim): boolean =>
    scores.every((own) => own.cost.amounts.actual.nano !== cost.amounts.actual.nano);
  const gone = copies
    .filter((other) => other.claims.rebuiltFrom !== null && stakeInRun(other) > 0n)
    .map(({ claims }) => claims.scores.filter((score) => score.at === null && !score.pointer && isGone(score)))
    .map((some) => sum(some.map(({ cost }) => cost.amounts.actual)).nano);
  const nano = smaller(usage.remainder, gone.reduce(larger, 0n));
  return nano > 0n ? lowerReading(run, [{ model: null, nano }]).amounts : run.amounts;
}

/** The copies whose amounts are compared. If any has a record, those that lost it are left out. */
function copiesWithASay(copies: readonly ClaimedCopy[]): ClaimedCopy[] {
  const shown = copies.filter((copy) => !copy.isShadowed).sort(fullestFirst);
  if (shown.some(isStated)) return shown.filter(isStated);
  // A conversion's sum may include a rescore, so it cannot raise the lower bound of a copy that has scores.
  const bounds = copies
    .filter(({ isShadowed, claims }) => claims.scores.length > 0 && !(isShadowed && claims.rebuiltFrom !== null))
    .map((copy) => runIn(copy, copies).actual)
    .filter((actual) => !isComplete(actual) && actual.nano > 0n);
  const within = shown.filter(
    ({ claims }) => claims.rebuiltFrom === null || bounds.every(({ nano }) => claims.run.amounts.actual.nano <= nano),
  );
  return within.length > 0 ? within : shown;
}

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

/**
 * From Inspect 0.3.298 a rescore adds to the usage, which keeps that cost when a later rescore overwrites the calls. If
 * the original's run is $1.00 and a rescored copy's reads as $1.30, the $0.30 is a replaced score and no conflict.
 */
function findSurpluses(copies: readonly ClaimedCopy[], candidates: readonly ClaimedCopy[]): Surplus[] {
  const actualOf = ({ claims }: ClaimedCopy): bigint => claims.run.amounts.actual.nano;
  const bases = candidates.filter((copy) => isComplete(copy.claims.run.amounts.actual) || wasRescored(copy));
  if (!isNonEmpty(bases) || copies.some(isStated)) return [];
  const base = least(bases, by(actualOf));
  const mayBeMore = wasRescored(base) && base.claims.usage.remainder > 0n;
  // A conversion sums earlier rescores into the run, and a lower bound may be too low. Then only what no call shows can
  // have been replaced. A guessed copy is not measured against the others at all.
  const beyondBase = (copy: ClaimedCopy): bigint => {
    const [nano, { rebuiltFrom, usage }] = [actualOf(copy) - actualOf(base), copy.claims];
    if (copy === base || (rebuiltFrom === null && isComplete(base.claims.run.amounts.actual))) return nano;
    return copy.isGuessed ? usage.remainder : smaller(nano, usage.remainder);
  };
  return copies
    .map((copy) => {
      const nano = beyondBase(copy);
      const rest = actualOf(copy) - nano - actualOf(base);
      const isWholeDifference = rest <= TOLERANCE_NANO || !isComplete(base.claims.run.amounts.actual);
      return { copy, nano, mayBeMore, isWholeDifference };
    })
    .filter(
      ({ copy, nano }) =>
        wasRescored(copy) && nano > TOLERANCE_NANO && nano <= copy.claims.usage.remainder + TOLERANCE_NANO,
    );
}

/** A surplus that was measured from a lower bound shrinks to what its copy has beyond the decided cost. */
function beyond({ actual }: Amounts, surpluses: readonly Surplus[]): Surplus[] {
  return surpluses
    .map((each) => {
      const { isGuessed, claims } = each.copy;
      return isGuessed ? each : { ...each, nano: smaller(each.nano, claims.run.amounts.actual.nano - actual.nano) };
    })
    .filter(({ nano }) => nano > TOLERANCE_NANO);
}

/** If it is another execution after all, its run and its scores were paid for apart. */
function guessedCopy({ id, claims }: ClaimedCopy, copies: readonly ClaimedCopy[]): CopyFinding {
  const cause = "the converted sample has the tokens of another, and is counted as its copy";
  const run = copies.map((copy) => copy.claims.run.amounts.actual.nano).reduce(larger);
  const nano = run + sum(claims.scores.map(({ cost }) => cost.amounts.actual)).nano;
  return { ...possibleDoubleCount(cause, nano), copy: id, version: null, isUnsettled: true };
}

/** Only where no copy settles the cost. */
function doubtfulUsage(statements: readonly { copy: ClaimedCopy }[], { actual }: Amounts): CopyFinding[] {
  const cause = "calls that are charged apart may also be inside the sample's usage";
  return (isComplete(actual) ? [] : statements)
    .flatMap(({ copy }) => {
      const { inDoubt } = copy.claims.usage;
      if (inDoubt === undefined || isStated(copy)) return [];
      return [{ ...possibleDoubleCount(cause, inDoubt), copy: copy.id, version: null, isUnsettled: true }];
    })
    .slice(0, 1);
}

/** What the copy's run was lowered by, since its scores may be part of it. */
export function stakeInRun({ claims }: ClaimedCopy): bigint {
  return sum(present(claims.findings.map(({ atStake }) => atStake))).nano;
}

/** What a record leaves out of the usage is a later score's, and must not be estimated as the run's. */
function openEnded(cost: Cost): Cost {
  const isRecorded = (use: Use): boolean => use.isCacheHit || hasModel(cost.amounts.actual, use.model);
  return { ...cost, uses: cost.proof === "stated" ? cost.uses.filter(isRecorded) : cost.uses, isOpenEnded: true };
}

/** A copy with a surplus has nothing more to say of the run, unless it differs by more than that. */
function statedBy(copy: ClaimedCopy, copies: readonly ClaimedCopy[], surpluses: readonly Surplus[]): Amounts | null {
  const surplus = surpluses.find((each) => each.copy === copy);
  if (!surplus) return runIn(copy, copies);
  return surplus.isWholeDifference
    ? null
    : lowerReading(copy.claims.run, [{ model: null, nano: surplus.nano }]).amounts;
}

function isLowest({ claims }: ClaimedCopy, others: readonly ClaimedCopy[]): boolean {
  return others.every((other) => claims.run.amounts.actual.nano <= other.claims.run.amounts.actual.nano);
}

export function settle(execution: Identified): Settled {
  const { id, evalId, uuids, startedAt, copies } = execution;
  const covers = copies.flatMap(({ claims }) => claims.covers);
  const covered = covers.length > 0 ? new Set(covers) : NOTHING_COVERED;
  const speaking = copiesWithASay(copies);
  // A copy with an added score was changed after the run, so it is no original.
  const originals = speaking.filter(
    ({ claims }) => claims.isFirstHand && claims.scores.every((score) => isCovered(score, covered)),
  );
  const witness = originals[0] ?? speaking[0];
  // With no original that is sure of the cost, a hidden member can show what it was before a score was overwritten.
  const sure = originals.filter(({ claims }) => isComplete(claims.run.amounts.actual));
  const compared = sure.length > 0 ? copies.filter((copy) => !copy.isShadowed) : copies;
  const surpluses =
    compared.length > 1
      ? findSurpluses(
          compared,
          sure.length > 0 ? sure : copies.filter((copy) => copy.isShadowed || speaking.includes(copy)),
        )
      : NONE;
  const hidden = surpluses.length > 0 ? compared.filter((copy) => copy.isShadowed && isLowest(copy, speaking)) : NONE;
  const statements = [...speaking, ...hidden].flatMap((copy) => {
    const amounts = statedBy(copy, copies, surpluses);
    return amounts ? [{ copy, amounts, isOriginal: originals.includes(copy) }] : [];
  });
  invariant(witness && isNonEmpty(statements), "some log holds each execution");

  const { amounts, isUnsettled, conflicts } = decide(statements);
  const cause = isUnsettled
    ? "copies disagree on the cost and no original settles it, so the lowest is taken as a lower bound"
    : "the cost differs from the original's in";
  const findings = conflicts.map(({ statement, mismatch }): CopyFinding => {
    const against = isUnsettled ? undefined : witness.id;
    return { code: "cost-conflict", copy: statement.copy.id, version: null, cause, mismatch, isUnsettled, against };
  });
  const ownership = decideOwner(speaking, originals);
  const { run } = witness.claims;
  const guesses = copies.filter((copy) => copy.isGuessed).map((copy) => guessedCopy(copy, copies));
  const cost = run.isOpenEnded
    ? (statements.find(({ copy }) => !copy.claims.run.isOpenEnded)?.copy.claims.run ?? run)
    : run;
  return {
    id,
    evalId,
    uuids,
    startedAt,
    copies,
    originals: compact(originals),
    witness,
    amounts: guesses.length > 0 ? onBases((basis) => asLowerBound(amounts[basis])) : amounts,
    cost: guesses.length > 0 || stakeInRun(witness) > 0n ? openEnded(cost) : cost,
    owner: ownership.owner,
    covered,
    surpluses: compact(beyond(amounts, surpluses)),
    findings: compact([...findings, ...ownership.findings, ...guesses, ...doubtfulUsage(statements, amounts)]),
  };
}
