// Versions of scores that may be the same money as another charge. What is in doubt is left out of their own charge.

import type { Finding, Opening } from "../../claims/claims.js";
import { possibleDoubleCount } from "../../claims/doubt.js";
import { by, connect, distinct, groupsOf, keyOf, present } from "../../collections.js";
import { BASES, larger, magnitude, smaller, sumTotals, TOLERANCE_NANO, type Totals } from "../../money/total.js";
import type { Settled } from "../settle.js";
import { hasNoScore, type Payment } from "./payers.js";
import { type OwnReplay, paidVersions } from "./replays.js";
import type { DecidedVersion } from "./versions.js";

export type Doubts = ReadonlyMap<DecidedVersion, Finding>;
type Doubt = [DecidedVersion, Finding];

const costOf = ({ amounts }: Pick<DecidedVersion, "amounts">): bigint => amounts.actual.nano;
const totalOf = (some: readonly Pick<DecidedVersion, "amounts">[]): Totals =>
  sumTotals(some.map(({ amounts }) => amounts));
const judgedBy = ({ best }: DecidedVersion): Settled => best.target.judged;

/**
 * With $0.30 of room, scores of $0.10, $0.25 and $0.05 have $0.10, $0.20 and nothing in doubt. That is on top of the
 * `earlier` doubts, which are about other money.
 */
function fill(room: bigint, versions: readonly DecidedVersion[], cause: string, earlier?: Doubts): Doubt[] {
  let left = room;
  return versions.map((version) => {
    const before = earlier?.get(version)?.atStake?.nano ?? 0n;
    const nano = smaller(left, costOf(version) - before);
    left -= nano;
    return [version, possibleDoubleCount(`${version.best.claim.name} ${cause}`, before + nano)];
  });
}

/** From whole cents to whole micro-dollars. */
const ROUNDING_STEPS = [10_000_000n, 1_000_000n, 100_000n, 10_000n, 1000n];

function isRoundedFrom(rounded: bigint | null, exact: bigint | null): boolean {
  if (rounded === null || exact === null) return false;
  return ROUNDING_STEPS.some((step) => rounded % step === 0n && 2n * magnitude(rounded - exact) <= step);
}

interface Stated extends Opening {
  readonly version: DecidedVersion;
  readonly name: string;
  readonly spanAt: number | null;
}

function differenceOf(one: Stated, other: Stated): string | null {
  // Each span is a run of the scorer, so two of them were both paid for.
  if (one.spanAt !== null && other.spanAt !== null && one.spanAt !== other.spanAt) return null;
  // So were two versions that one copy's history shows.
  const holders = new Set(one.version.scores.map(({ copy }) => copy));
  if (one.name === other.name && other.version.scores.some(({ copy }) => holders.has(copy))) return null;
  const isRounded = isRoundedFrom(one.actual, other.actual) || isRoundedFrom(other.actual, one.actual);
  if (one.actual !== other.actual && !isRounded) return null;
  const cost = one.actual !== other.actual ? "rounding" : one.full !== other.full ? "full cost" : null;
  const [only = null, another] = present([
    one.name === other.name ? null : "name",
    one.value === other.value ? null : "value",
    cost,
  ]);
  return another ? null : only;
}

/** A copy that renames or alters a score, and keeps no history, makes it look like a second replay. */
function lookalikes(ofExecution: readonly DecidedVersion[], paid: ReadonlySet<DecidedVersion>): Doubt[] {
  const stated = ofExecution.flatMap((version): Stated[] => {
    const [opening] = present(version.scores.map(({ claim }) => claim.opening));
    const [spanAt = null] = present(version.scores.map(({ claim }) => claim.spanAt));
    return opening && costOf(version) > 0n ? [{ ...opening, version, name: version.best.claim.name, spanAt }] : [];
  });
  const keptFirst = by<Stated>(
    ({ version }) => !paid.has(version),
    ({ actual }) => actual,
    ({ full }) => full,
  );
  return groupsOf(stated.sort(keptFirst), (each) => keyOf(each.sourceEvalId, each.explanation)).flatMap((group) =>
    group.flatMap((one, place) => {
      const [difference] = present(group.slice(0, place).map((other) => differenceOf(one, other)));
      if (!difference || paid.has(one.version)) return [];
      return fill(costOf(one.version), [one.version], `differs from another score only in ${difference}`);
    }),
  );
}

