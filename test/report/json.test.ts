import { expect, test } from "vitest";
import { asJson } from "../../src/report/json.js";

// Long lists are written a thousand items at a time.
test.each([0, 1000, 1001, 2000, 2001])("a report with lists of %d items is the same JSON in pieces", (length) => {
  const items = Array.from({ length }, (_, index) => ({ index, paths: ["a", "b"] }));
  const report = { first: items, schema: 1, absent: undefined, last: items };
  expect([...asJson(report)].join("")).toBe(`${JSON.stringify(report, null, 2)}\n`);
});
