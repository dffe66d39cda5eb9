import { expect, test } from "vitest";
import { bundledRates } from "../../src/pricing/bundled.js";

const MICROSECONDS = Date.UTC(2025, 9, 1) * 1000;
const ratesOf = (model) => bundledRates().ratesFor(model, MICROSECONDS);

// The providers' list prices for input and output, in USD per million tokens.
test.each([
  ["openai/gpt-4o-2024-08-06", 2.5, 10],
  ["openai/azure/gpt-4o-mini", 0.15, 0.6],
  ["gpt-4o-mini", 0.15, 0.6],
  ["anthropic/claude-3-haiku-20240307", 0.25, 1.25],
  ["anthropic/bedrock/anthropic.claude-3-haiku-20240307-v1:0", 0.25, 1.25],
  ["bedrock/amazon.nova-pro-v1:0", 0.8, 3.2],
  ["google/gemini-2.5-pro", 1.25, 10],
  ["google/vertex/gemini-2.5-pro", 1.25, 10],
  ["grok/grok-3", 3, 15],
  ["openai-api/openai/gpt-4o-mini", 0.15, 0.6],
  ["openrouter/openai/gpt-4o-mini", 0.15, 0.6],
])("Inspect's name %s finds its rates", (model, input, output) => {
  expect(ratesOf(model)).toMatchObject({ input: { base: input }, output: { base: output } });
});

test.each(["mockllm/model", "openai/no-such-model", "ollama/llama3", "hf/gpt-4o", "vllm/gpt-4o", "", "__proto__"])(
  "%j has no rates, even where its name looks like a hosted model's",
  (model) => {
    expect(ratesOf(model)).toBeNull();
  },
);

test("a model with no cache rates bills cached tokens as input", () => {
  expect(ratesOf("openai/gpt-4")).toMatchObject({ cacheRead: { base: 30 }, cacheWrite: { base: 30 } });
});
