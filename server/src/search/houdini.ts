// Finds, among many guesses, some that are inductive and prove the method's checks.
//
// The engine runs once, with each guess under a flag of its own. A check is then proved under all flags that are left, and
// the flags that its proof used name the guesses whose own checks matter. A guess that fails one of those is dropped.
import { given, UNPLACED, use, variable } from "../core/build";
import type { Diagnostic } from "../core/diagnostics";
import type { Expr } from "../core/expressions";
import { append } from "../core/maps";
import type { Method, Program } from "../core/program";
import type { Span } from "../core/span";
import { declareSums } from "../core/sums";
import { isPure } from "../core/traversal";
import { BOOL } from "../core/types";
import { type EngineOptions, type FinishedRun, type Obligation, runMember } from "../engine";
import type { Term } from "../logic/term";
import { guessesOf, type Scheme } from "./numbers/scheme";

/** In the solver's resource units: for one check, and for all that fail or run out. */
const BUDGET = { check: 150_000, mostExhausted: 4 };

export function withMethod(program: Program, method: Method): Program {
  return declareSums({ ...program, methods: program.methods.map((each) => (each.name === method.name ? method : each)) });
}

export class Houdini {
  private readonly run: FinishedRun;
  /** The method's own checks, in their order. */
  readonly goals: Obligation[] = [];
  private readonly duties = new Map<Expr, Obligation[]>();
  private readonly owners = new Map<Obligation, Expr>();
  private readonly order = new Map<Obligation, number>();
  private readonly alive = new Map<Term, Expr>();
  private proofs = new Map<Obligation, readonly Expr[]>();
  private exhausted = 0;
  /** The engine could not go through the method at all. */
  readonly broken: boolean;

  constructor(program: Program, scheme: Scheme, options: EngineOptions) {
    const guesses = guessesOf(scheme).filter(isPure);
    const flags = new Map(guesses.map((guess, number) => [guess, variable(`flag#${number}`, BOOL)]));
    const places = new Map<Span, Expr>();
    const method = scheme.build((guess, form = guess) => {
      const flag = flags.get(guess);
      if (!flag) return [form];
      const span = { ...UNPLACED };
      places.set(span, guess);
      return [{ ...given([use(flag)], form), span }];
    });
    const flagged = withMethod(program, { ...method, parameters: [...method.parameters, ...flags.values()] });
    const run = runMember(flagged, method.name, { ...options, traceOnly: true, onDiagnostic: undefined });
    [this.run, this.broken] = [run, run.result.verdict !== "verified"];
    const { steps } = run.trace;
    for (const [guess, { name }] of flags) {
      const term = steps.at(0)?.state.store.get(name);
      if (term) this.alive.set(term, guess);
    }
    for (const check of steps.flatMap(({ checks }) => checks).filter(({ answer, blame }) => !answer && !blame.intercept)) {
      this.order.set(check, this.order.size);
      const owner = places.get(check.blame.span);
      if (!owner) this.goals.push(check);
      else {
        append(this.duties, owner, check);
        this.owners.set(check, owner);
      }
    }
  }

  /** Returns a goal that cannot be proved, if there is one. */
  prove(goals: readonly Obligation[] = this.goals): Obligation | undefined {
    try {
      for (;;) {
        const next = this.open(goals).reduce<Obligation | undefined>(
          (a, b) => (a && this.place(a) > this.place(b) ? a : b),
          undefined,
        );
        if (!next) return undefined;
        if (this.settle(next)) continue;
        const owner = this.owners.get(next);
        if (!owner) return next;
        if (this.exhausted > BUDGET.mostExhausted) return goals.find((each) => this.needed([each]).has(owner));
        this.drop(owner);
      }
    } finally {
      this.run.session.close();
    }
  }

  /** The guesses that the proofs of the goals rest on. */
  needed(goals: readonly Obligation[] = this.goals): Set<Expr> {
    const found = new Set(goals.flatMap((each) => this.proofs.get(each) ?? []));
    for (const guess of found)
      for (const duty of this.duties.get(guess) ?? []) for (const each of this.proofs.get(duty) ?? []) found.add(each);
    return found;
  }

  /** Once the goals are proved, does without each guess that it can, the last first. */
  minimise(goals: readonly Obligation[] = this.goals): void {
    const keepOnly = (kept: ReadonlySet<Expr>): void => {
      for (const [flag, guess] of this.alive) if (!kept.has(guess)) this.alive.delete(flag);
    };
    keepOnly(this.needed(goals));
    for (const [flag, guess] of [...this.alive].reverse()) {
      if (!this.alive.has(flag)) continue;
      const before = new Map(this.proofs);
      this.drop(guess);
      let open = this.open(goals);
      while (open.length > 0 && open.every((each) => this.settle(each))) open = this.open(goals);
      if (open.length === 0) keepOnly(this.needed(goals));
      else {
        this.proofs = before;
        this.alive.set(flag, guess);
      }
    }
    this.run.session.close();
  }

  /** Such a goal depends on no invariant. */
  precedesLoops(goal: Obligation): boolean {
    const { steps } = this.run.trace;
    const first = steps.find(
      ({ action }) => action.kind === "establish" || (action.kind === "statement" && action.statement.kind === "isolated"),
    );
    return steps.slice(0, first?.first).some(({ checks }) => checks.includes(goal)) && goal.blame.error !== "not.wellformed";
  }

  complaint(goal: Obligation): Omit<Diagnostic, "severity"> {
    return { ...this.run.complaint({ ...goal, answer: "failed" }), code: `${goal.blame.error}:${goal.reason.code}` };
  }

  private open(goals: readonly Obligation[]): Obligation[] {
    return [...goals, ...[...this.needed(goals)].flatMap((each) => this.duties.get(each) ?? [])].filter(
      (each) => !this.proofs.has(each),
    );
  }

  private place(check: Obligation): number {
    return this.order.get(check) ?? 0;
  }

  private settle(check: Obligation): boolean {
    const { session } = this.run;
    const ask = (): ReturnType<typeof session.proveGiven> =>
      session.proveGiven(check.path, check.goal, BUDGET.check, [...this.alive.keys()]);
    let { answer, used } = ask();
    if (answer !== "proved" && session.nonlinear) {
      session.restart();
      ({ answer, used } = ask());
    }
    if (answer === "exhausted") this.exhausted++;
    if (answer === "proved")
      this.proofs.set(
        check,
        used.flatMap((each) => this.alive.get(each) ?? []),
      );
    return answer === "proved";
  }

  private drop(guess: Expr): void {
    for (const [flag, each] of this.alive) if (each === guess) this.alive.delete(flag);
    for (const [check, used] of this.proofs) if (used.includes(guess)) this.proofs.delete(check);
  }
}
