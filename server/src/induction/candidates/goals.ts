// Candidates made of what is assumed before a loop and asserted after it: the same, as far as the loop has come.
import { all, le, lt, use } from "../../core/build";
import type { Expr, Variable } from "../../core/expressions";
import { rewrite } from "../../core/rewriting";
import { shapeOf } from "../../core/shapes";
import { allExpressions, isPure } from "../../core/traversal";
import { cellsIn } from "../cells";
import { distinct, limitOn, withGuards } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import type { Site } from "./site";

/** The goal with the counter in place of its last value: first everywhere, then only in the ranges of quantifiers. */
export function atCounter({ loop: { counter } }: Site, goal: Expr): Expr[] {
  if (!counter?.end) return [];
  const { variable, end } = counter;
  const atom = Polynomial.of(end).atoms.at(0);
  const form = atom && Polynomial.of(end).linearIn(atom);
  if (!atom || form?.slope !== 1) return [];
  const value = Polynomial.of(variable).minus(form.rest).expr;
  const replace = (expr: Expr): Expr => rewrite(expr, (each) => (shapeOf(each) === shapeOf(atom) ? value : undefined));
  return distinct([replace(goal), withGuards(goal, (guards) => guards.map(replace))]).filter(
    (each) => shapeOf(each) !== shapeOf(goal),
  );
}

/** The goal for the indices below a cut, or from it on: for all its quantified variables, or for one of them. */
export function restricted(
  goal: Expr,
  side: "upper" | "lower",
  cut: Expr,
  only?: (variables: readonly Variable[]) => Variable | undefined,
): Expr {
  return withGuards(goal, (guards, variables) => {
    const chosen = variables.filter((each) => each.type.kind === "int" && (!only || only(variables) === each));
    const isBound = (guard: Expr, each: Variable): boolean => limitOn(guard, use(each))?.side === side;
    const added = chosen.map((each) => (side === "upper" ? lt(use(each), cut) : le(cut, use(each))));
    const last = guards.findLastIndex((guard) => chosen.some((each) => isBound(guard, each)));
    return [...guards.slice(0, last + 1), ...added, ...guards.slice(last + 1)];
  });
}

export function fromGoals(site: Site): Expr[] {
  const { loop, outlook } = site;
  const stated = [...outlook.goals, ...loop.assumed.filter((each) => site.varies(each) || cellsIn(each).length > 0)].filter(
    isPure,
  );
  const parts = allExpressions(outlook.goals).filter((each) => each.kind === "quantifier" && isPure(each));
  const now = loop.counter && (loop.counter.step > 0 ? loop.counter.variable : shifted(loop.counter.variable, 1));
  return distinct([...stated, ...parts])
    .filter((goal) => site.sees(goal))
    .flatMap((goal) => {
      if (site.varies(goal) && site.admits(goal)) return [goal];
      const moved = atCounter(site, goal).filter((each) => site.admits(each));
      if (!now || !allExpressions([goal]).some(({ kind }) => kind === "quantifier")) return moved;
      const halves = (["upper", "lower"] as const).flatMap((side) => {
        if (side === "upper" && moved.length > 0 && !site.varies(goal)) return [];
        const forms = distinct([
          restricted(goal, side, now, (variables) => variables.at(0)),
          restricted(goal, side, now, (variables) => variables.at(-1)),
          restricted(goal, side, now),
        ]).filter((each) => site.admits(each));
        return forms.length > 1 ? forms.slice(0, -1) : forms;
      });
      return [...moved, ...halves];
    });
}

/** The permissions that the loop needs, and what was assumed between them. They are not guesses, so none is pruned. */
export function permissionsFor(site: Site): Expr[] {
  const { loop, survey } = site;
  if (!loop.statement.invariants.every(isPure)) return [];
  let holder = loop.parent;
  while (holder?.statement.invariants.every(isPure)) holder = holder.parent;
  const held = holder ? holder.statement.invariants : loop.assumed;
  const inside = survey.expressions.filter((each) => {
    for (let around = each.loop; around; around = around.parent) if (around === loop) return true;
    return false;
  });
  const resources = (exprs: readonly Expr[]): string[] =>
    allExpressions(exprs).flatMap((each) =>
      each.kind === "field" ? [each.field] : each.kind === "predicate" ? [each.predicate] : [],
    );
  const touched = new Set(resources(inside.map(({ expr }) => expr)));
  const usesHeap = site.varies(all(inside.map(({ expr }) => expr).filter(({ kind }) => kind === "application")));
  return distinct(held).filter(
    (each) => !isPure(each) && site.sees(each) && resources([each]).some((name) => usesHeap || touched.has(name)),
  );
}
