// Establishes an invariant in symbolic heaps, and assumes it.
import { eq, use } from "../../core/build";
import type { Expr } from "../../core/expressions";
import type { While } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import { type Invariant, ownedBy, wandOf } from "./cursors";
import type { Gatherer } from "./gather";
import { assigned, attempt, type State, Stuck } from "./state";
import { type Assignment, assignment } from "./variables";

/** As they are written, the wands last. */
export function clausesOf({ cursors, children, facts, passed, carried }: Invariant): Expr[] {
  const readsHeap = (fact: Expr): boolean => allExpressions([fact]).some(({ kind }) => kind === "field");
  return [
    ...facts.filter((each) => !readsHeap(each)),
    ...cursors.map(ownedBy),
    ...children,
    ...facts.filter(readsHeap),
    ...carried.map(({ target, value }) => eq(use(target), value)),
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
  if (![...loop.invariants, ...invariant.cursors.map(ownedBy)].every(gathers)) throw new Stuck();
  const children = invariant.children.filter(gathers);
  const facts = invariant.facts.filter((fact) =>
    states.every((each) => gatherer.assume(each, fact, each.store, false).length === 0),
  );
  for (const each of [...invariant.carried, ...(isEntry ? invariant.starts : [])])
    states = states.map((state) => assign(gatherer, state, each));
  const passed = invariant.passed.filter((each) => gathers(wandOf(each)));
  return { states: states.map((each) => ({ ...each, taken: [] })), holding: { ...invariant, children, facts, passed } };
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
      .filter(({ fields }) => !fields)
      .map((part) => (each: Invariant) => ({ ...each, cursors: less(each.cursors, part) })),
  ];
}
