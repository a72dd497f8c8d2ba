// Inequalities that hold in all samples: between numbers, between a number and a part of an array, and between two parts.
import { binary, forall, given, integer, le, lt, use, variable } from "../../../trees/build";
import type { BinaryOperator, Expr } from "../../../core/expressions";
import { append } from "../../../core/maps";
import { shapeOf } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import { cellOf } from "../cells";
import { distinct, isComparison } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import type { LoopHead } from "./head";
import { type Box, contains, type Region, type CellTable } from "./table";

/** The ways in which two numbers have been seen to compare, as bits. */
const [BELOW, EQUAL, ABOVE, UNDEFINED] = [1, 2, 4, 8];
const RELATIONS: readonly (readonly [BinaryOperator, number])[] = [
  ["eq", EQUAL],
  ["lt", BELOW],
  ["gt", ABOVE],
  ["le", BELOW | EQUAL],
  ["ge", ABOVE | EQUAL],
  ["ne", BELOW | ABOVE],
];
/** A bound that fewer rows reach is an accident of the samples. */
export const FEWEST_TIES = 4;

function signOf(a: number, b: number): number {
  return a < b ? BELOW : a > b ? ABOVE : a === b ? EQUAL : UNDEFINED;
}

/** Between each number that the loop changes and the others, with an offset of at most one. */
export function scalarOrder(head: LoopHead, targets: readonly Expr[], guard?: Expr): Expr[] {
  const counts = guard && head.column(guard);
  const limits = [head.loop.counter?.start, head.loop.counter?.end].filter((each) => each !== undefined);
  return targets.flatMap((target) =>
    distinct([integer(0), ...head.base, ...limits, ...head.scalars]).flatMap((other) => {
      if (shapeOf(other) === shapeOf(target)) return [];
      const [a, b] = [head.column(target), head.column(other)];
      const gaps = a.map((each, row) => each - b[row]).filter((_, row) => !counts || counts[row] === 1);
      const [least, most, reach] = [Math.min(...gaps), Math.max(...gaps), other.kind === "integer" ? Infinity : 1];
      const isBound = (gap: number): boolean =>
        Math.abs(gap) <= reach && head.analysis.isNear(gap) && gaps.filter((each) => each === gap).length >= FEWEST_TIES;
      const upper = most === -1 && reach === 1 ? lt(target, other) : isBound(most) && le(target, shifted(other, most));
      const lower = least === 1 && reach === 1 ? lt(other, target) : isBound(least) && le(shifted(other, least), target);
      return [lower, upper].flatMap((each) => (each ? [given(guard ? [guard] : [], each)] : []));
    }),
  );
}

/** The largest boxes in which the elements stand in some relation to a term. `exact` are the regions that have a closed form. */
export function cellOrder(table: CellTable, terms: readonly Expr[], exact: ReadonlySet<Region>, guard?: Expr): Expr[] {
  const values = table.column(table.cell);
  const counts = guard && table.column(guard);
  const rowsOf = (region: Region): Region => (counts ? region.filter((row) => counts[row] !== 0) : region);
  const { analysis, lookahead } = table.head;
  const equated = allExpressions([...analysis.expressions.map(({ expr }) => expr), ...lookahead.goals]).flatMap((each) => {
    if (!isComparison(each) || !["eq", "ne"].includes(each.operator)) return [];
    return [
      [each.left, each.right],
      [each.right, each.left],
    ].flatMap(([own, other]) => (cellOf(own)?.grid.key === table.grid.key ? other : []));
  });
  const extremes = table.regions.flatMap((region) => {
    const seen = exact.has(region) ? [] : rowsOf(region).map((row) => values[row]);
    const ends = [Math.min(...seen), Math.max(...seen)];
    return ends.filter((end) => table.head.analysis.isNear(end) && seen.filter((each) => each === end).length >= FEWEST_TIES);
  });
  return distinct([...terms, ...extremes.map((each) => Polynomial.of(each).expr)]).flatMap((term) => {
    const others = table.column(term);
    const signs = new Map(
      table.regions.map((region) => [
        region,
        rowsOf(region).reduce(
          (bits, row) => bits | (counts?.[row] === 1 || !counts ? signOf(values[row], others[row]) : UNDEFINED),
          0,
        ),
      ]),
    );
    const isTested = equated.some((each) => shapeOf(each) === shapeOf(term) || cellOf(each) !== undefined);
    const found: { box: Box; bits: number; claim: Expr }[] = [];
    for (const [operator, bits] of RELATIONS) {
      if (operator === "ne" && !isTested) continue;
      for (const box of table.boxes) {
        const seen = box.regions.reduce((sum, each) => sum | (signs.get(each) ?? 0), 0);
        if (seen !== bits || box.regions.every((each) => exact.has(each))) continue;
        if (!found.some((each) => (each.bits & ~bits) === 0 && contains(each.box, box)))
          found.push({ box, bits, claim: binary(operator, table.cell, term) });
      }
    }
    return found.map(({ box, claim }) => table.throughout(box, claim, guard));
  });
}

/** The largest pairs of boxes in which no element is above, or none is below, a later one. */
export function pairOrder(table: CellTable): Expr[] {
  const { rows, regions, boxes, head, grid, variables } = table;
  if (grid.rank > 1) return [];
  const values = table.column(table.cell);
  const bySample = new Map<number, { row: number; region: number }[]>();
  for (const [region, members] of regions.entries())
    for (const row of members) append(bySample, rows[row].sample, { row, region });
  const signs = regions.map(() => regions.map(() => 0));
  for (const members of bySample.values())
    for (const a of members)
      for (const b of members) if (a.row < b.row) signs[a.region][b.region] |= signOf(values[a.row], values[b.row]);
  const numbers = new Map(boxes.map((box) => [box, box.regions.map((each) => regions.indexOf(each))]));
  const pairsIn = (first: Box, second: Box): number[][] =>
    (numbers.get(first) ?? []).flatMap((a) => (numbers.get(second) ?? []).flatMap((b) => (signs[a][b] ? [[a, b]] : [])));
  /** Whether the one cut is never below the other, so that a guard with it would say nothing. */
  const never = (a: Expr, b: Expr): boolean => head.column(a).every((each, sample) => each >= head.column(b)[sample]);
  const later = variable(head.analysis.spare[1]);
  const products = boxes.flatMap((first) => boxes.map((second) => ({ first, second, pairs: pairsIn(first, second) })));
  products.sort((a, b) => b.pairs.length - a.pairs.length);
  return RELATIONS.filter(([operator]) => operator !== "eq" && operator !== "ne").flatMap(([operator, bits]) => {
    const covered = new Set<string>();
    return products.flatMap(({ first, second, pairs }) => {
      if (pairs.reduce((sum, [a, b]) => sum | signs[a][b], 0) !== bits || pairs.every((each) => covered.has(each.join())))
        return [];
      for (const each of pairs) covered.add(each.join());
      const [[low, high], [secondLow, secondHigh]] = [first.ends[0], second.ends[0]];
      const [x, y] = [use(variables[0]), use(later)];
      const guards = [
        le(low, x),
        ...(never(high, secondHigh) ? [] : [lt(x, high)]),
        lt(x, y),
        ...(never(low, secondLow) ? [] : [le(secondLow, y)]),
        lt(y, secondHigh),
      ];
      return [forall([variables[0], later], given(guards, binary(operator, table.cell, grid.at([y]))))];
    });
  });
}
