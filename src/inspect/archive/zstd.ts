import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { KIB } from "../../limits.js";
import { exportedFunction, exportedMemory, type WasmFunction } from "../../scanner/wasm.js";

const BUFFER_BYTES = 128 * KIB;
/** libzstd's `ZSTD_inBuffer` and `ZSTD_outBuffer` are three words: start, size and position. */
const CURSOR_BYTES = 12;
const POSITION = 8;

let loading: Promise<WebAssembly.Exports> | undefined;

async function loadLibzstd(): Promise<WebAssembly.Exports> {
  const code = readFileSync(createRequire(import.meta.url).resolve("#libzstd.wasm"));
  // Views of the memory are made afresh for each use, so its growth needs no handling.
  const { instance } = await WebAssembly.instantiate(code, { env: { emscripten_notify_memory_growth: () => {} } });
  return instance.exports;
}

/** Grows to hold the largest member that was decoded at once. It is used without a pause, so a thread needs one. */
let room = { start: 0, bytes: 0 };

/** Decodes one member at a time, of any number of frames, through buffers that are reused. */
export class ZstdStream {
  readonly #call: (name: string) => WasmFunction;
  readonly #memory: WebAssembly.Memory;
  readonly #input: number;
  readonly #output: number;
  #context = 0;
  #isBetweenFrames = false;

  static async create(): Promise<ZstdStream> {
    loading ??= loadLibzstd();
    return new ZstdStream(await loading);
  }

  private constructor(exports: WebAssembly.Exports) {
    this.#call = (name) => exportedFunction(exports, name);
    this.#memory = exportedMemory(exports);
    this.#input = this.#call("malloc")(CURSOR_BYTES + BUFFER_BYTES);
    this.#output = this.#call("malloc")(CURSOR_BYTES + BUFFER_BYTES);
  }

  /** Null unless the data is whole frames of exactly this size. The result is valid only until the next call. */
  decodeAll(data: Uint8Array, size: number): Uint8Array | null {
    const needed = data.length + size;
    if (needed > room.bytes) {
      this.#call("free")(room.start);
      room = { start: this.#call("malloc")(2 * needed), bytes: 2 * needed };
    }
    const output = room.start + data.length;
    new Uint8Array(this.#memory.buffer).set(data, room.start);
    const produced = this.#call("ZSTD_decompress")(output, room.bytes - data.length, room.start, data.length);
    return produced === size ? new Uint8Array(this.#memory.buffer, output, size) : null;
  }

  /** Forgets a member that ended inside a frame. */
  begin(): void {
    if (this.#isBetweenFrames) return;
    this.#call("ZSTD_freeDCtx")(this.#context);
    this.#context = this.#call("ZSTD_createDCtx")();
  }

  /** Each chunk is valid only until `take` returns. */
  push(data: Uint8Array, take: (chunk: Uint8Array) => void): void {
    const decode = this.#call("ZSTD_decompressStream");
    for (let from = 0; from < data.length; from += BUFFER_BYTES) {
      const piece = data.subarray(from, from + BUFFER_BYTES);
      new Uint8Array(this.#memory.buffer).set(piece, this.#input + CURSOR_BYTES);
      this.#rewind(this.#input, piece.length);
      let mayHoldMore = true;
      while (mayHoldMore) {
        this.#rewind(this.#output, BUFFER_BYTES);
        const result = decode(this.#context, this.#output, this.#input);
        this.#isBetweenFrames = result === 0;
        if (result < 0) throw new Error("invalid zstd data");
        const produced = this.#position(this.#output);
        take(new Uint8Array(this.#memory.buffer, this.#output + CURSOR_BYTES, produced));
        mayHoldMore = this.#position(this.#input) < piece.length || (produced === BUFFER_BYTES && result !== 0);
      }
    }
  }

  #rewind(cursor: number, size: number): void {
    new Uint32Array(this.#memory.buffer, cursor, 3).set([cursor + CURSOR_BYTES, size, 0]);
  }

  #position(cursor: number): number {
    return new DataView(this.#memory.buffer).getUint32(cursor + POSITION, true);
  }
}
