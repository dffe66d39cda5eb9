// Attempts that the logs show to have been made, and do not hold.

import { usageNano } from "../../claims/amounts.js";
import { earliest, groupsOf, present } from "../../collections.js";
import { TOLERANCE_NANO, UNKNOWN, ZERO } from "../../money/total.js";
import { type ClaimedCopy, type Filed, isAssembled } from "../identity.js";
import type { Execution, LogRow } from "../rows.js";
import type { Settled } from "../settle.js";
import { hadStarted } from "./counted.js";
import { SLACK_OF_CREATED } from "./families.js";
import { type FoundGap, gapIn, NO_FIGURE, type Posted } from "./gap.js";
import type { HeaderGaps } from "./headers.js";
import { carryingLostCalls } from "./records.js";

/** A version 1 ledger entry has no `started_at` to correct `created` by. */
function beginning({ header, lacks }: Filed): number | null {
  const began = earliest([header.created, header.startedAt]);
  return began !== null && lacks.includes("start time") ? began - SLACK_OF_CREATED : began;
}

/** Its header counts less than its samples, so it cannot have run them all. With no usage, it may have run the free ones. */
function forgetsSamples({ header, samples }: Filed): boolean {
  const shown = samples.flatMap(({ sample }) => (sample.hidden ? [] : [sample.usage]));
  const counts = header.usage.length > 0 || (header.completedAt !== null && shown.some((usage) => usage.length === 0));
  return counts && usageNano(header.usage) + TOLERANCE_NANO < usageNano(shown.flat());
}

/** A header's times have whole seconds, so a retry that began at once shows only by being `forgetful`. */
function predatesItsLogs({ evalId, copies }: Settled, forgetful: ReadonlySet<Filed>): boolean {
  const ownRuns = copies.filter(({ file }) => !isAssembled(file.header));
  const end = evalId === null ? earliest(ownRuns.map(({ claims }) => claims.endedAt)) : null;
  const beganLater = ({ file }: ClaimedCopy): boolean => end !== null && end < (beginning(file) ?? end);
  return ownRuns.some(beganLater) && ownRuns.every((copy) => beganLater(copy) || forgetful.has(copy.file));
}

/** When the log's own eval began its work. A sample that names no eval is its own if it started after the log did. */
function ownStart(file: Filed, held: readonly Settled[]): number | null {
  const { evalId: own, created } = file.header;
  return earliest(
    held.map(({ evalId, startedAt }) => {
      if (evalId !== null) return evalId === own ? startedAt : null;
      return created !== null && startedAt !== null && startedAt >= created ? created : null;
    }),
  );
}

/** A missing attempt needs no figure of its own if a header with a remainder may have counted it. */
function figureFor(
  attempt: Pick<Execution, "startedAt">,
  logs: readonly LogRow[],
  figures: HeaderGaps["figures"],
): FoundGap["estimated"] {
  const isCounted = present(logs.map(({ id }) => figures.get(id))).some(({ log }) => hadStarted(attempt, log));
  return isCounted ? { actual: ZERO, full: UNKNOWN } : NO_FIGURE;
}

/** A retry copies the good samples of a failed log. If that log is gone, so is what its failed samples cost. */
export function missingRetryLogs({ books, files, executions }: Posted, figures: HeaderGaps["figures"]): FoundGap[] {
  const givenEvals = new Set(files.map(({ header }) => header.evalId));
  const forgetful = new Set(files.filter(forgetsSamples));
  const older = new Set(executions.filter((execution) => predatesItsLogs(execution, forgetful)));
  const suspects = executions.filter(
    (execution) => older.has(execution) || (execution.evalId !== null && !givenEvals.has(execution.evalId)),
  );
  const copies = suspects.flatMap((execution) => execution.copies.map((copy) => ({ execution, copy })));
  return groupsOf(
    copies.filter(({ copy }) => !isAssembled(copy.file.header)),
    ({ copy }) => copy.file,
  ).flatMap((held) => {
    const { file } = held[0].copy;
    const start = ownStart(file, present(books.copiesInLog(file.id).map(({ execution }) => executions[execution])));
    const endedEarlier = ({ claims: { sample } }: ClaimedCopy): boolean =>
      start !== null && sample.completedAt !== null && sample.completedAt < start;
    const reused = held.filter(({ execution, copy }) => older.has(execution) || endedEarlier(copy));
    const log = books.logs.get(file.id);
    return groupsOf(reused, ({ execution }) => execution.evalId).map((ofEval) => {
      const { evalId } = ofEval[0].execution;
      const cause = `the work was reused from an earlier attempt${evalId ? ` (eval ${evalId})` : ""} whose log is not given`;
      const gap = gapIn(log, "retry-log-missing", { of: "log", log: log.id }, cause);
      return {
        ...gap,
        copies: ofEval.map(({ copy }) => copy.id),
        estimated: figureFor(ofEval[0].execution, [log], figures),
      };
    });
  });
}

export function restoredAttempts({ books, executions }: Posted, figures: HeaderGaps["figures"]): FoundGap[] {
  const cause = "an earlier attempt failed, and at most its last calls are logged";
  const carriers = new Set(carryingLostCalls(executions).map(({ id }) => id));
  return books.executions.rows
    .filter((execution) => execution.isRestored || carriers.has(execution.id))
    .map((execution) => {
      const logs = books.holdersOf(books.chargeOf(execution)).map((copy) => books.logOf(copy));
      const gap = gapIn(
        books.logOf(books.witnessOf(execution.id)),
        "attempt-missing",
        { of: "executions", executions: [execution.id] },
        cause,
      );
      return { ...gap, copies: [execution.witness], estimated: figureFor(execution, logs, figures) };
    });
}
