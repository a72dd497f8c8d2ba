// Calls of the functions that Krait's headers describe.
import { remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import { use } from "../../../ir/build";
import type { Expr } from "../../../ir/tree";
import { unsupported } from "../problems";
import type { Call } from "../syntax/tree";
import { typedPointer } from "./allocation";
import { arbitrary } from "./builtins";
import { argumentsOf, called, plainCall } from "./calls";
import { valueOf } from "./expressions";
import { variableOf } from "./globals";
import { targetOf } from "./operators";
import type { Scope } from "./scope";
import type { FunctionSymbol } from "./symbols";
import {
  C_BOOL,
  C_CHAR,
  C_INT,
  constant,
  contains,
  type CType,
  isConst,
  isVariablyModified,
  mapLengths,
  pointer,
  spell,
} from "./types";
import { mayBeConstMember, sequenced, type Value } from "./values";

/** C lets the library set `errno` at will. glibc's functions on strings, characters and numbers leave it alone. */
export function settingErrno(scope: Scope, name: string, value: Value): Value {
  const { externals, mentionsErrno } = scope.symbols;
  const errno = externals.get("errno");
  if (!mentionsErrno || errno?.kind !== "global" || /^(__builtin|mem|str(?!dup)|is|to|l*abs|alloca|_?[eE]xit|abort)/.test(name))
    return value;
  const { span } = value.expr;
  const target = use(variableOf(errno, span), span);
  const update: Expr = { kind: "update", target, value: arbitrary(C_INT, span).expr, type: target.type, span };
  return { ...value, expr: sequenced(scope, update, value.expr) };
}

const isErased = (type: CType): boolean => type.kind === "pointer" && type.target.kind === "void";

/** A function of the library that takes a `void *` has an instance for each type that stands in for `void`. */
export function libraryCall(scope: Scope, symbol: FunctionSymbol, expression: Call): Value {
  const { name } = symbol;
  const parameters = symbol.prototype?.type.parameters ?? [];
  const written = argumentsOf(scope, expression, parameters.length);
  const given = parameters.map(({ type }, i) => (isErased(type) ? typedPointer(scope, written[i]) : undefined));
  const first = given.find((each) => each);
  const element = first ? targetOf(first) : C_CHAR;
  checkConstMembers(scope, name, element, expression.span);
  if (!first) return plainCall(scope, symbol, expression, []);
  checkBytes(scope, name, element, expression);
  return plainCall(scope, instanceOf(scope, symbol, element), expression, given);
}

function instanceOf(scope: Scope, symbol: FunctionSymbol, qualified: CType): FunctionSymbol {
  const { name, specified } = symbol;
  if (!specified) return symbol;
  const { parameters } = specified.type;
  // The instance serves every caller, so it has no span of the first.
  const element = mapLengths(unqualified(qualified), (length) => ({ ...length, span: specified.nameSpan }));
  return remember(scope.symbols.library, `${name}<${spell(element)}>`, (): FunctionSymbol => {
    const typed = (type: CType): CType =>
      type.kind === "pointer" && isErased(type) ? pointer(isConst(type.target) ? constant(element) : element) : type;
    const type = {
      ...specified.type,
      result: typed(specified.type.result),
      parameters: parameters.map((each) => ({ ...each, type: typed(each.type) })),
    };
    const prototype = { ...specified, type };
    return {
      ...symbol,
      prototype,
      specified: prototype,
      heading: undefined,
      id: scope.symbols.memberNames.claim(`${name}<${spell(element)}>`),
    };
  });
}

/** A call of a function of library/c/bits/helpers.h. Its first argument is a pointer. */
export function helperCall(scope: Scope, name: string, args: readonly [Value, ...Value[]], span: Span): Expr {
  const symbol = scope.symbols.library.get(name);
  if (!symbol) throw new Error(`Krait's headers lack the function ${name}.`);
  return called(
    scope,
    instanceOf(scope, symbol, targetOf(args[0])),
    args.map(({ expr }) => expr),
    span,
  ).expr;
}

function unqualified(type: CType): CType {
  return type.kind === "array" ? { ...type, element: unqualified(type.element) } : { ...type, isConst: false };
}

/** Refuses what would let a program write to a `const` member of a struct, which memory does not tell from others. */
function checkConstMembers(scope: Scope, name: string, element: CType, span: Span): void {
  if (/^(memchr|strr?chr|strstr)$/.test(name) && mayBeConstMember(scope, element))
    unsupported(span, `${name} where its result, which is not const, may point to a const member of a struct`);
  if (/^mem(set|cpy|move)$/.test(name) && contains(unqualified(element), isConst))
    unsupported(span, `${name} on a struct with a const member`);
}

/** Refuses what would show the bytes of a value where its type does not fix them. */
function checkBytes(scope: Scope, name: string, element: CType, { args, span }: Call): void {
  if (isVariablyModified(element)) unsupported(span, `${name} on rows of varying length`);
  if (name === "memcmp" && element.kind !== "integer") unsupported(span, "memcmp on anything but integers");
  if (name === "memchr" && (element.kind !== "integer" || element.size !== 1n))
    unsupported(span, "memchr on anything but characters");
  if (name !== "memset" || !contains(element, (part) => part.kind === "integer" && part.ir === C_BOOL.ir)) return;
  const { expr } = valueOf(scope, args[1]);
  if (expr.kind !== "integer" || (expr.value !== 0n && expr.value !== 1n))
    unsupported(span, "memset of a _Bool to anything but 0 or 1");
}
