// All that is mutable while one member is verified, and the steps that extend or fork the current path.
import type { Member, Statement } from "../core/program";
import type { Bounds } from "../core/types";
import { Axioms } from "../logic/axioms";
import { Knowledge } from "../logic/knowledge";
import { Names } from "../logic/names";
import type { FactKind, Path } from "../logic/path";
import { Real, type Sort, type Sym, type Term, type Trigger, type Variable } from "../logic/term";
import { Terms } from "../logic/terms";
import { Theories } from "../logic/theories";
import { Literals } from "../logic/theories/literals";
import { Triggers, distinctTriggers } from "../logic/triggers";
import { type Answer, Session } from "../solver/session";
import type { Blame, Reason } from "./blame";
import type { Declarations } from "./declarations";
import { type Obligation, Obligations } from "./obligations";
import type { EngineOptions } from "./options";
import { Trace } from "./trace";
import { Vocabulary } from "./vocabulary";

/** For a question whose answer only picks between two sound ways to go on. */
const HINT_BUDGET = 30_000;

export interface Bound<Value> {
  readonly variables: readonly Variable[];
  readonly value: Value;
  /** What was learnt of the variables. */
  readonly facts: Term;
  /** Symbols from this `birth` on were made under the binder. */
  readonly since: number;
}

export class Run {
  readonly t = new Terms();
  readonly axioms = new Axioms(this.t);
  readonly names = new Names(this.t, this.axioms);
  readonly theories = new Theories(this.t, this.axioms);
  readonly literals = new Literals(this.theories, this.names);
  readonly triggers = new Triggers(this.t, this.names);
  readonly knowledge = new Knowledge(this.t);
  readonly trace = new Trace(this);
  /** For each `refute`, how the solver answered where it could not prove the assertion. */
  readonly refutations = new Map<Statement, Answer[]>();
  readonly session: Session;
  obligations: Obligations;
  readonly vocabulary: Vocabulary;
  path: Path = this.knowledge.root;
  /** The variables of the enclosing quantifiers. An unknown made under them is a function of them. */
  private bound: readonly Variable[] = [];
  /** The solver must not be asked, as while an axiom is built in the middle of a query. */
  private offline = false;

  constructor(
    readonly declarations: Declarations,
    readonly member: Member,
    readonly options: EngineOptions,
  ) {
    this.session = new Session(options.solver, this.axioms, this.path);
    this.obligations = new Obligations(this.t, this.axioms, this.session, options);
    this.vocabulary = new Vocabulary(this);
  }

  fresh(hint: string, sort: Sort, bounds?: Bounds): Term {
    return this.t.apply(this.t.symbol(hint, this.boundSorts(), sort, { birth: this.t.now, bounds }), ...this.bound);
  }

  /** An unknown amount above zero. */
  wildcard(): Term {
    const { t, axioms } = this;
    const onUse = (): void => {
      // The simplifier takes this fact for granted, so it is stated through the kernel.
      const above = (amount: Term): Term => t.not(t.operation("<=", t.true.sort, [amount, t.zero]));
      axioms.law(symbol.parameters, (...args) => [[t.apply(symbol, ...args)], above(t.apply(symbol, ...args))]);
    };
    const symbol: Sym = t.symbol("wildcard", this.boundSorts(), Real, { birth: t.now, positive: true, onUse });
    return t.apply(symbol, ...this.bound);
  }

  assume(fact: Term, kind: FactKind = "assumed"): void {
    this.path = this.knowledge.extend(this.path, fact, kind);
  }

  /** Demands a goal and goes on as if it held. With no blame, it has been shown elsewhere and nothing happens. */
  require(goal: Term, blame: Blame | undefined, reason: Reason, kind: FactKind = "checked"): void {
    if (!blame) return;
    const obligation: Obligation = { path: this.path, goal, blame, reason };
    this.trace.check(obligation);
    if (this.options.unchecked) return this.assume(this.dereferenced(reason));
    const isPresumed = this.trace.isBefore(this.options.presumed ?? 0) || (this.options.onlyPermissions === true && !reason.lack);
    if (isPresumed || this.knows(goal)) obligation.answer = "proved";
    else this.obligations.add(obligation);
    this.assume(goal, kind);
  }

