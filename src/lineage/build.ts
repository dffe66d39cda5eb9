import type { Log } from "../facts/facts.js";
import { relateAttempts } from "./attempts.js";
import { markBounds } from "./bounds.js";
import { settleExecution } from "./executions.js";
import { nearDuplicates } from "./faults/near-duplicates.js";
import { reusedUuids, sampleFaults } from "./faults/samples.js";
import { scoreFaults } from "./faults/scores.js";
import type { Graph, Holding } from "./graph.js";
import { identifyExecutions } from "./identity.js";
import { groupScoreCopies } from "./scores/grouping.js";
import { executionsByUuid, pointerResolver } from "./scores/pointers.js";
import { joinNamedReplays, pairUnnamedReplays } from "./scores/replays.js";
import { buildVersions } from "./scores/versions.js";
import { readStoredSample } from "./stored/sample.js";

/** Facts in, graph out. Every step works through an index, so none compares each sample with every other. */
export function buildGraph(logs: readonly Log[]): Graph {
  const executions = identifyExecutions(
    logs.flatMap((log) => log.facts.samples.map((sample) => readStoredSample(log, sample))),
  );
  const byUuid = executionsByUuid(executions);
  const copies = groupScoreCopies(executions, pointerResolver(byUuid));

  const carriers = new Set(copies.flat().map((copy) => copy.holding));
  const conflicts = executions.flatMap((execution) => settleExecution(execution, carriers));
  const linked = buildVersions(copies);
  const replayConflicts = joinNamedReplays(linked);
  pairUnnamedReplays(linked, executions);
  relateAttempts(executions);

  const holdings = new Map(logs.map((log): [Log, Holding[]] => [log, []]));
  for (const execution of executions) {
    for (const holding of execution.holdings) holdings.get(holding.log)?.push(holding);
  }
  const bounds = markBounds(holdings, executions);
  const faults = [
    conflicts,
    replayConflicts,
    bounds.faults,
    linked.flatMap((each) => each.faults),
    executions.flatMap(sampleFaults),
    reusedUuids(byUuid),
    scoreFaults(linked),
    nearDuplicates(linked),
  ].flat();
  return { executions, holdings, logBounds: bounds.byLog, faults };
}
