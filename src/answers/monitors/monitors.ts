import type { Books } from "../../books/books.js";
import { distinct } from "../../collections.js";
import { overallBridge } from "../bridge.js";
import { provenanceOf } from "../evidence.js";
import { findingsFor } from "../findings.js";
import type { Inquiry } from "../inquiry.js";
import { isVisible } from "../lineages.js";
import type { MonitorRow, MonitorsReport } from "../schema/monitors.js";
import { type Contender, casesOf, fieldsOf } from "./cases.js";
import { compare } from "./comparison.js";
import { cheapestFirst } from "./frontier.js";
import { CONFIDENCE } from "./intervals.js";
import { judgementsOfAll } from "./judgements.js";
import { costRow } from "./row.js";
import { type Trajectory, trajectoriesOf } from "./trajectories.js";
import { type MonitorVersion, versionsCalled, versionsOf } from "./versions.js";

export interface MonitorsQuestion {
  /** Audits for each honest action. */
  readonly auditBudget: number;
  /** Names or labels. With none, every monitor is compared. */
  readonly monitors: readonly string[];
}

export const EVERY_MONITOR: MonitorsQuestion = { auditBudget: 0.02, monitors: [] };

function inLogsOf(books: Books, { judgements }: MonitorVersion, trajectories: readonly Trajectory[]): Trajectory[] {
  const logs = new Set(judgements.flatMap((judgement) => judgement.logs));
  return trajectories.filter(({ execution }) => books.copiesOfExecution(execution.id).some(({ log }) => logs.has(log)));
}

export function monitorsReport(inquiry: Inquiry, question: MonitorsQuestion = EVERY_MONITOR): MonitorsReport {
  const { books, subjects } = inquiry;
  const overall = overallBridge(inquiry, subjects);
  // Attempts that the subjects do not show were paid for too, but they say nothing of safety.
  const trajectories = trajectoriesOf(books, overall.lineage.executions);
  const shownIds = new Set(overall.copies.filter(isVisible).map((copy) => copy.execution));
  const shown = new Set(trajectories.filter(({ execution }) => shownIds.has(execution.id)));
  const idle = [...shown].filter(({ actions }) => actions === 0);
  const all = versionsOf(judgementsOfAll(books, trajectories));
  const asked = distinct(question.monitors.flatMap((name) => versionsCalled(all, name)));

  const contenders: Contender[] = [];
  const unrated: MonitorRow[] = [];
  for (const monitor of asked.length > 0 ? asked : all) {
    const judgements = monitor.judgements.filter(({ trajectory }) => shown.has(trajectory));
    const cases = casesOf(judgements, inLogsOf(books, monitor, idle));
    if (typeof cases === "string") unrated.push({ ...costRow(books, monitor, shown), reason: cases });
    else contenders.push({ monitor, cases });
  }
  const compared = fieldsOf(contenders).map((field) => compare(books, field, question.auditBudget));
  return {
    schema: 1,
    audit_budget: question.auditBudget,
    confidence: CONFIDENCE,
    monitors: [
      ...compared.flatMap(({ rows }, comparison) => rows.map((row) => ({ ...row, comparison }))),
      ...unrated.sort(cheapestFirst),
    ],
    comparisons: compared.map(({ comparison }) => comparison),
    findings: findingsFor(inquiry, subjects, overall),
    ...provenanceOf(inquiry, subjects, overall),
  };
}
