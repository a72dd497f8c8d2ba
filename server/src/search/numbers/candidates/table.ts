// All the elements of one array in all samples, sorted into the regions that its cuts make.
import { forall, given, le, lt, use, variable } from "../../../trees/build";
import type { Expr, Variable } from "../../../core/expressions";
import { append, remember } from "../../../core/maps";
import { freeNames, shapeOf } from "../../../trees/shapes";
import type { Grid } from "../cells";
import { numberAt } from "../sampling/evaluate";
import { cutsOf } from "./cuts";
import type { LoopHead } from "./head";

interface Row {
  readonly sample: number;
  readonly indices: readonly number[];
}

/** The rows that lie on the same side of every cut. */
export type Region = readonly number[];

/** In each dimension, from one cut up to another. It never reaches outside the array. */
export interface Box {
  readonly ends: readonly (readonly [Expr, Expr])[];
  readonly regions: readonly Region[];
}

const MOST_ROWS = 1100;

export class CellTable {
  readonly variables: readonly Variable[];
  /** The element at the variables. */
  readonly cell: Expr;
  readonly rows: Row[] = [];
  readonly regions: readonly Region[];
  /** The largest first. */
  readonly boxes: readonly Box[];
  private readonly columns = new Map<string, Float64Array>();

  constructor(
    readonly head: LoopHead,
    readonly grid: Grid,
  ) {
    this.variables = head.analysis.spare.slice(0, grid.rank).map((name) => variable(name));
    this.cell = grid.at(this.variables.map(use));
    let used = 0;
    for (; used < head.samples.length && this.rows.length < MOST_ROWS * grid.rank; used++) this.scan(used, []);
    const cuts = this.variables.map((_, dimension) => cutsOf(head, grid, dimension));
    const values = cuts.map((list) => list.map((cut) => head.column(cut)));
    const sides = new Map<string, number[]>();
    for (const [row, { sample, indices }] of this.rows.entries())
      append(
        sides,
        values.map((list, at) => list.reduce((bits, cut) => 2 * bits + Number(indices[at] >= cut[sample]), 0)).join(),
        row,
      );
    this.regions = [...sides.values()];

    let boxes: Box[] = [{ ends: [], regions: this.regions }];
    for (const [dimension, list] of cuts.entries()) {
      const pairs = list.flatMap((low) => list.map((high) => [low, high] as const));
      boxes = boxes.flatMap(({ ends, regions }) =>
        pairs.flatMap((pair) => {
          const [low, high] = pair.map((each) => head.column(each));
          const inside = regions.filter(([first]) => {
            const { sample, indices } = this.rows[first];
            return low[sample] <= indices[dimension] && indices[dimension] < high[sample];
          });
          return inside.length > 0 ? [{ ends: [...ends, pair], regions: inside }] : [];
        }),
      );
    }
    const count = ({ regions }: Box): number => regions.reduce((sum, each) => sum + each.length, 0);
    const volume = ({ ends }: Box): number => {
      const columns = ends.map((pair) => pair.map((each) => head.column(each)));
      let sum = 0;
      for (let sample = 0; sample < used; sample++)
        sum += columns.reduce((product, [low, high]) => product * Math.max(0, high[sample] - low[sample]), 1);
      return sum;
    };
    this.boxes = boxes.filter((each) => count(each) === volume(each)).sort((a, b) => count(b) - count(a));
  }

  /** One value for each row, and NaN where it has none. */
  column(expr: Expr): Float64Array {
    return remember(this.columns, shapeOf(expr), () => {
      const { head, variables, rows } = this;
      if (variables.some(({ name }) => freeNames(expr).has(name)))
        return Float64Array.from(rows, (row) => this.valueAt(expr, row) ?? NaN);
      const values = head.column(expr);
      return Float64Array.from(rows, ({ sample }) => values[sample]);
    });
  }

  range({ ends }: Box, variables = this.variables): Expr[] {
    return ends.flatMap(([low, high], at) => [le(low, use(variables[at])), lt(use(variables[at]), high)]);
  }

  throughout(box: Box, claim: Expr, guard?: Expr): Expr {
    return forall(this.variables, given([...this.range(box), ...(guard ? [guard] : [])], claim));
  }

  private valueAt(expr: Expr, { sample, indices }: Row): number | undefined {
    const { state } = this.head.samples[sample];
    for (const [at, { name }] of this.variables.entries()) state.store.set(name, indices[at]);
    return numberAt(expr, state);
  }

  /** An array's elements lie side by side, so the search ends at the first gap after them. */
  private scan(sample: number, start: readonly number[]): boolean {
    if (start.length === this.grid.rank) {
      const row = { sample, indices: start };
      return this.valueAt(this.cell, row) !== undefined && this.rows.push(row) > 0;
    }
    let found = false;
    for (let index = 0; index <= this.head.samples[sample].state.setting.horizon; index++) {
      if (this.scan(sample, [...start, index])) found = true;
      else if (found || this.cell.kind === "collection") break;
    }
    return found;
  }
}

export function contains(outer: Box, inner: Box): boolean {
  return inner.regions.every((each) => outer.regions.includes(each));
}
