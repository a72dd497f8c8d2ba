// An index that is made of several bound variables becomes the one variable, since no trigger can match it. That is an equivalence if
// each stride is larger than all that the lesser ones can add up to, and so it is done under that condition.
//
//   ∀ 0 <= i < n, 0 <= j < m :: a[j*n + i] == j   ~>   0 < n ? (∀x :: 0 <= x % n < n && 0 <= x / n < m ==> a[x] == x / n) : as it was
import { conjuncts } from "../assertions";
import { and, binary, conditional, integer, isTrue, provided, truth, unchecked, use } from "../build";
import { compared } from "../pointers/terms";
import { printExpression } from "../print";
import { allExpressions, boundBy, mapChildren, mapRoutine, mentions, rewrite } from "../traversal";
import type { Expr, Quantifier, Routine, Variable } from "../tree";
import { INT } from "../types";
import type { Work } from "../work";
import { matchedOperands, openedByCuts } from "./quantifiers";

/** `stride * variable`, or with no variable a summand that is the same in each instance. */
interface Term {
  readonly variable?: Variable;
  readonly stride: Expr;
}

interface Digit {
  readonly variable: Variable;
  readonly stride: Expr;
  readonly from: Expr;
  readonly to?: Expr;
}

export function lowerStrides(routine: Routine, work: Work): Routine {
  const opened = openedByCuts(routine);
  const visit = (expr: Expr): Expr => {
    const whole = mapChildren(expr, visit);
    return whole.kind === "quantifier" && whole.quantifier === "forall" && !opened.has(expr) ? flattened(work, whole) : whole;
  };
  return mapRoutine(routine, visit);
}

const FOLDS = {
  add: (a: bigint, b: bigint) => a + b,
  sub: (a: bigint, b: bigint) => a - b,
  mul: (a: bigint, b: bigint) => a * b,
};
const isNumber = (expr: Expr, value: bigint): boolean => expr.kind === "integer" && expr.value === value;

function compute(operator: keyof typeof FOLDS, a: Expr, b: Expr): Expr {
  if (a.kind === "integer" && b.kind === "integer") return integer(FOLDS[operator](a.value, b.value), a.span);
  const unit = operator === "mul" ? 1n : 0n;
  if (operator === "mul" && (isNumber(a, 0n) || isNumber(b, 0n))) return integer(0, a.span);
  return isNumber(b, unit) ? a : isNumber(a, unit) && operator !== "sub" ? b : binary(operator, a, b);
}

const isExact = (expr: Expr): expr is Expr & { kind: "binary" } =>
  expr.kind === "binary" && expr.operator in FOLDS && !expr.type.bounds;

/** Defined everywhere, and the same in every state. */
function isFixed(expr: Expr, bound: readonly Variable[]): boolean {
  return (
    allExpressions([expr]).every((each) => each.kind === "integer" || each.kind === "variable" || isExact(each)) &&
    !mentions(expr, bound)
  );
}

function termsOf(expr: Expr, own: readonly Variable[], bound: readonly Variable[]): Term[] | undefined {
  if (expr.type.kind !== "int") return undefined;
  if (isFixed(expr, bound)) return [{ stride: expr }];
  const variable = expr.kind === "variable" ? own.find(({ name }) => name === expr.name) : undefined;
  if (variable) return [{ variable, stride: integer(1, expr.span) }];
  if (!isExact(expr) || expr.operator === "sub") return undefined;
  const [left, right] = [expr.left, expr.right].map((each) => termsOf(each, own, bound));
  if (expr.operator === "add") return left && right && [...left, ...right];
  if (isFixed(expr.left, bound)) return right?.map((each) => ({ ...each, stride: compute("mul", expr.left, each.stride) }));
  return isFixed(expr.right, bound)
    ? left?.map((each) => ({ ...each, stride: compute("mul", each.stride, expr.right) }))
    : undefined;
}

function premisesOf(body: Expr): Expr[] {
  return body.kind === "binary" && body.operator === "implies" ? [...conjuncts(body.left), ...premisesOf(body.right)] : [];
}

