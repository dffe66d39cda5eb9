// Runs the reader alone, on bytes in memory, and damages bytes for it.

import { Unreadable } from "../../src/failures.js";
import { readSources } from "../../src/reading/read-sources.js";
import { inspectJson } from "./zip.js";

/** Reads each content under this name, with one set of decoders. A result is a log's facts, or a failure's message. */
export async function readEach(label, contents) {
  const sources = contents.map((content) => {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    const bytes = Buffer.from(isRaw ? content : inspectJson(content));
    const open = (use) => use(async (start, end) => bytes.subarray(start, end), bytes.length);
    return { label, location: label, size: bytes.length, version: null, isNamed: true, blockBytes: 2 ** 21, open };
  });
  const results = await readSources(sources, { jobs: 1 }, (_source, open) => open((log) => log.facts()));
  return results.map((result) => (result instanceof Unreadable ? result.message : result));
}

export async function readArchive(bytes) {
  return (await readEach("run.eval", [bytes]))[0];
}

export async function readJson(log) {
  return (await readEach("run.json", [log]))[0];
}

export function truncations(bytes) {
  return Array.from(bytes, (_, length) => bytes.subarray(0, length));
}

export function withBitFlipped(bytes, bit) {
  const damaged = Buffer.from(bytes);
  damaged[bit >> 3] ^= 1 << (bit & 7);
  return damaged;
}

/** A copy for every bit, or for every so many. An odd step comes to each place within a byte in turn. */
export function bitFlips(bytes, step = 1) {
  return Array.from({ length: Math.ceil((8 * bytes.length) / step) }, (_, at) => withBitFlipped(bytes, at * step));
}
