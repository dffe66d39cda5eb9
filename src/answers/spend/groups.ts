// Gathers shares into groups, and works out each group's figures.

import type { Books } from "../../books/books.js";
import type { ExecutionId, Gap, Version } from "../../books/rows.js";
import { by, distinct, groupsOf, keyOf, present, remember } from "../../collections.js";
import { bothInDollars, type Dollars, inDollars } from "../../money/dollars.js";
import { change, isUnknown, known, onBases, sum, sumTotals, type Total, UNKNOWN, ZERO } from "../../money/total.js";
import { filesShowing, pathsOf } from "../evidence.js";
import { figuresOf, likelyOf, type Sums } from "../figures.js";
import type { Inquiry } from "../inquiry.js";
import { gapsOf } from "../lineages.js";
import { standingFinder } from "../order.js";
import { Repeats } from "../repeats.js";
import type { Standing } from "../schema/lineage.js";
import type { Condition, Group, SpendReport } from "../schema/spend.js";
import { cacheSavingOf, failedGapFinder, wasteOf } from "../waste.js";
import type { Calendar } from "./calendar.js";
import { type Column, hasDate, KEPT, type KeyContext, valuesOf, withEnclosing } from "./keys.js";
import type { Share } from "./shares.js";
import { tokensIn } from "./tokens.js";

export interface Grouping {
  readonly by: readonly Column[];
  readonly where?: readonly Condition[];
  readonly top?: number | undefined;
}

type Keys = (string | null)[];

export interface Context extends KeyContext {
  readonly inquiry: Inquiry;
  readonly repeats: Repeats;
  standingOf(version: Version): Standing;
  /** The gaps that qualify some shares. */
  gapsBeside(shares: readonly Share[]): Gap[];
}

function gapFinder(books: Books): Context["gapsBeside"] {
  const everywhere = books.gaps.rows.filter(({ reach }) => reach.of === "everything");
  const known = new Map<ExecutionId, Gap[]>();
  const ofExecution = (id: ExecutionId): Gap[] => remember(known, id, () => gapsOf(books, [id]));
  return (shares) => {
    if (books.gaps.rows.length === 0) return [];
    const executions = distinct(present(shares.flatMap(({ charge, judged }) => [charge?.execution, judged])));
    return distinct([...everywhere, ...executions.flatMap(ofExecution)]);
  };
}

export function contextOf(inquiry: Inquiry, calendar: Calendar): Context {
  const { books, subjects } = inquiry;
  const repeats = new Repeats(inquiry);
  return {
    books,
    inquiry,
    calendar,
    repeats,
    wasteOf: (charge) => wasteOf(books, repeats, charge),
    isOfFailedAttempts: failedGapFinder(books),
    standingOf: standingFinder(books, subjects),
    gapsBeside: gapFinder(books),
  };
}

/** A gap's figure is in its own share. To the others it is only a bound, and a reason to be incomplete. */
export function sumsOf(shares: readonly Share[], beside: readonly Gap[] = []): Sums {
  const bounds = beside.map(({ isBound, estimated }) => ({
    isBound,
    unlogged: ZERO,
    estimated: onBases((basis) => ({ nano: 0n, unknown: estimated[basis].unknown })),
  }));
  return {
    totals: sumTotals(shares.map((share) => share.totals)),
    estimated: sumTotals(shares.map((share) => share.estimated)),
    gaps: [...present(shares.map((share) => share.gap)), ...bounds],
  };
}

export function likelyIn(shares: readonly Share[]): Total {
  return likelyOf(sumsOf(shares));
}

export function datedByRun(shares: readonly Share[]): Dollars {
  return inDollars(likelyIn(shares.filter(({ charge, at }) => at !== null && charge?.isDatedBySubject)));
}

export function pathsBehind(books: Books, shares: readonly Share[]): string[] {
  const charges = distinct(present(shares.map(({ charge }) => charge)));
  return pathsOf([
    ...charges.flatMap((charge) => filesShowing(books, charge)),
    ...present(shares.map(({ gap }) => gap)),
  ]);
}

