// The types of C and ACSL, as gcc has them on 64-bit Linux. Unlike those of the IR, they have qualifiers and sizes.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import { Abandoned } from "../../../frontend/problems";
import type { Expr } from "../../../ir/tree";
import { BOOLEAN, INT, machineInteger, pointerTo, structType, type Type, vectorOf, VOID } from "../../../ir/types";
import { illTyped, unsupported } from "../problems";
import type { Named, WrittenType } from "../syntax/tree";

interface Qualified<Kind extends string> {
  readonly kind: Kind;
  readonly isConst?: boolean;
}

/** ACSL's `integer` is the one whose `ir` has no bounds. An enum is the type that gcc gives it. */
export type IntegerType = Qualified<"integer"> & { readonly ir: Type; readonly size: bigint; readonly rank: number };
export type PointerType = Qualified<"pointer"> & { readonly target: CType; readonly isRestrict?: boolean };
/** The length is a literal unless it varies, and is absent if the type is incomplete. The qualifiers are those of `int a[const]`. */
export type ArrayType = Qualified<"array"> & { readonly element: CType; readonly length?: Expr; readonly isRestrict?: boolean };
export type StructType = Qualified<"struct"> & { readonly struct: StructDefinition };
/** What Krait refuses wherever it is used. */
export type ForeignType = Qualified<"foreign"> & { readonly what: string; readonly size?: bigint; readonly problem?: Diagnostic };

export interface Component extends Named {
  readonly type: CType;
}

export type FunctionType = Qualified<"function"> & {
  readonly result: CType;
  /** Arrays are not yet adjusted to pointers, and a length that varies is not yet known. */
  readonly parameters: readonly (Component & { readonly written: WrittenType })[];
  readonly variadic: boolean;
  readonly isPrototype: boolean;
};

export interface StructDefinition {
  /** Unique in the program. */
  readonly name: string;
  readonly span: Span;
  members?: readonly Component[];
}

export type CType =
  Qualified<"void" | "boolean"> | IntegerType | PointerType | ArrayType | StructType | FunctionType | ForeignType;

function integerType(name: string, size: number, rank: number): IntegerType {
  const isSigned = name !== "_Bool" && !name.startsWith("unsigned");
  return { kind: "integer", ir: machineInteger(name, name === "_Bool" ? 1 : 8 * size, isSigned), size: BigInt(size), rank };
}

export const INTEGERS = {
  _Bool: integerType("_Bool", 1, 0),
  char: integerType("char", 1, 1),
  "signed char": integerType("signed char", 1, 1),
  "unsigned char": integerType("unsigned char", 1, 1),
  short: integerType("short", 2, 2),
  "unsigned short": integerType("unsigned short", 2, 2),
  int: integerType("int", 4, 3),
  "unsigned int": integerType("unsigned int", 4, 3),
  long: integerType("long", 8, 4),
  "unsigned long": integerType("unsigned long", 8, 4),
  "long long": integerType("long long", 8, 5),
  "unsigned long long": integerType("unsigned long long", 8, 5),
} as const;

export const { _Bool: C_BOOL, char: C_CHAR, int: C_INT, long: C_LONG, "unsigned long": C_SIZE } = INTEGERS;
export const MATHEMATICAL: IntegerType = { kind: "integer", ir: INT, size: 0n, rank: 6 };
export const C_VOID: CType = { kind: "void" };
export const TRUTH: CType = { kind: "boolean" };

export const pointer = (target: CType): PointerType => ({ kind: "pointer", target });
export const isUnsigned = ({ ir }: IntegerType): boolean => ir.bounds?.least === 0n;
export const promoted = (type: IntegerType): IntegerType => (type.rank < C_INT.rank ? C_INT : type);
export const holds = ({ bounds }: Type, value: bigint): boolean => !bounds || (bounds.least <= value && value <= bounds.most);

/** Whether each value of the second type is one of the first. */
export function includes(wide: Type, { bounds }: Type): boolean {
  return !wide.bounds || (!!bounds && holds(wide, bounds.least) && holds(wide, bounds.most));
}

export function wrapped(value: bigint, { bounds }: Type): bigint {
  if (!bounds) return value;
  const count = bounds.most - bounds.least + 1n;
  return ((((value - bounds.least) % count) + count) % count) + bounds.least;
}

/** The usual arithmetic conversions (C11 6.3.1.8). */
export function commonType(left: IntegerType, right: IntegerType): IntegerType {
  const [a, b] = [promoted(left), promoted(right)];
  const [low, high] = a.rank <= b.rank ? [a, b] : [b, a];
  if (isUnsigned(high) || includes(high.ir, low.ir)) return high;
  return Object.values(INTEGERS).find((each) => each.rank === high.rank && isUnsigned(each)) ?? high;
}

/** The qualifier of an array is that of its elements. */
export function constant(type: CType): CType {
  return type.kind === "array" ? { ...type, element: constant(type.element) } : { ...type, isConst: true };
}

export const isConst = (type: CType): boolean => (type.kind === "array" ? isConst(type.element) : type.isConst === true);

/** The type that a parameter really has. */
export function adjusted(type: CType): CType {
  if (type.kind === "array") return { ...pointer(type.element), isConst: type.isConst, isRestrict: type.isRestrict };
  return type.kind === "function" ? pointer(type) : type;
}

export const fixedLength = ({ length }: ArrayType): bigint | undefined => (length?.kind === "integer" ? length.value : undefined);

/** The lengths of the array, and of the arrays that its elements are. */
export function lengthsOf(type: CType): Expr[] {
  return type.kind === "array" && type.length ? [type.length, ...lengthsOf(type.element)] : [];
}

