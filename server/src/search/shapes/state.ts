// A symbolic heap (Berdine, Calcagno and O'Hearn, "Symbolic Execution with Separation Logic", APLAS 2005), and the ghost steps
// that have been taken in it.
import { mul } from "../../trees/build";
import type { Expr, PredicateInstance, Wand } from "../../core/expressions";
import type { Predicate, Statement } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions } from "../../core/traversal";
import type { Facts, Value } from "./facts";

export type Env = ReadonlyMap<string, Value>;
/** Nothing for all of it. Amounts are only compared as they are written. */
export type Amount = Expr | undefined;

export interface FieldChunk {
  readonly kind: "field";
  readonly receiver: Value;
  readonly field: string;
  readonly value: Value;
  readonly amount: Amount;
}

export interface InstanceChunk {
  readonly kind: "instance";
  readonly predicate: Predicate;
  readonly args: readonly Value[];
  readonly amount: Amount;
  /** The values inside are named after it, so that each look inside sees the same. */
  readonly id: string;
  /** What it was folded from, if that was on this path. */
  readonly contents?: readonly Chunk[];
}

export interface WandChunk {
  readonly kind: "wand";
  readonly wand: Wand;
  readonly env: Env;
}

export type Chunk = FieldChunk | InstanceChunk | WandChunk;

/** A ghost statement whose operands are still values. They get names once it is known what the other paths do at that place. */
export interface GhostStep {
  /** Equal for steps that differ only in their operands. */
  readonly key: string;
  readonly operands: readonly Value[];
  /** How the operands were written where the step was called for. */
  readonly hints: readonly Expr[];
  /** A wand must frame itself, so its operands cannot be read from fields. */
  readonly isOfWand?: true;
  /** It needs nothing, so it does no harm on the other paths. */
  readonly isFree?: boolean;
  readonly before: State;
  readonly write: (operands: readonly Expr[]) => Statement;
  /** Of a `package`. */
  readonly script?: { readonly steps: readonly GhostStep[]; readonly end: State };
}

export interface State {
  readonly store: Env;
  readonly facts: Facts;
  readonly heap: readonly Chunk[];
  /** Set aside for the assertion that is being gathered. It can still be read. */
  readonly taken: readonly Chunk[];
  /** What is held outside each of the loops around, the innermost last. */
  readonly frames: readonly (readonly Chunk[])[];
  /** Those since the last statement. */
  readonly steps: readonly GhostStep[];
}

/** This way leads to no proof. */
export class Stuck extends Error {}

export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Stuck) return undefined;
    throw error;
  }
}

export function firstOf(ways: readonly (() => State[])[]): State[] {
  for (const way of ways) {
    const states = attempt(way);
    if (states) return states;
  }
  throw new Stuck();
}

export function fieldAt({ facts }: State, chunks: readonly Chunk[], receiver: Value, field: string): FieldChunk | undefined {
  return chunks.find(
    (each): each is FieldChunk => each.kind === "field" && each.field === field && facts.same(each.receiver, receiver),
  );
}

export function instanceAt(
  { facts }: State,
  chunks: readonly Chunk[],
  name: string,
  args: readonly Value[],
): InstanceChunk | undefined {
  return chunks.find(
    (each): each is InstanceChunk => each.kind === "instance" && each.predicate.name === name && facts.allSame(each.args, args),
  );
}

export const without = (state: State, chunk: Chunk): State => ({ ...state, heap: state.heap.filter((each) => each !== chunk) });
export const assigned = (state: State, name: string, value: Value): State => ({
  ...state,
  store: new Map(state.store).set(name, value),
});
export const bound = (names: readonly { readonly name: string }[], values: readonly Value[]): Env =>
  new Map(names.map(({ name }, index) => [name, values[index]]));

function isWhole(amount: Expr): boolean {
  if (amount.kind === "binary") return amount.operator === "fraction" && shapeOf(amount.left) === shapeOf(amount.right);
  return (amount.kind === "amount" && amount.amount === "write") || (amount.kind === "integer" && amount.value === 1n);
}

export function scaled(amount: Amount, scale: Amount): Amount {
  if (!amount || isWhole(amount)) return scale;
  return scale ? mul(scale, amount) : amount;
}

export const amountKey = (amount: Amount): string => (amount ? shapeOf(amount) : "");

/** The fields that a predicate holds of one of its parameters, which is the node that an instance starts at. */
export function nodeOf({ parameters, body }: Predicate): { readonly root: number; readonly fields: Expr[] } {
  const owner = (each: Expr): number => {
    const receiver = each.kind === "acc" && each.location.kind === "field" ? each.location.receiver : undefined;
    return parameters.findIndex(({ name }) => receiver?.kind === "variable" && receiver.name === name);
  };
  const own = allExpressions(body ? [body] : []).filter((each) => owner(each) >= 0);
  const root = own.length > 0 ? owner(own[0]) : -1;
  return { root, fields: own.filter((each) => owner(each) === root) };
}

export function instancesIn(assertions: readonly Expr[]): PredicateInstance[] {
  return allExpressions(assertions).flatMap((each) =>
    each.kind === "acc" && each.location.kind === "predicate" ? [each.location] : [],
  );
}

export function isRecursive({ name, body }: Predicate): boolean {
  return instancesIn(body ? [body] : []).some(({ predicate }) => predicate === name);
}
