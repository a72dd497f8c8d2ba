// The shape of a symbolic heap: one table for each field, predicate and shape of wand.
import { withEntry, withoutEntry } from "../../core/paged-map";
import type { Sort, Term, Trigger, Variable } from "../../logic/term";
import type { Stores } from "../../logic/theories/stores";

/** All locations of one field, all instances of one predicate, or all wands of one shape. */
export interface Family {
  readonly kind: "field" | "predicate" | "wand";
  readonly name: string;
  readonly keys: readonly Sort[];
  readonly value: Sort;
  readonly stores: Stores;
}

/** The locations `args`, for all values of the variables that meet the condition. */
export interface Range {
  readonly variables: readonly Variable[];
  readonly condition: Term;
  readonly triggers: readonly Trigger[];
  /** What was learnt of the variables while the range was evaluated. */
  readonly facts: Term;
}

/** An amount of permission to one location or, with a range, to each of many. */
export interface Share {
  readonly family: Family;
  readonly args: readonly Term[];
  readonly amount: Term;
  readonly range?: Range;
}

/** One location with its value, which means something only if the amount is positive. */
export interface Chunk {
  readonly args: readonly Term[];
  readonly amount: Term;
  readonly value: Term;
}

export interface Part extends Share {
  /** Nothing has been subtracted from the table since it came, so all of it is really there. */
  readonly intact: boolean;
  /** A subtraction that the solver has not yet been asked to cancel. */
  readonly untidy?: boolean;
}

export interface Chunks {
  readonly kind: "chunks";
  readonly chunks: readonly Chunk[];
}

/** For quantified permissions: the amount at a location is the sum of the parts, some of them negative. */
export interface Total {
  readonly kind: "total";
  readonly parts: readonly Part[];
  /** The values, which mean something only where the amount is positive. */
  readonly store: Term;
  /** Nothing is known of the store where the amount is zero, so it can stand for the values of new locations too. */
  readonly open: boolean;
}

export type Table = Chunks | Total;
export type Heap = ReadonlyMap<Family, Table>;

export const EMPTY_HEAP: Heap = new Map();
const EMPTY_TABLE: Chunks = { kind: "chunks", chunks: [] };

export function tableOf(heap: Heap, family: Family): Table {
  return heap.get(family) ?? EMPTY_TABLE;
}

export function isEmpty(table: Table): boolean {
  return (table.kind === "chunks" ? table.chunks : table.parts).length === 0;
}

export function withTable(heap: Heap, family: Family, table: Table): Heap {
  return isEmpty(table) ? withoutEntry(heap, family) : withEntry(heap, family, table);
}

/** For a heap from which execution goes on twice: an open store would give a new location the same value both times. */
export function closed(heap: Heap): Heap {
  return new Map([...heap].map(([family, table]) => [family, table.kind === "total" ? { ...table, open: false } : table]));
}

/** Is told what must hold for an operation to be allowed. */
export type Demand = (goal: Term) => void;

/** The values that come with new permission: one value, a store of them, or none, for arbitrary ones. */
export type Contents =
  { readonly value: Term; readonly store?: undefined } | { readonly store: Term; readonly value?: undefined } | undefined;

/**
 * How much follows from holding permissions. `exact`: amounts are real, so they add up to at most one for a field.
 * `reading`: amounts are only zero or positive. `silent`: nothing is recorded.
 */
export type Strength = "exact" | "reading" | "silent";
