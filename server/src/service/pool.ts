// Hands members to worker threads, and watches their time and memory.
import type { Diagnostic, MemberResult } from "../core/diagnostics";
import { isStackOverflow } from "../host/analysis";
import { messageOf } from "../host/files";
import type { Installation } from "../host/installation";
import { defaultWorkers } from "./defaults";
import type { Interruption, Job, Reply } from "./messages";
import type { Answers, Question } from "./questions";
import { Thread } from "./thread";

export interface PoolOptions {
  readonly installation: Installation;
  readonly solver: string;
  /** How many members are verified side by side. */
  readonly size?: number;
  /** How many more workers may let quick members pass those that are stuck. */
  readonly spares?: number;
  /** The embedded solver, if another pool has compiled it. */
  readonly module?: WebAssembly.Module;
  /** Whether the process is likely to verify for more than a second or two. */
  readonly lasting?: boolean;
  /** For the whole process, in bytes. */
  readonly memoryLimit?: number;
}

export type Outcome =
  | { readonly kind: "decided"; readonly result: MemberResult; readonly ms: number }
  | { readonly kind: "interrupted"; readonly cause: Interruption; readonly found: readonly Diagnostic[]; readonly ms: number };

export interface Task {
  readonly job: Job;
  readonly member: string;
  /** Counts from when a worker takes the task. */
  readonly limitMs: number;
  /** While this holds, no spare worker is started for the task, since that would take a core from the members that are running. */
  readonly isPatient?: () => boolean;
  /** No later task of its job starts before it. */
  readonly isUrgent?: boolean;
  onStart(): void;
  /** With this the member is not verified, but asked about. */
  readonly inquiry?: { readonly question: Question; onAnswer(answers: Partial<Answers>, swollen: boolean): void };
  /** Called exactly once, unless the inquiry is answered. */
  onOutcome(outcome: Outcome): void;
}

interface Attempt {
  /** Absent once the task has been cancelled. */
  task?: Task;
  readonly started: number;
  deadline: number;
  readonly found: Diagnostic[];
}

interface Slot {
  readonly thread: Thread;
  ready: boolean;
  attempt?: Attempt;
}

const TICK_MS = 50;
/** Another worker costs about this much time, so one is started only after members have waited as long. */
const GROW_AFTER_MS = 400;
/** When every worker has been on its member this long, a spare one lets the quick members pass. */
const STUCK_AFTER_MS = 3000;
const SPARE_WORKERS = 2;
/** Most members end within this time after their cancellation, which saves a warm worker. */
const CANCEL_GRACE_MS = 100;
export const MEMORY_LIMIT = 1700 * 2 ** 20;

export class Pool {
  /** The solver's identity, or why it does not start. */
  readonly started: Promise<string | Interruption>;
  /** Set once a worker has compiled the embedded solver. */
  module?: WebAssembly.Module;
  private announce: (answer: string | Interruption) => void = () => undefined;
  private readonly size: number;
  private readonly slots = new Set<Slot>();
  private readonly ending = new Set<Promise<void>>();
  private queue: Task[] = [];
  private watchdog?: NodeJS.Timeout;
  private waitedMs = 0;
  /** An attempt that made memory scarce. No worker is added while it lasts. */
  private hungry?: Attempt;
  private disposed = false;

  /** The first worker starts at once, and loads its solver while the caller parses. */
  constructor(private readonly options: PoolOptions) {
    this.size = options.size ?? defaultWorkers();
    this.module = options.module;
    this.started = new Promise((resolve) => (this.announce = resolve));
    this.spawn();
  }

  /** The tasks keep their order, and go before those that are waiting: the latest request is the one that someone looks at. */
  submit(tasks: readonly Task[]): void {
    this.queue = [...tasks, ...this.queue];
    if (this.disposed) this.failWaiting(() => true, { why: "cancelled" });
    else this.dispatch();
  }

  /** Every unfinished task of the job has had its outcome when this returns. */
  cancel(job: Job, cause: Interruption): void {
    this.cancelTasks((task) => task.job === job, cause);
  }

  cancelTasks(affected: (task: Task) => boolean, cause: Interruption): void {
    this.failWaiting(affected, cause);
    for (const { attempt } of this.slots) {
      if (!attempt?.task || !affected(attempt.task)) continue;
      attempt.deadline = performance.now() + CANCEL_GRACE_MS;
      interrupt(attempt, cause);
    }
  }

  /** Native solvers are dead when this returns, and the threads when its promise is fulfilled. */
  async dispose(): Promise<void> {
    this.disposed = true;
    clearInterval(this.watchdog);
    this.announce({ why: "cancelled" });
    this.failWaiting(() => true, { why: "cancelled" });
    for (const slot of this.slots) this.retire(slot, { why: "cancelled" });
    await Promise.all(this.ending);
  }

  private spawn(): void {
    const { installation, solver, lasting } = this.options;
    const setup = { solver, z3Directory: installation.z3Directory, module: this.module, lasting };
    const slot: Slot = { ready: false, thread: new Thread(installation.workerFile, setup, (reply) => this.receive(slot, reply)) };
    this.slots.add(slot);
    this.waitedMs = 0;
  }

  private retire(slot: Slot, cause?: Interruption): void {
    this.slots.delete(slot);
    const ended: Promise<void> = slot.thread.end().finally(() => this.ending.delete(ended));
    this.ending.add(ended);
    if (slot.attempt && cause) interrupt(slot.attempt, cause);
  }

