import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { MIB } from "../../../src/limits.js";
import { archive, archiveOf, DEFLATE, entriesOf, STORED, ZSTD } from "../../support/archive.js";
import { readArchive, readJson } from "../../support/archive-reading.js";
import { call, copy, monitored, run, sample } from "../../support/logs.js";
import { inspectJson } from "../../support/zip.js";

const LOG = monitored(run("eval-a", [sample(1, { events: [call(0, { cost: 1 })] }), sample("é", { cost: 2 })]));
const FACTS = await readJson(LOG);
const METHODS = [
  ["stored", STORED],
  ["deflate", DEFLATE],
  ["zstd", ZSTD],
];

test("the facts that the archives are compared with are the log's", () => {
  expect(FACTS.samples).toMatchObject([
    { id: "1", record: { actual: [["acme/agent", 1]] }, scores: [{ name: "monitor_action" }] },
    { id: "é", record: { actual: [["acme/agent", 2]] } },
  ]);
});

test.each([{}, { zip64: true, descriptor: true }])("another zip library reads the tests' archives: %j", (options) => {
  const members = Object.entries(unzipSync(archiveOf(LOG, options)));
  expect(members.map(([name, bytes]) => [name, Buffer.from(bytes).toString()])).toEqual(
    entriesOf(LOG).map(([name, value]) => [name, inspectJson(value)]),
  );
});

describe.each(METHODS)("%s members", (_name, method) => {
  test.each([
    ["plain headers", {}],
    ["ZIP64", { zip64: true }],
    ["data descriptors", { descriptor: true }],
    ["ZIP64 and data descriptors", { zip64: true, descriptor: true }],
    ["an archive comment", { comment: "kept for the audit" }],
  ])("give the same facts as JSON, with %s", async (_shape, options) => {
    expect(await readArchive(archiveOf(LOG, { method, ...options }))).toEqual(FACTS);
  });

  // Deflate is inflated in one piece up to 16 MiB, and streamed beyond.
  const long = copy(LOG);
  long.samples[0] = { messages: ["0123456789".repeat(MIB), "x".repeat(7 * MIB)], ...long.samples[0] };

  test("are read past a transcript of over 16 MiB", async () => {
    expect(await readArchive(archiveOf(long, { method }))).toEqual(FACTS);
  });

  test.each([
    ["a wrong checksum", { crc: 1 }, /fails its checksum/],
    ["too large a size", { size: 18 * MIB }, /fails its checksum/],
    ["too small a size", { size: 16 * MIB + 1 }, /larger than the zip directory says/],
  ])("of over 16 MiB are refused for %s", async (_fault, claims, message) => {
    const members = entriesOf(long).map(([name, value]) => [name, value, name.includes("/1_") ? { claims } : {}]);
    expect(await readArchive(archive(members, { method }))).toMatch(
      method === STORED && claims.size ? /damaged/ : message,
    );
  });
});

test.each([1, 7, 300])("a zstd member is read through all its frames, of %i bytes each", async (frameBytes) => {
  expect(await readArchive(archiveOf(LOG, { method: ZSTD, frameBytes }))).toEqual(FACTS);
});

test("a zstd frame may end exactly where the decoder's buffer does", async () => {
  const members = entriesOf(LOG).map(([name, value]) => [name, inspectJson(value).padStart(256 * 1024)]);
  expect(await readArchive(archive(members, { method: ZSTD, frameBytes: 128 * 1024 }))).toEqual(FACTS);
});

test("one archive can mix methods, and have ZIP64 headers on some members only", async () => {
  const members = entriesOf(LOG).map((entry, at) => [...entry, { method: METHODS[at % 3][1], zip64: at % 2 === 1 }]);
  expect(await readArchive(archive(members))).toEqual(FACTS);
});

test("zip signatures inside a member's data are only data", async () => {
  const signatures = ["PK\x03\x04", "PK\x01\x02", "PK\x06\x06", "PK\x06\x07", "PK\x05\x06"].map((each) =>
    each.padEnd(20),
  );
  expect(
    await readArchive(archive([...entriesOf(LOG), ["notes.bin", signatures.join("")]], { method: STORED })),
  ).toEqual(FACTS);
});

test("a name that ends like a ZIP64 locator does not make the archive ZIP64", async () => {
  expect(await readArchive(archive([...entriesOf(LOG), ["PK\x06\x07".padEnd(20, "x"), ""]]))).toEqual(FACTS);
});

test("a directory of more than 65,535 members is read to its end", async () => {
  const journal = Array.from({ length: 65_536 }, (_, at) => [`_journal/summaries/${at}.json`, "[]"]);
  expect(await readArchive(archive([...journal, ...entriesOf(LOG)], { method: STORED, zip64: true }))).toEqual(FACTS);
});

test.each([
  ["a method that Inspect does not write", archiveOf(LOG, { method: 12 }), /zip method 12.*deflate/],
  ["a password", archiveOf(LOG, { flags: 1 }), /encrypted/],
  ["no header", archive([["report.txt", "hello"]]), /no Inspect header/],
  ["no members", archive([]), /no Inspect header/],
  ["a header with no eval", archive([["header.json", { status: "success" }]]), /header\.json has no `eval`/],
  ["a member that is not JSON", archive([...entriesOf(LOG), ["samples/3_epoch_1.json", "{"]]), /samples\/3_epoch_1/],
])("an archive with %s is refused, with the cause", async (_fault, bytes, message) => {
  expect(await readArchive(bytes)).toMatch(message);
});