/** Whether a length varies in it, even behind a pointer. */
export function isVariablyModified(type: CType): boolean {
  if (type.kind === "pointer") return isVariablyModified(type.target);
  return type.kind === "array" && ((!!type.length && type.length.kind !== "integer") || isVariablyModified(type.element));
}

export function mapLengths(type: CType, change: (length: Expr) => Expr): CType {
  if (type.kind === "pointer") return { ...type, target: mapLengths(type.target, change) };
  if (type.kind !== "array") return type;
  return { ...type, length: type.length && change(type.length), element: mapLengths(type.element, change) };
}

/** Whether it or a part of it passes the test. Pointers are not followed. */
export function contains(type: CType, test: (part: CType) => boolean, seen = new Set<StructDefinition>()): boolean {
  if (test(type)) return true;
  if (type.kind === "array") return contains(type.element, test, seen);
  if (type.kind !== "struct" || seen.has(type.struct)) return false;
  seen.add(type.struct);
  return (type.struct.members ?? []).some((each) => contains(each.type, test, seen));
}

/** Qualifiers aside, and taking a length that varies for any. */
export function compatible(a: CType, b: CType): boolean {
  if (a.kind === "integer") return b.kind === "integer" && a.ir === b.ir;
  if (a.kind === "pointer") return b.kind === "pointer" && compatible(a.target, b.target);
  if (a.kind === "struct") return b.kind === "struct" && a.struct === b.struct;
  if (a.kind === "foreign") return b.kind === "foreign" && a.what === b.what;
  if (a.kind === "array" && b.kind === "array") {
    const [one, other] = [fixedLength(a), fixedLength(b)];
    return compatible(a.element, b.element) && (one === undefined || other === undefined || one === other);
  }
  if (a.kind !== "function" || b.kind !== "function") return a.kind === b.kind;
  if (!compatible(a.result, b.result)) return false;
  if (!a.isPrototype || !b.isPrototype) return true;
  const agree = ({ type }: Component, i: number) => compatible(adjusted(type), adjusted(b.parameters[i].type));
  return a.variadic === b.variadic && a.parameters.length === b.parameters.length && a.parameters.every(agree);
}

export function spell(type: CType): string {
  switch (type.kind) {
    case "integer":
      return type.ir.bounds ? type.ir.name : "integer";
    case "pointer":
      if (type.target.kind === "array") return spell(type.target).replace("[", " (*)[");
      return `${spell(type.target)}${type.target.kind === "pointer" ? "" : " "}*`;
    case "array":
      return spell(type.element).replace(/\[|$/, (rest) => `[${fixedLength(type) ?? ""}]${rest}`);
    case "struct":
      return type.struct.name;
    case "foreign":
      return type.what;
    default:
      return type.kind;
  }
}

export function refuseType({ what, problem }: ForeignType, span: Span): never {
  if (problem) throw new Abandoned(problem);
  return unsupported(span, what);
}

/** The IR leaves out a member of any other type, which therefore nothing may name. */
export function isSupported(type: CType): boolean {
  if (type.kind === "pointer") return type.target.kind === "struct" || isSupported(type.target);
  if (type.kind === "array") return !!type.length && isSupported(type.element);
  if (type.kind === "struct") return type.struct.members?.some((each) => isSupported(each.type)) ?? false;
  return type.kind !== "foreign" && type.kind !== "function";
}

export function membersOf({ struct }: StructType, span: Span): readonly Component[] {
  return struct.members ?? illTyped(span, `${struct.name} is declared, but not defined.`);
}

export function irType(type: CType, span: Span): Type {
  switch (type.kind) {
    case "void":
      return VOID;
    case "boolean":
      return BOOLEAN;
    case "integer":
      return type.ir;
    case "pointer":
      return pointerTo(type.target.kind === "struct" ? structType(type.target.struct.name) : irType(type.target, span));
    case "array":
      if (!type.length) unsupported(span, "an array whose length is not declared");
      return vectorOf(irType(type.element, span), fixedLength(type));
    case "struct":
      if (isSupported(type)) return structType(type.struct.name);
      for (const each of membersOf(type, span)) irType(each.type, span);
      return unsupported(span, "a struct with no members");
    case "function":
      return unsupported(span, "pointers to functions");
    case "foreign":
      return refuseType(type, span);
  }
}

interface Layout {
  readonly size: bigint;
  readonly alignment: bigint;
}

const layouts = new WeakMap<StructDefinition, Layout>();
const aligned = (offset: bigint, alignment: bigint): bigint => ((offset + alignment - 1n) / alignment) * alignment;

/** In bytes. Of an array whose length varies, the size is that of the innermost elements. */
export function layoutOf(type: CType, span: Span): Layout {
  if (type.kind === "pointer") return { size: 8n, alignment: 8n };
  if ((type.kind === "integer" || type.kind === "foreign") && type.size) return { size: type.size, alignment: type.size };
  if (type.kind === "foreign") refuseType(type, span);
  if (type.kind === "array" && type.length) {
    const { size, alignment } = layoutOf(type.element, span);
    return { size: size * (fixedLength(type) ?? 1n), alignment };
  }
  if (type.kind !== "struct") return illTyped(span, `The type ${spell(type)} has no size.`);
  const known = layouts.get(type.struct);
  if (known) return known;
  let [end, alignment] = [0n, 1n];
  for (const member of membersOf(type, span)) {
    const own = layoutOf(member.type, span);
    end = aligned(end, own.alignment) + own.size;
    if (own.alignment > alignment) alignment = own.alignment;
  }
  const layout = { size: aligned(end, alignment), alignment };
  layouts.set(type.struct, layout);
  return layout;
}
