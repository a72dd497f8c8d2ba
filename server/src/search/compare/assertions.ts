// Rewrites an assertion at its resources and facts, and keeps the conditions and quantifiers around them.
import type { Expr } from "../../core/expressions";
import { conjuncts, isPure } from "../../core/traversal";

export interface AssertionMapping {
  /** For each resource, and each largest part that has none. */
  readonly leaf: (leaf: Expr) => Expr;
  /** For the conditions and bound values on the way to a resource. */
  readonly guard: (guard: Expr) => Expr;
  readonly join: (parts: readonly Expr[], whole: Expr) => Expr;
  readonly dropsTriggers?: boolean;
}

export function mapAssertion(assertion: Expr, mapping: AssertionMapping): Expr {
  const { leaf, guard, join, dropsTriggers } = mapping;
  const visit = (part: Expr) => mapAssertion(part, mapping);
  if (isPure(assertion)) return leaf(assertion);
  switch (assertion.kind) {
    case "binary":
      if (assertion.operator === "implies") return { ...assertion, left: guard(assertion.left), right: visit(assertion.right) };
      return join(conjuncts(assertion).map(visit), assertion);
    case "conditional":
      return {
        ...assertion,
        condition: guard(assertion.condition),
        then: visit(assertion.then),
        otherwise: visit(assertion.otherwise),
      };
    case "let":
      return { ...assertion, value: guard(assertion.value), body: visit(assertion.body) };
    case "quantifier":
      return { ...assertion, triggers: dropsTriggers ? [] : assertion.triggers, body: visit(assertion.body) };
    default:
      return leaf(assertion);
  }
}
