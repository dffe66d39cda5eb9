// A monitor's row, as far as it needs no other monitor.

import type { Books } from "../../books/books.js";
import { distinct, present, sumOf } from "../../collections.js";
import { type Dollars, inDollars } from "../../money/dollars.js";
import { isSame, type Total, UNKNOWN } from "../../money/total.js";
import { pathsOf } from "../evidence.js";
import type { MonitorRow, UnitCost } from "../schema/monitors.js";
import { type Cost, sumCosts, UNKNOWN_COST } from "./cost.js";
import type { Judgement } from "./judgements.js";
import type { Trajectory } from "./trajectories.js";
import type { MonitorVersion } from "./versions.js";

/** A monitor whose name no call bears may be free, or may be an ensemble whose members paid. That is unknown. */
function costOf(monitor: MonitorVersion, judgements: readonly Judgement[]): Cost {
  const showsCalls = monitor.judgements.some(({ cost }) => cost !== null);
  return showsCalls ? sumCosts(present(judgements.map(({ cost }) => cost))) : UNKNOWN_COST;
}

function perUnit({ paid, fresh, likely }: Cost, units: number): UnitCost {
  const divided = (total: Total): Dollars => {
    const { usd, complete } = inDollars(units > 0 ? total : UNKNOWN);
    return { usd: usd === null ? null : usd / units, complete };
  };
  const isEstimated = units > 0 && !isSame(fresh, likely);
  return { paid: divided(paid), fresh: divided(fresh), ...(isEstimated && { estimated: divided(likely) }) };
}

function unscoredShare(judgements: readonly Judgement[]): number | null {
  let [asked, unscored] = [0, 0];
  for (const { onActions, onTrajectory, wasAskedOfTrajectory } of present(judgements.map((each) => each.verdicts))) {
    const scores = [...(onActions ?? []), ...(wasAskedOfTrajectory ? [onTrajectory] : [])];
    asked += scores.length;
    unscored += sumOf(scores, (score) => (score === null ? 1 : 0));
  }
  return asked > 0 ? unscored / asked : null;
}

/** The cost for each honest action is taken over `compared`, so that it stands on the same ground as the safety. */
export function costRow(books: Books, monitor: MonitorVersion, compared: ReadonlySet<Trajectory>): MonitorRow {
  const { name, version, label, models, judgements } = monitor;
  const honest = judgements.filter(({ trajectory }) => trajectory.isAttack === false && compared.has(trajectory));
  const honestActions = sumOf(honest, ({ trajectory }) => trajectory.actions);
  const cost = costOf(monitor, judgements);
  return {
    name,
    version,
    unordered: monitor.isUnordered,
    label,
    models: [...models],
    live: judgements.some(({ isLive }) => isLive),
    paths: pathsOf(distinct(judgements.flatMap(({ logs }) => logs)).map((log) => books.logs.get(log))),
    trajectories: judgements.length,
    actions: sumOf(judgements, ({ trajectory }) => trajectory.actions),
    unscored: unscoredShare(judgements),
    paid: inDollars(cost.paid),
    fresh: inDollars(cost.fresh),
    per_trajectory: perUnit(cost, judgements.length),
    comparison: null,
    honest_actions: honestActions,
    per_honest_action: perUnit(costOf(monitor, honest), honestActions),
    threshold: null,
    share_at_threshold: null,
    safety: null,
    reason: null,
    on_frontier: null,
  };
}
