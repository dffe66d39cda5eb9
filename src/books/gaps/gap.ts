// What the rules that find gaps are given, and what they start from.

import { NONE } from "../../collections.js";
import type { EvalId } from "../../facts/facts.js";
import type { Amount } from "../../money/amount.js";
import { onBases, type Totals, UNKNOWN, ZERO } from "../../money/total.js";
import type { RateBook } from "../../pricing/rates.js";
import type { Books } from "../books.js";
import type { Filed } from "../identity.js";
import type { ExecutionId, Gap, LogRow, Reach } from "../rows.js";
import type { Settled } from "../settle.js";

export type FoundGap = Omit<Gap, "id">;

/** A score that an older replay may have made, and that no given run is known to have paid for. */
export interface UnpaidScore {
  readonly judged: Settled;
  readonly amount: Amount;
  /** The replay's own eval, if the pointer names that. */
  readonly madeIn: EvalId | null;
}

export interface Posted {
  /** With no gaps yet. */
  readonly books: Books;
  readonly files: readonly Filed[];
  readonly executions: readonly Settled[];
  readonly rates: RateBook;
  /** The runs that may have paid for some scores, though nothing ties them. */
  readonly mayBeReplays: ReadonlySet<ExecutionId>;
  readonly unpaidScores: readonly UnpaidScore[];
}

export const NO_FIGURE: Totals = onBases(() => UNKNOWN);
/** Another gap or a charge has the figure. */
export const COUNTED_ELSEWHERE: Totals = onBases(() => ZERO);

/** A gap that bounds spend, and has no figure. */
export function gapIn(
  file: Pick<LogRow, "path"> & Partial<LogRow>,
  code: Gap["code"],
  reach: Reach,
  cause: string,
): FoundGap {
  return {
    code,
    cause,
    path: file.path,
    log: file.id ?? null,
    copies: NONE,
    reach,
    isBound: true,
    unlogged: ZERO,
    reused: 0n,
    estimated: NO_FIGURE,
    uses: NONE,
  };
}

export function wholeTask({ task }: LogRow): Reach {
  return { of: "task", task };
}
