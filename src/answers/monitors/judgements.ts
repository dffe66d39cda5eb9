// Joins what each monitor said of a trajectory to what it cost.

import type { Books } from "../../books/books.js";
import { conductOf, type Verdicts } from "../../books/conduct.js";
import type { Copy, LogId, Use, Version } from "../../books/rows.js";
import { distinct, groupBy, NONE, remember } from "../../collections.js";
import { UNPRICED } from "../../money/amount.js";
import { standingFinder } from "../order.js";
import type { Standing } from "../schema/lineage.js";
import { type Cost, costOfCharge, costOfUses } from "./cost.js";
import type { Trajectory } from "./trajectories.js";

/** One monitor's one pass over one trajectory, live or replayed. */
export interface Judgement {
  readonly monitor: string;
  readonly trajectory: Trajectory;
  readonly isLive: boolean;
  readonly at: number | null;
  /** `at` is only the time of the run that it judged. */
  readonly isUndated: boolean;
  /** Among the monitor's replays on the trajectory. */
  readonly standing: Standing;
  readonly uses: readonly Use[];
  /** Null if it gave verdicts and no call or amount bears its name. */
  readonly cost: Cost | null;
  /** The logs in which it is the monitor's current word on the trajectory. */
  readonly logs: LogId[];
  /** The first copy that has its verdicts, or else the first that has it at all. */
  copy: Copy | null;
  verdicts: Verdicts | null;
}

function unheld(trajectory: Trajectory, monitor: string): Judgement {
  const at = trajectory.execution.startedAt;
  return {
    monitor,
    trajectory,
    isLive: false,
    at,
    isUndated: false,
    standing: "current",
    uses: NONE,
    cost: null,
    logs: [],
    copy: null,
    verdicts: null,
  };
}

function liveJudgements(books: Books, trajectory: Trajectory): Judgement[] {
  const byMonitor = groupBy(books.chargeOf(trajectory.execution).uses, (use) => use.purpose?.monitor ?? null);
  return [...byMonitor].flatMap(([monitor, uses]) =>
    monitor === null ? [] : [{ ...unheld(trajectory, monitor), isLive: true, uses, cost: costOfUses(uses) }],
  );
}

function replayed(
  books: Books,
  trajectory: Trajectory,
  monitor: string,
  version: Version,
  standing: Standing,
): Judgement {
  const charge = books.chargeOf(version);
  // Where one replay paid for several scores, each has only the amount that it states.
  const isShared = books.versionsOfCharge(charge.id).length > 1;
  const paidBy = isShared ? { amounts: version.amounts, estimated: UNPRICED, uses: NONE } : charge;
  return {
    ...unheld(trajectory, monitor),
    at: charge.at,
    isUndated: charge.isDatedBySubject,
    standing,
    uses: paidBy.uses,
    cost: costOfCharge(paidBy),
  };
}

function judgementsOf(books: Books, trajectory: Trajectory, standingOf: (version: Version) => Standing): Judgement[] {
  const { id } = trajectory.execution;
  const live = liveJudgements(books, trajectory);
  const replays = new Map<number | null, Judgement>();
  for (const version of books.versionsInLineageOf(id)) {
    if (version.monitor !== null && version.judged === id)
      replays.set(version.id, replayed(books, trajectory, version.monitor, version, standingOf(version)));
  }

  const withNoCalls = new Map<string, Judgement>();
  const unpacked = new Map<string | null | undefined, Map<string, Verdicts>>();
  for (const copy of books.copiesOfExecution(id)) {
    const current = new Map(live.map((judgement) => [judgement.monitor, judgement]));
    for (const { version, isCurrent } of books.holdingsOfCopy(copy.id)) {
      const replay = isCurrent ? replays.get(version) : undefined;
      if (replay) current.set(replay.monitor, replay);
    }
    const packed = copy.sample.trajectory?.verdicts;
    for (const [monitor, verdicts] of remember(unpacked, packed, () => conductOf(copy).verdicts(trajectory.actions))) {
      const judgement = remember(current, monitor, () =>
        remember(withNoCalls, JSON.stringify([monitor, verdicts]), () => unheld(trajectory, monitor)),
      );
      if (judgement.verdicts !== null) continue;
      judgement.verdicts = verdicts;
      judgement.copy = copy;
    }
    for (const judgement of current.values()) {
      judgement.copy ??= copy;
      judgement.logs.push(copy.log);
    }
  }
  return [...live, ...replays.values(), ...withNoCalls.values()];
}

export function judgementsOfAll(books: Books, trajectories: readonly Trajectory[]): Judgement[] {
  // No log counts as the current one, so that a version's number is the same whichever logs are asked about.
  const standingOf = standingFinder(books, []);
  return trajectories.flatMap((trajectory) => judgementsOf(books, trajectory, standingOf));
}

export function modelsOf(judgements: readonly Judgement[]): string[] {
  return distinct(judgements.flatMap(({ uses }) => uses.filter((use) => !use.isFee).map((use) => use.model))).sort();
}
