// What the steps that change scores have in common.

import { SHOWS } from "./world.js";

/** On a sample: it is the replay's own execution behind scores that point at the sample that they judged. */
export const UNNAMED_REPLAY = Symbol("unnamed replay");

/**
 * The rules know such an execution only by its amount and by its having no added score. One that is scored in turn
 * is by definition an ordinary execution, so no step scores it.
 */
export const canBeScored = (sample) => !sample[UNNAMED_REPLAY];

/** `change` holds any of value, explanation and metadata. The score's past stays in its history. */
export function withHistory(score, change) {
  const { value, explanation, metadata, history = [{ value, explanation, metadata }] } = score;
  const edit = { value: "UNCHANGED", answer: "UNCHANGED", explanation: "UNCHANGED", metadata: "UNCHANGED", ...change };
  const shown = [...(score[SHOWS] ?? []), ...(change[SHOWS] ?? [])];
  return { ...score, ...change, history: [...history, edit], [SHOWS]: shown };
}

/** Every sample, or with an index, that one alone. */
export function chosen(samples, only) {
  return only === null ? samples : [samples[only % samples.length]];
}
