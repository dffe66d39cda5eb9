import { damaged } from "../failures.js";

/** Gives the bytes from `start` up to `end`, or fewer where the source ends. It fails with `Unreadable`. */
export type ReadRange = (start: number, end: number) => Promise<Uint8Array>;

/** A place that may hold a log: a file, an S3 object or a git blob. */
export interface Source {
  /** The name that reports give it. */
  readonly label: string;
  /** The same for every way of reaching it. */
  readonly location: string;
  readonly size: number;
  /** Changes whenever the content does, if the store can say so without a read. */
  readonly version: string | null;
  /** The user named it, and did not just name its folder. */
  readonly isNamed: boolean;
  /** How much is worth asking for at once. */
  readonly blockBytes: number;
  /** Every read inside `use` sees one state of the content, or the whole call fails. */
  open<T>(use: (read: ReadRange, size: number) => Promise<T>): Promise<T>;
}

export async function* chunksOf(read: ReadRange, start: number, end: number, step: number): AsyncGenerator<Uint8Array> {
  for (let from = start; from < end; from += step) {
    const to = Math.min(from + step, end);
    const chunk = await read(from, to);
    if (chunk.length < to - from) throw damaged("it is cut short");
    yield chunk;
  }
}

export interface Block {
  start: number;
  bytes: Uint8Array;
}

function sliceOf(block: Block, start: number, end: number): Uint8Array | null {
  const holdsIt = start >= block.start && end <= block.start + block.bytes.length;
  return holdsIt ? block.bytes.subarray(start - block.start, end - block.start) : null;
}

/** Answers from a block that is already at hand, where it can. */
export function preferring(block: Block, read: ReadRange): ReadRange {
  return async (start, end) => sliceOf(block, start, end) ?? read(start, end);
}

/** Turns many small reads in order into a few large ones, which stop at `limit`. */
export function readingAhead(read: ReadRange, blockBytes: number, limit: number): ReadRange {
  let block: Block = { start: 0, bytes: new Uint8Array() };
  return async (start, end) => {
    const held = sliceOf(block, start, end);
    if (held) return held;
    block = { start, bytes: await read(start, Math.max(end, Math.min(start + blockBytes, limit))) };
    return block.bytes.subarray(0, end - start);
  };
}
