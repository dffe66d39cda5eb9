// What an execution's run cost, where its copies' sums may have added scores mixed into them.

import type { ScoreClaim } from "../claims/claims.js";
import { lowerReading, possibleDoubleCount, stakeInRun } from "../claims/doubt.js";
import { isNonEmpty, NONE, present } from "../collections.js";
import { invariant } from "../failures.js";
import type { Amounts } from "../money/amount.js";
import { isComplete, larger, smaller, sum } from "../money/total.js";
import { type Decision, decide, type Statement } from "./decide.js";
import { type ClaimedCopy, isStated } from "./identity.js";
import type { CopyFinding } from "./rows.js";
import { actualOf, beyondDecided, findSurpluses, type Surplus, wasRescored } from "./surplus.js";

interface Hearing {
  readonly copies: readonly ClaimedCopy[];
  /** Those that have a say, hidden members too. */
  readonly heard: readonly ClaimedCopy[];
  readonly originals: readonly ClaimedCopy[];
  readonly witness: ClaimedCopy;
}

export interface RunCost {
  readonly amounts: Amounts;
  /** The copies whose amounts were compared. */
  readonly stating: readonly ClaimedCopy[];
  readonly surpluses: readonly Surplus[];
  readonly findings: readonly CopyFinding[];
}

interface OfCopy extends Statement {
  readonly copy: ClaimedCopy;
}

const isConverted = ({ claims }: ClaimedCopy): boolean => claims.rebuiltFrom !== null;
const isShown = ({ isShadowed }: ClaimedCopy): boolean => !isShadowed;

/** A score that may be in a conversion's run may also be in a copy that overwrote it: in its sums, or beyond its calls. */
function overwrittenIn(copy: ClaimedCopy, copies: readonly ClaimedCopy[]): bigint {
  if (copies.length < 2 || isStated(copy) || !wasRescored(copy)) return 0n;
  const { usage, scores } = copy.claims;
  const stated = scores.filter(({ cost }) => cost.proof !== "calls");
  const isGone = ({ name, cost, at, pointer }: ScoreClaim): boolean =>
    at === null &&
    !pointer &&
    !stated.some((own) => own.name === name && own.cost.amounts.actual.nano === cost.amounts.actual.nano);
  const gone = copies.filter(isConverted).map((other) => {
    const costs = other.claims.scores.filter(isGone).map(({ cost }) => cost.amounts.actual);
    return smaller(stakeInRun(other.claims), sum(costs).nano);
  });
  return smaller(isConverted(copy) ? actualOf(copy) : usage.remainder, gone.reduce(larger, 0n));
}

function runLess({ claims: { run } }: ClaimedCopy, nano: bigint): Amounts {
  return nano > 0n ? lowerReading(run, [{ model: null, nano }]).amounts : run.amounts;
}

/** If any copy has a record, those that lost it have no say. Some shown copy always has. */
export function copiesWithASay(copies: readonly ClaimedCopy[]): readonly ClaimedCopy[] {
  if (copies.some((copy) => isShown(copy) && isStated(copy))) return copies.filter(isStated);
  // A conversion's sum may include a rescore, so it cannot raise the lower bound of a copy that has scores.
  const bounds = copies
    .filter((copy) => copy.claims.scores.length > 0 && (isShown(copy) || !isConverted(copy)))
    .map((copy) => runLess(copy, overwrittenIn(copy, copies)).actual)
    .filter((actual) => !isComplete(actual) && actual.nano > 0n);
  const within = copies.filter(
    (copy) => !isConverted(copy) || bounds.every(({ nano }) => actualOf(copy) - overwrittenIn(copy, copies) <= nano),
  );
  return within.some(isShown) ? within : copies;
}

function conflictsIn({ isUnsettled, conflicts }: Decision<OfCopy>, witness: ClaimedCopy): CopyFinding[] {
  const cause = isUnsettled
    ? "copies disagree on the cost and no original settles it, so the lowest is taken as a lower bound"
    : "the cost differs from the original's in";
  const against = isUnsettled ? undefined : witness.id;
  return conflicts.map(({ statement: { copy }, mismatch }) => {
    return { code: "cost-conflict", copy: copy.id, version: null, cause, mismatch, isUnsettled, against };
  });
}

/** The first of each kind stands for the other copies'. */
function doubtsIn(stating: readonly ClaimedCopy[], copies: readonly ClaimedCopy[]): CopyFinding[] {
  const first = (cause: string, stakeOf: (copy: ClaimedCopy) => bigint | undefined): CopyFinding[] =>
    stating
      .filter((copy) => !isStated(copy))
      .flatMap((copy) =>
        present([stakeOf(copy)]).map((nano) => ({ ...possibleDoubleCount(cause, nano), copy: copy.id })),
      )
      .slice(0, 1)
      .map((finding) => ({ ...finding, version: null, isUnsettled: true }));
  return [
    ...first(
      "calls that are charged apart may also be inside the sample's usage",
      ({ claims }) => claims.usage.inDoubt,
    ),
    ...first(
      "a score that only a conversion has may be inside the sample's usage",
      (copy) => overwrittenIn(copy, copies) || undefined,
    ),
  ];
}

export function decideRun({ copies, heard, originals, witness }: Hearing): RunCost {
  const speaking = heard.filter(isShown);
  // With no original that is sure of the cost, a hidden member can show what it was before a score was overwritten.
  const sure = originals.filter(({ claims }) => isComplete(claims.run.amounts.actual));
  const [compared, bases] = sure.length > 0 ? [copies.filter(isShown), sure] : [copies, heard];
  const surpluses = compared.length > 1 ? findSurpluses(compared, bases) : NONE;
  const isLowest = (copy: ClaimedCopy): boolean => speaking.every((other) => actualOf(copy) <= actualOf(other));
  const hidden = surpluses.length > 0 ? bases.filter((copy) => copy.isShadowed && isLowest(copy)) : NONE;

  const decideAmong = (some: readonly ClaimedCopy[]): Decision<OfCopy> & Pick<RunCost, "stating"> => {
    // A copy with a surplus has nothing more to say of the run, unless it differs by more than that.
    const statements = some.flatMap((copy): OfCopy[] => {
      const surplus = surpluses.find((each) => each.copy === copy);
      const amounts = runLess(copy, surplus?.nano ?? overwrittenIn(copy, copies));
      return surplus?.isWholeDifference ? [] : [{ copy, amounts, isOriginal: originals.includes(copy) }];
    });
    invariant(isNonEmpty(statements), "some copy has no surplus");
    return { ...decide(statements), stating: statements.map(({ copy }) => copy) };
  };
  const first = decideAmong([...speaking, ...hidden]);
  // A conversion that cannot raise a lower bound can still dispute an exact amount.
  const silent = isStated(witness) ? NONE : copies.filter((copy) => isShown(copy) && !heard.includes(copy));
  const decided =
    silent.length > 0 && isComplete(first.amounts.actual) ? decideAmong([...speaking, ...hidden, ...silent]) : first;
  const { amounts, stating } = decided;
  const doubts = isComplete(amounts.actual) ? NONE : doubtsIn(stating, copies);
  return {
    amounts,
    stating,
    surpluses: beyondDecided(amounts, surpluses),
    findings: [...conflictsIn(decided, witness), ...doubts],
  };
}
