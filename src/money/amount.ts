import { by, groupsOf } from "../collections.js";
import { isSame, type OnBases, onBases, sum, type Total, UNKNOWN } from "./total.js";

export interface Part extends Total {
  /** Null for money that nobody broke down by model. */
  readonly model: string | null;
}

/** A total with the parts that it is the sum of, one for each model. */
export interface Amount extends Total {
  readonly parts: readonly Part[];
}

export type Amounts = OnBases<Amount>;

export function partOf(model: string | null, total: Total): Part {
  return { model, nano: total.nano, unknown: total.unknown };
}

export function amountOf(parts: readonly Part[]): Amount {
  const [only] = parts;
  if (parts.length < 2) return { nano: only?.nano ?? 0n, unknown: only?.unknown ?? 0, parts };
  const { nano, unknown } = sum(parts);
  const merged = groupsOf(parts, (part) => part.model).map((group) => partOf(group[0].model, sum(group)));
  return { nano, unknown, parts: merged.sort(by((part) => part.model)) };
}

export const NOTHING: Amount = amountOf([]);
export const UNKNOWN_AMOUNT: Amount = amountOf([partOf(null, UNKNOWN)]);
export const FREE: Amounts = { actual: NOTHING, full: NOTHING };
export const UNPRICED: Amounts = { actual: UNKNOWN_AMOUNT, full: UNKNOWN_AMOUNT };

export function addAmounts(items: readonly Amounts[]): Amounts {
  if (items.length === 1 && items[0]) return items[0];
  return onBases((basis) => amountOf(items.flatMap((item) => item[basis].parts)));
}

export function asLowerBound(amount: Amount): Amount {
  return amountOf([...amount.parts, ...UNKNOWN_AMOUNT.parts]);
}

export function negated(amounts: Amounts): Amounts {
  const negate = ({ model, nano, unknown }: Part): Part => ({ model, nano: -nano, unknown });
  return onBases((basis) => amountOf(amounts[basis].parts.map(negate)));
}

/** The change between two statements of one charge. If they say the same, even "unknown", nothing changed. */
export function restatement(from: Amounts, to: Amounts): Amounts {
  if (from === to) return FREE;
  return onBases((basis) => (isSame(from[basis], to[basis]) ? NOTHING : addAmounts([to, negated(from)])[basis]));
}
