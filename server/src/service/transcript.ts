// What is sent to the solver, as a script that a solver can be given again.
import type { Solver } from "../solver/solver";

/** Runs the work with a solver that keeps a record. Each context ends in `(reset)`, and the answers are comments. */
export function transcriptOf(solver: Solver, work: (recording: Solver) => void): string {
  const lines: string[] = [];
  work({
    identity: solver.identity,
    open() {
      const context = solver.open();
      return {
        run(commands) {
          const output = context.run(commands);
          const answers = output.split("\n").filter((line) => line.trim() !== "");
          lines.push(commands.trim(), ...answers.map((line) => `; ${line}`));
          return output;
        },
        close() {
          lines.push("(reset)");
          context.close();
        },
      };
    },
  });
  return lines.join("\n");
}
