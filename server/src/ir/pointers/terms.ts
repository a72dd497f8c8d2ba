// Builds the terms of `core/memory.ts`, in the simplest form that says the same.
import { ALLOCATIONS, MEMORY, type MemoryOperation } from "../../core/memory";
import type { Span } from "../../core/span";
import { and, binary, HIDDEN, integer, isTrue, truth } from "../build";
import type { Expr, Variable } from "../tree";
import { BOOLEAN, INT, spell, type Type, typeOf } from "../types";
import { erased } from "./layout";

export const BLOCK = typeOf("block");

export function operation(name: MemoryOperation, type: Type, ...args: [Expr, ...Expr[]]): Expr {
  return { kind: "memory", operation: name, args, type, span: args[args.length > 1 ? 1 : 0].span };
}

/** The operands, if the expression is this operation. */
export function operandsOf(expr: Expr, name: MemoryOperation): readonly Expr[] | undefined {
  return expr.kind === "memory" && expr.operation === name ? expr.args : undefined;
}

/** These two are variables of the whole program, which each routine is given if it needs them. */
export const allocations = (span: Span): Variable => ({ name: ALLOCATIONS, type: typeOf("allocations"), span, origin: HIDDEN });
export function memoryOf(cell: Type, span: Span): Variable {
  return { name: MEMORY + spell(erased(cell)), type: typeOf("memory", erased(cell)), span, origin: HIDDEN };
}

export const isZero = (expr: Expr | undefined): boolean => expr?.kind === "integer" && expr.value === 0n;
export const isFalse = (expr: Expr): boolean => expr.kind === "boolean" && !expr.value;

/** An offset stays at the front, so that `shift` can be recognised; and `n - 1 + 1` is `n`. */
export function plus(a: Expr, b: Expr): Expr {
  if (isZero(b)) return a;
  if (isZero(a)) return b;
  if (a.kind === "integer" && b.kind === "integer") return integer(a.value + b.value, a.span);
  const isPlain = a.kind === "binary" && !a.type.bounds;
  if (isPlain && a.operator === "add" && operandsOf(a.left, "offset")) return plus(a.left, plus(a.right, b));
  if (isPlain && a.operator === "sub" && a.right.kind === "integer" && b.kind === "integer" && a.right.value === b.value)
    return a.left;
  if (b.kind === "unary" && b.operator === "negate" && !b.type.bounds) return binary("sub", a, b.operand);
  return binary("add", a, b);
}

export const minus = (a: Expr, b: Expr): Expr => (isZero(b) ? a : binary("sub", a, b));

export function compared(operator: "eq" | "ne" | "lt" | "le", a: Expr, b: Expr): Expr {
  if (a.kind !== "integer" || b.kind !== "integer") return binary(operator, a, b);
  const outcomes = { eq: a.value === b.value, ne: a.value !== b.value, lt: a.value < b.value, le: a.value <= b.value };
  return truth(outcomes[operator], a.span);
}

export function every(span: Span, parts: readonly Expr[]): Expr {
  return parts.find(isFalse) ?? and(span, parts);
}

export function some(span: Span, parts: readonly Expr[]): Expr {
  const [first = truth(false, span), ...rest] = parts.filter((each) => !isFalse(each));
  return parts.find(isTrue) ?? { ...rest.reduce((left, right) => binary("or", left, right), first), span };
}

export const nowhere = (span: Span): Expr => ({ kind: "memory", operation: "nowhere", args: [], type: BLOCK, span });

export function blockOf(pointer: Expr): Expr {
  const shifted = operandsOf(pointer, "shift");
  return shifted ? blockOf(shifted[0]) : (operandsOf(pointer, "pointer")?.[0] ?? operation("block", BLOCK, pointer));
}

export function offsetOf(pointer: Expr): Expr {
  const shifted = operandsOf(pointer, "shift");
  return shifted
    ? plus(offsetOf(shifted[0]), shifted[1])
    : (operandsOf(pointer, "pointer")?.[1] ?? operation("offset", INT, pointer));
}

export function pointerAt(type: Type, block: Expr, offset: Expr): Expr {
  const whole = operandsOf(block, "block")?.[0];
  const isOwn = (expr: Expr) => operandsOf(expr, "offset")?.[0] === whole;
  if (whole && isOwn(offset)) return whole;
  if (whole && offset.kind === "binary" && offset.operator === "add" && isOwn(offset.left))
    return operation("shift", type, whole, offset.right);
  return operation("pointer", type, block, offset);
}

/** The outermost block that the term shows it to be inside. */
export function outermostBlock(block: Expr): Expr {
  const parent = operandsOf(block, "member")?.[0];
  return parent ? outermostBlock(parent) : block;
}

export const rootOf = (block: Expr): Expr => operation("root", BLOCK, outermostBlock(block));
export const alive = (state: Expr, block: Expr): Expr => operation("alive", BOOLEAN, state, outermostBlock(block));
export const isConstant = (block: Expr): Expr => operation("isConstant", BOOLEAN, outermostBlock(block));
export const sizeOf = (block: Expr): Expr => operation("size", INT, block);
export const load = (memory: Expr, block: Expr, offset: Expr): Expr =>
  operation("load", memory.type.args[0], memory, block, offset);
