// Which runs may be the replays that paid for which scores, where neither a pointer nor an equal amount settles it.

import { hasLoggedCalls } from "../../claims/amounts.js";
import { fitsInside } from "../../claims/doubt.js";
import { subsetsOf } from "../../claims/run/subsets.js";
import { groupsOf, keyOf, type NonEmpty } from "../../collections.js";
import { magnitude, sum, TOLERANCE_NANO } from "../../money/total.js";
import type { UnpaidScore } from "../gaps/gap.js";
import { sampleIndex } from "../identity.js";
import { looksLikeReplay, modelsOf, type Settled, sampleKey } from "../settle.js";
import { isFromEval, startedBefore, type Target } from "./pointers.js";
import { type OwnReplay, paidVersions } from "./replays.js";
import type { DecidedVersion } from "./versions.js";

export interface Payment {
  readonly run: Settled;
  readonly version: DecidedVersion;
}

/** An execution, with those of its scores that a replay with a log of its own may have made. */
interface Judged {
  readonly execution: Settled;
  readonly versions: NonEmpty<DecidedVersion>;
  readonly models: readonly string[];
  /** What any of the scores cost together. */
  readonly sums: readonly bigint[];
  readonly isReplay: boolean;
  readonly hasCalls: boolean;
  /** Its models need not include the agent's, since a conversion drops the calls that the cache answered. */
  readonly isConverted: boolean;
}

/** Late calls whose score is gone from every copy. */
export function hasNoScore({ scores }: DecidedVersion): boolean {
  return scores.every(
    ({ claim, cost }) => cost.proof === "calls" && claim.kind === "rescore" && claim.verdict === "none",
  );
}

/** A converted sample has lost its uuid, so a pointer to no given sample may be to that. */
function mayPointAtJudged(target: Target): boolean {
  return target.kind !== "replay" || (target.replay === null && target.judged.uuids.length === 0);
}

function mayBeFromReplay(version: DecidedVersion): boolean {
  return (
    hasNoScore(version) ||
    version.best.cost.proof === "rebuilt" ||
    version.scores.some(({ claim, target }) => claim.pointer && mayPointAtJudged(target))
  );
}

export function unpaidScores(versions: readonly DecidedVersion[], ownReplays: readonly OwnReplay[]): UnpaidScore[] {
  const paid = paidVersions(ownReplays);
  return versions
    .filter((each) => !paid.has(each) && (each.best.target.kind === "replay" || mayBeFromReplay(each)))
    .map(({ best: { target }, amounts }) => ({
      judged: target.judged,
      amount: amounts.actual,
      madeIn: target.kind === "replay" && !mayPointAtJudged(target) ? target.pointer.evalId : null,
    }));
}

function judgedOf(versions: NonEmpty<DecidedVersion>, replays: ReadonlySet<Settled>): Judged {
  const execution = versions[0].best.target.judged;
  const models = modelsOf(execution);
  // A replay can cost more than its scores if another replaced one of them. Then a score with no model may have any.
  const hasSeveral = execution.copies.some(
    ({ claims }) => claims.scores.filter(({ isCurrent }) => isCurrent).length > 1,
  );
  const isModel = (named: string | null, model: string): boolean => named === model || (named === null && hasSeveral);
  // Where a sample logged no calls of its own, the models of its calls and of its scores are the monitors'.
  const isMonitors = (model: string): boolean =>
    execution.copies.some(({ claims }) => claims.sample.calls.names.includes(model)) ||
    versions.some((version) => version.amounts.actual.parts.some((part) => isModel(part.model, model)));
  return {
    execution,
    versions,
    models: models.sort(),
    sums: subsetsOf(versions).map((some) => sum(some.map((version) => version.amounts.actual)).nano),
    isReplay: replays.has(execution) || (looksLikeReplay(execution) && models.every(isMonitors)),
    hasCalls: hasLoggedCalls(execution.cost),
    isConverted: execution.witness.claims.rebuiltFrom !== null,
  };
}

function isLaterRunOf(judged: Settled, run: Settled): boolean {
  // A converted sample has only its log's time, and one that was matched by its tokens alone may be another execution.
  const isUntimed = judged.witness.claims.rebuiltFrom !== null || judged.copies.some(({ isGuessed }) => isGuessed);
  const task = run.witness.file.header.taskId;
  const isRetry = task !== null && run.originals.length > 0 && judged.witness.file.header.taskId === task;
  return (
    !isRetry &&
    (isUntimed || startedBefore(judged, run)) &&
    !isFromEval(judged, run.evalId) &&
    (judged.witness.claims.rebuiltFrom !== null || sampleKey(judged) === sampleKey(run))
  );
}

/**
 * A second run of a sample uses its agent again, and a replay does not. Where the monitor has the agent's model, a run
 * is suspect only if it cost what some of the scores did. Where runs and scores all cost $0.01, that shows nothing:
 * a monitored run with logged calls that also cost what the judged one did is another trajectory.
 */
export function possiblePayments(
  versions: readonly DecidedVersion[],
  runs: readonly Settled[],
  ownReplays: readonly OwnReplay[],
): Payment[] {
  const paid = paidVersions(ownReplays);
  const replayed = runs.length > 0 ? versions.filter(mayBeFromReplay) : [];
  if (replayed.every((version) => paid.has(version))) return [];
  const replays = new Set(ownReplays.map(({ execution }) => execution));
  const all = groupsOf(replayed, ({ best }) => best.target.judged).map((some) => judgedOf(some, replays));
  const wereJudged = new Set(all.map(({ execution }) => execution));
  const allSums = new Set(all.flatMap(({ sums }) => sums));
  // Most runs are ruled out for a whole agent at once, which keeps many runs of one sample from being compared in pairs.
  const agents = groupsOf(all, ({ models, isReplay, isConverted }) => keyOf(isReplay, isConverted, ...models)).map(
    (alike) => ({
      ...alike[0],
      ofSample: sampleIndex(alike, ({ execution }) => execution),
    }),
  );
  return runs.flatMap((run) => {
    const { actual } = run.amounts;
    const costsTheSame = ({ sums }: Judged): boolean =>
      sums.some((nano) => magnitude(nano - actual.nano) <= TOLERANCE_NANO);
    const isAnotherRunOf = ({ models, isReplay, isConverted }: Judged): boolean =>
      !isReplay &&
      !(isConverted && looksLikeReplay(run)) &&
      !replays.has(run) &&
      models.length > 0 &&
      models.every((model) => actual.parts.some((part) => part.model === model));
    const ofOthers = agents.filter((agent) => !isAnotherRunOf(agent)).flatMap(({ ofSample }) => ofSample(run));
    const looksLikeATrajectory = wereJudged.has(run) && ofOthers.length === 0;
    const ofSame = (looksLikeATrajectory && !allSums.has(actual.nano) ? [] : agents.filter(isAnotherRunOf))
      .flatMap(({ ofSample }) => ofSample(run))
      .filter(
        ({ execution, hasCalls }) =>
          !(looksLikeATrajectory && hasCalls) || execution.amounts.actual.nano !== actual.nano,
      );
    return [...ofOthers, ...ofSame.filter(costsTheSame)]
      .filter(({ execution }) => isLaterRunOf(execution, run))
      .flatMap((judged) => judged.versions.filter(({ amounts }) => fitsInside(amounts.actual, actual)))
      .map((version) => ({ run, version }));
  });
}
