import { appendFileSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { audit, ReplayAuditError } from "../../src/index.js";
import { findOnDisk } from "../../src/storage/disk.js";
import { atLeast, exactly } from "../support/amounts.js";
import { archiveOf } from "../support/archive.js";
import { cli } from "../support/cli.js";
import { folderOf, save } from "../support/folder.js";
import { run, sample } from "../support/logs.js";
import { inspectJson } from "../support/zip.js";

// File modes deny nothing to root, so a name decides instead.
vi.mock("node:fs", async (original) => {
  const real = await original();
  const guarded =
    (step) =>
    (path, ...rest) => {
      if (/forbidden(\.eval)?$/.test(path)) throw Object.assign(new Error("permission denied"), { code: "EACCES" });
      return step(path, ...rest);
    };
  return { ...real, readdirSync: guarded(real.readdirSync), openSync: guarded(real.openSync) };
});

const LOG = run("eval-a", [sample(1)]);
const OTHER = run("eval-b", [sample(1, { cost: 2 })]);

async function outcome(folder, paths = [folder]) {
  const { logs, findings, spend } = await audit(paths);
  const failures = findings.map(({ path, message }) => `${relative(folder, path)}: ${message}`);
  return { logs: logs.map(({ path }) => relative(folder, path)), failures, spend: spend.actual };
}

const onlyTheLog = (name = "run.eval") => ({ logs: [name], failures: [], spend: exactly(1) });
const boundedBy = (failure) => ({ logs: ["run.eval"], failures: [expect.stringMatching(failure)], spend: atLeast(1) });

test.each(["RUN.EVAL", "renamed.json", "a/b/c/run.eval", ".hidden/run.eval", "folder.eval/run.eval"])(
  "%s is found in its folder",
  async (name) => {
    expect(await outcome(folderOf({ [name]: LOG }))).toEqual(onlyTheLog(join(name)));
  },
);

test.each([
  "my logs/b (1).eval",
  "é/日本語.eval",
  "e\u0301/run.eval",
  "[ab]/{c,d}.eval",
  "*/?.eval",
  "100%25/#$HOME.eval",
])("the path %s is taken as it is written", (name) => {
  const folder = folderOf({ [name]: LOG, "a/c.eval": OTHER });
  const { logs } = JSON.parse(cli(folder, ["audit", name, "--format", "json"]).stdout);
  expect(logs).toMatchObject([{ path: name, price: { actual: exactly(1) } }]);
});

test("what lies beside logs is passed over without a word", async () => {
  const folder = folderOf({
    "run.eval": LOG,
    "._run.eval": "\0\x05\x16\x07",
    "._2026-10-01T09-00-00_run.json": "\0\x05\x16\x07",
    "__MACOSX/._run.eval": "\0\x05\x16\x07",
    "logs.json": { "run.eval": { eval: OTHER.eval } },
    "listing.json": { "run.eval": { task: "backdoor" } },
    "eval-set.json": { tasks: [] },
    ".eval-set-id": "set-a",
    "flow.yaml": "tasks: []",
    ".buffer/run/segment.json": OTHER,
    "run.checkpoints/1/state.json": OTHER,
    "results.json": { eval: { name: "another tool's" }, samples: [{}] },
    "list.json": "[1, 2]",
    "settings.json": "// not JSON",
    "empty.json": "",
  });
  expect(await outcome(folder)).toEqual(onlyTheLog());
});

test.each([
  ["its name starts with a timestamp", "2026-10-01T09-00-00+00-00_backdoor_a.json", "{"],
  ["it starts as a log does", "renamed.json", inspectJson(OTHER).slice(0, -9)],
])("a JSON file that does not parse is a failure if %s", async (_why, name, text) => {
  expect(await outcome(folderOf({ "run.eval": LOG, [name]: text }))).toEqual(boundedBy(/\.json: It is damaged/));
});

test.each([
  ["an archive", archiveOf(LOG)],
  ["JSON", inspectJson(LOG)],
])("a named file with no extension is read as what it is: %s", async (_format, content) => {
  const folder = folderOf({ download: content });
  expect(await outcome(folder, [join(folder, "download")])).toEqual(onlyTheLog("download"));
});

describe("links", () => {
  function folderWith(links) {
    const folder = folderOf({ "run.eval": LOG, "sub/notes.txt": "" });
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
    return folder;
  }

  test.each([
    ["to a folder above", { "sub/up": "..", here: "." }],
    ["to a log that is already there", { "latest.eval": "run.eval" }],
    ["that lead nowhere and are not named as logs", { a: "b", b: "a", gone: "nowhere" }],
  ])("%s add nothing", async (_kind, links) => {
    expect(await outcome(folderWith(links))).toEqual(onlyTheLog());
  });

  test("to a folder elsewhere are followed", async () => {
    const folder = folderWith({ more: folderOf({ "other.eval": OTHER }) });
    expect((await outcome(folder)).spend).toEqual(exactly(3));
  });

  test.each([
    [{ "loop.eval": "loop.eval" }, /^loop\.eval: It is a link that leads back to itself/],
    [{ "gone.eval": "nowhere" }, /^gone\.eval: There is no such file/],
  ])("that stand for a log and are broken bound the total: %j", async (links, failure) => {
    expect(await outcome(folderWith(links))).toEqual(boundedBy(failure));
  });
});

test("a file that is reached twice is read once", async () => {
  const folder = folderOf({ "run.eval": LOG });
  expect(await outcome(folder, [folder, join(folder, "run.eval"), `${folder}/./`])).toEqual(onlyTheLog());
});

test.each(["forbidden/other.eval", "forbidden.eval"])(
  "no access to %s is named, and bounds the total",
  async (name) => {
    const folder = folderOf({ "run.eval": LOG, [name]: OTHER });
    expect(await outcome(folder)).toEqual(boundedBy(/^forbidden(\.eval)?: Permission is denied/));
  },
);

test.each([
  ["a folder with no logs", ".", /no Inspect logs/],
  ["a path that is not there", "missing", /missing: There is no such file or folder/],
])("%s is an error, not a total of zero", async (_what, name, message) => {
  const attempt = audit(join(folderOf({ "package.json": "{}" }), name));
  await expect(attempt).rejects.toThrow(ReplayAuditError);
  await expect(attempt).rejects.toThrow(message);
});

describe("a file that changes during a read", () => {
  function readWhile(change) {
    const folder = folderOf({ "run.json": "first state" });
    const [source] = findOnDisk(folder).sources;
    return source.open(async (read, size) => {
      change(folder);
      return Buffer.from(await read(0, size)).toString();
    });
  }

  test("is read as it was, if a live run replaces it", async () => {
    const replace = (folder) =>
      renameSync(join(save(folder, { next: "second state" }), "next"), join(folder, "run.json"));
    expect(await readWhile(replace)).toBe("first state");
  });

  test("is a failure, if it is written in place", async () => {
    const append = (folder) => appendFileSync(join(folder, readdirSync(folder)[0]), " and more");
    await expect(readWhile(append)).rejects.toThrow("It changed while it was being read");
  });
});
