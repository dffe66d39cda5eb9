// What a header counts beyond the samples that are given: its remainder. If a resumed run's header says $1.71 and its
// samples cost $1.66, the deleted log of the failed run had the other $0.05.

import { costOfUses, usageNano } from "../../claims/amounts.js";
import { isUsed, Meter, tokensBeyond } from "../../claims/meter.js";
import { append, by, distinct, groupsOf, type NonEmpty, present, sumOf } from "../../collections.js";
import type { Usage } from "../../facts/facts.js";
import { known, larger, magnitude, onBases, smaller, sum, TOLERANCE_NANO, toUsd, UNKNOWN } from "../../money/total.js";
import { estimateOf, priceUse, termsOf } from "../estimate.js";
import type { Execution, ExecutionId, LogId, LogRow, Reach } from "../rows.js";
import { Counted } from "./counted.js";
import { type Family, findFamilies, strayKeys } from "./families.js";
import { COUNTED_ELSEWHERE, type FoundGap, gapIn, type Posted, wholeTask } from "./gap.js";
import { mayBeStatedByScores } from "./replay-logs.js";

/** A gap with a figure, and the log whose header gives it. */
export interface Figure {
  readonly gap: FoundGap;
  readonly log: LogRow;
}

export interface HeaderGaps {
  readonly gaps: readonly FoundGap[];
  /** The figure of each log's family, if it has one. */
  readonly figures: ReadonlyMap<LogId, Figure>;
  /** The figure of the run that each execution was part of. */
  readonly figuresOfAttempts: ReadonlyMap<ExecutionId, Figure>;
}

interface Remainder {
  readonly log: LogRow;
  readonly nano: bigint;
  /** The tokens of models that the header does not price. */
  readonly unpriced: readonly Usage[];
  /** Those of the models that it does, if it lost any money. */
  readonly priced: readonly Usage[];
}

function remainderOf({ files }: Posted, counted: Counted, log: LogRow, isMerged = false): Remainder {
  const usage = files[log.id]?.header.usage ?? [];
  // A conversion counts only the tokens that its samples show.
  const showsLoss = log.hasNoSamples || log.header.convertedFrom.length > 0 || !counted.hidesTokens;
  const beyond = (isPriced: boolean): Usage[] =>
    usage
      .filter((each) => (typeof each.cost === "number") === isPriced && isUsed(each) && showsLoss)
      .map((whole) => {
        const shown = counted.tokensOf(whole.model);
        const cost = toUsd(larger(0n, usageNano([whole]) - usageNano([shown])));
        return { ...tokensBeyond(whole, shown), cost: isPriced ? cost : null };
      })
      .filter(({ input, output }) => input + output > 0);
  const inAll = usageNano(usage) - counted.costIn(log);
  // Nothing shows which scores a merge counts, so those of one model must not hide what it lost of another.
  const nano = isMerged ? larger(inAll, usageNano(beyond(true))) : inAll;
  return nano > TOLERANCE_NANO
    ? { log, nano, unpriced: beyond(false), priced: beyond(true) }
    : { log, nano: smaller(nano, 0n), unpriced: beyond(false), priced: [] };
}

function isLoss({ nano, unpriced }: Remainder): boolean {
  return nano > 0n || unpriced.length > 0;
}

function gapOfHeader(log: LogRow, cause: string): FoundGap {
  return log.hasNoSamples
    ? gapIn(log, "no-samples", wholeTask(log), "the header shows usage, but no samples were logged")
    : gapIn(log, "unlogged-spend", wholeTask(log), cause);
}

function gapWithFigure({ files, rates }: Posted, { log, nano, unpriced, priced }: Remainder): FoundGap {
  const meter = new Meter(files[log.id]?.header ?? { settings: [], inspectVersion: null }, log.header.created);
  const cost = costOfUses(unpriced.map((usage) => meter.ofUsage(usage)));
  const { estimated, uses } = estimateOf(cost.amounts, cost, rates);
  const recorded = priced.map((usage) => priceUse(meter.ofUsage(usage), rates));
  const [actual, full] = [sum([estimated.actual, termsOf(recorded, nano)]), estimated.full];
  return {
    ...gapOfHeader(log, "the header counts usage that is in no given sample"),
    unlogged: sum([known(larger(nano, 0n)), cost.amounts.actual]),
    estimated: { actual, full: nano > 0n ? sum([full, UNKNOWN]) : full },
    uses: [...uses, ...recorded],
  };
}

const largestFirst = by<Remainder>(
  ({ nano }) => -nano,
  ({ unpriced }) => -sumOf(unpriced, (usage) => usage.total),
  ({ priced }) => -sumOf(priced, (usage) => usage.total),
  // Which attempts a figure stands for depends on these, so no file's name may decide them.
  ({ log }) => log.header.completedAt,
  ({ log }) => log.header.derivedFrom !== null,
  ({ log }) => log.origin === "earlier state",
  ({ log }) => log.path.length,
  ({ log }) => log.path,
);

