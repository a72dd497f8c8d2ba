// A member's proof as it is shown to people. All texts are in the source language's own names and syntax.
import type { Expr, Variable } from "../core/expressions";
import type { Span } from "../core/span";

/** One line of a hover. Code is between backticks. With a place, the line goes on to say where: ", line 12". */
export interface Remark {
  readonly text: string;
  readonly place?: Span;
}

/** What there is to say of a stretch of the text. A hover shows the innermost note under the cursor. */
export interface Note {
  readonly span: Span;
  readonly remarks: readonly Remark[];
}

/** The permissions that a statement gains and loses, such as `list(x)` or `acc(x.f, 1/2)`. */
export interface Balance {
  readonly span: Span;
  readonly gains: readonly string[];
  readonly losses: readonly string[];
}

/** `skipped`: the member had too many errors before it. */
export type Outcome = "proved" | "failed" | "inconclusive" | "skipped";

/** One verification condition. Ids are the same whenever the same member of the same program is inspected. */
export interface Condition {
  readonly id: number;
  readonly outcome: Outcome;
  /** The code that its diagnostic has, or would have. */
  readonly code: string;
  /** The statement or clause, and the very conjunct or access. */
  readonly span: Span;
  readonly focus: Span;
  /** What has to hold, such as `x.f > 0` or `all of acc(x.f)`. */
  readonly goal: string;
  /** Of one that is not proved: its diagnostic's message. */
  readonly message?: string;
  /** The solver's time on it. */
  readonly ms: number;
}

/** How an entry compares with the step before. A `removed` one is no longer there. */
export type Change = "same" | "added" | "changed" | "removed";

export interface VariableView {
  readonly name: string;
  /** Absent if it is just some unknown value. */
  readonly value?: string;
  readonly change: Change;
}

export interface PermissionView {
  /** Such as `x.next`, `list(x)`, a wand, or a quantified permission. */
  readonly resource: string;
  readonly amount: string;
  readonly value?: string;
  readonly change: Change;
}

export interface StateView {
  readonly variables: readonly VariableView[];
  readonly permissions: readonly PermissionView[];
  readonly facts: readonly { readonly text: string; readonly change: Change }[];
  /** On the path of a confirmed counterexample: the run's variables and fields, where the run has a state for the step. */
  readonly run?: readonly VariableView[];
}

/** One step of a path. */
export interface StepView {
  readonly id: number;
  readonly span: Span;
  /** Such as `unfold list(x)`, `x == null is false`, or a conjunct. */
  readonly title: string;
  /** Set where the path takes a branch; the span is then the condition's. */
  readonly branch?: boolean;
  /** The conditions that are checked in this step, its parts included. */
  readonly conditions: readonly number[];
  /** The steps inside it: the conjuncts of a contract, a fold or a package, and a proof script's statements. */
  readonly parts: readonly StepView[];
}

/** One way through the member, with no joins. */
export interface PathView {
  readonly steps: readonly StepView[];
  /** The innermost step in which the chosen condition is checked. */
  readonly target?: number;
}

/** What may be named in an assertion at a step. */
export interface StepScope {
  /** Its name, which may list type parameters. */
  readonly member?: string;
  /** Of two that are spelled alike, the later hides the earlier. */
  readonly variables: readonly Variable[];
  readonly labels: readonly string[];
  /** Of the step. */
  readonly place?: Span;
}

export interface Trial {
  readonly outcome: Exclude<Outcome, "skipped">;
  readonly message?: string;
}

/** A value; if it is an object, `object` is its id in the heap. */
export interface ValueView {
  readonly text: string;
  readonly object?: string;
}

export interface FieldView {
  readonly name: string;
  /** With its object, such as `x.next` or `a[0]`. */
  readonly path: string;
  readonly amount: string;
  readonly value: ValueView;
}

export interface HeapView {
  readonly objects: readonly {
    readonly id: string;
    /** A name by which the program reaches it, or else such as `object 2`. */
    readonly label: string;
    readonly fields: readonly FieldView[];
  }[];
  /** Folded predicate instances. */
  readonly predicates: readonly { readonly name: string; readonly amount: string; readonly args: readonly ValueView[] }[];
}

export interface ConcreteView {
  readonly variables: readonly { readonly name: string; readonly value: ValueView }[];
  readonly heap: HeapView;
}

export interface Counterexample {
  /** `confirmed` if running the member from `start` reproduces the failure. The values are then those of that run. */
  readonly status: "confirmed" | "possible";
  readonly start: ConcreteView;
  readonly failure: ConcreteView;
}

/** Where the solver's effort on one condition goes. */
export interface Profile {
  /** The most instantiated first. One with no span is Krait's own, and its label says what it is about. */
  readonly quantifiers: readonly { readonly label: string; readonly span?: Span; readonly instances: number }[];
  /** Set if it looks like a matching loop. */
  readonly hint?: string;
}

/** A member that has been run once, and can be asked about. It keeps a solver context open only during a call. */
export interface Inspection {
  /** The innermost note at an offset of the member's file, or with none all notes. */
  notes(offset?: number): readonly Note[];
  balances(): readonly Balance[];
  conditions(): readonly Condition[];
  /** With a failed condition, a path on which it fails, which is that of the confirming run if there is one; with a step's place, one through it; with neither, some path. */
  path(through: Through): PathView;
  /** The state after a step of the path that `through` gives; for the step in which a condition fails, the state at that check. */
  state(through: Through, step: number): StateView;
  scope(step: number): StepScope;
  /** Whether the assertion, which is over the step's scope, holds in that state. */
  attempt(through: Through, step: number, assertion: Expr): Trial;
  /** Absent if the solver offers no model. */
  counterexample(condition: number): Counterexample | undefined;
  profile(condition: number): Profile;
}

/** A condition, or an offset in the member's file. */
export interface Through {
  readonly condition?: number;
  readonly offset?: number;
}
