export const SEVERITIES = ["error", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

interface Definition {
  severity: Severity;
  /** What to do about it. A test keeps docs/findings.md equal to this list. */
  remedy: string;
}

function define(severity: Severity, remedy: string): Definition {
  return { severity, remedy };
}

export const CODES = {
  "unreadable-log": define("error", "Restore the file, or leave it out."),
  "cost-conflict": define("error", "Make the copy again from its original, and leave stored costs as they are."),
  "bad-cost": define("error", "Restore the amounts from the original log."),
  "wrong-source": define("error", "Put each score back on the sample that it judged, or repair its pointer."),
  "identity-changed": define("error", "Make the copy again with a tool that keeps each sample's uuid."),
  "costs-dropped": define("error", "Make the copy again with a tool that keeps sample and score metadata."),
  "duplicate-sample": define("error", "Merge again, with each source log once."),
  "sample-lost": define("error", "Restore the samples, or keep the log that holds them."),
  "score-lost": define("error", "Restore the scores, or keep the copy that holds them."),
  "merge-overlap": define("error", "Merge only one copy of each sample."),
  "merge-collision": define("error", "Give the samples different ids or epochs, or leave one of the logs out."),
  "over-budget": define("error", "Raise the budget, or resolve what is unknown."),
  "retry-log-missing": define("warning", "Add the earlier log with --sources. Inspect's --no-retry-cleanup keeps it."),
  "source-missing": define("warning", "Add that log with --sources: it may hold replays that are not counted."),
  "unfinished-log": define("warning", "Audit again once the run has ended. If it crashed, the rest is in no log."),
  "no-samples": define("warning", "Run with sample logging on. The explain command shows the header's figure."),
  "unpriced-model": define("warning", "Give the model a price in later runs. --estimate prices the tokens in the log."),
  "no-cost-record": define("warning", "Only an estimate can price its tokens: --estimate, or --prices FILE."),
  "unlinked-score": define("warning", "Replay with a Control Tower version that records each score's source."),
  "usage-mismatch": define("warning", "Compare the sample with its original: the record may have been altered."),
  "uuid-reused": define("warning", "Check whether both evals really ran. Each is counted."),
  "spend-only-in-base": define("warning", "Keep the old logs, or first record them in a ledger."),
  "uneven-monitors": define("warning", "Replay the missing monitors before you merge."),
  "original-missing": define("info", "Add the original logs with --sources."),
  "cost-from-calls": define("info", "Only --estimate can price what the calls do not record."),
  "possible-double-count": define("info", "If a copy altered the score, spend is too high by this much."),
} satisfies Record<string, Definition>;

export type Code = keyof typeof CODES;

export function isCode(text: string): text is Code {
  return Object.hasOwn(CODES, text);
}

export const ALL_CODES: Code[] = Object.keys(CODES).filter(isCode);
