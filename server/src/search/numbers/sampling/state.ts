// The state of a sample run: a quick, rough run on small numbers. A sample run only suggests things, so it may ignore amounts and ghost code.
import type { Assumption } from "../../../core/assumptions";
import type { Expr, Variable } from "../../../core/expressions";

/** A reference, or a value of a domain, is a name. */
export type SampleValue = number | boolean | string | readonly SampleValue[];
export type SampleHeap = Map<string, SampleValue>;

export interface Definition {
  readonly parameters: readonly Variable[];
  readonly body: Expr;
}

/** What all the states of one run share. */
export interface SharedState {
  /** Of functions, predicates, and the domain functions that an axiom defines. */
  readonly definitions: ReadonlyMap<string, Definition>;
  /** Small stand-ins for the large constants that bound loops. */
  readonly literals: ReadonlyMap<bigint, number>;
  readonly labels: Map<string | undefined, SampleHeap>;
  /** The values of integer functions that have no definition. */
  readonly tables: Map<string, number>;
  readonly assume: readonly Assumption[];
  readonly pickSize: () => number;
  /** No array is longer, so quantifiers look no further. */
  horizon: number;
  /** How many applications the latest outermost one has led to. */
  calls: number;
}

export interface SampleState {
  readonly store: Map<string, SampleValue>;
  readonly heap: SampleHeap;
  readonly setting: SharedState;
  readonly onRead?: (name: string) => void;
}

/** Evaluation cannot go on. The instances are made once, since they are thrown very often. */
export class Stuck extends Error {
  /** An index is out of range, a location is not held, or a divisor is zero. */
  static readonly UNDEFINED = new Stuck();
  /** A sample run cannot compute it. */
  static readonly UNKNOWN = new Stuck();
  /** An assumption is false, or the run is too long. */
  static readonly ABANDONED = new Stuck();
}

export function attempt<Result>(work: () => Result): Result | Stuck {
  try {
    return work();
  } catch (error) {
    if (error instanceof Stuck) return error;
    throw error;
  }
}

export function snapshot({ store, heap, setting }: SampleState): SampleState {
  return { store: new Map(store), heap: heap.size > 0 ? new Map(heap) : NO_HEAP, setting };
}

const NO_HEAP: SampleHeap = new Map();

export function asNumber(value: SampleValue): number {
  if (typeof value !== "number") throw Stuck.UNKNOWN;
  return value;
}

export function asList(value: SampleValue): readonly SampleValue[] {
  if (typeof value !== "object") throw Stuck.UNKNOWN;
  return value;
}

export function nameOf(value: SampleValue): string {
  return typeof value === "object" ? `[${value.map(nameOf).join()}]` : String(value);
}

/** Repeatable random numbers. */
export class Prng {
  constructor(private state: number) {}

  /** From `low` to `high`, both included. */
  between(low: number, high: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    const mixed = Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d);
    return low + (((mixed ^ (mixed >>> 13)) >>> 0) % (high - low + 1));
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1;
  }
}
