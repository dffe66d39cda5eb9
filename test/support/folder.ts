import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { evalArchive, inspectJson } from "./zip.js";

/** Writes files by name. A log is saved in the format of its extension, and text or bytes as they are. */
export function save(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isRaw ? content : /\.eval$/i.test(name) ? evalArchive(content) : inspectJson(content));
  }
  return folder;
}

/** A temporary folder with these files, which lasts as long as the test. */
export function folderOf(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "replay-audit-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return save(folder, files);
}
