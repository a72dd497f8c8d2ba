// The terms, taken from the program's own statements, that a closed form may need beside variables and plain elements.
import { all, binary, eq, integer, not, UNPLACED, use, variable } from "../../../trees/build";
import type { Expr, Variable } from "../../../core/expressions";
import { inferred, uniqueName } from "../../../core/origin";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { sumOf } from "../../../trees/sums";
import { INT } from "../../../core/types";
import { cellsIn } from "../cells";
import type { Counter } from "../counters";
import { distinct, put } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { type Loop, nestOf } from "../analysis";
import type { LoopHead } from "./head";
import type { CellTable } from "./table";
import { viewFrom } from "./views";

const MOST_TERMS = 14;
const MOST_GUARDS = 10;

function usableIn(table: CellTable, exprs: readonly Expr[]): Expr[] {
  const names = table.variables.map(({ name }) => name);
  const isOwn = (expr: Expr): boolean =>
    cellsIn(expr).some(
      ({ grid, indices }) =>
        grid.key === table.grid.key && indices.some((each) => names.some((name) => freeNames(each).has(name))),
    );
  return distinct(exprs).filter((each) => table.head.sees(each, names) && !isOwn(each));
}

/** What an element may be computed from. Terms that the loop leaves alone come first. */
export function termsBeside(table: CellTable): Expr[] {
  const { head, grid, variables } = table;
  const { accesses } = head.analysis;
  const writes = accesses.filter((each) => each.value && each.grid.key === grid.key);
  const here = variables.map(use);
  const places = writes.flatMap((write) => {
    const { view } = viewFrom(here, write);
    return accesses
      .filter(({ loop }) => loop && loop === write.loop)
      .map(({ indices }) => indices.map((each) => shifted(view(each), 0)));
  });
  const moving = [here, ...places].filter((indices) =>
    indices.some((each) => variables.some(({ name }) => freeNames(each).has(name))),
  );
  const elements = moving.flatMap((indices) =>
    head.grids.filter(({ rank }) => rank === indices.length).map((each) => each.at(indices)),
  );
  const parts = writes.flatMap((write) =>
    write.value?.type.kind === "int" ? Polynomial.of(viewFrom(here, write).view(write.value)).atoms : [],
  );
  const tests = writes.flatMap((write) => write.guards.flatMap((each) => remainders(viewFrom(here, write).view(each))));
  const terms = usableIn(table, [...parts, ...head.scalars, ...elements, ...tests]).filter(({ kind }) => kind !== "integer");
  const steady = terms.slice(0, MOST_TERMS).filter((each) => !head.varies(each));
  return distinct([...steady, ...terms.slice(0, MOST_TERMS)]);
}

function remainders(test: Expr): Expr[] {
  const sides = test.kind === "binary" && test.left.type.kind === "int" ? [test.left, test.right] : [];
  return sides.filter((each) => each.kind === "binary" && (each.operator === "mod" || each.operator === "remainder"));
}

/** Conditions under which an element may have a form of its own. */
export function guardsFor(table: CellTable): Expr[] {
  const { head, grid, variables } = table;
  const writes = head.analysis.accesses.filter(({ value }) => value);
  const own = writes.filter((each) => each.grid.key === grid.key);
  const tests = [...own, ...writes.filter((each) => each.grid.rank === grid.rank)].flatMap((write) => {
    const { view, conditions } = viewFrom(variables.map(use), write);
    const parts = conditions.filter((each) => table.column(each).some((value) => value !== 1));
    const choice = write.value?.kind === "conditional" ? [view(write.value.condition)] : [];
    return [...(parts.length > 0 ? [all(parts)] : []), ...choice].flatMap((each) => [each, not(each)]);
  });
  return distinct([...usableIn(table, tests), ...flagsOf(head)]).slice(0, MOST_GUARDS);
}

