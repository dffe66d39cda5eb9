// Asks the library about a set of named logs, and keeps only what a story is about:
//
//   expect(await accountOf("v2", { original, v1, v2 })).toEqual({
//     price: both(1.2),
//     superseded: both(0.1),
//     spend: both(1.3),
//   });
//
// A log is plain data from logs.ts, the bytes of an archive, or text.

import { basename, join } from "node:path";
import { strToU8, Zip, ZipPassThrough } from "fflate";
import { expect } from "vitest";
import { audit, lineage } from "../../src/index.js";
import { atLeast, exactly, problems, unknown } from "./amounts.js";
import { folderOf } from "./folder.js";
import { copy, replayScore } from "./logs.js";
import { inspectJson, membersOf } from "./zip.js";

/** Full is twice actual unless a story says otherwise, as in logs.ts. */
export const both = (actual, full = 2 * actual) => ({ actual: exactly(actual), full: exactly(full) });
export const bothAtLeast = (actual, full = 2 * actual) => ({ actual: atLeast(actual), full: atLeast(full) });
export const bothUnknown = { actual: unknown, full: unknown };
/** An exact actual amount, of which some has no full price. */
export const partlyFull = (actual, full) => ({ actual: exactly(actual), full: full ? atLeast(full) : unknown });

/** Runs a report on the subjects, with the other logs as sources. Paths come back as the logs' names. */
async function ask(report, subjects, logs, options = {}) {
  const fileOf = (name) => `${name}.${logs[name] instanceof Uint8Array ? "eval" : "json"}`;
  const names = Object.keys(logs);
  const folder = folderOf(Object.fromEntries(names.map((name) => [fileOf(name), logs[name]])));
  const pathsOf = (some) => some.map((name) => join(folder, fileOf(name)));
  const sources = pathsOf(names.filter((name) => !subjects.includes(name)));
  const text = JSON.stringify(await report(pathsOf(subjects), { sources, ...options }));
  return JSON.parse(text.replace(new RegExp(`[^" ]*${basename(folder)}[/\\\\]+([\\w-]+)\\.\\w+`, "g"), "$1"));
}

export const auditOf = (logs, subjects = Object.keys(logs)) => ask(audit, subjects, logs);
export const lineageOf = (logs, subjects = Object.keys(logs), options = {}) => ask(lineage, subjects, logs, options);

function withProblems(summary, report) {
  return problems(report).length > 0 ? { ...summary, problems: problems(report) } : summary;
}

/** No answer may depend on the files' names or order, so each is worked out again with the order reversed. */
async function inBothOrders(logs, subjects, summarise) {
  const names = Object.keys(logs).sort();
  const summary = summarise(await auditOf(logs, subjects));
  if (names.length === 1) return summary;
  const renamed = (name) => `${99 - names.indexOf(name)}`;
  const reversed = Object.fromEntries(names.map((name) => [renamed(name), logs[name]]));
  const again = summarise(await auditOf(reversed, subjects.map(renamed).sort()));
  expect(again, "the same logs under other names").toEqual(summary);
  return summary;
}

/** One log's price and spend, with the bridge terms that are not zero and any errors and warnings. */
export function accountOf(subject, logs) {
  return inBothOrders(logs, [subject], (report) => {
    const [{ price, spend, bridge, full_bridge }] = report.logs;
    const terms = Object.keys(bridge)
      .map((term) => [term, { actual: bridge[term], full: full_bridge[term] }])
      .filter(([, term]) => Object.values(term).some(({ usd, complete }) => usd !== 0 || !complete));
    const { actual, full } = spend;
    return withProblems({ price, ...Object.fromEntries(terms), spend: { actual, full } }, report);
  });
}

/** The spend of all the logs together, how many executions are in it, and any errors and warnings. */
export function totalOf(logs, subjects = Object.keys(logs)) {
  return inBothOrders(logs, subjects, (report) => {
    const { actual, full, executions } = report.spend;
    return withProblems({ spend: { actual, full }, executions }, report);
  });
}

export async function findingsOf(code, logs, subjects = Object.keys(logs)) {
  return (await auditOf(logs, subjects)).findings.filter((finding) => finding.code === code);
}

/** Every added score in the lineage, once for each charge. */
export async function scoresOf(logs, subjects = Object.keys(logs)) {
  return (await lineageOf(logs, subjects)).executions.flatMap((execution) => execution.scores);
}

/** A time from `at`, as reports write it. */
export const reported = (time) => new Date(time).toISOString();

/** A copy in which each sample has these scores and these events as well. */
export function withScores(log, scores, events = []) {
  return copy(log, (each) => {
    Object.assign(each.scores, structuredClone(scores));
    each.events.push(...structuredClone(events));
  });
}

/** A copy in which each sample has these fields instead. */
export const withFields = (log, fields) => copy(log, (each) => void Object.assign(each, structuredClone(fields)));

/** A copy whose records say something else. */
export function withRecord(log, fields, header = {}) {
  return copy(log, (each) => void Object.assign(each.metadata.control_tower_costs, fields), header);
}

/** A score that has been through these states, oldest first. */
export const edited = (...states) => ({ ...states.at(-1), history: states });

/** A score with no pointer and no cost. */
export const verdict = (value = 50) => ({ value, explanation: "why" });

/** A score that states a cost and has no pointer. */
export const stating = (cost, value = 50) => ({
  ...verdict(value),
  metadata: { cost_usd: cost, full_cost_usd: 2 * cost },
});

/** A replay's score that has its pointer and states no cost. */
export const costless = (source, options = {}) =>
  replayScore(source, { ...options, metadata: { cost_usd: undefined, full_cost_usd: undefined } });

/** The log as an archive in which these samples were written first, and then hidden by members of the same name. */
export function withHidden(log, hidden) {
  const earlier = hidden.map((each) => [`samples/${each.id}_epoch_${each.epoch}.json`, each]);
  const chunks = [];
  const zip = new Zip((_error, chunk) => chunks.push(chunk));
  for (const [name, value] of [...earlier, ...Object.entries(membersOf(log))]) {
    const member = new ZipPassThrough(name);
    zip.add(member);
    member.push(strToU8(inspectJson(value)), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}
