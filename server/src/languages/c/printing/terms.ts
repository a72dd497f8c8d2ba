// Takes apart the terms that pointers are lowered to.
import { add, integer, rebuild, sub } from "../../../trees/build";
import type { BinaryOperator, Expr } from "../../../core/expressions";
import type { MemoryOperation } from "../../../core/memory";
import { shapeOf } from "../../../trees/shapes";

export const isSame = (a: Expr | undefined, b: Expr | undefined): boolean => !!a && !!b && shapeOf(a) === shapeOf(b);
export const isNumber = (expr: Expr | undefined, value: bigint): boolean => expr?.kind === "integer" && expr.value === value;

/** The operands, if the expression is this operation of `core/memory.ts`. */
export function operandsOf(expr: Expr | undefined, operation: MemoryOperation): readonly Expr[] | undefined {
  return expr?.kind === "domainApplication" && expr.memory === operation ? expr.args : undefined;
}

export function sidesOf(expr: Expr | undefined, operator: BinaryOperator): readonly [Expr, Expr] | undefined {
  return expr?.kind === "binary" && expr.operator === operator && !expr.machine ? [expr.left, expr.right] : undefined;
}

export function negated(expr: Expr | undefined): Expr | undefined {
  if (expr?.kind === "unary" && expr.operator === "not") return expr.operand;
  const [left, right] = sidesOf(expr, "eq") ?? [];
  return right?.kind === "boolean" && !right.value ? left : undefined;
}

/** The operands of a chain of `&&` or `||`. */
export function linksOf(expr: Expr, operator: "and" | "or"): Expr[] {
  const links: Expr[] = [];
  for (let next: Expr | undefined = expr, pending: Expr[] = []; next; next = pending.pop()) {
    const sides = sidesOf(next, operator);
    if (sides) pending.push(sides[1], sides[0]);
    else links.push(next);
  }
  return links;
}

/** The sum less one of its terms. Undefined if it has no such term. */
export function without(sum: Expr, isTerm: (term: Expr) => boolean): Expr | undefined {
  if (isTerm(sum)) return integer(0);
  const [sides, difference] = [sidesOf(sum, "add"), sidesOf(sum, "sub")];
  const left = (sides ?? difference) && without((sides ?? difference ?? [sum])[0], isTerm);
  if (left && difference) {
    const [, right] = difference;
    return isNumber(left, 0n)
      ? { kind: "unary", operator: "negate", operand: right, type: sum.type, span: sum.span }
      : sub(left, right);
  }
  if (!sides) return undefined;
  if (left) return isNumber(left, 0n) ? sides[1] : add(left, sides[1]);
  const right = without(sides[1], isTerm);
  return right && (isNumber(right, 0n) ? sides[0] : add(sides[0], right));
}

/** After an argument has been put for a pointer, its parts may be known. */
export function simplified(root: Expr): Expr {
  const part = (expr: Expr): Expr => {
    const [whole] = operandsOf(expr, "block") ?? operandsOf(expr, "offset") ?? [undefined];
    const [made, shifted] = [operandsOf(whole, "pointer"), operandsOf(whole, "shift")];
    if (expr.kind !== "domainApplication") return expr;
    if (made) return made[expr.memory === "block" ? 0 : 1];
    const inner = shifted && part({ ...expr, args: [shifted[0]] });
    return !inner ? expr : expr.memory === "block" ? inner : add(inner, shifted[1]);
  };
  return rebuild(root, (expr) => {
    const sides = sidesOf(expr, "add");
    return sides && isNumber(sides[0], 0n) ? sides[1] : part(expr);
  });
}

export function predecessor(expr: Expr): Expr {
  if (expr.kind === "integer") return integer(expr.value - 1n);
  const sides = sidesOf(expr, "add");
  return sides && isNumber(sides[1], 1n) ? sides[0] : sub(expr, integer(1));
}
