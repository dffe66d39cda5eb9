import type { Argv } from "yargs";
import { record } from "../../api/record.js";
import { asJson } from "../../report/json.js";
import { recordTable } from "../../report/terminal/record.js";
import { choice, PATHS, RUN_OPTIONS, text } from "../options.js";
import { run } from "../run.js";

export function addRecord(cli: Argv): void {
  cli.command(
    "record [paths..]",
    "Keep the costs in a ledger, so that they outlive the logs",
    (command) =>
      command
        .positional("paths", PATHS)
        .options({
          ledger: text("ledger", "The ledger's folder, which is made if need be"),
          format: choice("format", ["table", "json"], "How to write the report"),
          ...RUN_OPTIONS,
        })
        .demandOption("ledger")
        .example("$0 record logs --ledger ledger", "Record what has changed"),
    (argv) =>
      run(argv, async ({ paths, options: { jobs, onProgress }, terminal }) => {
        const report = await record(paths, { ledger: argv.ledger, jobs, onProgress });
        return { report, text: argv.format === "json" ? asJson(report) : recordTable(report, terminal) };
      }),
  );
}
