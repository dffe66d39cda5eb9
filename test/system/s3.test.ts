import { randomBytes } from "node:crypto";
import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { exactly } from "../support/amounts.js";
import { folderOf } from "../support/folder.js";
import { monitored, run, sample } from "../support/logs.js";
import { proxyTo, s3Error } from "./support/s3-proxy.js";
import { s3Server } from "./support/s3-server.js";

const MIB = 1024 * 1024;
const s3 = s3Server();
const original = run("eval-a", [sample(1, { cost: 1 }), sample(2, { cost: 2 })]);
const scored = monitored(original, { cost: 0.25 });
const other = run("eval-b", [sample(1, { cost: 5, start: 10 })]);

/** Runs of $1, each beside a copy with a $0.25 score, in folders of a hundred objects. */
function pairs(prefix, count) {
  const objects = Array.from({ length: count }, (_, index) => {
    const log = run(`eval-${index}`, [sample(1, { cost: 1, start: 2 * index })]);
    const name = `${prefix}/${Math.floor(index / 50)}/${index}`;
    return [
      [`${name}.eval`, log],
      [`${name}-scored.json`, monitored(log, { cost: 0.25 })],
    ];
  });
  return Object.fromEntries(objects.flat());
}

const pathsIn = (report) => report.logs.map(({ path }) => path);

test("1,100 logs give the same report from S3 as from disk", async () => {
  s3.put(pairs("many/logs", 550));
  const proxy = await proxyTo(s3);
  const [fromS3, fromDisk] = await Promise.all([proxy.run(["s3://many/logs"]), s3.run(["many/logs"])]);
  expect(fromS3).toMatchObject({ status: 0, stderr: "", report: { spend: { actual: exactly(550 * 1.25) } } });
  expect(fromS3.report.logs).toHaveLength(1100);
  expect(JSON.parse(JSON.stringify(fromS3.report).replaceAll("s3://", ""))).toEqual(fromDisk.report);
  expect(proxy.take("list").map(({ isLaterPage }) => isLaterPage)).toEqual([false, true]);
});

describe("a URL", () => {
  const RUN = "s3://team/logs/run.eval";
  const SCORED = "s3://team/logs/deep/scored.json";
  const ODD = "s3://odd/two words/a+b %41 é&?#.eval";

  beforeAll(() => {
    s3.put({
      "team/logs/run.eval": original,
      "team/logs/deep/scored.json": scored,
      "team/logs/notes.txt": "not a log",
      "team/logs/settings.json": "{}",
      "team/logs/.buffer/partial.eval": other,
      "team/logs-old/other.eval": other,
      "team/logs.eval": other,
      [ODD.slice("s3://".length)]: other,
    });
  });

  test.each([
    ["s3://team/logs", [SCORED, RUN]],
    ["s3://team/logs/", [SCORED, RUN]],
    ["s3://team", ["s3://team/logs-old/other.eval", "s3://team/logs.eval", SCORED, RUN]],
    [RUN, [RUN]],
    ["s3://odd/two words", [ODD]],
    [ODD, [ODD]],
  ])("%s names one log, or the logs in that folder and no other", async (url, paths) => {
    const { status, report } = await s3.run([url]);
    expect(status).toBe(0);
    expect(pathsIn(report).sort()).toEqual(paths.toSorted());
  });

  test.each([
    [["audit", "team/logs/deep", "--sources", RUN], { spend: { actual: exactly(3.5), verified: true } }],
    [["explain", RUN, SCORED], { from: exactly(3), to: exactly(3.5) }],
    [["check", SCORED, "--base", RUN], { passed: true, new_spend: { actual: exactly(0.5) } }],
    [["lineage", "s3://team/logs"], { executions: [{ held_by: [SCORED, RUN] }, { held_by: [SCORED, RUN] }] }],
    [["spend", "s3://team/logs", "team/logs-old"], { total: { actual: exactly(8.5) } }],
  ])("works where a path does: %j", async (args, report) => {
    expect(await s3.run(args)).toMatchObject({ status: 0, report });
  });

  test("of one object needs no right to list the bucket", async () => {
    const proxy = await proxyTo(s3, ({ kind }, fromServer) =>
      kind === "list" ? s3Error(403, "AccessDenied") : fromServer(),
    );
    expect(await proxy.run([RUN])).toMatchObject({ status: 0, report: { spend: { actual: exactly(3) } } });
  });
});

