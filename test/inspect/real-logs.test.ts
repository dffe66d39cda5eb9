import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { audit } from "../../src/index.js";
import { exactly, problems } from "../support/amounts.js";

const FOLDER = fileURLToPath(new URL("../../fixtures/inspect", import.meta.url));

test("zstd logs that Inspect wrote give the provider's bill", async () => {
  const report = await audit(FOLDER);
  expect(report.logs.map(({ samples, price }) => ({ samples, ...price }))).toEqual([
    { samples: 2, actual: exactly(0.5985099), full: exactly(1.569588) },
    { samples: 2, actual: exactly(0.6335258), full: exactly(1.6612265) },
    { samples: 1, actual: exactly(0.3249498), full: exactly(1.780803) },
  ]);
  expect(report.spend).toMatchObject({ actual: exactly(0.9584756), full: exactly(3.4420295), verified: true });
  expect(problems(report)).toEqual([]);
});

test("a program that audits again and again does not keep each call's decoder", async () => {
  // Every use of a WebAssembly memory goes through this getter.
  const buffer = vi.spyOn(WebAssembly.Memory.prototype, "buffer", "get");
  onTestFinished(() => buffer.mockRestore());
  const largestMemory = () => Math.max(...[...new Set(buffer.mock.contexts)].map((each) => each.buffer.byteLength));
  await audit(FOLDER);
  const atFirst = largestMemory();
  for (let call = 0; call < 40; call++) await audit(FOLDER);
  expect(largestMemory() - atFirst).toBeLessThan(32 * 2 ** 20);
});
