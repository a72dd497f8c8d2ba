// Guesses about the elements of one array.
import { all, use } from "../../../core/build";
import type { Expr } from "../../../core/expressions";
import { freeNames } from "../../../core/shapes";
import { allExpressions } from "../../../core/traversal";
import { cellOf, cellsIn } from "../cells";
import { distinct, factsOf, isComparison, mentions, put } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { LEVELS, piecesOf } from "./equations";
import { cellOrder, pairOrder } from "./order";
import type { Region, CellTable } from "./table";
import { flagsOf, guardsFor, sumsAt, termsBeside } from "./terms";

const MOST_CORNERS = 12;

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
        );
    const wider = [
      ...this.close(beside.filter((each) => cellOf(each)?.grid.key !== table.grid.key)),
      ...this.close([...sums, ...beside]),
    ];
    const corners = (this.open.length > MOST_CORNERS ? [] : this.open).flatMap((region) => {
      const tests = table.isolating(region);
      return tests.length > 0 ? this.equationsIn([region], beside, all(tests)).equations : [];
    });
    const order =
      cell.type.kind === "int"
        ? [...cellOrder(table, comparands(table), exact), ...(comparesPairs(table) ? pairOrder(table) : [])]
        : [];
    return [...wider, ...cases, ...corners, ...order];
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
  return distinct([...compared, ...numbers, ...head.cursors, ...beside]).filter(
    (each) => each.type.kind === "int" && head.sees(each, names),
  );
}

function comparesPairs({ head: { analysis, lookahead }, grid }: CellTable): boolean {
  return allExpressions([...analysis.expressions.map(({ expr }) => expr), ...lookahead.goals])
    .filter(isComparison)
    .some(({ left, right }) => [left, right].every((side) => cellOf(side)?.grid.key === grid.key));
}
