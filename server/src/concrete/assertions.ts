// The walk through an assertion that inhaling and exhaling share.
import type { Access, Expr, Quantifier, Wand } from "../core/expressions";
import { allExpressions, conjuncts, isPure } from "../core/traversal";
import { evaluate, holds } from "./evaluate";
import { assumeFrame, cellInstances } from "./frames";
import { instances, premises } from "./quantifiers";
import { bind, giveUp, goWrong, type State } from "./state";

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

export function walk(outside: State, assertion: Expr, visitor: Visitor, receivers?: Receivers): void {
  const state = assertion.reason ? { ...outside, wording: assertion.reason.text } : outside;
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
    for (const each of instancesToWalk(now, assertion, visitor)) walk(each, assertion.body, visitor, shared);
  } else {
    visitor.fact(now, assertion);
  }
}

/** A check may pass over instances, since the run goes on in any case. An assumption may not. */
function instancesToWalk(state: State, assertion: Quantifier, { direction }: Visitor): State[] {
  const guards = premises(assertion.body);
  const unframed = direction === "inhaled" ? assumeFrame(state, assertion) : undefined;
  const cells = unframed ? { states: unframed, areAll: true } : cellInstances(state, assertion, guards);
  if (!cells) return instances(state, assertion.variables, guards);
  return cells.areAll || direction === "exhaled" ? cells.states : giveUp("unbounded quantifier", assertion.span);
}

/** Whether exhaling the assertions on one side gives just what inhaling them on the other side expects. */
export function isSymmetric(assertions: readonly Expr[]): boolean {
  return !allExpressions(assertions).some(({ kind }) => kind === "inhaleExhale" || kind === "perm" || kind === "forperm");
}
