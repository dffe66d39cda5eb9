// Plays random histories and holds the product to the bill that the model kept.

import fc from "fast-check";
import { expect, test } from "vitest";
import { isLong, limits, numRuns, seed, USUAL } from "./length.js";
import { histories, play } from "./model/history.js";
import { EDITS } from "./model/rescoring.js";
import { PLACES } from "./model/world.js";
import { PROPERTIES, prepare } from "./properties.js";

/** How the logs are put to the product, as against what happened to them. */
const choices = fc.record({
  usesEveryLog: fc.boolean(),
  // Rearranged logs and ledger entries reuse the facts already read, or go through bytes, or `record` writes a real
  // ledger. The last two cost more than all the other checks together, so a long run has them in one history of ten.
  depth: fc.noBias(fc.nat(99)).map((draw) => {
    if (isLong) return draw < 90 ? "facts" : draw < 99 ? "bytes" : "disk";
    return draw < 75 ? "bytes" : "disk";
  }),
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
