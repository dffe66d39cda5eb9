import * as z from "zod";
import type { Usage } from "../facts/facts.js";
import { fields, SCALAR, type Selection, scalars } from "../scanner/selection.js";
import { Anything, entriesOf, lenient, readAmount } from "./fields.js";

const Tokens = lenient(z.number().nonnegative());

const UsageFields = z.object({
  input_tokens: Tokens,
  output_tokens: Tokens,
  total_tokens: Tokens,
  input_tokens_cache_write: Tokens,
  input_tokens_cache_read: Tokens,
  reasoning_tokens: Tokens,
  total_cost: Anything,
});

const CompiledUsage = z.compile(UsageFields);

export const USAGE: Selection = fields(scalars(...Object.keys(UsageFields.shape)));
export const COST_BY_MODEL: Selection = { rule: () => SCALAR };
export const USAGE_BY_MODEL: Selection = { rule: () => USAGE };

export function readUsage(model: string, value: unknown): Usage {
  const usage = CompiledUsage.safeParse(value).data ?? {};
  const input = usage.input_tokens ?? 0;
  const output = usage.output_tokens ?? 0;
  const cacheWrite = usage.input_tokens_cache_write ?? 0;
  const cacheRead = usage.input_tokens_cache_read ?? 0;
  return {
    model,
    input,
    output,
    total: usage.total_tokens ?? input + output + cacheWrite + cacheRead,
    cacheWrite,
    cacheRead,
    reasoning: usage.reasoning_tokens ?? 0,
    cost: readAmount(usage.total_cost),
  };
}

export function readUsageByModel(value: unknown): Usage[] {
  return entriesOf(value).map(([model, usage]) => readUsage(model, usage));
}
