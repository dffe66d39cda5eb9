// From what a file stores to amounts. Unknown is never zero.

import { by, isNonEmpty, least } from "../../collections.js";
import type { Call } from "../../facts/calls.js";
import type { CostsByModel, SampleFacts, StatedCost, StoredAmount, Usage } from "../../facts/facts.js";
import {
  type Amount,
  type Amounts,
  amountOf,
  asLowerBound,
  type Part,
  partOf,
  UNKNOWN_AMOUNT,
} from "../../money/amount.js";
import { magnitude, onBases, TOLERANCE_NANO, toNano } from "../../money/total.js";

function storedPart(model: string | null, usd: StoredAmount): Part {
  return typeof usd === "number" ? { model, nano: toNano(usd), unknown: 0 } : { model, nano: 0n, unknown: 1 };
}

function mappingAmount(costs: CostsByModel): Amount {
  return amountOf(costs.map(([model, usd]) => storedPart(model, usd)));
}

export function isUsed(usage: Usage): boolean {
  return usage.total > 0 || usage.input > 0 || usage.output > 0 || Boolean(usage.cost);
}

/** Inspect's own `total_cost`. */
export function usageAmount(usage: readonly Usage[]): Amount {
  return amountOf(usage.map(({ model, cost }) => storedPart(model, cost)));
}

export function callsAmount(calls: readonly Call[]): Amount {
  return usageAmount(calls.filter((call) => !call.isCacheHit));
}

/** The scalar is the authority. Its mapping only says whose the money is, or how much it is at least. */
export function statedAmount({ usd, byModel }: StatedCost): Amount {
  const breakdown = mappingAmount(byModel);
  if (typeof usd !== "number") return breakdown.unknown > 0 ? breakdown : asLowerBound(breakdown);
  const nano = toNano(usd);
  const known = breakdown.parts.filter((part) => part.unknown === 0);
  const rest = nano - breakdown.nano;
  if (!isNonEmpty(known) || rest < -TOLERANCE_NANO) return amountOf(nano === 0n ? [] : [storedPart(null, usd)]);
  if (rest === 0n) return amountOf(known);
  const isRounding = magnitude(rest) <= TOLERANCE_NANO;
  const largest = least(
    known,
    by((part) => -part.nano),
  );
  return amountOf([...known, partOf(isRounding ? largest.model : null, { nano: rest, unknown: 0 })]);
}

/** Failed attempts leave no usage, and events can be missing, so the tokens in the file may not be all. */
export function mayHaveUsedMore(sample: SampleFacts, runCalls: readonly Call[] | null): boolean {
  const wasAllCached = runCalls !== null && runCalls.length > 0 && runCalls.every((call) => call.isCacheHit);
  return sample.errorRetries > 0 || (runCalls !== null && !wasAllCached);
}

export function executionAmounts(sample: SampleFacts, runCalls: readonly Call[] | null): Amounts {
  const { record, usage } = sample;
  if (record) {
    const unpriced = (): Amount => amountOf(usage.filter(isUsed).map(({ model }) => storedPart(model, null)));
    return onBases((basis) => (record[basis].length > 0 ? mappingAmount(record[basis]) : unpriced()));
  }
  const known = runCalls ? callsAmount(runCalls) : usageAmount(usage);
  return { actual: mayHaveUsedMore(sample, runCalls) ? asLowerBound(known) : known, full: UNKNOWN_AMOUNT };
}
