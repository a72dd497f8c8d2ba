// Candidates are made as if no location were folded away. One that reads inside a predicate needs an `unfolding` around it.
import type { Access, Expr, PredicateInstance } from "../../../core/expressions";
import { rewrite } from "../../../core/rewriting";
import { shapeOf } from "../../../trees/shapes";
import { allExpressions, conjuncts, isPure } from "../../../core/traversal";
import { truth } from "../../../trees/build";
import type { LoopHead } from "./head";

/** Under `invariant cell(c)`, `c.n == old(c.n) + i` is `unfolding cell(c) in c.n == old(unfolding cell(c) in c.n) + i`. */
export function framed({ analysis, loop }: LoopHead, candidate: Expr, others: readonly Expr[]): Expr {
  const frame = (expr: Expr, held: readonly Expr[]): Expr => {
    const instances = held.flatMap(conjuncts).filter(isInstance);
    const isHeld = ({ location }: Access) => instances.some((each) => shapeOf(each.location) === shapeOf(location));
    const plain = (root: Expr): Expr =>
      rewrite(root, (each) => {
        if (each.kind === "old")
          return each.label === undefined ? { ...each, body: frame(each.body, analysis.method.requires) } : each;
        return each.kind === "unfolding" && (instances.length === 0 || isHeld(each.access)) ? plain(each.body) : undefined;
      });
    const body = plain(expr);
    const present = rewrite(body, (each) => (each.kind === "old" ? truth(true) : undefined));
    const read = allExpressions([present]).flatMap((each) => (each.kind === "field" ? [each.field] : []));
    return instances
      .filter((access) => read.some((field) => analysis.resourcesIn([access]).has(field)))
      .reduce((inner, access) => ({ kind: "unfolding", access, body: inner, type: expr.type, span: expr.span }), body);
  };
  return isPure(candidate) && analysis.program.predicates.length > 0
    ? frame(candidate, [...loop.statement.invariants, ...others])
    : candidate;
}

export function isInstance(expr: Expr): expr is Access<PredicateInstance> {
  return expr.kind === "acc" && expr.location.kind === "predicate";
}