function monitorFigures(shares: readonly Share[], { standingOf }: Context): NonNullable<Group["monitor"]> {
  const { actual, full } = sumTotals(shares.map((share) => share.totals));
  const samples = distinct(shares.flatMap(({ copies }) => copies.map(({ execution }) => execution))).length;
  // A live monitor has no versions, and all of it is current.
  const standing = (wanted: Standing): Dollars =>
    inDollars(
      sum(
        shares
          .filter(({ version }) => (version ? standingOf(version) : "current") === wanted)
          .map((share) => share.totals.actual),
      ),
    );
  return {
    samples,
    per_sample: inDollars(
      samples === 0 ? UNKNOWN : { ...actual, nano: (2n * actual.nano + BigInt(samples)) / BigInt(2 * samples) },
    ),
    current: standing("current"),
    superseded: standing("superseded"),
    unordered: standing("unordered"),
    cache_saving: inDollars(isUnknown(full) ? UNKNOWN : change(actual, full)),
  };
}

function toGroup(context: Context, key: Group["key"], shares: readonly Share[]): Group {
  return {
    key,
    ...figuresOf(sumsOf(shares, context.gapsBeside(shares)), context.inquiry.hasEstimates),
    charges: distinct(present(shares.map((share) => share.charge))).length,
    tokens: tokensIn(shares),
    attributed: bothInDollars(
      sumTotals(shares.filter(({ charge }) => charge?.isAttributed).map((share) => share.totals)),
    ),
    dated_by_run: datedByRun(shares),
    response_cache_saved: inDollars(cacheSavingOf(shares.flatMap(({ uses }) => uses))),
  };
}

/** One list of keys for each group that the share is in. A filter on a tag leaves out the run's other tags. */
function placesOf(share: Share, columns: readonly Column[], where: readonly Condition[], context: Context): Keys[] {
  return columns.reduce<Keys[]>(
    (places, column) => {
      const wanted = where.find(({ key }) => key === column)?.values;
      const values = valuesOf(column, share, context).filter((value) => wanted?.includes(value) ?? true);
      return places.flatMap((keys) => values.map((value) => [...keys, value]));
    },
    [[]],
  );
}

/** The dearest come first, unless the first column is a date. */
export function groupShares(
  context: Context,
  shares: readonly Share[],
  { by: asked, where = [], top }: Grouping,
): Pick<SpendReport, "groups" | "in_several_groups"> {
  const columns = withEnclosing(asked);
  const placed = shares.flatMap((share) => placesOf(share, columns, where, context).map((keys) => ({ share, keys })));
  const all = groupsOf(placed, ({ keys }) => keyOf(...keys))
    .map((alike) => {
      const members = alike.map(({ share }) => share);
      const size = likelyIn(members).nano;
      // With no amounts, tokens are the best sign of what is dear.
      return { members, keys: alike[0].keys, size, tokens: size === 0n ? tokensIn(members).total : 0 };
    })
    .sort(
      by(
        ({ size }) => -size,
        ({ tokens }) => -tokens,
        ({ keys }) => keyOf(...keys),
      ),
    );
  const shown = all.slice(0, top);
  if (hasDate(columns.slice(0, 1))) shown.sort(by(({ keys }) => keys[0] ?? null));

  const groups = shown.map(({ members, keys }): Group => {
    const key = Object.fromEntries(columns.map((column, index) => [column, keys[index] ?? null]));
    return {
      ...toGroup(context, key, members),
      ...((key.score || key.monitor) && { monitor: monitorFigures(members, context) }),
      ...(key.outcome && key.outcome !== KEPT && { paths: pathsBehind(context.books, members) }),
      ...(key.outcome === "repeated monitor" && {
        may_be_more: members.some(({ charge }) => charge && context.repeats.mayBeMore(charge)),
      }),
    };
  });
  const rest = all.slice(shown.length);
  const others = distinct(rest.flatMap(({ members }) => members));
  if (rest.length > 0) {
    const key = Object.fromEntries(columns.map((column) => [column, "(other)"]));
    groups.push({ ...toGroup(context, key, others), rest: rest.length });
  }
  const inGroups = shown.reduce((nano, { size }) => nano + size, likelyIn(others).nano);
  return { groups, in_several_groups: inDollars(known(inGroups - likelyIn(shares).nano)) };
}
