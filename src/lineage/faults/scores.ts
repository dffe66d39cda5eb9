// One small check for each thing that can be wrong with a stored score.

import { distinct, groupsOf, keyOf, present, remember } from "../../collections.js";
import type { Code } from "../../facts/codes.js";
import type { EvalId, ScoreState } from "../../facts/facts.js";
import { BASES, isComplete } from "../../money/total.js";
import { type Execution, type Fault, type Version, witnessOf } from "../graph.js";
import { isMonitorName, nanoOf, statesKnownCost, wasStripped } from "../stored/states.js";
import type { ScoreCopy } from "../twins.js";
import type { LinkedVersion } from "../versions.js";

type Problem = [code: Code, cause: string];
type Check = (
  copy: ScoreCopy,
  version: Version,
  evalsHolding: (execution: Execution) => Set<EvalId | null>,
) => Problem | null;

function hasBadCost({ stored }: ScoreCopy): boolean {
  const stated = stored.states.findLast((state) => state.actual ?? state.full);
  if (stated) return BASES.some((basis) => stated[basis]?.usd === "bad");
  return stored.calls.some((call) => call.cost === "bad");
}

const badCost: Check = (copy, { name }) =>
  hasBadCost(copy)
    ? ["bad-cost", `the cost of ${name} is text, negative or not finite, so it counts as unknown`]
    : null;

const strippedCost: Check = ({ stored }, { name }) =>
  wasStripped(stored.states) ? ["costs-dropped", `an edit removed the cost of ${name}`] : null;

const unknownCost: Check = (copy, { name }) => {
  const { costSource, amounts, callKey } = copy.stored;
  if (costSource === "none")
    return ["no-cost-record", `${name} states no cost and left no calls, so its cost is unknown`];
  if (hasBadCost(copy) || BASES.every((basis) => isComplete(amounts[basis]))) return null;
  if (costSource === "stated") return ["unpriced-model", `the cost of ${name} is not wholly known`];
  const lack = isComplete(amounts.actual) ? "record no full price" : "are not all priced";
  const what = callKey === null ? `${name} is priced from its calls, which` : "calls made after the run";
  return ["cost-from-calls", `${what} ${lack}`];
};

const unlinked: Check = ({ stored }, { name }) =>
  !stored.pointer && isMonitorName(name) ? ["unlinked-score", `${name} does not say which sample it judged`] : null;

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

const DIFFERENCES: Record<string, (name: string, state: ScoreState) => string> = {
  name: (_name, state) => keyOf(state.value, String(nanoOf(state.full))),
  value: (name, state) => keyOf(name, String(nanoOf(state.full))),
  "full cost": (name, state) => keyOf(name, state.value),
};

/** A copy that renames or alters a score, with no history, makes it look like a second replay. */
export function nearDuplicates(linked: readonly LinkedVersion[]): Fault[] {
  const stated = linked.flatMap(({ version, copies, target }) => {
    const state = copies.flatMap((copy) => copy.stored.states).find(statesKnownCost);
    const isItsOwnCharge = target.kind === "host" && !version.charge.execution;
    return state && isItsOwnCharge && version.amounts.actual.nano > 0n ? [{ version, state }] : [];
  });
  const alike = groupsOf(stated, ({ version, state }) =>
    keyOf(version.judged.index, state.sourceEvalId, state.explanation, String(nanoOf(state.actual))),
  ).filter((group) => group.length > 1);
  return alike.flatMap((group) =>
    Object.entries(DIFFERENCES).flatMap(([difference, sameOtherwise]) =>
      groupsOf(group, ({ version, state }) => sameOtherwise(version.name, state))
        .filter((twins) => twins.length > 1)
        .flatMap((twins) => {
          const names = distinct(twins.map(({ version }) => version.name)).join(" and ");
          const cause = `versions of ${names} differ only in ${difference}, and each is counted`;
          return twins.flatMap(({ version }) =>
            version.held.map(({ holding }): Fault => {
              const atStake = version.amounts.actual;
              return { code: "possible-double-count", log: holding.log, holding, version, cause, atStake };
            }),
          );
        }),
    ),
  );
}
