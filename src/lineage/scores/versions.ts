// Makes one version, with one charge, from each group of copies of a score.

import { by, distinct, earliest, isNonEmpty, keyOf, least, type NonEmpty, remember } from "../../collections.js";
import { invariant } from "../../failures.js";
import { agree, BASES } from "../../money/total.js";
import { decide } from "../decide.js";
import { type Charge, COST_SOURCES, type Execution, type Fault, type Slot, type Version } from "../graph.js";
import type { ScoreCopy } from "./copy.js";
import type { Target } from "./pointers.js";

export interface LinkedVersion {
  readonly version: Version;
  readonly copies: NonEmpty<ScoreCopy>;
  readonly target: Target;
  readonly faults: readonly Fault[];
}

function replayOf(target: Target): Execution | null {
  return target.kind === "replay" ? target.replay : null;
}

/** The copy that knows most: it has the cost, and the longest history, in which a pointer may have been repaired. */
const bestInformed = by<ScoreCopy>(
  ({ cost }) => COST_SOURCES.indexOf(cost.costSource),
  ({ stored }) => -stored.states.length,
  ({ target }) => target.kind === "other sample",
  ({ target }) => target.judged.index,
  ({ stored }) => -stored.calls.length,
  // These only keep the files' order from mattering.
  ({ keys }) => keys.join(),
  ({ target }) => replayOf(target)?.index ?? null,
  ({ target }) => target.kind,
  ({ stored }) => stored.at,
);

/** The pointer names no given trajectory, so the score is in the lineage of each sample that carries it. */
function isUnplaced(target: Target): boolean {
  return target.kind === "replay" || (target.kind === "other sample" && target.missing !== null);
}

function toVersion(copies: NonEmpty<ScoreCopy>, best: ScoreCopy, slot: Slot): LinkedVersion {
  const { target, stored } = best;
  const { costSource } = best.cost;
  const replay = replayOf(target);
  const claims = copies
    .filter((copy) => copy.cost.costSource === costSource)
    .map((copy) => {
      const { amounts } = copy.cost;
      const isOriginal = replay !== null && BASES.every((basis) => agree(amounts[basis], replay.charge.amounts[basis]));
      return { copy, amounts, isOriginal };
    });
  invariant(isNonEmpty(claims), "the best copy of a score is among its copies");
  const { amounts, isUnsettled, conflicts } = decide(claims);

  const isReplayMissing = target.kind === "replay" && !replay;
  const ownTime = earliest(copies.map((copy) => copy.stored.at));
  const charge: Charge = {
    id: `${target.judged.charge.id}/${stored.name}/${stored.callKey === null ? slot.versions.length + 1 : stored.at}`,
    kind: copies.some((copy) => copy.stored.pointer) ? "replay" : "rescore",
    amounts,
    owner: isReplayMissing ? null : target.judged.charge.owner,
    at: isReplayMissing ? null : (ownTime ?? target.judged.startedAt),
    isAttributed: !isReplayMissing,
    execution: null,
    versions: [],
  };
  const calls = copies.reduce(
    (most, copy) => (copy.stored.calls.length > most.length ? copy.stored.calls : most),
    stored.calls,
  );
  const version: Version = {
    name: stored.name,
    judged: target.judged,
    held: [],
    slot,
    amounts,
    costSource,
    calls,
    charge,
    isReplayMissing,
  };
  charge.versions = [version];
  slot.versions.push(version);
  version.held = copies.map(({ holding, stored: each }) => ({ holding, stored: each, version }));
  for (const held of version.held) held.holding.heldScores = held.holding.heldScores.concat(held);
  const carriers = copies.filter((copy) => isUnplaced(copy.target)).map((copy) => copy.holding.execution);
  for (const execution of distinct([target.judged, ...carriers])) execution.versions.push(version);

  const faults = conflicts.map(({ claim: { copy }, mismatch }): Fault => {
    const cause = `copies of one ${stored.name} score disagree on its cost`;
    const { holding } = copy;
    return { code: "cost-conflict", log: holding.log, holding, version, cause, mismatch, reachesLineage: isUnsettled };
  });
  return { version, copies, target, faults };
}

export function buildVersions(groups: readonly NonEmpty<ScoreCopy>[]): LinkedVersion[] {
  const slots = new Map<string, Slot>();
  return groups
    .map((copies) => ({ copies, best: least(copies, bestInformed) }))
    .sort(
      by(
        ({ best }) => best.target.judged.index,
        ({ best }) => best.stored.name,
        ({ best }) => best.stored.at,
        ({ best }) => best.keys[0] ?? null,
      ),
    )
    .map(({ copies, best }) => {
      const key = keyOf(best.target.judged.index, best.stored.name, best.stored.callKey);
      const slot = remember(slots, key, () => ({ index: slots.size, versions: [] }));
      return toVersion(copies, best, slot);
    });
}
