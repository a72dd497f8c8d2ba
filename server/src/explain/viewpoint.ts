// One state as the user can speak of it. What cannot be written there, or cannot be proved as it is written, is not said.
import { eq, use, variable } from "../trees/build";
import type { Expr, Variable } from "../core/expressions";
import { uniqueName } from "../core/origin";
import { freeNames } from "../trees/shapes";
import type { Span } from "../core/span";
import { allExpressions } from "../core/traversal";
import { type FinishedRun, OLD, type Snapshot } from "../engine";
import type { Path } from "../logic/path";
import type { Term } from "../logic/term";
import type { StepScope } from "../results/proof";
import { branchesOf, contextAt, type StateContext } from "./context";
import { copiedIn, scopeAt, typeOf, visibleIn } from "./variables";

/** In the solver's resource units. Someone is waiting, and with no answer less is said. */
const BUDGET = 100_000;
const ALWAYS_DEFINED: readonly Expr["kind"][] = ["integer", "boolean", "null", "amount", "variable", "unary", "conditional"];

export class Viewpoint {
  readonly scope: StepScope;
  readonly context: StateContext;
  private readonly copied: ReturnType<typeof copiedIn>;
  private readonly visible: readonly Variable[];
  private reachable?: boolean;

  constructor(
    readonly run: FinishedRun,
    readonly state: Snapshot,
    readonly path: Path,
    place: Span,
    decided: readonly Term[] = branchesOf(run, path),
  ) {
    this.scope = scopeAt(run, state, place);
    this.copied = copiedIn(this.scope);
    const former = this.copied.map(({ parameter }) => parameter);
    this.visible = [...visibleIn(this.scope), ...former];
    this.context = contextAt(run, state, decided, path, visibleIn(this.scope), this.scope.labels, former);
  }

  /** Where no execution gets, as after a write with no permission, anything can be proved, and none of it is worth saying. */
  get isReachable(): boolean {
    return (this.reachable ??= !this.path.dead && this.run.session.prove(this.path, this.run.t.false, BUDGET) !== "proved");
  }

  proves(formula: Term, path = this.path): boolean {
    const { knowledge, session, t } = this.run;
    if (formula === t.false || this.path.dead) return false;
    return knowledge.holds(path, formula) || (this.isReachable && session.prove(path, formula, BUDGET) === "proved");
  }

  canWrite(expr: Expr): boolean {
    const hasOld = this.run.member.kind === "method" && this.state.labels.has(OLD);
    // In `old`, the name of a copy would mean its parameter.
    const isMisread = (each: Expr): boolean =>
      each.kind === "old" && (!hasOld || this.copied.some(({ copy }) => freeNames(each).has(copy.name)));
    return (
      [...freeNames(expr)].every((name) => this.visible.some((each) => each.name === name)) &&
      !allExpressions([expr]).some(isMisread) &&
      (this.run.options.printer.canWrite?.(expr, this.run.declarations.program) ?? true)
    );
  }

  /** Whether `assert` would pass. Reification alone does not see to it that each read is allowed, or each precondition met. */
  accepts(assertion: Expr, state = this.state): boolean {
    return this.run.accepts(assertion, state, this.path, BUDGET);
  }

  /** Whether the expression, which was reified from the value, may be shown for it. */
  means(expr: Expr, value: Term): boolean {
    if (!this.canWrite(expr) || hasWildcard(expr)) return false;
    if (isPlain(expr)) return true;
    const it = variable(uniqueName("it", 0), typeOf(this.run, value));
    return this.accepts(eq(use(it), expr), { ...this.state, store: this.state.store.bind([it], [value]) });
  }

  say(value: Term): Expr | undefined {
    const expr = this.context.reifier.reify(value);
    return expr && this.means(expr, value) ? expr : undefined;
  }
}

/** A `wildcard` is another amount each time that it is written, so it is no name for one. */
export function hasWildcard(expr: Expr): boolean {
  return allExpressions([expr]).some((each) => each.kind === "amount" && each.amount === "wildcard");
}

/** It is defined in every state. */
export function isPlain(expr: Expr): boolean {
  return allExpressions([expr]).every((each) =>
    "machine" in each && each.machine?.overflow === "fails"
      ? false
      : each.kind === "binary"
        ? !["div", "mod", "quotient", "remainder", "fraction"].includes(each.operator) ||
          (each.right.kind === "integer" && each.right.value !== 0n)
        : ALWAYS_DEFINED.includes(each.kind),
  );
}
