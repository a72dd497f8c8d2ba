// What ACSL's terms have beyond C's expressions.
import { all, placed } from "../../../core/build";
import type { Expr, Variable } from "../../../core/expressions";
import type { Span } from "../../../core/span";
import { sumOf } from "../../../trees/sums";
import { allExpressions } from "../../../core/traversal";
import { BOOL, INT } from "../../../core/types";
import { illTyped, unsupported } from "../problems";
import type { Binder, Call, Definition, Expression } from "../syntax/tree";
import { isArray, MATHEMATICAL } from "../types";
import {
  asCondition,
  asInteger,
  binary,
  choice,
  constantOf,
  flag,
  lengthOf,
  number,
  successor,
  useAt,
  type Value,
  withinType,
} from "./build";
import { absolute, argumentsOf } from "./builtins";
import { separated } from "./calls";
import { checkCompatible } from "./declarations";
import { lowerCondition, lowerValue } from "./expressions";
import { test } from "./operators";
import { designate, pointerOf, read } from "./places";
import { type Binding, inside, Names, type Place, type Scope } from "./scope";

const CONNECTIVES = new Map([
  ["==>", "implies"],
  ["<==>", "eq"],
  ["^^", "ne"],
] as const);

const term = (expr: Expr): Value => ({ expr, type: MATHEMATICAL });

export function lowerFormula(scope: Scope, expression: Expression): Expr {
  return lowerCondition({ ...scope, logic: true }, expression);
}

export function lowerTerm(scope: Scope, expression: Expression): Expr {
  return asInteger(lowerValue({ ...scope, logic: true }, expression));
}

/** Undefined for what means the same as in C. */
export function lowerLogic(scope: Scope, expression: Expression): Value | undefined {
  const { span } = expression;
  switch (expression.kind) {
    case "name": {
      const { name } = expression;
      if (name === "\\true" || name === "\\false") return test(flag(name === "\\true", span));
      if (name === "\\result")
        return scope.result
          ? { ...scope.result, expr: { ...scope.result.expr, span } }
          : illTyped(span, "\\result may stand only in the `ensures` clause of a function that returns a value.");
      if (name.startsWith("\\")) unsupported(span, `ACSL's ${name}`);
      const definition = scope.names.find(name) ? undefined : scope.unit.file.definitions.get(name);
      return definition && expand(scope, definition, { kind: "call", span, name, args: [] });
    }
    case "binary": {
      const operator = [...CONNECTIVES].find(([symbol]) => symbol === expression.operator)?.[1];
      return (
        operator && test(binary(operator, lowerCondition(scope, expression.left), lowerCondition(scope, expression.right), span))
      );
    }
    case "binder":
      return test(quantifier(scope, expression));
    case "let":
      return inside(scope, (inner) => {
        inner.names.bind({ name: expression.name, nameSpan: span }, named(scope, lowerValue(scope, expression.value)));
        return lowerValue(inner, expression.body);
      });
    case "cast":
      return expression.type === MATHEMATICAL
        ? term(lowerTerm(scope, expression.operand))
        : unsupported(span, "casts in ACSL, other than to integer");
    case "call":
      return application(scope, expression);
    default:
      return undefined;
  }
}

/** A term that gets a name is copied to each use, so its size is paid for. */
function named({ unit }: Scope, value: Value): Binding {
  unit.file.budget.spend(value.expr.span, 4 * allExpressions([value.expr]).length);
  return { kind: "value", value };
}

function bound<Result>(
  scope: Scope,
  { variables }: Binder,
  work: (inner: Scope, variables: Variable[], ranges: Expr[]) => Result,
): Result {
  return inside(scope, (inner) => {
    const ranges: Expr[] = [];
    const made = variables.map((each) => {
      const { name, nameSpan, type } = each;
      if (type.kind !== "integer") unsupported(nameSpan, type.kind === "foreign" ? type.what : "quantifying over pointers");
      const variable = scope.code.variable(name, INT, nameSpan);
      const expr = useAt(variable, nameSpan);
      inner.names.bind(each, { kind: "value", value: { expr, type } });
      const range = withinType(expr, type);
      if (range) ranges.push(range);
      return variable;
    });
    return work(inner, made, ranges);
  });
}

