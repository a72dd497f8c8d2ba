// Which proofs a lemma can matter to.
import { CallGraph } from "../core/call-graph";
import type { Expr } from "../core/expressions";
import type { Method, Program } from "../core/program";
import { allExpressions } from "../core/traversal";

export interface Lemma {
  readonly lemma: Method;
  /** It matters where one of these functions does. With none, it matters everywhere. */
  readonly subjects: ReadonlySet<string>;
}

/** A lemma is about the recursive functions that it leads to, or else about all that it does. One of linear arithmetic is left out. */
export function lemmasOf({ functions, methods }: Program): Lemma[] {
  const calls = new CallGraph(functions);
  return methods.flatMap((lemma) => {
    const parts = lemma.lemma ? allExpressions(lemma.ensures) : [];
    const applied = parts.flatMap((each) => (each.kind === "application" ? [each.name, ...calls.reach(each.name)] : []));
    const recursive = applied.filter((name) => calls.recursive(name, name));
    return parts.some(isBeyondArithmetic) ? [{ lemma, subjects: new Set(recursive.length > 0 ? recursive : applied) }] : [];
  });
}

function isBeyondArithmetic(expr: Expr): boolean {
  if (expr.kind !== "binary") return expr.kind === "application" || expr.kind === "domainApplication";
  if (expr.operator === "mul") return expr.left.kind !== "integer" && expr.right.kind !== "integer";
  return !["and", "or", "implies", "eq", "ne", "lt", "le", "gt", "ge", "add", "sub"].includes(expr.operator);
}
