// Files as people have them: each gives the clean result, or a message that names the cause.

import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { archive, archiveOf, entriesOf, STORED } from "../support/archive.js";
import { readArchive, readJson } from "../support/archive-reading.js";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/folder.js";
import { call, monitored, run, sample, scoring } from "../support/logs.js";
import { inspectJson } from "../support/zip.js";

const EVENTS = [call(0, { cost: 1 }), ...scoring(0, "match", { value: "é" })];
const LOG = monitored(run("eval-a", [sample(1, { events: EVENTS }), sample("é", { cost: 2 })]), {
  value: { first: 1, second: Number.NaN },
});
const FACTS = await readJson(LOG);

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, reversed(item)])
      .reverse(),
  );
}

describe.each([
  ["indented", (value) => `${inspectJson(value, 2)}\n`],
  ["with tabs and CRLF", (value) => `${inspectJson(value, "\t")}\n`.replaceAll("\n", "\r\n")],
  ["with a byte-order mark", (value) => `\ufeff${inspectJson(value)}`],
  ["with its keys reordered", (value) => inspectJson(reversed(value))],
  ["with escapes in keys and text", (value) => inspectJson(value).replaceAll("é", "\\u00e9").replaceAll("/", "\\/")],
  ["with integers as floats", (value) => inspectJson(value).replace(/(":\d+)(?=[,}])/g, "$1.0")],
  ["with null for NaN", (value) => JSON.stringify(value)],
])("JSON saved again %s", (_how, write) => {
  test("gives the same facts, as a log or as an archive's members", async () => {
    expect(FACTS.samples).toHaveLength(2);
    expect(await readJson(write(LOG))).toEqual(FACTS);
    expect(await readArchive(archive(entriesOf(LOG).map(([name, value]) => [name, write(value)])))).toEqual(FACTS);
  });
});

test.each([
  ["its task after its packages", { eval: { packages: { inspect_ai: "1" }, task: "t" }, samples: LOG.samples }],
  ["its samples before its header", { samples: LOG.samples, status: "success", eval: LOG.eval }],
])("a renamed JSON log with %s, cut short, is not passed over", async (_how, log) => {
  const text = inspectJson(log);
  const cut = text.slice(0, text.includes('"status"') ? text.lastIndexOf('"eval":') : -60);
  const { findings } = await audit(folderOf({ "renamed.json": cut, "whole.json": LOG }));
  expect(findings).toContainEqual(expect.objectContaining({ code: "unreadable-log" }));
});

describe("an archive that was unzipped and zipped again", () => {
  const ATTRIBUTES = Buffer.from("\0\x05\x16\x07\0\x02\0\0Mac OS X");
  const folders = (...names) => names.map((name) => [name, "", { method: STORED }]);
  const renamed = (rename) => entriesOf(LOG).map(([name, value]) => [rename(name), value]);
  const inFolder = renamed((name) => `my run/${name}`);
  const attributes = (members, root = "") =>
    members.map(([name]) => [root + name.replace(/[^/]*$/, "._$&"), ATTRIBUTES]);

  test.each([
    ["with folder entries", [...folders("_journal/", "samples/"), ...entriesOf(LOG)]],
    ["with __MACOSX", [...entriesOf(LOG), ...folders("__MACOSX/"), ...attributes(entriesOf(LOG), "__MACOSX/")]],
    ["with ._ files and .DS_Store", [...attributes(entriesOf(LOG)), ...entriesOf(LOG), ["samples/.DS_Store", "Bud1"]]],
    ["inside a folder", [...folders("my run/"), ...inFolder, ...attributes(inFolder, "__MACOSX/")]],
    ["with ./ before each name", renamed((name) => `./${name}`)],
    ["with backslashes", renamed((name) => name.replaceAll("/", "\\"))],
  ])("%s gives the same facts", async (_how, members) => {
    expect(await readArchive(archive(members, { descriptor: true }))).toEqual(FACTS);
  });

  test("together with another log is refused, and not read as only one of them", async () => {
    const other = entriesOf(run("eval-b", [sample(1)])).map(([name, value]) => [`other/${name}`, value]);
    expect(await readArchive(archive([...inFolder, ...other]))).toBeTypeOf("string");
  });
});

test.each([
  ["run.eval", /empty/, ""],
  ["run.eval", /Git LFS/, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n"],
  ["run.eval", /Rename it to \.json/, inspectJson(LOG)],
  ["run.eval", /not a zip archive/, "<html>Sign in</html>"],
  ["run.json", /Rename it to \.eval/, archiveOf(LOG)],
  ["run.json", /UTF-16/, Buffer.from(`\ufeff${inspectJson(LOG)}`, "utf16le")],
  ["run.json", /gzip/, gzipSync(inspectJson(LOG))],
  ["run.json", /not an Inspect log/, '{"samples":[{}]}'],
])("a %s that is something else is named for what it is: %s", async (name, cause, content) => {
  const path = join(folderOf({ [name]: content }), name);
  expect((await audit(path)).findings).toMatchObject([
    { code: "unreadable-log", path, message: expect.stringMatching(cause) },
  ]);
});

test.each([
  { TZ: "Pacific/Kiritimati", LC_ALL: "de_DE.UTF-8" },
  { TZ: "America/Adak", LC_ALL: "ar_EG.UTF-8" },
  { TZ: "Asia/Kathmandu", LC_ALL: "sv_SE.UTF-8" },
])("reports are the same under %j, even for times with no offset", (env) => {
  const times = ["2026-10-01T00:30:00", "2026-10-31T23:30:00"];
  const samples = times.map((time, id) => sample(id, { cost: 1234.5, started_at: time, completed_at: time }));
  const folder = folderOf({ "logs/z.eval": run("eval-b", samples), "logs/ä.eval": LOG });
  const reports = (settings) => [["audit"], ["spend", "--by", "day"]].map((args) => cli(folder, args, settings).stdout);
  const elsewhere = reports(env);
  expect(elsewhere).toEqual(reports({ TZ: "UTC", LC_ALL: "C.UTF-8" }));
  expect(elsewhere[1].match(/2026-\d\d-\d\d/g).sort()).toEqual(["2026-10-01", "2026-10-31"]);
});
