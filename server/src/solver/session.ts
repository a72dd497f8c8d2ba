// One member's conversation with the solver. The solver's stack follows the path that is asked about.
import type { Axioms } from "../logic/axioms";
import type { Path } from "../logic/path";
import type { Term } from "../logic/term";
import { GENERATIONS, limit, preamble, type Settings, USUAL } from "./preamble";
import { Writer } from "./smtlib";
import { type Solver, type SolverContext, SolverFailure } from "./solver";

/** `failed` includes the solver's finding nothing more to try; `exhausted` is its running out of budget. */
export type Answer = "proved" | "failed" | "exhausted";

const CORES = "produce-unsat-assumptions true";

/** One level of the solver's stack. */
interface Level {
  /** The facts of this path are asserted, here or below. */
  tip: Path;
  /** They hold everywhere, so they are asserted again when the level is left. */
  readonly axioms: Term[];
  /** Where the writer stood when the level was opened. */
  readonly mark: number;
}

export class Session {
  private settings = USUAL;
  private context?: SolverContext;
  /** Axioms that the solver has lost, and must be told again. */
  private carried: Term[] = [];
  private readonly writer: Writer;
  private readonly levels: Level[];

  constructor(
    private readonly solver: Solver,
    private readonly axioms: Axioms,
    root: Path,
  ) {
    this.writer = new Writer(axioms, solver.identity.includes("version 4.8."));
    this.levels = [{ tip: root, axioms: [], mark: 0 }];
  }

  /** Whether the goal follows from the path, within a budget of the solver's resource units. */
  prove(path: Path, goal: Term, budget: number): Answer {
    return readAnswer(this.run(`${this.check(path, goal, budget)}(pop)\n`));
  }

  /** The same, given some Boolean constants. With a proof come those of them that it used. */
  proveGiven(path: Path, goal: Term, budget: number, flags: readonly Term[]): { answer: Answer; used: Term[] } {
    if (this.settings.extra !== CORES) this.change({ extra: CORES });
    const answer = readAnswer(this.run(this.check(path, goal, budget, flags)));
    const core = new Set(this.run(answer === "proved" ? "(get-unsat-assumptions)(pop)\n" : "(pop)\n").split(/[\s()]+/));
    return { answer, used: flags.filter((each) => core.has(this.writer.write(each))) };
  }

  /** The values of the terms, as SMT-LIB, in a case where the goal does not hold; nothing if the solver offers no such case. */
  values(path: Path, goal: Term, budget: number, terms: readonly Term[]): string | undefined {
    return this.afresh("model true", () => {
      const texts = terms.map((each) => this.writer.write(each));
      if (readAnswer(this.run(this.check(path, goal, budget))) !== "failed") return undefined;
      return this.run(`(get-value (${texts.join(" ")}))\n`);
    });
  }

  /** How often each quantifier is instantiated in an attempt at the goal, by the id of its term. */
  instances(path: Path, goal: Term, budget: number): Map<number, number> {
    // The solver reports a quantifier when it forgets it, so the axioms get a level too.
    const output = this.afresh("smt.qi.profile true", () =>
      this.run(`(push)\n${this.check(path, goal, budget)}(pop ${this.levels.length + 1})\n`),
    );
    const counts = new Map<number, number>();
    for (const [, id, count] of output.matchAll(/\[quantifier_instances\]\s+q(\d+)\s*:\s*(\d+)/g)) {
      counts.set(Number(id), Math.max(Number(count), counts.get(Number(id)) ?? 0));
    }
    return counts;
  }

  private afresh<Result>(option: string, work: () => Result): Result {
    this.change({ extra: option });
    try {
      return work();
    } finally {
      this.change({ extra: undefined });
    }
  }

  /** The commands that ask about the goal, leaving one more level open. */
  private check(path: Path, goal: Term, budget: number, flags?: readonly Term[]): string {
    const left = this.levels.splice(this.levels.findLastIndex((level) => path.extends(level.tip)) + 1);
    if (left.length > 0) this.writer.rewind(left[0].mark);
    const steps = path.since(this.top.tip).map((step) => ({ step, text: this.writer.write(step.fact) }));
    const negation = `(not ${this.writer.write(goal)})`;
    const question = flags ? `(check-sat-assuming (${flags.map((each) => this.writer.write(each)).join(" ")}))` : "(check-sat)";
    const axioms = this.assertAxioms([...this.carried.splice(0), ...left.flatMap((level) => level.axioms)]);
    const commands = [left.length > 0 ? `(pop ${left.length})` : "", this.writer.takeDeclarations(), ...axioms];
    for (const { step, text } of steps) {
      if (step.kind === "branch" || this.levels.length === 1) {
        commands.push("(push)");
        this.levels.push({ tip: step, axioms: [], mark: this.writer.mark });
      }
      this.top.tip = step;
      if (text !== "true") commands.push(`(assert ${text})`);
    }
    // A limit that is in force at a push counts for that whole scope, so it is set around the check alone.
    commands.push(`(push)\n(assert ${negation})`, limit(budget) + question + limit(0));
    return `${commands.join("\n")}\n(get-info :reason-unknown)`;
  }

  get nonlinear(): boolean {
    return this.writer.nonlinear;
  }

  /** Whether a search in this context has come to the last generation, so that it may have stopped short of a proof. */
  reachedDepthLimit(): boolean {
    return (
      Number(/:max-generation\s+(\d+)/.exec(this.run("(get-info :all-statistics)\n"))?.[1] ?? 0) >=
      (this.settings.generations ?? GENERATIONS)
    );
  }

  /** Goes on in a fresh context, with this limit on generations or the usual one. */
  limitDepth(generations?: number): void {
    this.change({ generations });
  }

  /** Goes on in a fresh context, with the other strategy. */
  restart(): void {
    this.change({ strategy: this.settings.strategy === "first" ? "second" : "first" });
  }

  private change(settings: Partial<Settings>): void {
    this.close();
    this.settings = { ...this.settings, ...settings };
  }

  /** Ends the solver's context. Another question opens a fresh one. */
  close(): void {
    this.context?.close();
    this.context = undefined;
    this.writer.rewind(0);
    this.carried = [...this.carried, ...this.levels.flatMap((level) => level.axioms)];
    this.levels.splice(0, Infinity, { tip: this.levels[0].tip, axioms: [], mark: 0 });
  }

  private get top(): Level {
    return this.levels[this.levels.length - 1];
  }

  /** Writing an axiom shows the solver new symbols, which may call for more axioms. */
  private assertAxioms(carried: readonly Term[]): string[] {
    const commands: string[] = [];
    for (let due = [...carried, ...this.axioms.takeReady()]; due.length > 0; due = this.axioms.takeReady()) {
      for (const axiom of due) {
        this.top.axioms.push(axiom);
        commands.push(`(assert ${this.writer.write(axiom)})`);
      }
    }
    return commands;
  }

  private run(commands: string): string {
    if (this.context) return this.context.run(commands);
    this.context = this.solver.open();
    return this.context.run(preamble(this.settings) + commands);
  }
}

function readAnswer(output: string): Answer {
  const verdict = /^(unsat|sat|unknown)\s*$/m.exec(output)?.[1];
  if (!verdict) throw new SolverFailure(`the solver answered: ${output.slice(0, 200)}`);
  if (verdict === "unsat") return "proved";
  return verdict === "sat" || output.includes("incomplete") ? "failed" : "exhausted";
}
