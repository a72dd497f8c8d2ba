// Arithmetic. Integers have no upper limit from `int` upwards; wherever else C would wrap a value around, it is checked not to.
import type { BinaryOperator, Expr } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import { INT } from "../../../core/types";
import { calculate } from "../arithmetic";
import { SYMBOLS } from "../printer";
import { unsupported } from "../problems";
import { boundsOf, C_BOOL, C_INT, commonType, type IntegerType, limitsOf, MATHEMATICAL, promoted } from "../types";
import { asCondition, asInteger, binary, constantOf, negation, number, type Value, withinType } from "./build";
import type { Scope } from "./scope";

const COMPARISONS: readonly BinaryOperator[] = ["eq", "ne", "lt", "le", "gt", "ge"];
const ARITHMETIC: readonly BinaryOperator[] = ["add", "sub", "mul", "quotient", "remainder"];

export const test = (expr: Expr): Value => ({ expr, type: C_INT });
const isTest = ({ expr, type }: Value): boolean => expr.type.kind === "bool" || type.bits === 1;

function checkFits({ code }: Scope, expr: Expr, type: IntegerType, span: Span): void {
  const constant = constantOf(expr);
  if (constant !== undefined) {
    const { least, most } = limitsOf(type);
    if (constant < least || constant > most) unsupported(span, `wrapping around: ${constant} does not fit the type ${type.name}`);
    return;
  }
  const fits = withinType({ ...expr, span }, type);
  const { least, most } = boundsOf(type);
  const fault = least === undefined || most === undefined ? "be negative" : `be outside ${least} to ${most}`;
  if (fits)
    code.check(
      fits,
      "conversion.failed:value.out.of.range",
      `Cannot keep this value as ${type.name}`,
      `it might ${fault}, and Krait does not follow a value that wraps around.`,
    );
}

export function convert(scope: Scope, value: Value, type: IntegerType, span = value.expr.span): Value {
  if (type.bits === 1) return value.type.bits === 1 ? value : { expr: asCondition(value), type: C_BOOL };
  const from = value.type;
  const widens = from.signed === type.signed ? from.bits <= type.bits : !from.signed && from.bits < type.bits;
  const keepsSign = !from.signed && type.bits >= 32 && constantOf(value.expr) === undefined;
  if (!widens && !keepsSign && !isTest(value) && !scope.logic) checkFits(scope, value.expr, type, span);
  return { expr: value.expr, type };
}

export function unaryOperation(scope: Scope, operator: string, operand: Value, span: Span): Value {
  if (operator === "!")
    return test(
      operand.expr.type.kind === "bool" ? negation(operand.expr, span) : binary("eq", operand.expr, number(0, span), span),
    );
  const type = scope.logic ? MATHEMATICAL : promoted(operand.type);
  if (operator === "+") return { expr: asInteger(operand), type };
  const negated: Expr = { kind: "unary", type: INT, span, operator: "negate", operand: asInteger(operand) };
  const expr = operator === "-" ? negated : binary("sub", negated, number(1, span), span);
  if (!type.signed) checkFits(scope, expr, type, span);
  return { expr, type };
}

export function binaryOperation(scope: Scope, symbol: string, left: Value, right: Value, span: Span): Value {
  const type = scope.logic ? MATHEMATICAL : commonType(left.type, right.type);
  const operator = [...COMPARISONS, ...ARITHMETIC].find((each) => SYMBOLS[each] === symbol);
  if (!operator) return bitOperation(scope, symbol, left, right, span);
  if (COMPARISONS.includes(operator)) return test(comparison(scope, operator, left, right, type, span));
  if (operator === "quotient" || operator === "remainder")
    return { expr: binary(operator, asInteger(convert(scope, left, type)), asInteger(convert(scope, right, type)), span), type };
  // The other operators commute with wrapping around, so only their result matters.
  const expr = binary(operator, asInteger(left), asInteger(right), span);
  if (!type.signed && (operator === "sub" || constantOf(expr) !== undefined || mayBeNegative(left) || mayBeNegative(right)))
    checkFits(scope, expr, type, span);
  return { expr, type };
}

function mayBeNegative(value: Value): boolean {
  return value.type.signed && !isTest(value) && (constantOf(value.expr) ?? -1n) < 0n;
}

function comparison(scope: Scope, operator: BinaryOperator, left: Value, right: Value, type: IntegerType, span: Span): Expr {
  if (left.expr.type.kind === "bool" && right.expr.type.kind === "bool" && (operator === "eq" || operator === "ne"))
    return binary(operator, left.expr, right.expr, span);
  const plain = binary(operator, asInteger(left), asInteger(right), span);
  const [signed, other] = mayBeNegative(left) ? [left, right] : [right, left];
  if (type.signed || !mayBeNegative(signed)) return plain;
  const bound = constantOf(other.expr);
  if (scope.inLoopCondition || bound === undefined || bound > limitsOf(C_INT).most) {
    convert(scope, signed, type);
    return plain;
  }
  // As an unsigned value, a negative one is above the constant.
  if (operator === "eq" || operator === "ne") return plain;
  const zero = number(0, span);
  return (operator === "lt" || operator === "le") === (signed === left)
    ? binary("and", binary("le", zero, signed.expr, span), plain, span)
    : binary("or", binary("lt", signed.expr, zero, span), plain, span);
}

/** Those that are arithmetic in disguise. A shift to the right rounds down, as every compiler's does. */
function bitOperation(scope: Scope, symbol: string, left: Value, right: Value, span: Span): Value {
  const isShift = symbol === "<<" || symbol === ">>";
  const type = scope.logic ? MATHEMATICAL : isShift ? promoted(left.type) : commonType(left.type, right.type);
  const [a, b] = [constantOf(left.expr), constantOf(right.expr)];
  if (isShift && b !== undefined && b >= 0n && b < Math.min(type.bits, 256)) {
    const operator = symbol === "<<" ? "mul" : a !== undefined && a >= 0n ? "quotient" : "div";
    return { expr: binary(operator, asInteger(left), number(1n << b, right.expr.span), span), type };
  }
  if (!isShift && isTest(left) && isTest(right)) {
    // Unlike `&&` and `||`, these evaluate both sides.
    if (!scope.logic) scope.code.discard(right.expr);
    return {
      expr: binary(symbol === "&" ? "and" : symbol === "|" ? "or" : "ne", asCondition(left), asCondition(right), span),
      type,
    };
  }
  const known = !isShift && a !== undefined && b !== undefined ? calculate(symbol, a, b) : undefined;
  if (known !== undefined) return convert(scope, { expr: number(known, span), type: MATHEMATICAL }, type);
  const [mask, masked] = b === undefined ? [a, right] : [b, left];
  if (
    symbol === "&" &&
    mask !== undefined &&
    mask >= 0n &&
    (mask & (mask + 1n)) === 0n &&
    (type.signed || mask <= limitsOf(C_INT).most)
  )
    return { expr: binary("mod", asInteger(masked), number(mask + 1n, span), span), type };
  return unsupported(
    span,
    `this use of ${symbol}`,
    "Of the bit operators it has shifts by a constant, masks such as `& 7`, and & | ^ between conditions.",
  );
}
