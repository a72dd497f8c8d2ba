// Asks workers about members. They are not those that verify, so no question waits for a verification.
import type { Analysis } from "../frontend/language";
import { sha256 } from "./fingerprint";
import type { InspectedJob, Interruption } from "./messages";
import { MEMORY_LIMIT, Pool, type PoolOptions, type Task } from "./pool";
import type { Answers, Question, QuestionKind } from "./questions";

/** Memory is measured for the whole process. With the lower limit a question gives way before a verification does. */
const MEMORY_SHARE = 0.9;
/** A swollen worker that is asked nothing for this long is ended. */
const SWOLLEN_IDLE_MS = 60_000;
const MISMATCH: Interruption = { why: "bug", detail: "the worker answered another question" };

export interface AskOptions {
  /** Counts from when the worker takes the question. */
  readonly limitMs: number;
  readonly signal?: AbortSignal;
}

/** A question got no answer. The message is for the user. */
export class Unanswered extends Error {
  constructor(readonly interruption: Interruption) {
    super(excuse(interruption));
  }
}

/** The program of an analysis, ready to be asked about. `language` is a language's id. */
export function jobOf({ program, sources, assume = [] }: Analysis, language: string): InspectedJob {
  return { program, language, assume, text: { key: sha256(JSON.stringify([language, assume, ...sources])), sources } };
}

const SEARCHES: readonly QuestionKind[] = [
  "repairMember",
  "failingRun",
  "partialProof",
  "repairError",
  "repairOrder",
  "needlessGhosts",
  "compare",
];

/** Each lane has its own worker, so that a hover never waits for a proof either, and neither waits for a search for fixes. */
export class Inspector {
  private readonly quick: Lane;
  private readonly thorough: Lane;
  private readonly searching: Lane;

  /** Searches run in `searchPool` if there is one. It belongs to the caller. */
  constructor(
    options: () => PoolOptions,
    private readonly searchPool?: Pool,
  ) {
    const lane = (spares: number) =>
      new Lane(() => new Pool({ ...options(), size: 1, spares, memoryLimit: MEMORY_SHARE * MEMORY_LIMIT }));
    this.quick = lane(1);
    // A spare worker would have to prove again what the first one remembers.
    this.thorough = lane(0);
    this.searching = lane(1);
  }

  /** Rejects with `Unanswered`. The latest question goes first. */
  async ask<Kind extends QuestionKind>(
    job: InspectedJob,
    member: string,
    question: Question & { readonly kind: Kind },
    options: AskOptions,
  ): Promise<Answers[Kind]> {
    const kind: Kind = question.kind;
    const lane = kind === "notes" || kind === "balances" ? this.quick : SEARCHES.includes(kind) ? this.searching : this.thorough;
    const answers =
      lane === this.searching && this.searchPool
        ? (await inquire(this.searchPool, job, member, question, options)).answers
        : await onceMoreForMemory(() => lane.ask(job, member, question, options));
    const answer: Answers[Kind] | undefined = answers[kind];
    if (answer === undefined) throw new Unanswered(MISMATCH);
    return answer;
  }

  async dispose(): Promise<void> {
    await Promise.all([this.quick.dispose(), this.thorough.dispose(), this.searching.dispose()]);
  }
}

/**
 * A worker that starts at the first question. One that a hard member has swollen is kept while that member is asked about,
 * since a new one would have to prove it again.
 */
class Lane {
  private pool?: Pool;
  private swollenBy?: string;
  private pending = 0;
  private idleTimer?: NodeJS.Timeout;
  private disposed = false;

  constructor(private readonly start: () => Pool) {}

  async ask(job: InspectedJob, member: string, question: Question, options: AskOptions): Promise<Partial<Answers>> {
    if (this.disposed || options.signal?.aborted) throw new Unanswered({ why: "cancelled" });
    const topic = `${job.text.key} ${member}`;
    if ((this.swollenBy ?? topic) !== topic && this.pending === 0) void this.release();
    const pool = (this.pool ??= this.start());
    clearTimeout(this.idleTimer);
    this.pending++;
    try {
      const { answers, swollen } = await inquire(pool, job, member, question, options);
      this.swollenBy = swollen ? topic : undefined;
      return answers;
    } finally {
      if (--this.pending === 0 && this.swollenBy) this.idleTimer = setTimeout(() => void this.release(), SWOLLEN_IDLE_MS).unref();
    }
  }

  dispose(): Promise<void> {
    this.disposed = true;
    return this.release();
  }

  private async release(): Promise<void> {
    const { pool } = this;
    this.pool = this.swollenBy = undefined;
    await pool?.dispose();
  }
}

/** A question gives way to a verification, often that of the same hard member, which has let go of its memory soon after. */
async function onceMoreForMemory<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  try {
    return await ask();
  } catch (error) {
    if (error instanceof Unanswered && error.interruption.why === "memory") return ask();
    throw error;
  }
}

async function inquire(pool: Pool, job: InspectedJob, member: string, question: Question, { limitMs, signal }: AskOptions) {
  if (signal?.aborted) throw new Unanswered({ why: "cancelled" });
  const settled = new AbortController();
  try {
    return await new Promise<{ answers: Partial<Answers>; swollen: boolean }>((resolve, reject) => {
      const task: Task = {
        job,
        member,
        limitMs,
        inquiry: { question, onAnswer: (answers, swollen) => resolve({ answers, swollen }) },
        onStart: () => undefined,
        onOutcome: (outcome) => reject(new Unanswered(outcome.kind === "interrupted" ? outcome.cause : MISMATCH)),
      };
      const cancel = () => pool.cancelTasks((each) => each === task, { why: "cancelled" });
      signal?.addEventListener("abort", cancel, { signal: settled.signal });
      pool.submit([task]);
    });
  } finally {
    settled.abort();
  }
}

function excuse({ why, detail = "" }: Interruption): string {
  switch (why) {
    case "timeout":
      return "Time ran out.";
    case "cancelled":
      return "The work was stopped.";
    case "memory":
      return "Memory ran out. Look for quantifiers whose triggers keep matching their own instances.";
    case "stack":
      return "The program is nested too deeply.";
    case "solver":
    case "crash":
      return `The ${why === "solver" ? "solver" : "worker"} failed: ${detail}`;
    case "bug":
      return `Krait failed, which is a bug: ${detail}`;
  }
}
