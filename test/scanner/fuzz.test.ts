// A longer run, on other texts: FUZZ_RUNS=1000000 FUZZ_SEED=2 npx vitest run test/scanner/fuzz.test.ts

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { folderOf } from "../support/folder.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 5000);
const SEED = process.env.FUZZ_SEED ?? "1";
const MOST_MILLISECONDS = 120_000 + 5 * RUNS;
/** 256 MiB of JavaScript heap, and 32 MiB for the scanner's own memory. */
const MEMORY_CAPS = ["--max-old-space-size=256", "--wasm-max-mem-pages=512"];

// A loop inside WebAssembly cannot be interrupted from its own thread, so the fuzzing has a process to itself.
test("the scanner agrees with JSON.parse on fuzzed text, in bounded time and memory", { timeout: 0 }, () => {
  const outfile = join(folderOf(), "fuzz.mjs");
  buildSync({
    entryPoints: [fileURLToPath(new URL("fuzz-process.ts", import.meta.url))],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    // The scanner finds its WebAssembly through the package that it lies in.
    define: { "import.meta.url": JSON.stringify(import.meta.url) },
  });
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [...MEMORY_CAPS, outfile, `${RUNS}`, SEED], {
    encoding: "utf8",
    timeout: MOST_MILLISECONDS,
    killSignal: "SIGKILL",
  });
  expect({ status, signal, stdout }, stderr).toEqual({ status: 0, signal: null, stdout: `${RUNS}` });
});
