// A replay with a log of its own is one charge, however many scores state its cost.

import { hasLoggedCalls } from "../../claims/amounts.js";
import { possibleDoubleCount } from "../../claims/doubt.js";
import { append, by, distinct, groupBy, groupsOf, type NonEmpty, present } from "../../collections.js";
import { type Amount, type Amounts, addAmounts, asLowerBound } from "../../money/amount.js";
import { agree, BASES, isComplete, magnitude, onBases, type Totals } from "../../money/total.js";
import { isStated, sampleIndex } from "../identity.js";
import type { CopyFinding } from "../rows.js";
import { mayBeReplay, type Settled, sampleKey } from "../settle.js";
import { isFromEval, startedBefore } from "./pointers.js";
import { type DecidedVersion, replayOf } from "./versions.js";

/** An execution that is a replay's own, with the versions that it paid for. */
export interface OwnReplay {
  readonly execution: Settled;
  readonly versions: NonEmpty<DecidedVersion>;
  readonly rule: "pointer" | "amount";
  readonly amounts: Amounts;
  readonly findings: readonly CopyFinding[];
}

export function paidVersions(ownReplays: readonly OwnReplay[]): ReadonlySet<DecidedVersion> {
  return new Set(ownReplays.flatMap((replay) => replay.versions));
}

function statedBy(versions: readonly DecidedVersion[]): Amounts {
  return addAmounts(versions.map((version) => version.amounts));
}

/** The scores may state less than the execution cost, but not more. If its cost is unknown, theirs bounds it. */
function byPointer(execution: Settled, versions: NonEmpty<DecidedVersion>): OwnReplay {
  const stated = statedBy(versions);
  const own = execution.amounts;
  const raised = (amount: Amount, least: Amount): Amount =>
    isComplete(amount) || amount.nano >= least.nano ? amount : asLowerBound(least);
  const basis = BASES.find(
    (each) => stated[each].nano > own[each].nano && !agree(stated[each], own[each]) && isComplete(own[each]),
  );
  const mismatch = basis && { basis, expected: own[basis], found: stated[basis] };
  const cause = "the scores state more than their replay cost in";
  const findings = (mismatch ? versions : []).flatMap(({ id, scores }) =>
    scores.map(
      ({ copy }): CopyFinding => ({
        code: "cost-conflict",
        copy: copy.id,
        version: id,
        cause,
        mismatch,
        against: execution.witness.id,
      }),
    ),
  );
  const amounts = onBases((each) => raised(own[each], stated[each]));
  const replay = { execution, versions, rule: "pointer", amounts, findings } as const;
  const { copy, target } = versions[0].best;
  const isSameSample = sampleIndex([target.judged], (judged) => judged)(execution).length > 0;
  if (isSameSample || agree(stated.actual, own.actual)) return replay;
  // Another sample, at another cost, may be an unrelated run that the pointer names by mistake.
  const doubt = possibleDoubleCount(
    "a score is counted as part of the other sample that it points at",
    stated.actual.nano,
  );
  return {
    ...replay,
    amounts: onBases((each) => asLowerBound(amounts[each])),
    findings: [...findings, { ...doubt, copy: copy.id, version: versions[0].id, isUnsettled: true }],
  };
}

/** Amounts are looked up to the nearest micro-dollar, and then compared exactly. */
function amountKeys(execution: Settled, { actual, full }: Totals, slack: bigint): string[] {
  if (!isComplete(actual) || !isComplete(full) || full.nano === 0n) return [];
  return distinct([full.nano - slack, full.nano + slack].map((nano) => `${nano / 1000n}${sampleKey(execution)}`));
}

/** A score's total was rounded once, and a record's once for each model, so they differ by up to half a nano-dollar each. */
function slackOf({ amounts }: Settled): bigint {
  return BigInt(
    Math.floor(distinct([...amounts.actual.parts, ...amounts.full.parts].map((part) => part.model)).length / 2),
  );
}

