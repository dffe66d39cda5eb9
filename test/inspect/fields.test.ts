import { describe, expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { exactly, problems } from "../support/amounts.js";
import { archiveOf } from "../support/archive.js";
import { readArchive, readEach, readJson } from "../support/archive-reading.js";
import { folderOf } from "../support/folder.js";
import { AGENT, at, call, copy, monitored, run, sample, scoring, usage } from "../support/logs.js";
import { inspectJson } from "../support/zip.js";

const NINE_UTC = Date.UTC(2026, 9, 1, 9) * 1000;
const logWith = (fields) => run("eval-a", [sample(1, fields)]);
const factsOf = async (fields) => (await readJson(logWith(fields))).samples[0];

test.each([
  ["2026-10-01T09:00:00+00:00", NINE_UTC],
  ["2026-10-01T09:00:00Z", NINE_UTC],
  ["2026-10-01T09:00:00", NINE_UTC],
  ["2026-10-01T14:30:00+05:30", NINE_UTC],
  ["2026-09-30T23:00:00-10:00", NINE_UTC],
  ["2026-10-01T04:00:00-0500", NINE_UTC],
  ["2026-10-01T09:00:00.000001+00:00", NINE_UTC + 1],
  ["2026-10-01T09:00:00.5", NINE_UTC + 500_000],
  ["2026-10-01T09:00:00.123456789Z", NINE_UTC + 123_456],
  ["2026-10-01 09:07:59.25-00:00", NINE_UTC + 479_250_000],
  ["2026-10-01T09:07", NINE_UTC + 420_000_000],
  ["2026-10-01T10:07+01:00", NINE_UTC + 420_000_000],
  ["2026-10-01T09:07.5", null],
  ["", null],
  ["yesterday", null],
  ["2026-13-01T09:00:00Z", null],
  [1790845200, null],
])("the time %j is read to the microsecond, in UTC unless it says otherwise", async (time, instant) => {
  expect((await factsOf({ started_at: time })).startedAt).toBe(instant);
});

test.each([
  ["events", "[]"],
  ["error_retries", "null"],
  ["samples", "[]"],
])("a log that repeats the key %s is refused, since it holds two answers", async (key, value) => {
  const text = inspectJson(logWith({ error_retries: [{ events: [call(0, { cost: 5 })] }] }));
  expect(await readJson(text.replace(`"${key}":`, `"${key}":${value},"${key}":`))).toContain(
    `the key \`${key}\` twice`,
  );
});

test("counts of tokens that add up to infinity do not stop the audit", async () => {
  const event = { ...call(0), output: { usage: { input_tokens: 1e308, output_tokens: 1e308 } } };
  const report = await audit(folderOf({ "run.json": logWith({ record: false, model_usage: {}, events: [event] }) }));
  expect(report.spend.actual).toEqual({ usd: null, complete: false });
});

describe("ids", () => {
  const withIds = (...ids) => {
    const samples = ids.map((_, index) => sample(`id-${index}`, { uuid: undefined }));
    return inspectJson(run("eval-a", samples)).replace(/"id-(\d)"/g, (_, index) => ids[index]);
  };

  test.each([
    ["integers that a double cannot tell apart", "18446744073709551616", "18446744073709551617"],
    ["an integer and its text", "1", '"1"'],
  ])("%s are two samples, even with no uuid", async (_what, ...ids) => {
    const report = await audit(folderOf({ "run.json": withIds(...ids) }));
    expect(report.spend).toMatchObject({ actual: exactly(2), executions: 2 });
    expect(problems(report)).toEqual([]);
  });

  test("an integer that was saved again as 10.0 is still 10", async () => {
    expect((await readJson(withIds("10.0"))).samples).toMatchObject([{ id: "10", idIsNumber: true }]);
  });

  test("a sample with no id fails the log, and is not dropped", async () => {
    expect(await readJson(withIds("1", "null"))).toMatch(/a sample has no id/);
  });
});

describe("bare NaN and Infinity", () => {
  test("are healthy in a score's value and in metadata", async () => {
    const log = monitored(logWith({ store: { low: -Infinity } }), { value: Number.NaN, metadata: { high: Infinity } });
    const report = await audit(folderOf({ "run.eval": log, "run.json": log }));
    expect(report.spend.actual).toEqual(exactly(1.1));
    expect(problems(report)).toEqual([]);
  });

  test.each([Number.NaN, Infinity, -Infinity, -1, "0.5", true])("an amount of %s is bad, not zero", async (usd) => {
    expect((await factsOf({ cost: { [AGENT]: usd } })).record.actual).toEqual([[AGENT, "bad"]]);
  });
});

test("the record is matched by its path, not by its key", async () => {
  const decoy = { control_tower_costs: { eval_id: "decoy", actual: { [AGENT]: 99 } } };
  const events = [{ event: "state", timestamp: at(0), metadata: decoy }];
  const fields = { record: false, metadata: { nested: decoy }, store: decoy, events, output: { metadata: decoy } };
  expect((await factsOf(fields)).record).toBeNull();
});

test("a model or a score may be named like a property of every object", async () => {
  const log = monitored(logWith({ cost: { MODEL: 1, constructor: 2 } }), { name: "MODEL", cost: 0.5 });
  const report = await audit(folderOf({ "run.json": inspectJson(log).replaceAll("MODEL", "__proto__") }));
  expect(report.spend.actual).toEqual(exactly(3.5));
});

test("usage keeps each count, and a missing cost is not zero", async () => {
  const used = usage({ input: 1, output: 20, cacheRead: 300, cacheWrite: 4000, reasoning_tokens: 5 });
  expect((await factsOf({ model_usage: { [AGENT]: used }, role_usage: { untrusted: used } })).usage).toEqual([
    { model: AGENT, input: 1, output: 20, cacheRead: 300, cacheWrite: 4000, reasoning: 5, total: 4321, cost: null },
  ]);
});

test.each([
  [{ error: null, invalidation: null, error_retries: null }, "completed", 0],
  [{ error: { message: "lost" }, error_retries: [{ message: "a" }, { message: "b" }] }, "failed", 2],
  [{ invalidation: { reason: "wrong prompt" } }, "invalidated", 0],
])("a sample with %j is %s", async (fields, outcome, errorRetries) => {
  expect(await factsOf(fields)).toMatchObject({ outcome, errorRetries });
});

describe("an odd optional field", () => {
  const score = { value: 1, history: [{ value: 1, metadata: {} }], metadata: { source_eval_id: "a" } };
  const events = [call(0, { cost: 1, cache: "write" }), ...scoring(0, "match", score, [call(0)])];
  const log = logWith({ events, scores: { match: score }, error_retries: [{ message: "lost" }] });
  const pathsIn = (value, path = []) =>
    Object.entries(value && typeof value === "object" ? value : {}).flatMap(([key, item]) => [
      [...path, key],
      ...pathsIn(item, [...path, key]),
    ]);
  const required = ["eval", "eval.task", "samples", "samples.0", "samples.0.id"];
  const paths = pathsIn(log).filter((path) => !required.includes(path.join(".")));

  test.each([[undefined], [null], [""], ["text"], [-1], [Number.NaN], [true], [[]], [[null]], [{}], [{ a: null }]])(
    "never fails a log, wherever %j stands",
    async (odd) => {
      const logs = paths.map((path) => {
        const changed = JSON.parse(JSON.stringify(log));
        path.slice(0, -1).reduce((value, key) => value[key], changed)[path.at(-1)] = odd;
        return changed;
      });
      const results = await readEach("run.json", logs);
      expect(paths.filter((_, index) => results[index].samples?.length !== 1)).toEqual([]);
    },
  );
});

test("a header keeps its ids and its writer's version, and an empty time is no time", async () => {
  const log = copy(run("eval-a", [], { status: "cancelled", version: "0.3.100" }));
  log.eval.run_id = "run-a";
  expect((await readArchive(archiveOf(log))).header).toMatchObject({
    ...{ evalId: "eval-a", runId: "run-a", taskId: "task-of-eval-a", task: "backdoor", model: AGENT },
    ...{ status: "cancelled", inspectVersion: "0.3.100", created: NINE_UTC, completedAt: null, usage: [] },
  });
});

describe("a legacy sample", () => {
  const events = [call(0, { cost: 1 })];
  const score = { value: "C", explanation: "why" };
  const legacy = logWith({ scores: undefined, events: undefined, score, transcript: { events, content: {} } });

  test.each([{ scores: [{ name: "match" }, { name: "other" }] }, { scorer: { name: "match" } }])(
    "reads like a current one, with its score named by %j",
    async (results) => {
      const current = await readJson(logWith({ scores: { match: score }, events }));
      expect((await readJson({ ...legacy, version: 1, results })).samples).toEqual(current.samples);
      expect(await readArchive(archiveOf({ ...legacy, results }))).toEqual(current);
    },
  );
});
