import { describe, expect, test } from "vitest";
import { audit } from "../../../src/index.js";
import { atLeast, exactly, problems, unknown } from "../../support/amounts.js";
import { archive, archiveOf, chunked, entriesOf } from "../../support/archive.js";
import { readArchive, readJson } from "../../support/archive-reading.js";
import { folderOf } from "../../support/folder.js";
import { call, run, sample, usage } from "../../support/logs.js";

const LOG = run("eval-a", [sample(1, { cost: 1, start: 10 })]);
const { samples, ...HEADER } = LOG;
const SAMPLE_NAME = "samples/1_epoch_1.json";
const [EARLIER] = run("eval-a", [sample(1, { cost: 0.25, uuid: "first-try", error: { message: "lost" } })]).samples;

const auditOf = (members) => audit(folderOf({ "run.eval": archive(members) }));

describe("a repeated name", () => {
  test("hides a paid attempt if its uuid differs, which is in spend and not in price", async () => {
    const report = await auditOf([[SAMPLE_NAME, EARLIER], ...entriesOf(LOG)]);
    expect(report.logs).toMatchObject([
      { samples: 1, price: { actual: exactly(1) }, bridge: { other_attempts: exactly(0.25) } },
    ]);
    expect(report.spend).toMatchObject({ actual: exactly(1.25), executions: 2 });
    expect(problems(report)).toEqual([]);
  });

  test("is the same work if its uuid is the same", async () => {
    const report = await auditOf([[SAMPLE_NAME, samples[0]], ...entriesOf(LOG)]);
    expect(report.logs).toMatchObject([{ samples: 1, price: { actual: exactly(1) } }]);
    expect(report.spend).toMatchObject({ actual: exactly(1), executions: 1 });
    expect(problems(report)).toEqual([]);
  });

  test("gives the last header", async () => {
    const facts = await readArchive(archive([...entriesOf(LOG), ["header.json", { ...HEADER, status: "error" }]]));
    expect(facts.header.status).toBe("error");
  });
});

test.each([
  ["bytes that the directory no longer lists", [[SAMPLE_NAME, EARLIER, { stale: true }]]],
  ["summaries", ["summaries.json", "_journal/summaries/1.json", "reductions.json"].map((name) => [name, [EARLIER]])],
])("%s are not samples", async (_what, more) => {
  expect(await readArchive(archive([...entriesOf(LOG), ...more]))).toEqual(await readJson(LOG));
});

test.each([
  "arena/env:task-1",
  "../up",
  "a\\b",
  "x_epoch_2",
  "x_epoch_2/sample",
  "a/header.json",
  "a/._b",
  "two\nlines",
])("the id %j can stand unescaped in a member's name", async (id) => {
  const log = run("eval-a", [sample(id), sample("a/b")]);
  expect(await readArchive(archiveOf(log))).toEqual(await readJson(log));
  const members = [["header.json", { ...log, samples: undefined }], ...log.samples.flatMap(chunked)];
  expect(await readArchive(archive(members))).toEqual(await readJson(log));
});

test("the id and the epoch come from the JSON, not from the name", async () => {
  const facts = await readArchive(
    archive([
      ["header.json", HEADER],
      ["samples/other_epoch_9.json", samples[0]],
    ]),
  );
  expect(facts.samples).toMatchObject([{ id: "1", epoch: 1 }]);
});

describe("a chunked sample", () => {
  const events = Array.from({ length: 12 }, (_, minute) => call(minute, { cost: minute }));
  const log = run("eval-a", [sample(1, { events }), sample(2, { record: false }), sample(3)]);
  const header = ["header.json", { ...log, samples: undefined }];

  test("has its events in numeric order, may lack metadata, and may lie beside a whole one", async () => {
    const alphabetical = chunked(log.samples[0]).sort(([a], [b]) => (a < b ? -1 : 1));
    const members = [...alphabetical, ...chunked(log.samples[1]), ["samples/3_epoch_1.json", log.samples[2]], header];
    expect(await readArchive(archive(members))).toEqual(await readJson(log));
  });

  test("gives way to a single file for the same sample", async () => {
    const report = await auditOf([...entriesOf(LOG), ...chunked(samples[0])]);
    expect(report.logs).toMatchObject([{ samples: 1, price: { actual: exactly(1) }, spend: { actual: exactly(1) } }]);
    expect(problems(report)).toEqual([]);
  });

  test("is refused without its sample.json, and not dropped", async () => {
    expect(await readArchive(archive([header, ...chunked(log.samples[0]).slice(1)]))).toMatch(/has no sample\.json/);
  });
});

test("a log with no header.json is unfinished: its price is whole, and its spend a lower bound", async () => {
  const report = await auditOf(entriesOf({ ...LOG, status: "started" }));
  expect(report.logs).toMatchObject([{ eval_id: "eval-a", status: "started", price: { actual: exactly(1) } }]);
  expect(report.spend.actual).toEqual(atLeast(1));
  expect(problems(report)).toEqual(["unfinished-log"]);
});

test("a log with usage and no sample members has an unknown price, not the header's", async () => {
  const report = await auditOf(entriesOf(run("eval-a", [], { stats: { "acme/agent": usage({ cost: 3 }) } })));
  expect(report.logs[0].price.actual).toEqual(unknown);
  expect(problems(report)).toEqual(["no-samples"]);
});
