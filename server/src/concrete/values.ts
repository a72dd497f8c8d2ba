// Concrete values.
import { Rational } from "../core/rational";
import type { Cell } from "./machine";
import type { Memory } from "./versions";

/** 0 is null. Objects that the run allocates count down from -1; all others are positive. */
export interface Reference {
  readonly kind: "ref";
  readonly id: number;
}

/** Sets and multisets list their elements sorted by `show`, and maps their entries by key. */
export interface Collection {
  readonly kind: "seq" | "set" | "multiset";
  readonly elements: readonly Value[];
}

export interface Mapping {
  readonly kind: "map";
  readonly entries: readonly (readonly [Value, Value])[];
}

/** See core/memory.ts. What is not known of a block that is an input stays open until it is read. */
export interface Block {
  readonly kind: "block";
  /** The same for equal blocks, and only for those. */
  readonly key: string;
  /** That of its root. It is negative for an input. */
  readonly number: bigint;
  readonly size: Cell;
  readonly storage: Cell;
  readonly isConstant: Cell;
  /** Of a member. */
  readonly within?: { readonly element: Pointer; readonly tag: bigint };
  /** The name of its variable, or of the member of a struct that it is. */
  readonly label?: string;
}

export interface Pointer {
  readonly kind: "pointer";
  readonly block: Block;
  readonly offset: bigint;
}

export type Value =
  | { readonly kind: "int"; readonly value: bigint }
  | { readonly kind: "bool"; readonly value: boolean }
  | { readonly kind: "perm"; readonly value: Rational }
  | Reference
  | Collection
  | Mapping
  | Block
  | Pointer
  | Memory
  /** A member of a domain. Two are equal if their names are. */
  | { readonly kind: "abstract"; readonly name: string };

export const int = (value: bigint | number): Value => ({ kind: "int", value: BigInt(value) });
export const bool = (value: boolean): Value => ({ kind: "bool", value });
export const perm = (value: Rational): Value => ({ kind: "perm", value });
export const ref = (id: number): Reference => ({ kind: "ref", id });
export const NULL = ref(0);
export const pointer = (block: Block, offset: bigint): Pointer => ({ kind: "pointer", block, offset });
export const rootOf = (block: Block): Block => (block.within ? rootOf(block.within.element.block) : block);

export function collection(kind: Collection["kind"], elements: readonly Value[]): Collection {
  if (kind === "seq") return { kind, elements };
  const named = elements.map((each): [string, Value] => [show(each), each]);
  return { kind, elements: sortedByName(kind === "set" ? [...new Map(named)] : named) };
}

/** Of two entries with one key, the later counts. */
export function mapping(entries: Mapping["entries"]): Mapping {
  return { kind: "map", entries: sortedByName([...new Map(entries.map((entry) => [show(entry[0]), entry]))]) };
}

function sortedByName<Item>(named: [string, Item][]): Item[] {
  return named.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)).map(([, item]) => item);
}

/** Among values of one type, the same text for equal values and only for those. Equal memories may differ in it. */
export function show(value: Value): string {
  switch (value.kind) {
    case "int":
    case "bool":
    case "perm":
      return value.value.toString();
    case "ref":
      return value.id === 0 ? "null" : value.id > 0 ? `o${value.id}` : `new${-value.id}`;
    case "seq":
      return `[${value.elements.map(show).join(", ")}]`;
    case "set":
    case "multiset":
      return `{${value.elements.map(show).join(", ")}}`;
    case "map":
      return `{${value.entries.map((entry) => entry.map(show).join(": ")).join(", ")}}`;
    case "block":
      return value.key;
    case "pointer":
      return `${value.block.key}+${value.offset}`;
    case "memory":
      return value.name;
    case "abstract":
      return JSON.stringify(value.name);
  }
}

export function equal(a: Value, b: Value): boolean {
  return a.kind === "perm" || b.kind === "perm" ? asRational(a).compare(asRational(b)) === 0 : show(a) === show(b);
}

/** The number of the latest allocated object that the value mentions, or 0. */
export function latestAllocation(value: Value): number {
  if (value.kind === "ref") return Math.max(0, -value.id);
  const parts = value.kind === "map" ? value.entries.flat() : "elements" in value ? value.elements : [];
  return parts.reduce((latest, part) => Math.max(latest, latestAllocation(part)), 0);
}

function illTyped(value: Value, expected: string): never {
  throw new TypeError(`${show(value)} is not ${expected}`);
}

export const asInteger = (value: Value): bigint => (value.kind === "int" ? value.value : illTyped(value, "an integer"));
export const asBoolean = (value: Value): boolean => (value.kind === "bool" ? value.value : illTyped(value, "a Boolean"));
export const asRational = (value: Value): Rational => (value.kind === "perm" ? value.value : Rational.of(asInteger(value)));
export const asCollection = (value: Value): Collection => ("elements" in value ? value : illTyped(value, "a collection"));
export const asMapping = (value: Value): Mapping => (value.kind === "map" ? value : illTyped(value, "a map"));
export const asBlock = (value: Value): Block => (value.kind === "block" ? value : illTyped(value, "a block"));
export const asPointer = (value: Value): Pointer => (value.kind === "pointer" ? value : illTyped(value, "a pointer"));
export const asMemory = (value: Value): Memory => (value.kind === "memory" ? value : illTyped(value, "a memory"));
