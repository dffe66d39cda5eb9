// The entry of a worker thread. It opens nothing: the main thread holds each source and sends the bytes asked for.

import { parentPort } from "node:worker_threads";
import { Unreadable } from "../failures.js";
import { preferring } from "../storage/source.js";
import type { FromWorker, ToWorker } from "./messages.js";
import { runTask, type Task } from "./task.js";

const waiting = new Map<number, { resolve: (bytes: Uint8Array) => void; reject: (error: Error) => void }>();

function send(message: FromWorker): void {
  parentPort?.postMessage(message);
}

async function run(lane: number, task: Task, bytes: Uint8Array): Promise<void> {
  const read = (start: number, end: number): Promise<Uint8Array> =>
    new Promise((resolve, reject) => {
      waiting.set(lane, { resolve, reject });
      send({ kind: "read", lane, start, end });
    });
  try {
    send({ kind: "done", lane, result: await runTask(task, preferring({ start: task.start, bytes }, read)) });
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    send({ kind: "unreadable", lane, message: error.message });
  }
}

parentPort?.on("message", (message: ToWorker) => {
  if (message.kind === "task") void run(message.lane, message.task, message.bytes);
  else if (message.kind === "bytes") waiting.get(message.lane)?.resolve(message.bytes);
  else waiting.get(message.lane)?.reject(new Unreadable(message.message));
});
send({ kind: "ready" });
