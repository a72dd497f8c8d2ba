// Expressions of C, and the terms of ACSL that look like them.
import type { Span } from "../../../core/span";
import { asserting, at, because, binary, integer, use } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import type { Expr, Place } from "../../../ir/tree";
import { BOOLEAN, VOID } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { allocation } from "./allocation";
import { call } from "./calls";
import { checkGhostWrite } from "./ghosts";
import { globalValue, variableOf } from "./globals";
import { initialized } from "./initializers";
import { arithmetic, commonPointer, comparison, dereferenced, isRelation, shifted, sizeOf, truthType, unary } from "./operators";
import { elementOf, member, pathTo } from "./parts";
import { type Local, lookup, type Scope, textOf } from "./scope";
import { interval, logicTerm } from "./terms";
import {
  C_CHAR,
  C_INT,
  C_SIZE,
  C_VOID,
  commonType,
  contains,
  type CType,
  holds,
  INTEGERS,
  type IntegerType,
  irType,
  isConst,
  isUnsigned,
  isVariablyModified,
  layoutOf,
  MATHEMATICAL,
  pointer,
  TRUTH,
} from "./types";
import {
  asCondition,
  asInteger,
  choice,
  converted,
  integerTypeOf,
  loaded,
  nothing,
  number,
  operation,
  sequenced,
  type Value,
} from "./values";
import { typeOf } from "./written-types";

/** Its value, or in ACSL a set of pointers. */
export const valuesOf = (scope: Scope, expression: syntax.Expression): Value => loaded(scope, operand(scope, expression));

export function valueOf(scope: Scope, expression: syntax.Expression): Value {
  const value = valuesOf(scope, expression);
  return value.isSet ? unsupported(expression.span, "a range in this place") : value;
}

export const conditionOf = (scope: Scope, expression: syntax.Expression): Expr => asCondition(valueOf(scope, expression));
export const integerOf = (scope: Scope, expression: syntax.Expression): Expr => asInteger(valueOf(scope, expression));

/** As by an assignment to something of the type. */
export function valueAs(scope: Scope, expression: syntax.Expression, type: CType): Expr {
  return converted(scope, allocation(scope, expression, type) ?? valueOf(scope, expression), type);
}

export function constantOf(scope: Scope, expression: syntax.Expression, what: string): bigint {
  const value = integerOf({ ...scope, isConstant: true }, expression);
  return value.kind === "integer"
    ? value.value
    : illTyped(expression.span, `${what} must be a constant, with no overflow in it.`);
}

/** An array stays an array, and a place is not yet read. */
export function operand(scope: Scope, expression: syntax.Expression): Value {
  const { span } = expression;
  if (scope.logic) {
    scope.task.expansion.grow(1, span);
    const term = logicTerm(scope, expression);
    if (term) return term;
  }
  switch (expression.kind) {
    case "integer":
      return number(expression.value, scope.logic ? MATHEMATICAL : literalType(expression), span);
    case "character":
      return number(expression.value, C_INT, span);
    case "string": {
      const type: CType = { kind: "array", element: C_CHAR, length: integer(expression.bytes.length + 1, span) };
      return { expr: use(scope.symbols.string(expression), span), type, isPlace: true };
    }
    case "name":
      return named(scope, expression);
    case "unary":
      if (expression.operator === "*") return dereferenced(valuesOf(scope, expression.operand), span);
      if (expression.operator === "&") return addressOf(operand(scope, expression.operand), span);
      return unary(scope, expression.operator, valueOf(scope, expression.operand), span);
    case "binary":
      return binaryOperation(scope, expression);
    case "assignment":
    case "increment":
      return update(scope, expression);
    case "conditional":
      return conditional(scope, expression);
    case "index":
      return element(scope, expression);
    case "member": {
      const { object, arrow } = expression;
      const record = arrow ? dereferenced(valuesOf(scope, object), object.span) : operand(scope, object);
      return pathTo(record.type, expression).reduce((owner, each) => member(owner, each, span), record);
    }
    case "call":
      return call(scope, expression);
    case "cast":
      return cast(scope, expression);
    case "sizeof": {
      const { expr, type } = operand({ ...scope, isConstant: false }, expression.operand);
      if (type.kind === "array" && isVariablyModified(type) && hasEffects(expr))
        unsupported(span, "a side effect in the `sizeof` of an array of varying length");
      return sizeOf(scope, type, span);
    }
    case "sizeof-type":
      return sizeOf(scope, typeName(scope, expression.type), span);
    case "alignof":
      return number(layoutOf(typeName(scope, expression.type), span).alignment, C_SIZE, span);
    case "compound-literal": {
      const type = typeName(scope, expression.type);
      if (type.kind === "array") unsupported(span, "a compound literal that is an array", "Declare a variable for it.");
      return initialized(scope, type, expression.initializer);
    }
    case "named":
      return operand(scope, expression.operand);
    case "range":
      return unsupported(span, "a range in this place");
    case "chain":
    case "binder":
    case "let":
    case "at":
      return illTyped(span, "This may stand only in ACSL.");
    case "foreign":
      return unsupported(span, expression.what);
  }
}

