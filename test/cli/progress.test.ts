import { expect, test } from "vitest";
import { progressLine } from "../../src/cli/progress.js";

const MIB = 2 ** 20;
const CLEAR = "\r\x1b[K";

/** What is written for these updates, each a time in milliseconds and the MiB done of 2,000, and then a clear. */
function written(updates, isTTY = true) {
  const writes = [];
  let now = 5000;
  const line = progressLine({ isTTY, write: (text) => writes.push(text) > 0 }, () => now);
  for (const [elapsed, done] of updates) {
    now = 5000 + elapsed;
    line.update({ doneBytes: done * MIB, totalBytes: 2000 * MIB });
  }
  line.clear();
  return writes;
}

test.each([
  [1000, 500, "Read 500 of 2,000 MiB, about 3 s left"],
  [119_000, 1000, "Read 1,000 of 2,000 MiB, about 119 s left"],
  [60_000, 200, "Read 200 of 2,000 MiB, about 9 min left"],
])("after %d ms and %d MiB it tells the time left, and is cleared at the end", (elapsed, done, text) => {
  expect(written([[elapsed, done]])).toEqual([CLEAR + text, CLEAR]);
});

test.each([
  ["in the first second", [[999, 500]], true],
  ["before a byte is read", [[2000, 0]], true],
  ["to a pipe", [[2000, 500]], false],
])("nothing is written %s", (_when, updates, isTTY) => {
  expect(written(updates, isTTY)).toEqual([]);
});

test("it is drawn at most ten times a second", () => {
  const updates = [1000, 1050, 1099, 1100].map((elapsed, index) => [elapsed, index + 1]);
  expect(written(updates).map((text) => /Read (\d)/.exec(text)?.[1])).toEqual(["1", "4", undefined]);
});
