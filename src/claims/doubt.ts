// Some money has two readings: it was paid on its own, or it is already part of another charge. The lower reading is
// counted, as a lower bound, and a finding gives the difference.

import { NO_MODEL } from "../facts/facts.js";
import { type Amount, amountOf, asLowerBound, type Part, UNKNOWN_AMOUNT } from "../money/amount.js";
import { known, smaller, sum, TOLERANCE_NANO } from "../money/total.js";
import type { Cost, Finding, SampleClaims } from "./claims.js";

export function possibleDoubleCount(cause: string, nano: bigint): Finding {
  return { code: "possible-double-count", cause, atStake: known(nano) };
}

/** What a conversion's run was lowered by, since its own scores may be part of it. */
export function stakeInRun({ findings }: SampleClaims): bigint {
  return sum(findings.flatMap(({ atStake }) => atStake ?? [])).nano;
}

/** Money with no model could be any model's. */
export function mayBeSameModel(one: string | null, other: string | null): boolean {
  return one === other || [one, other].some((model) => model === null || model === NO_MODEL);
}

/** Whether a stated amount may have money of the model. The mark of a lower bound has no model, and is no such money. */
export function hasModel({ parts }: Amount, model: string): boolean {
  const stated = parts.filter((part) => part.model !== null || part.nano > 0n);
  return (stated.length > 0 ? stated : parts).some((part) => mayBeSameModel(part.model, model));
}

/** Whether each model's money in `inner` fits in what `outer` has for that model. */
export function fitsInside(inner: Amount, outer: Amount): boolean {
  const roomFor = ({ model }: Part): bigint =>
    sum(outer.parts.filter((part) => mayBeSameModel(part.model, model))).nano;
  return inner.parts.every((part) => part.nano <= roomFor(part) + TOLERANCE_NANO);
}

function less({ parts }: Amount, { model, nano }: Pick<Part, "model" | "nano">): Amount {
  let left = nano;
  return amountOf(
    parts.map((part) => {
      const taken = mayBeSameModel(part.model, model) ? smaller(left, part.nano) : 0n;
      left -= taken;
      return { ...part, nano: part.nano - taken };
    }),
  );
}

/** What is left of a cost if another charge has `doubtful` already. Nothing shows how that divides the full price. */
export function lowerReading(cost: Cost, doubtful: readonly Pick<Part, "model" | "nano">[]): Cost {
  const { actual } = cost.amounts;
  const isLower = doubtful.some(({ nano }) => nano > 0n);
  return {
    ...cost,
    amounts: { actual: isLower ? asLowerBound(doubtful.reduce(less, actual)) : actual, full: UNKNOWN_AMOUNT },
    isOpenEnded: true,
  };
}
