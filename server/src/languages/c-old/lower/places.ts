// Variables, rows and cells: finding, reading and writing them.
import type { Expr } from "../../../core/expressions";
import { type Origin, spelled } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import { LIBRARY_CONSTANTS } from "../library";
import { illTyped, unsupported } from "../problems";
import type { Expression } from "../syntax/tree";
import { isArray } from "../types";
import { asInteger, cell, constantOf, number, updated, useAt } from "./build";
import { lowerValue } from "./expressions";
import type { Binding, Place, Scope } from "./scope";
import { inAnyOrder } from "./sequencing";

export function lookUp(scope: Scope, name: string, span: Span): Binding {
  const binding = scope.names.find(name) ?? scope.unit.global(name, span);
  if (binding) return binding;
  const constant = LIBRARY_CONSTANTS.get(name);
  if (constant) return { kind: "value", value: { expr: number(constant.value, span), type: constant.type } };
  if (scope.unit.file.functions.has(name)) unsupported(span, "pointers to functions");
  if (name === "NULL") unsupported(span, "NULL here", "It may only initialise a pointer, or be compared with one.");
  if (name.startsWith("\\")) unsupported(span, `ACSL's ${name}`);
  return illTyped(span, `${name} is not declared.`);
}

/** The place that an expression names, or that it points to if it is `&x` or a name for that. */
export function designate(scope: Scope, expression: Expression): Binding | undefined {
  const { span } = expression;
  if (expression.kind === "name") return /^\\|^NULL$/.test(expression.name) ? undefined : lookUp(scope, expression.name, span);
  if (expression.kind === "unary" && expression.operator === "&") {
    const place = placeOf(scope, expression.operand);
    return isArray(place.type) ? unsupported(span, "the address of an array or of a pointer") : { kind: "reference", place };
  }
  if (expression.kind === "index") return { kind: "place", place: elementOf(scope, expression.array, expression.index, span) };
  if (expression.kind !== "unary" || expression.operator !== "*") return undefined;
  return { kind: "place", place: elementOf(scope, expression.operand, undefined, span) };
}

function elementOf(scope: Scope, array: Expression, written: Expression | undefined, span: Span): Place {
  const [base, index] = inAnyOrder(
    scope,
    span,
    () => pointerOf(scope, array),
    () => (written ? asInteger(lowerValue(scope, written)) : number(0, span)),
  );
  const { place } = base;
  if (base.kind === "reference") return constantOf(index) === 0n ? place : unsupported(span, "pointer arithmetic");
  if (!isArray(place.type)) illTyped(array.span, `${scope.code.quote(array.span)} is not an array.`);
  return { ...place, indices: [...place.indices, index], type: place.type.element };
}

export type Pointer = Extract<Binding, { place: Place }>;

/** What stands where an array or a pointer is needed. */
export function pointerOf(scope: Scope, expression: Expression): Pointer {
  const { span } = expression;
  const binding = designate(scope, expression);
  if (binding && binding.kind !== "value" && (binding.kind === "reference" || isArray(binding.place.type))) return binding;
  if (binding || expression.kind === "number") illTyped(span, `${scope.code.quote(span)} is not an array.`);
  if (expression.kind === "string") unsupported(span, "a string here", "Copy it into an array of char.");
  if (expression.kind === "call" && /^\\(old|at)$/.test(expression.name))
    unsupported(span, `${expression.name} of a whole array`, "Put the index inside: \\old(a[i]).");
  return unsupported(
    span,
    expression.kind === "binary" || expression.kind === "assignment" ? "pointer arithmetic" : "this as a pointer",
    "Name an array, and index it.",
  );
}

export function placeOf(scope: Scope, expression: Expression): Place {
  const binding = designate(scope, expression);
  if (binding?.kind === "reference") unsupported(expression.span, "changing what a pointer points to");
  return binding?.kind === "place"
    ? binding.place
    : illTyped(expression.span, `${scope.code.quote(expression.span)} is not a variable or an element of an array.`);
}

export function read(scope: Scope, { storage, indices }: Place, span: Span): Expr {
  const variable = scope.moment?.(storage, span) ?? storage.variable;
  return cell(useAt(variable, indices.length > 0 ? (scope.around ?? span) : span), indices, span);
}

export function write({ code, unit }: Scope, { storage, indices }: Place, value: Expr, span: Span, origin?: Origin): Statement {
  unit.noteWritten(storage);
  const target = useAt(storage.variable, span);
  return code.emit({
    kind: "assign",
    span,
    target,
    value: indices.length === 0 ? value : updated(target, indices, value, span),
    origin,
  });
}

export function nameOf({ storage }: Place): string {
  return spelled(storage.variable);
}

/** Makes a place independent of what its indices read, and checks that it exists. */
export function pinned({ code }: Scope, place: Place, span: Span): Place {
  const indices = place.indices.map((index) => code.keep(index));
  code.discard(cell(useAt(place.storage.variable, span), indices, span));
  return { ...place, indices };
}
