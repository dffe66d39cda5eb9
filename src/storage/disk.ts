import { closeSync, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, normalize } from "node:path";
import { by } from "../collections.js";
import { codeOf, messageOf, Unreadable } from "../failures.js";
import { MIB } from "../limits.js";
import type { Found } from "./found.js";
import { isDataSet, mayBeLog, mayHoldLogs } from "./names.js";
import type { ReadRange, Source } from "./source.js";

export const DISK_BLOCK_BYTES = MIB;

export function describeDiskError(error: unknown): string {
  switch (codeOf(error)) {
    case "ENOENT":
    case "ENOTDIR":
      return "There is no such file or folder. Check the path.";
    case "EACCES":
    case "EPERM":
      return "Permission is denied. Get access to it, or leave it out.";
    case "ELOOP":
      return "It is a link that leads back to itself. Repair the link, or leave it out.";
    case "EMFILE":
    case "ENFILE":
      return "Too many files are open. Raise the limit with ulimit -n.";
    default:
      return `It cannot be read (${messageOf(error)}). Try again, or leave it out.`;
  }
}

function orUnreadable<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new Unreadable(describeDiskError(error));
  }
}

/** Reads synchronously: a worker that waits for its bytes should wait for one turn of the event loop, not two. */
export function rangesOf(descriptor: number, size: number): ReadRange {
  return async (start, end) => {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, size) - start));
    let filled = 0;
    while (filled < bytes.length) {
      const count = orUnreadable(() => readSync(descriptor, bytes, filled, bytes.length - filled, start + filled));
      if (count === 0) break;
      filled += count;
    }
    return bytes.subarray(0, filled);
  };
}

function fileSource(label: string, location: string, size: number, isNamed: boolean): Source {
  return {
    label,
    location,
    size,
    isNamed,
    version: null,
    blockBytes: DISK_BLOCK_BYTES,
    // A live run replaces its file at each flush, so one descriptor serves every read.
    async open(use) {
      const descriptor = orUnreadable(() => openSync(location, "r"));
      try {
        const before = fstatSync(descriptor);
        const result = await use(rangesOf(descriptor, before.size), before.size);
        const after = fstatSync(descriptor);
        if (after.size !== before.size || after.mtimeMs !== before.mtimeMs) {
          throw new Unreadable("It changed while it was being read. Try again.");
        }
        return result;
      } finally {
        closeSync(descriptor);
      }
    },
  };
}

/** Lists what may be a log at a path, following links and entering each folder once. */
export function findOnDisk(root: string): Found {
  const found: Found = { sources: [], failures: [] };
  const entered = new Set<string>();
  const visit = (path: string, name: string | null): void => {
    const isNamed = name === null;
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) {
        if (isNamed || mayHoldLogs(name)) enter(path);
      } else if (stats.isFile()) {
        if (isNamed || mayBeLog(name)) found.sources.push(fileSource(path, realpathSync(path), stats.size, isNamed));
      } else if (isNamed) {
        found.failures.push({ path, message: "It is not a regular file. Save it to a file first." });
      }
    } catch (error) {
      const isStrayLink =
        !isNamed && (!mayBeLog(name) || isDataSet(path)) && ["ENOENT", "ELOOP"].includes(String(codeOf(error)));
      if (!isStrayLink) found.failures.push({ path, message: describeDiskError(error) });
    }
  };
  const enter = (folder: string): void => {
    const location = realpathSync(folder);
    if (entered.has(location)) return;
    entered.add(location);
    const entries = readdirSync(folder, { withFileTypes: true }).filter(
      (item) => !item.isFile() || mayBeLog(item.name),
    );
    // Links come last, so that a file is reported under its own name.
    entries.sort(
      by(
        (entry) => entry.isSymbolicLink(),
        (entry) => entry.name,
      ),
    );
    for (const { name } of entries) visit(join(folder, name), name);
  };
  visit(root && normalize(root), null);
  return found;
}
