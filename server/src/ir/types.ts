// The types of the IR.

type Primitive = "int" | "boolean" | "resource" | "void" | "null" | "nothing" | "frac" | "zfrac" | "rational";
type Composite = "array" | "seq" | "set" | "bag" | "map" | "option" | "either" | "tuple" | "pointer";
/** Low: the types of `core/memory.ts`. The argument of `memory` is the type of its cells. */
type Low = "block" | "memory" | "allocations";

/**
 * A `frac` is a rational in (0, 1], and a `zfrac` one in [0, 1]. `nothing` is what `None` holds. An `opaque` type
 * has values that can only be compared, and so has a type `parameter` inside its own declaration.
 * A `struct` and a `vector` are values that hold their parts, as C's structs and arrays do. Types have no qualifiers.
 */
export interface Type {
  readonly kind: Primitive | Composite | Low | "class" | "adt" | "opaque" | "parameter" | "struct" | "vector";
  readonly name: string;
  readonly args: readonly Type[];
  /** Of an `int` of the machine. Its name tells it from others with these bounds. It is unsigned if `least` is 0. */
  readonly bounds?: { readonly least: bigint; readonly most: bigint };
  /** Of a `vector`, unless it varies. */
  readonly length?: bigint;
  /** Of a class that can have supertypes: the direct ones, with its superclass first, in terms of its own type parameters. */
  readonly ancestry?: { readonly parameters: readonly Type[]; readonly parents: readonly Type[] };
  /** Of a `parameter` that stands only for classes and arrays. */
  readonly isReference?: true;
}

export const typeOf = (kind: Primitive | Composite | Low, ...args: Type[]): Type => ({ kind, name: kind, args });
export const opaque = (name: string): Type => ({ kind: "opaque", name, args: [] });
export const typeParameter = (name: string): Type => ({ kind: "parameter", name, args: [] });

export const structType = (name: string): Type => ({ kind: "struct", name, args: [] });
export const pointerTo = (pointee: Type): Type => typeOf("pointer", pointee);
export const vectorOf = (element: Type, length?: bigint): Type => ({ kind: "vector", name: "vector", args: [element], length });

/** With one bit it is C's `_Bool`. */
export function machineInteger(name: string, bits: number, isSigned: boolean): Type {
  const count = 1n << BigInt(bits);
  const least = isSigned ? -count / 2n : 0n;
  return { kind: "int", name, args: [], bounds: { least, most: least + count - 1n } };
}

export const INT: Type = typeOf("int");
export const BOOLEAN = typeOf("boolean");
export const RESOURCE = typeOf("resource");
export const RATIONAL = typeOf("rational");
export const NULL = typeOf("null");
export const VOID = typeOf("void");
export const CHAR: Type = { ...INT, name: "char" };
export const STRING: Type = { kind: "seq", name: "string", args: [CHAR] };

export function spellArguments(args: readonly Type[]): string {
  return args.length === 0 ? "" : `<${args.map(spell).join(", ")}>`;
}

export function spell({ kind, name, args, length }: Type): string {
  if (kind === "pointer") return `${spell(args[0])}*`;
  if (kind === "vector") return `${spell(args[0])}[${length ?? ""}]`;
  if (kind === "seq" && name !== kind) return name;
  return kind === "array" ? `${spell(args[0])}[]` : name + spellArguments(args);
}

export function same(a: Type, b: Type): boolean {
  return a === b || (a.kind === b.kind && a.name === b.name && a.args.every((each, i) => same(each, b.args[i])));
}

export const isFraction = ({ kind }: Type): boolean => kind === "frac" || kind === "zfrac" || kind === "rational";
export const isNumber = (type: Type): boolean => type.kind === "int" || isFraction(type);
export const isCollection = ({ kind }: Type): boolean => kind === "seq" || kind === "set" || kind === "bag" || kind === "map";

/** Arrays and objects have none of their own: the range of a location comes with the permission to it. */
export function hasRange({ kind, args }: Type): boolean {
  if (kind === "frac" || kind === "zfrac") return true;
  return kind !== "array" && kind !== "class" && kind !== "adt" && args.some(hasRange);
}

/** Of a type that fits another: whether its fractions are sure to be in the other's range. */
export function isWithin(actual: Type, wanted: Type): boolean {
  if (wanted.kind === "frac" || wanted.kind === "zfrac") return ["frac", "nothing", wanted.kind].includes(actual.kind);
  return !hasRange(wanted) || actual.args.every((each, i) => isWithin(each, wanted.args[i]));
}

/** Puts each argument in the place of the parameter at its position. */
export function substituteType(type: Type, parameters: readonly Type[], args: readonly Type[]): Type {
  if (type.kind === "parameter") return args.find((_, i) => parameters[i].name === type.name) ?? type;
  return type.args.length === 0 ? type : { ...type, args: type.args.map((each) => substituteType(each, parameters, args)) };
}

export const isReference = (type: Type): boolean => ["class", "array", "null"].includes(type.kind) || type.isReference === true;

export function parentsOf({ ancestry, args }: Type): Type[] {
  return ancestry?.parents.map((each) => substituteType(each, ancestry.parameters, args)) ?? [];
}

/** The type itself and all its supertypes, the nearest first. */
export function ancestorsOf(type: Type): Type[] {
  const found = new Map([[type.name, type]]);
  for (const each of found.values())
    for (const parent of parentsOf(each)) if (!found.has(parent.name)) found.set(parent.name, parent);
  return [...found.values()];
}

/** The type as one of the class or interface with that name, if it is one. */
export function asAncestor(type: Type, { name }: Type): Type | undefined {
  return type.kind === "class" ? ancestorsOf(type).find((each) => each.name === name) : undefined;
}

/** The class that all others extend. */
export const isRootClass = ({ ancestry }: Type): boolean => ancestry?.parents.length === 0;
