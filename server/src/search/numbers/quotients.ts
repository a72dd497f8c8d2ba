// The solver seldom sees that `n * n / n` is `n`. Told the quotient, which the sample runs suggest, it only has to multiply.
import { add, all, at, eq, given, integer, le, lt, mul, sub } from "../../trees/build";
import type { Binary, Expr } from "../../core/expressions";
import { inferred } from "../../core/origin";
import type { Block, Method, Statement } from "../../core/program";
import { allExpressions, statementExpressions } from "../../core/traversal";
import { replaceLeaves } from "../blocks";
import { equationFor, LEVELS } from "./candidates/equations";
import type { LoopHead } from "./candidates/head";
import { distinct, isDivision } from "./formulas";

/** For each statement of a loop that divides by an unknown, a fact that is true of any three integers. */
export function quotientHints(heads: readonly LoopHead[]): Map<Statement, Expr> {
  const hints = new Map<Statement, Expr>();
  const visit = (head: LoopHead, block: Block): void => {
    for (const statement of block) {
      if (statement.kind === "block") visit(head, statement.body);
      if (statement.kind === "if") visit(head, [...statement.then, ...statement.otherwise]);
      if (statement.kind !== "assign" && statement.kind !== "assert") continue;
      const divisions = distinct(allExpressions(statementExpressions(statement)))
        .filter(isDivision)
        .filter(({ right }) => right.kind !== "integer");
      const facts = divisions.flatMap((each) => (head.sees(each) ? hintFor(head, each) : []));
      if (facts.length > 0) hints.set(statement, all(facts));
    }
  };
  for (const head of heads) visit(head, head.loop.statement.body);
  return hints;
}

/** If `0 <= y * q <= x < y * q + y`, then `x / y` is `q` and the remainder is `x - y * q`, however one rounds. */
function hintFor(head: LoopHead, division: Binary): Expr[] {
  const { left: x, right: y, operator } = division;
  const quotient: Expr = { ...division, operator: "div" };
  const rows = head.rowsWhere(head.loop.statement.condition);
  const terms = { base: head.base, others: [], column: (expr: Expr) => head.column(expr) };
  const equation = equationFor(quotient, terms, rows, LEVELS[0]);
  if (equation?.kind !== "binary") return [];
  const scale = equation.left.kind === "binary" && equation.left.operator === "mul" ? equation.left.left : undefined;
  const q: Expr = scale ? { ...quotient, left: equation.right, right: scale } : equation.right;
  const product = mul(y, q);
  const value = operator === "div" || operator === "quotient" ? q : sub(x, product);
  return [given([lt(integer(0), y), le(integer(0), x), le(product, x), lt(x, add(product, y))], eq(division, value))];
}

/** The statements keep their identity through the rewriting of loops, so the hints find them again. */
export function withHints(method: Method, hints: ReadonlyMap<Statement, Expr>): Method {
  const body = replaceLeaves(method.body ?? [], (each) => {
    const hint = hints.get(each);
    return hint ? [{ kind: "assume", span: each.span, origin: inferred(), assertion: at(each.span, hint) }, each] : [each];
  });
  return { ...method, body };
}
