// V8's defaults suit a server that runs for days. The library leaves them to its host.

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { MIB } from "../limits.js";

const LARGE_HEAP_BYTES = 96 * MIB;

let isHeldBack = false;

export function tuneV8(): void {
  // Node 20 optimises too soon, on a core that decoding needs. Later releases lack this flag, and would complain.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=600000");
}

/** Left alone, a large heap grows to several times what an audit needs. A small one would be collected too often. */
export function holdBackLargeHeap(): void {
  if (isHeldBack || getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
  isHeldBack = true;
  setFlagsFromString("--heap-growing-percent=40");
}
