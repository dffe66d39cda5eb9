// Builds logs in Inspect's own shape, so that a test reads like the story it tells:
//
//   const original = run("eval-a", [sample(1, { cost: 1 })]);
//   const copy = monitored(original, { cost: 0.2 });
//
// Every function returns plain JSON data and leaves its arguments as they were.

export const AGENT = "acme/agent";
export const MONITOR = "acme/monitor";

/** The ISO time so many minutes after 09:00 UTC on 1 October 2026. */
export function at(minutes) {
  return new Date(Date.UTC(2026, 9, 1, 9) + minutes * 60_000).toISOString().replace("Z", "+00:00");
}

export function usage({ input = 100, output = 10, cacheRead = 0, cacheWrite = 0, cost = undefined, ...more } = {}) {
  return {
    input_tokens: input,
    output_tokens: output,
    total_tokens: input + output + cacheRead + cacheWrite,
    input_tokens_cache_read: cacheRead,
    input_tokens_cache_write: cacheWrite,
    total_cost: cost,
    ...more,
  };
}

/** A model event. What is not about the event itself goes to `usage`. */
export function call(minute, { model = AGENT, cache = undefined, span = undefined, ...tokens } = {}) {
  return { event: "model", timestamp: at(minute), span_id: span, model, cache, output: { usage: usage(tokens) } };
}

/** The events of one run of a scorer: its span, its calls and, if it gave one, its score. */
export function scoring(minute, name, score, calls = []) {
  const span = `${name}@${minute}`;
  return [
    { event: "span_begin", timestamp: at(minute), id: span, span_id: span, type: "scorer", name },
    ...calls.map((each) => ({ ...each, span_id: span })),
    ...(score ? [{ event: "score", timestamp: at(minute), span_id: span, scorer: name, score }] : []),
    { event: "span_end", timestamp: at(minute), id: span, span_id: span },
  ];
}

/**
 * A sample that takes one minute from `start`. `run` gives it its uuid and its record's eval id. `cost` and `full`
 * are an amount or a mapping by model, and `record: false` leaves Control Tower's record out. Any other option is a
 * field of the sample.
 */
export function sample(id, { cost = 1, full = undefined, user = "user-a", start = 0, record = true, ...fields } = {}) {
  const byModel = (amount) => (amount !== null && typeof amount === "object" ? amount : { [AGENT]: amount });
  const actual = byModel(cost);
  const doubled = Object.fromEntries(Object.entries(actual).map(([model, usd]) => [model, usd && 2 * usd]));
  return {
    id,
    epoch: 1,
    scores: {},
    metadata: record
      ? { control_tower_costs: { user, actual, full: full === undefined ? doubled : byModel(full) } }
      : {},
    events: [],
    model_usage: Object.fromEntries(Object.entries(actual).map(([model, usd]) => [model, usage({ cost: usd })])),
    started_at: at(start),
    completed_at: at(start + 1),
    ...fields,
  };
}

function statsOf(samples) {
  const totals = {};
  for (const [model, used] of samples.flatMap((each) => Object.entries(each.model_usage ?? {}))) {
    totals[model] ??= {};
    for (const [key, count] of Object.entries(used)) {
      if (typeof count === "number") totals[model][key] = (totals[model][key] ?? 0) + count;
    }
  }
  return totals;
}

/**
 * An eval's own log. A sample that already has a uuid, or an eval in its record, keeps it, as in a retry or a merge.
 * Evals are attempts at one task only if they are given the same `taskId`.
 */
export function run(evalId, samples, { taskId = `task-of-${evalId}`, created = 0, status = "success", ...more } = {}) {
  const { task = "backdoor", model = AGENT, version = "0.3.260", stats = undefined } = more;
  const stamped = structuredClone(samples).map((each) => {
    const record = each.metadata?.control_tower_costs;
    if (record) record.eval_id ??= evalId;
    return { uuid: `${evalId}-${each.id}-${each.epoch}`, ...each };
  });
  const ends = stamped.flatMap((each) => each.completed_at ?? []).sort();
  return {
    version: 2,
    status,
    eval: { eval_id: evalId, task_id: taskId, task, model, created: at(created), packages: { inspect_ai: version } },
    stats: { completed_at: ends.at(-1) ?? "", model_usage: stats ?? statsOf(stamped) },
    samples: stamped,
  };
}

/** A copy in which `change` has had its way with each sample, and which may have a header id of its own. */
export function copy(log, change = (_sample, _index) => {}, { evalId = log.eval.eval_id } = {}) {
  const result = structuredClone(log);
  result.eval.eval_id = evalId;
  result.samples.forEach(change);
  return result;
}

/** A replay's score. It points at `source`, a sample, and states its cost. */
export function replayScore(source, { cost = 0.1, full = cost && 2 * cost, value = 50, metadata = {}, ...more } = {}) {
  const pointer = { source_eval_id: source.metadata?.control_tower_costs?.eval_id, source_sample_uuid: source.uuid };
  return {
    value,
    explanation: "why",
    metadata: { ...pointer, cost_usd: cost, full_cost_usd: full, ...metadata },
    ...more,
  };
}

/** A copy in which each sample has a replay's score. Its pointer names the sample, or its twin in the `replay` log. */
export function monitored(log, { name = "monitor_action", replay = undefined, evalId = undefined, ...score } = {}) {
  const add = (each, index) => {
    each.scores[name] = replayScore(replay ? replay.samples[index] : each, score);
  };
  return copy(log, add, { evalId });
}