function lostItsCalls({ scores }: DecidedVersion): boolean {
  return scores.every(
    ({ copy, cost }) => copy.claims.rebuiltFrom !== null && cost.uses.every(({ total }) => total === 0),
  );
}

/** A converted sample that is only guessed to be a copy may be another's, which then has its older scores too. */
function onGuessedCopy(version: DecidedVersion): Doubt[] {
  if (!lostItsCalls(version) || version.scores.some(({ copy }) => !copy.isGuessed)) return [];
  return fill(costOf(version), [version], "is only on a converted sample whose source is not known");
}

/**
 * A conversion keeps a score's cost and drops its calls. Another copy may have lost the score and kept the calls. The
 * score gives way, unless it is one charge with its replay's own log.
 */
function rebuiltBesideTheirCalls(ofExecution: readonly DecidedVersion[], paid: ReadonlySet<DecidedVersion>): Doubt[] {
  const calls = ofExecution.filter((each) => hasNoScore(each) && !paid.has(each));
  const room = totalOf(calls).actual.nano;
  if (room === 0n) return [];
  const fitting = ofExecution.filter((each) => lostItsCalls(each) && costOf(each) <= room + TOLERANCE_NANO);
  const [inOwnLogs, others] = [fitting.filter((each) => paid.has(each)), fitting.filter((each) => !paid.has(each))];
  const taken = smaller(room, totalOf(inOwnLogs).actual.nano);
  return [
    ...(taken > 0n ? fill(taken, calls, "may be the calls of a score that was converted without them") : []),
    ...fill(room - taken, others, "was converted without its calls, which may be those of another copy"),
  ];
}

/**
 * Scores beside what may be their replay's own log, where neither a pointer nor an equal amount ties the two. An equal
 * amount can be chance, so runs and scores that could change places share their room.
 */
function besideTheirReplay(pairs: readonly Payment[], ownReplays: readonly OwnReplay[], ofCalls: Doubts): Doubt[] {
  const paidBy = new Map(ownReplays.map((replay) => [replay.execution, replay.versions]));
  const paid = paidVersions(ownReplays);
  return connect(pairs, ({ run, version }) => [`run ${run.id}`, `version ${version.id}`]).flatMap((linked) => {
    const payers = distinct(linked.map(({ run }) => run));
    const [whole, used] = [totalOf(payers), totalOf(payers.flatMap((run) => paidBy.get(run) ?? []))];
    if (BASES.every((basis) => whole[basis].nano <= used[basis].nano + TOLERANCE_NANO)) return [];
    const open = distinct(linked.map(({ version }) => version)).filter((version) => !paid.has(version));
    const cause = "may have been paid for by a later run of the sample, which looks like its replay's own";
    // Calls with no score go first, since a converted score that they belong to gives way to them anyway.
    open.sort(
      by(
        (version) => !hasNoScore(version),
        ({ id }) => id,
      ),
    );
    return fill(larger(0n, whole.actual.nano - used.actual.nano), open, cause, ofCalls);
  });
}

export function findDoubts(
  versions: readonly DecidedVersion[],
  payments: readonly Payment[],
  ownReplays: readonly OwnReplay[],
): Doubts {
  const paid = paidVersions(ownReplays);
  const unpaid = (some: readonly DecidedVersion[]): DecidedVersion[] => some.filter((version) => !paid.has(version));
  const withSeveral = groupsOf(versions, judgedBy).filter((group) => group.length > 1);
  const rebuilt = withSeveral.flatMap((group) => rebuiltBesideTheirCalls(group, paid));
  const doubts = [
    ...rebuilt,
    ...besideTheirReplay(payments, ownReplays, new Map(rebuilt.filter(([version]) => hasNoScore(version)))),
    ...withSeveral.flatMap((group) => lookalikes(group, paid)),
    ...versions.flatMap((version): Doubt[] => (version.doubt ? [[version, version.doubt]] : [])),
    ...unpaid(versions).flatMap(onGuessedCopy),
    // What one copy shows of a score holds for the copies that have lost their events.
    ...unpaid(versions).flatMap((version) =>
      version.scores.flatMap(({ claim }) =>
        claim.findings.filter(({ code }) => code === "possible-double-count").map((found): Doubt => [version, found]),
      ),
    ),
  ];
  // Of several doubts about one version, the largest stands.
  return new Map(
    doubts.sort(
      by(
        ([, { atStake }]) => atStake?.nano ?? 0n,
        ([, { cause }]) => cause,
      ),
    ),
  );
}