/** A merge that holds a sample twice may have summed it twice, but only an exact match shows that. */
function sumsItsRepeats({ books, files }: Posted, log: LogRow): boolean {
  const shown = books.copiesInLog(log.id).filter(({ isShadowed }) => !isShadowed);
  if (distinct(shown.map(({ execution }) => execution)).length === shown.length) return false;
  const beyond = usageNano(files[log.id]?.header.usage ?? []) - usageNano(shown.flatMap(({ sample }) => sample.usage));
  return magnitude(beyond) <= TOLERANCE_NANO;
}

/** Largest first. Retries carry their headers forward, so the largest stands for them all. */
function remaindersIn(posted: Posted, counted: Counted, { logs, isMerged }: Family): Remainder[] {
  return logs
    .filter((log) => log.hasNoSamples || posted.books.copiesInLog(log.id).length > 0)
    .filter((log) => !isMerged || !sumsItsRepeats(posted, log))
    .map((log) => remainderOf(posted, counted, log, isMerged))
    .filter(isLoss)
    .sort(largestFirst);
}

const isSameRun = ({ header: one }: LogRow, { header: other }: LogRow): boolean =>
  one.evalId !== null && one.evalId === other.evalId && one.completedAt === other.completedAt;

/**
 * If a fuller copy of the run has no remainder, a filtered copy's was added after the run. The samples that it kept
 * would show their part in their usage, so it was paid for those that it left out. Empty if the logs do not show that.
 */
function filteredOut(posted: Posted, counted: Counted, family: Family, log: LogRow): ExecutionId[] {
  const heldBy = ({ id }: LogRow): ExecutionId[] => posted.books.copiesInLog(id).map(({ execution }) => execution);
  const kept = new Set(heldBy(log));
  if (kept.size === 0 || !counted.explainsSamplesOf(log)) return [];
  const isWhole = (other: LogRow): boolean => {
    const { nano, unpriced } = remainderOf(posted, counted, other);
    return magnitude(nano) <= TOLERANCE_NANO && unpriced.length === 0;
  };
  const source = family.logs.filter(
    (other) => isSameRun(other, log) && heldBy(other).some((id) => !kept.has(id)) && isWhole(other),
  );
  return distinct(source.flatMap(heldBy)).filter((id) => !kept.has(id));
}

/** Null unless every remainder is of samples that were filtered out, since the largest stands for them all. */
function narrowReach(posted: Posted, counted: Counted, family: Family, remainders: readonly Remainder[]): Reach | null {
  const executions = new Set<ExecutionId>();
  for (const { log } of remainders) {
    const leftOut = filteredOut(posted, counted, family, log);
    if (leftOut.length === 0) return null;
    for (const id of leftOut) executions.add(id);
  }
  return executions.size > 0 ? { of: "executions", executions: [...executions] } : null;
}

/** For a run, the executions that its header may count, though only merges and conversions hold them. */
function strayFinder(runs: readonly Family[], merges: readonly Family[]): (run: Family) => Execution[] {
  const placed = new Set(runs.flatMap(({ executions }) => executions));
  const byKey = new Map<string, NonEmpty<Family>>();
  for (const merge of merges)
    for (const key of distinct(merge.logs.flatMap(({ header }) => strayKeys(header).holds))) append(byKey, key, merge);
  return ({ logs, relatives }) => {
    const holders = [...relatives, ...logs.flatMap(({ header }) => byKey.get(strayKeys(header).mayCount) ?? [])];
    return distinct(distinct(holders).flatMap(({ executions }) => executions)).filter((each) => !placed.has(each));
  };
}

function orMore(gap: FoundGap, unsure: bigint): FoundGap {
  if (unsure === 0n) return gap;
  const estimated = onBases((basis) => sum([gap.estimated[basis], UNKNOWN]));
  return { ...gap, estimated, atStake: sum([gap.unlogged, known(unsure)]) };
}

