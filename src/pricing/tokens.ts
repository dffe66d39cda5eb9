// Inspect has changed what its token counts mean. This turns any version's into what a provider bills.

import type { Usage } from "../facts/facts.js";
import type { BilledTokens } from "./rates.js";

/** The releases of Inspect 0.3 that made each change. */
const CACHED_LEFT_INPUT = { google: 208, others: 184 };
const GEMINI_REASONING_JOINED_OUTPUT = 245;

function isBefore(version: string | null, release: number): boolean {
  const [, minor, patch] = /^0\.(\d+)\.(\d+)/.exec(version ?? "") ?? [];
  return Number(minor) < 3 || (Number(minor) === 3 && Number(patch) < release);
}

function inputIncludesCached(usage: Usage, output: number, version: string | null): boolean {
  if (/anthropic|claude/i.test(usage.model) && !/^openai|^openrouter/.test(usage.model)) return false;
  if (usage.cacheRead === 0 || usage.cacheRead > usage.input) return false;
  // The total shows the meaning, even where the version is missing or another tool wrote the log.
  if (usage.total === usage.input + output) return true;
  if (usage.total === usage.input + output + usage.cacheRead + usage.cacheWrite) return false;
  return isBefore(version, usage.model.startsWith("google/") ? CACHED_LEFT_INPUT.google : CACHED_LEFT_INPUT.others);
}

export function billedTokens(usage: Usage, inspectVersion: string | null): BilledTokens {
  const omitsReasoning = usage.model.startsWith("google/") && isBefore(inspectVersion, GEMINI_REASONING_JOINED_OUTPUT);
  const output = usage.output + (omitsReasoning ? usage.reasoning : 0);
  const input = usage.input - (inputIncludesCached(usage, output, inspectVersion) ? usage.cacheRead : 0);
  return { input, output, cacheRead: usage.cacheRead, cacheWrite: usage.cacheWrite };
}
