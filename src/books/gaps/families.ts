// Which logs' headers continue one another, and which headers belong to a merge.

import { distinct, earliest, groupBy, groupsOf, keyOf, type NonEmpty } from "../../collections.js";
import { MICROSECONDS_PER_SECOND } from "../../facts/facts.js";
import { groupByOrigin } from "../attempts.js";
import type { Books } from "../books.js";
import { isAssembled } from "../identity.js";
import type { Copy, Execution, LogRow } from "../rows.js";
import type { Posted } from "./gap.js";

/** The logs of one task: a run, its retries and their copies. A merge that keeps a part's task is a family of its own. */
export interface Family {
  readonly logs: NonEmpty<LogRow>;
  /** Those that its logs hold, and those that share an eval or a call with them. */
  readonly executions: Execution[];
  /** The families that share an execution or a task with it, or that its header names. */
  readonly relatives: Set<Family>;
  /** Its `stats` were copied or summed from other logs, so nothing says which calls they count. */
  isMerged: boolean;
}

/** Inspect moves `created` on by some seconds to get a free file name. */
export const SLACK_OF_CREATED = 60 * MICROSECONDS_PER_SECOND;

function hasOlderStats({ created, completedAt }: LogRow["header"]): boolean {
  return created !== null && completedAt !== null && completedAt + SLACK_OF_CREATED < created;
}

/** Nothing need link a merged sample to the header that it ran under, but a merge keeps the name of its run or task. */
export function strayKeys(header: LogRow["header"]): { holds: string[]; mayCount: string } {
  const { runName, task } = header;
  const names = isAssembled(header) || hasOlderStats(header) ? distinct([runName ?? task, task]) : [];
  return { holds: names.map((name) => keyOf("strays", name)), mayCount: keyOf("strays", runName ?? task) };
}

/** Appending to an archive repeats a sample too, but only hides an earlier state, which has no more in its usage. */
function areMerged(copies: readonly Copy[]): boolean {
  const [shown, another] = copies.filter((copy) => !copy.isShadowed);
  return another !== undefined || copies.some(({ lateInStats }) => lateInStats.nano > (shown?.lateInStats.nano ?? 0n));
}

/** A merge by hand need not say that it is one. It shows in repeats, or in `stats` or samples older than its header. */
function looksMerged(books: Books, logs: readonly LogRow[]): boolean {
  const hasOnlyOlderSamples = ({ id, header }: LogRow): boolean => {
    const began = earliest([header.created, header.startedAt]);
    const starts = books.copiesInLog(id).map((copy) => books.executionOf(copy).startedAt);
    return began !== null && starts.length > 0 && starts.every((at) => at !== null && at + SLACK_OF_CREATED < began);
  };
  const hasRepeats = ({ id }: LogRow): boolean =>
    groupsOf(books.copiesInLog(id), (copy) => copy.execution).some(areMerged);
  return (
    logs.some((log) => isAssembled(log.header) || hasOlderStats(log.header) || hasRepeats(log)) ||
    logs.every(hasOnlyOlderSamples)
  );
}

/** With no task id, only the copies of one log are a family. */
function familyKey({ task, header }: LogRow): string {
  return header.taskId === null
    ? keyOf(header.evalId, header.task, header.created)
    : keyOf(task, ...header.convertedFrom);
}

function relate(families: readonly Family[]): void {
  for (const family of families) for (const other of families) if (other !== family) family.relatives.add(other);
}

export function findFamilies({ books, files, executions }: Posted): Family[] {
  const families = groupsOf(books.logs.rows, familyKey).map(
    (logs): Family => ({ logs, executions: [], relatives: new Set(), isMerged: looksMerged(books, logs) }),
  );
  const ofLog = new Map(families.flatMap((family) => family.logs.map(({ id }) => [id, family])));
  const familiesOf = (logs: readonly Pick<LogRow, "id">[]): Family[] =>
    distinct(logs.flatMap(({ id }) => ofLog.get(id) ?? []));

  const byHost = groupBy(books.executions.rows, ({ id }) => books.witnessOf(id).execution);
  for (const group of groupByOrigin(executions)) {
    const holders = familiesOf(group.flatMap(({ copies }) => copies.map(({ file }) => file)));
    const attempts = group.flatMap(({ id }) => byHost.get(id) ?? []);
    for (const family of holders) for (const attempt of attempts) family.executions.push(attempt);
    relate(holders);
  }
  const keyed = files.flatMap((file) => {
    const { evalId, convertedFrom } = file.header;
    const names = [...convertedFrom, ...(evalId === null ? [] : [evalId])];
    return [...names, `task ${books.logs.get(file.id).task}`].map((key) => ({ key, file }));
  });
  for (const alike of groupsOf(keyed, ({ key }) => key)) relate(familiesOf(alike.map(({ file }) => file)));

  // If two tasks both seem to have run the same work, one of them is a merge, and nothing says which.
  const rivals = families.filter(({ relatives }) => [...relatives].some(({ isMerged }) => !isMerged));
  for (const family of rivals) family.isMerged = true;
  return families;
}
