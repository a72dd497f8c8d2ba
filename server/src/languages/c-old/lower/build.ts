// Makes the core expressions that C is lowered to, each at its place in the text.
import {
  all,
  at,
  binary as operation,
  collection,
  conditional,
  element,
  eq,
  forall,
  given,
  integer,
  le,
  lt,
  negation as not,
  placed,
  size,
  truth,
  use,
  variable,
} from "../../../core/build";
import type { BinaryOperator, Expr, Variable, VariableUse } from "../../../core/expressions";
import { encoding, uniqueName } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { allExpressions } from "../../../core/traversal";
import { INT, type Type } from "../../../core/types";
import { calculate } from "../arithmetic";
import { SYMBOLS } from "../printer";
import { boundsOf, type CType, type IntegerType, isArray } from "../types";

/** The expression is a Boolean where C's value is the 0 or 1 of a test. */
export interface Value {
  readonly expr: Expr;
  readonly type: IntegerType;
}

const OUT_OF_BOUNDS = { code: "index.out.of.bounds", text: "the index might be outside the array." };

export const number = (value: bigint | number, span: Span): Expr => at(span, integer(value));
export const flag = (value: boolean, span: Span): Expr => at(span, truth(value));
export const useAt = (of: Variable, span: Span): VariableUse => at(span, use(of));
export const negation = (operand: Expr, span = operand.span): Expr => at(span, not(operand));
export const lengthOf = (array: Expr): Expr => at(array.span, size(array));

export function binary(operator: BinaryOperator, left: Expr, right: Expr, span = left.span): Expr {
  return at(span, operation(operator, left, right));
}

export function choice(condition: Expr, then: Expr, otherwise: Expr, span = condition.span): Expr {
  return at(span, conditional(condition, then, otherwise));
}

export function cell(array: Expr, indices: readonly Expr[], span: Span): Expr {
  return indices.reduce((row, index) => ({ ...element(row, index), span, reason: OUT_OF_BOUNDS }), array);
}

export function updated(array: Expr, [index, ...rest]: readonly Expr[], value: Expr, span: Span): Expr {
  const inner = rest.length === 0 ? value : updated(cell(array, [index], span), rest, value, span);
  return { ...collection("update", array.type, array, index, inner), span, reason: OUT_OF_BOUNDS };
}

export function sequence(type: Type, args: readonly Expr[], span: Span): Expr {
  return { kind: "collection", type, span, operator: "literal", args };
}

export function asInteger({ expr }: Value): Expr {
  if (expr.kind === "boolean") return number(Number(expr.value), expr.span);
  return expr.type.kind === "bool" ? choice(expr, number(1, expr.span), number(0, expr.span)) : expr;
}

export function asCondition({ expr }: Value): Expr {
  if (expr.kind === "integer") return flag(expr.value !== 0n, expr.span);
  return expr.type.kind === "bool" ? expr : binary("ne", expr, number(0, expr.span));
}

/** One more, with `n - 1` becoming `n`. */
export function successor(expr: Expr): Expr {
  if (expr.kind === "integer") return number(expr.value + 1n, expr.span);
  if (expr.kind === "binary" && expr.operator === "sub" && constantOf(expr.right) === 1n) return expr.left;
  return binary("add", expr, number(1, expr.span));
}

export function constantOf(expr: Expr): bigint | undefined {
  if (expr.kind === "integer" || expr.kind === "boolean") return BigInt(expr.value);
  if (expr.kind === "conditional") {
    const condition = constantOf(expr.condition);
    return condition === undefined ? undefined : constantOf(condition === 0n ? expr.otherwise : expr.then);
  }
  if (expr.kind === "unary") {
    const operand = constantOf(expr.operand);
    return operand === undefined ? undefined : calculate(expr.operator === "not" ? "==" : "-", 0n, operand);
  }
  if (expr.kind !== "binary") return undefined;
  const right = constantOf(expr.right);
  const left = right === undefined ? undefined : constantOf(expr.left);
  return left === undefined || right === undefined ? undefined : calculate(SYMBOLS[expr.operator] ?? "", left, right);
}

/** Whether evaluating it involves a check. */
export function mayFail(expr: Expr): boolean {
  return allExpressions([expr]).some((each) =>
    each.kind === "binary"
      ? (each.operator === "quotient" || each.operator === "remainder") && !constantOf(each.right)
      : each.kind === "collection",
  );
}

export function coreType(type: CType): Type {
  return isArray(type) ? { kind: "seq", element: coreType(type.element) } : INT;
}

export function dimensionsOf(type: Type): number {
  return type.kind === "seq" ? 1 + dimensionsOf(type.element) : 0;
}

/** Says something of every part of an array that `depth` indices lead to. Bound names have the number 0, which no variable has. */
export function everywhere(array: Expr, depth: number, claim: (part: Expr, indices: readonly Expr[]) => Expr): Expr {
  const variables = Array.from({ length: depth }, (_, level) => {
    const name = level === depth - 1 ? "k" : "r".repeat(level + 1);
    return variable(uniqueName(name, 0), INT, encoding(name));
  });
  const indices = variables.map(use);
  const parts = [array, ...indices.map((_, level) => indices.slice(0, level + 1).reduce(element, array))];
  const bounds = indices.flatMap((index, level) => [le(integer(0), index), lt(index, size(parts[level]))]);
  return placed(forall(variables, given(bounds, claim(parts[depth], indices)), [parts[depth]]), array.span);
}

/** For each dimension, that the arrays are equally long in it. */
export function sameShape(array: Expr, other: Expr): Expr[] {
  return Array.from({ length: dimensionsOf(array.type) }, (_, depth) =>
    everywhere(array, depth, (row, indices) => eq(size(row), size(indices.reduce(element, other)))),
  );
}

/** That a value, or each cell of an array, is within the bounds of its type, if that has any. */
export function withinType(value: Expr, type: IntegerType): Expr | undefined {
  const { least, most } = boundsOf(type);
  if (least === undefined) return undefined;
  return everywhere(value, dimensionsOf(value.type), (each) =>
    all([le(integer(least), each), ...(most === undefined ? [] : [le(each, integer(most))])]),
  );
}
