// How much of a header's `stats` the given samples account for.

import { feesIn, paidFor, usageAmount, usageNano } from "../../claims/amounts.js";
import type { Cost, SampleClaims, Use } from "../../claims/claims.js";
import { hasModel, stakeInRun } from "../../claims/doubt.js";
import { sumUsage } from "../../claims/meter.js";
import { groupsOf, remember } from "../../collections.js";
import { MICROSECONDS_PER_SECOND, type Usage } from "../../facts/facts.js";
import { invariant } from "../../failures.js";
import type { Amounts } from "../../money/amount.js";
import { isComplete, larger, smaller, sum, TOLERANCE_NANO } from "../../money/total.js";
import { isStated } from "../identity.js";
import type { Copy, Execution, ExecutionId, LogRow } from "../rows.js";
import { hasRescore, type Settled } from "../settle.js";
import type { Posted } from "./gap.js";

/** Whether it began before the log ended. A header's times have whole seconds. */
export function hadStarted({ startedAt }: Pick<Execution, "startedAt">, { header }: LogRow): boolean {
  return startedAt === null || header.completedAt === null || startedAt < header.completedAt + MICROSECONDS_PER_SECOND;
}

/** `stats` count only calls to models. */
function withoutFees({ actual }: Amounts, { uses, proof }: Pick<Cost, "uses" | "proof">): bigint {
  return actual.nano - (proof === "stated" ? 0n : feesIn(uses));
}

/** The cost in a sample's `model_usage`, less any restored calls. */
function usedBy({ run, usage }: SampleClaims): bigint {
  return paidFor(run.uses) + usageNano(usage.late);
}

/** A conversion drops the failed tries, and sums earlier rescores with the run. A record names only the run's models. */
function lastTryIn(claims: SampleClaims): bigint {
  const { run, sample, rebuiltFrom } = claims;
  if (rebuiltFrom !== null && run.proof === "stated")
    return paidFor(run.uses.filter((use) => hasModel(run.amounts.actual, use.model)));
  return sample.errorRetries > 0 ? paidFor(run.uses) : usedBy(claims);
}

/** Some attempts, to be held against any header that may count them. Each sum is worked out once. */
export class Counted {
  readonly #posted: Posted;
  readonly #attempts: readonly Execution[];
  readonly #mayBeEarlier: ReadonlySet<Execution>;
  readonly #byEnd = new Map<number | null, bigint>();
  readonly #mostAddedTo = new Map<ExecutionId, bigint>();
  readonly #lastTries = new Map<ExecutionId, bigint>();
  #tokens: Usage[] | undefined;

  /** `mayBeEarlier` are counted whatever their times say. */
  constructor(posted: Posted, attempts: readonly Execution[], mayBeEarlier: readonly Execution[] = []) {
    this.#mayBeEarlier = new Set(mayBeEarlier);
    this.#posted = posted;
    this.#attempts = attempts;
  }

  /**
   * What the log's header would be if nothing were lost: the attempts that began before it ended, and the added scores
   * that reached `stats`. The log's own copy of a sample shows which those are. For a sample that it lacks, the copy
   * with the most is taken. A merge also counts the later runs that it holds, unless it is a fleet's.
   */
  costIn(log: LogRow): bigint {
    const { books } = this.#posted;
    const isFleet = log.header.fleetId !== null;
    const unheld = (each: Execution): bigint => {
      if (hadStarted(each, log) || this.#mayBeEarlier.has(each)) return this.#runCost(each) + this.#mostAdded(each);
      return isFleet ? this.#mostAdded(each) : 0n;
    };
    const before = remember(this.#byEnd, log.header.completedAt, () =>
      this.#attempts.reduce((nano, each) => nano + unheld(each), 0n),
    );
    return groupsOf(books.copiesInLog(log.id), (copy) => copy.execution).reduce((nano, copies) => {
      const execution = books.executionOf(copies[0]);
      const run = isFleet && !hadStarted(execution, log) ? 0n : this.#runCost(execution);
      return nano - unheld(execution) + run + this.#heldBeyondRun(execution, copies);
    }, before);
  }

  /** No sample of the log has usage beyond its run and the late calls that it shows. */
  explainsSamplesOf(log: LogRow): boolean {
    const { books } = this.#posted;
    return books.copiesInLog(log.id).every((copy) => {
      const beyond = usageNano(this.#claimsOf(copy).sample.usage) - copy.lateInStats.nano;
      return beyond <= this.#runCost(books.executionOf(copy)) + TOLERANCE_NANO;
    });
  }

  /**
   * The late calls that were taken to be in the log's header, though they may only look like a scorer of the run that
   * was overwritten. A record with failed tries cannot show which.
   */
  unsureIn(log: LogRow): bigint {
    return this.#posted.books.copiesInLog(log.id).reduce((nano, copy) => {
      const { run, usage, sample } = this.#claimsOf(copy);
      const hasOriginal = this.#settled(this.#posted.books.executionOf(copy)).originals.length > 0;
      if (run.proof !== "stated" || sample.errorRetries === 0 || hasOriginal) return nano;
      return nano + usageNano(usage.late.filter((late) => hasModel(run.amounts.actual, late.model)));
    }, 0n);
  }

