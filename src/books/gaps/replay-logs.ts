// A replay's own log can count samples that it no longer holds. Their scores are in other logs, and state that money.

import { usageAmount } from "../../claims/amounts.js";
import { fitsInside } from "../../claims/doubt.js";
import { present } from "../../collections.js";
import { TOLERANCE_NANO } from "../../money/total.js";
import type { LogRow } from "../rows.js";
import { looksLikeReplay } from "../settle.js";
import type { Family } from "./families.js";
import type { Posted } from "./gap.js";

/** Whether scores may state `remainder`, which the header of this log of the family counts beyond its samples. */
export function mayBeStatedByScores(posted: Posted, family: Family, log: LogRow, remainder: bigint): boolean {
  const { books, files, executions, replays } = posted;
  if (family.executions.some((each) => books.chargeOf(each).kind === "replay" || replays.runs.has(each.id)))
    return true;
  const evalIds = family.logs.map(({ header }) => header.evalId);
  const own = present(family.executions.map(({ id }) => executions[id]));
  const isNamed = (evalId: string | null): boolean =>
    evalId !== null && (evalIds.includes(evalId) || own.some((each) => each.evalId === evalId));
  const counted = usageAmount(files[log.id]?.header.usage ?? []);
  const isReplays = own.length > 0 && own.every(looksLikeReplay);
  return replays.unpaid.some(({ best: { target }, amounts: { actual } }) => {
    if (target.kind === "replay") return isNamed(target.pointer.evalId);
    // Another run would have used the agent's model.
    const agents = target.judged.cost.uses
      .map(({ model }) => model)
      .concat(present(target.judged.amounts.actual.parts.map(({ model }) => model)));
    const lacksAgent = agents.some((agent) => counted.parts.every(({ model }) => model !== agent));
    return (
      isReplays &&
      lacksAgent &&
      !own.includes(target.judged) &&
      actual.nano <= remainder + TOLERANCE_NANO &&
      fitsInside(actual, counted)
    );
  });
}
