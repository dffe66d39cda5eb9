import { expect, test } from "vitest";
import { billedTokens } from "../../src/pricing/tokens.js";

const counts = { input: 1000, output: 100, cacheRead: 600, cacheWrite: 0, reasoning: 0, total: 0 };
const billed = (model, version, more = {}) => billedTokens({ model, ...counts, ...more }, version);

test.each([
  ["openai/o3", "0.3.183", 400],
  ["openai/o3", "0.3.184", 1000],
  ["openai/o3", "0.3.99.dev4+g1a2b3c", 400],
  ["openai/o3", "0.4.0", 1000],
  ["openai/o3", "1.0.0", 1000],
  ["openai/o3", null, 1000],
  ["grok/grok-4", "0.3.183", 400],
  ["google/gemini-2.5-pro", "0.3.207", 400],
  ["google/gemini-2.5-pro", "0.3.208", 1000],
  ["anthropic/claude-sonnet-4-5", "0.3.100", 1000],
  ["openrouter/anthropic/claude-sonnet-4.5", "0.3.183", 400],
])("with no total, the version decides: %s in %s has %d uncached tokens", (model, version, input) => {
  expect(billed(model, version)).toEqual({ input, output: 100, cacheRead: 600, cacheWrite: 0 });
});

test.each([
  ["a total of input and output shows that input has the cached tokens", "0.3.260", { total: 1100 }, 400],
  ["a total of every count shows that it has not", "0.3.100", { total: 1750, cacheWrite: 50 }, 1000],
  ["input cannot hold more cached tokens than it has", "0.3.100", { total: 1100, cacheRead: 1001 }, 1000],
  ["input can be wholly cached", "0.3.100", { total: 1100, cacheRead: 1000 }, 0],
])("%s", (_title, version, more, input) => {
  expect(billed("openai/o3", version, more).input).toBe(input);
});

test.each([
  ["google/gemini-2.5-pro", "0.3.244", 140],
  ["google/gemini-2.5-pro", "0.3.245", 100],
  ["openai/o3", "0.3.100", 100],
])("reasoning is billed once as output: %s in %s has %d", (model, version, output) => {
  expect(billed(model, version, { reasoning: 40 }).output).toBe(output);
});
