import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { audit, lineage } from "../../src/index.js";
import { MIB } from "../../src/limits.js";
import { atLeast, exactly } from "../support/amounts.js";
import { archiveOf, DEFLATE, STORED, ZSTD } from "../support/archive.js";
import { withBitFlipped } from "../support/archive-reading.js";
import { cli } from "../support/cli.js";
import { folderOf, save } from "../support/folder.js";
import { call, monitored, run, sample } from "../support/logs.js";

/** The workers are real. A test may give them another script, or step in when one is sent a message. */
const threads = vi.hoisted(() => ({ started: [], script: undefined, onSend: undefined, hold: undefined }));

vi.mock("node:worker_threads", async (original) => {
  const real = await original();
  class Worker extends real.Worker {
    constructor(path, options) {
      super(threads.script ?? path, { ...options, eval: threads.script !== undefined });
      this.exited = new Promise((resolve) => this.once("exit", resolve));
      threads.started.push(this);
      this.once("exit", threads.hold?.release ?? (() => undefined));
    }

    postMessage(message, transfer) {
      if (message.kind === "task") threads.hold?.release();
      if (threads.onSend?.(this, message) === undefined) super.postMessage(message, transfer);
    }
  }
  return { ...real, Worker };
});

vi.mock("../../src/reading/task.js", async (original) => {
  const real = await original();
  async function runTask(...task) {
    await threads.hold?.released;
    return real.runTask(...task);
  }
  return { ...real, runTask };
});

beforeEach(() => {
  Object.assign(threads, { started: [], script: undefined, onSend: undefined, hold: undefined });
});

/** The main thread waits until a worker has a task, or has died. Otherwise it might finish before any had started. */
function sharing(command, paths, jobs) {
  const hold = {};
  hold.released = new Promise((release) => Object.assign(hold, { release }));
  threads.hold = hold;
  return command(paths, { jobs });
}

/** Thirteen samples of 1 MiB, each of which cost $1 and $0.10 to monitor. */
function largeLog(evalId) {
  const fields = { messages: ["a line of text. ".repeat(MIB / 16)], events: [call(0, { cost: 1 })] };
  const samples = Array.from({ length: 13 }, (_, id) => sample(id, fields));
  return monitored(run(evalId, samples));
}

const LOG_USD = 14.3;
const large = mkdtempSync(join(tmpdir(), "replay-audit-test-"));

beforeAll(() => {
  save(large, {
    "a.json": largeLog("eval-a"),
    "b.eval": archiveOf(largeLog("eval-b"), { method: ZSTD }),
    "c.eval": archiveOf(largeLog("eval-c"), { method: DEFLATE }),
    "d.eval": archiveOf(largeLog("eval-d"), { method: STORED }),
  });
});

afterAll(() => rmSync(large, { recursive: true }));

test("a small job starts no worker, however many are allowed", async () => {
  const report = await audit(folderOf({ "run.eval": run("eval-a", [sample(1)]) }), { jobs: 8 });
  expect(report.spend.actual).toEqual(exactly(1));
  expect(threads.started).toEqual([]);
});

test.each([audit, lineage])("a large job gives one report with any number of threads: %o", async (command) => {
  const alone = await command(large, { jobs: 1 });
  expect(threads.started).toHaveLength(0);
  expect(await sharing(command, large, 2)).toEqual(alone);
  expect(threads.started).toHaveLength(1);
  expect(await sharing(command, large, 8)).toEqual(alone);
  // 52 MiB is work for two, and none outlives its call.
  expect(await Promise.all(threads.started.map((worker) => worker.exited))).toHaveLength(1 + 2);
});

test("a worker asks for the rest of a log that is larger than its first block", async () => {
  const sent = new Set();
  threads.onSend = (_worker, { kind }) => void sent.add(kind);
  const folder = folderOf(Object.fromEntries(["a", "b", "c"].map((id) => [`${id}.json`, largeLog(id)])));
  expect((await sharing(audit, folder, 2)).spend.actual).toEqual(exactly(42.9));
  expect(sent).toEqual(new Set(["task", "bytes"]));
});

test("the command prints the same bytes for any --jobs, and exits", () => {
  const [alone, shared] = ["1", "3"].map((jobs) => cli(large, ["audit", ".", "--format", "json", "--jobs", jobs]));
  expect(JSON.parse(alone.stdout).spend.actual).toEqual(exactly(57.2));
  expect(shared).toEqual({ ...alone, status: 0 });
});

test("the first damage in a file is the one reported, whichever thread meets it", async () => {
  let bytes = archiveOf(largeLog("eval-e"), { method: STORED });
  for (const mib of [5.5, 7.5, 9.5, 11.5]) bytes = withBitFlipped(bytes, 8 * mib * MIB);
  const paths = [folderOf({ "damaged.eval": bytes }), large];
  const alone = await audit(paths, { jobs: 1 });
  expect(alone.findings[0].message).toContain("samples/5_epoch_1.json fails its checksum");
  expect(await sharing(audit, paths, 2)).toEqual(alone);
});

describe("a worker that dies", () => {
  const answering = (statement) => `
    const { parentPort } = require("node:worker_threads");
    parentPort.on("message", ({ lane }) => { ${statement} });
    parentPort.postMessage({ kind: "ready" });`;
  const stopOn = (kind) => (worker, message) => (message.kind === kind ? worker.terminate() : undefined);
  const asksForBytes = answering('parentPort.postMessage({ kind: "read", lane, start: 0, end: 1 });');

  test.each([
    ["as it gets a task", { onSend: stopOn("task") }],
    ["while it waits for bytes", { script: asksForBytes, onSend: stopOn("bytes") }],
    ["of an exception", { script: answering('throw new Error("out of memory");') }],
  ])("%s fails its logs by name, and the others still count", async (_when, fate) => {
    Object.assign(threads, fate);
    const { findings, logs, spend } = await sharing(audit, large, 2);
    const failures = findings.filter(({ code }) => code === "unreadable-log");
    expect(failures.length).toBeOneOf([1, 2]);
    for (const { message } of failures) expect(message).toMatch(/worker thread died.*--jobs 1/);
    expect(logs).toHaveLength(4 - failures.length);
    expect(spend.actual).toEqual(atLeast(expect.closeTo(logs.length * LOG_USD, 9)));
  });

  test("before it is ready costs nothing: the main thread does the work", async () => {
    threads.script = 'throw new Error("cannot start")';
    expect((await sharing(audit, large, 2)).spend.actual).toEqual(exactly(57.2));
    expect(threads.started).toHaveLength(1);
  });
});

test("progress only rises, and ends at the total", async () => {
  const heard = [];
  await audit(large, { jobs: 2, onProgress: (progress) => heard.push(progress) });
  const done = heard.map(({ doneBytes }) => doneBytes);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(done[0]).toBeLessThan(done.at(-1));
  expect(done.at(-1)).toBe(heard[0].totalBytes);
});
