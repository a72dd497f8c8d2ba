// Guesses about the elements of one array.
import { forall, use } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import { arraysIn, cellOf, cellsIn } from "../cells";
import { distinct, factsOf, isComparison, mentions, put } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { casesFor, testsOn } from "./cases";
import { LEVELS, piecesOf, scattered } from "./equations";
import { goalsWithin } from "./goals";
import { cellOrder, pairOrder } from "./order";
import type { Box, Region, CellTable } from "./table";
import { alternativesOf, viewFrom } from "./views";
import { flagsOf, guardsFor, sumsAt, termsBeside } from "./terms";

const MOST_BOXES = 10;

/** For an array that the loop changes. */
export class ArrayCandidates {
  readonly equations: Expr[];
  /** The regions that have no closed form. */
  private open: readonly Region[];
  private readonly beside: readonly Expr[];

  constructor(private readonly table: CellTable) {
    this.open = table.regions;
    this.beside = termsBeside(table);
    // Two arrays that change may well have a constant sum, which says too little of each.
    this.equations = this.close(this.beside.filter((each) => !table.head.varies(each)));
    // Verification tries such equations only with the inequalities. A fix takes them at once, since they read better than bounds.
    if (!table.head.analysis.method.infersInvariants) this.equations.push(...this.close(this.beside));
  }

  /** With them come the equations that need more terms, or hold under a condition. */
  inequalities(): Expr[] {
    const { table, beside } = this;
    const { head, variables, cell } = table;
    const loose = this.open;
    if (loose.length === 0) return [];
    const exact = new Set(table.regions.filter((each) => !loose.includes(each)));
    const cases = guardsFor(table).flatMap((guard) => this.equationsIn(loose, beside, guard).equations);
    const sums = isCopied(table)
      ? []
      : sumsAt(
          head,
          variables.map(use).flatMap((each) => [shifted(each, 1), each]),
          variables,
        ).filter((sum) => arraysIn(sum).every((each) => shapeOf(each) !== shapeOf(table.grid.whole)));
    const wider = [
      ...this.close(beside.filter((each) => cellOf(each)?.grid.key !== table.grid.key)),
      ...this.close([...sums, ...beside]),
    ];
    const order =
      cell.type.kind === "int"
        ? [...cellOrder(table, comparands(table), exact), ...(comparesPairs(table) ? pairOrder(table) : [])]
        : [];
    return [...wider, ...cases, ...order, ...goalsWithin(table)];
  }

  /** For the regions that still have no closed form. */
  byCases(): Expr[] {
    const { table, open } = this;
    const others = this.beside.filter((each) => !table.head.varies(each));
    const terms = { base: [...table.variables.map(use), ...table.head.base], others, column: (expr: Expr) => table.column(expr) };
    const [tests, left] = [testsOn(table), new Set(open)];
    const tried: Box[] = [];
    return table.boxes.flatMap((box) => {
      if (!box.regions.some((each) => left.has(each)) || tried.length >= MOST_BOXES) return [];
      tried.push(box);
      const equation = casesFor(table.cell, terms, scattered(box.regions.flat()), tests);
      if (equation) for (const each of box.regions) left.delete(each);
      return equation ? table.throughout(box, equation) : [];
    });
  }

  /** Equations between two places of the array that one iteration writes, such as `a[k] == -a[n - 1 - k]`. */
  symmetries(): Expr[] {
    const { table, open } = this;
    const writes = table.head.analysis.accesses.filter(
      ({ value, grid, loop }) => value && grid.key === table.grid.key && loop === table.head.loop,
    );
    const twins = writes.flatMap((write) => {
      const { view } = viewFrom(table.variables.map(use), write);
      return writes.map(({ indices }) => table.grid.at(indices.map((each) => shifted(view(each), 0))));
    });
    const usable = distinct([table.cell, ...twins])
      .slice(1)
      .filter((each) => table.head.sees(forall(table.variables, each)));
    if (open.length === 0 || usable.length === 0) return [];
    const terms = { base: table.variables.map(use), others: usable, column: (expr: Expr) => table.column(expr) };
    for (const guard of [undefined, ...guardsFor(table)]) {
      const pieces = piecesOf(table, terms, LEVELS.slice(1, 2), open, guard).filter(
        ({ equation }) => cellsIn(equation).length > 1,
      );
      if (pieces.length > 0) return pieces.map(({ box, equation }) => table.throughout(box, equation, guard));
    }
    return [];
  }

