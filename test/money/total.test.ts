import fc from "fast-check";
import { expect, test } from "vitest";
import {
  agree,
  atLeastIf,
  change,
  isComplete,
  isUnknown,
  isZero,
  magnitude,
  sum,
  sumTotals,
  toNano,
  toUsd,
  without,
} from "../../src/money/total.js";

const total = (nano, unknownParts = 0) => ({ nano: BigInt(nano), unknown: unknownParts });

test.each([
  [0, 0n],
  [4e-10, 0n],
  [6e-10, 1n],
  [0.1 + 0.2, 300_000_000n],
  [1.005, 1_005_000_000n],
  [1_234_567.123456789, 1_234_567_123_456_789n],
])("$%d is rounded to the nearest nano-dollar", (usd, nano) => expect(toNano(usd)).toBe(nano));

test("whole nano-dollars up to a million dollars survive being written as USD", () => {
  fc.assert(fc.property(fc.bigInt(-(10n ** 15n), 10n ** 15n), (nano) => toNano(toUsd(nano)) === nano));
});

test("a hundred thousand small amounts add up with no drift", () => {
  expect(toUsd(sum(Array(100_000).fill(total(toNano(0.0001)))).nano)).toBe(10);
});

test.each([
  ["zero", total(0), [true, false, true]],
  ["an exact amount", total(5), [true, false, false]],
  ["a lower bound", total(5, 1), [false, false, false]],
  ["an unknown amount", total(0, 2), [false, true, false]],
])("%s is told apart from the other kinds", (_title, each, kinds) => {
  expect([isComplete(each), isUnknown(each), isZero(each)]).toEqual(kinds);
});

test("a sum keeps count of its unknown parts, on each basis", () => {
  const items = [
    { actual: total(1), full: total(10, 1) },
    { actual: total(2), full: total(0, 1) },
  ];
  expect(sumTotals(items)).toEqual({ actual: total(3), full: total(10, 2) });
  expect(sum([])).toEqual(total(0));
});

test("taking the unknown part out of a sum leaves an exact amount", () => {
  expect(without(total(7, 1), total(2, 1))).toEqual(total(5));
});

test("the unknown parts of unrelated sums do not cancel", () => {
  expect(change(total(7, 1), total(2, 1))).toEqual(total(-5, 2));
});

test("a total becomes a lower bound only when asked", () => {
  expect([atLeastIf(true, total(5)), atLeastIf(false, total(5))]).toEqual([total(5, 1), total(5)]);
});

test("a magnitude has no sign", () => expect([-3n, 0n, 3n].map(magnitude)).toEqual([3n, 0n, 3n]));

test.each([
  ["equal amounts agree", total(5000), total(5000), true],
  ["amounts a millionth of a dollar apart agree", total(5000), total(6000), true],
  ["amounts any further apart do not", total(5000), total(6001), false],
  ["an unknown amount agrees with any", total(0, 1), total(9000), true],
  ["an unknown amount agrees with zero", total(0, 1), total(0), true],
  ["a lower bound agrees with an amount above it", total(5000, 1), total(9000), true],
  ["a lower bound agrees with an amount a millionth short of it", total(5000, 1), total(4000), true],
  ["a lower bound does not agree with an amount further short", total(5000, 1), total(3999), false],
  ["two lower bounds agree", total(5000, 1), total(90_000, 1), true],
])("%s, either way round", (_title, a, b, agrees) => expect([agree(a, b), agree(b, a)]).toEqual([agrees, agrees]));
