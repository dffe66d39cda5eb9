import { strToU8, zipSync } from "fflate";

/** JSON as Inspect writes it, with a bare NaN or Infinity. */
export function inspectJson(value, indent = undefined) {
  const mark = (_key, item) => (typeof item === "number" && !Number.isFinite(item) ? `@bare:${item}` : item);
  return JSON.stringify(value, mark, indent).replace(/"@bare:([\w-]+)"/g, "$1");
}

/** The members of a log's `.eval` form, by name. An unfinished log has no `header.json`. */
export function membersOf({ samples = [], ...header }) {
  return {
    "_journal/start.json": { version: header.version, eval: header.eval },
    ...Object.fromEntries(samples.map((sample) => [`samples/${sample.id}_epoch_${sample.epoch}.json`, sample])),
    ...(header.status === "started" ? {} : { "header.json": header }),
  };
}

export function evalArchive(log) {
  const members = Object.entries(membersOf(log)).map(([name, value]) => [name, strToU8(inspectJson(value))]);
  return zipSync(Object.fromEntries(members), { mtime: "2026-10-01T09:00:00" });
}