  private close(others: readonly Expr[]): Expr[] {
    const { equations, closed } = this.equationsIn(this.open, others);
    this.open = this.open.filter((each) => !closed.includes(each));
    return equations;
  }

  private equationsIn(
    regions: readonly Region[],
    others: readonly Expr[],
    guard?: Expr,
  ): { equations: Expr[]; closed: Region[] } {
    const { table } = this;
    const terms = { base: [...table.variables.map(use), ...table.head.base], others, column: (expr: Expr) => table.column(expr) };
    const levels = isCopied(table) ? LEVELS.slice(1, 2) : guard ? LEVELS.slice(0, -1) : LEVELS;
    const pieces = piecesOf(table, terms, levels, regions, guard);
    return {
      equations: pieces.map(({ box, equation }) => table.throughout(box, equation, guard)),
      closed: pieces.flatMap(({ box }) => box.regions),
    };
  }
}

/** What a loop has found out about an array that it only reads. */
export function findingsOn(table: CellTable): Expr[] {
  if (table.cell.type.kind !== "int") return [];
  const found = [undefined, ...flagsOf(table.head)].flatMap((guard) => cellOrder(table, comparands(table), new Set(), guard));
  return found.filter((each) => table.head.varies(each));
}

function valuesOf({ head, grid }: CellTable): Expr[] {
  return head.analysis.accesses.flatMap(({ value, grid: { key } }) => (value && key === grid.key ? [value] : []));
}

/** Elements that are only ever copied are linear in what they are copied from. */
function isCopied(table: CellTable): boolean {
  return valuesOf(table).every(
    (value) => value.kind === "integer" || cellOf(value) !== undefined || (value.kind === "variable" && !table.head.sees(value)),
  );
}

/** What the program compares the elements with, and what is in sight. Indices count only if the elements may be such. */
function comparands(table: CellTable): Expr[] {
  const { head, grid, variables } = table;
  const { accesses, loops, expressions } = head.analysis;
  const here = variables.map(use);
  const compared = allExpressions(expressions.map(({ expr }) => expr))
    .filter(isComparison)
    .flatMap(({ left, right }) => [
      ...(cellOf(left)?.grid.key === grid.key ? [right] : []),
      ...(cellOf(right)?.grid.key === grid.key ? [left] : []),
    ])
    .map((each) => (head.varies(each) && !cellOf(each) ? put(each, head.loop.counter?.variable.name ?? "", here[0]) : each));
  const tests = loops.flatMap(({ statement }) => factsOf(statement.condition).filter((each) => cellsIn(each).length === 0));
  const indices = new Set([...accesses.flatMap((each) => each.indices), ...tests].flatMap((each) => [...freeNames(each)]));
  const isIndex = (expr: Expr): boolean => cellsIn(expr).length === 0 && mentions(expr, indices);
  const counts = valuesOf(table).some((value) => {
    const { atoms, monomials } = Polynomial.of(value);
    return atoms.some(isIndex) || monomials.length > 1;
  });
  const numbers = counts
    ? [...head.scalars, ...here, ...head.base, ...head.base.map((each) => shifted(each, 1))]
    : head.scalars.filter((each) => !isIndex(each));
  const beside = head.grids.filter(({ key, rank }) => key !== grid.key && rank === grid.rank).map((each) => each.at(here));
  const names = variables.map(({ name }) => name);
  const stored = accesses
    .filter((each) => each.grid.key === grid.key)
    .flatMap((write) => {
      const { view, isScattered } = viewFrom(here, write);
      return write.value && isScattered ? alternativesOf(view(write.value)).map(({ value }) => value) : [];
    });
  return distinct([
    ...compared,
    ...stored.filter((each) => cellsIn(each).length === 0),
    ...numbers,
    ...head.cursors,
    ...beside,
  ]).filter((each) => each.type.kind === "int" && head.sees(each, names));
}

function comparesPairs({ head: { analysis, lookahead }, grid }: CellTable): boolean {
  return allExpressions([...analysis.expressions.map(({ expr }) => expr), ...lookahead.goals])
    .filter(isComparison)
    .some(({ left, right }) => [left, right].every((side) => cellOf(side)?.grid.key === grid.key));
}
