// Runs a program's methods on many inputs.
import type { Program } from "../../src/core/program";
import { randomChoices } from "../../src/concrete/choices";
import type { WentWrong } from "../../src/concrete/outcome";
import { runMethod, showSnapshot } from "../../src/concrete/run";

export interface Fault {
  readonly wrong: WentWrong;
  readonly input: string;
}

export interface Trials {
  /** How many runs ended in each way. */
  readonly counts: { finished: number; wrong: number; discarded: number; undecided: number };
  /** The first run that went wrong through the fault of one of the methods. */
  readonly fault?: Fault;
}

export function tryOut(program: Program, methods: readonly string[], inputs: number): Trials {
  const counts = { finished: 0, wrong: 0, discarded: 0, undecided: 0 };
  for (const method of methods) {
    for (let seed = 1; seed <= inputs; seed++) {
      const { outcome, start } = runMethod(program, method, { choices: randomChoices(seed * 7919) });
      counts[outcome.kind]++;
      if (outcome.kind === "wrong" && methods.includes(outcome.member)) {
        return {
          counts,
          fault: { wrong: outcome, input: `${method} with ${start ? showSnapshot(start) : "its precondition half built"}` },
        };
      }
    }
  }
  return { counts };
}

export function describeFault(text: string, { wrong, input }: Fault): string {
  const line = text.slice(0, wrong.span.start).split("\n").length;
  return `${wrong.member} goes wrong on line ${line} (${wrong.reason}: ${text.slice(wrong.focus.start, wrong.focus.end)})\nin a run of ${input}\n\n${text}`;
}

export const methodsWithBodies = (program: Program) => program.methods.filter(({ body }) => body).map(({ name }) => name);
