import { connect, distinct, keyOf } from "../collections.js";
import type { Log } from "../facts/facts.js";
import type { Execution, Holding } from "./graph.js";

/** What a task keeps across its retries. A task id alone is not enough, since some writers share one between models. */
export function taskKey({ facts: { header } }: Log): string | null {
  return header.taskId === null ? null : keyOf(header.taskId, header.model);
}

/** The copies whose headers say which task an execution belongs to. */
export function headersOf(execution: Execution): readonly Holding[] {
  return execution.originals.length > 0 ? execution.originals : execution.holdings;
}

export function relateAttempts(executions: readonly Execution[]): void {
  const keysOf = (execution: Execution): string[] =>
    distinct(
      headersOf(execution).flatMap(({ log, sample }) => {
        const task = taskKey(log);
        return task === null ? [] : [`${task}${keyOf(sample.id, sample.idIsNumber, sample.epoch)}`];
      }),
    );
  for (const attempts of connect(executions, keysOf)) {
    for (const execution of attempts) execution.attempts = attempts;
  }
}
