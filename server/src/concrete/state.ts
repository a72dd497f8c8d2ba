// The state of one activation. States are immutable.
import type { Variable } from "../core/expressions";
import type { Span } from "../core/span";
import type { Heap } from "./heap";
import type { Cell, Machine } from "./machine";
import { type Obstacle, type Reason, Stop } from "./outcome";
import type { Value } from "./values";

export type Store = ReadonlyMap<string, Cell>;

export interface State {
  readonly machine: Machine;
  /** Who and what is to blame if something goes wrong. */
  readonly member: string;
  readonly site: Span;
  /** Of the enclosing assertion. */
  readonly wording?: string;
  readonly store: Store;
  readonly heap: Heap;
  /** What callers and enclosing loops have set aside. It is out of reach, but it keeps its values and counts towards 1. */
  readonly aside: Heap;
  /** The heap at each label passed, and under `START` at the start of the method. */
  readonly labels: ReadonlyMap<string, Heap>;
  /** In the middle of an exhale, what is left of `heap`. `perm` sees this, while reads still see `heap`. */
  readonly remaining?: Heap;
  /** Inside the body of a function or predicate, where an expression needs only some permission, whatever amount it names. */
  readonly anyAmount?: boolean;
  /** The heap may hold more than the verifier's does, so `perm` has no reliable answer. */
  readonly generous?: boolean;
}

export const START = "";
export const LEFT_SIDE = "lhs";
/** The name in the store of a function's result. No variable can have it. */
export const RESULT = "#result";

export function storeOf(variables: readonly Pick<Variable, "name">[], values: readonly Value[]): Store {
  return new Map(variables.map(({ name }, i) => [name, { value: values[i] }]));
}

export function withCells(state: State, cells: Iterable<readonly [string, Cell]>): State {
  return { ...state, store: new Map([...state.store, ...cells]) };
}

export function bind(state: State, name: string, value: Value): State {
  return withCells(state, [[name, { value }]]);
}

export function withLabel(state: State, label: string, heap = state.heap): State {
  return { ...state, labels: new Map(state.labels).set(label, heap) };
}

/** Continues with `heap`, and keeps `frame` out of reach. */
export function setAside(state: State, frame: Heap, heap: Heap): State {
  return { ...state, heap, aside: [...frame, ...state.aside], remaining: undefined };
}

export function goWrong({ member, site, wording }: State, reason: Reason, focus: Span): never {
  throw new Stop({
    kind: "wrong",
    member,
    reason,
    span: site,
    focus,
    ...(reason === "assertion.false" && wording !== undefined && { wording }),
  });
}

export function discard(span: Span): never {
  throw new Stop({ kind: "discarded", span });
}

export function giveUp(obstacle: Obstacle, span: Span): never {
  throw new Stop({ kind: "undecided", obstacle, span });
}
