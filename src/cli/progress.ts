import { MIB } from "../limits.js";
import type { Progress } from "../reading/read-sources.js";
import { withCommas } from "../words.js";

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

export interface ProgressLine {
  update(progress: Progress): void;
  clear(): void;
}

/** Shows only on a terminal, and only once the work has taken a second. */
export function progressLine(
  stream: Pick<NodeJS.WriteStream, "isTTY" | "write">,
  now: () => number = Date.now,
): ProgressLine {
  const started = now();
  let drawn: number | null = null;
  return {
    update({ doneBytes, totalBytes }) {
      const elapsed = now() - started;
      if (!stream.isTTY || elapsed < QUIET_MS || doneBytes === 0 || elapsed - (drawn ?? 0) < REDRAW_MS) return;
      drawn = elapsed;
      const [done, total] = [doneBytes, totalBytes].map((bytes) => withCommas(Math.round(bytes / MIB)));
      const seconds = Math.ceil((elapsed * (totalBytes - doneBytes)) / doneBytes / 1000);
      const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
      stream.write(`${CLEAR_LINE}Read ${done} of ${total} MiB, about ${left} left`);
    },
    clear() {
      if (drawn !== null) stream.write(CLEAR_LINE);
    },
  };
}
