import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../support/folder.js";
import { onPath, ROOT } from "./support/programs.js";

const page = readFileSync(join(ROOT, "docs/pre-merge.md"), "utf8");
const workflows = [...page.matchAll(/^```ya?ml\n(.*?)^```$/gms)].map(([, yaml]) => yaml);

function actionlint(input) {
  const { status, stdout, stderr } = spawnSync(onPath("actionlint"), ["-"], {
    cwd: folderOf(),
    input,
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

test("the pre-merge page has a workflow that runs the check", () => {
  expect(workflows).toContainEqual(expect.stringMatching(/\bcheck\b.*--base/s));
});

test.each(workflows)("workflow %$ of the pre-merge page passes actionlint", (yaml) => {
  expect(actionlint(yaml)).toEqual({ status: 0, output: "" });
});

test("actionlint would catch a mistyped key in it", () => {
  const mistyped = workflows[0].replace("runs-on:", "run-on:");
  expect(actionlint(mistyped)).toEqual({ status: 1, output: expect.stringContaining("run-on") });
});
