// The functions whose meaning is not a contract: SV-COMP's, and a few of the standard library.
import { written } from "../../../core/origin";
import type { Span } from "../../../core/span";
import { at, truth, use } from "../../../ir/build";
import type { Expr } from "../../../ir/tree";
import { VOID } from "../../../ir/types";
import { unsupported } from "../problems";
import type { Call } from "../syntax/tree";
import { allocatorOf, release } from "./allocation";
import { argumentsOf } from "./calls";
import { valueAs, valueOf } from "./expressions";
import { inputOrOutput } from "./formats";
import { checkReal } from "./ghosts";
import { comparison, unary } from "./operators";
import { type Scope, textOf } from "./scope";
import type { FunctionSymbol } from "./symbols";
import { C_INT, C_LONG, C_VOID, INTEGERS, type IntegerType } from "./types";
import { asCondition, choice, converted, number, operation, sequenced, type Value } from "./values";

const ASSERTS = ["assert", "__VERIFIER_assert"];
const FAILURES = ["reach_error", "__VERIFIER_error", "__assert_fail"];
const ASSUMES = ["__VERIFIER_assume", "assume_abort_if_not"];
const NONDET = "__VERIFIER_nondet_";

const ABSOLUTES = new Map([
  ["abs", C_INT],
  ["labs", C_LONG],
  ["llabs", INTEGERS["long long"]],
]);

/** These mean the same whether or not the file defines them. */
export function isSpecification(name: string): boolean {
  return [...ASSERTS, ...FAILURES, ...ASSUMES].includes(name) || name.startsWith(NONDET);
}

function arbitraryType({ symbols }: Scope, name: string, span: Span): IntegerType {
  const suffix = name.slice(NONDET.length);
  const words = suffix
    .replace(/^unsigned$/, "uint")
    .replace(/^schar$/, "signed char")
    .replace(/^(u(?!nsigned)|unsigned_)/, "unsigned ")
    .replace(/long_?long/, "long long");
  const named = symbols.implicit.level.names.get(suffix);
  const type = named?.kind === "typedef" ? named.type : Object.values(INTEGERS).find(({ ir }) => ir.name === words);
  return type?.kind === "integer" ? type : unsupported(span, /float|double/.test(suffix) ? "floating point" : name);
}

export const arbitrary = (type: IntegerType, span: Span): Value => ({ expr: operation("arbitrary", type.ir, span), type });

/** Its arguments and its result are converted as the program's own prototype has it. */
export function specification(scope: Scope, name: string, call: Call, symbol: FunctionSymbol | undefined): Value {
  const { span } = call;
  const declared = symbol?.prototype?.type;
  if (name.startsWith(NONDET)) {
    argumentsOf(scope, call, 0);
    const value = arbitrary(arbitraryType(scope, name, span), span);
    return declared?.result.kind === "integer"
      ? { expr: converted(scope, value, declared.result), type: declared.result }
      : value;
  }
  const effect = (operator: "demand" | "suppose", claim: Expr): Value => ({
    expr: { ...operation(operator, VOID, span, [claim]), origin: written(textOf(scope, span)) },
    type: C_VOID,
  });
  if (FAILURES.includes(name)) return effect("demand", truth(false, span));
  const [argument] = argumentsOf(scope, call, 1);
  const type = declared?.parameters.at(0)?.type;
  const value = valueOf(scope, argument);
  const isNarrowed = type?.kind === "integer" && value.type.kind === "integer" && type.size < value.type.size;
  const claim = asCondition(isNarrowed ? { expr: converted(scope, value, type), type } : value);
  if (ASSUMES.includes(name)) checkReal(scope, span, "leave runs out. Use `admit`, if that is meant");
  return effect(ASSERTS.includes(name) ? "demand" : "suppose", claim);
}

/** The body gets an expression for the value that can be repeated. */
export function sharing(scope: Scope, value: Value, body: (shared: Value) => Value): Value {
  const { expr } = value;
  if (expr.kind === "variable" || expr.kind === "integer") return body(value);
  const variable = scope.task.names.temporary(textOf(scope, expr.span), expr.type, expr.span);
  const inner = body({ expr: use(variable), type: value.type });
  return {
    expr: { kind: "let", variable, value: expr, body: inner.expr, type: inner.expr.type, span: inner.expr.span },
    type: inner.type,
  };
}

export function absolute(scope: Scope, value: Value, span: Span): Value {
  return sharing(scope, value, (shared) => {
    const isNegative = comparison(scope, "<", shared, number(0n, C_INT, span), span).expr;
    const { expr, type } = unary(scope, "-", shared, span);
    return { expr: choice(isNegative, expr, shared.expr, expr.type, span), type };
  });
}

/** Undefined if the function is none of these. */
export function builtinCall(scope: Scope, name: string, call: Call): Value | undefined {
  const { span } = call;
  const type = ABSOLUTES.get(name);
  if (type) return absolute(scope, { expr: valueAs(scope, argumentsOf(scope, call, 1)[0], type), type }, span);
  if (name === "__builtin_expect") {
    const [value, hint] = argumentsOf(scope, call, 2).map((each) => valueAs(scope, each, C_LONG));
    return hint.kind === "integer"
      ? { expr: at(span, value), type: C_LONG }
      : unsupported(hint.span, "a hint that is no constant");
  }
  if (name === "__builtin_unreachable") return { expr: operation("demand", VOID, span, [truth(false, span)]), type: C_VOID };
  checkReal(scope, span, `call ${name}, which is not a ghost function`);
  if (allocatorOf(scope, call))
    unsupported(span, `${name} here`, "Assign its result to a pointer to the type that the block is for.");
  if (name === "free") return release(scope, call);
  if (!/^(abort|exit|_Exit|_exit)$/.test(name)) return inputOrOutput(scope, name, call);
  const status = argumentsOf(scope, call, name === "abort" ? 0 : 1)
    .map((each) => valueAs(scope, each, C_INT))
    .at(0);
  const end = operation("exit", VOID, span);
  return { expr: !status || status.kind === "integer" ? end : sequenced(scope, status, end), type: C_VOID };
}
