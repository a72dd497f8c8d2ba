// Constructors for the IR. A new node takes the place in the text of its first operand.
import type { BinaryOperator, CollectionOperator } from "../core/expressions";
import { encoding, type Origin } from "../core/origin";
import type { Span } from "../core/span";
import { rewrite } from "./traversal";
import type { Builtin, Contract, Expr, Location, Routine, Statement, Variable, VariableUse } from "./tree";
import { BOOLEAN, INT, isCollection, isFraction, isReference, isWithin, NULL, RATIONAL, RESOURCE, type Type } from "./types";

export const at = <Node extends { readonly span: Span }>(span: Span, node: Node): Node => ({ ...node, span });

export function integer(value: number | bigint, span: Span, type = INT): Expr {
  return { kind: "integer", value: BigInt(value), type, span };
}

export function amount(name: Extract<Expr, { kind: "amount" }>["amount"], span: Span): Expr {
  return { kind: "amount", amount: name, type: RATIONAL, span };
}

export const truth = (value: boolean, span: Span): Expr => ({ kind: "boolean", value, type: BOOLEAN, span });
export const isTrue = (expr: Expr): boolean => expr.kind === "boolean" && expr.value;
export const use = (variable: Variable, span = variable.span): VariableUse => ({ ...variable, kind: "variable", span });
export const not = (operand: Expr): Expr => ({ kind: "unary", operator: "not", operand, type: BOOLEAN, span: operand.span });

/** The value as one of a type that it fits. Only an integer changes its form, to become a fraction. */
export function converted(value: Expr, type: Type): Expr {
  if (value.type.kind !== "int" || !isFraction(type)) return value;
  if (value.kind === "integer") return { ...value, type: RATIONAL };
  return { kind: "unary", operator: "convert", operand: value, type: RATIONAL, span: value.span };
}

/** A value that had the type `actual`, checked against the range of `type` if that is narrower. */
export function narrowed(value: Expr, actual: Type, type: Type): Expr {
  return isWithin(actual, type) ? value : { kind: "unary", operator: "narrow", operand: value, type, span: value.span };
}

const ARITHMETIC: readonly BinaryOperator[] = ["add", "sub", "mul", "div", "mod", "quotient", "remainder"];

function typeOfBinary(operator: BinaryOperator, left: Type, right: Type): Type {
  if (operator === "fraction") return RATIONAL;
  if (ARITHMETIC.includes(operator)) return isFraction(left) || isFraction(right) ? RATIONAL : INT;
  return left.kind === "resource" || right.kind === "resource" ? RESOURCE : BOOLEAN;
}

export function binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
  return { kind: "binary", operator, left, right, type: typeOfBinary(operator, left.type, right.type), span: left.span };
}

export function and(span: Span, parts: readonly Expr[]): Expr {
  const [first = truth(true, span), ...rest] = parts.filter((each) => !isTrue(each));
  const whole = rest.reduce((left, right) => binary("and", left, right), first);
  return at(span, whole);
}

export function implies(left: Expr, right: Expr): Expr {
  return isTrue(left) || isTrue(right) ? right : at(right.span, binary("implies", left, right));
}

/** As `implies`, for a condition of the user's, which must be well defined whatever follows it. */
export function provided(condition: Expr, claim: Expr): Expr {
  return isTrue(condition) ? claim : at(claim.span, binary("implies", condition, claim));
}

export const equal = (left: Expr, right: Expr): Expr => binary("eq", left, right);
export const nonNull = (object: Expr): Expr => binary("ne", object, { kind: "null", type: NULL, span: object.span });

export const nullOf = (type: Type, span: Span): Expr => ({ kind: "null", type, span });
export const instanceOf = (object: Expr, type: Type): Expr => builtin("instanceOf", BOOLEAN, object, nullOf(type, object.span));
export const hasClass = (object: Expr, type: Type): Expr => builtin("hasClass", BOOLEAN, object, nullOf(type, object.span));

/** The value of a new element or field. */
export function defaultOf(type: Type, span: Span): Expr | undefined {
  if (type.kind === "int" || type.kind === "zfrac" || type.kind === "rational") return integer(0, span, type);
  if (type.kind === "boolean") return truth(false, span);
  if (isReference(type)) return nullOf(type, span);
  return isCollection(type) ? { kind: "collection", operator: "literal", args: [], type, span } : undefined;
}

