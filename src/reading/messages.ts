import type { Task, TaskResult } from "./task.js";

/** Each thread runs this many tasks at once, one in each lane. */
export const LANES_PER_THREAD = 2;

export type ToWorker = { lane: number } & (
  | { kind: "task"; task: Task }
  | { kind: "bytes"; bytes: Uint8Array }
  | { kind: "unreadable"; message: string }
);

export type FromWorker =
  | { kind: "ready" }
  | { kind: "read"; lane: number; start: number; end: number }
  | { kind: "done"; lane: number; result: TaskResult }
  | { kind: "unreadable"; lane: number; message: string };