  private replace(slot: Slot, cause?: Interruption): void {
    this.retire(slot, cause);
    if (this.slots.size === 0 && !this.disposed) this.spawn();
  }

  private receive(slot: Slot, reply: Reply): void {
    const { attempt } = slot;
    switch (reply.kind) {
      case "ready":
        slot.ready = true;
        this.module ??= reply.module;
        this.announce(reply.identity);
        break;
      case "diagnostic":
        attempt?.found.push(reply.diagnostic);
        return;
      case "result":
      case "answer":
        slot.attempt = undefined;
        if (reply.spent) this.replace(slot);
        if (reply.kind === "answer") attempt?.task?.inquiry?.onAnswer(reply.answers, reply.swollen);
        else attempt?.task?.onOutcome({ kind: "decided", result: reply.result, ms: performance.now() - attempt.started });
        break;
      case "failure":
        if (slot.ready) this.replace(slot, reply.interruption);
        else this.failStart(slot, reply.interruption);
    }
    this.dispatch();
  }

  /** The next submission tries again, so a solver that has been put right is found. */
  private failStart(slot: Slot, cause: Interruption): void {
    this.retire(slot);
    this.announce(cause);
    if (this.slots.size === 0) this.failWaiting(() => true, cause);
  }

  private failWaiting(affected: (task: Task) => boolean, cause: Interruption): void {
    const failed = this.queue.filter(affected);
    this.queue = this.queue.filter((task) => !affected(task));
    for (const task of failed) task.onOutcome({ kind: "interrupted", cause, found: [], ms: 0 });
  }

  private dispatch(): void {
    if (this.disposed) return;
    if (this.slots.size === 0 && this.queue.length > 0) this.spawn();
    for (const slot of this.slots) {
      while (slot.ready && !slot.attempt) {
        const task = this.take(slot);
        if (!task) break;
        this.begin(slot, task);
      }
    }
    if (this.queue.length > 0 || [...this.slots].some((slot) => slot.attempt)) {
      this.watchdog ??= setInterval(() => this.watch(), TICK_MS);
    }
  }

  /** A run has its long members last. The second worker starts on those, so that none is left to run alone at the end. */
  private take(slot: Slot): Task | undefined {
    const first = this.queue.at(0);
    if (!first || first.isUrgent || first.inquiry || this.size < 2 || [...this.slots][1] !== slot) return this.queue.shift();
    return this.queue.splice(
      this.queue.findLastIndex(({ job }) => job === first.job),
      1,
    )[0];
  }

  private begin(slot: Slot, task: Task): void {
    try {
      slot.thread.send(task.job, task.member, task.inquiry?.question);
    } catch (error) {
      const cause: Interruption = isStackOverflow(error) ? { why: "stack" } : { why: "bug", detail: messageOf(error) };
      this.queue.unshift(task);
      this.failWaiting((each) => each.job === task.job, cause);
      return;
    }
    const started = performance.now();
    slot.attempt = { task, started, deadline: started + task.limitMs, found: [] };
    task.onStart();
  }

  private watch(): void {
    const now = performance.now();
    for (const slot of this.slots) if (slot.attempt && now > slot.attempt.deadline) this.replace(slot, { why: "timeout" });
    const memory = process.memoryUsage.rss() / (this.options.memoryLimit ?? MEMORY_LIMIT);
    if (memory > 1 && this.ending.size === 0) this.relieveMemory();
    if (this.queue.length > 0) {
      if (memory < 0.75) this.considerGrowing(now);
    } else if (![...this.slots].some((slot) => slot.attempt)) {
      clearInterval(this.watchdog);
      this.watchdog = undefined;
      for (const spare of [...this.slots].slice(this.size)) this.retire(spare);
    }
    this.dispatch();
  }

  private considerGrowing(now: number): void {
    const attempts = [...this.slots].map((slot) => slot.attempt);
    if (attempts.some((attempt) => !attempt || attempt === this.hungry)) return;
    this.waitedMs += TICK_MS;
    const stuck =
      !this.queue.every((task) => task.isPatient?.()) &&
      attempts.every((attempt) => attempt && now - attempt.started > STUCK_AFTER_MS);
    if (this.waitedMs >= GROW_AFTER_MS && this.slots.size < this.size + (stuck ? (this.options.spares ?? SPARE_WORKERS) : 0))
      this.spawn();
  }

  /**
   * Memory cannot be told apart by thread, so only a member that runs alone is blamed for it. Until then workers go one by
   * one, the one with the least work to lose first, and their members wait for another turn.
   */
  private relieveMemory(): void {
    const started = (slot: Slot) => slot.attempt?.started ?? Number.MAX_VALUE;
    const slots = [...this.slots].sort((a, b) => started(a) - started(b));
    const youngest = slots.pop();
    if (!youngest) return;
    if (slots.length === 0) {
      if (youngest.attempt) this.replace(youngest, { why: "memory" });
      return;
    }
    this.hungry = slots[0].attempt;
    if (youngest.attempt?.task) this.queue.unshift(youngest.attempt.task);
    this.retire(youngest);
  }
}

function interrupt(attempt: Attempt, cause: Interruption): void {
  const { task, found, started } = attempt;
  attempt.task = undefined;
  task?.onOutcome({ kind: "interrupted", cause, found, ms: performance.now() - started });
}
