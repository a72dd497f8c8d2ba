// What holds of numbers modulo a constant (Granger, "Static Analysis of Arithmetical Congruences", 1989). Where arithmetic wraps
// around, that is all that is left of an equation.
//
//     x := 5; while (...) { x := x + 24 }        x % 24 == 5; and x % 8 == 5, which holds for an unsigned x too
import { eq, given, integer, mod, sub } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { freeNames } from "../../../trees/shapes";
import { allExpressions, allStatements } from "../../../core/traversal";
import { withClaim } from "../formulas";
import type { LoopHead } from "./head";

/** Fewer values may well have a common divisor by chance. */
const FEWEST_VALUES = 4;

export const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

export function congruencesOf(head: LoopHead, target: Expr, guard?: Expr): Expr[] {
  const values = [...new Set(head.rowsWhere(guard).map((row) => head.column(target)[row]))];
  if (values.length < FEWEST_VALUES || values.includes(NaN)) return [];
  const divisor = values.reduce((sofar, each) => gcd(sofar, each - values[0]), 0);
  const modulus = gcd(divisor, Number(spanOf(head, target) ?? divisor));
  return [...new Set([divisor, modulus])]
    .filter((each) => each > 1)
    .map((each) => given(guard ? [guard] : [], eq(mod(target, integer(each)), integer(((values[0] % each) + each) % each))));
}

export function wrappedForm(head: LoopHead, equation: Expr): Expr | undefined {
  const span = spanOf(head, equation);
  const wrapped = (claim: Expr): Expr =>
    span && claim.kind === "binary" && claim.left.type.kind === "int"
      ? eq(mod(sub(claim.left, claim.right), integer(span)), integer(0))
      : claim;
  return span ? withClaim(equation, wrapped) : undefined;
}

/** The number of values of the narrowest type in which the loop computes one of its variables, if that wraps around. */
function spanOf({ loop }: LoopHead, expr: Expr): bigint | undefined {
  const spans = allStatements(loop.statement.body)
    .flatMap((each) => (each.kind === "assign" && freeNames(expr).has(each.target.name) ? allExpressions([each.value]) : []))
    .flatMap((each) =>
      "machine" in each && each.machine?.overflow === "wraps" ? each.machine.most - each.machine.least + 1n : [],
    );
  return spans.reduce<bigint | undefined>((a, b) => (a && a < b ? a : b), undefined);
}
