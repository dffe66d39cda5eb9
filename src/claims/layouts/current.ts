// Control Tower 6. Each call is priced, one score holds every monitor's verdicts, and a replay adds its calls to the
// sample. A sample that was converted from an older log also keeps its record.

import { by, groupsOf, least, NONE, type NonEmpty, present } from "../../collections.js";
import type { Call } from "../../facts/calls.js";
import type { LogFacts, SampleFacts } from "../../facts/facts.js";
import { amountOf, UNKNOWN_AMOUNT } from "../../money/amount.js";
import { costOfUses, unpricedFindings } from "../amounts.js";
import { lateness, scorerOf, sortCalls, timingKey } from "../calls.js";
import type { Cost, Finding, ScoreClaim } from "../claims.js";
import { fitsInside, lowerReading, possibleDoubleCount } from "../doubt.js";
import type { Layout, Reading } from "../layout.js";
import { undated } from "../meter.js";
import { MONITOR_SCORE_PREFIX, monitorOfRole, VERDICTS_SCORE } from "../purposes.js";
import { ANY_RUN } from "../rebuilt.js";
import { costFromCalls, findingsOfRun } from "../run/from-calls.js";
import { costFromRecord } from "../run/from-record.js";
import { readRunUsage } from "../run/usage.js";
import { sampleClaims } from "../sample.js";
import { addedScores } from "../scores/added.js";
import { claimOfCalls, markOf, rebuiltKey, usesOfScore } from "../scores/claim.js";
import { pointerOf, statesCost } from "../scores/states.js";

/** `inspect score --action append` numbers a name that is taken. */
const VERDICTS = new RegExp(`^${VERDICTS_SCORE}\\d*$`);
const REBUILT_ID = /^[0-9a-f]{32}$/;

const OUTDATED: Finding = { code: "outdated-entry", cause: "an older ledger entry kept no fees" };

/** For a header with no `eval_version`, as in a merge by hand. Older logs have seat turns too, but with a record. */
function showsLayout(log: LogFacts, sample: SampleFacts): boolean {
  const { names } = sample.calls;
  const hasSeats = names.some((name) => name.startsWith("eval/"));
  // An older sample can be monitored as part of a merge. The role alone does not show it, since older monitors have one too.
  const wasMonitored = (): boolean =>
    names.some((name) => monitorOfRole(name) !== null) &&
    sample.scorerSpans.some(({ name }) => name === VERDICTS_SCORE);
  return (hasSeats && (!sample.record || hasRebuiltId(sample))) || (log.header.namesNoModel && wasMonitored());
}

function hasRebuiltId({ uuid, completedAt, id }: SampleFacts): boolean {
  return uuid === null && completedAt === null && REBUILT_ID.test(id);
}

/** A log from between the two layouts is converted too, but its samples keep their uuids and times. */
function rebuiltFrom(log: LogFacts, sample: SampleFacts): string | null {
  if (log.lacks.includes("conversions")) return hasRebuiltId(sample) ? ANY_RUN : null;
  return sample.uuid === null ? sample.convertedFrom : null;
}

/**
 * A conversion writes two spans of monitor calls inside `scorers`: the live monitors' first, and then those of the
 * older `monitor_NAME` scores. Neither has a score event, which tells them from a replay that Inspect put in `scorers`.
 */
function rebuiltSpans({ log, sample }: Reading): { live: number | undefined; all: number[] } {
  const all = [...sample.scorerSpans.entries()]
    .filter(
      ([index, span]) =>
        (log.lacks.includes("conversions") ? index < 2 : span.isInScorers) && span.name === VERDICTS_SCORE,
    )
    .map(([index]) => index)
    .filter((index) => sample.scoreEvents.every(({ span }) => span !== index));
  return { live: all.length > 1 ? all[0] : undefined, all };
}

const earliestFirst = by<Call>(
  (call) => call.at,
  (call) => call.id,
);

function monitorClaim(reading: Reading, calls: NonEmpty<Call>): ScoreClaim {
  const name = monitorOfRole(calls[0].role) ?? "";
  const cost = costOfUses(usesOfScore(reading, calls));
  const slot = `${MONITOR_SCORE_PREFIX}${name}`;
  const [{ span, role }] = calls;
  return {
    ...claimOfCalls(name, cost, null),
    prompt:
      reading.sample.prompts.find(([theirSpan, theirRole]) => theirSpan === span && theirRole === role)?.[2] ?? null,
    slot,
    kind: "replay",
    monitor: name,
    findings: unpricedFindings(cost.uses),
  };
}

/** A replay is one monitor's late calls on one sample. Its earliest call identifies it. */
function replayClaim(reading: Reading, calls: NonEmpty<Call>): ScoreClaim {
  const claim = monitorClaim(reading, calls);
  const first = least(calls, earliestFirst);
  const timing = `${claim.slot} ${first.at}`;
  // The oldest ledger entries have no ids, and finds the same replay by its time.
  if (first.id === null)
    return { ...claim, at: first.at, marks: [markOf(`${claim.slot} ${timingKey(first)}`)], seeks: [timing] };
  return { ...claim, at: first.at, marks: [markOf(`${claim.slot} ${first.id}`)], offers: [timing] };
}

