// How qfis is written in the core language. The checker builds with these, and the printer undoes them.
import { add, at, binary, collection, conditional, integer, size } from "../../trees/build";
import type { Expr, Variable } from "../../core/expressions";
import { encoding, spelled, uniqueName } from "../../core/origin";
import { rewrite } from "../../core/rewriting";
import type { Span } from "../../core/span";

/** The domain of all predicates, specification functions and axioms. */
export const THEORY = uniqueName("specification", 0);

/** A second variable or function that is shown by the same name. */
function twin<Named extends Pick<Variable, "name" | "origin">>(named: Named): Named {
  return { ...named, name: uniqueName(spelled(named), 1), origin: encoding(spelled(named)) };
}

/** Core counts from 0, and a trigger cannot match `i - 1`. So a quantifier over `i` binds a twin, which stands for `i - 1`. */
export const fromZero: (variable: Variable) => Variable = twin;

export function isFromZero(expr: Pick<Variable, "name" | "origin">): boolean {
  return expr.name === uniqueName(spelled(expr), 1);
}

/** The twin of a function equals it, but triggers no definition. */
export const limited = twin;

/** The parameter for a global that the routine may modify. The global's own name is then a result. */
export function atEntry(global: string): string {
  return `old ${global}`;
}

/** Puts the globals themselves for their values at entry, but for the parameters that are to be kept. */
export function withoutOld(root: Expr, kept: readonly string[] = []): Expr {
  const prefix = atEntry("");
  return rewrite(root, (expr) =>
    expr.kind === "variable" && expr.name.startsWith(prefix) && !kept.includes(expr.name)
      ? { ...expr, name: expr.name.slice(prefix.length) }
      : undefined,
  );
}

export const length = (sequence: Expr): Expr => at(sequence.span, size(sequence));

/** An integer as a constant and the rest, if there is any. */
export function splitConstant(expr: Expr): { readonly rest?: Expr; readonly constant: bigint } {
  if (expr.kind === "integer") return { constant: expr.value };
  if (expr.kind !== "binary" || (expr.operator !== "add" && expr.operator !== "sub")) return { rest: expr, constant: 0n };
  const [left, right] = [splitConstant(expr.left), splitConstant(expr.right)];
  const constant = expr.operator === "add" ? left.constant + right.constant : left.constant - right.constant;
  if (!right.rest) return { rest: left.rest, constant };
  if (left.rest) return { rest: { ...expr, left: left.rest, right: right.rest }, constant };
  if (expr.operator === "add") return { rest: right.rest, constant };
  return { rest: { ...expr, right: right.rest }, constant: -right.constant };
}

/** The sum, with its constants gathered at the end. */
export function plus(expr: Expr, amount: bigint): Expr {
  const { span } = expr;
  const { rest, constant } = splitConstant(expr);
  const total = constant + amount;
  if (!rest) return at(span, integer(total));
  return total === 0n ? rest : at(span, binary(total > 0n ? "add" : "sub", rest, at(span, integer(total > 0n ? total : -total))));
}

/** The place that a bound of a range means: 0 is the last, -1 the one before. */
function place(sequence: Expr, bound: Expr): Expr {
  const { span } = bound;
  if (bound.kind === "integer") return bound.value > 0n ? bound : plus(length(sequence), bound.value);
  const isPositive = at(span, binary("gt", bound, at(span, integer(0))));
  return at(span, conditional(isPositive, bound, at(span, add(length(sequence), bound))));
}

/** `A<<from:to>>`. Core's slices clamp, so a range is always defined. */
export function range(sequence: Expr, from: Expr, to: Expr, span: Span): Expr {
  const is = (bound: Expr, value: bigint) => bound.kind === "integer" && bound.value === value;
  const front = is(to, 0n) ? sequence : at(span, collection("take", sequence.type, sequence, place(sequence, to)));
  return is(from, 1n) ? front : at(span, collection("drop", sequence.type, front, plus(place(sequence, from), -1n)));
}
