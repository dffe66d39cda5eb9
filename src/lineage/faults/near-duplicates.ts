// A copy that renames or alters a score, with no history, makes it look like a second replay.

import { distinct, groupsOf, keyOf } from "../../collections.js";
import type { ScoreState } from "../../facts/facts.js";
import type { Fault, Version } from "../graph.js";
import type { LinkedVersion } from "../scores/versions.js";
import { nanoOf, statesKnownCost } from "../stored/states.js";

const DIFFERENCES: Record<string, (name: string, state: ScoreState) => string> = {
  name: (_name, state) => keyOf(state.value, String(nanoOf(state.full))),
  value: (name, state) => keyOf(name, String(nanoOf(state.full))),
  "full cost": (name, state) => keyOf(name, state.value),
};

function faultsOf(alike: readonly Version[], difference: string): Fault[] {
  const cause = `versions of ${distinct(alike.map(({ name }) => name)).join(" and ")} differ only in ${difference}, and each is counted`;
  const byHolding = groupsOf(
    alike.flatMap((version) => version.held),
    (held) => held.holding,
  );
  return byHolding.flatMap((held) =>
    held.map(({ holding, version }, index): Fault => {
      // Of those in one sample, one was surely paid for.
      const atStake = index === 0 && held.length > 1 ? undefined : version.amounts.actual;
      return {
        code: "possible-double-count",
        log: holding.log,
        holding,
        version,
        cause,
        atStake,
        reachesLineage: true,
      };
    }),
  );
}

export function nearDuplicates(linked: readonly LinkedVersion[]): Fault[] {
  const stated = linked.flatMap(({ version, copies, target }) => {
    const state = copies.flatMap((copy) => copy.stored.states).find(statesKnownCost);
    const isItsOwnCharge = target.kind === "host" && !version.charge.execution;
    return state && isItsOwnCharge && version.amounts.actual.nano > 0n ? [{ version, state }] : [];
  });
  const candidates = groupsOf(stated, ({ version, state }) =>
    keyOf(version.judged.index, state.sourceEvalId, state.explanation, String(nanoOf(state.actual))),
  ).filter((group) => group.length > 1);
  return candidates.flatMap((group) =>
    Object.entries(DIFFERENCES).flatMap(([difference, sameOtherwise]) =>
      groupsOf(group, ({ version, state }) => sameOtherwise(version.name, state))
        .filter((alike) => alike.length > 1)
        .flatMap((alike) =>
          faultsOf(
            alike.map(({ version }) => version),
            difference,
          ),
        ),
    ),
  );
}
