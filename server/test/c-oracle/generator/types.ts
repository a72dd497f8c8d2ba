// C's types, with what the generator promises of the pointers that it makes.
import type { Dice } from "../../soundness/dice";

export interface Range {
  readonly least: bigint;
  readonly most: bigint;
}

export interface Integer extends Range {
  readonly kind: "integer";
  readonly name: string;
  /** The ending of SV-COMP's function that returns any value of it. */
  readonly nondet?: string;
}

export interface Struct {
  readonly kind: "struct";
  readonly name: string;
  readonly members: readonly { readonly name: string; readonly type: Type }[];
}

export interface Vector {
  readonly kind: "array";
  readonly element: Type;
  readonly length: number;
}

export interface Pointer {
  readonly kind: "pointer";
  readonly target: Type;
  /** So many elements from it on are valid. */
  readonly reach: number;
  /** It leads to an object of this level or a lower one, which lives longer. */
  readonly level: number;
  /** It leads to no member and no row, so the sanitizer sees an access past the end. */
  readonly isWhole?: boolean;
  readonly isConst?: boolean;
  readonly mayBeNull?: boolean;
}

export type Type = Integer | Struct | Vector | Pointer;

/** Of globals; of the outermost locals of the entry function; and of what the caller of another function passes. */
export const LEVEL = { global: 0, entry: 1, argument: 2 };

function integer(name: string, bits: bigint, isSigned: boolean, nondet?: string): Integer {
  const least = isSigned ? -(2n ** (bits - 1n)) : 0n;
  return { kind: "integer", name, least, most: least + 2n ** bits - 1n, nondet };
}

export const INT = integer("int", 32n, true, "int");
export const INTEGERS: readonly Integer[] = [
  ...[INT, INT, INT, integer("unsigned", 32n, false, "uint"), integer("uint32_t", 32n, false)],
  ...[integer("_Bool", 1n, false, "bool"), integer("char", 8n, true, "char"), integer("signed char", 8n, true)],
  ...[integer("unsigned char", 8n, false, "uchar"), integer("short", 16n, true, "short")],
  ...[integer("unsigned short", 16n, false, "ushort"), integer("long", 64n, true, "long"), integer("long long", 64n, true)],
  ...[integer("unsigned long", 64n, false, "ulong"), integer("unsigned long long", 64n, false), integer("size_t", 64n, false)],
];

/** gcc makes it unsigned unless a constant is negative. */
export const enumeration = (name: string, isSigned: boolean): Integer => integer(name, 32n, isSigned);

export const array = (element: Type, length: number): Vector => ({ kind: "array", element, length });

export function declarator(type: Type, name: string): string {
  if (type.kind === "array") return declarator(type.element, `${name}[${type.length}]`);
  if (type.kind !== "pointer") return `${type.name} ${name}`.trim();
  return `${type.isConst ? "const " : ""}${declarator(type.target, type.target.kind === "array" ? `(*${name})` : `*${name}`)}`;
}

export function hasPointers(type: Type): boolean {
  if (type.kind === "struct") return type.members.some((each) => hasPointers(each.type));
  return type.kind === "array" ? hasPointers(type.element) : type.kind === "pointer";
}

export interface Cell {
  readonly text: string;
  readonly type: Integer;
}

/** The integers in an object, and in what its pointers are sure to lead to. */
export function cellsOf(text: string, type: Type): Cell[] {
  if (type.kind === "integer") return [{ text, type }];
  if (type.kind === "struct") return type.members.flatMap((each) => cellsOf(`${text}.${each.name}`, each.type));
  const [element, count] = type.kind === "array" ? [type.element, type.length] : [type.target, type.mayBeNull ? 0 : type.reach];
  return Array.from({ length: count }, (_, i) => cellsOf(`${text}[${i}]`, element)).flat();
}

/** Mostly near zero or an end, so that two values are often equal. */
export function sample(dice: Dice, { least, most }: Range): bigint {
  const near = BigInt(dice.below(4));
  if (most - least < 8n) return least + BigInt(dice.below(Number(most - least) + 1));
  const value = dice.pick([near, near, -near, 5n * near + 4n, least + near, most - near]);
  return least <= value && value <= most ? value : least + near;
}

/** What a precondition allows a cell to hold. With any value of a signed type, most arithmetic would overflow. */
export const usualRange = (type: Integer): Range => (type.least < -(2n ** 16n) ? { least: -99n, most: 99n } : type);
