// What a score's pointer names: the judged sample, or the replay's own. Control Tower's documentation allows either.

import type { Pointer } from "../../claims/claims.js";
import { append, type NonEmpty } from "../../collections.js";
import type { Uuid } from "../../facts/facts.js";
import { type ClaimedCopy, sampleIndex } from "../identity.js";
import { mayBeReplay, type Settled, sampleKey } from "../settle.js";

export type Target =
  /** The sample that carries the score, which is the one that was judged. */
  | { readonly kind: "host"; readonly judged: Settled }
  /** Another trajectory. If no log holds it, the score stays with its host. */
  | { readonly kind: "other sample"; readonly judged: Settled; readonly missing: Uuid | null }
  /** The replay's own execution, which may not be given. */
  | { readonly kind: "replay"; readonly judged: Settled; readonly pointer: Pointer; readonly replay: Settled | null };

export type Follow = (host: Settled, copy: ClaimedCopy, pointer: Pointer | null) => Target;

export function startedBefore(a: Settled, b: Settled): boolean {
  return a.startedAt !== null && b.startedAt !== null && a.startedAt < b.startedAt;
}

/** Where the sample does not name its eval, the headers of the logs that hold it do. */
export function isFromEval(execution: Settled, evalId: string | null): boolean {
  if (evalId === null || execution.evalId !== null) return evalId !== null && execution.evalId === evalId;
  return execution.copies.some(({ file }) => file.header.evalId === evalId);
}

/** A conversion gives a sample a new id, which is made from the old one. */
function isOtherSample(named: Settled, host: Settled): boolean {
  if (host.witness.claims.rebuiltFrom === null) return sampleKey(named) !== sampleKey(host);
  return sampleIndex([host], (each) => each)(named).length === 0;
}

export function pointerFollower(executions: readonly Settled[]): Follow {
  let byUuid: Map<Uuid, NonEmpty<Settled>> | undefined;
  const withUuid = (uuid: Uuid): readonly Settled[] => {
    if (!byUuid) {
      byUuid = new Map();
      for (const execution of executions) for (const each of execution.uuids) append(byUuid, each, execution);
    }
    return byUuid.get(uuid) ?? [];
  };
  return (host, copy, pointer) => {
    if (!pointer?.uuid || host.uuids.includes(pointer.uuid)) return { kind: "host", judged: host };
    // A rebuilt sample has lost its uuid, so a pointer into its own eval is taken to name it.
    if (
      host.uuids.length === 0 &&
      copy.claims.rebuiltFrom !== null &&
      pointer.evalId === (host.evalId ?? copy.claims.rebuiltFrom)
    ) {
      return { kind: "host", judged: host };
    }
    const candidates = withUuid(pointer.uuid);
    const named = candidates.find(({ evalId }) => evalId === pointer.evalId) ?? candidates[0] ?? null;
    const hostEval = host.evalId ?? copy.file.header.evalId;
    // A rebuilt sample has its header's time. That of a merge is too late to compare, and so is that of a retry which
    // reused the sample after its replay.
    const mayBeItsReplay = named !== null && mayBeReplay(named) && !isOtherSample(named, host);
    const isTimed = host.copies.some(
      ({ claims, file }) => claims.rebuiltFrom === null || (file.header.convertedFrom.length > 0 && !mayBeItsReplay),
    );
    const isTrajectory =
      (hostEval !== null && pointer.evalId === hostEval) ||
      (named !== null &&
        (isFromEval(named, hostEval) ||
          ((isTimed || named.evalId === host.evalId) && startedBefore(named, host)) ||
          // In a merge, a monitored sample of another shard is no replay, whenever it started.
          (isOtherSample(named, host) &&
            named.copies.some(({ file, claims }) => file === copy.file && claims.scores.length > 0))));
    if (isTrajectory) return { kind: "other sample", judged: named ?? host, missing: named ? null : pointer.uuid };
    return { kind: "replay", judged: host, pointer, replay: named };
  };
}
