// From the model's files to bytes.

import { Zip, ZipPassThrough } from "fflate";
import { hasRepeats, memberName } from "./model/world.js";

const json = (value) => Buffer.from(JSON.stringify(value));

/** Members are streamed, since that lets two of them share a name. */
function archive({ samples, ...header }) {
  const chunks = [];
  const zip = new Zip((_error, chunk) => chunks.push(chunk));
  const add = (name, value) => {
    const member = new ZipPassThrough(name);
    member.mtime = Date.UTC(2026, 9, 1);
    zip.add(member);
    member.push(json(value), true);
  };
  add("_journal/start.json", { version: header.version, eval: header.eval });
  for (const sample of samples) add(memberName(sample), sample);
  if (header.stats) add("header.json", header);
  zip.end();
  return Buffer.concat(chunks);
}

export function bytesOf({ format, log }) {
  return format === "eval" ? archive(log) : json(log);
}

export function pathOf({ name, format }) {
  return `${name}.${format}`;
}

/**
 * The same content in the other format, if that can hold it. The two differ on samples that share a name, and an archive
 * with no `stats` has no header.json to hold a status.
 */
export function inOtherFormat(file) {
  const { samples, stats, status } = file.log;
  if (hasRepeats(samples) || (!stats && status !== "started")) return file;
  return { ...file, format: file.format === "eval" ? "json" : "eval" };
}
