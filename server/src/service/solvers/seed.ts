// Another seed makes the solver search in another order, which shows whether a proof holds by luck.
import type { Solver } from "../../solver/solver";

/** 0 is the solver's own default. */
export function seeded(solver: Solver, seed = 0): Solver {
  if (seed === 0) return solver;
  return {
    identity: solver.identity,
    open() {
      const context = solver.open();
      context.run(`(set-option :smt.random_seed ${seed})\n(set-option :sat.random_seed ${seed})\n`);
      return context;
    },
  };
}