/** The least significant comes first. The text is taken to have them in one order or the other. */
function digitsOf(terms: readonly Term[], { body }: Quantifier, bound: readonly Variable[]): Digit[] | undefined {
  const premises = premisesOf(body).filter((each) => each.kind === "binary");
  const digits = terms.flatMap(({ variable, stride }) => {
    if (!variable) return [];
    const isIt = (expr: Expr) => expr.kind === "variable" && expr.name === variable.name;
    const from = premises.find(({ operator, left, right }) => operator === "le" && isIt(right) && isFixed(left, bound))?.left;
    const to = premises.find(({ operator, left, right }) => operator === "lt" && isIt(left) && isFixed(right, bound))?.right;
    return from ? { variable, stride, from, to } : [];
  });
  const count = terms.filter(({ variable }) => variable).length;
  if (count < 2 || new Set(digits.map(({ variable }) => variable)).size < count) return undefined;
  const [first, last] = [digits[0].stride, digits[count - 1].stride];
  const ascends = first.kind === "integer" && (last.kind !== "integer" ? first.value === 1n : first.value < last.value);
  return ascends ? digits : digits.toReversed();
}

/** Undefined if a digit below the highest has no upper bound. */
function areUnique(digits: readonly Digit[]): Expr | undefined {
  const { span } = digits[0].stride;
  const conditions: Expr[] = [];
  let reach = integer(0, span);
  for (const [place, { stride, from, to }] of digits.entries()) {
    conditions.push(compared("lt", integer(0, span), stride), ...(place > 0 ? [compared("lt", reach, stride)] : []));
    if (to) reach = compute("add", reach, compute("mul", stride, compute("sub", compute("sub", to, from), integer(1, span))));
    else if (place < digits.length - 1) return undefined;
  }
  return conditions.some((each) => each.kind === "boolean" && !each.value) ? undefined : and(span, conditions);
}

function flattened(work: Work, quantifier: Quantifier): Expr {
  const { variables, triggers, body, span } = quantifier;
  if (variables.length < 2 || triggers.length > 0) return quantifier;
  const all = allExpressions([unchecked(body)]);
  const operands = all.flatMap(matchedOperands);
  const bound = [...variables, ...all.flatMap(boundBy)];
  for (const index of operands) {
    const terms = termsOf(index, variables, bound);
    const digits = terms && digitsOf(terms, quantifier, bound);
    const own = digits?.map(({ variable }) => variable) ?? [];
    const isUnique = digits && areUnique(digits);
    if (!terms || !digits || !isUnique || operands.some((each) => each.kind === "variable" && mentions(each, own))) continue;
    const text = printExpression(index);
    const whole = work.names.temporary(work.quote(index.span), INT, index.span);
    const offsets = [
      ...terms.flatMap((each) => (each.variable ? [] : each.stride)),
      ...digits.map((each) => compute("mul", each.stride, each.from)),
    ];
    let rest = offsets.reduce((sum, each) => compute("sub", sum, each), use(whole));
    const values = new Map<string, Expr>();
    for (const { variable, stride, from } of digits.toReversed()) {
      const isOne = isNumber(stride, 1n);
      values.set(variable.name, compute("add", from, isOne ? rest : { ...binary("div", rest, stride), total: true }));
      rest = isOne ? integer(0, span) : { ...binary("mod", rest, stride), total: true };
    }
    const claim = rewrite(body, (each) => {
      if (isExact(each) && printExpression(each) === text) return use(whole, each.span);
      const value = each.kind === "variable" ? values.get(each.name) : undefined;
      return value && { ...value, span: each.span };
    });
    const guard = isNumber(rest, 0n) ? truth(true, span) : binary("eq", rest, integer(0, span));
    const flat = {
      ...quantifier,
      variables: [...variables.filter((each) => !own.includes(each)), whole],
      body: provided(guard, claim),
    };
    return isTrue(isUnique) ? flat : { ...conditional(isUnique, flat, quantifier), span };
  }
  return quantifier;
}
