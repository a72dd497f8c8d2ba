// Checked expressions, and the conversions between their types. Constants are folded on the way.
import type { Span } from "../../../core/span";
import { and, asserting, at, because, binary, builtin, conditional, HIDDEN, integer, not, truth } from "../../../ir/build";
import type { Builtin, Expr } from "../../../ir/tree";
import { BOOLEAN, type Type, VOID } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type { Scope } from "./scope";
import {
  C_BOOL,
  C_INT,
  compatible,
  type Component,
  contains,
  isConst,
  type CType,
  includes,
  type IntegerType,
  irType,
  isSupported,
  membersOf,
  pointer,
  spell,
  wrapped,
} from "./types";

export interface Value {
  /** It may be a Boolean although the type is `int`, as that of a comparison is. */
  readonly expr: Expr;
  readonly type: CType;
  /** It has an address. */
  readonly isPlace?: boolean;
  /** In ACSL: a range stands in it. */
  readonly isSet?: boolean;
  /** Of a place: the constant that reading it gives. */
  readonly known?: Expr;
}

export const tested = (expr: Expr): Value => ({ expr, type: C_INT });
export const number = (value: bigint, type: IntegerType, span: Span): Value => ({ expr: integer(value, span, type.ir), type });

export function operation(operator: Builtin, type: Type, span: Span, args: readonly Expr[] = []): Expr {
  return { kind: "builtin", operator, args, type, span };
}

/** An expression of type `void` that does nothing. */
export const nothing = (span: Span): Expr => operation("demand", VOID, span, [truth(true, span)]);

/** The first is evaluated for its effects alone. */
export function sequenced({ task }: Scope, first: Expr, then: Expr): Expr {
  const variable = { name: task.names.invent("unused"), type: first.type, span: first.span, origin: HIDDEN };
  return { kind: "let", variable, value: first, body: then, type: then.type, span: then.span };
}

export function checkMoment({ logic }: Scope, span: Span): void {
  if (logic && !logic.moment) illTyped(span, `This reads memory, but ${logic.timeless ?? "at no moment"}.`);
}

/** An array becomes a pointer to its first element, and any other place is read. */
export function loaded(scope: Scope, { expr, type, isPlace, isSet, known }: Value): Value {
  const { span } = expr;
  if (known) return { expr: at(span, known), type };
  if (type.kind === "array" && type.length) {
    if (!isPlace && !scope.logic)
      unsupported(span, "an array that is part of a temporary value", "Put that in a variable first.");
    const decayed = pointer(type.element);
    return { expr: builtin("decay", irType(decayed, span), expr, at(span, type.length)), type: decayed, isSet };
  }
  if (isPlace && isSet) unsupported(span, "the values of a range of places", "Use \\forall.");
  if (isPlace) checkMoment(scope, span);
  return { expr, type, isSet };
}

/** The `c` of `c ? 1 : 0`, also under conversions. */
function conditionIn(expr: Expr): Expr | undefined {
  if (expr.kind === "unary" && expr.operator === "cast") return conditionIn(expr.operand);
  if (expr.kind !== "conditional") return undefined;
  const [then, otherwise] = [expr.then, expr.otherwise].map((each) => (each.kind === "integer" ? each.value : undefined));
  return then === 1n && otherwise === 0n ? expr.condition : undefined;
}

export function asCondition({ expr, type }: Value): Expr {
  const { span } = expr;
  if (expr.type.kind === "boolean") return expr;
  if (expr.kind === "integer" || expr.kind === "null") return truth(expr.kind === "integer" && expr.value !== 0n, span);
  if (type.kind !== "integer" && type.kind !== "pointer")
    illTyped(span, `Expected a condition, but this has the type ${spell(type)}.`);
  return (
    conditionIn(expr) ??
    binary("ne", expr, type.kind === "pointer" ? { kind: "null", type: expr.type, span } : integer(0, span, expr.type))
  );
}

export function negation(condition: Expr, span = condition.span): Expr {
  return condition.kind === "boolean" ? truth(!condition.value, span) : at(span, not(condition));
}

export function choice(condition: Expr, then: Expr, otherwise: Expr, type: Type, span: Span): Expr {
  if (condition.kind === "boolean") return at(span, condition.value ? then : otherwise);
  return at(span, conditional(condition, then, otherwise, type));
}

function oneIf(condition: Expr, type: Type): Expr {
  const { span } = condition;
  return choice(condition, integer(1, span, type), integer(0, span, type), type, span);
}

export function integerTypeOf({ expr, type }: Value): IntegerType {
  if (type.kind === "boolean") return C_INT;
  return type.kind === "integer" ? type : illTyped(expr.span, `Expected an integer, but this has the type ${spell(type)}.`);
}