/** Among thousands of scores some amounts are equal by chance, so the order, the eval and the models must fit too. */
function isReplayOf(run: Settled, versions: NonEmpty<DecidedVersion>): boolean {
  const { judged } = versions[0].best.target;
  const stated = statedBy(versions);
  const models = present(stated.actual.parts.map((part) => part.model));
  return (
    BASES.every((basis) => magnitude(run.amounts[basis].nano - stated[basis].nano) <= slackOf(run)) &&
    startedBefore(judged, run) &&
    !isFromEval(judged, run.evalId) &&
    models.every((model) => run.amounts.actual.parts.some((part) => part.model === model))
  );
}

/** The versions that one log has on one sample: all of them, the current ones, and those of these that were not free. */
function heldTogether(versions: readonly DecidedVersion[]): NonEmpty<DecidedVersion>[] {
  const held = versions.flatMap((version) => version.scores.map((score) => ({ version, score })));
  return groupsOf(held, ({ score }) => score.copy)
    .flatMap((all) => {
      const current = all.filter(({ score }) => score.claim.isCurrent);
      return [all, current, current.filter(({ version }) => version.amounts.actual.nano > 0n)];
    })
    .map((some) => distinct(some.map(({ version }) => version)))
    .filter((some): some is NonEmpty<DecidedVersion> => some.length > 1)
    .sort(
      by(
        ([first]) => first.best.target.judged.id,
        (some) => -some.length,
        (some) => some.map(({ id }) => String(id).padStart(10)).join(),
      ),
    );
}

/** A copy of the judged sample itself states the version's cost, and its pointer names that sample. */
function isStatedOnJudged({ best: { target }, cost, scores }: DecidedVersion): boolean {
  return (
    target.kind === "host" &&
    cost.proof === "stated" &&
    scores.some(({ claim }) => claim.pointer) &&
    scores.some(({ claim, copy }) => isComplete(claim.cost.amounts.full) && copy.execution === target.judged.id)
  );
}

/** Finds the replays whose own logs lie beside scores that point at the judged sample, earliest with earliest. */
function byAmount(
  versions: readonly DecidedVersion[],
  executions: readonly Settled[],
  taken: ReadonlySet<Settled>,
): OwnReplay[] {
  const stated = versions.filter(isStatedOnJudged);
  if (stated.length === 0) return [];
  const carriers = new Set(versions.flatMap(({ scores }) => scores.map(({ copy }) => copy.execution)));
  const runs = new Map<string, NonEmpty<Settled>>();
  for (const run of executions) {
    const isTrajectory = !mayBeReplay(run) && hasLoggedCalls(run.cost);
    if (carriers.has(run.id) || taken.has(run) || !isStated(run.witness) || isTrajectory) continue;
    for (const key of amountKeys(run, run.amounts, slackOf(run))) append(runs, key, run);
  }
  if (runs.size === 0) return [];

  const replays = new Map<Settled, OwnReplay>();
  const paired = new Set<DecidedVersion>();
  const pair = (group: NonEmpty<DecidedVersion>): boolean => {
    if (group.some((version) => paired.has(version))) return false;
    const [key = ""] = amountKeys(group[0].best.target.judged, statedBy(group), 0n);
    const execution = runs.get(key)?.find((run) => !replays.has(run) && isReplayOf(run, group));
    if (!execution) return false;
    replays.set(execution, { execution, versions: group, rule: "amount", amounts: execution.amounts, findings: [] });
    for (const version of group) paired.add(version);
    return true;
  };
  for (const version of stated) pair([version]);
  // Pairing one replay's scores can leave exactly those of the next on a later copy.
  while (heldTogether(stated.filter((version) => !paired.has(version))).filter(pair).length > 0);
  return [...replays.values()];
}

export function findOwnReplays(versions: readonly DecidedVersion[], executions: readonly Settled[]): OwnReplay[] {
  const named = [...groupBy(versions, ({ best }) => replayOf(best.target))].flatMap(([execution, paid]) =>
    execution ? [byPointer(execution, paid)] : [],
  );
  return [...named, ...byAmount(versions, executions, new Set(named.map(({ execution }) => execution)))];
}
