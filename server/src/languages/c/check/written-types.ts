// From a type as it is written to the type that it means. This is also where structs and enums are defined.
import { remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import { Abandoned } from "../../../frontend/problems";
import { integer } from "../../../ir/build";
import { NULL } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type * as syntax from "../syntax/tree";
import { constantOf, integerOf } from "./expressions";
import { bind, isFileScope, lookup, nested, outcome, type Scope } from "./scope";
import {
  C_INT,
  C_LONG,
  C_SIZE,
  C_VOID,
  compatible,
  type Component,
  constant,
  type CType,
  holds,
  INTEGERS,
  type IntegerType,
  MATHEMATICAL,
  membersOf,
  pointer,
  spell,
  type StructDefinition,
  TRUTH,
} from "./types";

const floating = (size?: bigint): CType => ({ kind: "foreign", what: "floating point", size });

const BASIC: Readonly<Record<syntax.BasicName, CType>> = {
  ...INTEGERS,
  void: C_VOID,
  float: floating(4n),
  double: floating(8n),
  "long double": floating(16n),
  real: floating(),
  integer: MATHEMATICAL,
  boolean: TRUTH,
};

/** gcc's limit on the size of an object. */
const MAX_LENGTH = 2n ** 63n - 1n;

const MAX_MEMBERS = 4000;

/** `hint` is a name for a struct that has no tag. */
export function typeOf(scope: Scope, written: syntax.WrittenType, hint?: string): CType {
  if (written.kind === "foreign") return { kind: "foreign", what: written.what };
  if (written.kind === "function") return functionType(scope, written);
  const { qualifiers } = written;
  const type = unqualified(scope, written, hint);
  const strange = qualifiers.find((each) => each === "volatile" || each === "_Atomic");
  if (strange) return { kind: "foreign", what: `\`${strange}\`` };
  const canRestrict = type.kind === "pointer" || type.kind === "array";
  const restricted = canRestrict && qualifiers.includes("restrict") ? { ...type, isRestrict: true } : type;
  if (!qualifiers.includes("const")) return restricted;
  return written.kind === "array" ? { ...restricted, isConst: true } : constant(restricted);
}

function unqualified(
  scope: Scope,
  written: Exclude<syntax.WrittenType, syntax.Foreign | syntax.FunctionType>,
  hint?: string,
): CType {
  switch (written.kind) {
    case "basic":
      return BASIC[written.name];
    case "named": {
      const binding = lookup(scope, written.name);
      return binding?.kind === "typedef" ? binding.type : illTyped(written.span, `${written.name} is not a type.`);
    }
    case "pointer":
      return pointer(typeOf(scope, written.target));
    case "array":
      return arrayType(scope, written);
    case "enum":
      return remember(scope.symbols.defined, written, () => enumType(scope, written));
    case "struct":
    case "union":
      return remember(scope.symbols.defined, written, () => recordType(scope, written, hint));
  }
}

/** The type of a variable or a member. What `restrict` promises is checked only of a parameter. */
export function ofObject(type: CType): CType {
  if (type.kind === "array") return { ...type, element: ofObject(type.element) };
  return type.kind === "pointer" && type.isRestrict
    ? { kind: "foreign", what: "`restrict` on anything but a parameter", size: 8n }
    : type;
}

function checkComplete(type: CType, span: Span, what: string): void {
  if (type.kind === "struct") membersOf(type, span);
  if (type.kind === "void" || type.kind === "function" || (type.kind === "array" && !type.length))
    illTyped(span, `${what} cannot have the type ${spell(type)}.`);
}

function arrayType(scope: Scope, { element: written, size, span }: syntax.ArrayType): CType {
  const element = typeOf(scope, written);
  checkComplete(element, span, "The elements of an array");
  if (!size) return { kind: "array", element };
  const evaluated = () =>
    scope.varying ? integerOf(scope, size) : integer(constantOf(scope, size, "The length of this array"), size.span);
  const length = scope.isPrototype ? outcome(evaluated) : evaluated();
  if (length instanceof Abandoned) return { kind: "array", element, length: { kind: "null", type: NULL, span } };
  if (length.kind !== "integer") return { kind: "array", element, length: scope.varying?.(length) };
  if (length.value === 0n) unsupported(size.span, "an array with no elements");
  if (length.value < 0n || length.value > MAX_LENGTH) illTyped(size.span, `An array cannot have ${length.value} elements.`);
  return { kind: "array", element, length: integer(length.value, size.span) };
}

/** A length that is no constant is looked at when the function is, since it may name any parameter. */
function functionType(outer: Scope, { result, parameters, variadic, isPrototype }: syntax.FunctionType): CType {
  const scope: Scope = { ...nested(outer), varying: (length) => length, isPrototype: true };
  const typed = parameters.map(({ name, nameSpan, type: written }) => {
    const type = typeOf(scope, written);
    const problem = { severity: "error", code: "typechecker.error", span: nameSpan, message: `${name} is no constant.` } as const;
    scope.level.names.set(name, { kind: "broken", problem });
    return { name, nameSpan, type, written };
  });
  return { kind: "function", result: typeOf(outer, result), parameters: typed, variadic, isPrototype };
}

/** As in gcc: it is unsigned unless a value is negative, and no wider than `int` unless it must be. */
function enumType(scope: Scope, { tag = "", enumerators, span }: syntax.EnumType): CType {
  if (!enumerators) return findTag(scope, `enum ${tag}`) ?? illTyped(span, `enum ${tag} is not defined.`);
  const values: bigint[] = [];
  const holding = (...types: IntegerType[]) => types.find(({ ir }) => values.every((each) => holds(ir, each)));
  const define = ({ name }: syntax.Named, value: bigint, wide: IntegerType) =>
    scope.level.names.set(name, { kind: "enumerator", value, type: holds(C_INT.ir, value) ? C_INT : wide });
  for (const [i, each] of enumerators.entries()) {
    const value = outcome(() =>
      each.value ? constantOf(scope, each.value, `The value of ${each.name}`) : (values.at(-1) ?? -1n) + 1n,
    );
    if (value instanceof Abandoned) {
      for (const later of enumerators.slice(i)) bind(scope, later, { kind: "broken", problem: value.diagnostic });
      throw value;
    }
    values.push(value);
    // Until the enum is complete, gcc gives such a one the type of its expression.
    const early = outcome(() => unsupported(each.nameSpan, "an enumerator that depends on one beyond the range of int"));
    bind(
      scope,
      each,
      holds(C_INT.ir, value) ? { kind: "enumerator", value, type: C_INT } : { kind: "broken", problem: early.diagnostic },
    );
  }
  const type =
    holding(INTEGERS["unsigned int"], C_INT, C_SIZE, C_LONG) ?? illTyped(span, "No integer type holds all of this enum.");
  for (const [i, each] of enumerators.entries()) define(each, values[i], type);
  if (tag && scope.level.tags.has(`enum ${tag}`)) illTyped(span, `enum ${tag} is defined twice.`);
  if (tag) scope.level.tags.set(`enum ${tag}`, type);
  return type;
}

const findTag = ({ level }: Scope, name: string): CType | undefined => level.find(({ tags }) => tags.get(name));

function newStruct({ symbols }: Scope, name: string, span: Span): StructDefinition {
  const struct = { name: symbols.structNames.claim(name), span };
  symbols.structs.push(struct);
  return struct;
}

/** The type that the tag has in this very scope. The files of a program share those of their outermost scopes. */
export function declareTag(scope: Scope, { kind, tag = "", span }: syntax.RecordType): CType {
  const name = `${kind} ${tag}`;
  return remember(scope.level.tags, name, (): CType => {
    if (kind === "union") return { kind: "foreign", what: "unions" };
    if (scope.body) return { kind: "struct", struct: newStruct(scope, name, span) };
    return { kind: "struct", struct: shared(scope, name, span).struct };
  });
}

function shared(scope: Scope, name: string, span: Span) {
  return remember(scope.symbols.sharedStructs, name, () => ({ struct: newStruct(scope, name, span), definers: new Set() }));
}

function recordType(scope: Scope, written: syntax.RecordType, hint?: string): CType {
  const { kind, tag, fields, span } = written;
  if (!fields) return findTag(scope, `${kind} ${tag ?? ""}`) ?? declareTag(scope, written);
  if (!scope.body && !isFileScope(scope)) unsupported(span, `a ${kind} that is defined in this place`);
  const tagged = tag === undefined ? undefined : declareTag(scope, written);
  const members = fields.map((each, i) => memberOf(scope, each, i));
  const names = new Set<string>();
  for (const { name, nameSpan } of members) {
    if (names.has(name)) illTyped(nameSpan, `${name} is defined twice.`);
    names.add(name);
  }
  if (kind === "union") return { kind: "foreign", what: "unions" };
  const name = tag ? `struct ${tag}` : (hint ?? "struct");
  const known = !scope.body && (tag ?? hint) ? shared(scope, name, span) : undefined;
  const agrees = !known?.struct.members || sameMembers(known.struct.members, members);
  const struct = tagged?.kind === "struct" ? tagged.struct : known && agrees ? known.struct : newStruct(scope, name, span);
  if (struct.members && (!known || known.definers.has(scope.unit))) illTyped(span, `${name} is defined twice.`);
  if (struct.members && !agrees) illTyped(span, `Another file of this program has another ${name}. Rename one of them.`);
  known?.definers.add(scope.unit);
  struct.members ??= members;
  return { kind: "struct", struct };
}

function sameMembers(a: readonly Component[], b: readonly Component[]): boolean {
  return a.length === b.length && a.every(({ name, type }, i) => name === b[i].name && compatible(type, b[i].type));
}

const weights = new WeakMap<StructDefinition, number>();

/** How many members it has, with theirs. That may double with each struct. */
function weightOf(type: CType): number {
  if (type.kind === "array") return weightOf(type.element);
  const members = type.kind === "struct" ? type.struct.members : undefined;
  if (!members || type.kind !== "struct") return 1;
  return remember(weights, type.struct, () => members.reduce((sum, each) => sum + weightOf(each.type), 1));
}

/** What Krait does not support spoils only this member. One with no name gets a name that no text has. */
function memberOf(scope: Scope, { name, nameSpan, type: written, width }: syntax.Field, index: number): Component {
  const member = (type: CType): Component => ({ name: name || `#${index}`, nameSpan, type });
  const type = outcome(() => typeOf({ ...scope, varying: undefined }, written));
  if (type instanceof Abandoned) {
    if (type.diagnostic.code !== "unsupported") throw type;
    return member({ kind: "foreign", what: "this member", problem: type.diagnostic });
  }
  if (weightOf(type) > MAX_MEMBERS)
    return member({ kind: "foreign", what: `a member that has more than ${MAX_MEMBERS} members in all` });
  if (width) return member({ kind: "foreign", what: "bit-fields" });
  if (type.kind === "array" && !type.length) return member({ kind: "foreign", what: "flexible array members" });
  checkComplete(type, nameSpan, "A member");
  return member(ofObject(type));
}