/** In its own type. */
export function asInteger(value: Value): Expr {
  const { ir } = integerTypeOf(value);
  return value.expr.type.kind === "boolean" ? oneIf(value.expr, ir) : value.expr;
}

/** A conversion that ACSL's integers do not need is left out. */
export function castInteger(scope: Scope, value: Value, { ir }: IntegerType): Expr {
  const expr = asInteger(value);
  const { span } = expr;
  if (expr.type === ir) return expr;
  if (ir === C_BOOL.ir || value.expr.type === BOOLEAN) return oneIf(asCondition(value), ir);
  if (expr.kind === "integer") return integer(wrapped(expr.value, ir), span, ir);
  if (!ir.bounds || (scope.logic && includes(ir, expr.type))) return expr;
  return { kind: "unary", operator: "cast", operand: expr, type: ir, span };
}

export function isNullConstant({ expr, type }: Value): boolean {
  if (expr.kind === "integer") return expr.value === 0n;
  return expr.kind === "null" && type.kind === "pointer" && type.target.kind === "void";
}

/** The equations between the lengths in two compatible types that only a run can decide. */
function sameLengths(a: CType, b: CType): Expr[] {
  if (a.kind === "pointer" && b.kind === "pointer") return sameLengths(a.target, b.target);
  if (a.kind !== "array" || b.kind !== "array" || !a.length || !b.length) return [];
  const [one, other] = [a.length, b.length];
  const isKnown =
    (one.kind === "integer" && other.kind === "integer") ||
    (one.kind === "variable" && other.kind === "variable" && one.name === other.name);
  return [...(isKnown ? [] : [binary("eq", one, other)]), ...sameLengths(a.element, b.element)];
}

/** The IR knows only of whole variables that they are constant. */
export function mayBeConstMember({ symbols }: Scope, target: CType): boolean {
  const isOne = ({ type }: Component) => isConst(type) && contains(type, (part) => compatible(part, target));
  return symbols.structs.some(({ members }) => members?.some(isOne));
}

/** Behind a second pointer, adding `const` is a way to drop it too. */
function exposesConstMember(scope: Scope, from: CType, to: CType, isInner = false): boolean {
  if (from.kind !== "pointer" || to.kind !== "pointer") return false;
  const differs = isConst(from.target) ? !isConst(to.target) : isInner && isConst(to.target);
  return (differs && mayBeConstMember(scope, to.target)) || exposesConstMember(scope, from.target, to.target, true);
}

function castPointer(scope: Scope, value: Value, type: CType): Expr {
  const { expr } = value;
  const { span } = expr;
  const ir = irType(type, span);
  if (isNullConstant(value)) return { kind: "null", type: ir, span };
  if (value.type.kind === "integer") unsupported(span, "converting an integer to a pointer");
  if (value.type.kind !== "pointer") mismatch(value, type);
  if (!compatible(value.type, type)) unsupported(span, `converting a pointer from ${spell(value.type)} to ${spell(type)}`);
  if (!scope.logic && exposesConstMember(scope, value.type, type))
    unsupported(span, `dropping \`const\` from a pointer that may point to a const member of a struct`);
  const equations = sameLengths(value.type, type);
  if (equations.length === 0) return expr;
  if (scope.logic) unsupported(span, "converting a pointer to rows of varying length in ACSL");
  const text = "the rows might not have the length that they are declared with here.";
  return at(span, asserting(because(and(span, equations), text, "length.mismatch"), expr));
}

function mismatch(value: Value, type: CType): never {
  return illTyped(value.expr.span, `Expected ${spell(type)}, but this has the type ${spell(value.type)}.`);
}

/** As by a cast or an assignment. */
export function converted(scope: Scope, value: Value, type: CType): Expr {
  const { expr } = value;
  irType(type, expr.span);
  if (type.kind === "boolean") return asCondition(value);
  if (type.kind === "pointer") return castPointer(scope, value, type);
  if (type.kind !== "integer") return type.kind === "struct" && compatible(value.type, type) ? expr : mismatch(value, type);
  if (value.type.kind !== "pointer") return castInteger(scope, value, type);
  return type.ir === C_BOOL.ir
    ? oneIf(asCondition(value), type.ir)
    : unsupported(expr.span, "converting a pointer to an integer");
}

export function zeroOf(type: CType, span: Span): Expr {
  const ir = irType(type, span);
  if (type.kind === "pointer") return { kind: "null", type: ir, span };
  if (type.kind === "integer") return integer(0, span, ir);
  const members = type.kind === "struct" ? membersOf(type, span).filter((each) => isSupported(each.type)) : [];
  return operation(
    "aggregate",
    ir,
    span,
    members.map((each) => zeroOf(each.type, span)),
  );
}
