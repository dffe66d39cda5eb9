// A replay with a log of its own is one charge, however many scores state its cost.

import { append, by, distinct, groupBy, type NonEmpty, sumOf } from "../../collections.js";
import { type Amount, type Amounts, addAmounts, asLowerBound } from "../../money/amount.js";
import { agree, BASES, isComplete, onBases, type Totals, toNano } from "../../money/total.js";
import { type Execution, type Fault, type Version, witnessOf } from "../graph.js";
import { isFromEval, startedBefore } from "./pointers.js";
import type { LinkedVersion } from "./versions.js";

function payFor(replay: Execution, versions: readonly Version[]): void {
  replay.charge.kind = "replay";
  for (const version of versions) {
    version.charge = replay.charge;
    replay.charge.versions.push(version);
  }
}

function statedBy(versions: readonly Version[]): Amounts {
  return addAmounts(versions.map((version) => version.amounts));
}

function joinNamedReplay(replay: Execution, versions: readonly Version[]): Fault[] {
  payFor(replay, versions);
  const stated = statedBy(versions);
  const own = replay.charge.amounts;
  const raised = (amount: Amount, least: Amount): Amount =>
    isComplete(amount) || amount.nano >= least.nano ? amount : asLowerBound(least);
  replay.charge.amounts = onBases((basis) => raised(own[basis], stated[basis]));

  const basis = BASES.find(
    (each) => stated[each].nano > own[each].nano && !agree(stated[each], own[each]) && isComplete(own[each]),
  );
  if (!basis) return [];
  const cause = `the scores state more than their replay cost in ${witnessOf(replay).log.path}`;
  const mismatch = { basis, expected: own[basis], found: stated[basis] };
  return versions.flatMap((version) =>
    version.held.map(
      ({ holding }): Fault => ({ code: "cost-conflict", log: holding.log, holding, version, cause, mismatch }),
    ),
  );
}

/** Joins each score whose pointer names a given replay to that replay's execution. */
export function joinNamedReplays(linked: readonly LinkedVersion[]): Fault[] {
  const byReplay = new Map<Execution, NonEmpty<Version>>();
  for (const { version, target } of linked) {
    if (target.kind === "replay" && target.replay) append(byReplay, target.replay, version);
  }
  return [...byReplay].flatMap(([replay, versions]) => joinNamedReplay(replay, versions));
}

function amountKey({ actual, full }: Totals): string | null {
  return isComplete(actual) && isComplete(full) && full.nano > 0n ? `${actual.nano}/${full.nano}` : null;
}

/** A score's one figure was rounded after summing, and a record's several before. */
function amountKeys(execution: Execution): string[] {
  const { record } = witnessOf(execution).sample;
  const key = amountKey(execution.charge.amounts);
  if (!record || key === null) return [];
  const summed = BASES.map((basis) => toNano(sumOf(record[basis], ([, usd]) => (typeof usd === "number" ? usd : 0))));
  return distinct([key, summed.join("/")]);
}

/** Executions that could be a replay's own, by amount. Each list is latest first, so that the earliest pops. */
function unclaimedRuns(executions: readonly Execution[]): Map<string, Execution[]> {
  const runs = new Map<string, NonEmpty<Execution>>();
  for (const execution of executions.toReversed()) {
    const carriesScores = execution.holdings.some((holding) => holding.heldScores.length > 0);
    if (carriesScores || execution.startedAt === null) continue;
    for (const key of amountKeys(execution)) append(runs, key, execution);
  }
  return runs;
}

/** Pairs one to one, earliest with earliest. The groups are in the order that their samples started. */
function pair(groups: readonly NonEmpty<Version>[], executions: readonly Execution[]): void {
  const runsByAmount = unclaimedRuns(executions);
  for (const versions of groups) {
    const { judged } = versions[0];
    const runs = runsByAmount.get(amountKey(statedBy(versions)) ?? "");
    if (!runs || judged.startedAt === null || versions.some((version) => version.charge.execution)) continue;
    const isSpent = (run: Execution): boolean => run.charge.kind === "replay" || !startedBefore(judged, run);
    for (let run = runs.at(-1); run && isSpent(run); run = runs.at(-1)) runs.pop();
    const replay = runs.findLast((run) => !isSpent(run) && !isFromEval(judged, run.evalId));
    if (replay) payFor(replay, versions);
  }
}

/** The unpaired versions that one log has on one sample. */
function heldTogether(stated: readonly Version[]): NonEmpty<Version>[] {
  const unpaired = stated.filter((version) => !version.charge.execution).flatMap((version) => version.held);
  return [...groupBy(unpaired, (held) => held.holding).values()]
    .flatMap((all) => [all, all.filter((held) => held.stored.isCurrent)])
    .map((held) => distinct(held.map(({ version }) => version)))
    .filter((versions): versions is NonEmpty<Version> => versions.length > 1)
    .sort(
      by(
        ([first]) => first.judged.index,
        (versions) => -versions.length,
        (versions) => versions.map(({ charge }) => charge.id).join(),
      ),
    );
}

/** Finds the replays whose own logs lie beside scores that point at the judged sample. Only the amounts show it. */
export function pairUnnamedReplays(linked: readonly LinkedVersion[], executions: readonly Execution[]): void {
  const stated = linked
    .filter(({ version, target }) => target.kind === "host" && version.charge.kind === "replay")
    .map(({ version }) => version)
    .filter((version) => version.costSource === "stated");
  if (stated.length === 0) return;
  pair(
    stated.map((version) => [version]),
    executions,
  );

  // Pairing one replay's scores can leave exactly those of the next on a later copy.
  for (let groups = heldTogether(stated); groups.length > 0; groups = heldTogether(stated)) {
    pair(groups, executions);
    if (!groups.some(([version]) => version.charge.execution)) return;
  }
}
