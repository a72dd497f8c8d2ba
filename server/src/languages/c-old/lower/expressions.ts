// An expression becomes statements for its effects, and then a core expression for its value.
import { placed } from "../../../core/build";
import type { Expr } from "../../../core/expressions";
import { written } from "../../../core/origin";
import type { Block } from "../../../core/program";
import type { Span } from "../../../core/span";
import { illTyped, unsupported } from "../problems";
import type { Assignment, Binary, Conditional, Expression } from "../syntax/tree";
import { commonType, isArray, MATHEMATICAL } from "../types";
import { assignPointer, isNull, pointsSomewhere, sizeOf } from "./arrays";
import { asCondition, asInteger, binary, choice, flag, negation, number, useAt, type Value } from "./build";
import { lowerCall } from "./calls";
import { lowerLogic } from "./logic";
import { binaryOperation, convert, test, unaryOperation } from "./operators";
import { designate, placeOf, type Pointer, pointerOf, read, write } from "./places";
import type { Scope } from "./scope";
import { checkChangedOnce, inAnyOrder, onlyChecks } from "./sequencing";

export function lowerValue(scope: Scope, expression: Expression): Value {
  const { budget } = scope.unit.file;
  budget.spend(expression.span);
  const value = lowerByKind(scope, expression);
  budget.checkSize(expression.span, value.expr);
  return value;
}

function lowerByKind(scope: Scope, expression: Expression): Value {
  const { span } = expression;
  const logical = scope.logic ? lowerLogic(scope, expression) : undefined;
  if (logical) return logical;
  switch (expression.kind) {
    case "number":
      return { expr: number(expression.value, span), type: expression.type };
    case "unary":
      if (expression.operator === "!") return negated(scope, expression.operand, span);
      if (expression.operator === "*" || expression.operator === "&") return valueAt(scope, expression);
      return unaryOperation(scope, expression.operator, lowerValue(scope, expression.operand), span);
    case "name":
    case "index":
      return valueAt(scope, expression);
    case "binary":
      return lowerBinary(scope, expression);
    case "conditional":
      return lowerConditional(scope, expression);
    case "assignment":
      return lowerAssignment(scope, expression, true) ?? unsupported(span, "using the value of an assignment to a pointer");
    case "call":
      return lowerCall(scope, expression, true) ?? illTyped(span, `${expression.name} gives no value.`);
    case "cast": {
      const { type } = expression;
      if (type.kind === "void") illTyped(span, "This gives no value.");
      if (type.kind !== "integer") unsupported(span, type.kind === "foreign" ? type.what : "casts to pointers");
      return convert(scope, lowerValue(scope, expression.operand), type, span);
    }
    case "sizeof":
      return sizeOf(scope, expression);
    case "string":
      return unsupported(span, "a string here");
    case "list":
    case "range":
    case "binder":
    case "let":
      return illTyped(span, "One value is needed here.");
  }
}

function valueAt(scope: Scope, expression: Expression): Value {
  const { span } = expression;
  const binding = designate(scope, expression);
  if (binding?.kind === "value") {
    const { expr, type } = binding.value;
    return { expr: expression.kind === "name" && !scope.expanding ? placed(expr, span) : expr, type };
  }
  if (binding?.kind !== "place" || binding.place.type.kind !== "integer")
    unsupported(span, "pointer arithmetic, or a pointer as a number", "Name an array, and index it.");
  return { expr: read(scope, binding.place, span), type: binding.place.type };
}

/** Undefined, with nothing emitted, if the expression is not an array or a pointer. */
function asPointer(scope: Scope, expression: Expression): Pointer | undefined {
  let base = expression;
  while (base.kind === "index") base = base.array;
  const binding = base.kind === "name" ? (scope.names.find(base.name) ?? scope.unit.global(base.name, base.span)) : undefined;
  if (!binding || binding.kind === "value") return undefined;
  let { type } = binding.place;
  for (let each = expression; each.kind === "index" && isArray(type); each = each.array) type = type.element;
  return isArray(type) || (binding.kind === "reference" && base === expression) ? pointerOf(scope, expression) : undefined;
}

export function lowerCondition(scope: Scope, expression: Expression): Expr {
  const pointer = asPointer(scope, expression);
  return pointer ? pointsSomewhere(scope, pointer, expression.span) : asCondition(lowerValue(scope, expression));
}

function negated(scope: Scope, operand: Expression, span: Span): Value {
  const pointer = asPointer(scope, operand);
  return unaryOperation(
    scope,
    "!",
    pointer ? test(pointsSomewhere(scope, pointer, operand.span)) : lowerValue(scope, operand),
    span,
  );
}

