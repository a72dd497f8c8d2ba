// The one builder of core trees. A new node stands nowhere in the text, unless it is given a span or is `located` afterwards.
import type {
  Access,
  BinaryOperator,
  CollectionOperator,
  DomainApplication,
  Expr,
  FieldAccess,
  PredicateInstance,
  Variable,
  VariableUse,
} from "../core/expressions";
import type { Origin } from "../core/origin";
import type { Statement } from "../core/program";
import { rewrite } from "../core/rewriting";
import { NOWHERE, type Span } from "../core/span";
import { subexpressions } from "../core/traversal";
import { BOOL, INT, PERM, REF, type Type } from "../core/types";

export const UNPLACED: Span = { file: NOWHERE, start: 0, end: 0 };
const span = UNPLACED;

export const at = <Node extends { readonly span: Span }>(place: Span, node: Node): Node => ({ ...node, span: place });

export const integer = (value: number | bigint): Expr => ({ kind: "integer", type: INT, span, value: BigInt(value) });
export const truth = (value: boolean): Expr => ({ kind: "boolean", type: BOOL, span, value });
export const amount = (name: "none" | "write" | "wildcard"): Expr => ({ kind: "amount", type: PERM, span, amount: name });
export const WILDCARD = amount("wildcard");
export const NULL: Expr = { kind: "null", type: REF, span };

export function variable(name: string, type: Type = INT, origin?: Origin): Variable {
  return { name, type, span, ...(origin && { origin }) };
}

export function use({ name, type, origin }: Omit<Variable, "span">): VariableUse {
  return { kind: "variable", ...variable(name, type, origin) };
}

const LOGICAL: readonly BinaryOperator[] = ["and", "or", "implies", "eq", "ne", "lt", "le", "gt", "ge"];

export function binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
  const isAmount = left.type.kind === "perm" || right.type.kind === "perm";
  const type = operator === "fraction" ? PERM : LOGICAL.includes(operator) ? BOOL : isAmount ? PERM : INT;
  return { kind: "binary", type, span, operator, left, right };
}

export const [add, sub, mul, mod, eq, ne, lt, le, and, or, implies] = (
  ["add", "sub", "mul", "mod", "eq", "ne", "lt", "le", "and", "or", "implies"] as const
).map((operator) => (left: Expr, right: Expr) => binary(operator, left, right));

export function all(parts: readonly Expr[]): Expr {
  return parts.length === 0 ? truth(true) : parts.reduce(and);
}

export function given(premises: readonly Expr[], conclusion: Expr): Expr {
  return premises.length === 0 ? conclusion : implies(all(premises), conclusion);
}

export const negation = (operand: Expr): Expr => ({ kind: "unary", type: BOOL, span, operator: "not", operand });

const OPPOSITES: Partial<Record<BinaryOperator, BinaryOperator>> = { eq: "ne", ne: "eq", lt: "ge", le: "gt", gt: "le", ge: "lt" };

/** The negation as a person would write it: `a >= b` for `a < b`. */
export function not(operand: Expr): Expr {
  if (operand.kind === "unary" && operand.operator === "not") return operand.operand;
  const opposite = operand.kind === "binary" && OPPOSITES[operand.operator];
  return opposite ? binary(opposite, operand.left, operand.right) : negation(operand);
}

export function conditional(condition: Expr, then: Expr, otherwise: Expr): Expr {
  return { kind: "conditional", type: then.type, span, condition, then, otherwise };
}

export function forall(variables: readonly Variable[], body: Expr, ...triggers: readonly (readonly Expr[])[]): Expr {
  return variables.length === 0
    ? body
    : { kind: "quantifier", type: BOOL, span, quantifier: "forall", variables, triggers, body };
}

export function exists(variables: readonly Variable[], body: Expr): Expr {
  return { kind: "quantifier", type: BOOL, span, quantifier: "exists", variables, triggers: [], body };
}

export function collection(operator: CollectionOperator, type: Type, ...args: readonly Expr[]): Expr {
  return { kind: "collection", type, span, operator, args };
}

export function applied(
  domain: string,
  name: string,
  typeArgs: readonly Type[],
  args: readonly Expr[],
  type: Type,
): DomainApplication {
  return { kind: "domainApplication", type, span, domain, name, typeArgs, args };
}

export const size = (of: Expr): Expr => collection("size", INT, of);

export function element(sequence: Expr, index: Expr): Expr {
  return collection("index", sequence.type.kind === "seq" ? sequence.type.element : sequence.type, sequence, index);
}

export function access<Location extends FieldAccess | PredicateInstance>(location: Location, share?: Expr): Access<Location> {
  return { kind: "acc", type: BOOL, span, location, amount: share };
}

export const asserting = (assertion: Expr, body: Expr): Expr => ({ kind: "asserting", type: body.type, span, assertion, body });

export function declare(declared: Variable, origin?: Origin): Statement {
  return { kind: "declare", span: declared.span, origin, variable: declared };
}

export function assign(target: Variable, value: Expr, origin?: Origin): Statement {
  return { kind: "assign", span: value.span, origin, target: at(target.span, use(target)), value };
}

/** Rewrites from the leaves up. */
export function rebuild(root: Expr, change: (expr: Expr) => Expr): Expr {
  return change(rewrite(root, (expr) => (expr === root ? undefined : rebuild(expr, change))));
}

/** The expression with all its parts at one place. */
export function placed(root: Expr, place: Span): Expr {
  return rebuild(root, (expr) => at(place, expr));
}

/** Each part that stands nowhere takes the place of its first operand, or with none the given place. */
export function located(root: Expr, place: Span): Expr {
  return rebuild(root, (expr) => (expr.span.file === NOWHERE ? at(subexpressions(expr).at(0)?.span ?? place, expr) : expr));
}
