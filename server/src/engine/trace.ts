// The record of a member's symbolic execution, for whatever shows or searches a proof.
import type { Expr, Resource, Variable } from "../core/expressions";
import type { If, Label, Statement, While } from "../core/program";
import type { Span } from "../core/span";
import type { Path } from "../logic/path";
import type { Term, Trigger } from "../logic/term";
import type { Heap, Share } from "./heap/table";
import type { Obligation } from "./obligations";
import type { State } from "./state";

/** What a step is. The steps of a contract and of some statements have a `conjunct` inside them for each conjunct. */
export type Action =
  | { readonly kind: "statement"; readonly statement: Statement }
  | { readonly kind: "conjunct"; readonly expr: Expr; readonly arguments?: ReadonlyMap<string, Expr> }
  | { readonly kind: "branch"; readonly statement: If | While; readonly holds: boolean; readonly term: Term }
  | { readonly kind: "join"; readonly term: Term; readonly then?: Step; readonly otherwise?: Step }
  | { readonly kind: "test"; readonly statement: If | While }
  | { readonly kind: "establish" | "invariant" | "preserve" | "leave"; readonly statement: While | Label }
  | { readonly kind: "precondition" | "postcondition" | "body" | "wellformed" };

export type Snapshot = Pick<State, "store" | "heap" | "labels">;

/** A resource that an expression or assertion names. A `read` needs any positive amount, whatever its share says. */
export interface Use {
  readonly kind: "read" | "write" | "take" | "give";
  readonly resource: Resource;
  readonly share: Share;
  /** Some positive amount is meant, besides the share's. */
  readonly wild: boolean;
  readonly value?: Term;
  /** The heap and what was known just before it. */
  readonly heap: Heap;
  readonly path: Path;
  /** It is inside an expression, and leaves the heap as it was. */
  readonly inner: boolean;
  /** The step before the one that it belongs to. */
  readonly after?: Step;
}

/** The triggers that a quantifier was given. The state has its variables. */
export interface Triggering {
  readonly variables: readonly Variable[];
  /** Those of the user's that the solver can match. */
  readonly written: readonly (readonly Expr[])[];
  readonly triggers: readonly Trigger[];
  /** False if it does its work with none. */
  readonly matters: boolean;
  readonly state: Snapshot;
  readonly path: Path;
}

export interface Step {
  readonly id: number;
  /** The ids from this one up to its own are of the steps inside it. */
  readonly first: number;
  readonly action: Action;
  readonly span: Span;
  /** The state after the step, and what is known before and after it. */
  readonly state: Snapshot;
  readonly before: Path;
  readonly after: Path;
  /** The step before it on its own level, and the last of those inside it. */
  readonly previous?: Step;
  readonly inner?: Step;
  /** Its own, not those of the steps inside it. */
  readonly checks: readonly Obligation[];
  readonly uses: readonly Use[];
  readonly triggerings: readonly Triggering[];
  /** Of a call or a loop: what stays behind. */
  readonly frame?: Heap;
}

interface Draft {
  readonly checks: Obligation[];
  readonly uses: Use[];
  readonly triggerings: Triggering[];
  /** The latest finished step of the outermost level. */
  readonly after?: Step;
  frame?: Heap;
}

export class Trace {
  /** Every step, each after the steps inside it. */
  readonly steps: Step[] = [];
  /** The text of each quantifier, by the id of its term. */
  readonly quantifiers = new Map<number, Expr>();
  /** The latest step on the level and the path that are being executed. */
  last?: Step;
  private draft: Draft = { checks: [], uses: [], triggerings: [] };
  private readonly begun = new Set<Span>();
  private depth = 0;
  private detail: "steps" | "uses" | "nothing" = "steps";

  constructor(private readonly position: { readonly path: Path }) {}

  check(obligation: Obligation): void {
    this.draft.checks.push(obligation);
  }

  use(use: Omit<Use, "inner" | "after">): void {
    if (this.detail !== "nothing") this.draft.uses.push({ ...use, inner: this.detail === "uses", after: this.draft.after });
  }

  triggering(triggering: Omit<Triggering, "path">): void {
    if (this.detail !== "nothing") this.draft.triggerings.push({ ...triggering, path: this.position.path });
  }

  frame(heap: Heap): void {
    this.draft.frame = heap;
  }

  /** Whether fewer steps than these are done, or the statement with this span has not begun. */
  isBefore(mark: number | Span): boolean {
    return typeof mark === "number" ? this.steps.length < mark : !this.begun.has(mark);
  }

  /** The latest finished step of the outermost level. */
  get latest(): Step | undefined {
    return this.depth === 0 ? this.last : this.draft.after;
  }

  /** Does the work as one step. If it is cut short, the step is recorded all the same, with the state `from`. */
  step<Result>(action: Action, span: Span, from: Snapshot, work: () => Result, stateOf: (result: Result) => Snapshot): Result {
    if (this.detail !== "steps") return work();
    const [previous, outer, before] = [this.last, this.draft, this.position.path];
    const draft: Draft = (this.draft = { checks: [], uses: [], triggerings: [], after: this.latest });
    if ("statement" in action) this.begun.add(action.statement.span);
    const first = this.steps.length;
    let state = from;
    this.last = undefined;
    this.depth++;
    try {
      const result = work();
      state = stateOf(result);
      return result;
    } finally {
      const { checks, uses, triggerings, frame } = draft;
      const [id, after, inner] = [this.steps.length, this.position.path, this.last];
      this.last = { id, first, action, span, state, before, after, previous, inner, checks, uses, triggerings, frame };
      this.steps.push(this.last);
      this.draft = outer;
      this.depth--;
    }
  }

  /** A step whose work gives the state after it. */
  advance<After extends Snapshot>(action: Action, span: Span, from: Snapshot, work: () => After): After {
    return this.step(action, span, from, work, (state) => state);
  }

  /** A step that leaves the state as it is. */
  stay<Result>(action: Action, span: Span, state: Snapshot, work: () => Result): Result {
    return this.step(action, span, state, work, () => state);
  }

  /** Records less of the work: no steps inside an expression, and nothing at all of an axiom. */
  muted<Result>(detail: "uses" | "nothing", work: () => Result): Result {
    const before = this.detail;
    if (before !== "nothing") this.detail = detail;
    try {
      return work();
    } finally {
      this.detail = before;
    }
  }
}
