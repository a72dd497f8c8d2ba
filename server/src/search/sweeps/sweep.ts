// What a loop touches, if it counts in steps of one and each index moves with its counter.
import type { Expr, FieldAccess, VariableUse } from "../../core/expressions";
import type { Method, While } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, assignedIn, statementExpressions } from "../../core/traversal";
import { BlockIndex } from "../blocks";
import { cellOf } from "../numbers/cells";
import { countingOf } from "../numbers/counters";
import { bare, mentions } from "../numbers/formulas";
import { Polynomial, shifted } from "../numbers/polynomial";

/** The integers from the first up to but without the second. */
export type Stretch = readonly [from: Expr, to: Expr];

export interface Touch {
  /** With the checks that the front end has put around its parts. */
  readonly location: FieldAccess;
  /** Equal for the elements of one array, and for one field of one object. */
  readonly key: string;
  readonly writes: boolean;
  /** Of an element: the index is `slope * counter + offset`. */
  readonly index?: { readonly slope: number; readonly offset: Polynomial; readonly array: Expr };
}

export interface Sweep {
  readonly loop: While;
  readonly counter: VariableUse;
  readonly rises: boolean;
  /** The values that the counter has in the iterations. */
  readonly values: Stretch;
  /** Each after those that it is reached through. */
  readonly touches: readonly Touch[];
}

const PLAIN = ["declare", "assign", "write", "if", "block", "assert"];

export function sweepOf(method: Method, loop: While): Sweep | undefined {
  const blocks = new BlockIndex(method);
  const [position, statements] = [blocks.of(loop), allStatements(loop.body)];
  if (!position || !statements.every(({ kind }) => PLAIN.includes(kind))) return undefined;
  const before = blocks.block(position).slice(0, position.index);
  const starts = new Map(before.flatMap((each) => (each.kind === "assign" ? [[each.target.name, each.value]] : [])));
  const { counter } = countingOf(loop, blocks.scope(position), starts);
  if (!counter?.start || !counter.end || Math.abs(counter.step) !== 1) return undefined;
  const { variable, start, end, step } = counter;
  const assigned = assignedIn(loop.body);
  // A body that moves the counter first would touch other elements than its text says.
  if (mentions(start, assigned) || assignedIn(statements.slice(0, -1).filter(({ kind }) => kind === "assign")).has(variable.name))
    return undefined;

  const written = new Set<Expr>(statements.flatMap((each) => (each.kind === "write" ? each.target : [])));
  const locations = allExpressions([start, loop.condition, ...statements.flatMap(statementExpressions)])
    .filter((each) => each.kind === "field")
    .sort((a, b) => shapeOf(a).length - shapeOf(b).length);
  const touches = locations.flatMap((location): Touch[] => {
    const writes = written.has(location);
    if (!mentions(location, assigned)) return [{ location, writes, key: shapeOf(bare(location)) }];
    const cell = cellOf(bare(location));
    const form = cell?.indices.length === 1 ? Polynomial.of(cell.indices[0]).linearIn(variable) : undefined;
    if (
      !cell ||
      !form ||
      Math.abs(form.slope) !== 1 ||
      [cell.grid.whole, form.rest.expr].some((each) => mentions(each, assigned))
    )
      return [];
    return [{ location, writes, key: cell.grid.key, index: { slope: form.slope, offset: form.rest, array: cell.grid.whole } }];
  });
  if (touches.length < locations.length || !touches.some(({ writes, index }) => writes && index)) return undefined;
  const values: Stretch = step > 0 ? [start, end] : [shifted(end, 1), shifted(start, 1)];
  return { loop, counter: variable, rises: step > 0, values, touches };
}
