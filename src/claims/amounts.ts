// From what a file stores to amounts. Unknown is never zero.

import { compact, distinct } from "../collections.js";
import type { CostsByModel, StoredAmount, Usage } from "../facts/facts.js";
import {
  type Amount,
  type Amounts,
  amountOf,
  asLowerBound,
  type Part,
  type Purpose,
  purposeKey,
  UNKNOWN_AMOUNT,
} from "../money/amount.js";
import { toNano } from "../money/total.js";
import { hasUnpricedTokens } from "../pricing/tokens.js";
import { listed } from "../words.js";
import type { Cost, Finding, Use } from "./claims.js";
import { isUsed } from "./meter.js";

export function storedPart(model: string | null, usd: StoredAmount, purpose?: Purpose): Part {
  return typeof usd === "number"
    ? { model, nano: toNano(usd), unknown: 0, purpose }
    : { model, nano: 0n, unknown: 1, purpose };
}

export function mappingAmount(costs: CostsByModel): Amount {
  return amountOf(costs.map(([model, usd]) => storedPart(model, usd)));
}

/** Inspect's own `total_cost`. */
export function usageAmount(usage: readonly Usage[]): Amount {
  return amountOf(usage.map(({ model, cost }) => storedPart(model, cost)));
}

/** The known part of that, which is quicker to find. */
export function usageNano(usage: readonly Usage[]): bigint {
  return usage.reduce((nano, { cost }) => (typeof cost === "number" ? nano + toNano(cost) : nano), 0n);
}

export function feesIn(uses: readonly Use[]): bigint {
  return usageNano(uses.filter((use) => use.isFee));
}

/** Tells apart copies that differ only in how their tokens divide. */
export function usesKey({ uses }: Pick<Cost, "uses">): string {
  return uses.map(({ model, purpose, total, cost }) => `${model} ${purposeKey(purpose)} ${total} ${cost}`).join();
}

/** A fee has no model, and a step verdict names none. */
export function modelOf({ model, isFee }: Pick<Use, "model" | "isFee">): string | null {
  return isFee || model === "" ? null : model;
}

function partOfUse(use: Use): Part {
  const part = storedPart(modelOf(use), use.cost, use.purpose);
  return hasUnpricedTokens(use) ? { ...part, unknown: 1 } : part;
}

/** A call shows no full price. A fee is the same on both bases. */
function amountsOfUses(uses: readonly Use[]): Amounts {
  const actual = amountOf(uses.filter((use) => !use.isCacheHit).map(partOfUse));
  const fees = uses.filter((use) => use.isFee);
  if (fees.length === uses.length) return { actual, full: actual };
  return { actual, full: fees.length > 0 ? asLowerBound(amountOf(fees.map(partOfUse))) : UNKNOWN_AMOUNT };
}

function lacksUsage(use: Use): boolean {
  return use.calls > 0 && !use.isCacheHit && typeof use.cost !== "number" && !isUsed(use);
}

export function costOfUses(uses: readonly Use[], mayBeMore = false): Cost {
  const { actual, full } = amountsOfUses(uses);
  return {
    amounts: mayBeMore
      ? { actual: asLowerBound(actual), full: full.unknown ? full : asLowerBound(full) }
      : { actual, full },
    proof: "calls",
    uses: compact(uses),
    isOpenEnded: mayBeMore || uses.some(lacksUsage),
  };
}

export function badCost(of = "an amount"): Finding {
  return { code: "bad-cost", cause: `${of} is text, negative or not finite, so it counts as unknown` };
}

/** What is wrong with calls that should each have been priced. */
export function unpricedFindings(uses: readonly Use[]): Finding[] {
  const paid = uses.filter((use) => !use.isCacheHit);
  const finding = (isCause: (use: Use) => boolean, say: (models: string) => string): Finding[] => {
    const models = distinct(paid.filter(isCause).map((use) => (use.isFee ? "a paid service" : use.model)));
    return models.length > 0 ? [{ code: "unpriced-model", cause: say(listed(models.sort())) }] : [];
  };
  return [
    ...(paid.some((use) => use.cost === "bad") ? [badCost()] : []),
    ...finding(
      (use) => use.cost === null && (use.isFee || isUsed(use)),
      (models) => `calls to ${models} have no price`,
    ),
    ...finding(
      (use) => use.cost === null && !use.isFee && !isUsed(use),
      (models) => `${models} answered with no usage`,
    ),
    ...finding(
      (use) => typeof use.cost === "number" && hasUnpricedTokens(use),
      (models) => `the price of ${models} leaves out tokens that it used`,
    ),
  ];
}

/** Of calls to models, without hits and fees. */
export function paidFor(uses: readonly Use[]): bigint {
  return usageNano(uses.filter((use) => !use.isCacheHit && !use.isFee));
}

export function hasLoggedCalls({ uses }: Cost): boolean {
  return uses.some(({ calls }) => calls > 0);
}
