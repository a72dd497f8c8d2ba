// Binders: quantifiers with their triggers, and `\let`.
import type { Expr, Quantifier as CoreQuantifier, Variable } from "../../../core/expressions";
import { replaceVariables, rewrite } from "../../../core/rewriting";
import { allExpressions, subexpressions } from "../../../core/traversal";
import { BOOL } from "../../../core/types";
import { BOOLEAN, INTEGER, RESOURCE, type Value } from "../check/types";
import { illTyped } from "../problems";
import type { Let, Quantifier, Trigger } from "../syntax/tree";
import { and, between, binary, implies, isTrue, mentions, unchecked, use } from "./build";
import { coerce, lower, lowerAs } from "./expressions";
import { rangeOf } from "./ranges";
import { bind, nested, resolve, type Scope, specifying } from "./scope";
import { lowerSum } from "./sums";

export function lowerQuantifier(outer: Scope, node: Quantifier): Value {
  const groups = new Map<string, Expr[]>();
  const scope = { ...nested(outer), triggers: [groups, ...outer.triggers] };
  const conditions: Expr[] = [];
  const variables = node.bindings.map(({ name, type: written, range }) => {
    const type = resolve(scope, written);
    if (range && type.kind !== "int") throw illTyped(written.span, "Only an int can have a range.");
    const bounds = range && [lowerAs(scope, range.from, INTEGER), lowerAs(scope, range.to, INTEGER)];
    const variable = bind(scope, name, type);
    conditions.push(
      ...rangeOf(scope, { expr: use(variable), type }),
      ...(bounds ? [between(bounds[0], use(variable), bounds[1])] : []),
    );
    return variable;
  });
  if (node.condition) conditions.push(lowerAs(scope, node.condition, BOOLEAN));
  const condition = and(node.condition?.span ?? node.span, conditions);
  const value = lower(scope, node.body);
  // The trigger of an outer quantifier cannot name these variables.
  for (const others of outer.triggers) {
    for (const [group, terms] of others) if (terms.some((term) => mentions(term, variables))) others.delete(group);
  }
  if (node.quantifier === "sum") return lowerSum(scope, variables, condition, coerce(scope, value, INTEGER), node.span);

  const type = node.quantifier === "forall*" && value.type.kind !== "boolean" ? RESOURCE : BOOLEAN;
  const claim = coerce(scope, value, type);
  const quantifier = node.quantifier === "exists" ? "exists" : "forall";
  const body = quantifier === "exists" ? and(node.span, [condition, claim]) : implies(condition, claim);
  const expr: CoreQuantifier = {
    kind: "quantifier",
    quantifier,
    variables,
    triggers: [...groups.values()],
    body,
    type: BOOL,
    span: node.span,
  };
  const opened = outer.opened?.get(node);
  for (const [name, local] of opened ? scope.locals : []) opened?.set(name, local);
  // The argument of a cut means the variables as they are written, so they are not shifted.
  return { expr: opened ? merged(expr) : tidied(expr), type };
}

/** A quantifier in the form that gives the solver the best chance to instantiate it. */
export function tidied(quantifier: CoreQuantifier): CoreQuantifier {
  const whole = merged(quantifier);
  return whole.triggers.length > 0 ? whole : whole.variables.reduce(shifted, whole);
}

/** (∀i; A; (∀j; B; C)) is (∀i, j; A && B; C), so that one trigger can speak of both variables. */
function merged(outer: CoreQuantifier): CoreQuantifier {
  const { body } = outer;
  const [condition, inner] = body.kind === "binary" && body.operator === "implies" ? [body.left, body.right] : [undefined, body];
  if (outer.quantifier !== "forall" || inner.kind !== "quantifier" || inner.quantifier !== "forall" || outer.triggers.length > 0)
    return outer;
  const covers = (trigger: readonly Expr[]) => outer.variables.every((each) => trigger.some((term) => mentions(term, [each])));
  if (!inner.triggers.every(covers)) return outer;
  const variables = [...outer.variables, ...inner.variables];
  return {
    ...outer,
    variables,
    triggers: inner.triggers,
    body: condition && !isTrue(condition) ? implies(condition, inner.body) : inner.body,
  };
}

