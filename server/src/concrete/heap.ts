// Owned memory. Values travel with the permissions to them, so a value is forgotten when its last permission is.
import type { Package } from "../core/program";
import { Rational } from "../core/rational";
import type { Cell } from "./machine";
import type { State } from "./state";
import { show, type Value } from "./values";

/** A chunk's link to the state outside a `package`, which lends it. */
export interface Loan {
  readonly lent: Rational;
  /** The least that was ever left of it, if only for the time of an `assert` or `unfolding`. */
  lowest: Rational;
  readonly outer?: Loan;
}

interface Held {
  /** The same for chunks of the same resource. */
  readonly key: string;
  /** Positive. */
  readonly amount: Rational;
  readonly loan?: Loan;
}

export interface FieldChunk extends Held {
  readonly kind: "field";
  readonly name: string;
  readonly args: readonly [receiver: Value];
  readonly cell: Cell;
}

/** `contents` is what the body took when this amount was folded. */
export interface PredicateChunk extends Held {
  readonly kind: "predicate";
  readonly name: string;
  readonly args: readonly Value[];
  readonly contents: Heap;
}

/** `contents` is the footprint. That of an inhaled wand lies outside the run, and its values are chosen as they come out. */
export interface WandChunk extends Held {
  readonly kind: "wand";
  readonly contents: Heap;
  readonly origin:
    | { readonly kind: "packaged"; readonly statement: Package; readonly state: State }
    | { readonly kind: "inhaled"; readonly cells: Map<string, Cell>; readonly allocated: number };
}

export type Chunk = FieldChunk | PredicateChunk | WandChunk;

/** A resource may have several chunks. The first are used first. */
export type Heap = readonly Chunk[];

export const fieldKey = (receiver: Value, field: string): string => `${show(receiver)}.${field}`;
export const predicateKey = (name: string, args: readonly Value[]): string => `${name}(${args.map(show).join(", ")})`;

export function fieldChunk(receiver: Value, field: string, amount: Rational, cell: Cell): FieldChunk {
  return { kind: "field", key: fieldKey(receiver, field), name: field, args: [receiver], amount, cell };
}

export function total(chunks: Heap): Rational {
  return chunks.reduce((sum, { amount }) => sum.plus(amount), Rational.ZERO);
}

export const chunksOf = (heap: Heap, key: string): Heap => heap.filter((chunk) => chunk.key === key);

export const contentsOf = (chunks: Heap): Heap => chunks.flatMap((chunk) => (chunk.kind === "field" ? [] : chunk.contents));

/** All permissions to fields, also those inside predicates and footprints. */
export function allFields(heap: Heap): FieldChunk[] {
  return heap.flatMap((chunk) => (chunk.kind === "field" ? [chunk] : allFields(chunk.contents)));
}

function resized(chunk: Chunk, amount: Rational): Chunk {
  if (chunk.kind === "field") return { ...chunk, amount };
  const factor = amount.dividedBy(chunk.amount);
  return { ...chunk, amount, contents: chunk.contents.map((each) => resized(each, each.amount.times(factor))) };
}

/** Divides a chunk into the amount, which it must have, and the rest. Either may be empty. */
export function split(chunk: Chunk, amount: Rational): { taken: Heap; rest: Heap } {
  if (amount.sign === 0) return { taken: [], rest: [chunk] };
  const left = chunk.amount.minus(amount);
  for (let loan = chunk.loan; loan; loan = loan.outer) if (left.compare(loan.lowest) < 0) loan.lowest = left;
  if (left.sign === 0) return { taken: [{ ...chunk, loan: undefined }], rest: [] };
  return { taken: [{ ...resized(chunk, amount), loan: undefined }], rest: [resized(chunk, left)] };
}

/** Fails if the heap has less than the amount. */
export function take(heap: Heap, key: string, amount: Rational): { taken: Heap; rest: Heap } | undefined {
  const [taken, rest]: Chunk[][] = [[], []];
  let missing = amount;
  for (const chunk of heap) {
    if (chunk.key !== key) {
      rest.push(chunk);
      continue;
    }
    const share = missing.compare(chunk.amount) < 0 ? missing : chunk.amount;
    const parts = split(chunk, share);
    taken.push(...parts.taken);
    rest.push(...parts.rest);
    missing = missing.minus(share);
  }
  return missing.sign === 0 ? { taken, rest } : undefined;
}

/** The new chunks come first, so that a proof script uses what it has made before it borrows. */
export function give(heap: Heap, chunks: Heap): Heap {
  const result = [...heap];
  for (const chunk of chunks) {
    const same = result.findIndex(
      (each) =>
        each.kind === "field" && chunk.kind === "field" && !each.loan && each.key === chunk.key && each.cell === chunk.cell,
    );
    if (same < 0) result.unshift(chunk);
    else result[same] = { ...chunk, amount: chunk.amount.plus(result[same].amount) };
  }
  return result;
}

/**
 * The amount of a wildcard: so far below every amount in the heap, and every gap between one and a fraction that a program
 * would write, that giving it away never causes a shortage which a smaller amount would avoid.
 */
export function wildcardAmount(heap: Heap): Rational {
  const finest = heap.reduce((most, { amount }) => (amount.denominator > most ? amount.denominator : most), 1n);
  return Rational.of(1n, finest << 24n);
}

export function showHeap(heap: Heap): string {
  const shown = heap.map((chunk) => {
    const held = `${chunk.amount.toString()} of ${chunk.kind === "wand" ? "a wand" : chunk.key}`;
    return chunk.kind === "field" ? `${held} = ${showCell(chunk.cell)}` : `${held} { ${showHeap(chunk.contents)} }`;
  });
  return shown.reverse().join(", ");
}

export const showCell = ({ value }: Cell): string => (value ? show(value) : "anything");
