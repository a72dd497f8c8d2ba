// The walk through an assertion that inhaling and exhaling share.
import type { Access, Expr, Wand } from "../core/expressions";
import { allExpressions, conjuncts, isPure } from "../core/traversal";
import { evaluate, holds } from "./evaluate";
import { instances, premises } from "./quantifiers";
import { bind, goWrong, type State } from "./state";

export interface Visitor {
  readonly direction: "inhaled" | "exhaled";
  /** The state to evaluate the next expression in: the given one, with the heap as it is by now. */
  view(state: State): State;
  fact(state: State, fact: Expr): void;
  /** Returns the resource's key, unless the amount is zero. */
  resource(state: State, resource: Access | Wand): string | undefined;
}

/** For each resource under a quantifier, the keys that its instances have had. */
type Receivers = Map<Expr, Set<string>>;

export function walk(state: State, assertion: Expr, visitor: Visitor, receivers?: Receivers): void {
  const into = (part: Expr, scope = state) => walk(scope, part, visitor, receivers);
  const now = visitor.view(state);
  if (assertion.kind === "acc" || assertion.kind === "wand") {
    const key = visitor.resource(now, assertion);
    if (!receivers || key === undefined) return;
    const seen = receivers.get(assertion) ?? new Set();
    if (seen.has(key)) goWrong(state, "qp.not.injective", assertion.span);
    receivers.set(assertion, seen.add(key));
  } else if (assertion.kind === "binary" && assertion.operator === "and") {
    for (const part of conjuncts(assertion)) into(part);
  } else if (assertion.kind === "binary" && assertion.operator === "implies") {
    if (holds(now, assertion.left)) into(assertion.right);
  } else if (assertion.kind === "conditional") {
    into(holds(now, assertion.condition) ? assertion.then : assertion.otherwise);
  } else if (assertion.kind === "let") {
    into(assertion.body, bind(state, assertion.variable.name, evaluate(now, assertion.value)));
  } else if (assertion.kind === "inhaleExhale") {
    into(assertion[visitor.direction]);
  } else if (assertion.kind === "quantifier" && assertion.quantifier === "forall") {
    const shared = receivers ?? (isPure(assertion) ? undefined : new Map<Expr, Set<string>>());
    for (const each of instances(now, assertion.variables, premises(assertion.body))) walk(each, assertion.body, visitor, shared);
  } else {
    visitor.fact(now, assertion);
  }
}

/** Whether exhaling the assertions on one side gives just what inhaling them on the other side expects. */
export function isSymmetric(assertions: readonly Expr[]): boolean {
  return !allExpressions(assertions).some(({ kind }) => kind === "inhaleExhale" || kind === "perm" || kind === "forperm");
}
