import { findOnDisk } from "./disk.js";
import type { Found } from "./found.js";

const URL_SCHEME = /^([a-z][a-z0-9+.-]+):\/\//i;

export function isUrl(path: string): boolean {
  return URL_SCHEME.test(path);
}

async function findAt(path: string): Promise<Found> {
  const scheme = URL_SCHEME.exec(path)?.[1]?.toLowerCase();
  if (scheme === undefined) return findOnDisk(path);
  if (scheme === "s3") return (await import("./s3.js")).findInS3(path);
  const message = `Only paths and s3:// URLs can be read, not ${scheme}:// URLs. Copy the logs to a folder first.`;
  return { sources: [], failures: [{ path, message }] };
}

export async function findLogs(paths: readonly string[]): Promise<Found> {
  const found: Found[] = [];
  for (const path of paths) found.push(await findAt(path));
  return { sources: found.flatMap(({ sources }) => sources), failures: found.flatMap(({ failures }) => failures) };
}
