// The operators on values.
import type { Span } from "../../../src/core/span";
import type { Binary, Expr } from "../../../src/ir/tree";
import { Fault, uncovered } from "./faults";
import { Fraction } from "./fraction";
import { areEqual, asBoolean, asFraction, asInteger, type Value } from "./values";

export function applyUnary({ operator, type, span }: Extract<Expr, { kind: "unary" }>, operand: Value): Value {
  switch (operator) {
    case "not":
      return !asBoolean(operand);
    case "negate":
      return typeof operand === "bigint" ? -operand : Fraction.NONE.minus(asFraction(operand));
    case "convert":
      return asFraction(operand);
    case "narrow": {
      const value = asFraction(operand);
      const isTooLow = type.kind === "frac" ? !value.isPositive : value.isBelow(Fraction.NONE);
      if (isTooLow || Fraction.WRITE.isBelow(value)) throw new Fault("undefined", span, `${value.toString()} is no ${type.kind}`);
      return value;
    }
    case "cast":
      throw new Error("PVL has no integers of the machine.");
  }
}

function divisor(value: Value, span: Span): Value {
  if (areEqual(value, 0n)) throw new Fault("undefined", span, "the divisor is 0");
  return value;
}

function euclideanRemainder(a: bigint, b: bigint): bigint {
  const size = b < 0n ? -b : b;
  return ((a % size) + size) % size;
}

/** Of those that evaluate both operands. */
export function applyBinary({ operator, span }: Binary, left: Value, right: Value): Value {
  if (operator === "eq" || operator === "ne") return areEqual(left, right) === (operator === "eq");
  const [a, b] = [asFraction(left), asFraction(right)];
  const typed = (result: Fraction) => (typeof left === "bigint" && typeof right === "bigint" ? result.numerator : result);
  switch (operator) {
    case "lt":
      return a.isBelow(b);
    case "le":
      return !b.isBelow(a);
    case "gt":
      return b.isBelow(a);
    case "ge":
      return !a.isBelow(b);
    case "add":
      return typed(a.plus(b));
    case "sub":
      return typed(a.minus(b));
    case "mul":
      return typed(a.times(b));
    case "fraction":
      return a.over(asFraction(divisor(right, span)));
    case "mod":
    case "div": {
      const remainder = euclideanRemainder(asInteger(left), asInteger(divisor(right, span)));
      return operator === "mod" ? remainder : (asInteger(left) - remainder) / asInteger(right);
    }
    default:
      return uncovered(operator);
  }
}
