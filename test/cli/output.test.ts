import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { BIN, cli } from "../support/cli.js";
import { folderOf } from "../support/folder.js";
import { AGENT, run, sample } from "../support/logs.js";
import { evalArchive } from "../support/zip.js";

const log = run("eval-a", [sample(1)]);
const files = {
  "logs/run.eval": log,
  "other/run.json": log,
  "other/archive.bak": evalArchive(log),
  "other/cut.json": JSON.stringify(log).slice(0, -20),
  "prices.json": JSON.stringify({ [AGENT]: { input: 1, output: 1, input_cache_write: 1, input_cache_read: 1 } }),
};

describe("--output", () => {
  test("the report goes to the file, without colour, and the exit code stays", () => {
    const folder = folderOf(files);
    const args = ["check", "--max-price", "0"];
    expect(cli(folder, [...args, "--output", "out.txt"], { FORCE_COLOR: "1", NO_COLOR: undefined })).toEqual({
      status: 1,
      stdout: "",
      stderr: "",
    });
    expect(readFileSync(join(folder, "out.txt"), "utf8")).toBe(cli(folder, args).stdout);
  });

  test.each(["json", "csv", "markdown", "html", "table"])(
    "an earlier %s report among the logs is replaced",
    (format) => {
      const folder = folderOf(files);
      const args = ["--format", format, "--output", "logs/report.json"];
      expect([cli(folder, args).status, cli(folder, args).status]).toEqual([0, 0]);
    },
  );

  test.each([
    ["a log that is being read", "logs/run.eval"],
    ["a log that is not", "other/run.json"],
    ["a log with another extension", "other/archive.bak"],
    ["a damaged log", "other/cut.json"],
    ["a symbolic link to a log", "soft.txt"],
    ["a hard link to a log", "hard.txt"],
    ["the price file", "prices.json"],
  ])("%s is never overwritten", (_what, target) => {
    const folder = folderOf(files);
    symlinkSync(join(folder, "logs/run.eval"), join(folder, "soft.txt"));
    linkSync(join(folder, "other/run.json"), join(folder, "hard.txt"));
    const before = readFileSync(join(folder, target));
    const { status, stderr } = cli(folder, ["--prices", "prices.json", "--output", target]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/only ever read.*\n$/) });
    expect(readFileSync(join(folder, target))).toEqual(before);
  });

  test.each([
    ["logs", "it is a folder"],
    ["nowhere/out.txt", "its folder does not exist"],
  ])("%s is refused, since %s", (target, cause) => {
    expect(cli(folderOf(files), ["--output", target])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  });

  test("a command that cannot run leaves no file", () => {
    const folder = folderOf();
    expect(cli(folder, ["--output", "out.txt"]).status).toBe(2);
    expect(existsSync(join(folder, "out.txt"))).toBe(false);
  });
});

test.each([
  ["audit", [], 0],
  ["check", ["--max-price", "0"], 1],
])("a closed pipe is no failure of %s, and hides no verdict", async (command, flags, expected) => {
  const child = spawn(process.execPath, [BIN, command, "logs", ...flags], { cwd: folderOf(files) });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ status, stderr }).toEqual({ status: expected, stderr: "" });
});

test.each([
  ["a pipe has no colour", [], {}, false],
  ["FORCE_COLOR gives it colour", [], { FORCE_COLOR: "1" }, true],
  ["NO_COLOR wins", [], { FORCE_COLOR: "1", NO_COLOR: "1" }, false],
  ["JSON never has any", ["--format", "json"], { FORCE_COLOR: "1" }, false],
])("%s", (_title, args, env, hasColour) => {
  const { status, stdout } = cli(folderOf(files), args, { NO_COLOR: undefined, TF_BUILD: undefined, ...env });
  expect([status, stdout.includes("\x1b[")]).toEqual([0, hasColour]);
});
