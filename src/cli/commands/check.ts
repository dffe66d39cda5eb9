import type { Argv } from "yargs";
import { check } from "../../api/check.js";
import { ALL_CODES } from "../../facts/codes.js";
import { BASES } from "../../money/total.js";
import { checkAnnotations } from "../../report/github.js";
import { asJson } from "../../report/json.js";
import { checkMarkdown } from "../../report/markdown/check.js";
import { checkTable } from "../../report/terminal/check.js";
import { choice, choiceList, EVIDENCE_OPTIONS, figure, flag, PATHS, repeatable } from "../options.js";
import { run } from "../run.js";

const FORMATS = ["table", "json", "markdown", "github"] as const;
const RENDERERS = { table: checkTable, json: asJson, markdown: checkMarkdown, github: checkAnnotations };

export function addCheck(cli: Argv): void {
  cli.command(
    "check [paths..]",
    "May these copies be merged? Exits 1 if not",
    (command) =>
      command
        .positional("paths", PATHS)
        .options({
          base: repeatable("The logs that these would replace: a path, or git:REF"),
          merge: flag("Ask whether the logs can be combined into one"),
          strict: flag("Fail on warnings too"),
          allow: choiceList("allow", ALL_CODES, "Excuse the findings with this code; repeatable"),
          "require-source": flag("Fail if an original log is not given"),
          "max-price": figure("max-price", "Fail if a log's price may be over this many USD"),
          "max-new-spend": figure("max-new-spend", "Fail if the new spend may be over this many USD"),
          basis: choice("basis", BASES, "The basis of the budgets (default: actual)"),
          format: choice("format", FORMATS, "How to write the report"),
          ...EVIDENCE_OPTIONS,
        })
        .example("$0 check logs --base git:origin/main", "Check a branch before it is merged")
        .example("$0 check --merge a.eval b.eval", "Check logs before they are combined"),
    (argv) =>
      run(argv, async ({ paths, options, terminal }) => {
        const { base, merge, strict, allow, requireSource, maxPrice, maxNewSpend, basis } = argv;
        const report = await check(paths, {
          ...options,
          base,
          merge,
          strict,
          allow,
          requireSource,
          maxPrice,
          maxNewSpend,
          basis,
        });
        return { report, text: RENDERERS[argv.format ?? "table"](report, terminal) };
      }),
  );
}
