// What a cut gives its argument to work with.
import type { Expr, Variable } from "./expressions";

export type Hypothesis =
  { readonly kind: "arbitrary"; readonly variable: Variable } | { readonly kind: "premise"; readonly premise: Expr };

/** Takes `forall x :: P ==> forall y :: Q ==> R` apart into x, P, y and Q, and the goal R. */
export function openClaim(assertion: Expr): { readonly hypotheses: readonly Hypothesis[]; readonly goal: Expr } {
  const hypotheses: Hypothesis[] = [];
  for (let goal = assertion; ;) {
    if (goal.kind === "quantifier" && goal.quantifier === "forall") {
      for (const variable of goal.variables) hypotheses.push({ kind: "arbitrary", variable });
      goal = goal.body;
    } else if (goal.kind === "binary" && goal.operator === "implies") {
      hypotheses.push({ kind: "premise", premise: goal.left });
      goal = goal.right;
    } else return { hypotheses, goal };
  }
}

export function arbitraryIn(assertion: Expr): Variable[] {
  return openClaim(assertion).hypotheses.flatMap((each) => (each.kind === "arbitrary" ? [each.variable] : []));
}
