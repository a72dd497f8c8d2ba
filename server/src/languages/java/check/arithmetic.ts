// Java's operators on integers and Booleans (JLS 15.15 to 15.22). Constants are folded, unless that would hide an overflow.
import type { BinaryOperator } from "../../../core/expressions";
import { binary, builtin, integer, use } from "../../../ir/build";
import type { Expr } from "../../../ir/tree";
import { BOOLEAN, INT, machineInteger, type Type } from "../../../ir/types";
import type { Context } from "../../../vercors/check/context";
import { inOrder } from "../../../vercors/check/conversions";
import { JAVA_INT, LONG, wrapped } from "../primitives";

type Fold = (a: bigint, b: bigint) => bigint | undefined;

const ARITHMETIC = new Map<string, readonly [BinaryOperator, Fold]>([
  ["+", ["add", (a, b) => a + b]],
  ["-", ["sub", (a, b) => a - b]],
  ["*", ["mul", (a, b) => a * b]],
  ["/", ["quotient", (a, b) => (b === 0n ? undefined : a / b)]],
  ["%", ["remainder", (a, b) => (b === 0n ? undefined : a % b)]],
]);

const BITS = new Map<string, readonly ["bitAnd" | "bitOr" | "bitXor", Fold]>([
  ["&", ["bitAnd", (a, b) => a & b]],
  ["|", ["bitOr", (a, b) => a | b]],
  ["^", ["bitXor", (a, b) => a ^ b]],
]);

export const promoted = (...operands: Expr[]): Type => (operands.some(({ type }) => type.name === LONG.name) ? LONG : JAVA_INT);

function folded(fold: Fold, left: Expr, right: Expr, type: Type): Expr | undefined {
  const value = left.kind === "integer" && right.kind === "integer" ? fold(left.value, right.value) : undefined;
  return value !== undefined && wrapped(value, type) === value ? integer(value, left.span, type) : undefined;
}

export function cast(operand: Expr, type: Type): Expr {
  const { span } = operand;
  return operand.kind === "integer"
    ? integer(wrapped(operand.value, type), span, type)
    : { kind: "unary", operator: "cast", operand, type, span };
}

/** Undefined where the rule of the specifications is Java's too. `isCode` tells whether the operation is one that is run. */
export function onIntegers(sign: string, left: Expr, right: Expr, isCode: boolean): Expr | undefined {
  const [arithmetic, bits] = [isCode ? ARITHMETIC.get(sign) : undefined, BITS.get(sign)];
  const type = isCode ? promoted(left, right) : INT;
  if (arithmetic) return folded(arithmetic[1], left, right, type) ?? { ...binary(arithmetic[0], left, right), type };
  if (bits) return folded(bits[1], left, right, type) ?? builtin(bits[0], type, left, right);
  if (sign !== "<<" && sign !== ">>" && sign !== ">>>") return undefined;
  if (isCode || left.type.bounds) return shifted(sign, left, right);
  return sign === ">>>" ? undefined : builtin(sign === "<<" ? "shiftLeft" : "shiftRight", INT, left, right);
}

/** Only the last five or six bits of the count matter, and the bits that leave the type are lost. */
function shifted(sign: string, left: Expr, right: Expr): Expr {
  const type = promoted(left);
  const width = type === LONG ? 64 : 32;
  const count =
    right.kind === "integer"
      ? integer(BigInt.asUintN(Math.log2(width), right.value), right.span)
      : binary("mod", right, integer(width, right.span));
  const value = sign === ">>>" ? cast(left, machineInteger(`unsigned ${type.name}`, width, false)) : left;
  const exact = folded((a, b) => (sign === "<<" ? a << b : a >> b), value, count, INT);
  return cast(exact ?? builtin(sign === "<<" ? "shiftLeft" : "shiftRight", INT, value, count), type);
}

export function onInteger(operator: "negate" | "plus" | "complement", operand: Expr): Expr {
  const [type, { span }] = [promoted(operand), operand];
  if (operator === "plus") return cast(operand, type);
  const start = integer(operator === "negate" ? 0 : -1, span, type);
  const constant = folded((a, b) => a - b, start, operand, type);
  return (
    constant ??
    (operator === "negate" ? { kind: "unary", operator, operand, type, span } : { ...binary("sub", start, operand), type })
  );
}

/** `&`, `|` and `^` evaluate both their operands. */
export function onBooleans(context: Context, sign: string, ...operands: [Expr, Expr]): Expr | undefined {
  if (sign === "^") return binary("ne", ...operands);
  if (sign !== "&" && sign !== "|") return undefined;
  return inOrder(context, operands, ([left, value]) => {
    const variable = context.work.names.temporary("operand", BOOLEAN, value.span);
    return {
      kind: "let",
      variable,
      value,
      body: binary(sign === "&" ? "and" : "or", left, use(variable)),
      type: BOOLEAN,
      span: left.span,
    };
  });
}
