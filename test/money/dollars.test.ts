import fc from "fast-check";
import { expect, test } from "vitest";
import {
  bothInDollars,
  decimalsToShow,
  fromDollars,
  inDollars,
  showAmount,
  showChange,
  showEstimate,
} from "../../src/money/dollars.js";
import { atLeast, exactly, unknown } from "../support/amounts.js";

test.each([
  ["zero", { nano: 0n, unknown: 0 }, exactly(0)],
  ["an exact amount", { nano: 1_500_000_001n, unknown: 0 }, exactly(1.500000001)],
  ["a lower bound", { nano: 1n, unknown: 1 }, atLeast(1e-9)],
  ["an unknown amount, which is null and never zero,", { nano: 0n, unknown: 1 }, unknown],
])("%s goes into a report and comes back", (_title, total, dollars) => {
  expect(inDollars(total)).toEqual(dollars);
  expect(fromDollars(dollars)).toEqual(total);
});

test("each basis is reported by itself", () => {
  const totals = { actual: { nano: 2n, unknown: 0 }, full: { nano: 0n, unknown: 3 } };
  expect(bothInDollars(totals)).toEqual({ actual: exactly(2e-9), full: unknown });
});

test.each([
  [exactly(0), "$0.00", "$0.00", "~$0.00"],
  [exactly(1.57), "$1.57", "+$1.57", "~$1.57"],
  [exactly(-2.19), "-$2.19", "-$2.19", "~-$2.19"],
  [atLeast(1.57), "≥ $1.57", "partial +$1.57", "≥ ~$1.57"],
  [atLeast(-0.5), "≥ -$0.50", "partial -$0.50", "≥ ~-$0.50"],
  [unknown, "unknown", "unknown", "unknown"],
])("%j reads %s as an amount, %s as a change and %s as an estimate", (dollars, ...texts) => {
  expect([showAmount(dollars), showChange(dollars), showEstimate(dollars)]).toEqual(texts);
});

test.each([
  [1.004999999, "$1.00"],
  [1.005, "$1.01"],
  [999.994, "$999.99"],
  [999.995, "$1,000.00"],
  [123_456.7, "$123,456.70"],
  [1_234_567.891, "$1,234,567.89"],
  [0.005, "$0.01"],
  [0.0049, "$0.0049"],
  [0.000049, "$0.000049"],
  [4e-9, "$0.000000004"],
  [-0.0012, "-$0.0012"],
])("%d prints as %s", (usd, text) => expect(showAmount(exactly(usd))).toBe(text));

test("more decimals can be asked for, and they are not grouped", () => {
  const texts = [showAmount, showChange, showEstimate].map((show) => show(exactly(1234.56789), 4));
  expect(texts).toEqual(["$1,234.5679", "+$1,234.5679", "~$1,234.5679"]);
});

test("money never prints as zero", () => {
  const nanos = fc.integer({ min: -20_000_000, max: 20_000_000 }).filter((nano) => nano !== 0);
  const shows = fc.constantFrom(showAmount, showChange, showEstimate);
  fc.assert(
    fc.property(nanos, fc.boolean(), fc.integer({ min: 2, max: 9 }), shows, (nano, complete, decimals, show) => {
      expect(show({ usd: nano / 1e9, complete }, decimals)).toMatch(/[1-9]/);
    }),
  );
});

test.each([
  [[], 2],
  [[exactly(0), unknown, exactly(12)], 2],
  [[exactly(0.1)], 2],
  [[exactly(12), exactly(0.09)], 3],
  [[exactly(-0.0012)], 4],
  [[exactly(1e-9)], 6],
])("%j needs %i decimals for its smallest amount to show two digits", (amounts, decimals) => {
  expect(decimalsToShow(amounts)).toBe(decimals);
});

test("the number of decimals can be capped", () => expect(decimalsToShow([exactly(1e-9)], 4)).toBe(4));
