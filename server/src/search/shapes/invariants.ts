// The invariant of a loop over linked structures, and how it is established in symbolic heaps.
import { all, eq, given, ne, NULL, use } from "../../trees/build";
import type { Access, Expr, FieldAccess, PredicateInstance, Variable, Wand } from "../../core/expressions";
import type { While } from "../../core/program";
import { freeNames } from "../../trees/shapes";
import { allExpressions } from "../../core/traversal";
import type { Value } from "./facts";
import type { Gatherer } from "./gather";
import { assigned, attempt, firstOf, type State, Stuck } from "./state";
import { type Assignment, assignment } from "./variables";

export interface Cursor {
  readonly variable: Variable;
  /** Absent for a node of no predicate. */
  readonly instance?: Access<PredicateInstance>;
  /** Present if it is open. */
  readonly fields?: readonly Access<FieldAccess>[];
  /** It owns something only if it is not null. */
  readonly isGuarded: boolean;
  /** A ghost variable for an argument that the program has no name for, such as the node before in a doubly linked list. */
  readonly witness?: Variable;
  /** The loop's own invariants hold its instance. */
  readonly isGiven?: boolean;
}

/** What a cursor has passed. */
export interface Passed {
  readonly cursor: Cursor;
  readonly wand: Wand;
  readonly guards: readonly Expr[];
}

/** The invariant says that the variable equals the value, unless it has a weaker `claim`. */
export interface Carried extends Assignment {
  readonly claim?: Expr;
}

/** In the order in which they are gathered. All but the cursors may be dropped. */
export interface Invariant {
  readonly cursors: readonly Cursor[];
  /** The instances below open nodes. */
  readonly children: readonly Expr[];
  readonly facts: readonly Expr[];
  readonly passed: readonly Passed[];
  /** Ghost variables that are assigned before the loop and at the end of its body. */
  readonly carried: readonly Carried[];
  /** Those that are assigned only before the loop. */
  readonly starts: readonly Assignment[];
}

export type Invariants = ReadonlyMap<While, Invariant>;

export const guardsOf = ({ variable, isGuarded }: Cursor): Expr[] => (isGuarded ? [ne(use(variable), NULL)] : []);
export const ownedBy = (cursor: Cursor): Expr =>
  given(guardsOf(cursor), all(cursor.fields ?? (cursor.instance ? [cursor.instance] : [])));
export const wandOf = ({ wand, guards }: Passed): Expr => given(guards, wand);

/** As they are written, the wands last. */
export function clausesOf({ cursors, children, facts, passed, carried }: Invariant): Expr[] {
  const readsHeap = (fact: Expr): boolean => allExpressions([fact]).some(({ kind }) => kind === "field");
  return [
    ...facts.filter((each) => !readsHeap(each)),
    ...cursors.filter(({ isGiven }) => !isGiven).map(ownedBy),
    ...children,
    ...facts.filter(readsHeap),
    ...carried.map(({ target, value, claim }) => claim ?? eq(use(target), value)),
    ...passed.map(wandOf),
  ];
}

/** The states with the invariant given away, as far as it holds; and the parts of it that do. */
export function establish(
  gatherer: Gatherer,
  loop: While,
  invariant: Invariant,
  start: readonly State[],
  isEntry: boolean,
): { readonly states: State[]; readonly holding: Invariant } {
  let states = [...start];
  const gathers = (clause: Expr): boolean => {
    const next = attempt(() => states.flatMap((each) => gatherer.gather(each, clause, each.store)));
    states = next ?? states;
    return next !== undefined;
  };
  if (!loop.invariants.every(gathers)) throw new Stuck();
  for (const cursor of invariant.cursors.filter(({ isGiven }) => !isGiven))
    states = states.flatMap((each) => gatherCursor(gatherer, each, cursor));
  const children = invariant.children.filter(gathers);
  const facts = invariant.facts.filter((fact) =>
    states.every((each) => gatherer.assume(each, fact, each.store, false).length === 0),
  );
  // Where a cursor has not moved, its wand and the ghost variables in that stay as they are.
  const stays = (state: State, { target }: Assignment): boolean =>
    invariant.passed.some(
      (each) =>
        freeNames(each.wand).has(target.name) &&
        attempt(() => gatherer.gather(state, each.wand, state.store))?.every(({ steps }) => steps === state.steps),
    );
  for (const each of [...invariant.carried, ...(isEntry ? invariant.starts : [])])
    states = states.map((state) => (!isEntry && stays(state, each) ? state : assign(gatherer, state, each)));
  const passed = invariant.passed.filter((each) => gathers(wandOf(each)));
  return { states: states.map((each) => ({ ...each, taken: [] })), holding: { ...invariant, children, facts, passed } };
}

/** A witness first gets the value with which the instance is held, or can be folded. */
export function gatherCursor(gatherer: Gatherer, before: State, cursor: Cursor): State[] {
  const { variable, instance, witness } = cursor;
  if (!witness || !instance) return gatherer.gather(before, ownedBy(cursor), before.store);
  const node = gatherer.value(before, use(variable), before.store);
  const isNode = (value: Value): boolean => before.facts.same(value, node);
  const index = instance.location.args.findIndex((each) => each.kind === "variable" && each.name === witness.name);
  const values = before.heap.flatMap((chunk) => {
    if (chunk.kind === "field") return isNode(chunk.receiver) ? [chunk.value] : [];
    const isIt = chunk.kind === "instance" && chunk.predicate.name === instance.location.predicate;
    return isIt && gatherer.rootsOf(chunk.predicate, chunk.args).some(isNode) ? [chunk.args[index]] : [];
  });
  const write = ([value]: readonly Expr[]) => assignment({ target: witness, value });
  return firstOf(
    [...values, "null"].map((value) => () => {
      const steps =
        before.store.get(witness.name) === value ? [] : [{ key: witness.name, operands: [value], hints: [], before, write }];
      const state = { ...assigned(before, witness.name, value), steps: [...before.steps, ...steps] };
      return gatherer.gather(state, ownedBy(cursor), state.store);
    }),
  );
}

function assign(gatherer: Gatherer, before: State, { target, value }: Assignment): State {
  const step = { key: target.name, operands: [], hints: [], before, write: () => assignment({ target, value }) };
  const known = value.kind === "variable" ? gatherer.value(before, value, before.store) : gatherer.fresh();
  return { ...assigned(before, target.name, known), steps: [...before.steps, step] };
}

export const sizeOf = ({ children, facts, passed }: Invariant): number => children.length + facts.length + passed.length;

/** The invariant less one part, for each that may be dropped, the least plain first. */
export function omissions({ children, facts, passed, cursors }: Invariant): ((invariant: Invariant) => Invariant)[] {
  const less = <Part>(parts: readonly Part[], part: Part): Part[] => parts.filter((each) => each !== part);
  return [
    ...passed.map((part) => (each: Invariant) => ({ ...each, passed: less(each.passed, part) })),
    ...facts.toReversed().map((part) => (each: Invariant) => ({ ...each, facts: less(each.facts, part) })),
    ...children.map((part) => (each: Invariant) => ({ ...each, children: less(each.children, part) })),
    ...cursors
      .filter(({ fields, isGiven }) => !fields && !isGiven)
      .map((part) => (each: Invariant) => ({ ...each, cursors: less(each.cursors, part) })),
  ];
}
