// What a score's pointer names. Control Tower's documentation allows two readings, so both are tried.

import { append, type NonEmpty } from "../../collections.js";
import type { Uuid } from "../../facts/facts.js";
import type { Execution, Holding, Pointer } from "../graph.js";

export type Target =
  /** The sample that carries the score, which is the one that was judged. */
  | { readonly kind: "host"; readonly judged: Execution }
  /** Another trajectory. If no log holds it, the score stays with its host. */
  | { readonly kind: "other sample"; readonly judged: Execution; readonly missing: Uuid | null }
  /** The replay's own execution, which may not be given. */
  | {
      readonly kind: "replay";
      readonly judged: Execution;
      readonly pointer: Pointer;
      readonly replay: Execution | null;
    };

export type PointerResolver = (host: Holding, pointer: Pointer | null) => Target;

/** Each uuid's executions, earliest first. */
export function executionsByUuid(executions: readonly Execution[]): Map<Uuid, NonEmpty<Execution>> {
  const byUuid = new Map<Uuid, NonEmpty<Execution>>();
  for (const execution of executions) for (const uuid of execution.uuids) append(byUuid, uuid, execution);
  return byUuid;
}

export function startedBefore(a: Execution, b: Execution): boolean {
  return a.startedAt !== null && b.startedAt !== null && a.startedAt < b.startedAt;
}

/** With no record, only the headers of the logs that hold an execution say which eval it is from. */
export function isFromEval(execution: Execution, evalId: string | null): boolean {
  if (evalId === null || execution.evalId !== null) return evalId !== null && execution.evalId === evalId;
  return execution.holdings.some(({ log }) => log.facts.header.evalId === evalId);
}

export function pointerResolver(byUuid: ReadonlyMap<Uuid, NonEmpty<Execution>>): PointerResolver {
  return (host, pointer) => {
    const own = host.execution;
    if (!pointer?.uuid || own.uuids.has(pointer.uuid)) return { kind: "host", judged: own };
    const candidates = byUuid.get(pointer.uuid);
    const named = candidates?.find(({ evalId }) => evalId === pointer.evalId) ?? candidates?.[0] ?? null;
    const hostEval = own.evalId ?? host.log.facts.header.evalId;
    const isTrajectory =
      (hostEval !== null && pointer.evalId === hostEval) ||
      (named !== null &&
        (isFromEval(named, hostEval) ||
          startedBefore(named, own) ||
          // In a merge, a monitored sample of another shard is no replay, whenever it started.
          named.holdings.some(({ log, scores }) => log === host.log && scores.length > 0)));
    if (isTrajectory) return { kind: "other sample", judged: named ?? own, missing: named ? null : pointer.uuid };
    return { kind: "replay", judged: own, pointer, replay: named };
  };
}
