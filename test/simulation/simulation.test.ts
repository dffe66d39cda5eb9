// Plays random histories and holds the product to the bill that the model kept.
// SIMULATION_HISTORIES and SIMULATION_SEED choose a longer or a different run, which then has no time limit.

import fc from "fast-check";
import { expect, test } from "vitest";
import { histories, play } from "./model/history.js";
import { EDITS } from "./model/rescoring.js";
import { PLACES } from "./model/world.js";
import { PROPERTIES, prepare } from "./properties.js";

const USUAL = { numRuns: 400, seed: 1 };

function wholeNumber(name, fallback, least) {
  const value = Number(process.env[name] || fallback);
  if (!Number.isSafeInteger(value) || value < least) throw new Error(`${name} must be a whole number from ${least}.`);
  return value;
}

const numRuns = wholeNumber("SIMULATION_HISTORIES", USUAL.numRuns, 1);
const seed = wholeNumber("SIMULATION_SEED", USUAL.seed, 0);
const limits = process.env.SIMULATION_HISTORIES || process.env.SIMULATION_SEED ? { timeout: 0 } : {};

/** A ledger on disk costs more than all the other checks together, so a long run mostly keeps its entries in memory. */
const ONE_ON_DISK_IN = numRuns > USUAL.numRuns ? 50 : 2;

/** How the logs are put to the product, as against what happened to them. */
const choices = fc.record({
  usesEveryLog: fc.boolean(),
  usesDisk: fc.noBias(fc.nat(ONE_ON_DISK_IN - 1)).map((draw) => draw === ONE_ON_DISK_IN - 1),
  question: fc.record({
    log: fc.nat(20),
    other: fc.nat(20),
    basis: fc.constantFrom("actual", "full"),
    by: fc.constantFrom(undefined, "sample", "model"),
  }),
  arrangement: fc.array(
    fc.record({ rank: fc.nat(9), isConverted: fc.boolean(), isDoubled: fc.constantFrom(false, false, false, true) }),
    { minLength: 1, maxLength: 6 },
  ),
});

test(`the reports agree with the true bill in ${numRuns} histories from seed ${seed}`, limits, async () => {
  const holds = async (history, chosen) => {
    const trial = await prepare(play(history), chosen);
    for (const property of PROPERTIES) await property(trial);
  };
  await fc.assert(fc.asyncProperty(histories, choices, holds), { numRuns, seed });
});

const KINDS = [
  "run",
  "run with no cost records",
  "unfinished run",
  "failed sample",
  "sample retry",
  "requeued sample",
  "eval retry",
  "sample reused by a retry",
  "cache hit on one call",
  "cache hit on every call",
  "live monitor that states nothing",
  "live monitor that states a cost",
  "live monitor that states a cost and a pointer",
  "replay that points at its host, with a log",
  "replay that points at its host, without a log",
  "replay that points at itself, with a log",
  "replay that points at itself, without a log",
  "replay of two monitors",
  "replay served from the cache",
  "replay under the name of a live monitor",
  "replay with a span",
  "replay with calls outside a span",
  "replays of the same cost",
  "score replaced with history",
  "score replaced without history",
  "rescoring that appends",
  "rescoring that overwrites",
  "rescoring that states its cost",
  "rescoring priced by its calls",
  ...EDITS,
  ...PLACES,
  "plain copy",
  "filtered copy",
  "conversion to .eval",
  "conversion to .json",
  "merge",
  "merge with repeats",
  "deletion",
];

test("the usual histories hold every kind of step, several times over", () => {
  const worlds = fc.sample(fc.tuple(histories, choices), USUAL).map(([history]) => play(history));
  const isRare = (kind) => worlds.filter((world) => world.happened.has(kind)).length < 5;
  expect(KINDS.filter(isRare)).toEqual([]);
  expect(new Set(worlds.flatMap((world) => [...world.happened]))).toEqual(new Set(KINDS));
});