/** The values of variables that take only two, and whether an index that starts as -1 has been set. */
export function flagsOf(head: LoopHead): Expr[] {
  const { loop, scalars, lookahead } = head;
  const isMarker = (expr: Expr): boolean =>
    loop.counter?.variable.name !== (expr.kind === "variable" && expr.name) && head.column(expr).includes(-1);
  const numbers = scalars.flatMap((each) => {
    const values = head.varies(each) ? [...new Set(head.column(each))].filter((value) => !Number.isNaN(value)) : [];
    if (values.length === 2) return values.map((value) => eq(each, Polynomial.of(value).expr));
    const start = each.kind === "variable" && loop.starts.get(each.name);
    return start && values.length > 2 && isMarker(each) ? [eq(each, start), binary("ne", each, start)] : [];
  });
  const truths = loop.scope.filter(
    ({ name, type }) => type.kind === "bool" && loop.assigned.has(name) && lookahead.live.has(name),
  );
  return [...numbers, ...truths.map(use).flatMap((each) => [each, not(each)])];
}

/** The sums that the method's loops add up: whole, and as far as some marks. Those are by default where the counters here have come. */
export function sumsAt(head: LoopHead, marks?: readonly Expr[], bound: readonly Variable[] = [], step = 1): Expr[] {
  const { analysis, loop } = head;
  // A sum can be proved with in every language, but not written down as a clause.
  if (!analysis.method.infersInvariants) return [];
  const counters = nestOf(loop).flatMap(({ counter }) => counter ?? []);
  const stops = marks?.map((variable) => ({ variable, step })) ?? counters;
  const sums = analysis.loops.flatMap((source) =>
    summandsOf(head, source).flatMap((summand) => {
      const found: Expr[] = [];
      let term = summand;
      for (const { counter } of nestOf(source)) {
        if (!counter || !freeNames(term).has(counter.variable.name)) continue;
        const range = rangeOf(counter);
        if (!range) break;
        const index = variable(uniqueName("place", 0), INT, inferred("place"));
        const sum = (from: Expr, to: Expr, of = term): Expr =>
          sumOf({ variable: index, from, to, term: put(of, counter.variable.name, use(index)) });
        for (const { variable: now, step } of stops) found.push(step > 0 ? sum(range[0], now) : sum(shifted(now, 1), range[1]));
        found.push((term = sum(...range)));
      }
      return found;
    }),
  );
  return distinct(sums)
    .filter((each) =>
      head.sees(
        each,
        bound.map(({ name }) => name),
      ),
    )
    .slice(0, MOST_TERMS);
}

function rangeOf({ start, end, step }: Counter): [Expr, Expr] | undefined {
  if (!start || !end || Math.abs(step) !== 1) return undefined;
  return step > 0 ? [start, end] : [shifted(end, 1), shifted(start, 1)];
}

/** What the loop's own statements add to something, of the arrays' elements. */
function summandsOf({ analysis }: LoopHead, source: Loop): Expr[] {
  return analysis.updates.flatMap(({ loop, guards, target, value }) => {
    const form = loop === source && value.type.kind === "int" ? Polynomial.of(value).linearIn(target) : undefined;
    if (form?.slope !== 1) return [];
    const tests = guards.filter((each) => cellsIn(each).length > 0 || guards.at(-1) === each);
    const condition = tests.length > 0 && all(tests);
    const counted: Expr[] = condition
      ? [{ kind: "conditional", type: INT, span: UNPLACED, condition, then: form.rest.expr, otherwise: integer(0) }]
      : [];
    const parts = form.rest.monomials.map(({ factors }) => new Polynomial([{ coefficient: 1, factors }]).expr);
    const moves = (expr: Expr): boolean =>
      cellsIn(expr).some(
        ({ grid, indices }) => indices.some((each) => freeNames(each).size > 0) && shapeOf(grid.at(indices)) !== shapeOf(target),
      );
    return [...parts, ...counted].filter(moves);
  });
}
