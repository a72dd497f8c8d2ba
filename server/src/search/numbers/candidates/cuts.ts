// The places at which an array divides into parts that a loop has treated differently.
import { integer, size, use } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { replaceVariables } from "../../../core/rewriting";
import { allExpressions } from "../../../core/traversal";
import { cellsIn, type Grid } from "../cells";
import { distinct, factsOf, isComparison, limitOn, put, rangeOf } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { type ArrayAccess, type Loop, nestOf } from "../analysis";
import type { LoopHead } from "./head";

const MOST_CUTS = [0, 11, 6, 4];

/** For one dimension. */
export function cutsOf(head: LoopHead, grid: Grid, dimension: number): Expr[] {
  const { analysis, loop } = head;
  const top = nestOf(loop).at(-1);
  const own = analysis.accesses.filter((each) => each.grid.key === grid.key);
  const near = own.filter((each) => nestOf(each.loop).at(-1) === top);
  const reach = (accesses: typeof own): Expr[] => accesses.flatMap((each) => extremes(each.indices[dimension], each.loop));
  const tested = allExpressions([loop.statement.condition]).filter(
    (each) => each.kind === "variable" && each.type.kind === "int" && head.varies(each),
  );
  const cuts = [
    integer(0),
    ...limitsOf(head, grid, dimension),
    ...reach(near.filter(({ value }) => value)),
    ...reach(near),
    ...near.flatMap((each) => testedPlaces(each, dimension).flatMap((place) => extremes(place, each.loop))),
    ...(loop.counter?.end ? [] : tested.flatMap((each) => [each, shifted(each, 1)])),
    ...reach(own).filter((each) => !head.varies(each)),
    ...(analysis.method.sequencesAreArrays || grid.whole.type.kind !== "seq" || dimension > 0 ? [] : [size(grid.whole)]),
  ];
  const usable = distinct(cuts.map((each) => shifted(each, 0))).filter((cut) => {
    const isLive = allExpressions([cut]).every(
      (each) => each.kind !== "variable" || !loop.assigned.has(each.name) || head.lookahead.live.has(each.name),
    );
    if (!isLive || !head.sees(cut) || cellsIn(cut).some((each) => each.grid.key === grid.key)) return false;
    const values = head.column(cut);
    const isOutside = head.samples.every(({ state }, row) => values[row] < -1 || values[row] > state.setting.horizon + 1);
    return !values.includes(NaN) && (values.length === 0 || !isOutside);
  });
  return head.withoutTwins(usable).slice(0, MOST_CUTS[grid.rank]);
}

/** Where the conditions that lead to an access compare its index with something. */
function testedPlaces({ guards, indices }: ArrayAccess, dimension: number): Expr[] {
  return guards.flatMap(factsOf).flatMap((each) => {
    if (!isComparison(each) || cellsIn(each).length > 0) return [];
    const form = Polynomial.of(each.left).minus(each.right).linearIn(indices[dimension]);
    return form && Math.abs(form.slope) === 1 ? [form.rest.times(-form.slope).expr] : [];
  });
}

/** The two sides of the element that an index is at, and the ends of its way through each loop around it. */
function extremes(index: Expr, innermost: Loop | undefined): Expr[] {
  let sides = [index, shifted(index, 1)];
  const found = [...sides];
  let [low, high] = [[index], [shifted(index, 1)]];
  for (const { counter, starts, locals, statement } of nestOf(innermost)) {
    for (const [name, start] of starts)
      if (name !== counter?.variable.name) found.push(...sides.map((each) => put(each, name, start)));
    if (!counter) continue;
    const { variable, step, start, end } = counter;
    found.push(
      ...sides.map((each) => put(each, variable.name, shifted(variable, -step))).filter(() => statement !== innermost?.statement),
    );
    const last = end && shifted(end, -Math.sign(step));
    const toward =
      (sign: number) =>
      (expr: Expr): Expr[] => {
        const slope = Polynomial.of(expr).linearIn(variable)?.slope ?? 1;
        if (slope === 0) return [expr];
        const value = Math.sign(slope * step) === sign ? last : start;
        return value ? [put(expr, variable.name, value)] : [];
      };
    [low, high] = [low.flatMap(toward(-1)), high.flatMap(toward(1))];
    found.push(...low, ...high);
    [low, high] = [low, high].map((ends) => ends.map((each) => replaceVariables(each, locals)));
    sides = [...low, ...high];
    found.push(...sides);
  }
  return found;
}

/** The sizes that are assumed of the array, and the ends of the ranges over which assumptions and goals speak of it. */
function limitsOf({ loop, lookahead }: LoopHead, grid: Grid, dimension: number): Expr[] {
  const name = (whole: Expr): string | undefined => (whole.kind === "variable" ? whole.name : undefined);
  return allExpressions([...loop.assumed, ...lookahead.goals]).flatMap((expr) => {
    if (isComparison(expr))
      return [
        [expr.left, expr.right],
        [expr.right, expr.left],
      ].flatMap(([side, other]) =>
        side.kind === "collection" && side.operator === "size" && dimension === 0 && name(side.args[0]) === name(grid.whole)
          ? [other]
          : [],
      );
    if (expr.kind !== "quantifier") return [];
    const places = cellsIn(expr).flatMap((each) => (each.grid.key === grid.key ? [name(each.indices[dimension])] : []));
    const variables = expr.variables.filter((each) => places.includes(each.name));
    return variables.flatMap((each) => rangeOf(expr).guards.flatMap((guard) => limitOn(guard, use(each))?.limit ?? []));
  });
}
