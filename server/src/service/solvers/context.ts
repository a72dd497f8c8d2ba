// The rules that a context follows on every back end.
import { type SolverContext, SolverFailure } from "../../solver/solver";

const ERROR = /^\(error "(.*?)"\)\s*$/ms;

/** Z3 goes on after an error, with an assertion or a scope missing, so the first failure ends the context. */
export function guardedContext(evaluate: (commands: string) => string, release: () => void): SolverContext {
  let state: "open" | "failed" | "closed" = "open";
  return {
    run(commands) {
      if (state !== "open") throw new SolverFailure(`The solver context has ${state}.`);
      state = "failed";
      const output = evaluate(commands);
      if (output.includes('(error "')) throw new SolverFailure(`Z3 reported an error: ${ERROR.exec(output)?.[1] ?? output}`);
      state = "open";
      return output;
    },
    close() {
      if (state === "closed") return;
      state = "closed";
      release();
    },
  };
}