function quantifier(scope: Scope, binder: Binder): Expr {
  const { span } = binder;
  if (binder.binder === "\\lambda") illTyped(span, "\\lambda may stand only as the last argument of \\sum or \\numof.");
  const kind = binder.binder === "\\forall" ? "forall" : "exists";
  return bound(scope, binder, (inner, variables, ranges) => {
    const claim = lowerCondition(inner, binder.body);
    const body =
      ranges.length === 0 ? claim : binary(kind === "forall" ? "implies" : "and", { ...all(ranges), span }, claim, span);
    // Directly nested quantifiers are one, so that a trigger can be found for all their variables.
    if (body.kind === "quantifier" && body.quantifier === kind)
      return { ...body, span, variables: [...variables, ...body.variables] };
    return { kind: "quantifier", type: BOOL, span, quantifier: kind, variables, triggers: [], body };
  });
}

function application(scope: Scope, call: Call): Value {
  const { name, args, span } = call;
  const conjunction = (parts: readonly Expr[]): Value =>
    test(parts.length === 0 ? flag(true, span) : { ...parts.reduce((left, right) => binary("and", left, right, span)), span });
  switch (name) {
    case "\\old":
      return at(scope, argumentsOf(call, 1)[0], "Pre", span);
    case "\\at": {
      const [body, label] = argumentsOf(call, 2);
      return at(scope, body, label.kind === "name" ? label.name : illTyped(label.span, "Expected a label, such as Pre."), span);
    }
    case "\\valid":
    case "\\valid_read":
      return test(valid(scope, regionOf(scope, argumentsOf(call, 1)[0]), span));
    case "\\separated": {
      const places = args.map((each) => regionOf(scope, each).place);
      const pairs = places.flatMap((a, index) =>
        places.slice(0, index).flatMap((b) => (a.storage === b.storage ? [[b, a]] : [])),
      );
      if (pairs.some(([a, b]) => a.indices.length === 0 || a.indices.length !== b.indices.length || isArray(a.type)))
        unsupported(span, "\\separated on parts of one array");
      return conjunction(pairs.map(([a, b]) => separated(a, b, span)));
    }
    case "\\length": {
      const { kind, place } = pointerOf(scope, argumentsOf(call, 1)[0]);
      return kind === "place" ? term(lengthOf(read(scope, place, span))) : illTyped(span, "\\length needs an array.");
    }
    case "\\abs":
      return absolute(scope, term(lowerTerm(scope, argumentsOf(call, 1)[0])), span);
    case "\\min":
    case "\\max": {
      if (args.length === 3) unsupported(span, `${name} over a range`);
      const [a, b] = argumentsOf(call, 2).map((each) => lowerTerm(scope, each));
      named(scope, term(binary("add", a, b)));
      return term(choice(binary(name === "\\min" ? "le" : "ge", a, b), a, b, span));
    }
    case "\\sum":
    case "\\numof":
      return term(sum(scope, call));
  }
  const definition = scope.unit.file.definitions.get(name);
  if (definition) return expand(scope, definition, call);
  if (name.startsWith("\\")) unsupported(span, `ACSL's ${name}`);
  return illTyped(span, `${name} is not an ACSL predicate or logic function. A C function cannot be called in ACSL.`);
}

function at(scope: Scope, body: Expression, label: string, span: Span): Value {
  if (label === "Here") return lowerValue({ ...scope, moment: scope.moments.Here, around: undefined }, body);
  const moment =
    Object.hasOwn(scope.moments, label) || label === "Old" ? scope.moments[label === "Old" ? "Pre" : label] : undefined;
  if (!moment) unsupported(span, `the label ${label} here`, "It has Pre, Old and Here, and in a loop LoopEntry.");
  return lowerValue({ ...scope, moment, around: span }, body);
}

