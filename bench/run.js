// npm run bench [-- PART…]. docs/performance.md has the method and the current figures.

import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { corpus, PYTHON, sideBySide } from "./measure.js";

const COMMAND = [process.execPath, "bin/replay-audit.js"];
const FIVE_PACKAGES = ["yargs", "fflate", "zod", "cli-table3", "chalk"];

function expectTotal(found, { usd, logs }, tolerance) {
  if (!(Math.abs(found - usd) <= tolerance)) throw new Error(`${logs}: the total is ${found}, and should be ${usd}`);
}

function product(set, ...args) {
  const check = (output) => {
    const { usd, complete } = JSON.parse(output).spend.actual;
    expectTotal(complete ? usd : Number.NaN, set, 0);
  };
  return { command: [...COMMAND, ...args, "--format", "json"], check };
}

const audit = (set) => product(set, "audit", set.logs);
const script = (set) => ({
  command: [PYTHON, "bench/peer.py", set.logs],
  check: (out) => expectTotal(Number(out), set, 1e-6),
});
const times = (slow, fast) => slow.seconds / fast.seconds;

function row(work, { seconds, megabytes }, comparison = "", target = "", holds = true) {
  const verdict = target && `${target}: ${holds ? "met" : "MISSED"}`;
  console.log(`| ${work} | ${seconds.toFixed(2)} s | ${megabytes.toFixed(0)} MB | ${comparison} | ${verdict} |`);
}

function transcriptBytes({ logs }) {
  const sum =
    "import glob, sys, zipfile as z; print(sum(i.file_size for p in glob.glob(sys.argv[1]) for i in z.ZipFile(p).infolist()))";
  return Number(execFileSync(PYTHON, ["-c", sum, join(logs, "*.eval")]));
}

const PARTS = {
  sweep() {
    const [sweep, oneLog] = ["sweep", "one-log"].map(corpus);
    const frames = join(sweep.folder, "frames.zst");
    execFileSync(PYTHON, ["bench/peer.py", sweep.logs, frames]);
    const jobs = [audit(sweep), audit(oneLog), script(sweep), { command: ["zstd", "-dqf", frames, "-o", "/dev/null"] }];
    const [ours, single, peer, floor] = sideBySide(jobs, 5);
    const [speed, spread] = [times(peer, ours), times(single, ours)];
    const work = `12 zstd logs, 600 samples, ${(transcriptBytes(sweep) / 1e6).toFixed(0)} MB of JSON`;
    row(
      work,
      ours,
      `${speed.toFixed(1)} times as fast as the script`,
      "4 times, 400 MB",
      speed >= 4 && ours.megabytes <= 400,
    );
    row("The Python script", peer);
    row("`zstd -d` alone, on one core", floor, `${times(floor, ours).toFixed(2)} of our time`);
    row("The same samples in one log", single, `${spread.toFixed(2)} of the time of 12 logs`, "1.2", spread <= 1.2);
  },

  unrepeated() {
    const set = corpus("unrepeated");
    const [ours, peer] = sideBySide([audit(set), script(set)], 3);
    row("The same with no text repeated", ours, `${times(peer, ours).toFixed(1)} times as fast as the script`);
  },

  deflate() {
    const set = corpus("deflate");
    const [ours, peer] = sideBySide([audit(set), script(set)], 3);
    row(
      "The same as deflate",
      ours,
      `${times(peer, ours).toFixed(1)} times as fast as the script`,
      "2 times",
      times(peer, ours) >= 2,
    );
  },

  tenfold() {
    const [sweep, set] = ["sweep", "tenfold"].map(corpus);
    const ledger = join(set.folder, "ledger");
    const record = { command: [...COMMAND, "record", set.logs, "--ledger", ledger] };
    const first = { ...record, before: () => rmSync(ledger, { recursive: true, force: true }) };
    const jobs = [audit(sweep), audit(set), first, record, product(set, "audit", "--ledger", ledger)];
    const [once, ours, recorded, again, fromLedger] = sideBySide(jobs, 1);
    const growth = times(ours, once);
    row(
      "Ten times the 12 logs",
      ours,
      `${growth.toFixed(1)} times the time`,
      "11 times, 500 MB",
      growth <= 11 && ours.megabytes <= 500,
    );
    const bytes = readdirSync(ledger).reduce((sum, name) => sum + statSync(join(ledger, name)).size, 0);
    const percent = (100 * bytes) / transcriptBytes(set);
    row("`record` of those", recorded, `the ledger is ${percent.toFixed(2)}% of the JSON`, "1%", percent < 1);
    for (const [work, run] of Object.entries({ "A second `record`": again, "`audit --ledger`": fromLedger })) {
      row(work, run, `${times(ours, run).toFixed(0)} times as fast as the audit`, "5 times", times(ours, run) >= 5);
    }
  },

  huge() {
    const [sample, json] = sideBySide(["huge-sample", "huge-json"].map(corpus).map(audit), 1);
    row("One 700 MB sample in 4 frames", sample, "", "400 MB", sample.megabytes <= 400);
    row("One 1 GB `.json` log", json, "", "400 MB", json.megabytes <= 400);
  },

  many() {
    const sets = ["small-20k", "small-200k"].map(corpus);
    for (const command of ["audit", "lineage"]) {
      const [tenth, all] = sideBySide(
        sets.map((set) => product(set, command, set.logs)),
        1,
      );
      const growth = times(all, tenth);
      const comparison = `${growth.toFixed(1)} times the time of a tenth`;
      row(
        `\`${command}\` of 200,000 samples in 2,000 logs`,
        all,
        comparison,
        "11 times, 1,500 MB",
        growth <= 11 && all.megabytes <= 1500,
      );
    }
  },

  copies() {
    const [few, many] = sideBySide(["copies-30", "copies-300"].map(corpus).map(audit), 3);
    row(
      "200 samples, 300 monitored copies",
      many,
      `${times(many, few).toFixed(1)} times the time of 30`,
      "12 times",
      times(many, few) <= 12,
    );
  },

  start() {
    const imports = FIVE_PACKAGES.map((name) => `import "${name}";`).join("");
    const jobs = [
      { command: [...COMMAND, "fixtures/example"] },
      { command: [process.execPath, "--input-type=module", "-e", imports] },
    ];
    const [ours, packages] = sideBySide(jobs, 11);
    const extra = ours.seconds - packages.seconds;
    row(
      "The README's example",
      ours,
      `${extra.toFixed(2)} s more than importing ${FIVE_PACKAGES.join(", ")}`,
      "0.15 s",
      extra <= 0.15,
    );
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}`);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log("| Work | Time | Peak memory | Ratio | Target |\n|---|--:|--:|---|---|");
for (const name of wanted) PARTS[name]();
