// Values, and the cells that hold them.
import assert from "node:assert/strict";
import type { Span } from "../../../src/core/span";
import type { Type } from "../../../src/ir/types";
import { Fault } from "./faults";
import { Fraction } from "./fraction";
import type { Holdings, Resource } from "./holdings";
import { Accesses, Clock, type Thread } from "./threads";

export type Value = bigint | boolean | null | Fraction | HeapObject | HeapArray;

/** A variable, a field or an element. It keeps its earlier values, for `\old`. */
export class Cell implements Resource {
  readonly accesses = new Accesses();
  private readonly later: { readonly time: number; readonly value: Value }[] = [];

  constructor(
    readonly name: string,
    private readonly first: Value,
  ) {}

  valueAt(time = Infinity): Value {
    const latest = this.later.findLast((each) => each.time <= time);
    return latest ? latest.value : this.first;
  }

  set(value: Value, time: number): void {
    this.later.push({ time, value });
  }
}

/** A lock, or what `atomic` takes. While it is free it has the resources of its invariant. */
export class Monitor {
  readonly clock = new Clock();
  isTaken = false;

  constructor(readonly holdings: Holdings) {}
}

export class HeapObject {
  readonly tokens = { held: { name: "held" }, idle: { name: "idle" }, running: { name: "running" } };
  /** From the `commit` on. */
  lock?: Monitor;
  /** From a `fork` to its `join`. The thread leaves its postcondition in the `estate`. */
  forked?: { readonly thread: Thread; readonly estate: Holdings };

  constructor(
    readonly type: Type,
    readonly fields: ReadonlyMap<string, Cell>,
  ) {}
}

export class HeapArray {
  constructor(readonly cells: readonly Cell[]) {}
}

export function asInteger(value: Value): bigint {
  assert.ok(typeof value === "bigint");
  return value;
}

export function asBoolean(value: Value): boolean {
  assert.ok(typeof value === "boolean");
  return value;
}

export const asFraction = (value: Value): Fraction => (value instanceof Fraction ? value : new Fraction(asInteger(value)));

export function asObject(value: Value, span: Span): HeapObject {
  if (value === null) throw new Fault("undefined", span, "the object is null");
  assert.ok(value instanceof HeapObject);
  return value;
}

export function asArray(value: Value, span: Span): HeapArray {
  if (value === null) throw new Fault("undefined", span, "the array is null");
  assert.ok(value instanceof HeapArray);
  return value;
}

export function areEqual(a: Value, b: Value): boolean {
  return a instanceof Fraction || b instanceof Fraction ? asFraction(a).minus(asFraction(b)).numerator === 0n : a === b;
}