  tokensOf(model: string): Usage {
    const { books } = this.#posted;
    this.#tokens ??= this.#attempts
      .flatMap((execution) => [
        ...this.#usesOfRun(execution),
        ...books.versionsInLineageOf(execution.id).flatMap((version) => books.chargeOf(version).uses),
      ])
      .filter((use) => !use.isCacheHit);
    return sumUsage(
      model,
      this.#tokens.filter((usage) => usage.model === model),
    );
  }

  /** Some attempt's tokens are not all in its sample, so tokens left over in a header prove no loss. */
  get hidesTokens(): boolean {
    return this.#attempts
      .map((execution) => this.#settled(execution))
      .some(({ cost, witness }) => cost.isOpenEnded || (isStated(witness) && witness.claims.run.isOpenEnded));
  }

  /** A record leaves out the model of a score that was overwritten, though the sample's usage keeps it. */
  #usesOfRun(execution: Execution): readonly Use[] {
    const charge = this.#posted.books.chargeOf(execution);
    const isCharged = (use: Use): boolean => use.calls > 0 || hasModel(charge.amounts.actual, use.model);
    return hasRescore(this.#settled(execution)) ? charge.uses.filter(isCharged) : charge.uses;
  }

  #settled({ id }: Execution): Settled {
    const { books, executions } = this.#posted;
    const settled = executions[books.witnessOf(id).execution];
    invariant(settled, "a copy's execution was settled");
    return settled;
  }

  #claimsOf(copy: Copy): SampleClaims {
    const { copies } = this.#settled(this.#posted.books.executionOf(copy));
    const found = copies[copy.id - (copies[0]?.id ?? 0)];
    invariant(found?.id === copy.id, "an execution's copies are numbered in a row");
    return found.claims;
  }

  /** Where a stated amount is unknown, the sample's usage stands in. */
  #runCost(execution: Execution): bigint {
    const { amounts, uses } = this.#posted.books.chargeOf(execution);
    const proof = execution.isRestored ? "calls" : this.#settled(execution).cost.proof;
    const nano = withoutFees(amounts, { uses, proof });
    if (isComplete(amounts.actual)) return nano;
    return larger(
      nano + (proof === "stated" ? stakeInRun(this.#settled(execution).witness.claims) : 0n),
      paidFor(uses),
    );
  }

  /** The run's own part of any copy's usage. A record also counts failed tries, which are in no usage. */
  #lastTry(execution: Execution): bigint {
    const { originals, copies } = this.#settled(execution);
    return remember(this.#lastTries, execution.id, () =>
      // A rescored copy may have given some of its run's usage to late calls.
      (originals.length > 0 ? originals : copies)
        .filter(({ claims: { run } }) => run.proof === "stated" || isComplete(run.amounts.actual))
        .filter(({ claims }) => usedBy(claims) > 0n || (claims.sample.errorRetries > 0 && claims.run.uses.length > 0))
        .map(({ claims }) => lastTryIn(claims))
        .reduce(smaller, this.#runCost(execution)),
    );
  }

  /** An altered amount raises the header too. It has its own finding, and is no loss. */
  #heldBeyondRun(execution: Execution, copies: readonly Copy[]): bigint {
    return copies
      .filter((copy) => !copy.isShadowed)
      .reduce((most, copy) => {
        const { run } = this.#claimsOf(copy);
        const stored = withoutFees(run.amounts, run) + this.#lateIn(copy);
        return larger(most, larger(stored - this.#runCost(execution), this.#addedIn(copy)));
      }, 0n);
  }

  /** The late calls in a copy's usage. They can fit in one that lacks them, so they count only beyond the run's known usage. */
  #lateIn(copy: Copy): bigint {
    const { run, usage, sample } = this.#claimsOf(copy);
    const late = usageNano(usage.late);
    if (late === 0n || run.proof !== "stated") return late;
    const [original] = this.#settled(this.#posted.books.executionOf(copy)).originals;
    const ofRun =
      sample.errorRetries === 0 ? run.amounts.actual : original && usageAmount(original.claims.sample.usage);
    return ofRun ? smaller(late, larger(0n, usageNano(sample.usage) - ofRun.nano)) : late;
  }

  #mostAdded({ id }: Execution): bigint {
    return remember(this.#mostAddedTo, id, () =>
      this.#posted.books.copiesOfExecution(id).reduce((most, copy) => larger(most, this.#addedIn(copy)), 0n),
    );
  }

  /**
   * The added scores in a copy's usage. Say that a run cost $1.00, and a copy's usage is $1.50 with $0.20 of late calls.
   * The other $0.30 was a score that it overwrote, which is accounted for only as far as other copies still have scores.
   */
  #addedIn(copy: Copy): bigint {
    const { books } = this.#posted;
    const versions = books.versionsInLineageOf(copy.execution);
    if (versions.length === 0) return copy.lateInStats.nano;
    const own = this.#claimsOf(copy);
    const beyond = larger(0n, usedBy(own) - this.#lastTry(books.executionOf(copy)));
    const withCalls = own.scores.filter(({ cost }) => cost.uses.some((use) => use.total > 0));
    const elsewhere =
      sum(versions.map(({ amounts }) => amounts.actual)).nano -
      sum(withCalls.map(({ cost }) => cost.amounts.actual)).nano;
    const shown = copy.lateInStats.nano - usageNano(own.usage.late) + this.#lateIn(copy);
    // A copy that is unsure of its own cost may have taken late calls for part of its usage.
    return larger(isComplete(own.run.amounts.actual) ? shown : 0n, smaller(beyond, shown + elsewhere));
  }
}
