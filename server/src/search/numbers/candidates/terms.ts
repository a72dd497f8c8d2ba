// The terms, taken from the program's own statements, that a closed form may need beside variables and plain elements.
import { all, binary, eq, integer, mod, not, UNPLACED, use, variable } from "../../../core/build";
import type { Expr, Variable } from "../../../core/expressions";
import { inferred, uniqueName } from "../../../core/origin";
import { replaceVariables } from "../../../core/rewriting";
import { freeNames, shapeOf } from "../../../core/shapes";
import { sumOf } from "../../../trees/sums";
import { allStatements } from "../../../core/traversal";
import { INT } from "../../../core/types";
import { assignmentOf, cellsIn } from "../cells";
import type { Counter } from "../counters";
import { distinct, put } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { type ArrayAccess, type Loop, nestOf } from "../analysis";
import type { LoopHead } from "./head";
import type { CellTable } from "./table";

const MOST_TERMS = 14;
const MOST_GUARDS = 10;

/** Says of an element what an access's loops say of their counters: `a[i + 1]` is at `k` where `i` is `k - 1`. */
function viewFrom(
  { variables }: CellTable,
  { indices, loop }: ArrayAccess,
): { readonly view: (expr: Expr) => Expr; readonly strides: Expr[] } {
  const values = new Map<string, Expr>();
  const strides: Expr[] = [];
  const unified = (expr: Expr): Expr => nestOf(loop).reduce((sofar, { companions }) => replaceVariables(sofar, companions), expr);
  for (const [at, index] of indices.map(unified).entries()) {
    for (const { counter } of nestOf(loop)) {
      const form = counter && Polynomial.of(index).linearIn(counter.variable);
      if (!form?.slope || !counter || values.has(counter.variable.name)) continue;
      const distance = Polynomial.of(use(variables[at])).minus(form.rest).times(Math.sign(form.slope)).expr;
      const [slope, stride] = [Math.abs(form.slope), Math.abs(form.slope * counter.step)];
      const scaled: Expr = { kind: "binary", type: INT, span: UNPLACED, operator: "div", left: distance, right: integer(slope) };
      values.set(counter.variable.name, slope === 1 ? distance : scaled);
      const first = counter.start && put(index, counter.variable.name, counter.start);
      if (stride > 1 && first)
        strides.push(eq(mod(Polynomial.of(use(variables[at])).minus(first).expr, integer(stride)), integer(0)));
      break;
    }
  }
  return { view: (expr) => replaceVariables(unified(expr), values), strides };
}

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
    const { view } = viewFrom(table, write);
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
    write.value?.type.kind === "int" ? Polynomial.of(viewFrom(table, write).view(write.value)).atoms : [],
  );
  const tests = writes.flatMap((write) => write.guards.flatMap((each) => remainders(viewFrom(table, write).view(each))));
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
  const { head, grid } = table;
  const writes = head.analysis.accesses.filter(({ value }) => value);
  const own = writes.filter((each) => each.grid.key === grid.key);
  const tests = [...own, ...writes.filter((each) => each.grid.rank === grid.rank)].flatMap((write) => {
    const { view, strides } = viewFrom(table, write);
    const parts = [...strides, ...write.guards.map(view)];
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
export function sumsAt(head: LoopHead, marks?: readonly Expr[], bound: readonly Variable[] = []): Expr[] {
  const { analysis, loop } = head;
  // A sum can be proved with in every language, but not written down as a clause.
  if (!analysis.method.infersInvariants) return [];
  const counters = nestOf(loop).flatMap(({ counter }) => counter ?? []);
  const stops = marks?.map((variable) => ({ variable, step: 1 })) ?? counters;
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
  const inner = new Set(
    analysis.loops.filter(({ parent }) => parent === source).flatMap(({ statement }) => allStatements(statement.body)),
  );
  const guardsOf = new Map(
    allStatements(source.statement.body).flatMap((each) =>
      each.kind === "if"
        ? [
            ...each.then.map((part) => [part, each.condition] as const),
            ...each.otherwise.map((part) => [part, not(each.condition)] as const),
          ]
        : [],
    ),
  );
  return allStatements(source.statement.body).flatMap((statement) => {
    const { target, value } = (inner.has(statement) ? undefined : assignmentOf(statement)) ?? {};
    const form = target && value?.type.kind === "int" ? Polynomial.of(value).linearIn(target) : undefined;
    if (form?.slope !== 1) return [];
    const condition = guardsOf.get(statement);
    const counted: Expr[] = condition
      ? [{ kind: "conditional", type: INT, span: UNPLACED, condition, then: form.rest.expr, otherwise: integer(0) }]
      : [];
    const parts = form.rest.monomials.map(({ factors }) => new Polynomial([{ coefficient: 1, factors }]).expr);
    const moves = (expr: Expr): boolean =>
      cellsIn(expr).some(
        ({ grid, indices }) =>
          indices.some((each) => freeNames(each).size > 0) && shapeOf(grid.at(indices)) !== (target && shapeOf(target)),
      );
    return [...parts, ...counted].filter(moves);
  });
}
