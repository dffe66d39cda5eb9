// Histories that only a long run comes across, each of which holds a rule to the bill. To add one, take the history and
// the subset that a failure prints, and its other choices if the amounts were right.

import { readFileSync } from "node:fs";
import { test } from "vitest";
import { holds } from "./properties.js";

const cases = readFileSync("test/simulation/rare.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map((each) => [[each.history.first, ...each.history.steps].map(({ kind }) => kind).join(", "), each]);

test.each(cases)("the reports agree with the true bill after %s", (_steps, { history, subset, choices }) =>
  holds(history, { subset, depth: "bill", ...choices }),
);
