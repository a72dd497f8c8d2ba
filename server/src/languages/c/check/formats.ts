// `printf`, `scanf` and their kin on the standard streams. Output changes nothing that a program can read, so what is left of a call
// is mostly its arguments, which must fit the format (C11 7.21.6).
import type { Span } from "../../../core/span";
import { counted } from "../../../frontend/problems";
import { asserting, at, because, binary, truth, use } from "../../../ir/build";
import { hasEffects } from "../../../ir/pointers/effects";
import type { Expr } from "../../../ir/tree";
import { BOOLEAN, INT, NULL } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type { Call, Expression } from "../syntax/tree";
import { typedPointer } from "./allocation";
import { libraryPredicate } from "./applications";
import { arbitrary } from "./builtins";
import { argumentsOf } from "./calls";
import { valueAs, valueOf, writable } from "./expressions";
import { helperCall } from "./library";
import { dereferenced, shifted } from "./operators";
import { lookup, type Scope, textOf } from "./scope";
import { C_CHAR, C_INT, C_SIZE, C_VOID, compatible, INTEGERS, type IntegerType, pointer, promoted, spell } from "./types";
import { asCondition, asInteger, nothing, operation, sequenced, type Value } from "./values";

/** By the modifier of a conversion: the signed type, and the unsigned one. */
const LENGTHS = new Map<string, readonly [IntegerType, IntegerType]>([
  ["hh", [INTEGERS["signed char"], INTEGERS["unsigned char"]]],
  ["h", [INTEGERS.short, INTEGERS["unsigned short"]]],
  ["", [C_INT, INTEGERS["unsigned int"]]],
  ["ll", [INTEGERS["long long"], INTEGERS["unsigned long long"]]],
  ...["l", "z", "j", "t"].map((each) => [each, [INTEGERS.long, INTEGERS["unsigned long"]]] as const),
]);

/** What a call evaluates, in no order, and what then happens, in order. */
interface Transfer {
  readonly operands: Expr[];
  readonly afterwards: Expr[];
  /** The strings that it reads. */
  readonly strings: Expr[];
}

/** Undefined if the function is none of these. */
export function inputOrOutput(scope: Scope, name: string, call: Call): Value | undefined {
  const { args, span } = call;
  const transfer: Transfer = { operands: [], afterwards: [], strings: [] };
  const hasStream = /^(f|putc$)/.test(name);
  if (/^(f?printf|f?scanf|snprintf)$/.test(name)) {
    const before = name === "snprintf" ? 2 : hasStream ? 1 : 0;
    if (args.length <= before) illTyped(span, `${name} needs a format.`);
    const [format, ...rest] = args.slice(before);
    if (hasStream) checkStream(scope, args[0]);
    if (format.kind !== "string") unsupported(format.span, `${name} with a format that is not a string literal`);
    const text = Buffer.from(format.bytes).toString("latin1").split("\0")[0];
    (name.endsWith("printf") ? print : scan)(scope, transfer, { text, span: format.span }, rest);
    if (name === "snprintf") writeString(scope, transfer, call);
  } else if (/^(puts|fputs|putchar|putc|fputc|perror|fflush)$/.test(name)) {
    const written = argumentsOf(scope, call, hasStream && name !== "fflush" ? 2 : 1);
    if (hasStream) checkStream(scope, written[written.length - 1]);
    if (/puts|perror/.test(name)) readString(scope, transfer, written[0]);
    else if (name !== "fflush") transfer.operands.push(valueAs(scope, written[0], C_INT));
  } else return undefined;
  const result = name === "perror" ? { expr: nothing(span), type: C_VOID } : arbitrary(C_INT, span);
  // The operands of `==` have no order either.
  const isPure = !transfer.operands.some(hasEffects);
  const tests = transfer.operands
    .filter(({ kind }) => kind !== "integer" && !(isPure && kind === "variable"))
    .map((expr) => isZero(expr));
  const all = tests.length === 0 ? [] : [tests.reduce((left, right) => binary("eq", left, right))];
  return {
    ...result,
    expr: [...all, ...transfer.afterwards].reduceRight((rest, each) => sequenced(scope, each, rest), result.expr),
  };
}

const isZero = (expr: Expr): Expr => asCondition({ expr, type: expr.type.kind === "pointer" ? pointer(C_VOID) : C_INT });

function checkStream(scope: Scope, stream: Expression): void {
  const binding = stream.kind === "name" ? lookup(scope, stream.name) : undefined;
  if (binding?.kind !== "global" || !/^std(in|out|err)$/.test(binding.name) || binding.isDefined)
    unsupported(stream.span, "a stream other than stdin, stdout and stderr");
}

/** An expression for the operand's value that can be used again once all operands are evaluated. */
function kept(scope: Scope, { operands, afterwards }: Transfer, value: Expr): Expr {
  const { type, span } = value;
  if (!hasEffects(value) && !afterwards.some(({ kind }) => kind === "update")) {
    operands.push(value);
    return value;
  }
  const variable = scope.task.names.temporary(textOf(scope, span), type, span);
  scope.task.temporaries.push(variable);
  operands.push({ kind: "update", target: use(variable), value, type, span });
  return use(variable);
}

