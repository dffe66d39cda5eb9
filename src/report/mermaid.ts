import type { LineageReport } from "../audit/schema/lineage.js";
import { asMermaid } from "./escape.js";
import { type Branch, growTree } from "./tree.js";

function draw({ index, name, log, changes, children }: Branch): string[] {
  const label = [name, log.role, ...changes].map(asMermaid).join("<br>");
  const links = log.parents.map(
    (parent) => `  log${parent.index} ${parent.inferred ? "-. inferred .->" : "-->"} log${index}`,
  );
  return [`  log${index}["${label}"]`, ...links, ...children.flatMap(draw)];
}

export function lineageMermaid(report: LineageReport): string {
  return `${["flowchart LR", ...growTree(report).roots.flatMap(draw)].join("\n")}\n`;
}
