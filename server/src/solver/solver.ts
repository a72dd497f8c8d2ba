// What the engine needs of an SMT solver. Every call blocks, so the engine runs in a worker.

/** One fresh solver context that speaks SMT-LIB. */
export interface SolverContext {
  /** Runs the commands and returns all that they print. Throws `SolverFailure` on `(error ...)` or if the solver dies. */
  run(commands: string): string;
  close(): void;
}

export interface Solver {
  /** Names the build, for cache keys. */
  readonly identity: string;
  /** At most one context is open at a time. */
  open(): SolverContext;
}

/** The context is unusable after this. It is never a verdict. */
export class SolverFailure extends Error {}
