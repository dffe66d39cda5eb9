// Money that is counted with no call to show for it: a record's failed tries, a converted run, a stated cost or a
// header's remainder. The call that paid for a hit in the response cache may lie inside one, where no id can find it.

import { paidFor, usageNano } from "../../claims/amounts.js";
import type { ScoreClaim, Use } from "../../claims/claims.js";
import { mayBeSameModel } from "../../claims/doubt.js";
import { monitorOfRole } from "../../claims/purposes.js";
import { distinct, groupBy, groupsOf, keyOf, present, remember } from "../../collections.js";
import { isComplete, isUnknown, larger, smaller, sum, TOLERANCE_NANO } from "../../money/total.js";
import { type Filed, type Identified, sampleIndex } from "../identity.js";
import type { Charge, ExecutionId } from "../rows.js";
import { hasRescore } from "../settle.js";
import type { FoundGap, Posted } from "./gap.js";

interface Sum {
  /** The charge or the gap that counts it, and how much that has for all models. */
  readonly source: Charge | FoundGap;
  readonly whole: bigint;
  readonly model: string | null;
  readonly nano: bigint;
  /** An execution of the sample that it was paid for. */
  readonly about: Identified;
  /** It may have the usage that a rescore left behind when it overwrote a score and dropped its calls. */
  readonly hasOverwritten: boolean;
  /** It may have the calls of a run or of a stated score. */
  readonly hasWork: boolean;
}

const isRescore = ({ kind }: ScoreClaim): boolean => kind === "rescore";

function sumsInCharge({ books, executions }: Posted, charge: Charge): Sum[] {
  const about = executions[books.witnessOf(charge.subject).execution];
  if (!about) return [];
  const isRun = charge.execution !== null;
  const own = isRun ? executions[charge.execution] : undefined;
  const isStatedApart = !isRun && paidFor(charge.uses) < charge.amounts.actual.nano - TOLERANCE_NANO;
  // A conversion's calls are sums, with no prompt. A score that states more than its span's calls may have replaced theirs.
  const calls = isStatedApart ? [] : charge.uses.filter((use) => use.calls > 0 && use.prompt > 0);
  const hasOverwritten = isRun
    ? own?.cost.proof !== "stated" && hasRescore(about)
    : charge.kind === "rescore" && charge.uses.length === 0 && isUnknown(charge.amounts.full);
  // Any other usage beside a run's logged calls is a compaction, which is never cached.
  const hasWork = isRun ? calls.length === 0 || own?.cost.proof === "stated" : !hasOverwritten;
  if (!hasWork && !hasOverwritten) return [];
  const whole = charge.amounts.actual.nano - charge.fees - paidFor(calls);
  return groupsOf(whole > TOLERANCE_NANO ? charge.amounts.actual.parts : [], ({ model }) => model).map((parts) => {
    const [{ model }] = parts;
    const nano =
      sum(parts).nano -
      (model === null ? charge.fees : 0n) -
      paidFor(calls.filter((use) => mayBeSameModel(use.model, model)));
    return { source: charge, whole, model, nano, about, hasOverwritten, hasWork };
  });
}

interface HeaderSums {
  readonly task: Filed["header"]["task"];
  readonly sampleIds: ReadonlySet<string>;
  readonly sums: readonly Omit<Sum, "about">[];
}

/** For each model, what the header counts beyond its own samples. */
function sumsInHeader(source: FoundGap, { header, samples }: Filed): HeaderSums {
  // A record leaves out a score that was overwritten, though the sample's usage keeps it.
  const rescored = samples.filter(({ run, scores }) => run.proof === "stated" && scores.some(isRescore));
  const overwritten = rescored.reduce((nano, { usage }) => nano + usage.remainder, 0n);
  const shown = samples.flatMap(({ sample }) => (sample.hidden ? [] : sample.usage));
  const sums = header.usage.map((used) => {
    const nano = usageNano([used]) - usageNano(shown.filter(({ model }) => model === used.model)) + overwritten;
    return { source, whole: source.unlogged.nano, model: used.model, nano, hasOverwritten: false, hasWork: true };
  });
  return { task: header.task, sampleIds: new Set(samples.map(({ sample }) => sample.id)), sums };
}

/** A remainder stands for those of all the copies of its log, so it may have what any of them has room for. */
function sumsInHeaders({ files }: Posted, gaps: readonly FoundGap[]): HeaderSums[] {
  const runOf = ({ header }: Filed): string => keyOf(header.taskId ?? header.evalId, header.task, header.completedAt);
  const copies = groupBy(files, runOf);
  return gaps.flatMap((gap) => {
    const file = gap.log !== null && gap.unlogged.nano > 0n ? files[gap.log] : undefined;
    return (file && copies.get(runOf(file)))?.map((copy) => sumsInHeader(gap, copy)) ?? [];
  });
}

