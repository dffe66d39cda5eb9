// Money that bought nothing that was kept, and what the response cache saved.

import type { Books } from "../books/books.js";
import type { Charge, Gap, TaskId, Use } from "../books/rows.js";
import { inDollars } from "../money/dollars.js";
import { atLeastIf, isZero, known, sum, type Total, toNano, UNKNOWN } from "../money/total.js";
import { isQuoted } from "../pricing/quote.js";
import type { Bridge } from "./bridge.js";
import { filesShowing, pathsOf } from "./evidence.js";
import type { Inquiry } from "./inquiry.js";
import { Repeats } from "./repeats.js";
import type { AuditReport } from "./schema/audit.js";

export type Waste = AuditReport["waste"][number]["kind"];

function isFailedAttempt(books: Books, { execution }: Charge): boolean {
  if (execution === null) return false;
  return books.executions.get(execution).isRestored || books.witnessOf(execution).sample.outcome !== "completed";
}

function isSignOfRetry({ code }: Gap): boolean {
  return code === "attempt-missing" || code === "retry-log-missing";
}

/** A header also counts more than its samples in a filtered or altered copy, so only a sign of a retry makes that waste. */
export function failedGapFinder(books: Books): (gap: Gap) => boolean {
  const taskOf = ({ log }: Gap): TaskId | null => (log === null ? null : books.logs.get(log).task);
  const retried = new Set(books.gaps.rows.filter(isSignOfRetry).map(taskOf));
  return (gap) => isSignOfRetry(gap) || (gap.code === "unlogged-spend" && retried.has(taskOf(gap)));
}

/** Null unless the whole of the charge is waste. */
export function wasteOf(books: Books, repeats: Repeats, charge: Charge): Waste | null {
  return isFailedAttempt(books, charge) ? "failed attempt" : repeats.has(charge) ? "repeated monitor" : null;
}

/** What the calls show or, with no price, what they are estimated at. */
function worthOf({ cost, quote }: Use): Total {
  if (typeof cost === "number") return known(toNano(cost));
  return quote && isQuoted(quote) ? known(quote.actual) : UNKNOWN;
}

export function cacheSavingOf(uses: readonly Use[]): Total {
  return sum(uses.filter((use) => use.isCacheHit).map(worthOf));
}

interface Entry {
  readonly amount: Total;
  readonly files: readonly { path: string }[];
}

/** An attempt that failed before it paid anything wasted nothing, so its log is not named. */
function lineOf(kind: Waste, entries: readonly Entry[]): AuditReport["waste"] {
  const paid = entries.filter(({ amount }) => !isZero(amount));
  const paths = pathsOf(paid.flatMap(({ files }) => files));
  return paid.length > 0 ? [{ kind, amount: inDollars(sum(paid.map(({ amount }) => amount))), paths }] : [];
}

export function wasteIn(inquiry: Inquiry, { lineage, gaps }: Bridge): Pick<AuditReport, "waste" | "response_cache"> {
  const { books } = inquiry;
  const repeats = new Repeats(inquiry);
  const charges = [...lineage.charges].map((charge) => ({ charge, waste: wasteOf(books, repeats, charge) }));
  const bestFigure = ({ amounts, estimated }: Charge): Total => ({
    nano: amounts.actual.nano + estimated.actual.nano,
    unknown: estimated.actual.unknown,
  });
  const isAskedAgain = (use: Use): boolean => !use.isCacheHit && Boolean(use.purpose?.wasAskedAgain);

  const ofCharge = (charge: Charge, amount: Total): Entry => ({ amount, files: filesShowing(books, charge) });
  const whole = (kind: Waste): Entry[] =>
    charges
      .filter(({ waste }) => waste === kind)
      .map(({ charge }) =>
        ofCharge(charge, atLeastIf(kind === "repeated monitor" && repeats.mayBeMore(charge), bestFigure(charge))),
      );

  const gone = gaps
    .filter(failedGapFinder(books))
    .map((gap) => ({ amount: sum([known(gap.unlogged.nano), gap.estimated.actual]), files: [gap] }));
  const askedAgain = charges
    .filter(({ charge, waste }) => !waste && charge.uses.some(isAskedAgain))
    .map(({ charge }) => ofCharge(charge, sum(charge.uses.filter(isAskedAgain).map(worthOf))));
  const cached = [...lineage.charges].filter(({ uses }) => uses.some((use) => use.isCacheHit));
  return {
    waste: [
      ...lineOf("failed attempt", [...whole("failed attempt"), ...gone]),
      ...lineOf("repeated monitor", whole("repeated monitor")),
      ...lineOf("asked again", askedAgain),
    ],
    response_cache: {
      saved: inDollars(cacheSavingOf(cached.flatMap(({ uses }) => uses))),
      paths: pathsOf(cached.flatMap((charge) => filesShowing(books, charge))),
    },
  };
}
