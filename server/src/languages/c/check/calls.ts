// Calls of functions in code.
import type { Span } from "../../../core/span";
import { Abandoned, counted } from "../../../frontend/problems";
import { binary, integer } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import { substitute } from "../../../ir/traversal";
import type { Expr } from "../../../ir/tree";
import { illTyped, refuse, unsupported } from "../problems";
import type { Call, Expression } from "../syntax/tree";
import { builtinCall, isSpecification, specification } from "./builtins";
import { valueAs, valueOf } from "./expressions";
import { checkReal } from "./ghosts";
import { headingOf } from "./headings";
import { libraryCall, settingErrno } from "./library";
import { lookup, type Scope, textOf } from "./scope";
import { type FunctionSymbol, inFile } from "./symbols";
import { C_INT, compatible, type CType, irType, isVariablyModified, mapLengths, promoted, spell } from "./types";
import { converted, type Value } from "./values";

export function argumentsOf(scope: Scope, { callee, args, span }: Call, count: number): readonly Expression[] {
  if (args.length === count) return args;
  return illTyped(span, `${textOf(scope, callee.span)} takes ${counted(count, "argument")}, not ${args.length}.`);
}

/** A function may be called with no prototype if some file of the program defines it. */
function calleeOf(scope: Scope, { callee }: Call): FunctionSymbol | undefined {
  if (callee.kind !== "name") return undefined;
  const { symbols } = scope;
  const binding = lookup(scope, callee.name) ?? symbols.externals.get(callee.name);
  return binding?.kind === "function" ? symbols.resolve(binding) : undefined;
}

/** The name of the callee, if it is the standard library's. */
export function libraryName(scope: Scope, call: Call): string | undefined {
  const symbol = calleeOf(scope, call);
  return symbol?.isLibrary ? symbol.name : undefined;
}

export function idOf({ symbols }: Pick<Scope, "symbols">, symbol: FunctionSymbol): string {
  const { name, prototype } = symbol;
  return (symbol.id ??= symbols.memberNames.claim(name, prototype && inFile(prototype)));
}

export function call(scope: Scope, expression: Call): Value {
  const { callee, span } = expression;
  const symbol = calleeOf(scope, expression);
  if (callee.kind !== "name" || (!symbol && lookup(scope, callee.name))) {
    const { type } = valueOf(scope, callee);
    return illTyped(callee.span, `Only a function can be called, and this has the type ${spell(type)}.`);
  }
  const { name } = callee;
  if (isSpecification(name)) return specification(scope, name, expression, symbol);
  const known = !symbol || symbol.isLibrary ? builtinCall(scope, name, expression) : undefined;
  if (known) return settingErrno(scope, name, known);
  if (!symbol) refuse(span, `Krait does not know what ${name} does. Give it a body, or a prototype with an ACSL contract.`);
  if (symbol.problem) throw new Abandoned(symbol.problem);
  if (!symbol.isGhost) checkReal(scope, span, `call ${name}, which is not a ghost function`);
  else if (!scope.isGhost) illTyped(span, `${name} is a ghost function, which only ghost code may call.`);
  if (!symbol.isLibrary) return plainCall(scope, symbol, expression, unconverted(scope, symbol, expression));
  if (!symbol.specified && !symbol.definition)
    unsupported(span, `the library's ${name}`, "Declare it again with an ACSL contract, which is then trusted.");
  return settingErrno(scope, name, libraryCall(scope, symbol, expression));
}

/** With no prototype before it, a call only promotes its arguments, and is undefined unless that gives the right types (C11 6.5.2.2). */
function unconverted(scope: Scope, symbol: FunctionSymbol, call: Call): Value[] {
  const { name } = symbol;
  const { level, unit, position } = scope;
  if ((level.find(({ prototypes }) => prototypes.get(name)) ?? Infinity) <= position) return [];
  const { parameters, result, prototype } = headingOf(symbol, call.span);
  const advice = `Declare ${name} with its parameters before this call.`;
  if (!prototype.type.isPrototype && call.args.length > 0)
    unsupported(call.span, "arguments for a function whose parameters are not declared");
  const isDeclared =
    !!level.find((each) => (each !== unit.level ? each.names.get(name) : undefined)) ||
    (unit.positions.get(name) ?? Infinity) <= position;
  if (!isDeclared && result.kind !== "void" && !compatible(result, C_INT))
    illTyped(call.span, `With no declaration, C takes ${name} to return int. ${advice}`);
  return argumentsOf(scope, call, parameters.length).map((each, i) => {
    const [value, { type }] = [valueOf(scope, each), parameters[i]];
    const own = value.type.kind === "integer" ? promoted(value.type) : value.type;
    const fits = own.kind === "integer" && type.kind === "integer" ? own.size === type.size : own.kind === type.kind;
    return fits
      ? value
      : illTyped(each.span, `With no prototype, C does not convert this ${spell(own)} to ${spell(type)}. ${advice}`);
  });
}

/** `given` has the arguments that are checked already. */
export function plainCall(scope: Scope, symbol: FunctionSymbol, expression: Call, given: readonly (Value | undefined)[]): Value {
  const { span } = expression;
  const { parameters } = headingOf(symbol, span);
  const written = argumentsOf(scope, expression, parameters.length);
  const passed = (i: number, type: CType): Expr => {
    const value = given.at(i);
    return value ? converted(scope, value, type) : valueAs(scope, written[i], type);
  };
  const plain = parameters.map(({ type }, i) => (isVariablyModified(type) ? undefined : passed(i, type)));
  const values = new Map(parameters.flatMap(({ variable }, i) => (plain[i] ? [[variable.name, plain[i]] as const] : [])));
  const forCaller = (length: Expr): Expr => {
    const own = substitute(length, values);
    if (hasEffects(own)) unsupported(own.span, "a side effect in an argument that is the length of a row");
    // It still varies, as far as the types go: another length is an error of the run.
    return own.kind === "integer" && length.kind !== "integer" ? binary("add", own, integer(0, own.span)) : own;
  };
  const args = parameters.map(({ type }, i) => plain[i] ?? passed(i, mapLengths(type, forCaller)));
  return called(scope, symbol, args, span);
}

/** The arguments have the types of the parameters. */
export function called(scope: Scope, symbol: FunctionSymbol, args: readonly Expr[], span: Span): Value {
  const { result } = headingOf(symbol, span);
  scope.task.uses.add(symbol);
  const callee = { routine: idOf(scope, symbol), typeArgs: [] };
  return { expr: { kind: "call", callee, args, yields: [], type: irType(result, span), span }, type: result };
}
