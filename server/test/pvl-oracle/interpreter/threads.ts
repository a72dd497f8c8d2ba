// Threads under a random schedule, and data races: conflicting accesses that happens-before, kept in vector clocks, does not order.
// Nothing here knows of permissions or contracts.
import type { Span } from "../../../src/core/span";
import type { Dice } from "../../soundness/dice";
import { Fault } from "./faults";

/** It yields where another thread may get a turn: with a condition, if it must wait for one. */
export type Task<Result = void> = Generator<(() => boolean) | undefined, Result, undefined>;

/** For each thread, how much of its past lies before this point. */
export class Clock {
  private readonly ticks = new Map<Thread, number>();

  of(thread: Thread): number {
    return this.ticks.get(thread) ?? 0;
  }

  advance(thread: Thread): void {
    this.ticks.set(thread, this.of(thread) + 1);
  }

  absorb(other: Clock): void {
    for (const [thread, tick] of other.ticks) this.ticks.set(thread, Math.max(tick, this.of(thread)));
  }
}

export class Thread {
  readonly clock = new Clock();
  hasEnded = false;

  constructor() {
    this.clock.advance(this);
  }

  /** All that this thread has done so far happens before whatever follows an `acquire` of that clock. */
  release(clock: Clock): void {
    clock.absorb(this.clock);
    this.clock.advance(this);
  }

  acquire(clock: Clock): void {
    this.clock.absorb(clock);
  }

  *join(others: readonly Thread[]): Task {
    yield () => others.every(({ hasEnded }) => hasEnded);
    for (const { clock } of others) this.acquire(clock);
  }
}

/** The latest read and write of one location by each thread. */
export class Accesses {
  private readonly reads = new Map<Thread, number>();
  private readonly writes = new Map<Thread, number>();

  record(thread: Thread, access: "read" | "write", span: Span): void {
    const conflicting = access === "read" ? [...this.writes] : [...this.writes, ...this.reads];
    if (conflicting.some(([other, tick]) => thread.clock.of(other) < tick))
      throw new Fault("race", span, `this ${access} races with another thread`);
    (access === "read" ? this.reads : this.writes).set(thread, thread.clock.of(thread));
  }
}

interface Running {
  readonly thread: Thread;
  readonly task: Task;
  awaited?: () => boolean;
}

const MOST_TURNS = 20_000;

export class Scheduler {
  private readonly all: Running[] = [];

  constructor(private readonly dice: Dice) {}

  start(parent: Thread | undefined, body: (thread: Thread) => Task): Thread {
    const thread = new Thread();
    parent?.release(thread.clock);
    this.all.push({ thread, task: body(thread) });
    return thread;
  }

  /** Some runs switch threads at each access, and some so seldom that one thread gets far ahead. */
  run(): "finished" | "deadlocked" | "endless" {
    const stint = this.dice.pick([1, 3, 20]);
    let current: Running | undefined;
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const alive = this.all.filter(({ thread }) => !thread.hasEnded);
      const ready = alive.filter(({ awaited }) => awaited?.() ?? true);
      if (ready.length === 0) return alive.length === 0 ? "finished" : "deadlocked";
      if (!current || !ready.includes(current) || this.dice.oneIn(stint)) current = this.dice.pick(ready);
      const next = current.task.next();
      if (next.done) current.thread.hasEnded = true;
      else current.awaited = next.value;
    }
    return "endless";
  }
}