/** If k occurs only in arithmetic, as in a[k + c], then k + c becomes the variable: no trigger can match a sum. */
function shifted(quantifier: CoreQuantifier, variable: Variable): CoreQuantifier {
  const isVariable = (expr: Expr) => expr.kind === "variable" && expr.name === variable.name;
  const all = allExpressions([unchecked(quantifier.body)]);
  const operands = all.filter(isMatchable).flatMap(subexpressions);
  if (variable.type.kind !== "int" || operands.some(isVariable)) return quantifier;
  const bound = [
    ...quantifier.variables,
    ...all.flatMap((each) => (each.kind === "quantifier" ? each.variables : each.kind === "let" ? [each.variable] : [])),
  ];
  const offsetIn = (expr: Expr): { readonly operator: "add" | "sub"; readonly offset: Expr } | undefined => {
    if (expr.kind !== "binary" || (expr.operator !== "add" && expr.operator !== "sub")) return undefined;
    const offset = isVariable(expr.left) ? expr.right : expr.operator === "add" && isVariable(expr.right) ? expr.left : undefined;
    return offset && isConstant(offset, bound) ? { operator: expr.operator, offset } : undefined;
  };
  const shift = operands.map(offsetIn).find((each) => each !== undefined);
  if (!shift) return quantifier;
  const original = binary(shift.operator === "add" ? "sub" : "add", use(variable), shift.offset);
  const body = rewrite(quantifier.body, (expr) => {
    const other = offsetIn(expr);
    if (other?.operator === shift.operator && shapeOf(other.offset) === shapeOf(shift.offset)) return use(variable, expr.span);
    return isVariable(expr) ? { ...original, span: expr.span } : undefined;
  });
  return { ...quantifier, body };
}

function isMatchable(expr: Expr): boolean {
  if (expr.kind === "collection") return expr.operator === "index" || expr.operator === "contains";
  return expr.kind === "application" || expr.kind === "domainApplication" || expr.kind === "predicate";
}

/** Defined everywhere, and the same in every state, so that it may move. */
function isConstant(expr: Expr, bound: readonly Variable[]): boolean {
  const isTotal = (each: Expr) =>
    each.kind === "integer" ||
    each.kind === "variable" ||
    (each.kind === "binary" && ["add", "sub"].includes(each.operator)) ||
    (each.kind === "collection" && each.operator === "size");
  return allExpressions([expr]).every(isTotal) && !mentions(expr, bound);
}

/** Equal for expressions that differ only in their places in the text. */
export function shapeOf(expr: Expr): string {
  return JSON.stringify(expr, (key, value: unknown) =>
    key === "span" || key === "reason" ? undefined : typeof value === "bigint" ? `${value}n` : value,
  );
}

export function lowerTrigger(scope: Scope, { outward, group, body }: Trigger): Value {
  const value = lower(scope, body);
  const groups = scope.triggers.at(outward);
  if (value.type.kind !== "resource") groups?.set(group, [...(groups.get(group) ?? []), unchecked(value.expr)]);
  return value;
}

export function lowerLet(outer: Scope, { binding, value: written, body: inside, span }: Let): Value {
  const scope = nested(specifying(outer));
  const declared = resolve(scope, binding.type);
  const value = lowerAs(scope, written, declared);
  const variable = bind(scope, binding.name, declared);
  const { expr: body, type } = lower(scope, inside);
  // A trigger stands at its quantifier, where this variable is not bound yet.
  const values = new Map([[variable.name, unchecked(value)]]);
  for (const groups of scope.triggers) {
    for (const [group, terms] of groups)
      groups.set(
        group,
        terms.map((term) => replaceVariables(term, values)),
      );
  }
  return { expr: { kind: "let", variable, value, body, type: body.type, span }, type };
}
