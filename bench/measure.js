import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Debian's, which has python3-zstandard. */
export const PYTHON = process.env.PYTHON ?? "/usr/bin/python3";

// With this set, Node parses a file of certificates at each start, which is no work of the product's.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Writes a corpus, unless an earlier run has. */
export function corpus(name) {
  const folder = join(process.env.BENCH_CORPUS ?? "bench/corpus", name);
  if (!existsSync(join(folder, "bill.txt"))) {
    console.error(`Writing the ${name} corpus…`);
    execFileSync(PYTHON, ["-B", "bench/corpus.py", name, folder], { stdio: "inherit" });
  }
  return { folder, logs: join(folder, "logs"), usd: Number(readFileSync(join(folder, "bill.txt"), "utf8")) / 1e9 };
}

/** Times a whole process. GNU time gives its peak memory. */
function runOnce({ command, before, check }) {
  before?.();
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync("time", ["--format=%M", ...command], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${error ?? stderr}`);
  check?.(stdout);
  return { seconds, megabytes: (Number(stderr.trim().split("\n").at(-1)) * 1024) / 1e6 };
}

/** Runs the jobs in turn, round after round, so that a change in the machine's load reaches them all. */
export function sideBySide(jobs, rounds) {
  const runs = Array.from({ length: rounds }, () => jobs.map(runOnce));
  return jobs.map((_, job) => {
    const seconds = runs.map((round) => round[job].seconds).sort((a, b) => a - b);
    return {
      seconds: seconds[Math.floor(rounds / 2)],
      megabytes: Math.max(...runs.map((round) => round[job].megabytes)),
    };
  });
}
