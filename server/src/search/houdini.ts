// Houdini (Flanagan and Leino, "Houdini, an Annotation Assistant for ESC/Java", FME 2001): assume all candidate invariants, and
// drop each one that is not preserved, until the rest are.
//
//     i := 0; while (i < n) { i := i + 1 }; assert i >= 0        with the candidates 0 <= i, i <= 1 and i == i
//
// Here the engine runs only once, with each candidate under a flag, and the work goes backwards from the goals. The assertion is
// proved under all flags, and the unsat core names the candidates whose own checks matter: 0 <= i, which passes them. A candidate
// that fails is dropped with the proofs that used it. One that no proof uses, such as i <= 1, is never checked.
import { given, UNPLACED, use, variable } from "../trees/build";
import type { Diagnostic } from "../core/diagnostics";
import type { Expr } from "../core/expressions";
import { append } from "../core/maps";
import { inferred, uniqueName } from "../core/origin";
import type { Method, Program } from "../core/program";
import type { Span } from "../core/span";
import { isPure } from "../core/traversal";
import { BOOL } from "../core/types";
import { type EngineOptions, type FinishedRun, type Obligation, runMember } from "../engine";
import type { Term } from "../logic/term";
import { withMethod } from "./draft";

/** In the solver's resource units, for one check. It is small, since there are many. */
const BUDGET = 150_000;
/** After so many checks that run out, the search gives up. */
const MOST_EXHAUSTED = 4;

/** What to write for a candidate, if it is in use. It may stand in several places, each with a form of its own. */
export type Clauses = (candidate: Expr, form?: Expr) => Expr[];

/** A method with places for candidates. Those that hold resources are always in use. */
export interface Template {
  readonly candidates: readonly Expr[];
  build(clauses: Clauses): Method;
}

export class Houdini {
  private readonly run: FinishedRun;
  /** The method's own checks, in their order. */
  readonly goals: Obligation[] = [];
  private readonly duties = new Map<Expr, Obligation[]>();
  private readonly owners = new Map<Obligation, Expr>();
  private readonly order = new Map<Obligation, number>();
  private readonly flags = new Map<Term, Expr>();
  private alive: Map<Term, Expr>;
  private proofs = new Map<Obligation, readonly Expr[]>();
  private exhausted = 0;
  /** The candidates on whose checks the solver has run out. */
  readonly exhausting = new Set<Expr>();
  /** The engine could not go through the method at all. */
  readonly broken: boolean;

  constructor(
    program: Program,
    template: Template,
    options: EngineOptions,
    private readonly budget = BUDGET,
  ) {
    const candidates = template.candidates.filter(isPure);
    const flags = new Map(
      candidates.map((candidate, number) => [candidate, variable(uniqueName("flag", number), BOOL, inferred())]),
    );
    const places = new Map<Span, Expr>();
    const method = template.build((candidate, form = candidate) => {
      const flag = flags.get(candidate);
      if (!flag) return [form];
      const span = { ...UNPLACED };
      places.set(span, candidate);
      return [{ ...given([use(flag)], form), span }];
    });
    const flagged = withMethod(program, { ...method, parameters: [...method.parameters, ...flags.values()] });
    const run = runMember(flagged, method.name, { ...options, traceOnly: true, onDiagnostic: undefined });
    [this.run, this.broken] = [run, run.result.verdict === "inconclusive"];
    const { steps } = run.trace;
    for (const [candidate, { name }] of flags) {
      const term = steps.at(0)?.state.store.get(name);
      if (term) this.flags.set(term, candidate);
    }
    this.alive = new Map(this.flags);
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
        if (this.exhausted > MOST_EXHAUSTED) return goals.find((each) => this.needed([each]).has(owner));
        this.drop(owner);
      }
    } finally {
      this.run.session.close();
    }
  }

  /** Starts again, with all candidates but these. */
  proveWithout(left: readonly Expr[]): Obligation | undefined {
    this.alive = new Map([...this.flags].filter(([, candidate]) => !left.includes(candidate)));
    this.proofs.clear();
    this.exhausted = 0;
    return this.prove();
  }

  /** Those of the candidates that are inductive, with those that they rest on. */
  holding(candidates: readonly Expr[]): Set<Expr> {
    const held = candidates.filter((candidate) => {
      const isAlive = (): boolean => [...this.alive.values()].includes(candidate);
      const duties = this.duties.get(candidate) ?? [];
      for (let next = this.open(duties).at(0); next && isAlive(); next = this.open(duties).at(0)) {
        if (this.exhausted > MOST_EXHAUSTED) return false;
        if (!this.settle(next)) this.drop(this.owners.get(next) ?? candidate);
      }
      return isAlive();
    });
    this.run.session.close();
    return new Set([...held, ...this.needed(held.flatMap((each) => this.duties.get(each) ?? []))]);
  }

  /** The candidates that the proofs of the goals rest on. */
  needed(goals: readonly Obligation[] = this.goals): Set<Expr> {
    const found = new Set(goals.flatMap((each) => this.proofs.get(each) ?? []));
    for (const candidate of found)
      for (const duty of this.duties.get(candidate) ?? []) for (const each of this.proofs.get(duty) ?? []) found.add(each);
    return found;
  }

  /** Once the goals are proved, does without each candidate that it can, the last first. */
  minimise(goals: readonly Obligation[] = this.goals): void {
    const keepOnly = (kept: ReadonlySet<Expr>): void => {
      for (const [flag, candidate] of this.alive) if (!kept.has(candidate)) this.alive.delete(flag);
    };
    keepOnly(this.needed(goals));
    for (const [flag, candidate] of [...this.alive].reverse()) {
      if (!this.alive.has(flag)) continue;
      const before = new Map(this.proofs);
      this.drop(candidate);
      let open = this.open(goals);
      while (open.length > 0 && open.every((each) => this.settle(each))) open = this.open(goals);
      if (open.length === 0) keepOnly(this.needed(goals));
      else {
        this.proofs = before;
        this.alive.set(flag, candidate);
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
      session.proveGiven(check.path, check.goal, this.budget, [...this.alive.keys()]);
    let { answer, used } = ask();
    if (answer === "exhausted" || (answer === "failed" && session.nonlinear)) {
      session.restart();
      ({ answer, used } = ask());
    }
    const owner = this.owners.get(check);
    if (answer === "exhausted") this.exhausted++;
    if (answer === "exhausted" && owner) this.exhausting.add(owner);
    if (answer === "proved")
      this.proofs.set(
        check,
        used.flatMap((each) => this.alive.get(each) ?? []),
      );
    return answer === "proved";
  }

  private drop(candidate: Expr): void {
    for (const [flag, each] of this.alive) if (each === candidate) this.alive.delete(flag);
    for (const [check, used] of this.proofs) if (used.includes(candidate)) this.proofs.delete(check);
  }
}
