import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { messageOf, Unreadable } from "../failures.js";
import type { ReadRange } from "../storage/source.js";
import { type FromWorker, LANES_PER_THREAD, type ToWorker, type WithRange } from "./messages.js";
import type { Task, TaskResult } from "./task.js";

/** Somewhere that one task at a time can run. */
export interface Lane {
  run(task: Task, read: ReadRange): Promise<TaskResult>;
  readonly isDead?: () => boolean;
}

interface Running {
  read: ReadRange;
  resolve: (result: TaskResult) => void;
  reject: (error: unknown) => void;
}

/** A worker, seen from the main thread. If it dies, the tasks that it had fail by name. */
export class WorkerThread {
  // The host's flags, such as --input-type or --inspect, are not meant for this script.
  readonly #worker = new Worker(createRequire(import.meta.url).resolve("#worker"), { execArgv: [] });
  readonly #running = new Map<number, Running>();
  #isDead = false;

  constructor(onReady: (lanes: Lane[]) => void) {
    this.#worker.on("message", (message: FromWorker) => {
      if (message.kind === "ready") onReady(Array.from({ length: LANES_PER_THREAD }, (_, lane) => this.#lane(lane)));
      else if (message.kind === "read") this.#answer(message.lane, message.start, message.end);
      else if (message.kind === "done") this.#running.get(message.lane)?.resolve(message.result);
      else this.#running.get(message.lane)?.reject(new Unreadable(message.message));
    });
    this.#worker.on("error", (error) => this.#die(messageOf(error)));
    this.#worker.on("exit", (code) => this.#die(`exit code ${code}`));
  }

  stop(): void {
    void this.#worker.terminate();
  }

  #lane(lane: number): Lane {
    return {
      isDead: () => this.#isDead,
      run: (task, read) =>
        new Promise((resolve, reject) => {
          this.#running.set(lane, { read, resolve, reject });
          const end = Math.min(task.end, task.start + task.blockBytes);
          this.#sendRange({ kind: "task", lane, task }, task.start, end).catch(reject);
        }),
    };
  }

  #answer(lane: number, start: number, end: number): void {
    this.#sendRange({ kind: "bytes", lane }, start, end).catch((error: unknown) =>
      this.#worker.postMessage({ kind: "unreadable", lane, message: messageOf(error) } satisfies ToWorker),
    );
  }

  async #sendRange(message: WithRange, start: number, end: number): Promise<void> {
    // The copy is the one that a message would make anyway, and it leaves out the rest of a larger block.
    const bytes = new Uint8Array((await this.#running.get(message.lane)?.read(start, end)) ?? []);
    this.#worker.postMessage({ ...message, bytes } satisfies ToWorker, [bytes.buffer]);
  }

  #die(cause: string): void {
    this.#isDead = true;
    const failure = new Unreadable(`A worker thread died while reading it (${cause}). Try again with --jobs 1.`);
    for (const { reject } of this.#running.values()) reject(failure);
  }
}
