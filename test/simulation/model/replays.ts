// Monitor replays, under both readings of the pointer.

import { MONITOR, paidCall, scorerSpan, usage } from "./events.js";
import { costRecord, newHeader, newLog, statedCost } from "./runs.js";
import { canBeScored, chosen, hasAddedScores, STAYS_UNSCORED, withHistory } from "./scores.js";
import { totalOf } from "./truth.js";
import { PRICED, SHOWS, visibleIn } from "./world.js";

/** A history reads a like cost as a corrected verdict unless the pointer changed too, so such a replay costs anew. */
function costOf(world, { price, keepsHistory, pointsAtItself }) {
  if (price === "same as the last" && world.lastReplayCost && (pointsAtItself || !keepsHistory)) {
    world.note("replays of the same cost");
    return world.lastReplayCost;
  }
  if (price === "cached") world.note("replay served from the cache");
  world.lastReplayCost = price === "cached" ? { ...world.cost(), actual: 0 } : world.cost();
  return world.lastReplayCost;
}

function ownExecution(world, { header, user, pointsAtItself }, host, charges) {
  const cost = totalOf(charges);
  return {
    id: host.id,
    epoch: host.epoch,
    scores: {},
    metadata: costRecord(header, user, { [MONITOR]: cost }),
    events: [],
    model_usage: { [MONITOR]: usage(cost.actual) },
    started_at: world.tick(),
    completed_at: world.tick(),
    uuid: `uuid-${world.serial()}`,
    [SHOWS]: charges,
    [PRICED]: cost,
    // With no pointer to it, it is known only by its amount and by its having no added score.
    [STAYS_UNSCORED]: !pointsAtItself,
  };
}

function replace(world, before, score, keepsHistory) {
  if (!before) return score;
  // In a history, a cost that follows a paid score which stated none reads as that score's cost, filled in.
  const hasHistory = keepsHistory && before[PRICED]?.full !== null;
  world.note(hasHistory ? "score replaced with history" : "score replaced without history");
  if (!before[SHOWS]?.length) world.note("replay under the name of a live monitor");
  return hasHistory ? withHistory(before, score) : score;
}

function eventsOf(world, style, name, score) {
  if (style === "no events") return [];
  world.note(`replay with ${style}`);
  const { actual } = score[PRICED];
  if (style === "a span")
    return scorerSpan(world, { name, score, makeCalls: () => [paidCall(world, MONITOR, actual)] });
  return [{ ...paidCall(world, MONITOR, actual), [PRICED]: { actual, full: null } }];
}

function judge(world, step, host, names) {
  const { pointsAtItself, hasOwnLog, user, header, hostEvalId } = step;
  const unloggedOwner = pointsAtItself ? null : host[SHOWS][0].owner;
  const charges = names.map(() => world.pay("replay", hasOwnLog ? user : unloggedOwner, costOf(world, step)));
  const own = ownExecution(world, step, host, charges);
  const pointer = pointsAtItself
    ? { source_eval_id: header.eval_id, source_sample_uuid: own.uuid }
    : { source_eval_id: host.metadata.control_tower_costs?.eval_id ?? hostEvalId, source_sample_uuid: host.uuid };

  const judged = { ...host, scores: { ...host.scores }, events: [...host.events] };
  for (const [index, name] of names.entries()) {
    const charge = charges[index];
    const metadata = { ...pointer, ...statedCost(charge) };
    const score = { value: world.serial(), explanation: "why", metadata, [SHOWS]: [charge], [PRICED]: charge };
    judged.scores[name] = replace(world, host.scores[name], score, step.keepsHistory);
    judged.events.push(...eventsOf(world, step.events, name, score));
  }
  return { judged, own };
}

export function replay(world, step) {
  const { pointsAtItself, hasOwnLog, name } = step;
  const file = world.pick(step.file, (each) => visibleIn(each).some(canBeScored));
  if (!file) return;
  const samples = visibleIn(file);
  const hosts = chosen([...new Set(samples.filter(canBeScored))], step.only);
  world.note(
    `replay that points at ${pointsAtItself ? "itself" : "its host"}, ${hasOwnLog ? "with" : "without"} a log`,
  );

  // With no pointer to it, one execution is matched to two scores only through a log that has just those two.
  const isMatchedBySum = step.hasTwoMonitors && hasOwnLog && !pointsAtItself;
  const hasTwo = step.hasTwoMonitors && !(isMatchedBySum && hosts.some(hasAddedScores));
  if (hasTwo) world.note("replay of two monitors");
  const header = newHeader(world, { task: "replay", model: MONITOR });
  // Another replay at the cost of one of the two would fit that execution's scores as well as its own.
  const isSum = hasTwo && isMatchedBySum;
  const context = { ...step, price: isSum ? "new" : step.price, header, hostEvalId: file.log.eval.eval_id };
  const results = new Map(hosts.map((host) => [host, judge(world, context, host, hasTwo ? [name, "second"] : [name])]));

  if (hasOwnLog) {
    const executions = [...results.values()].map(({ own }) => own);
    world.write(newLog(world, header, executions), file.format);
  }
  const copy = world.save(
    file,
    samples.map((sample) => results.get(sample)?.judged ?? sample),
    step.place,
  );
  // Only the copy ties a replay's own log to a sum of scores, or to calls outside a span.
  copy.isNeeded = isSum || (hasOwnLog && step.events === "calls outside a span");
  if (isSum) world.lastReplayCost = null;
}