/** C11 6.4.4.1. */
function literalType({ value, decimal, unsigned, longs, span }: syntax.IntegerLiteral): IntegerType {
  const fits = (type: IntegerType) =>
    type.rank >= C_INT.rank + longs && (isUnsigned(type) ? unsigned || !decimal : !unsigned) && holds(type.ir, value);
  return Object.values(INTEGERS).find(fits) ?? illTyped(span, "This number is too large for its type.");
}

function named(scope: Scope, { name, span }: syntax.Name): Value {
  const { logic, unit, isGhost } = scope;
  const binding = lookup(scope, name) ?? illTyped(span, `${name} is not declared.`);
  if (binding.kind === "function") unsupported(span, "pointers to functions");
  if (binding.kind === "typedef" || binding.kind === "broken") illTyped(span, `${name} is a type, and not a value.`);
  const isOutermost = scope.level.find((level) => (level.names.has(name) ? level : undefined)) === unit.level;
  if (!logic && isOutermost && (unit.positions.get(name) ?? 0) > scope.position) illTyped(span, `${name} is not declared yet.`);
  if (binding.kind === "enumerator") return number(binding.value, binding.type, span);
  if (binding.isGhost && !isGhost && !logic)
    illTyped(span, `${name} is a ghost variable, which only ghost code and ACSL may use.`);
  if (binding.kind === "local") return local(scope, binding, span);
  const { type } = binding;
  // As gcc does, a constant expression may name a `const` variable.
  const known = scope.isConstant && type.kind === "integer" && type.isConst ? globalValue(binding) : undefined;
  return { expr: use(variableOf(binding, span), span), type, isPlace: true, known };
}

function local(scope: Scope, { variable, type, role, since }: Local, span: Span): Value {
  const moment = scope.logic?.moment;
  if (role === "object" && moment && since >= moment.clock)
    illTyped(span, `${textOf(scope, span)} does not exist yet at that label. Give its value a name outside, with \\let.`);
  return { expr: use(variable, span), type, isPlace: role === "object" };
}

function addressOf({ expr, type, isPlace, isSet }: Value, span: Span): Value {
  if (expr.kind === "builtin" && expr.operator === "aggregate") unsupported(span, "the address of a compound literal");
  if (!isPlace) illTyped(span, "This has no address.");
  const address = pointer(type);
  if (expr.kind === "pointee") return { expr: at(span, expr.pointer), type: address, isSet };
  if (type.kind === "array" && isVariablyModified(type)) unsupported(span, "the address of a whole array of varying length");
  return { expr: operation("address", irType(address, span), span, [expr]), type: address, isSet };
}

function element(scope: Scope, { array, index, span }: Extract<syntax.Expression, { kind: "index" }>): Value {
  const base = operand(scope, array);
  if (base.type.kind === "integer")
    return dereferenced(shifted(valuesOf(scope, index), asInteger(loaded(scope, base)), span), span);
  const position = index.kind === "range" ? interval(scope, index) : integerOf(scope, index);
  if (base.type.kind === "array" && index.kind !== "range") return elementOf(scope, base, position, span);
  return dereferenced(shifted(loaded(scope, base), position, span), span);
}

