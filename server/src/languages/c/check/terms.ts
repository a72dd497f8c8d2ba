// The terms that only ACSL has.
import type { Span } from "../../../core/span";
import { and, binary, old, truth, use } from "../../../ir/build";
import { allExpressions } from "../../../ir/traversal";
import { type Expr, HERE, type Variable } from "../../../ir/tree";
import { BOOLEAN, INT, NULL } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { application } from "./applications";
import { absolute, sharing } from "./builtins";
import { argumentsOf } from "./calls";
import { conditionOf, integerOf, operand, valueOf, valuesOf } from "./expressions";
import { boundOnLength, lengthOf } from "./lengths";
import { comparison, successor, targetOf } from "./operators";
import { distributed, filled, sameValues } from "./parts";
import { bindLocal, lookup, type Moment, nested, type Scope } from "./scope";
import { adjusted, C_VOID, type CType, irType, MATHEMATICAL, pointer, TRUTH } from "./types";
import { asInteger, checkMoment, choice, isNullConstant, loaded, operation, tested, type Value } from "./values";
import { typeOf } from "./written-types";

type Range = Extract<syntax.Expression, { kind: "range" }>;

const claim = (expr: Expr): Value => ({ expr, type: TRUTH });
const term = (expr: Expr): Value => ({ expr, type: MATHEMATICAL });

/** Undefined for what is checked as it is in code. */
export function logicTerm(scope: Scope, expression: syntax.Expression): Value | undefined {
  const { span } = expression;
  switch (expression.kind) {
    case "name":
      return logicName(scope, expression);
    case "call": {
      const { callee, args } = expression;
      if (callee.kind !== "name") illTyped(callee.span, "Expected the name of a predicate or a logic function.");
      if (!callee.name.startsWith("\\")) return application(scope, callee, args, span);
      if (!callee.labels) return builtinTerm(scope, callee.name, expression);
      if (callee.labels.length !== 1) illTyped(callee.span, `${callee.name} takes one label.`);
      if (!/^\\(valid|valid_read|freeable)$/.test(callee.name)) unsupported(callee.span, `a label on ${callee.name}`);
      return atLabel(scope, { ...expression, callee: { ...callee, labels: undefined } }, callee.labels[0], span);
    }
    case "binary":
      return boundOnLength(scope, expression);
    case "chain": {
      const { operands, relations } = expression;
      const links = relations.map((operator, i) => {
        const [left, right] = [operands[i], operands[i + 1]];
        const isWhole = left.span.file === right.span.file && !left.span.use && !right.span.use;
        return conditionOf(scope, {
          kind: "binary",
          operator,
          left,
          right,
          span: isWhole ? { ...left.span, end: right.span.end } : span,
        });
      });
      return tested(and(span, links));
    }
    case "binder":
      return claim(quantifier(scope, expression));
    case "let": {
      const { expr: value, type } = valueOf(scope, expression.value);
      const inner = nested(scope);
      const variable = scope.task.variable(expression, value.type);
      bindLocal(inner, expression, variable, type, "value");
      const body = valueOf(inner, expression.body);
      return { expr: { kind: "let", variable, value, body: body.expr, type: body.expr.type, span }, type: body.type };
    }
    case "at":
      return atLabel(scope, expression.operand, expression.label, span);
    default:
      return undefined;
  }
}

function logicName(scope: Scope, expression: syntax.Name): Value | undefined {
  const { name, labels, span } = expression;
  if (!name.startsWith("\\")) {
    const binding = labels ? undefined : lookup(scope, name);
    const isDefined = scope.unit.logic.has(name) && (!binding || binding.kind === "function");
    return labels || isDefined ? application(scope, expression, [], span) : undefined;
  }
  if (labels) illTyped(span, `${name} takes no label.`);
  if (name === "\\true" || name === "\\false") return claim(truth(name === "\\true", span));
  if (name === "\\null") return { expr: { kind: "null", type: irType(pointer(C_VOID), span), span }, type: pointer(C_VOID) };
  if (name !== "\\result") unsupported(span, `ACSL's ${name}`);
  const result = scope.logic?.result;
  if (!result) illTyped(span, "\\result may stand only in the `ensures` clause of a function that returns a value.");
  const value = use(result.variable, span);
  return { expr: scope.logic.moment?.label === HERE ? value : old(value, HERE), type: result.type };
}

