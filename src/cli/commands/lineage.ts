import type { Argv } from "yargs";
import { lineage } from "../../api/lineage.js";
import { asJson } from "../../report/json.js";
import { lineageMermaid } from "../../report/mermaid.js";
import { lineageTable } from "../../report/terminal/lineage.js";
import { choice, EVIDENCE_OPTIONS, PATHS, text } from "../options.js";
import { run } from "../run.js";

const FORMATS = ["table", "json", "mermaid"] as const;
const RENDERERS = { table: lineageTable, json: asJson, mermaid: lineageMermaid };

export function addLineage(cli: Argv): void {
  cli.command(
    "lineage [paths..]",
    "Which copy came from which execution",
    (command) =>
      command
        .positional("paths", PATHS)
        .options({
          sample: text("sample", "Narrow it to one sample: an id, or a uuid"),
          format: choice("format", FORMATS, "How to write the report"),
          ...EVIDENCE_OPTIONS,
        })
        .example("$0 lineage logs", "Draw the tree of copies")
        .example("$0 lineage logs --sample 7", "Show every score of one sample"),
    (argv) =>
      run(argv, async ({ paths, options, terminal, invocation }) => {
        const report = await lineage(paths, { ...options, sample: argv.sample });
        return { report, text: RENDERERS[argv.format ?? "table"](report, terminal, invocation) };
      }),
  );
}