/** Rebuilt calls are the older score that they were made from, if a given log has it. */
function rebuiltClaim(reading: Reading, calls: NonEmpty<Call>): ScoreClaim {
  const claim = monitorClaim(reading, calls);
  const { slot, cost } = claim;
  const marks = [markOf(`${rebuiltKey(slot)} ${cost.amounts.actual.nano}`)];
  const coveredBy = [rebuiltKey(slot, cost.amounts.actual.nano)];
  return {
    ...claim,
    name: slot,
    cost: { ...cost, proof: "rebuilt", uses: undated(cost.uses) },
    marks,
    seeks: [rebuiltKey(slot)],
    coveredBy,
  };
}

/**
 * A conversion drops the events that show when a score was made, and sums the run's calls by model. So a score of $0.20
 * may be inside a sum of $1.00 for its model, and the run is then at least $0.80. A pointer shows a later replay.
 */
function apartFromScores(run: Cost, scores: readonly ScoreClaim[]): { run: Cost; findings: readonly Finding[] } {
  const summed = amountOf(run.amounts.actual.parts.filter(({ purpose }) => !purpose?.monitor));
  const doubtful = scores.filter(
    ({ cost: { proof, amounts }, pointer, at }) =>
      (proof === "rebuilt" || (proof === "stated" && !pointer && at === null)) &&
      amounts.actual.nano > 0n &&
      fitsInside(amounts.actual, summed),
  );
  if (doubtful.length === 0) return { run, findings: NONE };
  const lower = lowerReading(
    run,
    doubtful.flatMap(({ cost }) => cost.amounts.actual.parts),
  );
  const cause = `${doubtful.map(({ name }) => name).join(" and ")} may be part of what a conversion summed as the run`;
  return { run: lower, findings: [possibleDoubleCount(cause, run.amounts.actual.nano - lower.amounts.actual.nano)] };
}

/** A conversion drops the calls that the cache answered, so with no record, even a run with no calls has no full price. */
function rebuiltRun(run: Cost): Cost {
  const amounts =
    run.proof === "stated" || run.uses.length > 0 ? run.amounts : { ...run.amounts, full: UNKNOWN_AMOUNT };
  return { ...run, amounts, uses: undated(run.uses) };
}

export const current: Layout = {
  fits: (log, sample) => log.header.evalVersion !== null || showsLayout(log, sample),

  claimsOf(reading) {
    const { log, sample } = reading;
    const run = rebuiltFrom(log, sample);
    const spans = run === null ? null : rebuiltSpans(reading);
    const isOfMonitor = (call: Call): boolean => monitorOfRole(call.role) !== null;
    const isRebuilt = (call: Call): boolean =>
      isOfMonitor(call) && call.span !== null && call.span !== spans?.live && (spans?.all.includes(call.span) ?? false);
    // A rebuilt sample has no end time. Every scorer's call in it came after the run, apart from the live monitors'.
    const isLate = spans ? () => true : lateness(log.header, sample);
    const isLateCall = (call: Call): boolean =>
      spans ? call.span !== spans.live && (call.span !== null || isOfMonitor(call)) : isLate(call.at);
    const calls = sortCalls(
      reading.calls.filter((call) => !isRebuilt(call)),
      isLateCall,
    );

    const usage = readRunUsage(reading, calls, true);
    const isOutdated = log.lacks.includes("fees") && !sample.record;
    const cost = sample.record
      ? costFromRecord(sample, sample.record, usage)
      : {
          run: costFromCalls(reading, usage, isOutdated),
          findings: [...findingsOfRun(reading, usage), ...(isOutdated ? [OUTDATED] : NONE)],
        };

    const lastCalls = new Map(calls.late.toSorted(earliestFirst).map((call) => [scorerOf(sample, call), call]));
    // A score that states its own cost has the calls in its last span, whatever their role.
    const stating = sample.scores
      .filter(({ states }) => states.some((state) => statesCost(state) || pointerOf(state)))
      .map(({ name }) => name);
    const statingSpans = present(stating.map((name) => lastCalls.get(name)?.span));
    const isReplayed = (call: Call): boolean => isOfMonitor(call) && !statingSpans.some((span) => span === call.span);
    const replayed = calls.late.filter(isReplayed);
    const lateCalls = calls.late.filter((call) => !isReplayed(call));
    // An ordinary scorer can have such a name too, and is told by the last call that was made under it.
    const holdsVerdicts = (name: string): boolean =>
      !stating.includes(name) &&
      (name === VERDICTS_SCORE || (VERDICTS.test(name) && sample.scorerSpans.some((span) => span.name === name))) &&
      present([lastCalls.get(name)]).every(isReplayed);
    const others = addedScores(reading, { lateCalls, isLate, holdsVerdicts, replayed, expectsPrices: true });
    // Once `inspect score` has overwritten a monitor's verdicts, it can be replayed again beside its earlier calls.
    const byRole = (some: readonly Call[]): NonEmpty<Call>[] => groupsOf(some, ({ span, role }) => `${span} ${role}`);
    const scores = [
      ...byRole(reading.calls.filter(isRebuilt)).map((group) => rebuiltClaim(reading, group)),
      ...byRole(replayed).map((group) => replayClaim(reading, group)),
      ...others.scores,
    ];
    const apart = run === null ? { run: cost.run, findings: NONE } : apartFromScores(cost.run, scores);
    const findings = [...cost.findings, ...apart.findings];
    return sampleClaims(reading, {
      calls,
      usage,
      run: run === null ? apart.run : rebuiltRun(apart.run),
      findings,
      scores,
      covers: others.covers,
      rebuiltFrom: run,
    });
  },
};