  knows(formula: Term): boolean {
    return this.knowledge.holds(this.path, formula);
  }

  simplify(term: Term): Term {
    return this.knowledge.simplify(this.path, term);
  }

  /** True only if the formula holds here. It asks the solver, briefly. */
  proves(formula: Term, budget = HINT_BUDGET): boolean {
    if (this.knows(formula)) return true;
    if (this.offline) return false;
    this.obligations.settle();
    return this.session.prove(this.path, formula, budget) === "proved";
  }

  /** Works under a condition, and keeps what is learnt there as following from it. */
  under<Value>(condition: Term, work: () => Value): Value {
    if (condition === this.t.true) return work();
    const { value, facts } = this.apart(work, condition);
    this.assume(this.t.implies(condition, facts));
    return value;
  }

  /** Works in a scope of its own. The current path learns nothing. */
  apart<Value>(work: () => Value, condition = this.t.true): { readonly value: Value; readonly facts: Term; readonly path: Path } {
    const outside = this.path;
    const start = (this.path = this.knowledge.extend(outside, condition, "branch"));
    try {
      const value = work();
      const learnt = this.path.since(start).filter((step) => step.kind !== "checked" || step.dead);
      return { value, facts: this.t.all(learnt.map((step) => step.fact)), path: this.path };
    } finally {
      this.path = outside;
    }
  }

  /** Evaluates something that may not be well defined: nothing is learnt from it, and the solver is not asked. */
  glance<Value>(work: () => Value): Value {
    return this.unaided(() => this.apart(work).value);
  }

  /** Works with no solver and no trace. */
  unaided<Value>(work: () => Value): Value {
    const { offline } = this;
    this.offline = true;
    try {
      return this.trace.muted("nothing", work);
    } finally {
      this.offline = offline;
    }
  }

  /** Works on arbitrary values of some sorts. The current path learns nothing. */
  bind<Value>(sorts: readonly Sort[], work: (variables: readonly Variable[]) => Value): Bound<Value> {
    const [outer, since] = [this.bound, this.t.now];
    const variables = sorts.map((sort, index) => this.t.variable(`v${outer.length + index}`, sort));
    this.bound = [...outer, ...variables];
    try {
      return { variables, since, ...this.apart(() => work(variables)) };
    } finally {
      this.bound = outer;
    }
  }

  /** Keeps what was learnt under a binder, for all values that match the triggers or the symbols that it is about. */
  generalise({ variables, facts, since }: Bound<unknown>, triggers: readonly Trigger[]): void {
    if (facts === this.t.true) return;
    const own = this.triggers.infer(variables, [facts], ({ symbol }) => symbol.token === true || (symbol.birth ?? -1) >= since);
    const all = distinctTriggers([...triggers, ...own]);
    this.assume(this.t.forall(variables, all.length > 0 ? all : this.triggers.infer(variables, [facts]), facts));
  }

  /** Builds something that holds everywhere: from the empty path, and with no solver. */
  detached<Value>(work: () => Value): Value {
    const { path, bound } = this;
    [this.path, this.bound] = [this.knowledge.root, []];
    try {
      return this.unaided(work);
    } finally {
      [this.path, this.bound] = [path, bound];
    }
  }

  /** Even with no need for permission, no run gets past a field of null. */
  private dereferenced({ lack }: Reason): Term {
    const isAccess = lack?.share.family.kind === "field" && !lack.share.range && lack.share.amount.kind === "number";
    return isAccess ? this.t.ne(lack.share.args[0], this.t.null) : this.t.true;
  }

  private boundSorts(): Sort[] {
    return this.bound.map((each) => each.sort);
  }
}
