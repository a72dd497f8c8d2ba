// The ways in which an assertion is taken apart and scaled.
import { and, at, binary, implies, not, scaled } from "./build";
import { unsupported } from "./problems";
import { allExpressions } from "./traversal";
import type { Expr } from "./tree";

/** The operands of a chain of `and`s. One with its own wording stays whole. */
export function conjuncts(expr: Expr): Expr[] {
  const found: Expr[] = [];
  const pending = [expr];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind === "binary" && next.operator === "and" && (next === expr || !next.reason)) pending.push(next.right, next.left);
    else found.push(next);
  }
  return found;
}

/** The resources in an assertion. Its type does not tell, since an inline predicate may stand for a plain fact. */
export function resourcesIn(expr: Expr): Expr[] {
  if (expr.type.kind !== "resource") return [];
  if (expr.kind === "binary") return expr.operator === "and" ? conjuncts(expr).flatMap(resourcesIn) : resourcesIn(expr.right);
  if (expr.kind === "conditional") return [...resourcesIn(expr.then), ...resourcesIn(expr.otherwise)];
  return expr.kind === "let" || expr.kind === "quantifier" ? resourcesIn(expr.body) : [expr];
}

export const isPure = (expr: Expr): boolean => resourcesIn(expr).length === 0;

/** It asks what is held, of a predicate or of all locations of a kind. */
export const isInspection = (expr: Expr): boolean =>
  expr.kind === "builtin" && (expr.operator === "amountOf" || expr.operator === "forperm");

/** A function counts, since its precondition may ask for permissions. */
export function readsHeap(expr: Expr): boolean {
  if (expr.kind === "application") return !expr.ofAdt;
  if (expr.kind === "builtin") return ["values", "total", "stamp"].includes(expr.operator) || isInspection(expr);
  return (expr.kind === "field" && !expr.isFinal) || expr.kind === "element" || expr.kind === "unfolding" || expr.kind === "perm";
}

export const mayReadHeap = (expr: Expr): boolean => allExpressions([expr]).some(readsHeap);

/** Rebuilds an assertion with other facts and resources in the same places. `guard` is for what is evaluated on the way. */
export function mapLeaves(assertion: Expr, leaf: (expr: Expr) => Expr, guard = (expr: Expr) => expr): Expr {
  const visit = (part: Expr) => mapLeaves(part, leaf, guard);
  if (isPure(assertion)) return leaf(assertion);
  switch (assertion.kind) {
    case "binary":
      if (assertion.operator === "implies") return { ...assertion, left: guard(assertion.left), right: visit(assertion.right) };
      return and(assertion.span, conjuncts(assertion).map(visit));
    case "conditional": {
      const { condition, then, otherwise } = assertion;
      return { ...assertion, condition: guard(condition), then: visit(then), otherwise: visit(otherwise) };
    }
    case "let":
      return { ...assertion, value: guard(assertion.value), body: visit(assertion.body) };
    case "quantifier":
      return { ...assertion, body: visit(assertion.body) };
    default:
      return leaf(assertion);
  }
}

/** Assertions that together say the same, each with one fact or resource under its conditions. */
export function splitLeaves(assertion: Expr): Expr[] {
  if (assertion.kind === "binary" && assertion.operator === "and" && !assertion.reason)
    return conjuncts(assertion).flatMap(splitLeaves);
  if (isPure(assertion)) return [assertion];
  const under = (condition: Expr, part: Expr) => splitLeaves(part).map((each) => implies(condition, each));
  switch (assertion.kind) {
    case "binary":
      return assertion.operator === "implies"
        ? under(assertion.left, assertion.right)
        : conjuncts(assertion).flatMap(splitLeaves);
    case "conditional":
      return [...under(assertion.condition, assertion.then), ...under(not(assertion.condition), assertion.otherwise)];
    case "let":
    case "quantifier":
      return splitLeaves(assertion.body).map((body) => ({ ...assertion, body, type: body.type }));
    default:
      return [assertion];
  }
}

/** [p]A multiplies each amount in A. Only a predicate or a token is left with a `scaled` around it. */
export function scale(assertion: Expr, factor: Expr): Expr {
  const times = (share: Expr | undefined) => (share ? at(factor.span, binary("mul", factor, share)) : factor);
  return mapLeaves(assertion, (leaf) => {
    if (leaf.kind === "wand") throw unsupported(leaf.span, "Taking a multiple of a magic wand");
    if (leaf.kind === "permission" || leaf.kind === "scaled") return { ...leaf, amount: times(leaf.amount) };
    return isPure(leaf) ? leaf : scaled(factor, leaf);
  });
}

/** Those of the claim of a cut, whose variables its argument may name. */
export function leadingQuantifiers(claim: Expr): Expr[] {
  if (claim.kind === "quantifier" && claim.quantifier === "forall") return [claim, ...leadingQuantifiers(claim.body)];
  return claim.kind === "binary" && claim.operator === "implies" ? leadingQuantifiers(claim.right) : [];
}
