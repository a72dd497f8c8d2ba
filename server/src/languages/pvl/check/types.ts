// The types of PVL, and which values fit where.
import type { Expr } from "../../../core/expressions";

type Primitive = "int" | "boolean" | "resource" | "void" | "null" | "nothing" | "frac" | "zfrac" | "rational";
type Composite = "array" | "seq" | "set" | "bag" | "map" | "option" | "either" | "tuple";

/** Nothing is known of an `opaque` type: it is a type parameter, or `string`. `nothing` is what `None` holds. */
export interface PvlType {
  readonly kind: Primitive | Composite | "class" | "adt" | "opaque";
  readonly name: string;
  readonly args: readonly PvlType[];
}

/** An expression in its core form, with the type that it has in PVL. */
export interface Value {
  readonly expr: Expr;
  readonly type: PvlType;
}

export const typeOf = (kind: Primitive | Composite, ...args: PvlType[]): PvlType => ({ kind, name: kind, args });
export const opaque = (name: string): PvlType => ({ kind: "opaque", name, args: [] });

export const INTEGER = typeOf("int");
export const BOOLEAN = typeOf("boolean");
export const RESOURCE = typeOf("resource");
export const RATIONAL = typeOf("rational");
export const VOID = typeOf("void");

export function spellArguments(args: readonly PvlType[]): string {
  return args.length === 0 ? "" : `<${args.map(spell).join(", ")}>`;
}

export function spell({ kind, name, args }: PvlType): string {
  return kind === "array" ? `${spell(args[0])}[]` : name + spellArguments(args);
}

/** Whether these stand for type parameters, of which nothing is known: not even that two are the same. */
export function arePlaceholders(types: readonly PvlType[]): boolean {
  const names = new Set(types.map(({ name }) => name));
  return (
    types.every(({ kind }) => kind === "opaque") && names.size === types.length && !names.has("string") && !names.has("char")
  );
}

export const same = (a: PvlType, b: PvlType): boolean => spell(a) === spell(b);
export const isFraction = ({ kind }: PvlType): boolean => kind === "frac" || kind === "zfrac" || kind === "rational";
export const isNumber = (type: PvlType): boolean => type.kind === "int" || isFraction(type);

export function fits(actual: PvlType, wanted: PvlType): boolean {
  if (same(actual, wanted)) return true;
  if (isFraction(wanted)) return isNumber(actual);
  if (actual.kind === "null") return wanted.kind === "class" || wanted.kind === "array";
  if (actual.kind === "boolean") return wanted.kind === "resource";
  if (actual.kind === wanted.kind && ["seq", "set", "bag"].includes(actual.kind)) {
    // These elements are the same in core, so the collection needs no conversion.
    const [element] = actual.args;
    return (element.kind === "null" || isFraction(element)) && fits(element, wanted.args[0]);
  }
  const isSum = actual.kind === wanted.kind && (actual.kind === "option" || actual.kind === "either");
  return isSum && actual.args.every((each, i) => each.kind === "nothing" || fits(each, wanted.args[i]));
}

/** Of a type that fits another: whether its fractions are sure to be in the other's range. */
export function isWithin(actual: PvlType, wanted: PvlType): boolean {
  if (wanted.kind === "frac" || wanted.kind === "zfrac") return ["frac", "nothing", wanted.kind].includes(actual.kind);
  return actual.args.every((each, i) => isWithin(each, wanted.args[i]));
}

/** The type that both fit. */
export function common(a: PvlType, b: PvlType): PvlType | undefined {
  if (isNumber(a) && isNumber(b)) return same(a, b) ? a : RATIONAL;
  if (fits(a, b) && (isWithin(a, b) || !fits(b, a))) return b;
  return fits(b, a) ? a : undefined;
}

/** Binds those of the type parameters in the pattern that are still open to the matching parts of the actual type. */
export function infer(pattern: PvlType, actual: PvlType, found: Map<PvlType, PvlType | undefined>): void {
  if (actual.kind === "null" || actual.kind === "nothing") return;
  if (found.has(pattern)) found.set(pattern, found.get(pattern) ?? actual);
  else if (pattern.name === actual.name && pattern.args.length === actual.args.length) {
    for (const [i, each] of pattern.args.entries()) infer(each, actual.args[i], found);
  }
}
