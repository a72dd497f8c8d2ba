// Allocation, and the reads and writes of a run. Each access is checked twice over: for a permission, and for a race.
import type { Span } from "../../../src/core/span";
import { substituteType, type Type } from "../../../src/ir/types";
import { Fault, uncovered } from "./faults";
import { Fraction } from "./fraction";
import type { Frame } from "./machine";
import type { Task } from "./threads";
import { Cell, HeapArray, HeapObject, type Value } from "./values";

/** A variable and a final field need no permission, but can be raced for like any other cell. */
export interface Place {
  readonly cell: Cell;
  readonly needsPermission: boolean;
  readonly span: Span;
}

export function* read({ thread, holdings, isGhost, past }: Frame, { cell, needsPermission, span }: Place): Task<Value> {
  if (!isGhost) {
    if (needsPermission) yield;
    cell.accesses.record(thread, "read", span);
  }
  if (needsPermission && past === undefined) holdings.require({ resource: cell, amount: "read", span });
  return cell.valueAt(needsPermission ? past : undefined);
}

export function* write({ machine, thread, holdings }: Frame, { cell, needsPermission, span }: Place, value: Value): Task {
  yield;
  cell.accesses.record(thread, "write", span);
  if (needsPermission) holdings.require({ resource: cell, amount: Fraction.WRITE, span });
  cell.set(value, ++machine.time);
}

export function newObject({ machine, holdings }: Frame, type: Type): HeapObject {
  const declared = machine.classOf(type);
  const fields = new Map<string, Cell>();
  for (const field of declared.fields) {
    const cell = new Cell(field.name, machine.arbitrary(substituteType(field.type, declared.type.args, type.args)));
    fields.set(field.name, cell);
    if (!field.isFinal) holdings.add(cell);
  }
  const object = new HeapObject(type, fields);
  if (declared.run !== undefined) holdings.add(object.tokens.idle);
  return object;
}

function defaultOf({ kind }: Type): Value {
  if (kind === "int") return 0n;
  if (kind === "boolean") return false;
  return kind === "class" || kind === "array" ? null : uncovered(`new ${kind}[]`);
}

export function newArray(frame: Frame, { args: [element] }: Type, sizes: readonly bigint[], span: Span): HeapArray {
  if (sizes.some((each) => each < 0n)) throw new Fault("undefined", span, "the size is negative");
  const [size, ...further] = sizes;
  const initial = () => (further.length > 0 ? newArray(frame, element, further, span) : defaultOf(element));
  const cells = Array.from({ length: Number(size) }, (_, i) => new Cell(`element ${i}`, initial()));
  for (const cell of cells) frame.holdings.add(cell);
  frame.machine.longestArray = Math.max(frame.machine.longestArray, cells.length);
  return new HeapArray(cells);
}