export function momentOf({ level }: Scope, { name, nameSpan }: syntax.Named): Moment {
  const moment = level.find(({ moments }) => moments.get(name));
  if (!moment && name === "Init") unsupported(nameSpan, "the label Init");
  if (!moment)
    illTyped(nameSpan, `There is no label ${name} here. One in the code must come earlier, in a block around this place.`);
  moment.isUsed = true;
  return moment;
}

function atLabel(scope: Scope, body: syntax.Expression, label: syntax.Named, span: Span): Value {
  const moment = momentOf(scope, label);
  const inner: Scope = { ...scope, logic: { moment, result: scope.logic?.result } };
  const place = operand(inner, body);
  // As in ACSL, an array is here the value that it has.
  const { expr, type, isSet } = place.type.kind === "array" && !place.isSet ? place : loaded(inner, place);
  if (isSet) unsupported(span, "a range in this place");
  return { expr: { kind: "old", label: moment.label, body: expr, type: expr.type, span }, type };
}

export function interval(scope: Scope, { from, to, span }: Range): Expr {
  const ends = [from, to].map((each): Expr => (each ? integerOf(scope, each) : { kind: "null", type: NULL, span }));
  return operation("interval", INT, span, ends);
}

/** The type of a bound variable, or of a parameter or the result of a logic function. */
export function logicType(scope: Scope, written: syntax.WrittenType): CType {
  const type = adjusted(typeOf({ ...scope, varying: undefined }, written));
  if (type.kind === "void") illTyped(written.span, "Nothing in ACSL has the type void.");
  irType(type, written.span);
  return type;
}

function bound(scope: Scope, { variables }: syntax.Binder): { readonly inner: Scope; readonly variables: Variable[] } {
  const inner = nested(scope);
  const made = variables.map((each) => {
    if (each.type.kind === "array") unsupported(each.nameSpan, "quantifying over arrays", "Quantify over a pointer.");
    const type = logicType(scope, each.type);
    const variable = scope.task.variable(each, irType(type, each.nameSpan));
    bindLocal(inner, each, variable, type, "value");
    return variable;
  });
  return { inner, variables: made };
}

function quantifier(scope: Scope, binder: syntax.Binder): Expr {
  const { binder: kind, span } = binder;
  if (kind === "lambda") illTyped(span, "\\lambda may stand only as the last argument of \\sum or \\numof.");
  const { inner, variables } = bound(scope, binder);
  const body = conditionOf(inner, binder.body);
  // Directly nested quantifiers are one, so that a trigger can be found for all their variables.
  if (body.kind === "quantifier" && body.quantifier === kind)
    return { ...body, span, variables: [...variables, ...body.variables] };
  const whole = { kind: "quantifier", quantifier: kind, variables, triggers: [], body, type: BOOLEAN, span } as const;
  const isOfStructs = scope.symbols.isLibrary(span) && allExpressions([body]).some((each) => each.kind === "member");
  return isOfStructs ? distributed(scope, whole) : whole;
}

/** The sets whose union is written. */
export function unionOf(expression: syntax.Expression): readonly syntax.Expression[] {
  const isUnion = expression.kind === "call" && expression.callee.kind === "name" && expression.callee.name === "\\union";
  return isUnion ? expression.args.flatMap(unionOf) : [expression];
}

function pointersIn(scope: Scope, expression: syntax.Expression): Expr[] {
  return unionOf(expression).map((each) => {
    const value = valuesOf(scope, each);
    if (isNullConstant(value)) unsupported(each.span, "\\null in this place");
    targetOf(value);
    return value.expr;
  });
}

