// A replay's own log can count samples that it no longer holds. Their scores are in other logs, and state that money.

import { usageAmount } from "../../claims/amounts.js";
import { fitsInside } from "../../claims/doubt.js";
import { present } from "../../collections.js";
import type { Amount } from "../../money/amount.js";
import { TOLERANCE_NANO } from "../../money/total.js";
import type { LogRow } from "../rows.js";
import { looksLikeReplay, modelsOf, sampleKey } from "../settle.js";
import type { Family } from "./families.js";
import type { Posted, UnpaidScore } from "./gap.js";

/** Another run of the sample would have used its agent's model. */
function mayBeIn(header: Amount, { judged, amount }: UnpaidScore): boolean {
  const lacks = (agent: string): boolean => header.parts.every(({ model }) => model !== agent);
  return fitsInside(amount, header) && modelsOf(judged).some(lacks);
}

/** Whether scores may state the `remainder` that this log of the family counts beyond its samples. */
export function mayBeStatedByScores(posted: Posted, family: Family, log: LogRow, remainder: bigint): boolean {
  const { books, files, executions, mayBeReplays, unpaidScores } = posted;
  if (family.executions.some((each) => books.chargeOf(each).kind === "replay" || mayBeReplays.has(each.id)))
    return true;
  const own = present(family.executions.map(({ id }) => executions[id]));
  const evalIds = new Set(present([...family.logs.map(({ header }) => header), ...own].map(({ evalId }) => evalId)));
  if (unpaidScores.some(({ madeIn }) => madeIn !== null && evalIds.has(madeIn))) return true;
  if (own.length === 0 || !own.every(looksLikeReplay)) return false;
  const [header, held] = [usageAmount(files[log.id]?.header.usage ?? []), new Set(own.map(sampleKey))];
  return unpaidScores.some(
    (score) =>
      score.madeIn === null &&
      score.amount.nano <= remainder + TOLERANCE_NANO &&
      mayBeIn(header, score) &&
      !held.has(sampleKey(score.judged)),
  );
}