function readString(scope: Scope, transfer: Transfer, argument: Expression, limit?: Expr): void {
  const { span } = argument;
  if (argument.kind === "string") return;
  const { expr, type } = valueOf(scope, argument);
  if (!compatible(type, pointer(C_CHAR))) illTyped(span, `Expected a string, but this has the type ${spell(type)}.`);
  const start = kept(scope, transfer, expr);
  transfer.strings.push(start);
  const claim = libraryPredicate(scope, limit ? "valid_read_nstring" : "is_string", limit ? [start, limit] : [start], span);
  const text = `${textOf(scope, span)} might not be a string that can be read up to its zero.`;
  transfer.afterwards.push(asserting(because(claim, text, "string.invalid"), truth(true, span)));
}

/** The text may not be made from a string in the same array. */
function writeString(scope: Scope, transfer: Transfer, { args, span }: Call): void {
  const [buffer, size] = [pointer(C_CHAR), C_SIZE].map((type, i) => ({
    expr: kept(scope, transfer, valueAs(scope, args[i], type)),
    type,
  }));
  for (const each of transfer.strings) {
    const open: Expr = { kind: "null", type: NULL, span };
    const array = shifted(buffer, operation("interval", INT, span, [open, open]), span).expr;
    const text = `${textOf(scope, each.span)} might be in the array that snprintf writes to.`;
    const apart = because(operation("separated", BOOLEAN, each.span, [array, each]), text, "arrays.not.separated");
    transfer.afterwards.push(asserting(apart, truth(true, span)));
  }
  transfer.afterwards.push(helperCall(scope, "__krait_format", [buffer, size], span));
}

interface Format {
  readonly text: string;
  readonly span: Span;
}

/** Hands out the arguments one by one. */
function supply(
  format: Format,
  args: readonly Expression[],
): { next(conversion: string): Expression; rest(): readonly Expression[] } {
  let taken = 0;
  return {
    next: (conversion) =>
      args.at(taken++) ??
      illTyped(format.span, `The format has ${conversion}, but only ${counted(args.length, "argument")} to go with it.`),
    rest: () => args.slice(taken),
  };
}

function print(scope: Scope, transfer: Transfer, format: Format, written: readonly Expression[]): void {
  const args = supply(format, written);
  // Only the size matters to gcc's library, and it is all that gcc warns of.
  const integerFor = (conversion: string, wanted: IntegerType): Expr => {
    const value = valueOf(scope, args.next(conversion));
    if (value.type.kind !== "integer" || promoted(value.type).size !== promoted(wanted).size)
      illTyped(value.expr.span, `${conversion} needs the type ${spell(wanted)}, but this has the type ${spell(value.type)}.`);
    return asInteger(value);
  };
  for (const match of format.text.matchAll(/%[-+ #0]*(\*|\d*)(\.\*|\.\d*|)(hh|ll|[hlzjtL]|)(.?)/gs)) {
    const [conversion, width, precision, length, letter] = match;
    if (conversion === "%%") continue;
    if (width === "*") transfer.operands.push(integerFor(conversion, C_INT));
    const limit = precision === ".*" ? kept(scope, transfer, integerFor(conversion, C_INT)) : undefined;
    const types = LENGTHS.get(length);
    if (/[diuoxX]/.test(letter) && types) transfer.operands.push(integerFor(conversion, types[/[di]/.test(letter) ? 0 : 1]));
    else if (length + letter === "c") transfer.operands.push(integerFor(conversion, C_INT));
    else if (length + letter === "p") transfer.operands.push(typedPointer(scope, args.next(conversion)).expr);
    else if (length + letter === "s") {
      const fixed: Expr = { kind: "integer", value: BigInt(limit ? 0 : precision.slice(1)), type: C_INT.ir, span: format.span };
      readString(scope, transfer, args.next(conversion), precision ? (limit ?? fixed) : undefined);
    } else refuseConversion(format, conversion, letter);
  }
  for (const each of args.rest()) {
    const value = valueOf(scope, each);
    transfer.operands.push(value.type.kind === "pointer" ? value.expr : asInteger(value));
  }
}

function refuseConversion({ span }: Format, conversion: string, letter: string): never {
  return unsupported(span, /[aefg]/i.test(letter) ? "floating point" : `${conversion} in a format`);
}

/** A conversion that fails leaves its target as it was, which is one of the values that it may get. */
function scan(scope: Scope, transfer: Transfer, format: Format, written: readonly Expression[]): void {
  const args = supply(format, written);
  for (const [conversion, skipped, width, length, letter] of format.text.matchAll(/%(\*?)(\d*)(hh|ll|[hlzjtL]|)(.?)/gs)) {
    if (conversion === "%%") continue;
    const type = /[diuoxX]/.test(letter)
      ? LENGTHS.get(length)?.[/[di]/.test(letter) ? 0 : 1]
      : width + length + letter === "c" && C_CHAR;
    if (!type) refuseConversion(format, conversion, letter);
    if (skipped) continue;
    const address = valueOf(scope, args.next(conversion));
    const { span } = address.expr;
    if (!compatible(address.type, pointer(type)))
      illTyped(span, `${conversion} needs the type ${spell(pointer(type))}, but this has the type ${spell(address.type)}.`);
    const { expr } = address;
    // A variable whose address goes nowhere else stays out of memory.
    const isPlain = expr.kind === "builtin" && expr.operator === "address" && expr.args[0].kind === "variable";
    const place = dereferenced({ ...address, expr: isPlain ? expr : kept(scope, transfer, expr) }, span);
    const target = writable(scope, isPlain ? { ...place, expr: at(span, expr.args[0]) } : place);
    transfer.afterwards.push({ kind: "update", target, value: arbitrary(type, span).expr, type: type.ir, span });
  }
  const extra = args.rest().at(0);
  if (extra) illTyped(extra.span, "The format has no conversion for this argument.");
}