function builtinTerm(scope: Scope, name: string, call: syntax.Call): Value {
  const { args, span } = call;
  const only = () => argumentsOf(scope, call, 1)[0];
  const isLibrary = scope.symbols.isLibrary(span);
  switch (name) {
    case "\\old":
      return atLabel(scope, only(), { name: "Old", nameSpan: span }, span);
    case "\\valid":
    case "\\valid_read": {
      checkMoment(scope, span);
      const sets = pointersIn(scope, only());
      const isOpen = (each: Expr) =>
        each.kind === "builtin" && each.operator === "interval" && each.args.some(({ kind }) => kind === "null");
      // It would be false, and as a precondition would prove anything.
      if (allExpressions(sets).some(isOpen)) unsupported(span, `a range with an open end in ${name}`, "Write both ends.");
      return claim(
        and(
          span,
          sets.map((each) => operation(name === "\\valid" ? "valid" : "readable", BOOLEAN, span, [each])),
        ),
      );
    }
    case "\\separated": {
      if (args.length < 2) illTyped(span, "\\separated takes at least 2 arguments.");
      const apart = (a: syntax.Expression, b: syntax.Expression) =>
        unionOf(a).flatMap((one) =>
          unionOf(b).map((other) =>
            operation(
              "separated",
              BOOLEAN,
              span,
              [one, other].flatMap((each) => pointersIn(scope, each)),
            ),
          ),
        );
      return claim(
        and(
          span,
          args.flatMap((b, i) => args.slice(0, i).flatMap((a) => apart(a, b))),
        ),
      );
    }
    case "\\freeable":
    case "\\base_addr": {
      const address = valueOf(scope, only());
      targetOf(address);
      if (name === "\\base_addr") return { expr: operation("base", address.expr.type, span, [address.expr]), type: address.type };
      checkMoment(scope, span);
      return claim(operation("freeable", BOOLEAN, span, [address.expr]));
    }
    case "\\length":
      return lengthOf(scope, only(), span);
    case "\\abs":
      return absolute(scope, term(integerOf(scope, only())), span);
    case "\\min":
    case "\\max": {
      if (args.length === 3) unsupported(span, `${name} over a range`);
      const [one, other] = argumentsOf(scope, call, 2).map((each) => term(integerOf(scope, each)));
      const pick = (a: Value, b: Value) =>
        choice(comparison(scope, name === "\\min" ? "<=" : ">=", a, b, span).expr, a.expr, b.expr, INT, span);
      return sharing(scope, one, (a) => sharing(scope, other, (b) => term(pick(a, b))));
    }
    case "\\sum":
    case "\\numof":
      return term(sum(scope, call, name === "\\numof"));
  }
  // The contracts of `memset` and `memcpy` hold for any type of element.
  if (isLibrary && name === "\\filled") return claim(filled(scope, operand(scope, args[0]), valueOf(scope, args[1]), span));
  if (isLibrary && name === "\\same") return claim(sameValues(scope, operand(scope, args[0]), operand(scope, args[1]), span));
  return unsupported(span, `ACSL's ${name}`);
}

function sum(scope: Scope, call: syntax.Call, counts: boolean): Expr {
  const { span } = call;
  const [first, last, lambda] = argumentsOf(scope, call, 3);
  if (lambda.kind !== "binder" || lambda.binder !== "lambda" || lambda.variables.length !== 1)
    illTyped(lambda.span, "Expected `\\lambda integer k; ...`.");
  const [{ type: written, ...named }] = lambda.variables;
  const type = logicType(scope, written);
  if (type.kind !== "integer" || type.ir.name !== "int") unsupported(lambda.span, "a sum over a type other than integer or int");
  const inner = nested(scope);
  const variable = scope.task.variable(named, INT);
  bindLocal(inner, named, variable, MATHEMATICAL, "value");
  const summand = counts
    ? asInteger({ expr: conditionOf(inner, lambda.body), type: MATHEMATICAL })
    : integerOf(inner, lambda.body);
  const index = use(variable, span);
  const condition = and(span, [
    binary("le", integerOf(scope, first), index),
    binary("lt", index, successor(integerOf(scope, last))),
  ]);
  return { kind: "sum", variable, condition, term: summand, type: INT, span };
}
