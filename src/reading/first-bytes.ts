import { Unreadable } from "../failures.js";
import type { ReadRange } from "../storage/source.js";

const SIGNS = [
  {
    starts: ["version https://git-lfs"],
    message: "It is a Git LFS pointer, not the log. Install Git LFS and run git lfs pull.",
  },
  { starts: ["\xff\xfe", "\xfe\xff", "{\0", "\0{"], message: "It is saved as UTF-16. Save it again as UTF-8." },
  { starts: ["\x1f\x8b"], message: "It is compressed with gzip. Unpack it first." },
];

export async function firstBytes(read: ReadRange): Promise<string> {
  return Buffer.from(await read(0, 32)).toString("latin1");
}

export function startsAsZip(start: string): boolean {
  return start.startsWith("PK");
}

/** A plainer cause than "damaged", where a file that failed to read is something else that people often have. */
export function recognise(start: string, readAsArchive: boolean): Unreadable | null {
  if (start === "") return new Unreadable("It is empty. Restore it from its source, or leave it out.");
  const message = SIGNS.find(({ starts }) => starts.some((sign) => start.startsWith(sign)))?.message;
  if (message) return new Unreadable(message);
  if (readAsArchive && start.startsWith("{")) return new Unreadable("It is JSON, not an archive. Rename it to .json.");
  if (!readAsArchive && startsAsZip(start)) return new Unreadable("It is an archive, not JSON. Rename it to .eval.");
  return null;
}
