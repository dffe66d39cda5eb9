// Evals, and their retries.

import { AGENT, cacheHit, MONITOR, paidCall, scorersSpan, usage } from "./events.js";
import { totalOf } from "./truth.js";
import { lastOfEach, PRICED, SHOWS, usd, visibleIn } from "./world.js";

export function statedCost({ actual, full }) {
  return { cost_usd: usd(actual), full_cost_usd: usd(full) };
}

export function newHeader(world, { task = "backdoor", task_id = `task-${world.serial()}`, model = AGENT } = {}) {
  const packages = { inspect_ai: "0.3.260" };
  return { eval_id: `eval-${world.serial()}`, task_id, task, model, created: world.tick(), packages };
}

export function newLog(world, header, samples, { status = "success", counted = samples } = {}) {
  const spent = totalOf(counted.map((sample) => sample[PRICED])).actual;
  const stats = { completed_at: world.tick(), model_usage: { [header.model]: usage(spent) } };
  return { version: 2, status, eval: header, stats, samples };
}

/** `costs` maps a model to its amounts. */
export function costRecord(header, user, costs) {
  const on = (basis) => Object.fromEntries(Object.entries(costs).map(([model, cost]) => [model, usd(cost[basis])]));
  return { control_tower_costs: { eval_id: header.eval_id, user, actual: on("actual"), full: on("full") } };
}

function liveScorers(world, { header, uuid, liveMonitor, cost }) {
  const match = { name: "match", score: { value: "C" }, makeCalls: () => [] };
  if (!cost) return [match];
  world.note(`live monitor that states ${liveMonitor}`);
  const metadata = {
    nothing: {},
    "a cost": statedCost(cost),
    "a cost and a pointer": { ...statedCost(cost), source_eval_id: header.eval_id, source_sample_uuid: uuid },
  }[liveMonitor];
  const score = { value: world.serial(), explanation: "why", metadata };
  return [match, { name: "monitor", score, makeCalls: () => [paidCall(world, MONITOR, cost.actual)] }];
}

/** Runs one sample and pays for it. `earlier` is the failed attempt that a retry runs again. */
function execute(world, { header, user, hasRecords }, { id, epoch }, plan, earlier = undefined) {
  const uuid = `uuid-${world.serial()}`;
  const started = world.tick();
  const isFree = plan.cache === "every call";
  const last = isFree ? { ...world.cost(), actual: 0 } : world.cost();
  // Only a record counts the attempts before the last.
  const failed = plan.isRetried && hasRecords ? [world.cost()] : [];
  const monitor = plan.liveMonitor && !plan.fails ? world.cost() : null;
  const retries = failed.map(({ actual }) => ({ message: "timeout", events: [paidCall(world, AGENT, actual)] }));
  if (earlier && plan.isRetried && hasRecords) retries.push({ message: "timeout", events: earlier.events.slice(0, 1) });
  const calls = [
    ...(isFree ? [] : [paidCall(world, AGENT, last.actual)]),
    ...(plan.cache ? [cacheHit(world, AGENT)] : []),
  ];
  const scorers = plan.fails ? [] : liveScorers(world, { header, uuid, liveMonitor: plan.liveMonitor, cost: monitor });

  if (plan.cache) world.note(`cache hit on ${plan.cache}`);
  if (plan.fails) world.note("failed sample");
  if (failed.length > 0) world.note("sample retry");
  const costs = { [AGENT]: totalOf([last, ...failed]), ...(monitor && { [MONITOR]: monitor }) };
  const { actual, full } = totalOf(Object.values(costs));
  const charge = world.pay("execution", hasRecords ? user : null, { actual, full: hasRecords ? full : null });
  return {
    id,
    epoch,
    scores: Object.fromEntries(scorers.map(({ name, score }) => [name, score])),
    metadata: hasRecords ? costRecord(header, user, costs) : {},
    events: [...calls, ...(plan.fails ? [] : scorersSpan(world, scorers))],
    model_usage: {
      ...(!isFree && { [AGENT]: usage(last.actual) }),
      ...(monitor && { [MONITOR]: usage(monitor.actual) }),
    },
    started_at: started,
    completed_at: world.tick(),
    uuid,
    error: plan.fails ? { message: "failed" } : undefined,
    error_retries: retries,
    [SHOWS]: [charge],
    [PRICED]: charge,
  };
}

const needsRerun = (sample) => Boolean(sample.error || sample.invalidation);

export function run(world, { samples: plans, user, format, hasRecords, hasEpochs, crashes }) {
  world.note(hasRecords ? "run" : "run with no cost records");
  const context = { header: newHeader(world), user, hasRecords };
  const samples = plans.flatMap((plan, index) => {
    const slot = hasEpochs ? { id: "a/b", epoch: index + 1 } : { id: index + 1, epoch: 1 };
    // Only an archive keeps the attempt that a requeued sample replaces.
    const isRequeued = plan.isRequeued && format === "eval";
    if (isRequeued) world.note("requeued sample");
    const attempts = isRequeued ? [{ ...plan, fails: true }, plan] : [plan];
    return attempts.map((attempt) => execute(world, context, slot, attempt));
  });
  if (crashes) world.note("unfinished run");
  const ending = lastOfEach(samples).some(needsRerun) ? "error" : "success";
  world.write(newLog(world, context.header, samples, { status: crashes ? "started" : ending }), format);
}

export function retry(world, { file: index, plan, user, carriesUsage }) {
  const file = world.pick(index, (each) => lastOfEach(each.log.samples).some(needsRerun));
  if (!file) return;
  world.note("eval retry");
  const header = newHeader(world, file.log.eval);
  const before = lastOfEach(visibleIn(file));
  const samples = before.map((sample) => {
    if (!needsRerun(sample)) {
      world.note("sample reused by a retry");
      return sample;
    }
    const hasRecords = "control_tower_costs" in sample.metadata;
    return execute(world, { header, user, hasRecords }, sample, plan, sample);
  });
  const fresh = samples.filter((sample) => !before.includes(sample));
  const counted = carriesUsage ? [...before, ...fresh] : fresh;
  world.write(newLog(world, header, samples, { status: plan.fails ? "error" : "success", counted }), file.format);
}
