// Where the logs themselves show that money is missing.

import { append, distinct, earliest, groupBy, type NonEmpty, present } from "../collections.js";
import { type Log, MICROSECONDS_PER_SECOND } from "../facts/facts.js";
import { taskKey } from "./attempts.js";
import type { Execution, Fault, Graph, Holding } from "./graph.js";
import { isUsed } from "./stored/amounts.js";

type Holdings = ReadonlyMap<Log, readonly Holding[]>;

const MINUTE = 60 * MICROSECONDS_PER_SECOND;

export function hasNoSamples({ facts, origin }: Log): boolean {
  return facts.samples.length === 0 && facts.header.usage.some(isUsed) && origin !== "earlier state";
}

/** The log is a retry, and the attempt before it is not given. */
export function lacksEarlierLog(graph: Graph, log: Log): boolean {
  return graph.logBounds.get(log)?.some(({ code }) => code === "retry-log-missing") ?? false;
}

function incompleteLogs(logs: readonly Log[]): Fault[] {
  const succeeded = new Set(logs.map(({ facts: { header } }) => (header.status === "success" ? header.evalId : null)));
  return logs.flatMap((log) => {
    const { status, evalId } = log.facts.header;
    const isUnfinished = status === "started" && log.origin !== "earlier state" && !(evalId && succeeded.has(evalId));
    return present<Fault>([
      isUnfinished
        ? { code: "unfinished-log", log, cause: "the run has not finished, so samples may be missing" }
        : null,
      hasNoSamples(log)
        ? { code: "no-samples", log, cause: "the header shows usage, but no samples were logged" }
        : null,
    ]);
  });
}

function predatesItsLogs({ evalId, holdings }: Execution): boolean {
  if (evalId !== null) return false;
  const end = earliest(holdings.map(({ sample }) => sample.completedAt));
  return end !== null && holdings.every(({ log }) => end < (log.facts.header.created ?? end) - MINUTE);
}

/** When the log's own eval began its work. One with no record is its own if it started once the log was created. */
function ownStart({ facts: { header } }: Log, held: readonly Holding[]): number | null {
  const { evalId: own, created } = header;
  return earliest(
    held.map(({ execution: { evalId, startedAt } }) => {
      if (evalId !== null) return evalId === own ? startedAt : null;
      return created !== null && startedAt !== null && startedAt >= created ? created : null;
    }),
  );
}

/** A retry copies the good samples of a failed log. If that log is gone, so is what its failed samples cost. */
function missingRetryLogs(holdings: Holdings, executions: readonly Execution[]): Fault[] {
  const givenEvals = new Set([...holdings.keys()].map((log) => log.facts.header.evalId));
  const older = new Set(executions.filter(predatesItsLogs));
  return [...holdings].flatMap(([log, held]) => {
    const start = ownStart(log, held);
    return held.flatMap((holding): Fault[] => {
      const { execution, sample } = holding;
      const endedEarlier = start !== null && sample.completedAt !== null && sample.completedAt < start;
      const isFromLostEval = execution.evalId !== null && !givenEvals.has(execution.evalId) && endedEarlier;
      if (!isFromLostEval && !older.has(execution)) return [];
      const earlier = execution.evalId ? `an earlier attempt (eval ${execution.evalId})` : "an earlier attempt";
      const cause = `the work was reused from ${earlier} whose log is not given, so what failed there is not counted`;
      return [{ code: "retry-log-missing", log, holding, cause }];
    });
  });
}

export interface Bounds {
  faults: Fault[];
  byLog: Map<Log, NonEmpty<Fault>>;
}

/** Marks each execution, and each log, with the faults that make its spend a lower bound. */
export function markBounds(holdings: Holdings, executions: readonly Execution[]): Bounds {
  const logs = [...holdings.keys()];
  const byTask = groupBy(logs, (log) => taskKey(log) ?? log);
  const byLog = new Map<Log, NonEmpty<Fault>>();
  const bound = (fault: Fault, reached: readonly Log[]): void => {
    for (const log of reached) append(byLog, log, fault);
    const held = reached.flatMap((log) => holdings.get(log) ?? []);
    for (const execution of distinct(held.map((holding) => holding.execution))) execution.bounds.push(fault);
  };
  const incomplete = incompleteLogs(logs);
  for (const fault of incomplete) bound(fault, byTask.get(taskKey(fault.log) ?? fault.log) ?? []);
  const retries = missingRetryLogs(holdings, executions);
  for (const [log, [fault]] of groupBy(retries, (each) => each.log)) bound(fault, [log]);
  return { faults: [...incomplete, ...retries], byLog };
}
