import { invariant } from "../failures.js";

export type WasmFunction = (...values: number[]) => number;

function isFunction(value: unknown): value is WasmFunction {
  return typeof value === "function";
}

export function exportedFunction(exports: WebAssembly.Exports, name: string): WasmFunction {
  const exported = exports[name];
  invariant(isFunction(exported), "the WebAssembly module exports the function called");
  return exported;
}

export function exportedMemory(exports: WebAssembly.Exports): WebAssembly.Memory {
  invariant(exports.memory instanceof WebAssembly.Memory, "the WebAssembly module exports its memory");
  return exports.memory;
}
