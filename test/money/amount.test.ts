import { describe, expect, test } from "vitest";

import { addAmounts, amountOf, asLowerBound, FREE, negated, restatement, UNPRICED } from "../../src/money/amount.js";

const part = (model, nano, unknownParts = 0) => ({ model, nano: BigInt(nano), unknown: unknownParts });
const amounts = (actual, full = actual) => ({ actual: amountOf(actual), full: amountOf(full) });

test("an amount has one part for each model, in order of name, with money of no model last", () => {
  expect(amountOf([part(null, 1), part("y", 2), part("x", 4), part("y", 8, 1)])).toEqual({
    nano: 15n,
    unknown: 1,
    parts: [part("x", 4), part("y", 10, 1), part(null, 1)],
  });
});

test("amounts are added model by model, on each basis", () => {
  const items = [amounts([part("x", 1)], [part("x", 10)]), amounts([part("x", 2)], [part("y", 20)])];
  expect(addAmounts(items)).toMatchObject({
    actual: { nano: 3n, parts: [part("x", 3)] },
    full: { nano: 30n, parts: [part("x", 10), part("y", 20)] },
  });
  expect(addAmounts([])).toEqual(FREE);
});

test("a lower bound keeps its known parts, and its unknown part is no model's", () => {
  expect(asLowerBound(amountOf([part("x", 5)]))).toEqual({
    nano: 5n,
    unknown: 1,
    parts: [part("x", 5), part(null, 0, 1)],
  });
});

test("a negated amount is as unknown as it was", () => {
  expect(negated(amounts([part("x", 5, 1)], [part("x", 7)]))).toEqual(amounts([part("x", -5, 1)], [part("x", -7)]));
});

describe("a restatement", () => {
  test.each([
    ["an amount", [part("x", 5)], [part("x", 5)]],
    ["an amount under another model", [part("x", 5)], [part(null, 5)]],
    ["a lower bound", [part("x", 5, 1)], [part("x", 5, 2)]],
    ["unknown", [part("x", 0, 1)], [part("x", 0, 1)]],
  ])("of %s as the same is no change", (_title, from, to) => {
    expect(restatement(amounts(from), amounts(to))).toEqual(FREE);
  });

  test("is the new amount less the old, on the basis that changed", () => {
    const [from, to] = [amounts([part("x", 5)], [part("x", 9)]), amounts([part("x", 2)], [part("x", 9)])];
    expect(restatement(from, to)).toEqual(amounts([part("x", -3)], []));
  });

  test("of an unknown amount as zero is unknown, and not zero", () => {
    expect(restatement(UNPRICED, FREE).actual).toMatchObject({ nano: 0n, unknown: 1 });
  });
});
