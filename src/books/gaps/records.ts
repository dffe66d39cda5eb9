// A record includes its sample's failed tries within one eval. `error_retries` can also show those of an earlier eval,
// which it does not include. A record of $1.00 whose last try cost $0.90 cannot have paid for a carried call of $0.25.

import { paidFor, usageNano } from "../../claims/amounts.js";
import type { SampleClaims } from "../../claims/claims.js";
import { carriedCallsOf } from "../../claims/listed.js";
import type { Usage } from "../../facts/facts.js";
import { isComplete, TOLERANCE_NANO } from "../../money/total.js";
import { ownCallKeys } from "../attempts.js";
import { isStated } from "../identity.js";
import type { Settled } from "../settle.js";

/** Whether the record states this much beyond the calls of the last try. */
export function hasRoomFor(usage: readonly Usage[], { run }: SampleClaims): boolean {
  const { actual } = run.amounts;
  const room = actual.nano - paidFor(run.uses.filter(({ calls }) => calls > 0));
  return !isComplete(actual) || usageNano(usage) <= room + TOLERANCE_NANO;
}

/** The recorded executions that carry paid calls which neither they nor any given attempt can have paid for. */
export function carryingLostCalls(executions: readonly Settled[]): Settled[] {
  const carriers = executions.filter(({ witness }) => isStated(witness) && witness.claims.sample.errorRetries > 0);
  const ids = new Set(carriers.map(({ witness }) => witness.claims.sample.id));
  const accounted = new Set(executions.filter(({ witness }) => ids.has(witness.claims.sample.id)).flatMap(ownCallKeys));
  // Executions are in the order in which they started, and a later retry repeats the entries of the one before.
  return carriers.filter(({ witness: { claims } }) => {
    const carried = carriedCallsOf(claims.sample).filter(
      ({ isPaid, key, untaggedKey }) => isPaid && !accounted.has(key) && !accounted.has(untaggedKey),
    );
    for (const { key } of carried) accounted.add(key);
    return carried.length > 0 && !hasRoomFor(carried, claims);
  });
}
