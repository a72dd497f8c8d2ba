// How qfis is written in the core language. The checker builds with these, and the printer undoes them.
import type { Binary, BinaryOperator, CollectionOperator, Expr, Variable, VariableUse } from "../../core/expressions";
import { rewrite } from "../../core/rewriting";
import type { Span } from "../../core/span";
import { BOOL, INT, type Type } from "../../core/types";

/** The domain of all predicates, specification functions and axioms. */
export const THEORY = "specification#0";

/** Core counts from 0, and a trigger cannot match `i - 1`. So a quantifier binds `i#1`, which stands for `i - 1`. */
export const FROM_ZERO = "#1";

/** `f#1` equals `f`, but no definition is triggered by it. */
export const LIMITED = "#1";

/** The parameter for a global that the routine may modify. The global's own name is then a result. */
export function atEntry(global: string): string {
  return `old ${global}`;
}

/** Puts the globals themselves for their values at entry, but for the parameters that are to be kept. */
export function withoutOld(root: Expr, kept: readonly string[] = []): Expr {
  const prefix = atEntry("");
  return rewrite(root, (expr) =>
    expr.kind === "variable" && expr.name.startsWith(prefix) && !kept.includes(expr.name)
      ? { ...expr, name: expr.name.slice(prefix.length) }
      : undefined,
  );
}

export function use({ name, type }: Variable, span: Span): VariableUse {
  return { kind: "variable", name, type, span };
}

export function integer(value: bigint, span: Span): Expr {
  return { kind: "integer", type: INT, span, value };
}

export function binary(operator: BinaryOperator, left: Expr, right: Expr, span: Span): Binary {
  const type = ["add", "sub", "mul", "div", "mod"].includes(operator) ? INT : BOOL;
  return { kind: "binary", type, span, operator, left, right };
}

export function collection(operator: CollectionOperator, type: Type, args: readonly Expr[], span: Span): Expr {
  return { kind: "collection", type, span, operator, args };
}

export function length(sequence: Expr): Expr {
  return collection("size", INT, [sequence], sequence.span);
}

/** An integer as a constant and the rest, if there is any. */
export function splitConstant(expr: Expr): { readonly rest?: Expr; readonly constant: bigint } {
  if (expr.kind === "integer") return { constant: expr.value };
  if (expr.kind !== "binary" || (expr.operator !== "add" && expr.operator !== "sub")) return { rest: expr, constant: 0n };
  const [left, right] = [splitConstant(expr.left), splitConstant(expr.right)];
  const constant = expr.operator === "add" ? left.constant + right.constant : left.constant - right.constant;
  if (!right.rest) return { rest: left.rest, constant };
  if (left.rest) return { rest: { ...expr, left: left.rest, right: right.rest }, constant };
  if (expr.operator === "add") return { rest: right.rest, constant };
  return { rest: { ...expr, right: right.rest }, constant: -right.constant };
}

/** The sum, with its constants gathered at the end. */
export function plus(expr: Expr, amount: bigint): Expr {
  const { span } = expr;
  const { rest, constant } = splitConstant(expr);
  const total = constant + amount;
  if (!rest) return integer(total, span);
  return total === 0n ? rest : binary(total > 0n ? "add" : "sub", rest, integer(total > 0n ? total : -total, span), span);
}

/** The place that a bound of a range means: 0 is the last, -1 the one before. */
function place(sequence: Expr, bound: Expr): Expr {
  const { span } = bound;
  if (bound.kind === "integer") return bound.value > 0n ? bound : plus(length(sequence), bound.value);
  const [condition, otherwise] = [binary("gt", bound, integer(0n, span), span), binary("add", length(sequence), bound, span)];
  return { kind: "conditional", type: INT, span, condition, then: bound, otherwise };
}

/** `A<<from:to>>`. Core's slices clamp, so a range is always defined. */
export function range(sequence: Expr, from: Expr, to: Expr, span: Span): Expr {
  const is = (bound: Expr, value: bigint) => bound.kind === "integer" && bound.value === value;
  const front = is(to, 0n) ? sequence : collection("take", sequence.type, [sequence, place(sequence, to)], span);
  return is(from, 1n) ? front : collection("drop", sequence.type, [front, plus(place(sequence, from), -1n)], span);
}
