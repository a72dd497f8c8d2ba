// What "the same" means for the memories of a language with pointers: in a proof, and between two runs.
import { isOfMemory, NOWHERE } from "../../concrete/blocks";
import type { Cell } from "../../concrete/machine";
import { pointerView } from "../../concrete/pointer-views";
import { type Block, equal, rootOf, type Value } from "../../concrete/values";
import type { Memory } from "../../concrete/versions";
import { eq, forall, use, variable } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { STORAGE } from "../../core/memory";
import { uniqueName } from "../../core/origin";
import type { Program } from "../../core/program";
import { allExpressions } from "../../core/traversal";
import type { NamedValue } from "../../results/comparison";

/** Two memories agree if all their cells do. */
export function sameValue({ domains }: Program, a: Variable, b: Variable): Expr {
  const { type } = a;
  const axioms = domains.find(({ name }) => type.kind === "domain" && name === type.name)?.axioms ?? [];
  const load = allExpressions(axioms.map(({ body }) => body))
    .filter((each) => each.kind === "domainApplication")
    .find(({ memory }) => memory === "load");
  if (!load) return eq(use(a), use(b));
  const place = load.args.slice(1).map((each, i) => variable(uniqueName("place", i), each.type));
  const [first, second] = [a, b].map((each): Expr => ({ ...load, args: [each, ...place].map(use) }));
  return forall(place, eq(first, second), [first], [second]);
}

/** Each run numbers the blocks that it makes in its own way, so those cannot be compared. */
function isCommon(block: Block): boolean {
  const root = rootOf(block);
  const storage = root.storage.value;
  return root === NOWHERE || root.number < 0n || (storage?.kind === "int" && storage.value === STORAGE.static);
}

export const isComparable = (value: Value): boolean =>
  value.kind === "seq"
    ? value.elements.every(isComparable)
    : value.kind === "pointer"
      ? isCommon(value.block)
      : value.kind !== "memory";

/** Whether a cell that both runs know has another value in each. */
export function differ(a: Memory, b: Memory, read: (cell: Cell) => Value | undefined): boolean {
  return [...a.places(), ...b.places()].some((place) => {
    const values =
      isCommon(place.block) && a.at(place) !== b.at(place) ? [a, b].flatMap((each) => read(each.at(place)) ?? []) : [];
    return values.length === 2 && values.every(isComparable) && !equal(values[0], values[1]);
  });
}

export const hasPointers = (variables: readonly Variable[]): boolean => variables.some(({ type }) => isOfMemory(type));

/** With what the pointers lead to. */
export function inTermsOfPointers(values: readonly { readonly name: string; readonly value: Value }[]): NamedValue[] {
  const memories = values.flatMap(({ value }) => (value.kind === "memory" ? value : []));
  return pointerView(
    values.filter(({ value }) => value.kind !== "memory"),
    memories,
  ).map(({ name, text }) => ({ name, value: text }));
}