/** Evaluates an expression whose value is not used. `span` is that of the statement. */
export function lowerEffect(scope: Scope, expression: Expression, span = expression.span): void {
  const { code } = scope;
  const effect = (each: Expression): Block => code.block(() => lowerEffect(scope, each));
  if (expression.kind === "assignment") lowerAssignment(scope, { ...expression, span }, false);
  else if (expression.kind === "call") lowerCall(scope, expression, false);
  else if (expression.kind === "cast" && expression.type.kind === "void") lowerEffect(scope, expression.operand);
  else if (expression.kind === "binary" && expression.operator === ",")
    code.append([...effect(expression.left), ...effect(expression.right)]);
  else if (expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||")) {
    const left = lowerCondition(scope, expression.left);
    code.emit({
      kind: "if",
      span,
      condition: expression.operator === "&&" ? left : negation(left),
      then: effect(expression.right),
      otherwise: [],
    });
  } else if (expression.kind === "conditional") {
    const condition = lowerCondition(scope, expression.condition);
    code.emit({ kind: "if", span, condition, then: effect(expression.then), otherwise: effect(expression.otherwise) });
  } else if (expression.kind === "name") designate(scope, expression);
  else if (expression.kind !== "string") code.discard(lowerValue(scope, expression).expr);
}

type Arm = readonly [Block, Expr];

/** The value of one of two arms, whose effects happen only if it is chosen. `plain` is that value if they have none. */
function branch({ code }: Scope, condition: Expr, arms: readonly [Arm, Arm], plain: Expr): Expr {
  const { span } = plain;
  const [[then], [otherwise]] = arms;
  if (onlyChecks(then) && onlyChecks(otherwise)) {
    if (then.length + otherwise.length > 0) code.emit({ kind: "if", span, condition, then, otherwise });
    return plain;
  }
  const target = useAt(code.temporary(plain.type, span), span);
  const [first, second] = arms.map(([block, value]): Block => [
    ...block,
    { kind: "assign", span: value.span, target, value, origin: written(code.quote(value.span)) },
  ]);
  code.emit({ kind: "if", span, condition, then: first, otherwise: second });
  return target;
}

function lowerBinary(scope: Scope, { operator, left, right, span }: Binary): Value {
  if (operator === ",") {
    lowerEffect(scope, left);
    return lowerValue(scope, right);
  }
  if (operator === "&&" || operator === "||") {
    const first = lowerCondition(scope, left);
    const second = scope.code.capture(() => lowerCondition(scope, right));
    const skipped: Arm = [[], flag(operator === "||", left.span)];
    return test(
      operator === "&&"
        ? branch(scope, first, [second, skipped], binary("and", first, second[1], span))
        : branch(scope, first, [skipped, second], binary("or", first, second[1], span)),
    );
  }
  const compared = operator !== "==" && operator !== "!=" ? undefined : isNull(right) ? left : isNull(left) ? right : undefined;
  const pointer = compared && asPointer(scope, compared);
  if (pointer) {
    const exists = pointsSomewhere(scope, pointer, span);
    return test(operator === "!=" ? exists : negation(exists));
  }
  const [a, b] = inAnyOrder(
    scope,
    span,
    () => lowerValue(scope, left),
    () => lowerValue(scope, right),
  );
  return binaryOperation(scope, operator, a, b, span);
}

function lowerConditional(scope: Scope, expression: Conditional): Value {
  const { code } = scope;
  const condition = lowerCondition(scope, expression.condition);
  const arms = [expression.then, expression.otherwise].map((each) => code.capture(() => lowerValue(scope, each)));
  const type = scope.logic ? MATHEMATICAL : commonType(arms[0][1].type, arms[1][1].type);
  const areTests = arms.every(([, { expr }]) => expr.type.kind === "bool");
  const [then, otherwise] = arms.map(([block, value]): Arm => [
    [...block, ...code.block(() => convert(scope, value, type))],
    areTests ? value.expr : asInteger(value),
  ]);
  return { expr: branch(scope, condition, [then, otherwise], choice(condition, then[1], otherwise[1], expression.span)), type };
}

function lowerAssignment(
  scope: Scope,
  { operator, target, value, postfix, span }: Assignment,
  isUsed: boolean,
): Value | undefined {
  const { code } = scope;
  const [finding, place] = code.capture(() => placeOf(scope, target));
  const { type } = place;
  if (type.kind !== "integer") {
    code.append(finding);
    if (operator) unsupported(span, "pointer arithmetic", "Name an array, and index it.");
    assignPointer(scope, place, value, span);
    return undefined;
  }
  if (type.constant) illTyped(target.span, `${code.quote(target.span)} is const, so it cannot be assigned.`);
  const current = { expr: read(scope, place, target.span), type };
  const [lowering, right] = code.capture(() => lowerValue(scope, value));
  checkChangedOnce(scope, place, value, span);
  inAnyOrder(
    scope,
    span,
    () => (code.append(finding), operator ? current : { kind: "place" as const, place }),
    () => (code.append(lowering), right),
  );
  const before = isUsed && postfix ? code.keep(current.expr, span) : undefined;
  let stored = asInteger(convert(scope, operator ? binaryOperation(scope, operator, current, right, span) : right, type));
  if (isUsed && !postfix && place.indices.length > 0) stored = code.keep(stored, span);
  write(scope, place, stored, span, written(code.quote(span)));
  return { expr: before ?? (place.indices.length > 0 ? stored : current.expr), type };
}
