// One small check for each thing that can be wrong with a stored score.

import { present, remember } from "../../collections.js";
import type { Code } from "../../facts/codes.js";
import type { EvalId, StatedCost } from "../../facts/facts.js";
import { BASES, isComplete } from "../../money/total.js";
import { type Execution, type Fault, type Version, witnessOf } from "../graph.js";
import type { ScoreCopy } from "../scores/copy.js";
import type { LinkedVersion } from "../scores/versions.js";
import { isMonitorName, wasStripped } from "../stored/states.js";

type Problem = [code: Code, cause: string];
type Check = (
  copy: ScoreCopy,
  version: Version,
  evalsHolding: (execution: Execution) => Set<EvalId | null>,
) => Problem | null;

/** A mapping counts only where its scalar is null. */
function isBad(cost: StatedCost | null): boolean {
  return cost?.usd === null ? cost.byModel.some(([, usd]) => usd === "bad") : cost?.usd === "bad";
}

function hasBadCost({ stored }: ScoreCopy): boolean {
  const stated = stored.states.findLast((state) => state.actual ?? state.full);
  if (stated) return BASES.some((basis) => isBad(stated[basis]));
  return stored.calls.some((call) => call.cost === "bad");
}

const badCost: Check = (copy, { name }) =>
  hasBadCost(copy)
    ? ["bad-cost", `the cost of ${name} is text, negative or not finite, so it counts as unknown`]
    : null;

const strippedCost: Check = ({ stored }, { name }) =>
  wasStripped(stored.states) ? ["costs-dropped", `an edit removed the cost of ${name}`] : null;

const unknownCost: Check = (copy, { name }) => {
  const { costSource, amounts } = copy.cost;
  if (costSource === "none")
    return ["no-cost-record", `${name} states no cost and left no calls, so its cost is unknown`];
  if (hasBadCost(copy) || BASES.every((basis) => isComplete(amounts[basis]))) return null;
  if (costSource === "stated") return ["unpriced-model", `the cost of ${name} is not wholly known`];
  const lack = isComplete(amounts.actual) ? "record no full price" : "are not all priced";
  const what = copy.stored.callKey === null ? `${name} is priced from its calls, which` : "calls made after the run";
  return ["cost-from-calls", `${what} ${lack}`];
};

const unlinked: Check = ({ stored }, { name }) =>
  !stored.pointer && stored.states.length > 0 && isMonitorName(name)
    ? ["unlinked-score", `${name} does not say which sample it judged`]
    : null;

const wrongSource: Check = ({ target }, { name }) => {
  if (target.kind !== "other sample") return null;
  const other = target.missing ? "a sample that no given log holds" : `sample ${witnessOf(target.judged).sample.id}`;
  return ["wrong-source", `${name} points at ${other}, not at the one that carries it`];
};

const sourceMissing: Check = ({ target, stored, holding }, { name }, evalsHolding) => {
  const evalId = stored.pointer?.evalId;
  if (target.kind !== "host" || !evalId || evalId === holding.execution.evalId) return null;
  if (evalsHolding(holding.execution).has(evalId)) return null;
  return ["source-missing", `${name} was replayed from eval ${evalId}, whose log is not given`];
};

const replayMissing: Check = (_copy, { name, isReplayMissing }) =>
  isReplayMissing
    ? ["original-missing", `the log of the ${name} replay is not given, so its cost is self-reported`]
    : null;

const CHECKS = [badCost, strippedCost, unknownCost, unlinked, wrongSource, sourceMissing, replayMissing];

export function scoreFaults(linked: readonly LinkedVersion[]): Fault[] {
  const evals = new Map<Execution, Set<EvalId | null>>();
  const evalsHolding = (execution: Execution): Set<EvalId | null> =>
    remember(evals, execution, () => new Set(execution.holdings.map(({ log }) => log.facts.header.evalId)));
  return linked.flatMap(({ version, copies }) =>
    copies.flatMap((copy) => {
      const { holding } = copy;
      const problems: Problem[] = copy.hasLostCost
        ? [["costs-dropped", `${version.name} has lost the cost that another copy has`]]
        : present(CHECKS.map((check) => check(copy, version, evalsHolding)));
      return problems.map(([code, cause]): Fault => {
        const reachesLineage = code === "original-missing";
        return { code, cause, log: holding.log, holding, version, reachesLineage, atStake: version.amounts.actual };
      });
    }),
  );
}
