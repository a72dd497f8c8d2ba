// One worker thread, seen from the main thread.
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { remember } from "../core/maps";
import type { Program } from "../core/program";
import type { Interruption, Job, Reply, Request, WorkerSetup } from "./messages";
import { pack, type Packed } from "./packing";
import type { Question } from "./questions";

/**
 * The engine recurses over expressions, hence the large stack. The heap's limit lies well above the pool's own limit on
 * memory, because V8 aborts the whole process when one large allocation crosses it.
 */
const LIMITS = { stackSizeMb: 64, maxOldGenerationSizeMb: 3072 };
const COLLECT_MS = 500;

const packed = new WeakMap<Program, Packed>();

export class Thread {
  private readonly worker: Worker;
  private readonly childId = new Int32Array(new SharedArrayBuffer(4));
  private job?: Job;
  private ended = false;

  /** A thread that dies says so with a `failure`. After `end` it says nothing. */
  constructor(file: string, setup: Omit<WorkerSetup, "childId">, listener: (reply: Reply) => void) {
    const workerData: WorkerSetup = { ...setup, childId: this.childId };
    // Standard output belongs to the JSON lines or to the protocol, so what a worker prints is held back.
    this.worker = new Worker(file, { workerData, resourceLimits: LIMITS, stdout: true, execArgv: [] });
    this.worker.stdout.resume();
    const receive = (reply: Reply) => {
      if (!this.ended) listener(reply);
    };
    const fail = (interruption: Interruption) => receive({ kind: "failure", interruption });
    this.worker.on("message", receive);
    this.worker.on("messageerror", (error) => fail({ why: "crash", detail: error.message }));
    this.worker.on("error", (error) => {
      fail(
        "code" in error && error.code === "ERR_WORKER_OUT_OF_MEMORY"
          ? { why: "memory" }
          : { why: "crash", detail: error.message },
      );
    });
    this.worker.on("exit", (status) => fail({ why: "crash", detail: `exit status ${status}` }));
  }

  holds(job: Job): boolean {
    return this.job === job;
  }

  send(job: Job, member: string, question?: Question): void {
    const fresh = this.holds(job) ? undefined : { ...job, program: remember(packed, job.program, () => pack(job.program)) };
    const request: Request = { member, question, job: fresh };
    this.worker.postMessage(request);
    this.job = job;
  }

  /** A native solver is killed before this returns; the thread's memory is free once the promise is fulfilled. */
  async end(): Promise<void> {
    this.ended = true;
    const child = Atomics.exchange(this.childId, 0, 0);
    // Only its own thread can collect a dead child, which would otherwise stay in the table of processes.
    if (signal(child, "SIGKILL")) for (let waited = 0; waited < COLLECT_MS && signal(child, 0); waited += 2) await sleep(2);
    await this.worker.terminate();
    // It may have been starting another.
    signal(Atomics.exchange(this.childId, 0, 0), "SIGKILL");
  }
}

/** Whether there is such a process. */
function signal(id: number, kind: "SIGKILL" | 0): boolean {
  try {
    return id > 0 && process.kill(id, kind);
  } catch {
    return false;
  }
}
