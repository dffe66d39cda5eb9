// Added scores that no copy shows as a score: scans, and scores that a rescore replaced in place.

import { costOfUses, paidFor, usageNano } from "../../claims/amounts.js";
import type { Cost, Finding } from "../../claims/claims.js";
import { possibleDoubleCount } from "../../claims/doubt.js";
import { callIdsOf } from "../../claims/listed.js";
import { subsetsOf } from "../../claims/run/subsets.js";
import { type ScanClaim, transcriptIdsOf } from "../../claims/scans.js";
import { by, distinct, groupBy, groupsOf, NONE, remember } from "../../collections.js";
import type { ScanFile } from "../../facts/scan.js";
import { amountOf, partOf, totalOfModel, UNKNOWN_AMOUNT } from "../../money/amount.js";
import { atLeastIf, isComplete, known, larger, magnitude, smaller, sum, TOLERANCE_NANO } from "../../money/total.js";
import { type ClaimedCopy, isStated } from "../identity.js";
import type { StrayScan } from "../rows.js";
import type { Settled } from "../settle.js";
import type { Surplus } from "../surplus.js";
import { unpricedSurplus } from "./unpriced.js";
import type { DecidedVersion } from "./versions.js";

const REPLACED = "(replaced in place)";

export interface UnheldScore {
  readonly kind: "scan" | "rescore";
  readonly name: string;
  readonly slot: string;
  readonly judged: Settled;
  readonly at: number | null;
  readonly cost: Cost;
  /** The copies whose usage still counts it. */
  readonly copies: readonly ClaimedCopy[];
  readonly scanFiles: readonly ScanFile[];
  /** Why it may have cost more. */
  readonly doubt?: Finding;
}

/** What a surplus has beyond the earlier scores that other copies still show. */
function unexplained({ copy, nano, mayBeMore }: Surplus, versions: readonly DecidedVersion[]): Surplus[] {
  const rescoredAt = copy.claims.scores.reduce((latest, { at }) => Math.max(latest, at ?? latest), 0);
  // A conversion drops the time of a rescore that it keeps.
  const mayBeEarlier = ({ at, best }: DecidedVersion): boolean =>
    at === null ? best.claim.kind === "rescore" && best.copy.claims.rebuiltFrom !== null : at < rescoredAt;
  const elsewhere = versions.filter((each) => mayBeEarlier(each) && each.scores.every((score) => score.copy !== copy));
  // Where the usage leaves it open whether it includes the late calls, the surplus may be larger by their cost.
  const { run, usage, scores } = copy.claims;
  const late = scores.map(({ cost }) => paidFor(cost.uses)).filter((cost) => cost > 0n);
  const whole = nano + usageNano(usage.late);
  const open = [
    ...subsetsOf(usage.late).map((some) => nano + usageNano(some)),
    ...subsetsOf(late).map((some) => some.reduce((rest, cost) => rest - cost, whole)),
  ];
  const readings = isComplete(run.amounts.actual) ? [nano] : [nano, ...open];
  const most = readings.reduce(larger);
  const costs = [[], ...subsetsOf(elsewhere)].map((some) => sum(some.map(({ amounts }) => amounts.actual)).nano);
  const explained = costs.reduce((best, cost) => (cost <= most + TOLERANCE_NANO ? larger(best, cost) : best), 0n);
  // A score that only fits inside the surplus may be on another branch, and no part of it.
  if (nano - explained > TOLERANCE_NANO)
    return [{ copy, nano: nano - explained, mayBeMore: mayBeMore || explained > 0n || most > nano }];
  const isExact = costs.some((cost) => readings.some((each) => magnitude(each - cost) <= TOLERANCE_NANO));
  return isExact ? [] : [{ copy, nano: 0n, mayBeMore: true }];
}

function replacedScore(
  judged: Settled,
  { copy, nano, mayBeMore }: Surplus,
  copies: readonly ClaimedCopy[],
): UnheldScore {
  const { run, scores } = copy.claims;
  const models = distinct(run.amounts.actual.parts.map((part) => part.model)).filter(
    (model) =>
      totalOfModel(run.amounts.actual, model).nano - totalOfModel(judged.amounts.actual, model).nano > TOLERANCE_NANO,
  );
  const actual = amountOf([
    partOf(models.length === 1 ? (models[0] ?? null) : null, atLeastIf(mayBeMore, known(nano))),
  ]);
  const [only, ...more] = distinct(scores.filter((score) => score.spanAt !== null).map((score) => score.slot));
  const name = only !== undefined && more.length === 0 ? only : REPLACED;
  const cost = { ...costOfUses([]), amounts: { actual, full: UNKNOWN_AMOUNT } };
  return { kind: "rescore", name, slot: name, judged, at: null, cost, copies, scanFiles: NONE };
}

