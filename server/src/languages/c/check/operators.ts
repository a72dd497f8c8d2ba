// The operators on checked operands. In code they compute in the machine's types, and in ACSL in the integers.
import type { BinaryOperator } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import { at, binary, integer, truth } from "../../../ir/build";
import { holderOf } from "../../../ir/pointers/order";
import type { BitOperation, Expr } from "../../../ir/tree";
import { INT } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type { ArithmeticOperator, Relation } from "../syntax/tree";
import { sameValues } from "./parts";
import type { Scope } from "./scope";
import {
  C_LONG,
  C_SIZE,
  commonType,
  compatible,
  constant,
  type CType,
  holds,
  type IntegerType,
  irType,
  isConst,
  isUnsigned,
  layoutOf,
  lengthsOf,
  MATHEMATICAL,
  pointer,
  type PointerType,
  promoted,
  spell,
  wrapped,
} from "./types";
import {
  asCondition,
  asInteger,
  castInteger,
  converted,
  integerTypeOf,
  isNullConstant,
  negation,
  number,
  operation,
  tested,
  type Value,
} from "./values";

type Fold<Result> = (a: bigint, b: bigint) => Result;

const ARITHMETIC = {
  "+": ["add", (a, b) => a + b],
  "-": ["sub", (a, b) => a - b],
  "*": ["mul", (a, b) => a * b],
  "/": ["quotient", (a, b) => a / b],
  "%": ["remainder", (a, b) => a % b],
  "<<": ["shiftLeft", (a, b) => a << b],
  ">>": ["shiftRight", (a, b) => a >> b],
  "&": ["bitAnd", (a, b) => a & b],
  "|": ["bitOr", (a, b) => a | b],
  "^": ["bitXor", (a, b) => a ^ b],
} as const satisfies Record<ArithmeticOperator, readonly [BinaryOperator, Fold<bigint>]>;

const RELATIONS = {
  "<": ["lt", (a, b) => a < b],
  "<=": ["le", (a, b) => a <= b],
  ">": ["gt", (a, b) => a > b],
  ">=": ["ge", (a, b) => a >= b],
  "==": ["eq", (a, b) => a === b],
  "!=": ["ne", (a, b) => a !== b],
} as const satisfies Record<Relation, readonly [BinaryOperator, Fold<boolean>]>;

/** In bits: ACSL's constants are folded up to this size. */
const WIDEST = 256n;

export const isRelation = (operator: string): operator is Relation => Object.hasOwn(RELATIONS, operator);
const isBitOperation = (name: string): name is BitOperation => name.startsWith("bit") || name.startsWith("shift");

/** Undefined if the operation goes wrong, which is then left for the verifier to report. */
function folded(scope: Scope, operator: ArithmeticOperator, a: bigint, b: bigint, type: IntegerType): bigint | undefined {
  const divides = operator === "/" || operator === "%";
  if (divides && (b === 0n || !holds(type.ir, a / b))) return undefined;
  if ((operator === "<<" || operator === ">>") && (b < 0n || b >= (8n * type.size || WIDEST))) return undefined;
  const exact = ARITHMETIC[operator][1](a, b);
  // gcc itself computes `1 << 31`.
  if (isUnsigned(type) || (operator === "<<" && scope.isConstant)) return wrapped(exact, type.ir);
  if (operator === "<<" && a < 0n && type.ir.bounds) return undefined;
  return holds(type.ir, exact) && BigInt.asIntN(Number(2n * WIDEST), exact) === exact ? exact : undefined;
}

export function arithmetic(scope: Scope, operator: ArithmeticOperator, left: Value, right: Value, span: Span): Value {
  if (left.type.kind === "pointer" && right.type.kind === "pointer" && operator === "-")
    return distance(scope, left, right, span);
  if (left.type.kind === "pointer" && (operator === "+" || operator === "-")) {
    const index = asInteger(right);
    return shifted(left, operator === "+" ? index : opposite(index, MATHEMATICAL, index.span), span);
  }
  if (right.type.kind === "pointer" && operator === "+") return shifted(right, asInteger(left), span);
  const isShift = operator === "<<" || operator === ">>";
  const [one, other] = [integerTypeOf(left), integerTypeOf(right)];
  const type = scope.logic ? MATHEMATICAL : isShift ? promoted(one) : commonType(one, other);
  const [a, b] = [castInteger(scope, left, type), isShift ? asInteger(right) : castInteger(scope, right, type)];
  const value = a.kind === "integer" && b.kind === "integer" ? folded(scope, operator, a.value, b.value, type) : undefined;
  if (value !== undefined) return number(value, type, span);
  const [name] = ARITHMETIC[operator];
  return {
    expr: isBitOperation(name) ? operation(name, type.ir, span, [a, b]) : { ...binary(name, a, b), type: type.ir, span },
    type,
  };
}

function opposite(operand: Expr, type: IntegerType, span: Span): Expr {
  if (operand.kind === "integer" && (isUnsigned(type) || holds(type.ir, -operand.value)))
    return integer(wrapped(-operand.value, type.ir), span, type.ir);
  return { kind: "unary", operator: "negate", operand, type: type.ir, span };
}

