// Finds the range of each sum in its condition, which is the form that trees/sums.ts defines.
//
//   (sum k; 0 <= k && k < n && p(k); t)   ~>   asserting that t is defined there, (sum k in 0 .. n; p(k) ? t : 0)
import { conjuncts, readsHeap } from "../assertions";
import { and, asserting, binary, conditional, defined, forall, implies, integer, truth, unchecked } from "../build";
import { unsupported } from "../problems";
import { allExpressions, mentions, rebuildRoutine } from "../traversal";
import type { Expr, Routine, Sum, Variable } from "../tree";
import { INT } from "../types";
import type { Work } from "../work";

export function lowerSums(routine: Routine, work: Work): Routine {
  return rebuildRoutine(routine, (expr) => (expr.kind === "sum" ? checkedSum(work, expr) : expr));
}

export function checkedSum(work: Work, sum: Sum): Expr {
  const { variable, condition, term } = sum;
  return asserting(forall([variable], implies(condition, defined(term))), overRange(work, sum));
}

export function overRange(work: Work, sum: Sum): Expr {
  const { variable, span } = sum;
  const { from, to, rest } = boundsOf(variable, unchecked(sum.condition));
  if (!from || !to) {
    work.report(unsupported(span, "This form of `\\sum`", "Give it one int variable, with a lower and an upper bound."));
    return integer(0, span);
  }
  const term = rest.length === 0 ? unchecked(sum.term) : conditional(and(span, rest), unchecked(sum.term), integer(0, span));
  const array = summedArray(variable, term);
  if (array) return { kind: "builtin", operator: "total", args: [array, from, to], type: INT, span };
  const isOutOfReach = (expr: Expr) =>
    readsHeap(expr) || expr.kind === "quantifier" || expr.kind === "let" || expr.kind === "old";
  if (allExpressions([term]).some((each) => isOutOfReach(each) && mentions(each, [variable])))
    work.report(
      unsupported(
        term.span,
        "A `\\sum` of this term",
        "Sum over the elements of a sequence or an array, or write a recursive function.",
      ),
    );
  return { ...sum, range: [from, to], condition: truth(true, span), term };
}

/** The `a` of the term `a[k]`. */
function summedArray(index: Variable, term: Expr): Expr | undefined {
  if (term.kind !== "field" || term.receiver?.kind !== "builtin" || term.receiver.operator !== "cell") return undefined;
  const [array, position] = term.receiver.args;
  return position.kind === "variable" && position.name === index.name && !mentions(array, [index]) ? array : undefined;
}

export function boundsOf(index: Variable, condition: Expr): { from?: Expr; to?: Expr; rest: Expr[] } {
  const found: ReturnType<typeof boundsOf> = { rest: [] };
  const isIndex = (expr: Expr) => expr.kind === "variable" && expr.name === index.name;
  const next = (expr: Expr) => binary("add", expr, integer(1, expr.span));
  for (const part of conjuncts(condition)) {
    if (part.kind !== "binary" || !["lt", "le", "gt", "ge"].includes(part.operator)) {
      found.rest.push(part);
      continue;
    }
    const [low, high] = part.operator === "lt" || part.operator === "le" ? [part.left, part.right] : [part.right, part.left];
    const isStrict = part.operator === "lt" || part.operator === "gt";
    if (!found.from && isIndex(high) && !mentions(low, [index])) found.from = isStrict ? next(low) : low;
    else if (!found.to && isIndex(low) && !mentions(high, [index])) found.to = isStrict ? high : next(high);
    else found.rest.push(part);
  }
  return found;
}
