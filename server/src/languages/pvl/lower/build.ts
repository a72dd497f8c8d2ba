// Constructors for core trees. A new node takes the place in the text of its first operand.
import type {
  BinaryOperator,
  CollectionOperator,
  Expr,
  FieldAccess,
  PredicateInstance,
  Variable,
  VariableUse,
} from "../../../core/expressions";
import { encoding } from "../../../core/origin";
import type { Statement } from "../../../core/program";
import { rewrite } from "../../../core/rewriting";
import type { Span } from "../../../core/span";
import { allExpressions } from "../../../core/traversal";
import { BOOL, INT, PERM, type Type } from "../../../core/types";

export const at = <Node extends { readonly span: Span }>(span: Span, node: Node): Node => ({ ...node, span });
export const integer = (value: number | bigint, span: Span, type = INT): Expr => ({
  kind: "integer",
  value: BigInt(value),
  type,
  span,
});
export const truth = (value: boolean, span: Span): Expr => ({ kind: "boolean", value, type: BOOL, span });
export const amount = (name: "none" | "write" | "wildcard", span: Span): Expr => ({
  kind: "amount",
  amount: name,
  type: PERM,
  span,
});
export const use = (variable: Variable, span = variable.span): VariableUse => ({ ...variable, kind: "variable", span });
export const not = (operand: Expr): Expr => ({ kind: "unary", operator: "not", operand, type: BOOL, span: operand.span });
export const isTrue = (expr: Expr): boolean => expr.kind === "boolean" && expr.value;

const ARITHMETIC: readonly BinaryOperator[] = ["add", "sub", "mul", "div", "mod"];

export function binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
  const type =
    operator === "fraction" ? PERM : !ARITHMETIC.includes(operator) ? BOOL : right.type.kind === "perm" ? PERM : left.type;
  return { kind: "binary", operator, left, right, type, span: left.span };
}

export function and(span: Span, parts: readonly Expr[]): Expr {
  const [first = truth(true, span), ...rest] = parts.filter((each) => !isTrue(each));
  return at(
    span,
    rest.reduce((left, right) => binary("and", left, right), first),
  );
}

export const implies = (left: Expr, right: Expr): Expr =>
  isTrue(left) || isTrue(right) ? right : at(right.span, binary("implies", left, right));
export const equal = (left: Expr, right: Expr): Expr => binary("eq", left, right);
export const nonNull = (object: Expr): Expr => binary("ne", object, { kind: "null", type: object.type, span: object.span });
export const between = (from: Expr, index: Expr, to: Expr): Expr =>
  and(index.span, [binary("le", from, index), binary("lt", index, to)]);

export function conditional(condition: Expr, then: Expr, otherwise: Expr): Expr {
  return { kind: "conditional", condition, then, otherwise, type: then.type, span: condition.span };
}

export function collection(operator: CollectionOperator, type: Type, ...args: [Expr, ...Expr[]]): Expr {
  return { kind: "collection", operator, args, type, span: args[0].span };
}

export const size = (operand: Expr): Expr => collection("size", INT, operand);
export const contains = (element: Expr, container: Expr): Expr => collection("contains", BOOL, element, container);

export function forall(variables: readonly Variable[], body: Expr, ...triggers: (readonly Expr[])[]): Expr {
  return variables.length === 0 || isTrue(body)
    ? body
    : { kind: "quantifier", quantifier: "forall", variables, triggers, body, type: BOOL, span: body.span };
}

export function access(location: FieldAccess | PredicateInstance, share?: Expr): Expr {
  return { kind: "acc", location, amount: share, type: BOOL, span: location.span };
}

export const because = (assertion: Expr, text: string, code?: string): Expr => ({ ...assertion, reason: { code, text } });
export const asserting = (assertion: Expr, body: Expr): Expr => ({
  kind: "asserting",
  assertion,
  body,
  type: body.type,
  span: body.span,
});

/** Without the checks that lowering has added. For a further copy of something that is checked already. */
export function unchecked(expr: Expr): Expr {
  return rewrite(expr, (each) => (each.kind === "asserting" ? unchecked(each.body) : undefined));
}

/** The body, once the operands have been found well defined. For those whose values it may not need. */
export function evaluating(operands: readonly Expr[], body: Expr): Expr {
  const checks = operands
    .filter(({ kind }) => !["variable", "integer", "amount"].includes(kind))
    .map((each) => equal(each, unchecked(each)));
  return checks.length > 0 ? asserting(and(body.span, checks), body) : body;
}

export function variablesIn(exprs: readonly Expr[]): Set<string> {
  return new Set(allExpressions(exprs).flatMap((each) => (each.kind === "variable" ? [each.name] : [])));
}

export function mentions(expr: Expr, variables: readonly Variable[]): boolean {
  const names = variablesIn([expr]);
  return variables.some(({ name }) => names.has(name));
}

/** A function counts, since its precondition may ask for permissions. */
export function mayReadHeap(expr: Expr): boolean {
  return allExpressions([expr]).some(
    ({ kind }) => kind === "field" || kind === "application" || kind === "unfolding" || kind === "perm",
  );
}

export const declare = (variable: Variable): Statement => ({ kind: "declare", variable, span: variable.span, title: "" });
export const assign = (variable: Variable, value: Expr): Statement => ({
  kind: "assign",
  target: use(variable),
  value,
  span: value.span,
  title: "",
});

/** How a made-up statement is named in the panel, and what is reported if it fails. */
export type Wording = Pick<Statement, "title" | "blame">;

export const wording = (title: string, error: string, lead: string): Wording => ({ title, blame: { error, lead } });

export function command(kind: "inhale" | "exhale" | "assert", assertion: Expr, words: Wording = { title: "" }): Statement[] {
  return isTrue(assertion)
    ? []
    : [{ kind, assertion, span: assertion.span, ...words, origin: encoding(words.title === "" ? undefined : words.title) }];
}
