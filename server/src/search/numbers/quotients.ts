// The solver seldom sees that `n * n / n` is `n`. Told the quotient, which the sketches suggest, it only has to multiply.
import { add, all, eq, given, integer, le, lt, mul, sub } from "../../core/build";
import type { Binary, Expr } from "../../core/expressions";
import type { Block, Method, Statement } from "../../core/program";
import { allExpressions, statementExpressions, substatements, withBlocks } from "../../core/traversal";
import { equationFor, LEVELS } from "./candidates/equations";
import type { Site } from "./candidates/site";
import { distinct } from "./formulas";

const DIVISIONS: readonly Binary["operator"][] = ["div", "mod", "quotient", "remainder"];

/** For each statement of a loop that divides by an unknown, a fact that is true of any three integers. */
export function quotientHints(sites: readonly Site[]): Map<Statement, Expr> {
  const hints = new Map<Statement, Expr>();
  const visit = (site: Site, block: Block): void => {
    for (const statement of block) {
      if (statement.kind === "block") visit(site, statement.body);
      if (statement.kind === "if") visit(site, [...statement.then, ...statement.otherwise]);
      if (statement.kind !== "assign" && statement.kind !== "assert") continue;
      const divisions = distinct(allExpressions(statementExpressions(statement)))
        .filter((each) => each.kind === "binary")
        .filter(({ operator, right }) => DIVISIONS.includes(operator) && right.kind !== "integer");
      const facts = divisions.flatMap((each) => (site.sees(each) ? hintFor(site, each) : []));
      if (facts.length > 0) hints.set(statement, all(facts));
    }
  };
  for (const site of sites) visit(site, site.loop.statement.body);
  return hints;
}

/** If `0 <= y * q <= x < y * q + y`, then `x / y` is `q` and the remainder is `x - y * q`, however one rounds. */
function hintFor(site: Site, division: Binary): Expr[] {
  const { left: x, right: y, operator } = division;
  const quotient: Expr = { ...division, operator: "div" };
  const rows = [...site.samples.keys()].filter((row) => site.column(site.loop.statement.condition)[row] === 1);
  const terms = { base: site.base, others: [], column: (expr: Expr) => site.column(expr) };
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
  const inside = (block: Block): Block =>
    block.flatMap((each): Statement[] => {
      if (substatements(each).length > 0) return [withBlocks(each, inside)];
      const assertion = hints.get(each);
      return assertion
        ? [{ kind: "assume", span: each.span, title: "", assertion: { ...assertion, span: each.span } }, each]
        : [each];
    });
  return { ...method, body: inside(method.body ?? []) };
}
