// Two wands are the same resource if they have the same shape, and the same values in the parts that need no heap of theirs.
import type { Expr, Variable, Wand } from "../core/expressions";
import { allExpressions, isPure, subexpressions } from "../core/traversal";
import { evaluate } from "./evaluate";
import { catchStop, Stop } from "./outcome";
import { LEFT_SIDE, type State } from "./state";
import { show } from "./values";

const boundBy = (expr: Expr): readonly Variable[] =>
  expr.kind === "let" ? [expr.variable] : "variables" in expr ? expr.variables : [];

export function wandKey(state: State, wand: Wand): string {
  function describe(expr: Expr, bound: readonly string[]): string {
    if (expr.kind === "variable" && bound.includes(expr.name)) return `#${bound.indexOf(expr.name)}`;
    const usesBound = allExpressions([expr]).some((each) => each.kind === "variable" && bound.includes(each.name));
    if (!usesBound && isFixed(state, expr)) {
      const value = catchStop(() => evaluate(state, expr));
      if (!(value instanceof Stop)) return show(value);
      // The part may stand under a condition that is false.
      if (value.outcome.kind === "wrong") return "undefined";
      throw value;
    }
    const inner = [...bound, ...boundBy(expr).map(({ name }) => name)];
    const parts = (expr.kind === "quantifier" ? [expr.body] : subexpressions(expr)).map((part) => describe(part, inner));
    if (expr.kind === "acc" && !expr.amount) parts.push("1");
    return `(${expr.kind} ${detail(expr)} ${parts.join(" ")})`;
  }
  return describe(wand, []);
}

/** Whether the value is known once the wand is held, whatever state it is applied to. */
function isFixed(state: State, expr: Expr): boolean {
  switch (expr.kind) {
    case "field":
    case "predicate":
    case "acc":
    case "wand":
    case "perm":
    case "forperm":
    case "inhaleExhale":
    case "quantifier":
      return false;
    case "amount":
      return expr.amount !== "wildcard";
    case "old":
      return !allExpressions([expr]).some((each) => each.kind === "old" && each.label === LEFT_SIDE);
    case "application":
      return state.machine.function(expr.name).requires.every(isPure) && expr.args.every((arg) => isFixed(state, arg));
    default:
      return subexpressions(expr).every((part) => isFixed(state, part));
  }
}

/** What tells the node from others of its kind, apart from its children. */
function detail(expr: Expr): string {
  if ("operator" in expr) return expr.operator;
  if ("name" in expr) return expr.name;
  if (expr.kind === "field") return expr.field;
  if (expr.kind === "predicate") return expr.predicate;
  if (expr.kind === "quantifier") return expr.quantifier;
  return expr.kind === "old" ? (expr.label ?? "") : "";
}
