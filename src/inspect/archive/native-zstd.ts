// Node has its own zstd from 22.15. It is faster than the WebAssembly one, but it stops after one frame and passes
// over input that is cut short. So it is trusted only where it used every byte and gave every byte.

import zlib from "node:zlib";
import { KIB } from "../../limits.js";
import { valueAt } from "../fields.js";

const decompress: unknown = Reflect.get(zlib, "zstdDecompressSync");

export const HAS_NATIVE_ZSTD = typeof decompress === "function";

/** The buffer that the last frame was decoded into. */
let lastOutput: ArrayBufferLike | undefined;

/** Left to the garbage collector, these buffers would cost more time than Node's zstd saves. */
function freeLastOutput(): void {
  const transfer: unknown = lastOutput && Reflect.get(lastOutput, "transfer");
  if (typeof transfer === "function") transfer.call(lastOutput, 0);
  lastOutput = undefined;
}

/** Null unless the data is one frame of exactly this size. The result is valid only until the next call. */
export function decodeOneFrame(data: Uint8Array, size: number): Uint8Array | null {
  if (typeof decompress !== "function") return null;
  freeLastOutput();
  try {
    // Any smaller buffer would be a part of the pool that Node shares out.
    const room = Math.max(size + KIB, Buffer.poolSize);
    const result: unknown = decompress(data, { chunkSize: room, maxOutputLength: room, info: true });
    const bytes = valueAt(result, "buffer");
    const usedAll = valueAt(result, "engine", "bytesWritten") === data.length;
    if (!usedAll || !(bytes instanceof Uint8Array) || bytes.length !== size) return null;
    lastOutput = bytes.buffer;
    return bytes;
  } catch {
    // The other decoder finds the same damage, and words it the same on every Node.
    return null;
  }
}
