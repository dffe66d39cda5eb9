// Which stored scores are one version.

import { connect, keyOf, type NonEmpty } from "../../collections.js";
import type { ScoreState } from "../../facts/facts.js";
import { UNPRICED } from "../../money/amount.js";
import type { Execution, Holding, StoredScore } from "../graph.js";
import { costKey, pointerOf, statesCost, verdictKey } from "../stored/states.js";
import { type ScoreCopy, spanKey } from "./copy.js";
import type { PointerResolver, Target } from "./pointers.js";
import { joinTwins } from "./twins.js";

/** What the copies of one execution show to be paid for inside another charge. */
interface Covered {
  call(key: string | null): boolean;
  state(name: string, state: ScoreState): boolean;
}

function inRunKey(name: string, state: ScoreState, cost = costKey(state)): string {
  return `${state.value}/${cost}/${name}`;
}

function coveredIn({ holdings }: Execution): Covered {
  const covered = new Set<string | null>();
  for (const { inRun, coveredCalls } of holdings) {
    for (const key of coveredCalls) covered.add(key);
    // A copy may have lost the score's cost as well as its events.
    for (const { name, state } of inRun) covered.add(inRunKey(name, state)).add(inRunKey(name, state, ""));
  }
  return {
    call: (key) => covered.has(key),
    state: (name, state) => covered.has(inRunKey(name, state)),
  };
}

function isCovered({ callKey, hasNoEvents, name, states, pointer }: StoredScore, covered: Covered): boolean {
  if (callKey !== null) return covered.call(callKey);
  const stated = states.filter(statesCost);
  // A pointer with no cost is a replay of unknown cost, whatever the live monitor said.
  if (!hasNoEvents || (pointer && stated.length === 0)) return false;
  return (stated.length > 0 ? stated : states).some((state) => covered.state(name, state));
}

function costOf(holding: Holding, stored: StoredScore, covered: Covered): ScoreCopy["cost"] {
  const isUnanswered =
    stored.costSource === "late calls" && holding.scores.some(({ callKey }) => covered.call(callKey));
  return isUnanswered ? { costSource: "none", amounts: UNPRICED } : stored;
}

function stateKey(stored: StoredScore, state: ScoreState, target: Target): string {
  if (target.kind === "replay") {
    const { pointer, replay, judged } = target;
    return replay
      ? keyOf("replay", replay.index, judged.index, stored.name)
      : keyOf("replay", pointer.evalId, pointer.uuid, stored.name);
  }
  const missing = target.kind === "other sample" ? target.missing : null;
  const cost = statesCost(state) ? costKey(state) : stored.spanAt;
  return keyOf(missing ?? target.judged.index, stored.name, state.sourceEvalId, cost, verdictKey(state));
}

/**
 * A copy made before an edit, or one that kept no history, has only some of a version's states, so each is a key.
 * States after a cost was stripped are not, and neither is a live monitor's: they could belong to any replay.
 */
function keysOf(holding: Holding, stored: StoredScore, covered: Covered, resolve: PointerResolver): string[] {
  const host = holding.execution.index;
  if (stored.callKey !== null) return [keyOf("call", host, stored.callKey)];
  const firstStated = stored.states.findIndex(statesCost);
  const awaitedItsCost = (state: ScoreState, index: number): boolean =>
    index < firstStated && (pointerOf(state) !== null || !covered.state(stored.name, state));
  const keys = stored.states
    .filter((state, index) => statesCost(state) || firstStated < 0 || awaitedItsCost(state, index))
    .map((state) => stateKey(stored, state, resolve(holding, pointerOf(state))));
  // One span is one run of the scorer, whatever a copy did to the score that it prices.
  return stored.costSource === "calls" ? [...keys, spanKey(holding, stored)] : keys;
}

/** Groups every added score in every log by the version that it is a copy of. */
export function groupScoreCopies(executions: readonly Execution[], resolve: PointerResolver): NonEmpty<ScoreCopy>[] {
  const copies = executions.flatMap((execution) => {
    if (execution.holdings.every(({ scores }) => scores.length === 0)) return [];
    const covered = coveredIn(execution);
    return execution.holdings.flatMap((holding) =>
      holding.scores
        .filter((stored) => !isCovered(stored, covered))
        .map((stored): ScoreCopy => {
          const keys = keysOf(holding, stored, covered, resolve);
          const cost = costOf(holding, stored, covered);
          return { holding, stored, target: resolve(holding, stored.pointer), keys, cost, hasLostCost: false };
        }),
    );
  });
  return joinTwins(connect(copies, (copy) => copy.keys));
}
