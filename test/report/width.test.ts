import stringWidth from "string-width";
import { expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { folderOf } from "../support/folder.js";
import { monitored, run, sample } from "../support/logs.js";
import { everyView, tableOf } from "./formats.js";

const long = (start) => start.padEnd(70, "x");

/** Runs and their monitored copies, with large amounts, tiny ones and unknown ones. */
function filesOf(count, named) {
  const entries = Array.from({ length: count }, (_, index) => {
    const cost = { [named("model")]: 123_456.78, "openai/o3": null };
    const original = run(named(`eval${index >> 1}`), [sample(named("id"), { cost, user: named("user") })], {
      task: named("task"),
    });
    const log = index % 2 ? monitored(original, { name: named("monitor"), cost: 0.000012 }) : original;
    return [`${named(`log${index}`)}.json`, log];
  });
  return Object.fromEntries(entries);
}

test.each([
  [1, "short", (start) => start],
  [1, "70-character", long],
  [2, "70-character", long],
  [2, "double-width", (start) => start.padEnd(40, "監")],
  [500, "70-character", long],
])("with %d logs and %s names, every table fits 80 columns", async (count, _kind, named) => {
  const files = filesOf(count, named);
  const [other, log = other] = Object.keys(files);
  for (const [command, report] of await everyView(folderOf(files), {
    log,
    other,
    sample: named("id"),
    estimate: true,
  })) {
    const lines = tableOf(command, report).split("\n");
    expect(lines.filter((line) => (/^[ -~]*$/.test(line) ? line.length : stringWidth(line)) > 80)).toEqual([]);
  }
});

test("a long name is never cut short, since it could not be found again", async () => {
  const files = filesOf(4, long);
  const table = tableOf("audit", await audit(folderOf(files)));
  for (const name of Object.keys(files)) expect(table).toContain(name);
});
