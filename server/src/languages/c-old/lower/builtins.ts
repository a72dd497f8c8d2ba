// The functions that Krait knows without a definition: SV-COMP's, and a few of the standard library.
import { written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { INT } from "../../../core/types";
import { counted } from "../../../frontend/problems";
import { LIBRARY_TYPES } from "../library";
import { illTyped, refuse, unsupported } from "../problems";
import type { Call, Expression } from "../syntax/tree";
import { boundsOf, C_INT, C_LONG, type CType, type IntegerType, typeOfWords } from "../types";
import { checkOwned, isNull, pointsSomewhere, release, withoutCast } from "./arrays";
import { asInteger, binary, choice, flag, number, useAt, type Value, withinType } from "./build";
import { lowerCondition, lowerValue } from "./expressions";
import { convert, unaryOperation } from "./operators";
import { pointerOf } from "./places";
import type { Scope } from "./scope";
import { allInAnyOrder } from "./sequencing";

const ASSERTS = ["assert", "__VERIFIER_assert"];
const FAILURES = ["reach_error", "__VERIFIER_error", "__assert_fail"];
const ASSUMES = ["__VERIFIER_assume", "assume_abort_if_not"];
const NONDET = "__VERIFIER_nondet_";

/** These mean the same whether or not the file defines them. */
export function isSpecification(name: string): boolean {
  return [...ASSERTS, ...FAILURES, ...ASSUMES].includes(name) || name.startsWith(NONDET);
}

function arbitraryType(name: string): CType | undefined {
  if (!name.startsWith(NONDET)) return undefined;
  const suffix = name.slice(NONDET.length);
  const words = suffix
    .replace(/^u(?!nsigned)/, "unsigned ")
    .replace(/^unsigned_/, "unsigned ")
    .replace("longlong", "long long")
    .split(" ");
  return LIBRARY_TYPES.get(suffix) ?? typeOfWords(words) ?? { kind: "foreign", what: name };
}

/** Whether the expression may yield just any value that a variable of this type can hold. */
export function isArbitrary({ names }: Scope, value: Expression, type: IntegerType): boolean {
  const given =
    value.kind === "call" && value.args.length === 0 && !names.find(value.name) ? arbitraryType(value.name) : undefined;
  if (given?.kind !== "integer") return false;
  const [a, b] = [boundsOf(given), boundsOf(type)];
  return a.least === b.least && a.most === b.most;
}

export function argumentsOf({ name, args, span }: Call, count: number): readonly Expression[] {
  return args.length === count ? args : illTyped(span, `${name} takes ${counted(count, "argument")}, not ${args.length}.`);
}

export function absolute(scope: Scope, value: Value, span: Span): Value {
  const expr = asInteger(value);
  return {
    expr: choice(binary("lt", expr, number(0, span)), unaryOperation(scope, "-", value, span).expr, expr, span),
    type: value.type,
  };
}

function arbitrary({ code }: Scope, type: IntegerType, span: Span): Value {
  const expr = useAt(code.temporary(INT, span), span);
  code.assume(withinType(expr, type));
  return { expr, type };
}

export function lowerBuiltin(scope: Scope, call: Call, isUsed: boolean): Value | undefined {
  const { code } = scope;
  const { name, span } = call;
  const text = code.quote(span);
  const origin = written(text);
  const only = (): Expression => argumentsOf(call, 1)[0];
  const chosen = arbitraryType(name);
  if (chosen) {
    argumentsOf(call, 0);
    return chosen.kind === "integer"
      ? arbitrary(scope, chosen, span)
      : unsupported(span, chosen.kind === "foreign" ? chosen.what : name);
  }
  if (/^l{0,2}abs$/.test(name))
    return absolute(scope, convert(scope, lowerValue(scope, only()), name === "abs" ? C_INT : C_LONG), span);
  if (ASSERTS.includes(name) || FAILURES.includes(name)) {
    const claim = ASSERTS.includes(name) ? lowerCondition(scope, only()) : flag(false, span);
    if (claim.kind !== "boolean" || claim.value) code.emit({ kind: "assert", span, assertion: claim, origin });
    else {
      const assertion = { ...claim, span, reason: { text: `a run might get to ${text}.` } };
      code.emit({ kind: "assert", span, assertion, origin, blame: { error: "assert.failed", lead: "This must not be reached" } });
    }
  } else if (ASSUMES.includes(name)) {
    const assertion = lowerCondition(scope, only());
    code.stops.add(code.emit({ kind: "assume", span, assertion, origin }));
  } else if (/^(abort|exit|_Exit)$/.test(name)) {
    for (const each of argumentsOf(call, name === "abort" ? 0 : 1)) code.discard(lowerValue(scope, each).expr);
    code.stops.add(code.emit({ kind: "assume", span, assertion: flag(false, span), origin }));
  } else if (name === "free") free(scope, only(), span);
  else if (/^(printf|puts|putchar)$/.test(name)) return print(scope, call, isUsed);
  else if (/^(malloc|calloc|alloca)$/.test(name)) unsupported(span, `${name} here`, "Assign its result to a pointer.");
  else refuse(span, `Krait does not know what ${name} does. Give it a body, or a prototype with an ACSL contract, in this file.`);
  return undefined;
}

function free(scope: Scope, argument: Expression, span: Span): void {
  if (isNull(argument)) return;
  const pointer = pointerOf(scope, withoutCast(argument));
  const { storage, indices } = pointer.place;
  let { type } = storage;
  for (let depth = 0; depth < indices.length && "element" in type; depth++) type = type.element;
  if (pointer.kind === "reference") unsupported(span, "freeing the address of a variable or of an element");
  if (scope.unit.onStack.has(storage)) unsupported(span, "freeing a pointer that `alloca` is assigned to");
  checkOwned({ ...pointer.place, type }, span);
  pointsSomewhere(scope, pointer, span);
  release(scope, pointer.place, span);
}

/** Output changes nothing that a program can read. */
function print(scope: Scope, { name, args, span }: Call, isUsed: boolean): Value | undefined {
  const format = args.at(0);
  if (name !== "putchar" && (format?.kind !== "string" || /%[^a-z%]*[hlzjt]*n/.test(format.text)))
    unsupported(span, `${name} with anything but a plain string first`);
  const operands = args.filter(({ kind }) => kind !== "string").map((each) => () => lowerValue(scope, each));
  for (const { expr } of allInAnyOrder(scope, span, operands)) scope.code.discard(expr);
  return isUsed ? arbitrary(scope, C_INT, span) : undefined;
}
