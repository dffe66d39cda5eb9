import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, fstatSync, mkdtempSync, openSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, posix, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { codeOf, ReplayAuditError, Unreadable } from "../failures.js";
import { DISK_BLOCK_BYTES, rangesOf } from "./disk.js";
import { isUrl } from "./find.js";
import type { Found } from "./found.js";
import { mayBeLogPath } from "./names.js";
import type { Source } from "./source.js";

/** A regular file in `git ls-tree --long`. Links and submodules have other modes. */
const TREE_FILE = /^100\d{3} blob (\w+) +(\d+)\t(.*)$/s;
// A name is never a pattern, nothing prompts, and LFS fetches even where checkouts skip it.
const GIT_SETTINGS = { GIT_LITERAL_PATHSPECS: "1", GIT_TERMINAL_PROMPT: "0", GIT_LFS_SKIP_SMUDGE: "0" };

interface Blob {
  root: string;
  path: string;
  id: string;
  size: number;
}

/** What git printed, or null if it refused. */
async function git(cwd: string, ...args: string[]): Promise<string | null> {
  try {
    const env = { ...process.env, ...GIT_SETTINGS };
    const { stdout } = await promisify(execFile)("git", args, { cwd, env, maxBuffer: Number.POSITIVE_INFINITY });
    return stdout.replace(/\n$/, "");
  } catch (error) {
    if (codeOf(error) === "ENOENT") throw new ReplayAuditError("--base git:REF needs git. Install it.");
    return null;
  }
}

async function mergeBase(root: string, ref: string): Promise<string> {
  const commit = await git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
  const base = commit && (await git(root, "merge-base", commit, "HEAD"));
  if (base) return base;
  const cause = commit ? `${ref} and HEAD have no merge base` : `git knows no commit named ${ref}`;
  const isShallow = (await git(root, "rev-parse", "--is-shallow-repository")) === "true";
  const remedy = isShallow
    ? "This clone is shallow: run git fetch --unshallow, or check out with fetch-depth: 0."
    : "Check the name, or fetch it.";
  throw new ReplayAuditError(`git:${ref}: ${cause}. ${remedy}`);
}

async function copyOut(blob: Blob, descriptor: number): Promise<void> {
  const child = spawn("git", ["cat-file", "--filters", `--path=${blob.path}`, blob.id], {
    cwd: blob.root,
    env: { ...process.env, ...GIT_SETTINGS },
    stdio: ["ignore", descriptor, "pipe"],
  });
  const [errors] = await Promise.all([child.stderr ? text(child.stderr) : "", once(child, "close")]);
  if (child.exitCode === 0) return;
  const cause = errors.trim().split("\n").at(-1);
  throw new Unreadable(`git cannot give its content (${cause}). If it is under Git LFS, run git lfs fetch --all.`);
}

function blobSource(blob: Blob, label: string, isNamed: boolean): Source {
  return {
    label,
    location: `git:${blob.root}:${blob.id}:${blob.path}`,
    size: blob.size,
    version: blob.id,
    isNamed,
    blockBytes: DISK_BLOCK_BYTES,
    async open(use) {
      const folder = mkdtempSync(join(tmpdir(), "replay-audit-"));
      const descriptor = openSync(join(folder, "blob"), "w+");
      // Unlinked at once, so that even a killed process leaves nothing behind.
      rmSync(folder, { recursive: true });
      try {
        await copyOut(blob, descriptor);
        const { size } = fstatSync(descriptor);
        return await use(rangesOf(descriptor, size), size);
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

/** The path may be gone from the work tree, so git is asked from the nearest folder that is there. */
async function locate(path: string): Promise<{ root: string; inRepository: string }> {
  const missing: string[] = [];
  let folder = existsSync(path) ? realpathSync(path) : resolve(path);
  for (; !statSync(folder, { throwIfNoEntry: false })?.isDirectory(); folder = dirname(folder)) {
    missing.unshift(basename(folder));
  }
  const root = isUrl(path) ? null : await git(folder, "rev-parse", "--show-toplevel");
  const prefix = root && (await git(folder, "rev-parse", "--show-prefix"));
  if (!root || prefix === null) {
    throw new ReplayAuditError(`${path}: It is not in a git repository. Give --base a path instead.`);
  }
  return { root, inRepository: posix.join(prefix, ...missing, ".").replace(/\/$/, "") };
}

/** Finds the same paths as they were at the merge base of `ref` and HEAD. The work tree and index are not touched. */
export async function findAtMergeBase(ref: string, paths: readonly string[]): Promise<Found> {
  const found: Found = { sources: [], failures: [] };
  const bases = new Map<string, string>();
  for (const path of paths) {
    const { root, inRepository } = await locate(path);
    const base = bases.get(root) ?? (await mergeBase(root, ref));
    bases.set(root, base);
    const listing = await git(root, "ls-tree", "-r", "-z", "--long", base, "--", inRepository);
    if (listing === null) throw new ReplayAuditError(`git:${ref}: git cannot list ${path} there. Run git fsck.`);
    for (const line of listing.split("\0")) {
      const [, id, size, file] = TREE_FILE.exec(line) ?? [];
      if (!id || !file) continue;
      const isNamed = file === inRepository;
      if (!isNamed && !mayBeLogPath(posix.relative(`/${inRepository}`, `/${file}`))) continue;
      found.sources.push(blobSource({ root, path: file, id, size: Number(size) }, `${ref}:${file}`, isNamed));
    }
  }
  return found;
}
