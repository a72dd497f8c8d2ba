// The machine's integers. An operation keeps its type, which core checks or wraps, only if the ranges of its operands can take it out of
// that type. Shifts get the checks that C asks for, and a bound variable gets its range as a guard.
//
//   (int) c + 1 << n   ~>   asserting 0 <= n < 32 && 0 <= c + 1 in (c + 1) <<int n          for a char c
import { remember } from "../../core/maps";
import type { Bounds } from "../../core/types";
import { and, asserting, at, because, between, binary, integer, provided, use } from "../build";
import { rebuildRoutine } from "../traversal";
import type { Binary, Expr, Quantifier, Routine } from "../tree";
import { INT, type Type } from "../types";
import type { Work } from "../work";

const ranges = new WeakMap<Expr, Bounds | false>();

const spanning = (...values: bigint[]): Bounds => ({
  least: values.reduce((a, b) => (a < b ? a : b)),
  most: values.reduce((a, b) => (a > b ? a : b)),
});
const magnitude = ({ least, most }: Bounds): bigint => spanning(-least, most).most;
const fits = (range: Bounds | undefined, type: Bounds): boolean =>
  !!range && type.least <= range.least && range.most <= type.most;

/** Interval arithmetic: what the value can be, going by the types alone. */
export function rangeOf(expr: Expr): Bounds | undefined {
  const range = remember(ranges, expr, () => {
    const [exact, { bounds }] = [exactRange(expr), expr.type];
    return (bounds && !fits(exact, bounds) ? bounds : exact) ?? false;
  });
  return range || undefined;
}

/** Before the result is wrapped or checked. */
function exactRange(expr: Expr): Bounds | undefined {
  if (expr.kind === "integer") return spanning(expr.value);
  if (expr.kind === "asserting") return rangeOf(expr.body);
  if (expr.kind === "unary") {
    const range = rangeOf(expr.operand);
    return range && expr.operator === "negate" ? spanning(-range.least, -range.most) : range;
  }
  const [a, b] = (
    expr.kind === "binary" ? [expr.left, expr.right] : expr.kind === "conditional" ? [expr.then, expr.otherwise] : []
  ).map(rangeOf);
  if (!a || !b) return undefined;
  if (expr.kind !== "binary") return spanning(a.least, a.most, b.least, b.most);
  // In a specification, a division by zero has any value.
  const divides = ["div", "quotient", "remainder"].includes(expr.operator);
  if (divides && !expr.type.bounds && fits(spanning(0n), b)) return undefined;
  const isNatural = a.least >= 0n && b.least >= 0n;
  switch (expr.operator) {
    case "add":
      return spanning(a.least + b.least, a.most + b.most);
    case "sub":
      return spanning(a.least - b.most, a.most - b.least);
    case "mul":
      return spanning(a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most);
    case "div":
    case "quotient":
    case "shiftRight":
      return b.least >= 0n || expr.operator === "shiftRight"
        ? spanning(0n, a.least, a.most)
        : spanning(-magnitude(a), magnitude(a));
    case "remainder":
      return spanning(a.least < 0n ? -magnitude(b) : 0n, magnitude(b));
    case "bitAnd":
      return isNatural ? spanning(0n, spanning(a.most, b.most).least) : undefined;
    default:
      return undefined;
  }
}

/** For a divisor of -1, the remainder fails as the quotient does. */
function mayLeave(expr: Expr, bounds: Bounds): boolean {
  if (expr.kind !== "binary") return !fits(exactRange(expr), bounds);
  if (expr.operator !== "quotient" && expr.operator !== "remainder") return !fits(exactRange(expr), bounds);
  const [dividend, divisor] = [rangeOf(expr.left) ?? bounds, rangeOf(expr.right) ?? bounds];
  return bounds.least < 0n && dividend.least === bounds.least && divisor.least < 0n && divisor.most >= -1n;
}

function narrowed(expr: Expr): Expr {
  const { bounds } = expr.type;
  if (!bounds || mayLeave(expr, bounds)) return expr;
  if (expr.kind === "unary" && expr.operator === "cast") return expr.operand;
  const plain = { ...expr, type: INT };
  ranges.set(plain, rangeOf(expr) ?? bounds);
  return plain;
}

function bitOperation(work: Work, expr: Expr, operator: Binary["operator"], [left, right]: readonly Expr[]): Expr {
  const { type, span } = expr;
  const made = (name: Binary["operator"], operand: Expr, as: Type): Expr => ({ ...binary(name, left, operand), type: as, span });
  const { bounds } = type;
  const isShift = operator === "shiftLeft" || operator === "shiftRight";
  const width = bounds ? BigInt((bounds.most - bounds.least).toString(2).length) : 256n;
  const count = isShift && right.kind === "integer" && right.value >= 0n && right.value < width ? right.value : undefined;
  // Only a shift to the left can leave the type.
  const as = operator === "shiftLeft" ? type : INT;
  const result =
    count === undefined
      ? made(operator, right, as)
      : made(operator === "shiftLeft" ? "mul" : "div", integer(1n << count, right.span), as);
  if (!bounds) return result;
  if (as === INT) ranges.set(result, exactRange(result) ?? bounds);
  const checks: Expr[] = [];
  if (isShift && !fits(rangeOf(right), { least: 0n, most: width - 1n })) {
    const text = `${work.quote(right.span)} might be negative, or not below the width of ${type.name}, which is ${width}.`;
    checks.push(because(between(integer(0, span), right, integer(width, span)), text, "shift.undefined"));
  }
  if (operator === "shiftLeft" && (rangeOf(left) ?? bounds).least < 0n) {
    const text = `${work.quote(left.span)} might be negative, and cannot then be shifted to the left.`;
    checks.push(because(at(left.span, binary("le", integer(0, span), left)), text, "shift.undefined"));
  }
  return checks.length > 0 ? asserting(and(span, checks), narrowed(result)) : narrowed(result);
}

export function withinType(value: Expr, type = value.type): Expr[] {
  const { span } = value;
  return type.bounds
    ? [binary("le", integer(type.bounds.least, span), value), binary("le", value, integer(type.bounds.most, span))]
    : [];
}

function guarded(quantifier: Quantifier): Expr {
  const { variables, body, span } = quantifier;
  const guards = variables.flatMap((each) => withinType(use(each, span)));
  if (guards.length === 0) return quantifier;
  return {
    ...quantifier,
    body: quantifier.quantifier === "forall" ? provided(and(span, guards), body) : and(span, [...guards, body]),
  };
}

export function lowerIntegers(routine: Routine, work: Work): Routine {
  return rebuildRoutine(routine, (expr) => {
    if (expr.kind === "unary" || expr.kind === "binary") return narrowed(expr);
    if (expr.kind === "quantifier") return guarded(expr);
    if (expr.kind !== "builtin") return expr;
    const operator = (["bitAnd", "bitOr", "bitXor", "shiftLeft", "shiftRight"] as const).find((each) => each === expr.operator);
    return operator ? bitOperation(work, expr, operator, expr.args) : expr;
  });
}
