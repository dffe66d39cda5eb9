// `inspect score`, and edits by hand.

import { cacheHit, MONITOR, paidCall, SCORERS, scorersSpan } from "./events.js";
import { statedCost } from "./runs.js";
import { canBeScored, chosen, withHistory } from "./scores.js";
import { PRICED, SHOWS, visibleIn } from "./world.js";

function freeName(scores, name) {
  let suffix = 0;
  while (`${name}${suffix || ""}` in scores) suffix += 1;
  return `${name}${suffix || ""}`;
}

/** The new span takes the place of the last one, so events are no longer in order of time. */
function overwriteLastSpan(events, span) {
  const last = events.findLast((event) => event[SCORERS])?.[SCORERS];
  if (!last) return [...events, ...span];
  const start = events.findIndex((event) => event[SCORERS] === last);
  return [...events.slice(0, start), ...span, ...events.slice(start).filter((event) => event[SCORERS] !== last)];
}

function rescoreSample(world, sample, { name: wanted, overwrites, statesCost, hasCacheHit }) {
  const name = overwrites ? wanted : freeName(sample.scores, wanted);
  const { actual, full } = world.cost();
  const charge = world.pay("rescore", sample[SHOWS][0].owner, { actual, full: statesCost ? full : null });
  // The verdict never varies, so only its span or its cost tells one rescoring from the next.
  const score = { value: "C", metadata: statesCost ? statedCost(charge) : {}, [SHOWS]: [charge], [PRICED]: charge };
  const makeCalls = () => [
    paidCall(world, MONITOR, 50_000),
    ...(hasCacheHit ? [cacheHit(world, MONITOR)] : []),
    paidCall(world, MONITOR, actual - 50_000),
  ];
  const span = scorersSpan(world, [{ name, score, makeCalls }]);
  return overwrites
    ? { ...sample, scores: { [name]: score }, events: overwriteLastSpan(sample.events, span) }
    : { ...sample, scores: { ...sample.scores, [name]: score }, events: [...sample.events, ...span] };
}

export function rescore(world, step) {
  const file = world.pick(step.file, (each) => visibleIn(each).every(canBeScored));
  if (!file) return;
  world.note(step.overwrites ? "rescoring that overwrites" : "rescoring that appends");
  world.note(step.statesCost ? "rescoring that states its cost" : "rescoring priced by its calls");
  world.save(
    file,
    visibleIn(file).map((sample) => rescoreSample(world, sample, step)),
    step.place,
  );
}

const CHANGES = {
  "corrected verdict": (world) => ({ value: world.serial() }),
  "reworded explanation": (world) => ({ explanation: `reason ${world.serial()}` }),
  "stripped metadata": () => ({ metadata: { reviewed: true } }),
};
export const EDITS = [...Object.keys(CHANGES), "invalidated sample"];

function editSample(world, sample, { change, score: index }) {
  const names = Object.keys(sample.scores);
  if (change === "invalidated sample") return { ...sample, invalidation: { reason: "flaky" } };
  if (names.length === 0) return sample;
  const name = names.at(-1 - (index % names.length));
  const score = withHistory(sample.scores[name], CHANGES[change](world));
  const event = { event: "score_edit", timestamp: world.tick(), score_name: name, edit: score.history.at(-1) };
  return { ...sample, scores: { ...sample.scores, [name]: score }, events: [...sample.events, event] };
}

/** An edit calls no model, so the bill stays as it is. */
export function edit(world, step) {
  const file = world.pick(step.file);
  const before = visibleIn(file);
  const targets = chosen(before, step.only);
  const samples = before.map((sample) => (targets.includes(sample) ? editSample(world, sample, step) : sample));
  if (samples.every((sample) => before.includes(sample))) return;
  world.note(step.change);
  world.save(file, samples, step.place);
}
