// Decides each execution's originals, amounts and owner from all the copies that hold it.

import { by, distinct, isNonEmpty, present } from "../collections.js";
import { invariant } from "../failures.js";
import { decide } from "./decide.js";
import { type Execution, type Fault, type Holding, tokensIn, witnessOf } from "./graph.js";

/** A copy that lost its record has no say while another still has it. */
function holdingsWithASay({ holdings }: Execution): Holding[] {
  const visible = holdings.filter((holding) => !holding.isShadowed);
  const recorded = visible.filter(({ sample }) => sample.record);
  return recorded.length > 0 ? recorded : visible;
}

function isUnderItsOwnEval({ log, sample }: Holding): boolean {
  const recordEval = sample.record?.evalId;
  return !recordEval || recordEval === log.facts.header.evalId;
}

function decideOwner(execution: Execution, holdings: readonly Holding[]): Fault[] {
  const usersIn = (some: readonly Holding[]): string[] =>
    distinct(present(some.map(({ sample }) => sample.record?.user)));
  const users = usersIn(holdings);
  const [owner = null, rival] = usersIn(execution.originals).length > 0 ? usersIn(execution.originals) : users;
  execution.charge.owner = rival === undefined ? owner : null;
  if (users.length < 2) return [];
  return holdings.flatMap((holding): Fault[] => {
    const user = holding.sample.record?.user;
    if (!user || user === execution.charge.owner) return [];
    const others = rival === undefined ? `the original's ${owner}` : "what another copy says";
    return [{ code: "cost-conflict", log: holding.log, holding, cause: `the user is ${user}, not ${others}` }];
  });
}

/** A copy can lose usage or events, so the fullest one speaks first. */
const fullestFirst = by<Holding>(
  (holding) => holding.isShadowed,
  ({ sample }) => !sample.record,
  ({ sample }) => -tokensIn(sample.usage),
  ({ sample }) => sample.calls.lastAt === null,
  ({ log }) => log.facts.header.created,
  ({ log }) => log.origin === "earlier state",
  // These only keep the files' order from deciding which labels a charge has.
  ({ log }) => log.facts.header.evalId,
  ({ log }) => log.facts.header.task,
  ({ sample }) => sample.uuid,
  ({ sample }) => sample.id,
  ({ sample }) => sample.epoch,
);

/** `carriers` are the copies that hold an added score. None is an original, so none vouches for itself. */
export function settleExecution(execution: Execution, carriers: ReadonlySet<Holding>): Fault[] {
  const isOriginal = (holding: Holding): boolean => !carriers.has(holding) && isUnderItsOwnEval(holding);
  execution.holdings.sort(fullestFirst);
  const holdings = holdingsWithASay(execution);
  execution.originals = holdings.filter(isOriginal);
  const claims = holdings.map((holding) => ({ holding, amounts: holding.amounts, isOriginal: isOriginal(holding) }));
  invariant(isNonEmpty(claims), "some log holds each execution");
  const { amounts, isUnsettled, conflicts } = decide(claims);
  execution.charge.amounts = amounts;

  const { log, sample } = witnessOf(execution);
  const evalId = execution.evalId ?? log.facts.header.evalId ?? log.facts.header.taskId ?? "";
  execution.charge.id = `${evalId}/${sample.uuid ?? `${sample.id}/${sample.epoch}`}`;

  const cause = isUnsettled
    ? "copies disagree on the cost and no original settles it, so the lowest is taken as a lower bound"
    : `the recorded cost differs from the original's in ${log.path}`;
  const faults = conflicts.map(({ claim: { holding }, mismatch }): Fault => {
    return { code: "cost-conflict", log: holding.log, holding, cause, mismatch, reachesLineage: isUnsettled };
  });
  return [...faults, ...decideOwner(execution, holdings)];
}
