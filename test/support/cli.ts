import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/replay-audit.js", import.meta.url));

/** Runs the built command in a folder, as a user would. */
export function cli(cwd, args, env = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    encoding: "utf8",
    env: { ...process.env, INSPECT_LOG_DIR: undefined, FORCE_COLOR: undefined, ...env },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return { status, stdout, stderr };
}
