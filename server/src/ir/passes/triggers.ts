// Turns the marks on terms into the triggers of their quantifiers. A trigger stands at its quantifier, so it takes along the `old`
// and the values of the `let`s that lie between.
import { append } from "../../core/maps";
import { isWritten } from "../../core/origin";
import { old, unchecked } from "../build";
import { boundBy, mapChildren, mentions, substitute } from "../traversal";
import type { Expr } from "../tree";

interface Binder {
  readonly groups: Map<string, Expr[]>;
  /** Moves a term from the place at hand to the quantifier. */
  readonly lift: (term: Expr) => Expr;
}

/** A mark with no quantifier stays, for the quantifier around a use of the inline definition that it stands in. */
export function gatherTriggers(expr: Expr, binders: readonly Binder[] = []): Expr {
  const gathered = inside(expr, binders);
  if (!expr.marks || binders.length === 0) return gathered;
  const term = { ...gathered, marks: undefined };
  for (const { outward, group } of expr.marks) {
    const binder = binders.at(outward);
    if (binder) append(binder.groups, group, binder.lift(unchecked(term)));
  }
  const marks = expr.marks.filter(({ outward }) => outward >= binders.length);
  return marks.length > 0 ? { ...term, marks } : term;
}

function inside(expr: Expr, binders: readonly Binder[]): Expr {
  const through = (step: Binder["lift"]) =>
    binders.map(({ groups, lift }) => ({ groups, lift: (term: Expr) => lift(step(term)) }));
  if (expr.kind === "old")
    return {
      ...expr,
      body: gatherTriggers(
        expr.body,
        through((term) => old(term, expr.label)),
      ),
    };
  if (expr.kind === "let") {
    const value = gatherTriggers(expr.value, binders);
    const values = new Map([[expr.variable.name, unchecked(value)]]);
    return {
      ...expr,
      value,
      body: gatherTriggers(
        expr.body,
        through((term) => substitute(term, values)),
      ),
    };
  }
  // A mark counts only the quantifiers that the user can see.
  if ((expr.kind !== "quantifier" && expr.kind !== "sum") || !isWritten(expr))
    return mapChildren(expr, (child) => gatherTriggers(child, binders));

  const own: Binder = { groups: new Map(), lift: (term) => term };
  const whole = mapChildren(expr, (child) => gatherTriggers(child, [own, ...binders]));
  // The trigger of an outer quantifier cannot name these variables.
  for (const { groups } of binders) {
    for (const [group, terms] of groups) if (terms.some((term) => mentions(term, boundBy(expr)))) groups.delete(group);
  }
  return whole.kind === "quantifier" ? { ...whole, triggers: [...whole.triggers, ...own.groups.values()] } : whole;
}
