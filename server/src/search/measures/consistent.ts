// Recursive definitions that have a solution whether or not they end. This is trusted: see docs/soundness.md.
import type { Expr } from "../../core/expressions";
import type { FunctionDeclaration } from "../../core/program";
import { allExpressions } from "../../core/traversal";

/**
 * A tail-recursive definition is solved by giving one fixed value wherever it does not end. One of truth values that applies
 * itself under no negation is monotone, and has a least fixed point. Neither solution need meet a postcondition.
 */
export function cannotContradict(group: readonly FunctionDeclaration[]): boolean {
  const isRecursion = (expr: Expr) => expr.kind === "application" && group.some(({ name }) => name === expr.name);
  const isPlain = (...parts: readonly Expr[]) => !allExpressions(parts).some(isRecursion);
  const isHarmless = (expr: Expr): boolean => {
    switch (expr.kind) {
      case "application":
        return isPlain(...expr.args);
      case "conditional":
        return isPlain(expr.condition) && isHarmless(expr.then) && isHarmless(expr.otherwise);
      case "let":
        return isPlain(expr.value) && isHarmless(expr.body);
      case "unfolding":
        return isPlain(expr.access) && isHarmless(expr.body);
      case "asserting":
        return isPlain(expr.assertion) && isHarmless(expr.body);
      case "quantifier":
        return isHarmless(expr.body);
      case "binary":
        if (expr.operator === "implies") return isPlain(expr.left) && isHarmless(expr.right);
        return expr.operator === "and" || expr.operator === "or"
          ? isHarmless(expr.left) && isHarmless(expr.right)
          : isPlain(expr);
      default:
        return isPlain(expr);
    }
  };
  return group.every(({ ensures, body }) => ensures.length === 0 && body !== undefined && isHarmless(body));
}
