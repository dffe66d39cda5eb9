// Builds dist/: the scanner's WebAssembly, the bundles and the type declarations.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import binaryen from "assemblyscript/binaryen";
import { build } from "esbuild";

/** Loaded late and seldom, so bundling them would gain nothing. The rest are bundled, which halves the start-up. */
const LOADED_LATE = ["@aws-sdk/client-s3", "@pydantic/genai-prices", "csv-stringify", "yaml"];

function runTool(script, ...args) {
  execFileSync(process.execPath, [join("node_modules", script), ...args], { stdio: "inherit" });
}

/** yargs has a newer string-width of its own, whose emoji pattern is slow to compile. Help has no emoji. */
const oneStringWidth = {
  name: "one-string-width",
  setup(bundler) {
    bundler.onResolve({ filter: /^string-width$/ }, ({ path, importer, kind }) =>
      /node_modules.yargs/.test(importer) ? bundler.resolve(path, { kind, resolveDir: process.cwd() }) : undefined,
    );
  },
};

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[sc]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
}

rmSync("dist", { recursive: true, force: true });

runTool(
  "assemblyscript/bin/asc.js",
  "src/scanner/assembly/scan.ts",
  ...["--outFile", "dist/scanner.wasm", "-O3", "--runtime", "stub", "--enable", "simd"],
  ...["--uncheckedBehavior", "always", "--noAssert", "--use", "abort="],
);
// The scanner is many small functions. Neither asc nor V8 inlines enough of them.
const scanner = binaryen.readBinary(readFileSync("dist/scanner.wasm"));
scanner.setFeatures(binaryen.Features.SIMD128 | binaryen.Features.BulkMemory | binaryen.Features.BulkMemoryOpt);
binaryen.setAlwaysInlineMaxSize(400);
binaryen.setOptimizeLevel(3);
binaryen.setShrinkLevel(0);
scanner.optimize();
writeFileSync("dist/scanner.wasm", scanner.emitBinary());

const { metafile } = await build({
  entryPoints: { index: "src/index.ts", cli: "src/cli/main.ts", worker: "src/reading/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: LOADED_LATE,
  plugins: [oneStringWidth],
  metafile: true,
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

const bundled = Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", [...new Set(bundled)].sort().map(licenceOf).join("\n\n"));

runTool("typescript/bin/tsc", "--project", "tsconfig.build.json");
