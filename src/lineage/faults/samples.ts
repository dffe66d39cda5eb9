// One small check for each thing that can be wrong with a stored sample.

import { distinct, groupsOf, present } from "../../collections.js";
import type { Code } from "../../facts/codes.js";
import type { Uuid } from "../../facts/facts.js";
import { agree, BASES, isComplete, isUnknown } from "../../money/total.js";
import { type Execution, type Fault, type Holding, isVisible, witnessOf } from "../graph.js";
import { isUsed, usageAmount } from "../stored/amounts.js";

type Check = (holding: Holding) => Fault | null;

function fault(code: Code, holding: Holding, cause: string, details: Partial<Fault> = {}): Fault {
  return { code, log: holding.log, holding, cause, ...details };
}

const badCost: Check = (holding) => {
  const { record, usage } = holding.sample;
  const stored = record
    ? BASES.flatMap((basis) => record[basis].map(([, usd]) => usd))
    : (holding.runCalls ?? usage).map(({ cost }) => cost);
  if (!stored.includes("bad")) return null;
  return fault("bad-cost", holding, "an amount is text, negative or not finite, so it counts as unknown");
};

const unpricedModel: Check = (holding) => {
  const { record, usage } = holding.sample;
  if (!record || BASES.every((basis) => isComplete(holding.amounts[basis]))) return null;
  const models = BASES.flatMap((basis) =>
    record[basis].length > 0
      ? record[basis].filter(([, usd]) => usd === null).map(([model]) => model ?? `the ${basis} basis`)
      : usage.filter(isUsed).map(({ model }) => model),
  );
  if (models.length === 0) return null;
  return fault("unpriced-model", holding, `the record has no price for ${distinct(models).sort().join(", ")}`);
};

const noRecord: Check = (holding) => {
  if (holding.sample.record) return null;
  const witness = witnessOf(holding.execution);
  if (witness.sample.record) {
    const cause = `the cost record that ${witness.log.path} has is gone`;
    return fault("costs-dropped", holding, cause, { atStake: holding.execution.charge.amounts.actual });
  }
  const lack = isUnknown(holding.amounts.actual) ? "the cost is unknown" : "the full price is unknown";
  return fault("no-cost-record", holding, `there is no Control Tower cost record, so ${lack}`);
};

const usageMismatch: Check = (holding) => {
  if (!holding.sample.record) return null;
  const found = holding.amounts.actual;
  const expected = usageAmount(holding.sample.usage);
  if (found.nano >= expected.nano || agree(found, expected)) return null;
  const cause = "the record is lower than Inspect's own total_cost";
  return fault("usage-mismatch", holding, cause, { mismatch: { basis: "actual", expected, found } });
};

const identityChanged: Check = (holding) => {
  const witness = witnessOf(holding.execution);
  if (holding.sample.uuid === witness.sample.uuid) return null;
  const cause = `the uuid differs from that of the same execution in ${witness.log.path}`;
  return fault("identity-changed", holding, cause, { atStake: holding.amounts.actual });
};

const originalMissing: Check = (holding) => {
  if (holding.execution.originals.length > 0) return null;
  const cause = "the original log is not given, so the amounts are self-reported";
  return fault("original-missing", holding, cause, { reachesLineage: true, atStake: holding.amounts.actual });
};

const CHECKS = [badCost, unpricedModel, noRecord, usageMismatch, identityChanged, originalMissing];

function duplicateSamples(execution: Execution): Fault[] {
  const cause = "the log holds the same execution more than once, and its price counts each";
  return groupsOf(execution.holdings.filter(isVisible), (holding) => holding.log).flatMap(([, ...repeats]) =>
    repeats.map((holding) => fault("duplicate-sample", holding, cause, { atStake: holding.amounts.actual })),
  );
}

export function sampleFaults(execution: Execution): Fault[] {
  const holdings = execution.holdings.filter((holding) => !holding.isShadowed);
  const faults = holdings.flatMap((holding) => present(CHECKS.map((check) => check(holding))));
  return holdings.length > 1 ? [...faults, ...duplicateSamples(execution)] : faults;
}

export function reusedUuids(byUuid: ReadonlyMap<Uuid, readonly Execution[]>): Fault[] {
  const sharing = distinct([...byUuid.values()].filter((executions) => executions.length > 1).flat());
  const cause = "another eval's record has the same uuid";
  return sharing.flatMap(({ holdings }) =>
    holdings.map((holding) => fault("uuid-reused", holding, cause, { atStake: holding.amounts.actual })),
  );
}