export function unary(scope: Scope, operator: "+" | "-" | "~" | "!", value: Value, span: Span): Value {
  if (operator === "!") return { expr: negation(asCondition(value), span), type: truthType(value) };
  const type = scope.logic ? MATHEMATICAL : promoted(integerTypeOf(value));
  if (operator === "~") return arithmetic(scope, "-", number(wrapped(-1n, type.ir), type, span), value, span);
  const operand = castInteger(scope, value, type);
  return { expr: operator === "+" ? at(span, operand) : opposite(operand, type, span), type };
}

/** An operator of C gives an `int`, unless an operand is a predicate of ACSL. */
export function truthType(...operands: readonly Value[]): CType {
  return operands.find(({ type }) => type.kind === "boolean")?.type ?? tested(operands[0].expr).type;
}

export function pointerTypeOf({ expr, type }: Value): PointerType {
  return type.kind === "pointer"
    ? type
    : illTyped(expr.span, `Expected a pointer or an array, but this has the type ${spell(type)}.`);
}

/** What it points to, which must be a complete type. */
export function targetOf(value: Value): CType {
  const { target } = pointerTypeOf(value);
  if (target.kind === "void") unsupported(value.expr.span, "this use of a pointer to void");
  irType(target, value.expr.span);
  return target;
}

export function shifted(base: Value, index: Expr, span: Span): Value {
  const type = pointer(targetOf(base));
  const isSet = base.isSet === true || (index.kind === "builtin" && index.operator === "interval");
  return { expr: operation("shift", base.expr.type, span, [base.expr, index]), type, isSet };
}

export function dereferenced(address: Value, span: Span): Value {
  const type = targetOf(address);
  return {
    expr: { kind: "pointee", pointer: address.expr, type: irType(type, span), span },
    type,
    isPlace: true,
    isSet: address.isSet,
  };
}

function distance(scope: Scope, left: Value, right: Value, span: Span): Value {
  if (left.isSet === true || right.isSet) unsupported(span, "a range in this place");
  const type = scope.logic ? MATHEMATICAL : C_LONG;
  return { expr: operation("distance", type.ir, span, [left.expr, converted(scope, right, pointer(targetOf(left)))]), type };
}

export function comparison(scope: Scope, relation: Relation, left: Value, right: Value, span: Span): Value {
  const [name, fold] = RELATIONS[relation];
  const isEquation = name === "eq" || name === "ne";
  const made = (a: Expr, b: Expr) =>
    tested(a.kind === "integer" && b.kind === "integer" ? truth(fold(a.value, b.value), span) : at(span, binary(name, a, b)));
  const operands = [left, right];
  if (operands.some(({ type }) => type.kind === "pointer")) {
    if (!isEquation && operands.some(isNullConstant)) illTyped(span, "A null pointer has no order.");
    if (operands.some((each) => isLiteral(scope, each)) && !operands.some(isNullConstant))
      unsupported(span, "comparing the address of a string literal, which C leaves open", "To compare the text, use strcmp.");
    const type = commonPointer(left, right);
    return made(converted(scope, left, type), converted(scope, right, type));
  }
  if (scope.logic && isEquation && left.type.kind === "struct") {
    const same = sameValues(scope, left, { ...right, expr: converted(scope, right, left.type) }, span);
    return tested(name === "eq" ? same : negation(same));
  }
  const areTruths =
    operands.some(({ type }) => type.kind === "boolean") || operands.every(({ expr }) => expr.type.kind === "boolean");
  if (isEquation && areTruths && !scope.isConstant) return made(asCondition(left), asCondition(right));
  const type = scope.logic ? MATHEMATICAL : commonType(integerTypeOf(left), integerTypeOf(right));
  return made(castInteger(scope, left, type), castInteger(scope, right, type));
}

function isLiteral({ symbols }: Scope, { expr }: Value): boolean {
  return expr.kind === "builtin" && expr.operator === "decay" && symbols.strings.has(holderOf(expr.args[0])?.name ?? "");
}

/** Of two operands of which at least one is a pointer. */
export function commonPointer(left: Value, right: Value): CType {
  const pointers = [left, right].filter(({ type }) => type.kind === "pointer");
  const { target } = pointerTypeOf(pointers.find((each) => !isNullConstant(each)) ?? pointers[0]);
  const isReadOnly = pointers.some(
    ({ type }) => type.kind === "pointer" && compatible(type.target, target) && isConst(type.target),
  );
  return pointer(isReadOnly ? constant(target) : target);
}

export function sizeOf(scope: Scope, type: CType, span: Span): Value {
  const { size } = layoutOf(type, span);
  if (!holds(C_LONG.ir, size)) illTyped(span, `The type ${spell(type)} is too large.`);
  return lengthsOf(type)
    .filter(({ kind }) => kind !== "integer")
    .reduce(
      (product, expr) => arithmetic(scope, "*", { expr: at(span, expr), type: C_SIZE }, product, span),
      number(size, C_SIZE, span),
    );
}

/** The integer after this one. The search for invariants would rather have `n` than `n - 1 + 1`. */
export function successor(expr: Expr): Expr {
  const { span } = expr;
  if (expr.kind === "integer") return integer(expr.value + 1n, span);
  const isPredecessor =
    expr.kind === "binary" && expr.operator === "sub" && expr.right.kind === "integer" && expr.right.value === 1n;
  return isPredecessor && expr.type === INT ? expr.left : binary("add", expr, integer(1, span));
}

export function predecessor(expr: Expr): Expr {
  const { span } = expr;
  return expr.kind === "integer" ? integer(expr.value - 1n, span) : binary("sub", expr, integer(1, span));
}
