import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { atLeast, problems } from "../support/amounts.js";
import { archive, archiveOf, chunked, DEFLATE, entriesOf, STORED, ZSTD } from "../support/archive.js";
import { bitFlips, readEach, truncations, withBitFlipped } from "../support/archive-reading.js";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/folder.js";
import { call, monitored, run, sample } from "../support/logs.js";
import { inspectJson } from "../support/zip.js";

const LOG = run("eval-a", [sample(1, { events: [call(0, { cost: 1 })] }), sample(2, { cost: 2 })]);
const [START, FIRST, , HEADER] = entriesOf(LOG);
const HIDDEN = [FIRST[0], { ...FIRST[1], uuid: "first-try" }];
/** A cause and then a remedy. Any other exception fails the read itself. */
const NAMED_FAILURE = /\S\. [A-Z].*\.$/s;

/** Which of the damaged copies read as something else than the whole one. That is read last, by the same decoders. */
async function misread(whole, copies) {
  const [facts, ...results] = await readEach("run.eval", [whole, ...copies, whole]);
  expect(facts.samples.length).toBeGreaterThan(0);
  expect(results.pop()).toEqual(facts);
  const isSafe = (result) =>
    typeof result === "string" ? NAMED_FAILURE.test(result) : isDeepStrictEqual(result, facts);
  return results.flatMap((result, index) => (isSafe(result) ? [] : [index]));
}

describe.each([
  ["a stored archive", archiveOf(LOG, { method: STORED })],
  ["a deflate archive", archiveOf(LOG, { method: DEFLATE })],
  ["a zstd archive of many frames", archiveOf(LOG, { method: ZSTD, frameBytes: 200 })],
  ["a ZIP64 archive with data descriptors", archiveOf(LOG, { zip64: true, descriptor: true })],
  ["an archive with hidden and chunked samples", archive([START, HIDDEN, FIRST, ...chunked(LOG.samples[1]), HEADER])],
  ["a zstd archive that Inspect wrote", readFileSync(new URL("../../fixtures/inspect/shard.eval", import.meta.url))],
])("%s gives the same facts or a named failure", (_kind, bytes) => {
  test("cut at any length", async () => {
    expect(await misread(bytes, truncations(bytes))).toEqual([]);
  });

  test("with any one bit of its directory flipped", async () => {
    const first = 8 * bytes.indexOf("PK\x01\x02");
    const copies = Array.from({ length: 8 * bytes.length - first }, (_, bit) => withBitFlipped(bytes, first + bit));
    expect(await misread(bytes, copies)).toEqual([]);
  });

  test("with a bit flipped anywhere", async () => {
    expect(await misread(bytes, bitFlips(bytes, 9))).toEqual([]);
  });

  test("with a stretch zeroed, or missing", async () => {
    const starts = Array.from({ length: Math.floor(bytes.length / 32) }, (_, index) => 32 * index);
    const zeroed = starts.map((at) => Buffer.from(bytes).fill(0, at, at + 32));
    const shortened = starts.map((at) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 32)]));
    expect(await misread(bytes, [...zeroed, ...shortened])).toEqual([]);
  });
});

describe("a JSON log, which has no checksum,", () => {
  const bytes = Buffer.from(inspectJson(monitored(LOG)));

  test("is a named failure when cut at any length", async () => {
    const results = await readEach("run.json", truncations(bytes));
    expect(results.filter((result) => !/^It is (damaged|empty)/.test(result))).toEqual([]);
  });

  test("is a named failure whenever a flipped bit leaves it invalid, and never a crash", async () => {
    const copies = bitFlips(bytes, 5);
    const results = await readEach("run.json", copies);
    const isInvalid = (copy) => {
      try {
        return !JSON.parse(copy.toString());
      } catch {
        return true;
      }
    };
    expect(copies.map((copy, at) => isInvalid(copy) && typeof results[at] !== "string")).not.toContain(true);
  });
});

describe.each([
  ["bad.eval", archiveOf(LOG, { method: STORED }).toString("latin1").replace('"acme/agent":4', '"acme/agent":3')],
  ["bad.json", inspectJson(LOG).slice(0, -20)],
])("%s, damaged in its last sample,", (name, text) => {
  const files = { [name]: Buffer.from(text, "latin1"), "good.eval": run("eval-b", [sample(1, { cost: 5 })]) };

  test("contributes nothing, not even its first, and bounds the total", async () => {
    const report = await audit(folderOf(files));
    expect(report.spend.actual).toEqual(atLeast(5));
    expect(report.logs).toMatchObject([{ eval_id: "eval-b" }]);
    expect(problems(report)).toEqual(["unreadable-log"]);
  });

  test("is one line on stderr and exit code 2, with the report on the rest", () => {
    const { status, stdout, stderr } = cli(folderOf(files), ["audit", "."]);
    expect(status).toBe(2);
    expect(stdout).toMatch(/(≥|at least) \$5\.00/);
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(`${name}: It is damaged`)]);
  });
});
