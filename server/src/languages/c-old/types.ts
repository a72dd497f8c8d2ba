// C's types, with the sizes that they have on 64-bit Linux and macOS.
import type { Expression, Parameter } from "./syntax/tree";

/** `_Bool` has one bit, and ACSL's `integer` infinitely many. */
export interface IntegerType {
  readonly kind: "integer";
  readonly name: string;
  readonly bits: number;
  readonly signed: boolean;
  readonly constant?: boolean;
}

export interface ArrayType {
  readonly kind: "array" | "pointer";
  readonly element: CType;
  readonly size?: Expression;
}

export interface FunctionType {
  readonly kind: "function";
  readonly result: CType;
  readonly parameters: readonly Parameter[];
}

/** A `foreign` type is refused where a value of it is needed, so that a prototype which nobody uses does no harm. */
export type CType =
  IntegerType | ArrayType | FunctionType | { readonly kind: "void" } | { readonly kind: "foreign"; readonly what: string };

const NAMES: Readonly<Record<number, string>> = { 8: "char", 16: "short", 32: "int", 64: "long" };

export function integerType(bits: number, signed: boolean): IntegerType {
  return { kind: "integer", name: `${signed ? "" : "unsigned "}${NAMES[bits]}`, bits, signed };
}

export const C_INT = integerType(32, true);
export const C_LONG = integerType(64, true);
export const C_SIZE = integerType(64, false);
export const C_BOOL: IntegerType = { kind: "integer", name: "_Bool", bits: 1, signed: false };
export const MATHEMATICAL: IntegerType = { kind: "integer", name: "integer", bits: Infinity, signed: true };

export function isArray(type: CType): type is ArrayType {
  return type.kind === "array" || type.kind === "pointer";
}

/** The type of an array's innermost elements. */
export function cellType(type: CType): CType {
  return isArray(type) ? cellType(type.element) : type;
}

/** Of a type with finitely many bits. */
export function limitsOf({ bits, signed }: IntegerType): { readonly least: bigint; readonly most: bigint } {
  const count = 1n << BigInt(bits);
  return signed ? { least: -count / 2n, most: count / 2n - 1n } : { least: 0n, most: count - 1n };
}

/** The bounds that Krait keeps a value within. From `int` upwards, only that an unsigned value is not negative. */
export function boundsOf(type: IntegerType): { readonly least?: bigint; readonly most?: bigint } {
  return type.bits < 32 ? limitsOf(type) : type.signed ? {} : { least: 0n };
}

export function promoted(type: IntegerType): IntegerType {
  return type.bits < 32 ? C_INT : type;
}

/** The usual arithmetic conversions. */
export function commonType(left: IntegerType, right: IntegerType): IntegerType {
  const [a, b] = [promoted(left), promoted(right)];
  return a.bits > b.bits || (a.bits === b.bits && !a.signed) ? a : b;
}

/** The type that keywords such as `unsigned long int` name together, if they do. */
export function typeOfWords(words: readonly string[]): CType | undefined {
  if (words.includes("float") || words.includes("double")) return { kind: "foreign", what: "floating-point numbers" };
  const size = words
    .filter((word) => word !== "signed" && word !== "unsigned")
    .sort()
    .join(" ");
  if (words.length === 1 && size === "void") return { kind: "void" };
  if (words.length === 1 && size === "_Bool") return C_BOOL;
  const bits = /^(int)?$/.test(size)
    ? 32
    : size === "char"
      ? 8
      : /^(int )?short$/.test(size)
        ? 16
        : /^(int )?long( long)?$/.test(size)
          ? 64
          : 0;
  return bits === 0 ? undefined : integerType(bits, !words.includes("unsigned"));
}
