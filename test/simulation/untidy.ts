// Copies that careless hands have edited. Values come from short lists, so that they often coincide.

import fc from "fast-check";
import { at, call, replayScore, run, sample, scoring } from "../support/logs.js";

const oneOf = fc.constantFrom;
const usd = oneOf(0.1, 0.2, 0.3, 0, null);

const state = fc.record({
  value: oneOf(1, 2),
  cost: fc.option(usd, { nil: undefined, freq: 3 }),
  pointer: oneOf("host", "host", "none", "a-1-1", "a-2-1", "r-1-1", "lost-1-1"),
});

function scoreOn(host, { value, cost, pointer }) {
  const [evalId, uuid] = { host: ["a", host.uuid], none: [] }[pointer] ?? [pointer.split("-")[0], pointer];
  const metadata = {
    source_eval_id: evalId,
    source_sample_uuid: uuid,
    cost_usd: cost,
    full_cost_usd: cost && 2 * cost,
  };
  return replayScore(host, { value, metadata });
}

const callsAt = (minute, cost) => [call(minute, { cost: cost ?? undefined })];
const recordOf = (host) => host.metadata.control_tower_costs ?? {};

/** Each changes one sample, or its log, in place. */
const EDITS = {
  score: ({ host, name, score }) => Object.assign(host.scores, { [name]: score }),
  "score with a history": ({ host, name, score }) => {
    const before = host.scores[name] ?? score;
    host.scores[name] = { ...score, history: [...(before.history ?? [before]), score] };
  },
  "score with a span": ({ host, name, score, minute, cost }) => {
    host.scores[name] = score;
    host.events.push(...scoring(minute, name, score, callsAt(minute, cost)));
  },
  "span alone": ({ host, name, minute, cost }) =>
    host.events.push(...scoring(minute, name, null, callsAt(minute, cost))),
  "event alone": ({ host, name, score, minute, cost }) =>
    host.events.push({ event: "score", timestamp: at(minute), scorer: cost ? name : undefined, score }),
  "call alone": ({ host, minute, cost }) => host.events.push(...callsAt(minute, cost)),
  "lost score": ({ host, name }) => delete host.scores[name],
  "lost history": ({ host, name }) => delete host.scores[name]?.history,
  "lost events": ({ host }) => Object.assign(host, { events: [] }),
  "lost record": ({ host }) => Object.assign(host, { metadata: {} }),
  "lost uuid": ({ host }) => delete host.uuid,
  "lost sample": ({ log, host }) => log.samples.length > 1 && log.samples.splice(log.samples.indexOf(host), 1),
  "other uuid": ({ host }) => Object.assign(host, { uuid: "new" }),
  "other cost": ({ host, cost }) => Object.assign(recordOf(host), { actual: { x: cost } }),
  "other user": ({ host }) => Object.assign(recordOf(host), { user: "user-z" }),
  "other header": ({ log }) => Object.assign(log.eval, { eval_id: "b" }),
  repeat: ({ log, host }) => log.samples.push(structuredClone(host)),
};

const kinds = Object.keys(EDITS);
const edit = fc.record({
  kind: fc.oneof(oneOf(...kinds.slice(0, 3)), oneOf(...kinds)),
  place: fc.nat(1),
  name: oneOf("monitor", "monitor", "judge"),
  state,
  minute: oneOf(30, 40, 0.5),
  cost: usd,
});

function edited(source, edits) {
  const log = structuredClone(source);
  for (const { kind, place, state: chosen, ...rest } of edits) {
    const host = log.samples[place % log.samples.length];
    EDITS[kind]({ log, host, score: scoreOn(host, chosen), ...rest });
  }
  return log;
}

/** One to four copies, each of an earlier log, beside any of the run's own log and a replay's. */
export const untidyLogs = fc
  .record({
    copies: fc.array(fc.record({ from: fc.nat(3), edits: fc.array(edit, { maxLength: 4 }) }), {
      minLength: 1,
      maxLength: 4,
    }),
    replayCost: usd,
    given: fc.subarray(["original", "replay"]),
  })
  .map(({ copies, replayCost, given }) => {
    const original = run("a", [sample(1), sample(2, { cost: 2, user: "user-b" })]);
    const replay = run("r", [sample(1, { cost: replayCost, start: 30, user: "user-c" })], { created: 30 });
    const made = [original];
    for (const { from, edits } of copies) made.push(edited(made[from % made.length], edits));
    return [...given.map((name) => ({ original, replay })[name]), ...made.slice(1)];
  });