function sum(scope: Scope, call: Call): Expr {
  const [from, last, lambda] = argumentsOf(call, 3);
  if (lambda.kind !== "binder" || lambda.binder !== "\\lambda" || lambda.variables.length !== 1)
    illTyped(lambda.span, "Expected `\\lambda integer k; ...`.");
  return bound(scope, lambda, (inner, [variable], ranges) => {
    if (ranges.length > 0) unsupported(lambda.span, "a sum over a type other than integer or int");
    const value = lowerValue(inner, lambda.body);
    const summand = asInteger(call.name === "\\numof" ? test(asCondition(value)) : value);
    if (allExpressions([summand]).some(({ kind }) => kind === "quantifier"))
      unsupported(lambda.span, "a quantifier inside a sum");
    const nested = allExpressions([summand]).find(({ kind }) => kind === "domainApplication");
    if (nested) unsupported(nested.span, "a sum inside a sum");
    return sumOf({ variable, from: lowerTerm(scope, from), to: successor(lowerTerm(scope, last)), term: summand }, call.span);
  });
}

function expand(scope: Scope, definition: Definition, call: Call): Value {
  const { expanding = [] } = scope;
  if (expanding.includes(definition.name))
    unsupported(call.span, "recursive ACSL definitions", "\\sum and \\numof may do instead.");
  const names = new Names();
  for (const [place, argument] of argumentsOf(call, definition.parameters.length).entries()) {
    const parameter = definition.parameters[place];
    if (parameter.type.kind === "foreign") unsupported(parameter.nameSpan, parameter.type.what);
    const binding = isArray(parameter.type) ? pointerOf(scope, argument) : named(scope, lowerValue(scope, argument));
    if (binding.kind !== "value") checkCompatible(binding, parameter.type, argument.span, true);
    names.bind(parameter, binding);
  }
  const moments = { Here: scope.moment };
  const { expr, type } = lowerValue(
    { ...scope, names, moments, result: undefined, expanding: [...expanding, definition.name] },
    definition.body,
  );
  return { expr: placed(expr, call.span), type };
}

/** Some cells of an array, from `first` to `last` inclusive; with neither, one variable. */
interface Region {
  readonly place: Place;
  readonly first?: Expr;
  readonly last?: Expr;
}

/** The cells that `a`, `a + i`, `a + (i .. j)` or `&a[i .. j]` point to. */
function regionOf(scope: Scope, pointer: Expression): Region {
  const address = pointer.kind === "unary" && pointer.operator === "&" ? pointer.operand : undefined;
  const [array, offset] =
    pointer.kind === "binary" && pointer.operator === "+"
      ? [pointer.left, pointer.right]
      : address?.kind === "index"
        ? [address.array, address.index]
        : [pointer, undefined];
  const binding = designate(scope, array);
  if (binding?.kind === "reference" && !offset) return { place: binding.place };
  const { kind, place } = pointerOf(scope, array);
  if (kind === "reference") unsupported(pointer.span, "pointer arithmetic");
  const [first, last] = offset?.kind === "range" ? [offset.from, offset.to] : [offset, offset];
  if (offset && (!first || !last)) unsupported(offset.span, "a range with an open end here");
  const [from, to] = [first, last].map((each) => (each ? lowerTerm(scope, each) : number(0, pointer.span)));
  return { place, first: from, last: to };
}

function valid(scope: Scope, { place, first, last }: Region, span: Span): Expr {
  if (!first || !last) return flag(true, span);
  const reaches = binary("ge", lengthOf(read(scope, place, span)), successor(last), span);
  const [from, to] = [constantOf(first), constantOf(last)];
  if (from === 0n || (from !== undefined && to !== undefined && from >= 0n && from <= to)) return reaches;
  return binary(
    "implies",
    binary("le", first, last, span),
    binary("and", binary("le", number(0, span), first, span), reaches, span),
    span,
  );
}
