import { execFile, execFileSync, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { record } from "../../src/api/record.js";
import { audit } from "../../src/index.js";
import { exactly } from "../support/amounts.js";
import { BIN } from "../support/cli.js";
import { folderOf, save } from "../support/folder.js";
import { monitored, run, sample } from "../support/logs.js";
import { filesIn, project } from "./support.js";

const logOf = (name, cost = 1) => run(`eval-${name}`, [sample(1, { cost })]);

async function standing(ledger) {
  const { logs, spend, findings } = await audit([], { ledger });
  return { logs: logs.length, spend: spend.actual, findings };
}

const whole = (logs, usd) => ({ logs, spend: exactly(usd), findings: [] });

test.each([
  ["a shard each", (shard) => `shard-${shard}`],
  ["the same logs", () => "."],
])("four processes that record %s at once leave one whole ledger", async (_what, pathOf) => {
  const files = Array.from({ length: 80 }, (_, index) => [`shard-${index % 4}/${index}.eval`, logOf(index)]);
  const { logs, ledger, record } = project(Object.fromEntries(files));
  const start = (shard) =>
    promisify(execFile)(process.execPath, [BIN, "record", pathOf(shard), "--ledger", ledger], { cwd: logs });
  await Promise.all([0, 1, 2, 3].map(start));
  expect(await standing(ledger)).toEqual(whole(80, 80));
  expect((await record()).recorded).toEqual([]);
});

describe.skipIf(process.platform === "win32")("earlier entries stay whole, and a second try completes,", () => {
  /** Kills its own process halfway through the first file that it writes. */
  const DIES_WHILE_WRITING = `
    import fs from "node:fs";
    import { syncBuiltinESMExports } from "node:module";
    const { writeFileSync } = fs;
    fs.writeFileSync = (path, bytes) => {
      writeFileSync(path, bytes.subarray(0, bytes.length >> 1));
      process.kill(process.pid, "SIGKILL");
    };
    syncBuiltinESMExports();`;

  async function interrupted(command) {
    const { logs, ledger, record } = project({ "small.eval": logOf("small") });
    await record();
    const before = filesIn(ledger);
    const samples = Array.from({ length: 500 }, (_, id) => sample(id));
    save(logs, { "large.eval": run("eval-large", samples) });
    const [program, ...args] = [...command, BIN, "record", logs, "--ledger", ledger];
    const result = spawnSync(program, args, { encoding: "utf8" });

    const after = filesIn(ledger);
    expect(after).toMatchObject(before);
    expect(await standing(ledger)).toEqual(whole(1, 1));
    await record();
    expect(await standing(ledger)).toEqual(whole(2, 501));
    return { ...result, files: Object.keys(after) };
  }

  test("when record is killed in the middle of a write", async () => {
    const hook = pathToFileURL(join(folderOf({ "hook.mjs": DIES_WHILE_WRITING }), "hook.mjs")).href;
    expect((await interrupted([process.execPath, "--import", hook])).signal).toBe("SIGKILL");
  });

  test("when the disk is full, which record says, leaving nothing behind", async () => {
    const { status, stderr, files } = await interrupted([
      "sh",
      "-c",
      'ulimit -f 1 && exec "$@"',
      "sh",
      process.execPath,
    ]);
    expect(status).toBe(2);
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining("The disk is full")]);
    expect(files).toHaveLength(1);
  });
});

describe("two ledgers, which share a log and hold different states of another,", () => {
  async function twoLedgers(ours = folderOf(), theirs = folderOf()) {
    const logs = folderOf({ "shared.eval": logOf("shared", 1), "a.eval": monitored(logOf("a", 2), { cost: 0.1 }) });
    await record(logs, { ledger: ours });
    save(logs, { "a.eval": monitored(logOf("a", 2), { cost: 0.2 }), "b.eval": logOf("b", 4) });
    await record(logs, { ledger: theirs });
    return { ours, theirs };
  }

  async function expectTheUnion(ledger) {
    const { logs, spend } = await audit([], { ledger });
    expect(logs.map(({ price }) => price.actual)).toEqual([exactly(2.2), exactly(4), exactly(1)]);
    expect(spend.actual).toEqual(exactly(7.3));
  }

  test.each([
    ["the newer into the older", "theirs", "ours", "."],
    ["the older into the newer", "ours", "theirs", "."],
    ["one as a subfolder of the other", "theirs", "ours", "theirs"],
  ])("merge by copying %s", async (_how, from, to, subfolder) => {
    const ledgers = await twoLedgers();
    cpSync(ledgers[from], join(ledgers[to], subfolder), { recursive: true, force: false });
    await expectTheUnion(ledgers[to]);
  });

  const hasGit = spawnSync("git", ["--version"]).status === 0;

  test.skipIf(!hasGit)("merge through git with no conflict", async () => {
    const { ours, theirs } = await twoLedgers();
    // Neither the user's settings nor an enclosing git hook's variables may reach these repositories.
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
    const author = ["-c", "user.name=user-a", "-c", "user.email=user-a@example.com"];
    const git = (cwd, ...args) => execFileSync("git", [...author, ...args], { cwd, env, stdio: "pipe" });
    for (const ledger of [ours, theirs]) {
      for (const args of [["init"], ["add", "."], ["commit", "-m", "Record"]]) git(ledger, ...args);
    }
    git(ours, "pull", "--no-rebase", "--no-edit", "--allow-unrelated-histories", theirs);
    await expectTheUnion(ours);
  });
});
