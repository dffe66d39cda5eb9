// The options that commands share, declared once.

import type { Options } from "yargs";
import type { AuditOptions } from "../api/options.js";
import { ReplayAuditError } from "../failures.js";

export function commandLine(): string[] {
  return process.argv.slice(2);
}

/** yargs makes a list of a flag that is given twice. */
function once<T>(flag: string): (value: T | T[]) => T {
  return (value) => {
    if (Array.isArray(value)) throw new ReplayAuditError(`--${flag} is given twice. Give it once.`);
    return value;
  };
}

export function text(flag: string, describe: string): Options & { coerce: (value: string | string[]) => string } {
  const coerce = (value: string | string[]): string => {
    if (value === "") throw new ReplayAuditError(`--${flag} is empty. Give it a value.`);
    return once<string>(flag)(value);
  };
  return { type: "string", requiresArg: true, describe, coerce };
}

/** Read as text, since yargs would take an empty value as 0. */
export function figure(flag: string, describe: string): Options & { coerce: (value: string | string[]) => number } {
  const coerce = (value: string | string[]): number =>
    Number(once<string>(flag)(value).trim().replace(/^\$/, "") || Number.NaN);
  return { type: "string", requiresArg: true, describe, coerce };
}

export function repeatable(describe: string): Options & { coerce: (value: string | string[]) => string[] } {
  return { type: "string", requiresArg: true, describe, coerce: (value: string | string[]) => [value].flat() };
}

function chosen<T extends string>(flag: string, choices: readonly T[], value: string): T {
  const choice = choices.find((each) => each === value);
  if (choice === undefined)
    throw new ReplayAuditError(`--${flag} has no choice ${value}. Choose from ${choices.join(", ")}.`);
  return choice;
}

export function choice<T extends string>(
  flag: string,
  choices: readonly T[],
  describe: string,
): Options & { coerce: (value: string | string[]) => T } {
  const coerce = (value: string | string[]): T => chosen(flag, choices, once<string>(flag)(value));
  return { type: "string", requiresArg: true, describe, choices, coerce };
}

/** Takes `--by a,b` and `--by a --by b` alike. */
export function choiceList<T extends string>(
  flag: string,
  choices: readonly T[],
  describe: string,
): Options & { coerce: (value: string | string[]) => T[] } {
  const coerce = (value: string | string[]): T[] =>
    [value]
      .flat()
      .flatMap((each) => each.split(","))
      .map((each) => chosen(flag, choices, each.trim()));
  return { type: "string", requiresArg: true, describe, coerce };
}

export function flag(describe: string): { type: "boolean"; describe: string } {
  return { type: "boolean", describe };
}

export const PATHS = {
  type: "string",
  array: true,
  default: [],
  defaultDescription: "$INSPECT_LOG_DIR, or ./logs",
  describe: "Logs, folders or s3:// URLs",
} as const;

export const RUN_OPTIONS = {
  output: text("output", "Write the report to this file"),
  jobs: figure("jobs", "Threads that decode logs (default: one for each core)"),
};

export const EVIDENCE_OPTIONS = {
  sources: repeatable("More logs as evidence, not as subjects; repeatable"),
  ledger: text("ledger", "A ledger folder, whose recorded logs are evidence"),
  estimate: flag("Estimate what has no recorded amount, from bundled rates"),
  prices: text("prices", "Estimate from this Inspect price file (JSON or YAML)"),
  ...RUN_OPTIONS,
};

export interface SharedArguments {
  /** The command's name, and whatever follows `--`. */
  _: (string | number)[];
  "--"?: unknown;
  paths?: readonly string[];
  sources?: string[] | undefined;
  ledger?: string | undefined;
  estimate?: boolean | undefined;
  prices?: string | undefined;
  format?: string | undefined;
  output?: string | undefined;
  jobs?: number | undefined;
}

export function evidenceFrom({ sources, ledger, estimate, prices, jobs }: SharedArguments): AuditOptions {
  return { sources, ledger, estimate, prices, jobs };
}

/** A path that starts with a dash can follow `--`. */
export function pathsFrom(argv: SharedArguments): string[] {
  const rest = argv["--"];
  return [...(argv.paths ?? []), ...(Array.isArray(rest) ? rest.map(String) : [])];
}
