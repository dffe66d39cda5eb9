import type { Task, TaskResult } from "./task.js";

/** Each thread runs this many tasks at once, one in each lane. */
export const LANES_PER_THREAD = 2;

/** A task comes with its first block, so that a worker need not wait for a busy main thread. */
export type WithRange = { kind: "task"; lane: number; task: Task } | { kind: "bytes"; lane: number };

export type ToWorker = (WithRange & { bytes: Uint8Array }) | { kind: "unreadable"; lane: number; message: string };

export type FromWorker =
  | { kind: "ready" }
  | { kind: "read"; lane: number; start: number; end: number }
  | { kind: "done"; lane: number; result: TaskResult }
  | { kind: "unreadable"; lane: number; message: string };
