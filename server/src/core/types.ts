export type Type =
  | { readonly kind: "int" | "bool" | "perm" | "ref" }
  | { readonly kind: "seq" | "set" | "multiset"; readonly element: Type }
  | { readonly kind: "map"; readonly key: Type; readonly value: Type }
  /** Also back-end types: see `Domain.interpretation`. */
  | { readonly kind: "domain"; readonly name: string; readonly args: readonly Type[] }
  /** A type parameter. It occurs only inside its domain. */
  | { readonly kind: "parameter"; readonly name: string }
  /** The type of a predicate instance used as a termination measure. */
  | { readonly kind: "instance" };

/** Both are included. */
export interface Bounds {
  readonly least: bigint;
  readonly most: bigint;
}

export const INT: Type = { kind: "int" };
export const BOOL: Type = { kind: "bool" };
export const PERM: Type = { kind: "perm" };
export const REF: Type = { kind: "ref" };
export const INSTANCE: Type = { kind: "instance" };

export type TypeArguments = ReadonlyMap<string, Type>;

export function substituteType(type: Type, args: TypeArguments): Type {
  if (args.size === 0) return type;
  switch (type.kind) {
    case "parameter":
      return args.get(type.name) ?? type;
    case "seq":
    case "set":
    case "multiset":
      return { kind: type.kind, element: substituteType(type.element, args) };
    case "map":
      return { kind: "map", key: substituteType(type.key, args), value: substituteType(type.value, args) };
    case "domain":
      return { ...type, args: type.args.map((each) => substituteType(each, args)) };
    default:
      return type;
  }
}

/** The types that a type is built from. */
export function typeParts(type: Type): readonly Type[] {
  switch (type.kind) {
    case "seq":
    case "set":
    case "multiset":
      return [type.element];
    case "map":
      return [type.key, type.value];
    case "domain":
      return type.args;
    default:
      return [];
  }
}

export function typeDepth(type: Type): number {
  return 1 + Math.max(0, ...typeParts(type).map(typeDepth));
}

/** Equal for equal types, and only for those. */
export function typeKey(type: Type): string {
  const head = type.kind === "domain" ? `.${type.name}` : type.kind === "parameter" ? `'${type.name}` : type.kind;
  const parts = typeParts(type);
  return parts.length === 0 ? head : `${head}<${parts.map(typeKey).join(",")}>`;
}

export function sameType(a: Type, b: Type): boolean {
  return a === b || (a.kind === b.kind && typeKey(a) === typeKey(b));
}
