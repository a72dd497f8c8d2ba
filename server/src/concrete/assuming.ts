// Gives values that are still open what an assumption asks of them, where a guess would hardly ever do.
import type { Expr } from "../core/expressions";
import { LARGEST_BLOCK } from "../core/memory";
import { freeNames } from "../trees/shapes";
import { conjuncts } from "../core/traversal";
import { cellOf, evaluate, evaluateAll, holds } from "./evaluate";
import type { Cell } from "./machine";
import { loadedCell } from "./memory";
import { catchStop, Stop } from "./outcome";
import type { State } from "./state";
import { asBlock, asInteger, int } from "./values";

const LONGEST = 1n << 20n;

export function makeTrue(state: State, fact: Expr): boolean {
  if (fact.kind !== "binary" || fact.left.type.kind !== fact.right.type.kind) return holds(state, fact);
  const { operator, left, right } = fact;
  const sides = [
    [left, right],
    [right, left],
  ];
  for (const [side, other] of operator === "eq" ? sides : []) {
    const cell = cellNamed(state, side);
    if (cell && !cell.value) return state.machine.settle(cell, evaluate(state, other));
  }
  // A block is made just large enough, so that a step too far leaves it.
  const [large, small] = operator === "le" || operator === "lt" ? sides[1] : sides[0];
  const isSize = ["le", "lt", "ge", "gt"].includes(operator) && large.kind === "domainApplication" && large.memory === "size";
  const size = isSize ? cellNamed(state, large) : undefined;
  if (size && !size.value) {
    const least = asInteger(evaluate(state, small)) + (operator === "lt" || operator === "gt" ? 1n : 0n);
    if (least > 1n && least <= LARGEST_BLOCK) state.machine.settle(size, int(least));
  }
  return holds(state, fact);
}

function cellNamed(state: State, expr: Expr): Cell | undefined {
  if (expr.kind === "variable" || expr.kind === "field") return cellOf(state, expr);
  if (expr.kind !== "domainApplication") return undefined;
  if (expr.memory === "size") return asBlock(evaluate(state, expr.args[0])).size;
  return expr.memory === "load" ? loadedCell(state, expr, evaluateAll(state, expr.args)) : undefined;
}

/** Arrays of the machine's integers get the lengths that the assertions state, as in `|a| == n && forall i :: |a[i]| == m`. */
export function shapeSequences(state: State, assertions: readonly Expr[]): void {
  const lengths = new Map<Cell, number[]>();
  const visit = (fact: Expr): void => {
    if (fact.kind === "quantifier") visit(fact.body);
    if (fact.kind !== "binary") return;
    const { operator, left, right } = fact;
    if (operator === "and") conjuncts(fact).forEach(visit);
    if (operator === "implies") visit(right);
    const [size, length] = operator === "le" ? [right, left] : [left, right];
    if (!["eq", "le", "ge"].includes(operator) || size.kind !== "collection" || size.operator !== "size") return;
    let [whole, depth] = [size.args[0], 0];
    for (; whole.kind === "collection" && whole.operator === "index"; depth++) whole = whole.args[0];
    const cell = whole.kind === "variable" ? state.store.get(whole.name) : undefined;
    if (!cell?.question?.bounds || cell.value || ![...freeNames(length)].every((name) => state.store.has(name))) return;
    const value = catchStop(() => evaluate(state, length));
    if (value instanceof Stop || asInteger(value) > LONGEST) return;
    const known = lengths.get(cell) ?? [];
    if (depth <= known.length) known[depth] = Math.max(known.at(depth) ?? 0, Number(asInteger(value)));
    lengths.set(cell, known);
  };
  assertions.forEach(visit);
  for (const [cell, each] of lengths) state.machine.shape(cell, each, state.site);
}
