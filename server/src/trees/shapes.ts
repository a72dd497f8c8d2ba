// Compares expressions by their structure, wherever they stand.
import type { Expr } from "../core/expressions";
import { remember } from "../core/maps";
import { allExpressions, subexpressions } from "../core/traversal";
import { typeKey } from "../core/types";

const shapes = new WeakMap<Expr, string>();

/** Equal for well-typed expressions that are written alike over the same variables. */
export function shapeOf(expr: Expr): string {
  return remember(shapes, expr, () => {
    const parts = subexpressions(expr).map(shapeOf);
    return parts.length === 0 ? headOf(expr) : `${headOf(expr)}(${parts.join()})`;
  });
}

function headOf(expr: Expr): string {
  switch (expr.kind) {
    case "integer":
    case "boolean":
      return String(expr.value);
    case "amount":
      return expr.amount;
    case "variable":
    case "application":
      return JSON.stringify(expr.name);
    case "domainApplication":
      return JSON.stringify(expr.name) + expr.typeArgs.map(typeKey).join();
    case "unary":
    case "binary":
      // An operation that fails on overflow has the mathematical value wherever it has one.
      return expr.machine?.overflow === "wraps" ? `${expr.operator} ${expr.machine.name}` : expr.operator;
    case "collection":
      return expr.operator === "literal" ? `literal ${typeKey(expr.type)}` : expr.operator;
    case "field":
      return `.${expr.field}`;
    case "predicate":
      return `@${expr.predicate}`;
    case "old":
      return `old ${expr.label ?? ""}`;
    case "let":
      return `let ${expr.variable.name}`;
    case "quantifier":
      return `${expr.quantifier} ${expr.variables.map(({ name }) => name).join(" ")}`;
    default:
      return expr.kind;
  }
}

const names = new WeakMap<Expr, ReadonlySet<string>>();

/** The variables that the expression uses and does not bind. */
export function freeNames(expr: Expr): ReadonlySet<string> {
  return remember(names, expr, () => {
    const all = allExpressions([expr]);
    const bound = all.flatMap((each) => ("variables" in each ? each.variables : each.kind === "let" ? [each.variable] : []));
    return new Set(
      all.flatMap((each) => (each.kind === "variable" && !bound.some(({ name }) => name === each.name) ? [each.name] : [])),
    );
  });
}