export function between(from: Expr, index: Expr, to: Expr): Expr {
  return and(index.span, [binary("le", from, index), binary("lt", index, to)]);
}

export function conditional(condition: Expr, then: Expr, otherwise: Expr, type = then.type): Expr {
  return { kind: "conditional", condition, then, otherwise, type, span: condition.span };
}

export function collection(operator: CollectionOperator, type: Type, ...args: [Expr, ...Expr[]]): Expr {
  return { kind: "collection", operator, args, type, span: args[0].span };
}

export function builtin(operator: Builtin, type: Type, ...args: [Expr, ...Expr[]]): Expr {
  return { kind: "builtin", operator, args, type, span: args[0].span };
}

export function forall(variables: readonly Variable[], body: Expr, ...triggers: (readonly Expr[])[]): Expr {
  if (variables.length === 0 || isTrue(body)) return body;
  return { kind: "quantifier", quantifier: "forall", variables, triggers, body, type: body.type, span: body.span };
}

export const old = (body: Expr, label?: string): Expr => ({ kind: "old", label, body, type: body.type, span: body.span });

export function permission(location: Location, share?: Expr): Expr {
  return { kind: "permission", location, amount: share, type: RESOURCE, span: location.span };
}

export function token(name: Extract<Expr, { kind: "token" }>["token"], object: Expr): Expr {
  return { kind: "token", token: name, object, type: RESOURCE, span: object.span };
}

export const scaled = (share: Expr, body: Expr): Expr => ({
  kind: "scaled",
  amount: share,
  body,
  type: RESOURCE,
  span: body.span,
});
export const because = (assertion: Expr, text: string, code?: string): Expr => ({ ...assertion, reason: { code, text } });

/** `shown` is the object as the user wrote it. */
export const present = (object: Expr, shown: string): Expr =>
  because(nonNull(object), `${shown} might be null.`, "receiver.null");

export function asserting(assertion: Expr, body: Expr): Expr {
  return { kind: "asserting", assertion, body, type: body.type, span: body.span };
}

/** Without the checks that passes have added. For a further copy of something that is checked already. */
export function unchecked(expr: Expr): Expr {
  return rewrite(expr, (each) => (each.kind === "asserting" ? unchecked(each.body) : undefined));
}

/** An assertion that holds if the expression is well defined. */
export const defined = (expr: Expr): Expr => equal(expr, unchecked(expr));

/** The body, once the operands have been found well defined. For those whose values it may not need. */
export function evaluating(operands: readonly Expr[], body: Expr): Expr {
  const checks = operands.filter(({ kind }) => kind !== "variable" && kind !== "integer" && kind !== "amount").map(defined);
  return checks.length > 0 ? asserting(and(body.span, checks), body) : body;
}

/** A precondition ahead of the others. A predicate has it as its first conjunct. */
export function requiring(routine: Routine, clauses: readonly Expr[]): Routine {
  const { kind, contract, definition } = routine;
  if (kind === "predicate") return { ...routine, definition: definition && and(definition.span, [...clauses, definition]) };
  return { ...routine, contract: { ...contract, requires: [...clauses, ...contract.requires] } };
}

export function ensuring(routine: Routine, clauses: readonly Expr[]): Routine {
  return { ...routine, contract: { ...routine.contract, ensures: [...clauses, ...routine.contract.ensures] } };
}

export const NO_CONTRACT: Contract = { everywhere: [], requires: [], ensures: [] };

/** Of a statement that no step or hover shows. */
export const HIDDEN: Origin = encoding();

export function declare(variable: Variable, value?: Expr): Statement {
  return { kind: "declare", variable, value, span: (value ?? variable).span, origin: HIDDEN };
}

export function assign(variable: Variable, value: Expr): Statement {
  return { kind: "assign", target: use(variable), value, span: value.span, origin: HIDDEN };
}

/** How a made-up statement is named in the panel, and what is reported if it fails. */
export type Wording = Pick<Statement, "origin" | "blame" | "synchronises">;

export function wording(spelling: string | undefined, error: string, lead: string): Wording {
  return { origin: encoding(spelling), blame: { error, lead } };
}

export function command(kind: "inhale" | "exhale" | "assert", assertion: Expr, words: Wording = { origin: HIDDEN }): Statement[] {
  return isTrue(assertion) ? [] : [{ kind, assertion, span: assertion.span, ...words }];
}
