// What the threads of a block say together: the separating conjunction of their assertions, over all values of the iterators.
import { mayReadHeap, scale, splitLeaves } from "../assertions";
import { at, between, binary, converted, forall, implies, use } from "../build";
import { mentions, rewrite } from "../traversal";
import type { Expr, Iterator, Variable } from "../tree";
import { RATIONAL } from "../types";
import type { Work } from "../work";
import { tidied } from "./quantifiers";

export function overAll(work: Work, iterators: readonly Iterator[], assertions: readonly Expr[]): Expr[] {
  if (iterators.length === 0) return [...assertions];
  const forAll = (leaf: Expr) => iterators.reduceRight((inner, each) => overOne(work, each, inner), leaf);
  return assertions.flatMap(splitLeaves).map((leaf) => at(leaf.span, forAll(leaf)));
}

function overOne(work: Work, { variable, from, to }: Iterator, leaf: Expr): Expr {
  // What is the same for each thread is needed as many times as there are threads.
  if (!mentions(leaf, [variable]))
    return implies(binary("lt", from, to), scale(leaf, converted(binary("sub", to, from), RATIONAL)));
  const only = leaf.kind === "binary" && leaf.operator === "implies" ? soleValue(leaf.left, variable) : undefined;
  const bound = work.names.twin(variable);
  const value = only ?? use(bound);
  const instance = rewrite(leaf, (each) => (each.kind === "variable" && each.name === variable.name ? value : undefined));
  const body = implies(between(from, value, to), instance);
  const all = only ? body : forall([bound], body);
  return all.kind === "quantifier" ? tidied(all) : all;
}

/** For a condition such as `tid == 0`, the one value that meets it. */
function soleValue(condition: Expr, variable: Variable): Expr | undefined {
  if (condition.kind !== "binary" || condition.operator !== "eq") return undefined;
  const sides = [condition.left, condition.right];
  const other = sides.find((each) => !mentions(each, [variable]) && !mayReadHeap(each));
  return sides.some((each) => each.kind === "variable" && each.name === variable.name) ? other : undefined;
}