describe("requests", () => {
  test.each(["eval", "json"])("a large .%s log is read in a few ranges, with no temporary copy", async (extension) => {
    // Random text barely compresses, so the object is some 20 MiB in either format.
    const messages = () => [{ role: "user", content: randomBytes(18_000).toString("base64") }];
    const samples = Array.from({ length: 1000 }, (_, id) => sample(id, { cost: 0.01, messages: messages() }));
    const object = `large/run.${extension}`;
    const { size } = statSync(join(s3.put({ [object]: run("eval-large", samples) }), object));
    const proxy = await proxyTo(s3);

    // A temporary file could not be made in a folder that is not there.
    const { report } = await proxy.run([`s3://${object}`], { TMPDIR: join(folderOf(), "absent") });
    expect(report.spend).toMatchObject({ actual: exactly(10), executions: 1000 });
    const lengths = proxy.take("get").map(({ headers }) => {
      const [first, last] = headers.range.match(/\d+/g).map(Number);
      return last - first + 1;
    });
    expect(lengths.length).toBeLessThanOrEqual(8);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(8 * MIB);
    expect(lengths.reduce((sum, length) => sum + length)).toBeLessThan(1.1 * size);
  });

  test("a small log takes one request, and at most 16 are open at once however many jobs there are", async () => {
    s3.put(pairs("busy", 50));
    // A slow server lets the requests pile up.
    const proxy = await proxyTo(s3, (_request, fromServer) => sleep(100).then(fromServer));
    const { report } = await proxy.run(["s3://busy", "--jobs", "32"]);
    const gets = proxy.take("get");
    const peak = Math.max(...gets.map(({ openAtOnce }) => openAtOnce));
    expect(report.spend.actual).toEqual(exactly(62.5));
    expect(gets).toHaveLength(100);
    expect(peak).toBeGreaterThan(1);
    expect(peak).toBeLessThanOrEqual(16);
  });
});

test("record fetches only what has a new ETag, and the ledger outlives the objects", async () => {
  const [RUN, SCORED] = ["s3://kept/run.eval", "s3://kept/scored.json"];
  const scoredFile = join(s3.root, "kept/scored.json");
  const ledger = ["--ledger", folderOf()];
  const proxy = await proxyTo(s3);
  const record = async () => {
    const { recorded, unchanged } = (await proxy.run(["record", "s3://kept", ...ledger])).report;
    const fetched = proxy.take("get").map(({ object }) => `s3://${object}`);
    return { recorded, unchanged, fetched: fetched.sort() };
  };

  s3.put({ "kept/run.eval": original, "kept/scored.json": scored });
  utimesSync(scoredFile, 1e9, 1e9);
  expect(await record()).toEqual({ recorded: [RUN, SCORED], unchanged: [], fetched: [RUN, SCORED] });
  expect(await record()).toEqual({ recorded: [], unchanged: [RUN, SCORED], fetched: [] });

  // The new scores leave the object's size and time as they were.
  s3.put({ "kept/scored.json": monitored(original, { cost: 0.75, value: 60 }) });
  utimesSync(scoredFile, 1e9, 1e9);
  expect(await record()).toEqual({ recorded: [SCORED], unchanged: [RUN], fetched: [SCORED] });

  const wholeBill = exactly(3 + 2 * 0.25 + 2 * 0.75);
  expect((await s3.run(["audit", "s3://kept", ...ledger])).report.spend.actual).toEqual(wholeBill);
  rmSync(join(s3.root, "kept"), { recursive: true });
  expect((await s3.run(["audit", ...ledger])).report.spend.actual).toEqual(wholeBill);
});
