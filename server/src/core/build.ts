// Makes expressions that stand nowhere in the text.
import type { BinaryOperator, Expr, Variable, VariableUse } from "./expressions";
import { NOWHERE } from "./repair";
import { rewrite } from "./rewriting";
import type { Span } from "./span";
import { BOOL, INT, type Type } from "./types";

export const UNPLACED: Span = { file: NOWHERE, start: 0, end: 0 };
const span = UNPLACED;

export const integer = (value: number | bigint): Expr => ({ kind: "integer", type: INT, span, value: BigInt(value) });
export const truth = (value: boolean): Expr => ({ kind: "boolean", type: BOOL, span, value });
export const variable = (name: string, type: Type = INT): Variable => ({ name, type, span });
export const use = ({ name, type }: Pick<Variable, "name" | "type">): VariableUse => ({ kind: "variable", name, type, span });

const operation =
  (operator: BinaryOperator, type: Type) =>
  (left: Expr, right: Expr): Expr => ({ kind: "binary", type, span, operator, left, right });

export const [add, sub, mul, mod] = (["add", "sub", "mul", "mod"] as const).map((each) => operation(each, INT));
export const compare = (operator: BinaryOperator, left: Expr, right: Expr): Expr => operation(operator, BOOL)(left, right);
export const [eq, lt, le, or] = (["eq", "lt", "le", "or"] as const).map((each) => operation(each, BOOL));

export function all(parts: readonly Expr[]): Expr {
  return parts.length === 0 ? truth(true) : parts.reduce(operation("and", BOOL));
}

export function given(premises: readonly Expr[], conclusion: Expr): Expr {
  return premises.length === 0 ? conclusion : compare("implies", all(premises), conclusion);
}

const OPPOSITES: Partial<Record<BinaryOperator, BinaryOperator>> = { eq: "ne", ne: "eq", lt: "ge", le: "gt", gt: "le", ge: "lt" };

export function not(operand: Expr): Expr {
  if (operand.kind === "unary" && operand.operator === "not") return operand.operand;
  const opposite = operand.kind === "binary" && OPPOSITES[operand.operator];
  return opposite
    ? compare(opposite, operand.left, operand.right)
    : { kind: "unary", type: BOOL, span, operator: "not", operand };
}

export function forall(variables: readonly Variable[], body: Expr, ...triggers: readonly (readonly Expr[])[]): Expr {
  return variables.length === 0
    ? body
    : { kind: "quantifier", type: BOOL, span, quantifier: "forall", variables, triggers, body };
}

export function exists(variables: readonly Variable[], body: Expr): Expr {
  return { kind: "quantifier", type: BOOL, span, quantifier: "exists", variables, triggers: [], body };
}

export const size = (of: Expr): Expr => ({ kind: "collection", type: INT, span, operator: "size", args: [of] });

export function element(sequence: Expr, index: Expr): Expr {
  const type = sequence.type.kind === "seq" ? sequence.type.element : sequence.type;
  return { kind: "collection", type, span, operator: "index", args: [sequence, index] };
}

/** Rewrites from the leaves up. */
export function rebuild(root: Expr, change: (expr: Expr) => Expr): Expr {
  return change(rewrite(root, (expr) => (expr === root ? undefined : rebuild(expr, change))));
}

/** The expression with all its parts at one place. */
export function placed(root: Expr, place: Span): Expr {
  return rebuild(root, (expr) => ({ ...expr, span: place }));
}
