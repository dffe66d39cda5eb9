// What the steps that change scores have in common.

import { SHOWS } from "./world.js";

/** On a replay's own execution that the rules would take for an ordinary one, and count again, if it had a score. */
export const STAYS_UNSCORED = Symbol("stays unscored");

export const canBeScored = (sample) => !sample[STAYS_UNSCORED];

export function hasAddedScores(sample) {
  return [...Object.values(sample.scores), ...sample.events].some((part) => part[SHOWS]?.length > 0);
}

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
