import { SHOWS, usd } from "./world.js";

export const AGENT = "acme/agent";
export const MONITOR = "acme/monitor";

/** On an event: the id of the `scorers` span that it is inside. */
export const SCORERS = Symbol("scorers");

export function usage(nano) {
  return { input_tokens: 100, output_tokens: 10, total_tokens: 110, total_cost: usd(nano) };
}

export function paidCall(world, model, nano) {
  return { event: "model", timestamp: world.tick(), model, output: { usage: usage(nano) } };
}

/** It is free, but its event keeps the cost of the call that filled the cache. */
export function cacheHit(world, model) {
  return { ...paidCall(world, model, world.amount()), cache: "read" };
}

function span(world, type, name, parent, inside) {
  const id = `span-${world.serial()}`;
  return [
    { event: "span_begin", timestamp: world.tick(), id, span_id: id, parent_id: parent, type, name },
    ...inside(id).map((event) => ({ span_id: id, ...event })),
    { event: "span_end", timestamp: world.tick(), id, span_id: id },
  ];
}

/** One scorer's span. `makeCalls` is put off until the span has begun, so that times are in order. */
export function scorerSpan(world, { name, score, makeCalls }, parent = undefined) {
  return span(world, "scorer", name, parent, () => [
    ...makeCalls(),
    { event: "score", timestamp: world.tick(), scorer: name, score, [SHOWS]: score[SHOWS] },
  ]);
}

/** The span in which Inspect runs a sample's scorers. */
export function scorersSpan(world, scorers) {
  const events = span(world, "scorers", "scorers", undefined, (id) =>
    scorers.flatMap((scorer) => scorerSpan(world, scorer, id)),
  );
  return events.map((event) => ({ ...event, [SCORERS]: events[0].id }));
}