/** The run that it was converted from, if it was. */
function runOfConverted({ copies }: Identified): string | null {
  return present(copies.map(({ claims }) => claims.rebuiltFrom)).sort()[0] ?? null;
}

export class Unitemised {
  readonly #posted: Posted;
  readonly #ofHeaders: readonly HeaderSums[];
  readonly #ofSample: (execution: Identified) => Sum[];
  /** Overwritten scores on converted samples. */
  readonly #ofConverted: readonly Sum[];
  readonly #known = new Map<ExecutionId, Omit<Sum, "about">[]>();
  readonly #left = new Map<Sum["source"], bigint>();

  constructor(posted: Posted, headers: readonly FoundGap[]) {
    this.#posted = posted;
    this.#ofHeaders = sumsInHeaders(posted, headers);
    const sums = posted.books.charges.rows.flatMap((charge) => sumsInCharge(posted, charge));
    this.#ofSample = sampleIndex(sums, ({ about }) => about);
    this.#ofConverted = sums.filter(({ about, hasOverwritten }) => hasOverwritten && runOfConverted(about) !== null);
  }

  /** Takes up to `wanted` from these headers' remainders, and says how much it got. No dollar is taken twice. */
  drawFromHeaders(gaps: readonly FoundGap[], wanted: bigint): bigint {
    return this.#draw(
      gaps.map((source) => ({ source, whole: source.unlogged.nano })),
      wanted,
    );
  }

  /**
   * The same, from any sum with room for the call that a hit in these executions repeats. A charge is one sample's, so it
   * has room for every such hit: nothing says which of them it paid for.
   */
  drawFromAny(use: Use, holders: readonly ExecutionId[], wanted: bigint): bigint {
    return this.mayBeInACharge(use, holders) ? wanted : this.#draw(this.#withRoomFor(use, holders), wanted);
  }

  mayBeInACharge(use: Use, holders: readonly ExecutionId[]): boolean {
    return this.#withRoomFor(use, holders).some(({ source }) => "kind" in source);
  }

  drawnFrom(gap: FoundGap): bigint {
    return gap.unlogged.nano - (this.#left.get(gap) ?? gap.unlogged.nano);
  }

  #withRoomFor(use: Use, holders: readonly ExecutionId[]): Omit<Sum, "about">[] {
    const cost = usageNano([use]);
    const sums = holders.flatMap((id) => remember(this.#known, id, () => this.#sumsFor(id)));
    // Only Control Tower 6 sends a monitor's prompts under its role, and it logs each call.
    return sums
      .filter(
        ({ source, hasOverwritten }) =>
          !("kind" in source) || hasOverwritten || monitorOfRole(use.purpose?.role ?? null) === null,
      )
      .filter(({ model }) => mayBeSameModel(model, use.model))
      .filter(
        ({ source, nano }) => cost <= nano + TOLERANCE_NANO || ("kind" in source && !isComplete(source.amounts.actual)),
      );
  }

  #draw(sums: readonly Pick<Sum, "source" | "whole">[], wanted: bigint): bigint {
    return sums.reduce((got, { source, whole }) => {
      const left = this.#left.get(source) ?? whole;
      const taken = larger(0n, smaller(left, wanted - got));
      this.#left.set(source, left - taken);
      return got + taken;
    }, 0n);
  }

  /** The cache answers only the same prompt, so the payer ran the same sample id. A header may have lost that sample. */
  #sumsFor(id: ExecutionId): Omit<Sum, "about">[] {
    const { books, executions } = this.#posted;
    const execution = executions[id];
    if (!execution) return [];
    const ids = distinct(execution.copies.map(({ claims }) => claims.sample.id));
    const tasks = distinct(execution.copies.map(({ file }) => file.header.task));
    const inHeaders = this.#ofHeaders
      .filter(({ task, sampleIds }) => tasks.includes(task) || ids.some((id) => sampleIds.has(id)))
      .flatMap(({ sums }) => sums);
    const own = books.chargeOf(books.executions.get(id));
    // A scorer's prompt holds the transcript, which another execution shares only if the cache answered one of them.
    const mayShareTranscript = (other: Identified): boolean =>
      other === execution ||
      [other, execution].some(({ copies }) => copies.some(({ claims }) => claims.hits.some(({ isLate }) => !isLate)));
    const inCharges = this.#ofSample(execution).filter(
      ({ source, about, hasOverwritten, hasWork }) =>
        (hasOverwritten && mayShareTranscript(about)) || (hasWork && source !== own),
    );
    // A sample that only a conversion holds has an id that says nothing of which other runs had it.
    const run = execution.uuids.length === 0 ? runOfConverted(execution) : null;
    const inOtherRuns = run === null ? [] : this.#ofConverted.filter(({ about }) => runOfConverted(about) !== run);
    return [...inCharges, ...inOtherRuns, ...inHeaders];
  }
}
