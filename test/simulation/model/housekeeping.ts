// Steps that move files about and pay for nothing.

import { newHeader } from "./runs.js";
import { chosen, hasAddedScores, STAYS_UNSCORED } from "./scores.js";
import { lastOfEach, SHOWS, visibleIn } from "./world.js";

export function copy(world, { file: index, only, place }) {
  const file = world.pick(index);
  const samples = only === null ? file.log.samples : chosen(visibleIn(file), only);
  world.note(samples.length < visibleIn(file).length ? "filtered copy" : "plain copy");
  world.save(file, samples, place);
}

/** Hidden members do not survive it. */
export function convert(world, { file: index }) {
  const file = world.pick(index);
  const format = file.format === "eval" ? "json" : "eval";
  world.note(`conversion to .${format}`);
  world.write({ ...file.log, samples: visibleIn(file) }, format);
}

// A pointer to a scored sample in the same log is `wrong-source`, so a replay's execution is merged only unscored.
const isReplay = (sample) => sample[SHOWS][0].kind === "replay";
const canBeMerged = (file) => !visibleIn(file).some((sample) => isReplay(sample) && hasAddedScores(sample));
const asMerged = (sample) => (isReplay(sample) ? { ...sample, [STAYS_UNSCORED]: true } : sample);

/** The header is new, and its `stats` are one shard's. A careless merge keeps both samples of one id and epoch. */
export function merge(world, { file: index, other, format, isCareless }) {
  const first = world.pick(index, canBeMerged);
  const second = world.pick(other, (file) => file !== first && canBeMerged(file));
  if (!second) return;
  const all = [...visibleIn(first), ...visibleIn(second)].map(asMerged);
  const samples = isCareless ? all : lastOfEach(all);
  world.note(samples.length > lastOfEach(all).length ? "merge with repeats" : "merge");
  world.write({ ...first.log, status: "success", eval: newHeader(world, { model: "none/none" }), samples }, format);
}

export function remove(world, { file: index }) {
  const file = world.pick(index, (each) => !each.isNeeded);
  if (!file || world.surviving.length === 1) return;
  world.note("deletion");
  file.isGone = true;
}
