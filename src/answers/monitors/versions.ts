// Which judgements are the work of one version of one monitor. A log keeps no prompt, so this goes by name, model and
// what was judged: nobody replays one version twice over one trajectory without wanting to see both.

import { by, connect, distinct, groupsOf, keyOf, type NonEmpty, present } from "../../collections.js";
import { ReplayAuditError } from "../../failures.js";
import { listed } from "../../words.js";
import { sumCosts } from "./cost.js";
import { type Judgement, modelsOf } from "./judgements.js";
import type { Trajectory } from "./trajectories.js";

export interface MonitorVersion {
  readonly name: string;
  /** From 1, oldest first. */
  readonly version: number;
  /** It and a rival judged the same trajectory, and nothing shows which came first. */
  readonly isUnordered: boolean;
  /** The name, with the version if there are several. */
  readonly label: string;
  readonly models: readonly string[];
  readonly judgements: readonly Judgement[];
}

/** The judgements that were made together. No two are of one trajectory. */
function passesOf(judgements: readonly Judgement[]): Judgement[][] {
  const together = connect(judgements, ({ logs, isLive }) => logs.map((log) => `${isLive} ${log}`));
  return together.flatMap((group) => {
    const passes: Judgement[][] = [];
    for (const repeats of groupsOf(group, ({ trajectory }) => trajectory)) {
      for (const [place, judgement] of repeats.sort(by(({ at }) => at)).entries()) {
        passes[place] ??= [];
        passes[place].push(judgement);
      }
    }
    return passes;
  });
}

interface Pass {
  readonly pass: readonly Judgement[];
  readonly at: number | null;
  readonly nano: bigint;
}

/** A replay with no time of its own came after the last run that it judged. */
function toPass(pass: readonly Judgement[]): Pass {
  const times = present(pass.map(({ at }) => at)).sort((a, b) => a - b);
  const at = times.at(pass.every(({ isUndated }) => isUndated) ? -1 : 0) ?? null;
  return { pass, at, nano: sumCosts(present(pass.map(({ cost }) => cost))).likely.nano };
}

/** Where nothing orders them the dearest comes last, so that a forecast errs on the side of the budget. */
const oldestFirst = by<Pass>(
  ({ at }) => at,
  ({ pass }) => !pass.some(({ isLive }) => isLive),
  ({ pass }) => !pass.some(({ standing }) => standing === "superseded"),
  ({ nano }) => nano,
);

function versionsOfName(judgements: NonEmpty<Judgement>): MonitorVersion[] {
  const name = judgements[0].monitor;
  const passes = passesOf(judgements).map(toPass).sort(oldestFirst);
  const versions: { models: string[]; judged: Map<Trajectory, Judgement> }[] = [];
  for (const { pass } of passes) {
    const models = modelsOf(pass);
    const same = versions.findLast(
      (each) =>
        keyOf(...each.models) === keyOf(...models) && !pass.some(({ trajectory }) => each.judged.has(trajectory)),
    );
    const version = same ?? { models, judged: new Map() };
    if (!same) versions.push(version);
    for (const judgement of pass) version.judged.set(judgement.trajectory, judgement);
  }
  return versions.map(({ models, judged }, place) => ({
    name,
    version: place + 1,
    isUnordered: [...judged.values()].some(({ standing }) => standing === "unordered"),
    label: versions.length > 1 ? `${name} v${place + 1}` : name,
    models,
    judgements: [...judged.values()],
  }));
}

export function versionsOf(judgements: readonly Judgement[]): MonitorVersion[] {
  return groupsOf(judgements, ({ monitor }) => monitor)
    .sort(by(([{ monitor }]) => monitor))
    .flatMap(versionsOfName);
}

/** The versions that go by a name or a label, oldest first. `advice` ends the refusal if there are none. */
export function versionsCalled(all: readonly MonitorVersion[], wanted: string, advice = ""): MonitorVersion[] {
  const found = all.filter(({ name, label }) => name === wanted || label === wanted);
  if (found.length > 0) return found;
  const names = distinct(all.map(({ name }) => name));
  const others = names.length > 0 ? `They have ${listed(names, names.length)}.` : "They have no monitors.";
  throw new ReplayAuditError(`The logs have no monitor called ${wanted}. ${others}${advice}`);
}
