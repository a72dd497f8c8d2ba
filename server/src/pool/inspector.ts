// Asks workers about members. They are not those that verify, so no question waits for a verification.
import type { Analysis } from "../languages/language";
import { sha256 } from "./fingerprint";
import type { InspectedJob, Interruption } from "./messages";
import { MEMORY_LIMIT, Pool, type PoolOptions, type Task } from "./pool";
import type { Answers, Question, QuestionKind } from "./questions";

/** Each lane has one worker, so that a hover never waits for a proof either. */
type Lane = "quick" | "thorough";

/** Memory is measured for the whole process. With the lower limit a question gives way before a verification does. */
const MEMORY_SHARE = 0.9;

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
export function jobOf({ program, sources }: Analysis, language: string): InspectedJob {
  return { program, language, text: { key: sha256(JSON.stringify([language, ...sources])), sources } };
}

export class Inspector {
  private readonly pools = new Map<Lane, Pool>();
  private disposed = false;

  /** A worker starts at the first question for its lane. */
  constructor(private readonly options: () => PoolOptions) {}

  /** Rejects with `Unanswered`. The latest question goes first. */
  ask<Kind extends QuestionKind>(
    job: InspectedJob,
    member: string,
    question: Question & { readonly kind: Kind },
    { limitMs, signal }: AskOptions,
  ): Promise<Answers[Kind]> {
    if (this.disposed || signal?.aborted) return Promise.reject(new Unanswered({ why: "cancelled" }));
    const kind: Kind = question.kind;
    const pool = this.poolOf(kind === "notes" ? "quick" : "thorough");
    const settled = new AbortController();
    return new Promise<Answers[Kind]>((resolve, reject) => {
      const fail = (cause: Interruption = { why: "bug", detail: "the worker answered another question" }) =>
        reject(new Unanswered(cause));
      const onAnswer = (answers: Partial<Answers>) => {
        const answer: Answers[Kind] | undefined = answers[kind];
        if (answer === undefined) fail();
        else resolve(answer);
      };
      const task: Task = {
        job,
        member,
        limitMs,
        inquiry: { question, onAnswer },
        onStart: () => undefined,
        onOutcome: (outcome) => fail(outcome.kind === "interrupted" ? outcome.cause : undefined),
      };
      const cancel = () => pool.cancelTasks((each) => each === task, { why: "cancelled" });
      signal?.addEventListener("abort", cancel, { signal: settled.signal });
      pool.submit([task]);
    }).finally(() => settled.abort());
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.pools.values()].map((pool) => pool.dispose()));
  }

  private poolOf(lane: Lane): Pool {
    let pool = this.pools.get(lane);
    if (!pool) {
      // A spare worker would have to prove again what the first one remembers.
      const spares = lane === "quick" ? 1 : 0;
      pool = new Pool({ ...this.options(), size: 1, spares, memoryLimit: MEMORY_SHARE * MEMORY_LIMIT });
      this.pools.set(lane, pool);
    }
    return pool;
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
