// Arrays, however a language writes them: as sequences, or as fields of objects that a function picks by an index.
import { element } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import type { Statement } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, subexpressions } from "../../core/traversal";
import { bare } from "./formulas";

export interface Grid {
  /** Equal for the same array. */
  readonly key: string;
  readonly rank: number;
  /** The sequence, or what the function takes beside the index. */
  readonly whole: Expr;
  at(indices: readonly Expr[]): Expr;
}

/** One element of an array. */
export interface ArrayCell {
  readonly grid: Grid;
  readonly indices: readonly Expr[];
}

export function cellOf(expr: Expr): ArrayCell | undefined {
  if (expr.kind === "old") {
    const inner = cellOf(expr.body);
    return inner && { ...inner, grid: formerly(inner.grid, expr) };
  }
  if (expr.kind === "collection" && expr.operator === "index" && expr.args[0].type.kind === "seq")
    return inside(expr.args[0], expr.args[1], "[]", (whole, index) => ({ ...expr, args: [whole, index] }));
  if (expr.kind !== "field") return undefined;
  const { receiver } = expr;
  if (receiver.kind === "collection" && receiver.operator === "index")
    return inside(receiver.args[0], receiver.args[1], expr.field, (whole, index) => ({
      ...expr,
      receiver: element(whole, index),
    }));
  if (receiver.kind !== "domainApplication" && receiver.kind !== "application") return undefined;
  if (receiver.args.length !== 2 || receiver.args[1].type.kind !== "int") return undefined;
  return inside(receiver.args[0], receiver.args[1], expr.field, (...args) => ({ ...expr, receiver: { ...receiver, args } }));
}

function inside(whole: Expr, index: Expr, how: string, at: (whole: Expr, index: Expr) => Expr): ArrayCell {
  const row = cellOf(whole);
  if (!row)
    return { grid: { key: `${shapeOf(whole)} ${how}`, rank: 1, whole, at: ([only]) => at(whole, only) }, indices: [index] };
  const { key, rank } = row.grid;
  return {
    grid: {
      ...row.grid,
      key: `${key} ${how}`,
      rank: rank + 1,
      at: (indices) => at(row.grid.at(indices.slice(0, rank)), indices[rank]),
    },
    indices: [...row.indices, index],
  };
}

/** The array in an earlier state. */
export function formerly(grid: Grid, { label }: { readonly label?: string } = {}): Grid {
  const at = (indices: readonly Expr[]): Expr => {
    const body = grid.at(indices);
    return { kind: "old", type: body.type, span: body.span, label, body };
  };
  return { ...grid, key: `old ${label ?? ""} ${grid.key}`, at };
}

/** The elements that are numbers or Booleans. */
export function cellsIn(expr: Expr): ArrayCell[] {
  const cell = expr.type.kind === "int" || expr.type.kind === "bool" ? cellOf(expr) : undefined;
  return cell ? [cell, ...cell.indices.flatMap(cellsIn)] : subexpressions(expr).flatMap(cellsIn);
}

export const arraysIn = (expr: Expr): Expr[] => allExpressions([expr]).filter(({ type }) => type.kind === "seq");

/** The variable, field or element that a statement assigns to, and the value. */
export function assignmentOf(statement: Statement): { readonly target: Expr; readonly value: Expr } | undefined {
  if (statement.kind !== "write" && statement.kind !== "assign") return undefined;
  let [target, value]: Expr[] = [bare(statement.target), bare(statement.value)];
  while (
    value.kind === "collection" &&
    value.operator === "update" &&
    shapeOf(value.args[0]) === shapeOf(target) &&
    target.type.kind === "seq"
  )
    [target, value] = [{ ...element(target, value.args[1]), reason: value.reason }, value.args[2]];
  return { target, value };
}