function binaryOperation(scope: Scope, { operator, left, right, span }: syntax.Binary): Value {
  if (operator === "+" && right.kind === "range") return shifted(valuesOf(scope, left), interval(scope, right), span);
  const [a, b] = [left, right].map((each) => (operator === "+" || operator === "-" ? valuesOf : valueOf)(scope, each));
  switch (operator) {
    case ",":
      return { expr: at(span, sequenced(scope, a.expr, b.expr)), type: b.type };
    case "&&":
    case "||": {
      const [one, other] = [asCondition(a), asCondition(b)];
      const whole = binary(operator === "&&" ? "and" : "or", one, other);
      const expr = one.kind !== "boolean" ? whole : one.value === (operator === "&&") ? other : one;
      return { expr: at(span, expr), type: truthType(a, b) };
    }
    case "==>":
    case "<==>":
    case "^^": {
      const name = operator === "==>" ? "implies" : operator === "^^" ? "ne" : "eq";
      return { expr: at(span, binary(name, asCondition(a), asCondition(b))), type: TRUTH };
    }
    case "-->":
    case "<-->":
      return arithmetic(scope, operator === "-->" ? "|" : "^", unary(scope, "~", a, span), b, span);
    default:
      return isRelation(operator) ? comparison(scope, operator, a, b, span) : arithmetic(scope, operator, a, b, span);
  }
}

function conditional(scope: Scope, expression: syntax.Conditional): Value {
  const { span } = expression;
  const condition = conditionOf(scope, expression.condition);
  const arms = [expression.then, expression.otherwise].map((each) => valueOf(scope, each));
  const type = joined(scope, arms[0], arms[1]);
  const areTruths = arms.every(({ expr }) => expr.type.kind === "boolean");
  const [then, otherwise] = arms.map((each) =>
    areTruths ? each.expr : type.kind === "void" ? discarded(scope, each.expr) : converted(scope, each, type),
  );
  return { expr: choice(condition, then, otherwise, areTruths ? BOOLEAN : irType(type, span), span), type };
}

function joined(scope: Scope, a: Value, b: Value): CType {
  const kinds = [a.type.kind, b.type.kind];
  if (kinds.includes("void")) return C_VOID;
  if (kinds.includes("pointer")) return commonPointer(a, b);
  if (kinds.includes("boolean")) return TRUTH;
  if (kinds.includes("struct")) return a.type;
  return scope.logic ? MATHEMATICAL : commonType(integerTypeOf(a), integerTypeOf(b));
}

function discarded(scope: Scope, expr: Expr): Expr {
  return expr.type === VOID ? expr : sequenced(scope, expr, nothing(expr.span));
}

/** A length that varies is evaluated wherever the type is used. */
function typeName(scope: Scope, written: syntax.WrittenType): CType {
  const varying = (length: Expr): Expr =>
    hasEffects(length) ? unsupported(length.span, "a side effect in this length") : asserting(isPositive(scope, length), length);
  return typeOf({ ...scope, varying: scope.logic ? undefined : varying }, written);
}

export function isPositive(scope: Scope, length: Expr): Expr {
  const { span } = length;
  return because(binary("lt", integer(0, span, length.type), length), `the length ${textOf(scope, span)} might not be positive.`);
}

function cast(scope: Scope, { type: written, operand: inner, span }: Extract<syntax.Expression, { kind: "cast" }>): Value {
  const type = typeName(scope, written);
  if (type.kind === "void") return { expr: at(span, discarded(scope, valueOf(scope, inner).expr)), type };
  return { expr: at(span, valueAs(scope, inner, type)), type };
}

/** The place, if code may assign to it. */
export function writable(scope: Scope, { expr, type, isPlace }: Value): Place {
  const { span } = expr;
  if (scope.logic) illTyped(span, "ACSL cannot assign to anything.");
  if (!isPlace || type.kind === "array" || (expr.kind !== "variable" && expr.kind !== "pointee" && expr.kind !== "member"))
    illTyped(span, `Cannot assign to ${textOf(scope, span)}${type.kind === "array" ? ", which is an array" : ""}.`);
  if (contains(type, isConst)) illTyped(span, `Cannot assign to ${textOf(scope, span)}, which is const.`);
  checkGhostWrite(scope, expr);
  return expr;
}

function update(scope: Scope, expression: syntax.Assignment | syntax.Increment): Value {
  const { operator, span } = expression;
  const place = operand(scope, expression.target);
  const { type } = place;
  const target = writable(scope, place);
  const node = { kind: "update", target, type: target.type, span } as const;
  if (expression.kind === "assignment" && !operator)
    return { expr: { ...node, value: valueAs(scope, expression.value, type) }, type };
  const previous = scope.task.names.temporary(textOf(scope, target.span), target.type, target.span);
  const amount = expression.kind === "assignment" ? valueOf(scope, expression.value) : number(1n, C_INT, span);
  const value = converted(scope, arithmetic(scope, operator ?? "+", { expr: use(previous), type }, amount, span), type);
  return {
    expr: { ...node, value, previous, ...(expression.kind === "increment" && expression.postfix && { isPostfix: true }) },
    type,
  };
}
