// Closed forms, guessed from the sample runs: for each number that a loop changes, and for each part of each array.
import { eq, integer, mul, not } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { shapeOf } from "../../../trees/shapes";
import { distinct } from "../formulas";
import { Polynomial } from "../polynomial";
import { fit } from "./fit";
import { contains, type Box, type Region, type CellTable } from "./table";

/** The degree in the counters and sizes: alone, and beside one other term. With `pairs`, two other terms may be multiplied. */
export interface Level {
  readonly alone: number;
  readonly beside?: number;
  readonly pairs?: boolean;
}

export const LEVELS: readonly Level[] = [
  { alone: 3 },
  { alone: 1, beside: 0 },
  { alone: 2, beside: 1 },
  { alone: 5, beside: 2, pairs: true },
];

const MOST_FEATURES = 190;
const FEWEST_ROWS = 3;

export interface Terms {
  readonly base: readonly Expr[];
  readonly others: readonly Expr[];
  readonly column: (expr: Expr) => Float64Array;
}

/** An equation that gives the target's value in all the rows. */
export function equationFor(target: Expr, terms: Terms, rows: readonly number[], level: Level): Expr | undefined {
  const { column } = terms;
  const isDefined = (expr: Expr): boolean => {
    const values = column(expr);
    return rows.every((row) => !Number.isNaN(values[row]));
  };
  if (rows.length < FEWEST_ROWS || !isDefined(target)) return undefined;
  const usable = (list: readonly Expr[]): Expr[] =>
    distinct(list).filter((each) => shapeOf(each) !== shapeOf(target) && isDefined(each));
  if (target.type.kind === "bool") {
    const values = column(target);
    const same = rows.every((row) => values[row] === values[rows[0]]);
    return same ? (values[rows[0]] === 1 ? target : not(target)) : undefined;
  }
  const base = usable(terms.base);
  const others = level.beside === undefined ? [] : usable(terms.others).filter(({ type }) => type.kind === "int");
  const features = [
    ...monomials(base, Math.min(level.alone, Math.max(3, 8 - base.length))),
    ...monomials(base, level.beside ?? 0).flatMap((factors) => others.map((other) => [...factors, other])),
    ...(level.pairs ? monomials(others.slice(0, 6), 2).filter(({ length }) => length === 2) : []),
  ].slice(0, MOST_FEATURES);
  const found = fit(
    column(target),
    features.map((factors) => factors.map(column)),
    rows,
  );
  if (!found) return undefined;
  const {
    expr: value,
    monomials: used,
    atoms,
  } = new Polynomial(features.map((factors, at) => ({ factors, coefficient: found.numerators[at] })));
  // Some curve goes through any few points.
  const points = (): number => new Set(rows.map((row) => atoms.map((each) => column(each)[row]).join())).size;
  if (used.some(({ factors }) => factors.length > 1) && used.length > 1 && points() <= used.length + 1) return undefined;
  return eq(found.denominator === 1 ? target : mul(integer(found.denominator), target), value);
}

/** The low degrees first. */
function monomials(atoms: readonly Expr[], degree: number): Expr[][] {
  const all: number[][] = [[]];
  for (const factors of all)
    for (let at = factors.at(-1) ?? 0; factors.length < degree && at < atoms.length; at++) all.push([...factors, at]);
  return all.map((factors) => factors.map((at) => atoms[at]));
}

export interface Piece {
  readonly box: Box;
  readonly equation: Expr;
}

/** As few and as large boxes as cover those of the regions that have a closed form. With a guard, only its rows count. */
export function piecesOf(
  table: CellTable,
  terms: Terms,
  levels: readonly Level[],
  wanted: readonly Region[],
  guard?: Expr,
): Piece[] {
  const counts = guard && table.column(guard);
  const rowsOf = (regions: readonly Region[]): number[] => {
    return scattered(regions.flat().filter((row) => !counts || counts[row] === 1));
  };
  const isUndefined = (region: Region): boolean => counts !== undefined && region.some((row) => Number.isNaN(counts[row]));
  const small = new Set(table.regions.filter((each) => rowsOf([each]).length < FEWEST_ROWS && !isUndefined(each)));
  const open = new Set(wanted.filter((each) => !small.has(each) && table.boxes.some(({ regions }) => regions.includes(each))));
  const fitting = new Set(small);
  let pieces: Piece[] = [];
  for (const level of levels) {
    if (open.size === 0) break;
    for (const region of table.regions)
      if (!fitting.has(region) && !isUndefined(region) && equationFor(table.cell, terms, rowsOf([region]), level))
        fitting.add(region);
    for (const box of table.boxes) {
      if (!box.regions.some((each) => open.has(each)) || !box.regions.every((each) => fitting.has(each))) continue;
      const equation = equationFor(table.cell, terms, rowsOf(box.regions), level);
      if (!equation) continue;
      pieces = [...pieces.filter((each) => !contains(box, each.box)), { box, equation }];
      for (const each of box.regions) open.delete(each);
    }
  }
  return pieces;
}

/** Neighbouring rows are much alike, and would make a fit seem settled too early. */
export function scattered(rows: readonly number[]): number[] {
  const hash = (row: number): number => Math.imul(row, 0x9e3779b1) >>> 0;
  return rows.toSorted((a, b) => hash(a) - hash(b));
}