/** The largest remainder of a run's own headers, less what the strays could make up. */
function gapOfRun(posted: Posted, family: Family, straysOf: (run: Family) => Execution[]): FoundGap | null {
  const counted = new Counted(posted, family.executions);
  const remainders = remaindersIn(posted, counted, family);
  const [unsure] = family.logs
    .map((log): Remainder => ({ log, nano: counted.unsureIn(log), priced: [], unpriced: [] }))
    .filter(isLoss)
    .sort(largestFirst);
  const largest = remainders[0] ?? (unsure && { ...unsure, nano: 0n });
  if (!largest) return null;
  const reach = narrowReach(posted, counted, family, remainders) ?? wholeTask(largest.log);
  const gap = orMore({ ...gapWithFigure(posted, largest), reach }, unsure?.nano ?? 0n);
  if (mayBeStatedByScores(posted, family, largest.log, largest.nano)) {
    const cause = "the header of a replay's own log counts usage that its scores may state";
    return { ...gapOfHeader(largest.log, cause), atStake: gap.unlogged };
  }
  const strays = straysOf(family);
  const all = [...family.executions, ...strays];
  // A converted sample has only its log's time, which a merge makes later. A restored call may be a later scorer's.
  const untimed = all.filter(({ id, isRestored }) => isRestored || posted.executions[id]?.witness.claims.rebuiltFrom);
  // If a converted sample is no copy after all, the header may count its usage.
  const guessed = all.flatMap(({ id }) => posted.executions[id]?.copies.filter(({ isGuessed }) => isGuessed) ?? []);
  if (strays.length + untimed.length + guessed.length === 0) return gap;
  const [certain = { ...largest, nano: 0n, unpriced: [] }] = remaindersIn(
    posted,
    new Counted(posted, all, untimed),
    family,
  );
  const ofGuessed = groupsOf(guessed, ({ claims }) => claims.sample.id)
    .map((copies) => copies.map(({ claims }) => usageNano(claims.sample.usage)).reduce(larger))
    .reduce((nano, each) => nano + each, 0n);
  const lower = gapWithFigure(posted, { ...certain, nano: certain.nano - ofGuessed });
  if (lower.unlogged.nano === gap.unlogged.nano && lower.uses.length === gap.uses.length) return gap;
  return {
    ...lower,
    cause: "the header counts usage that is in none of its task's samples, though some of it may be counted elsewhere",
    estimated: onBases((basis) => sum([lower.estimated[basis], UNKNOWN])),
    atStake: gap.unlogged,
  };
}

/** A merged or converted header's remainder has no figure. It makes a lower bound, unless its parts' own figures cover it. */
function gapOfMerge(posted: Posted, family: Family, ofParts: readonly FoundGap[]): FoundGap | null {
  const attempts = distinct([family, ...family.relatives].flatMap(({ executions }) => executions));
  const lost = sum(ofParts.map(({ unlogged }) => unlogged));
  const isKnown = ({ nano, unpriced }: Remainder): boolean =>
    nano <= lost.nano + TOLERANCE_NANO && (unpriced.length === 0 || lost.unknown > 0);
  const open = remaindersIn(posted, new Counted(posted, attempts), family).find((each) => !isKnown(each));
  if (!open) return null;
  const cause = "the header of a merge or conversion counts usage that may be in no given sample";
  return { ...gapOfHeader(open.log, cause), atStake: gapWithFigure(posted, open).unlogged };
}

/** The same, with only what is left of each gap. A missing attempt that a header counts still has a figure somewhere. */
export function lessened(headers: HeaderGaps, restOf: (gap: FoundGap) => FoundGap | null): HeaderGaps {
  const rests = new Map(headers.gaps.map((gap) => [gap, restOf(gap)]));
  const ofAttempts = [...headers.figuresOfAttempts].flatMap(([id, { gap, log }]) =>
    present([rests.get(gap)]).map((rest) => [id, { gap: rest, log }] as const),
  );
  return { gaps: present([...rests.values()]), figures: headers.figures, figuresOfAttempts: new Map(ofAttempts) };
}

/** At most one gap for each family, and one with no more money for each other log that has no samples. */
export function headerGaps(posted: Posted): HeaderGaps {
  const { books } = posted;
  const families = findFamilies(posted);
  const [runs, merges] = [families.filter((each) => !each.isMerged), families.filter((each) => each.isMerged)];
  const straysOf = strayFinder(runs, merges);
  const gaps = new Map<Family, FoundGap | null>();
  const figures = new Map<LogId, Figure>();
  const figuresOfAttempts = new Map<ExecutionId, Figure>();
  for (const family of runs) {
    const gap = gapOfRun(posted, family, straysOf);
    gaps.set(family, gap);
    // What was added after the run is no figure for a missing attempt.
    if (!gap || gap.log === null || gap.reach.of !== "task") continue;
    const figure = { gap, log: books.logs.get(gap.log) };
    for (const log of family.logs) figures.set(log.id, figure);
    for (const { id } of family.executions) figuresOfAttempts.set(id, figure);
  }
  for (const family of merges) {
    const parts = [...family.relatives].filter(({ isMerged }) => !isMerged);
    gaps.set(family, gapOfMerge(posted, family, present(parts.map((part) => gaps.get(part)))));
  }
  const found = present([...gaps.values()]);
  const told = new Set(found.map(({ log }) => log));
  const empty = books.logs.rows
    .filter((log) => log.hasNoSamples && !told.has(log.id))
    .map((log) => ({ ...gapOfHeader(log, ""), estimated: COUNTED_ELSEWHERE }));
  return { gaps: [...found, ...empty], figures, figuresOfAttempts };
}
