// A history is plain data, so fast-check can shrink one that fails and print it.

import fc from "fast-check";
import { convert, copy, merge, remove } from "./housekeeping.js";
import { replay } from "./replays.js";
import { EDITS, edit, rescore } from "./rescoring.js";
import { retry, run } from "./runs.js";
import { PLACES, USERS, World } from "./world.js";

const STEPS = { run, retry, replay, rescore, edit, copy, convert, merge, remove };

const record = (fields) => fc.record(fields, { noNullPrototype: true });
const step = (kind, fields) => record({ kind: fc.constant(kind), ...fields });
const oneIn = (times) => fc.constantFrom(...Array.from({ length: times }, (_, index) => index === times - 1));

const file = fc.nat(5);
const only = fc.constantFrom(null, null, 0, 1);
const user = fc.constantFrom(...USERS);
const format = fc.constantFrom("eval", "json");
const place = fc.constantFrom(...PLACES);

const plan = record({
  fails: oneIn(3),
  isRetried: oneIn(4),
  isRequeued: oneIn(5),
  cache: fc.constantFrom(null, null, "one call", "every call"),
  liveMonitor: fc.constantFrom(null, null, null, "nothing", "a cost", "a cost and a pointer"),
});

const runStep = step("run", {
  samples: fc.array(plan, { minLength: 1, maxLength: 2 }),
  user,
  format,
  hasRecords: oneIn(6).map((isRare) => !isRare),
  hasEpochs: oneIn(4),
  crashes: oneIn(12),
});

const replayStep = step("replay", {
  file,
  only,
  user,
  place,
  name: fc.constantFrom("monitor_action", "monitor", "monitor", "audit"),
  pointsAtItself: fc.boolean(),
  hasOwnLog: fc.boolean(),
  keepsHistory: fc.boolean(),
  hasTwoMonitors: oneIn(5),
  price: fc.constantFrom("new", "new", "new", "new", "cached", "same as the last"),
  events: fc.constantFrom("no events", "no events", "no events", "a span", "a span", "calls outside a span"),
});

const rescoreStep = step("rescore", {
  file,
  place,
  name: fc.constantFrom("judge", "match", "monitor"),
  overwrites: oneIn(3),
  statesCost: oneIn(4),
  hasCacheHit: oneIn(3),
});

const weighted = (weight, arbitrary) => ({ weight, arbitrary });
const laterStep = fc.oneof(
  weighted(1, runStep),
  weighted(2, step("retry", { file, plan, user, carriesUsage: fc.boolean() })),
  weighted(6, replayStep),
  weighted(2, rescoreStep),
  weighted(2, step("edit", { file, only, place, score: fc.nat(2), change: fc.constantFrom(...EDITS) })),
  weighted(1, step("copy", { file, only, place: fc.constantFrom(...PLACES.slice(0, 2)) })),
  weighted(1, step("convert", { file })),
  weighted(1, step("merge", { file, other: file, format, isCareless: oneIn(3) })),
  weighted(3, step("remove", { file })),
);

export const histories = record({
  /** Seeds the amounts. Shrinking it would only make a failure harder to follow. */
  seed: fc.noShrink(fc.noBias(fc.integer({ min: 1, max: 2_147_483_646 }))),
  first: runStep,
  steps: fc.array(laterStep, { maxLength: 9 }),
});

export function play({ seed, first, steps }) {
  const world = new World(seed);
  for (const each of [first, ...steps]) {
    STEPS[each.kind](world, each);
    world.wait();
  }
  return world;
}
