import { execFileSync } from "node:child_process";
import { devNull } from "node:os";
import { pathToFileURL } from "node:url";
import { cli } from "./cli.js";
import { folderOf, save } from "./folder.js";

/** Keeps out the developer's own settings, and the variables that point at their repository inside a hook. */
export const GIT_ENV = {
  ...Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (name.startsWith("GIT_") ? [[name, undefined]] : [])),
  ),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "user-a",
  GIT_AUTHOR_EMAIL: "user-a@example.invalid",
  GIT_COMMITTER_NAME: "user-a",
  GIT_COMMITTER_EMAIL: "user-a@example.invalid",
};

export function git(cwd, ...args) {
  return execFileSync("git", args, { cwd, encoding: "utf8", env: { ...process.env, ...GIT_ENV }, stdio: "pipe" });
}

/** Saves the files, and commits them with whatever else has changed. */
export function commit(folder, files = {}) {
  git(save(folder, files), "add", "--all");
  git(folder, "commit", "--allow-empty", "--message", "Change the files");
}

/** A repository that has these files on `main`, and a branch from there checked out. `prepare` runs before the commit. */
export function repositoryOf(files, prepare = (_folder) => {}) {
  const folder = folderOf();
  git(folder, "init", "--initial-branch", "main");
  prepare(folder);
  commit(folder, files);
  git(folder, "switch", "--create", "change");
  return folder;
}

/** Clones by URL, since git takes short cuts with a plain path and ignores `--depth`. */
export function cloneOf(repository, ...options) {
  const folder = folderOf();
  git(folder, "clone", ...options, pathToFileURL(repository).href, ".");
  return folder;
}

/** Runs `check --base git:REF`. The report is null if none was written. */
export function checkAgainst(ref, cwd, paths = ["logs"], env = {}) {
  const args = ["check", ...paths, "--base", `git:${ref}`, "--format", "json"];
  const { status, stdout, stderr } = cli(cwd, args, { ...GIT_ENV, ...env });
  return { status, stderr, report: stdout ? JSON.parse(stdout) : null };
}

export function errorsIn(report) {
  return report.findings.filter(({ severity }) => severity === "error");
}
