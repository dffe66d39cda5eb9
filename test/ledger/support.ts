import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { record } from "../../src/api/record.js";
import { folderOf, save } from "../support/folder.js";

/** A folder of logs and a ledger for them. `record` first saves any further files, as time goes by. */
export function project(files = {}) {
  const logs = folderOf(files);
  const ledger = join(folderOf(), "ledger");
  return {
    logs,
    ledger,
    record: (changes = {}) => record(save(logs, changes), { ledger }),
    remove(...names) {
      for (const name of names) rmSync(join(logs, name));
    },
  };
}

/** Every file of a ledger, by name. */
export function filesIn(ledger) {
  return Object.fromEntries(readdirSync(ledger).map((name) => [name, readFileSync(join(ledger, name))]));
}

export const unpack = (bytes) => JSON.parse(gunzipSync(bytes).toString());
export const pack = (entry) => gzipSync(JSON.stringify(entry));
