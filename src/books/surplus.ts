// From Inspect 0.3.298 a rescore adds to the usage, which keeps that cost when a later rescore overwrites the calls. If
// the original's run is $1.00 and a rescored copy's reads as $1.30, the $0.30 is a replaced score and no conflict.

import { by, isNonEmpty, least } from "../collections.js";
import type { Amounts } from "../money/amount.js";
import { isComplete, smaller, TOLERANCE_NANO } from "../money/total.js";
import { type ClaimedCopy, isStated } from "./identity.js";

/** What a rescored copy's usage has beyond the execution: scores that were replaced in place. */
export interface Surplus {
  readonly copy: ClaimedCopy;
  readonly nano: bigint;
  /** The copy that it is measured from may have lost scores of its own. */
  readonly mayBeMore: boolean;
  /** Without it, the copy's run costs no more than that one's. */
  readonly isWholeDifference?: boolean;
}

export function actualOf({ claims }: ClaimedCopy): bigint {
  return claims.run.amounts.actual.nano;
}

export function wasRescored({ claims }: ClaimedCopy): boolean {
  return claims.scores.some((score) => score.at !== null);
}

/** Each copy is measured from the cheapest of the `candidates`. */
export function findSurpluses(copies: readonly ClaimedCopy[], candidates: readonly ClaimedCopy[]): Surplus[] {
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
export function beyondDecided({ actual }: Amounts, surpluses: readonly Surplus[]): Surplus[] {
  return surpluses
    .map((each) => {
      const { isGuessed, claims } = each.copy;
      return isGuessed ? each : { ...each, nano: smaller(each.nano, claims.run.amounts.actual.nano - actual.nano) };
    })
    .filter(({ nano }) => nano > TOLERANCE_NANO);
}
