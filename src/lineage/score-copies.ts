// Which stored scores are one version.

import { connect, keyOf, type NonEmpty } from "../collections.js";
import type { ScoreState } from "../facts/facts.js";
import type { Execution, Holding, StoredScore } from "./graph.js";
import type { PointerResolver, Target } from "./pointers.js";
import { costKey, pointerOf, statesCost, verdictKey } from "./stored/states.js";
import { joinTwins, type ScoreCopy, spanKey } from "./twins.js";

/** Tells the stored scores that other copies show to be paid for inside another charge. */
function coveredElsewhere({ holdings }: Execution): (stored: StoredScore) => boolean {
  const covered = new Set<string>();
  for (const { inRun, coveredCalls } of holdings) {
    for (const key of coveredCalls) covered.add(key);
    for (const { name, state } of inRun) covered.add(`${state.value}/${costKey(state)}/${name}`);
    for (const { name, state } of inRun) if (statesCost(state)) covered.add(`${state.value}//${name}`);
  }
  return ({ callKey, hasNoEvents, name, states, pointer }) => {
    if (callKey !== null) return covered.has(callKey);
    const state = states.findLast(statesCost) ?? states[0];
    // A pointer with no cost is a replay of unknown cost, whatever the live monitor said.
    if (!hasNoEvents || !state || (pointer && !statesCost(state))) return false;
    return covered.has(`${state.value}/${costKey(state)}/${name}`);
  };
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
  return keyOf(target.judged.index, missing, stored.name, state.sourceEvalId, cost, verdictKey(state));
}

/**
 * A copy made before an edit, or one that kept no history, has only some of a version's states, so each is a key.
 * States after a cost was stripped are not: they could belong to any replay.
 */
function keysOf(holding: Holding, stored: StoredScore, resolve: PointerResolver): string[] {
  const host = holding.execution.index;
  if (stored.callKey !== null) return [keyOf("call", host, stored.callKey)];
  if (stored.states.length === 0) return [spanKey(holding, stored)];
  const firstStated = stored.states.findIndex(statesCost);
  const keys = stored.states
    .filter((state, index) => statesCost(state) || firstStated < 0 || index < firstStated)
    .map((state) => stateKey(stored, state, resolve(holding, pointerOf(state))));
  // One span is one run of the scorer, whatever a copy did to the score that it prices.
  return stored.costSource === "calls" ? [...keys, spanKey(holding, stored)] : keys;
}

/** Groups every added score in every log by the version that it is a copy of. */
export function groupScoreCopies(executions: readonly Execution[], resolve: PointerResolver): NonEmpty<ScoreCopy>[] {
  const copies = executions.flatMap((execution) => {
    if (execution.holdings.every(({ scores }) => scores.length === 0)) return [];
    const isCovered = coveredElsewhere(execution);
    return execution.holdings.flatMap((holding) =>
      holding.scores
        .filter((stored) => !isCovered(stored))
        .map((stored): ScoreCopy => {
          const keys = keysOf(holding, stored, resolve);
          return { holding, stored, target: resolve(holding, stored.pointer), keys, hasLostCost: false };
        }),
    );
  });
  return joinTwins(connect(copies, (copy) => copy.keys));
}
