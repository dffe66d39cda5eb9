// What is kept of a log: what it stores, with no verdicts. This schema is also the ledger's format, so a field
// may be added with a default, but none may be removed or change its meaning.

import * as z from "zod";

export const EvalId = z.string().brand<"EvalId">();
export type EvalId = z.infer<typeof EvalId>;

export const Uuid = z.string().brand<"Uuid">();
export type Uuid = z.infer<typeof Uuid>;

/** Microseconds since 1970, UTC. */
const Instant = z.number();
export const MICROSECONDS_PER_SECOND = 1e6;

/** USD. Null is unpriced, and "bad" stands for a string, or a negative, NaN or infinite number. */
export const StoredAmount = z.union([z.number().nonnegative(), z.null(), z.literal("bad")]);
export type StoredAmount = z.infer<typeof StoredAmount>;

const CostsByModel = z.array(z.tuple([z.string().nullable(), StoredAmount]));
export type CostsByModel = z.infer<typeof CostsByModel>;

const Usage = z.object({
  model: z.string(),
  input: z.number(),
  output: z.number(),
  total: z.number(),
  cacheWrite: z.number(),
  cacheRead: z.number(),
  reasoning: z.number(),
  cost: StoredAmount,
});
export type Usage = z.infer<typeof Usage>;

const CostRecord = z.object({
  evalId: EvalId.nullable(),
  user: z.string().nullable(),
  actual: CostsByModel,
  full: CostsByModel,
});
export type CostRecord = z.infer<typeof CostRecord>;

const StatedCost = z.object({ usd: StoredAmount, byModel: CostsByModel });
export type StatedCost = z.infer<typeof StatedCost>;

/** A score at one point of its history. The value and the explanation are hashes. */
const ScoreState = z.object({
  value: z.string(),
  explanation: z.string(),
  sourceEvalId: EvalId.nullable(),
  sourceUuid: Uuid.nullable(),
  /** Null if the key is absent, which differs from a key that holds null. */
  actual: StatedCost.nullable(),
  full: StatedCost.nullable(),
});
export type ScoreState = z.infer<typeof ScoreState>;

/** The states are oldest first, and the last is the live score. */
const Score = z.object({ name: z.string(), states: z.array(ScoreState) });
export type Score = z.infer<typeof Score>;

const ScorerSpan = z.object({ name: z.string(), at: Instant.nullable() });
export type ScorerSpan = z.infer<typeof ScorerSpan>;

const ScoreEvent = z.object({
  name: z.string().nullable(),
  at: Instant.nullable(),
  /** An index into the sample's scorer spans. */
  span: z.number().nullable(),
  state: ScoreState,
});
export type ScoreEvent = z.infer<typeof ScoreEvent>;

const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]\d+)?`;
const ROW = new RegExp(
  String.raw`\[\d+(?:,(?:${NUMBER}|null)){3}(?:,${NUMBER}){7},(?:(?!-)${NUMBER}|null|"bad")\](?:,(?=\[)|$)`,
  "gy",
);

/** Much quicker than unpacking them. */
function arePackedRows(rows: string): boolean {
  return rows.startsWith("[") && rows.endsWith("]") && rows.slice(1, -1).replace(ROW, "") === "";
}

/** A sweep has millions of calls and few are ever needed, so they stay packed. See `calls.ts`. */
const PackedCalls = z.object({
  names: z.array(z.string()),
  rows: z.string().refine(arePackedRows),
  lastAt: Instant.nullable(),
});
export type PackedCalls = z.infer<typeof PackedCalls>;

const SampleFacts = z.object({
  id: z.string(),
  idIsNumber: z.boolean(),
  epoch: z.number(),
  uuid: Uuid.nullable(),
  /** A later archive member has the same name. */
  hidden: z.boolean(),
  outcome: z.enum(["completed", "failed", "invalidated"]),
  errorRetries: z.number(),
  startedAt: Instant.nullable(),
  completedAt: Instant.nullable(),
  firstEventAt: Instant.nullable(),
  record: CostRecord.nullable(),
  usage: z.array(Usage),
  scores: z.array(Score),
  scorerSpans: z.array(ScorerSpan),
  scoreEvents: z.array(ScoreEvent),
  calls: PackedCalls,
});
export type SampleFacts = z.infer<typeof SampleFacts>;

const Header = z.object({
  evalId: EvalId.nullable(),
  runId: z.string().nullable(),
  taskId: z.string().nullable(),
  task: z.string().nullable(),
  model: z.string().nullable(),
  status: z.string(),
  inspectVersion: z.string().nullable(),
  created: Instant.nullable(),
  completedAt: Instant.nullable(),
  usage: z.array(Usage),
});
export type Header = z.infer<typeof Header>;

export const LogFacts = z.object({ header: Header, samples: z.array(SampleFacts) });
export type LogFacts = z.infer<typeof LogFacts>;

export interface Log {
  /** The name that reports give it. Two logs can share one, so it is never a key. */
  readonly path: string;
  readonly facts: LogFacts;
  /** An earlier state is what a ledger kept of a log that has changed since. */
  readonly origin: "file" | "ledger" | "earlier state";
}

/** An input that contributes nothing. The message gives the cause and the remedy. */
export interface Failure {
  readonly path: string;
  readonly message: string;
}
