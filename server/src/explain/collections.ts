import type { CollectionOperator, Expr } from "../core/expressions";
import { INT } from "../core/types";

const SAME_OPERANDS: Readonly<Record<string, CollectionOperator | undefined>> = {
  empty: "literal",
  single: "literal",
  length: "size",
  size: "size",
  index: "index",
  lookup: "index",
  update: "update",
  put: "update",
  append: "append",
  take: "take",
  drop: "drop",
  range: "range",
  union: "union",
  intersection: "intersection",
  difference: "difference",
  subset: "subset",
  keys: "keys",
  values: "values",
};

/** The expression for an application of a theory's symbol, if the source language has one. */
export function collectionExpression(
  role: string,
  node: Pick<Expr, "type" | "span">,
  operands: () => Expr[] | undefined,
): Expr | undefined {
  const same = SAME_OPERANDS[role];
  const args = same !== undefined || ["equal", "contains", "asked", "in", "add"].includes(role) ? operands() : undefined;
  if (!args) return undefined;
  const operation = (operator: CollectionOperator, ...parts: readonly Expr[]): Expr => ({
    ...node,
    kind: "collection",
    operator,
    args: parts,
  });
  const elements = (expr: Expr): readonly Expr[] | undefined =>
    expr.kind === "collection" && expr.operator === "literal" ? expr.args : undefined;
  const [first, second] = args;
  const isKeys = args.length > 0 && first.kind === "collection" && first.operator === "keys" ? first.args[0] : undefined;
  if (role === "equal") return { ...node, kind: "binary", operator: "eq", left: first, right: second };
  if (role === "contains" || role === "asked" || role === "in") return operation("contains", second, isKeys ?? first);
  if (role === "size" && isKeys) return { ...operation("size", isKeys), type: INT };
  const listed = args.length > 0 ? elements(first) : undefined;
  if (role === "add")
    return listed ? operation("literal", ...listed, second) : operation("union", first, operation("literal", second));
  const appended = role === "append" ? elements(second) : undefined;
  if (listed && appended) return operation("literal", ...listed, ...appended);
  return same && operation(same, ...args);
}
