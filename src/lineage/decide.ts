// When several copies state one charge, which amount counts.

import { by, isNonEmpty, least, type NonEmpty } from "../collections.js";
import { type Amount, type Amounts, asLowerBound } from "../money/amount.js";
import { agree, BASES, type Basis, isComplete, isUnknown, onBases } from "../money/total.js";
import type { Mismatch } from "./graph.js";

export interface Claim {
  readonly amounts: Amounts;
  readonly isOriginal: boolean;
}

export interface Decision<C extends Claim> {
  readonly amounts: Amounts;
  /** The copies disagree, and no original settles it. */
  readonly isUnsettled: boolean;
  readonly conflicts: readonly { claim: C; mismatch: Mismatch }[];
}

function highest(claims: Readonly<NonEmpty<Claim>>, basis: Basis): Amount {
  return least(
    claims,
    by((claim) => -claim.amounts[basis].nano),
  ).amounts[basis];
}

function allAgree(claims: Readonly<NonEmpty<Claim>>, basis: Basis): boolean {
  const most = highest(claims, basis);
  return claims.every((claim) => agree(claim.amounts[basis], most));
}

/** Of amounts that agree, the one that says most. The last keys only keep the files' order from mattering. */
function mostInformative(claims: Readonly<NonEmpty<Claim>>, basis: Basis): Amount {
  const order = by<Claim>(
    ({ amounts }) => !isComplete(amounts[basis]),
    ({ amounts }) => (isComplete(amounts[basis]) ? 0n : -amounts[basis].nano),
    ({ isOriginal }) => !isOriginal,
    ({ amounts }) => amounts[basis].nano,
    ({ amounts }) => amounts[basis].parts.some((part) => part.model === null),
    ({ amounts }) => amounts[basis].parts.map((part) => `${part.model} ${part.nano}`).join(),
  );
  return least(claims, order).amounts[basis];
}

function decideOn(claims: NonEmpty<Claim>, basis: Basis): { amount: Amount; isUnsettled: boolean } {
  if (allAgree(claims, basis)) return { amount: mostInformative(claims, basis), isUnsettled: false };
  const originals = claims.filter((claim) => claim.isOriginal && !isUnknown(claim.amounts[basis]));
  const vouched = isNonEmpty(originals) && allAgree(originals, basis) ? mostInformative(originals, basis) : null;
  const reaching = claims.filter((claim) => vouched && agree(claim.amounts[basis], vouched));
  // An original's lower bound rules out what is below it, and settles nothing above.
  if (vouched && isNonEmpty(reaching) && (isComplete(vouched) || allAgree(reaching, basis))) {
    return { amount: vouched, isUnsettled: false };
  }
  const lowest = least(
    isNonEmpty(reaching) ? reaching : claims,
    by(
      ({ amounts }) => isUnknown(amounts[basis]),
      ({ amounts }) => amounts[basis].nano,
    ),
  );
  return { amount: asLowerBound(lowest.amounts[basis]), isUnsettled: true };
}

export function decide<C extends Claim>(claims: NonEmpty<C>): Decision<C> {
  if (claims.length === 1) return { amounts: claims[0].amounts, isUnsettled: false, conflicts: [] };
  const decided = onBases((basis) => decideOn(claims, basis));
  const most = onBases((basis) => highest(claims, basis));
  const mismatchOf = (claim: C, basis: Basis): Mismatch[] => {
    const { amount, isUnsettled } = decided[basis];
    const found = claim.amounts[basis];
    // With nothing to settle it, each side is at odds with the other.
    const others = isUnsettled ? [{ nano: amount.nano, unknown: 0 }, most[basis]] : [amount];
    return others.filter((expected) => !agree(expected, found)).map((expected) => ({ basis, expected, found }));
  };
  return {
    amounts: onBases((basis) => decided[basis].amount),
    isUnsettled: BASES.some((basis) => decided[basis].isUnsettled),
    conflicts: claims.flatMap((claim) => {
      const [mismatch] = BASES.flatMap((basis) => mismatchOf(claim, basis));
      return mismatch ? [{ claim, mismatch }] : [];
    }),
  };
}
