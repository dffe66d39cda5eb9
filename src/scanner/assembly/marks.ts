// Where each marked value lies in the kept text, in the order in which the values begin. `../rows.ts` reads these.

import { keptLength } from "./kept";

/** Four words: the column, the start, the end, and how many marks there were at the end. */
const MARK_BYTES: usize = 16;
/** Added to the column of a string that has an escape, or is not ASCII. */
const ENCODED: u32 = 1 << 16;

let capacity: usize = 1 << 12;
let start: usize = heap.alloc(capacity * MARK_BYTES);
let count: usize = 0;

export function markCount(): usize {
  return count;
}

export function markAt(index: usize): usize {
  return start + index * MARK_BYTES;
}

/** Makes room once for each chunk, so that no write has to check. */
export function reserveMarks(more: usize): void {
  if (count + more <= capacity) return;
  capacity = max(count + more, capacity * 2);
  start = heap.realloc(start, capacity * MARK_BYTES);
}

export function rewindMarks(to: usize): void {
  count = to;
}

export function beginMark(column: i32): void {
  store<i32>(markAt(count), column);
  store<u32>(markAt(count), keptLength(), 4);
  count++;
}

export function markLastAsEncoded(): void {
  const mark = markAt(count - 1);
  store<u32>(mark, load<u32>(mark) | ENCODED);
}

export function endMark(index: usize): void {
  store<u32>(markAt(index), keptLength(), 8);
  store<u32>(markAt(index), count, 12);
}
