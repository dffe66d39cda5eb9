// The shapes that the lineage builder fills in. "Stored" things are what one file says; the rest is decided from all.

import type { NonEmpty } from "../collections.js";
import type { Call } from "../facts/calls.js";
import type { Code } from "../facts/codes.js";
import type { EvalId, Log, SampleFacts, ScoreState, Usage, Uuid } from "../facts/facts.js";
import type { Amounts } from "../money/amount.js";
import type { Basis, Total } from "../money/total.js";

export interface Pointer {
  readonly evalId: EvalId | null;
  readonly uuid: Uuid | null;
}

/** Where a score's amount comes from, best first. */
export const COST_SOURCES = ["stated", "calls", "late calls", "free", "none"] as const;
export type CostSource = (typeof COST_SOURCES)[number];

/** A version of an added score, as one file has it. */
export interface StoredScore {
  readonly name: string;
  /** Oldest first. A scorer span whose score is gone has none, and neither has a late call. */
  readonly states: readonly ScoreState[];
  readonly pointer: Pointer | null;
  readonly amounts: Amounts;
  readonly costSource: CostSource;
  readonly calls: readonly Call[];
  readonly spanAt: number | null;
  readonly at: number | null;
  readonly isCurrent: boolean;
  /** Among the sample's versions of this score, a higher number came later. */
  readonly order: number;
  /** The file has no scorer span, step or score event of this name. */
  readonly hasNoEvents: boolean;
  /** Set for a late call outside any scorer span, which stands in for a score. */
  readonly callKey: string | null;
}

export interface InRunScore {
  readonly name: string;
  readonly state: ScoreState;
}

/** A sample as one file has it. */
export interface StoredSample {
  readonly log: Log;
  readonly sample: SampleFacts;
  readonly amounts: Amounts;
  /** The run's own model events, if they are all that shows what it used. */
  readonly runCalls: readonly Call[] | null;
  readonly scores: readonly StoredScore[];
  readonly inRun: readonly InRunScore[];
  /** Keys of late calls that an added score's stated cost already covers. */
  readonly coveredCalls: readonly string[];
}

export interface Holding extends StoredSample {
  readonly execution: Execution;
  /** A hidden member that the log holds again: the same work, logged twice. */
  readonly isShadowed: boolean;
  /** Leaves out the stored scores that another copy shows to be part of some other charge. */
  heldScores: readonly HeldScore[];
}

export interface HeldScore {
  readonly holding: Holding;
  readonly stored: StoredScore;
  readonly version: Version;
}

/** Money that was paid once. */
export interface Charge {
  id: string;
  kind: "execution" | "replay" | "rescore";
  amounts: Amounts;
  owner: string | null;
  at: number | null;
  /** Nobody recorded who ran it, so it goes to the owner of the execution that it judged. */
  isAttributed: boolean;
  /** Set if the charge is a run of a sample, which a replay with a log of its own also is. */
  execution: Execution | null;
  /** The scores that it paid for. One replay can pay for several. */
  versions: Version[];
}

export interface Execution {
  readonly index: number;
  /** The record's. */
  readonly evalId: EvalId | null;
  readonly uuids: ReadonlySet<Uuid>;
  readonly startedAt: number | null;
  readonly holdings: Holding[];
  readonly charge: Charge;
  originals: Holding[];
  /** The versions that judged it, and those that it carries for a replay that judged several samples. */
  readonly versions: Version[];
  /** Every execution of the same sample, itself included. */
  attempts: readonly Execution[];
  /** Faults that show money to be missing from every lineage that it is in. */
  readonly bounds: Fault[];
}

export interface Version {
  readonly name: string;
  readonly judged: Execution;
  held: readonly HeldScore[];
  readonly slot: Slot;
  /** What its copies say that it cost. A replay's own execution overrules this in `charge`. */
  readonly amounts: Amounts;
  readonly costSource: CostSource;
  readonly calls: readonly Call[];
  charge: Charge;
  /** Its pointer names a replay's own execution, which no given log holds. */
  readonly isReplayMissing: boolean;
}

/** All versions of one score on one execution. */
export interface Slot {
  readonly index: number;
  readonly versions: Version[];
}

export interface Mismatch {
  readonly basis: Basis;
  readonly expected: Total;
  readonly found: Total;
}

/** One thing that is wrong in one place. Reports gather them into findings. */
export interface Fault {
  readonly code: Code;
  readonly log: Log;
  /** A clause that completes "In 3 samples, …", or that stands alone if there is no sample. */
  readonly cause: string;
  readonly holding?: Holding | undefined;
  readonly version?: Version | undefined;
  readonly mismatch?: Mismatch | undefined;
  readonly atStake?: Total | undefined;
  /** It qualifies the spend of every lineage that has its charge, whichever log it is in. */
  readonly reachesLineage?: boolean | undefined;
}

export interface Graph {
  readonly executions: readonly Execution[];
  readonly holdings: ReadonlyMap<Log, readonly Holding[]>;
  /** Faults that bound a log's spend even if it holds no sample. */
  readonly logBounds: ReadonlyMap<Log, NonEmpty<Fault>>;
  readonly faults: readonly Fault[];
}

export function holdingsOf(graph: Graph, log: Log): readonly Holding[] {
  return graph.holdings.get(log) ?? [];
}

export function isVisible(holding: Holding): boolean {
  return !holding.sample.hidden;
}

/** The copy that speaks for an execution: an original if there is one. */
export function witnessOf(execution: Execution): Holding {
  const holding = execution.originals[0] ?? execution.holdings[0];
  if (!holding) throw new Error("expected that some log holds each execution");
  return holding;
}

/** The execution that a charge is about: the one that it judged, or else its own. */
export function subjectOf(charge: Charge): Execution {
  const execution = charge.versions[0]?.judged ?? charge.execution;
  if (!execution) throw new Error("expected that a charge is an execution or pays for a score");
  return execution;
}

export function chargeOf(fault: Fault): Charge | undefined {
  return fault.version?.charge ?? fault.holding?.execution.charge;
}

export function tokensIn(usage: readonly Usage[]): number {
  return usage.reduce((tokens, { total }) => tokens + total, 0);
}
