// Ledgers outlive releases. If this fails, mend the reader: the fixture is never recorded again.

import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { audit, spend } from "../../src/index.js";
import { atLeast, exactly } from "../support/amounts.js";

const ledger = fileURLToPath(new URL("../../fixtures/ledger-v1", import.meta.url));

test("a ledger of format 1 gives the totals in its README", async () => {
  const report = await audit([], { ledger });
  expect(report.spend).toMatchObject({ actual: exactly(16.51), full: atLeast(32.88), executions: 6, tokens: 770 });
  // The rescored log alone has no original.
  expect(report.logs.filter(({ spend }) => !spend.verified)).toMatchObject([{ eval_id: "eval-third" }]);
  expect(report.findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(report.logs.map(({ path, price, spend }) => [path.split(/[\\/]/).at(-1), price.actual, spend.actual])).toEqual(
    [
      ["first.eval", exactly(3), exactly(4.14)],
      ["first.monitored.eval", exactly(3.4), exactly(4.14)],
      ["replay.eval", exactly(0.3), exactly(0.3)],
      ["rescored.json", exactly(8.07), exactly(8.07)],
      ["second.eval", exactly(4), exactly(4.3)],
      ["second.monitored.eval", exactly(4.3), exactly(4.3)],
    ],
  );
  expect(report.logs[1].bridge).toMatchObject({ superseded: exactly(0.24), other_attempts: exactly(0.5) });
});

test.each([
  ["user", { "user-a": 12.21, "user-b": 4.3 }],
  ["kind", { execution: 15.5, replay: 0.94, rescore: 0.07 }],
  ["day", { "2026-10-01": 16.44, "2026-10-02": 0.07 }],
])("it still knows each charge's %s", async (column, amounts) => {
  const { groups } = await spend([], { ledger, by: column });
  expect(Object.fromEntries(groups.map(({ key, actual }) => [key[column], actual.usd]))).toEqual(amounts);
});
