// A member's run once it is over. It answers questions about the states of its trace, and no question changes an answer.
import type { Diagnostic, MemberResult } from "../core/diagnostics";
import type { Expr, Variable } from "../core/expressions";
import type { Member } from "../core/program";
import type { Knowledge } from "../logic/knowledge";
import type { Path } from "../logic/path";
import type { Term } from "../logic/term";
import type { Terms } from "../logic/terms";
import type { Theories } from "../logic/theories";
import type { Session } from "../solver/session";
import { consume } from "./assertions/consume";
import { blame, type Show, Unsupported } from "./blame";
import type { Declarations } from "./declarations";
import { evaluate } from "./expressions/evaluate";
import { amountAt } from "./heap/heap";
import { type Chunk, EMPTY_HEAP, type Family, type Heap } from "./heap/table";
import { Enough, type Obligation, Obligations } from "./obligations";
import type { EngineOptions } from "./options";
import { produceBody } from "./predicates/folding";
import type { Bound, Run } from "./run";
import { BLANK, envOf } from "./state";
import type { Snapshot, Step, Trace } from "./trace";
import type { Vocabulary } from "./vocabulary";

/** A heap with the bodies of some instances in it, the path that knows what they say, and what it has learnt. */
export interface Opened {
  readonly value: Heap;
  readonly path: Path;
  readonly facts: Term;
}

/** What can be looked at while the run is still under way. */
export type RunFacts = Pick<FinishedRun, "member" | "declarations" | "options" | "t" | "theories" | "knowledge" | "vocabulary">;

/** What a `Prover` works with. `open` evaluates an expression that reads no heap, for arbitrary values of its variables. */
export type OpenRun = RunFacts &
  Pick<Run, "axioms" | "names" | "session" | "triggers"> & { open(variables: readonly Variable[], body: Expr): Bound<Term> };

export function openRun(run: Run): OpenRun {
  const { member, declarations, options, t, theories, knowledge, vocabulary, axioms, names, session, triggers } = run;
  const open = (variables: readonly Variable[], body: Expr) =>
    run.detached(() =>
      run.bind(vocabulary.sorts(variables), (values) =>
        evaluate(run, body, { ...BLANK, store: BLANK.store.bind(variables, values), quantified: values }),
      ),
    );
  return { member, declarations, options, t, theories, knowledge, vocabulary, axioms, names, session, triggers, open };
}

export class FinishedRun {
  readonly member: Member;
  readonly declarations: Declarations;
  readonly options: EngineOptions;
  readonly trace: Readonly<Pick<Trace, "quantifiers"> & { steps: readonly Step[] }>;
  readonly t: Terms;
  readonly theories: Theories;
  readonly knowledge: Knowledge;
  readonly vocabulary: Pick<
    Vocabulary,
    "family" | "filler" | "types" | "functions" | "predicates" | "domains" | "domainFunctions"
  >;
  /** A question opens a context of the solver, which whoever asks must close. */
  readonly session: Session;

  constructor(
    private readonly run: Run,
    readonly result: MemberResult,
  ) {
    ({ member: this.member, declarations: this.declarations, options: this.options, trace: this.trace } = run);
    ({ t: this.t, theories: this.theories, knowledge: this.knowledge, vocabulary: this.vocabulary, session: this.session } = run);
  }

  /** Its well-definedness is not checked. */
  evaluate(expr: Expr, state: Snapshot, path: Path): Term {
    const { run } = this;
    return this.at(path, () => run.glance(() => evaluate(run, expr, envOf({ ...state, outer: [] }))));
  }

  /** What `assert` would report there. */
  attempt(assertion: Expr, state: Snapshot, path: Path): MemberResult {
    const { run } = this;
    const { solver, printer } = run.options;
    const own = new Obligations(run.t, run.axioms, run.session, { solver, printer });
    own.prover = run.obligations.prover;
    return this.check(assertion, state, path, own);
  }

  /** True only if `assert` would pass there. Each of its checks gets one query with this budget. */
  accepts(assertion: Expr, state: Snapshot, path: Path, budget: number): boolean {
    const { t, axioms, session, options } = this.run;
    const { solver, printer } = options;
    const hasty = new Obligations(t, axioms, session, { solver, printer });
    hasty.add = ({ path: where, goal }) => {
      if (session.prove(where, goal, budget) !== "proved") throw new Unsupported("It was not proved.", assertion.span);
    };
    return this.check(assertion, state, path, hasty).verdict === "verified";
  }

  private check(assertion: Expr, state: Snapshot, path: Path, own: Obligations): MemberResult {
    const { run } = this;
    const kept = run.obligations;
    run.obligations = own;
    const failure = blame("assert.failed", assertion.span, "It fails");
    const env = { ...envOf({ ...state, outer: [] }), reading: run.member.kind === "function" };
    try {
      this.at(path, () => consume(run, [assertion], env, { blame: () => failure, firsthand: true }));
      own.settle();
    } catch (error) {
      if (error instanceof Unsupported) own.giveUp("unsupported", { span: error.span, message: error.message });
      else if (!(error instanceof Enough)) throw error;
    } finally {
      run.obligations = kept;
    }
    return own.result;
  }

  /**
   * Adds the body of an instance to a heap, on a path where the instance is held. With `exact` the amounts are those that
   * an `unfold` of all of it gives; else they are only zero or positive.
   */
  open(path: Path, family: Family, { args, amount, value }: Chunk, { heap = EMPTY_HEAP, exact = false } = {}): Opened {
    const { run, t } = this;
    const predicate = run.declarations.predicate(family.name);
    const claim = { share: { family, args, amount: exact ? amount : t.one }, wild: t.false };
    const instance = { predicate, body: predicate.body ? [predicate.body] : [], claim };
    const scale = exact ? { exact: amount, wild: t.false } : undefined;
    const work = () => produceBody(run, instance, value, { ...BLANK, heap, reading: !exact }, scale, true);
    return this.at(path, () => run.apart(exact ? () => run.unaided(work) : work, t.positive(amount)));
  }

  amountAt(heap: Heap, family: Family, args: readonly Term[], path: Path): Term {
    return this.at(path, () => amountAt(this.run, heap, family, args));
  }

  wildcard(): Term {
    return this.run.wildcard();
  }

  complaint(check: Obligation): Omit<Diagnostic, "severity" | "code"> {
    return this.run.obligations.complaint(check);
  }

  shower(check: Obligation): Show {
    return this.run.obligations.shower(check);
  }

  private at<Value>(path: Path, work: () => Value): Value {
    const { run } = this;
    const before = run.path;
    run.path = path;
    try {
      return run.trace.muted("nothing", work);
    } finally {
      run.path = before;
    }
  }
}