/** A copy that took late calls for part of its usage can read as less than the run, and still have a surplus. */
function surplusesOf({ surpluses, copies, amounts: { actual } }: Settled): readonly Surplus[] {
  const unsure = copies.filter(
    (copy) => copy.claims.usage.inDoubt !== undefined && surpluses.every((surplus) => surplus.copy !== copy),
  );
  if (unsure.length === 0 || !isComplete(actual) || copies.some(isStated)) return surpluses;
  const shortOf = (copy: ClaimedCopy): bigint => smaller(0n, copy.claims.run.amounts.actual.nano - actual.nano);
  const late = unsure.filter(({ claims }) => claims.usage.late.length > 0);
  return [...surpluses, ...late.map((copy) => ({ copy, nano: shortOf(copy), mayBeMore: false }))];
}

/** Copies can have lost the same scores, so only the largest surplus counts. Beside a different one, it is a bound. */
function pricedReplacements(executions: readonly Settled[], versions: readonly DecidedVersion[]): UnheldScore[] {
  const byJudged = groupBy(
    versions.filter(({ best }) => surplusesOf(best.target.judged).length > 0),
    ({ best }) => best.target.judged,
  );
  return executions.flatMap((judged) => {
    const [most, ...others] = surplusesOf(judged)
      .flatMap((surplus) => unexplained(surplus, byJudged.get(judged) ?? []))
      .sort(
        by(
          ({ nano }) => -nano,
          ({ mayBeMore }) => !mayBeMore,
        ),
      );
    if (!most) return [];
    const mayBeMore = most.mayBeMore || others.some(({ nano }) => most.nano - nano > TOLERANCE_NANO);
    const holders = [most, ...others].filter(({ nano }) => nano === most.nano).map(({ copy }) => copy);
    const score = replacedScore(judged, { ...most, mayBeMore }, holders);
    if (!mayBeMore) return [score];
    // At the most, nothing in any of these copies' usage beyond the run's calls is another's.
    const spare = [most, ...others].map(({ copy: { claims } }) =>
      known(claims.usage.remainder + (claims.usage.inDoubt ?? 0n)),
    );
    const cause = "the usage has scores that a rescore overwrote, and some may be those that other copies show";
    return [{ ...score, doubt: possibleDoubleCount(cause, larger(0n, sum(spare).nano - most.nano)) }];
  });
}

const NO_PRICE: Finding = {
  code: "unpriced-model",
  cause: "a score that was overwritten used tokens that have no price",
};

export function replacedInPlace(executions: readonly Settled[], versions: readonly DecidedVersion[]): UnheldScore[] {
  let byJudged: Map<Settled, DecidedVersion[]> | undefined;
  const unpriced = executions.flatMap((judged): UnheldScore[] => {
    const surplus = unpricedSurplus(judged, () => {
      byJudged ??= groupBy(versions, ({ best }) => best.target.judged);
      return byJudged.get(judged) ?? NONE;
    });
    const score = { kind: "rescore", name: REPLACED, slot: REPLACED, judged, at: null, scanFiles: NONE } as const;
    return surplus ? [{ ...score, ...surplus, doubt: NO_PRICE }] : [];
  });
  return [...pricedReplacements(executions, versions), ...unpriced];
}

/** A scan belongs to the earliest execution with its transcript's id. Calls that a log has too are that log's. */
export function placeScans(
  scans: readonly ScanClaim[],
  executions: readonly Settled[],
): { placed: UnheldScore[]; strays: StrayScan[] } {
  const scanned = new Set(scans.map((scan) => scan.transcriptId));
  const byUuid = new Map<string, Settled>();
  for (const execution of executions.toReversed())
    for (const uuid of transcriptIdsOf(execution)) if (scanned.has(uuid)) byUuid.set(uuid, execution);
  const idsByExecution = new Map<Settled, Set<string | null>>();
  const placed = scans.flatMap(({ scanId, scanner, transcriptId, at, files, costWithout }): UnheldScore[] => {
    const judged = byUuid.get(transcriptId);
    if (!judged) return [];
    const cost = costWithout(
      remember(idsByExecution, judged, () => {
        const scored = judged.copies.filter(({ claims }) => claims.scores.length > 0);
        return new Set(scored.flatMap(({ claims }) => callIdsOf(claims.sample)));
      }),
    );
    return cost
      ? [
          {
            kind: "scan",
            name: scanner,
            slot: `scan ${scanId} ${scanner}`,
            judged,
            at,
            cost,
            copies: NONE,
            scanFiles: files,
          },
        ]
      : [];
  });
  const strays = groupsOf(
    scans.filter((scan) => !byUuid.has(scan.transcriptId)),
    (scan) => scan.files[0],
  ).map((some) => ({
    path: some[0].files[0].path,
    amount: sum(some.flatMap((scan) => scan.costWithout(new Set())?.amounts.actual ?? [])),
  }));
  return { placed, strays };
}
