// A frac lies in (0, 1] and a zfrac in [0, 1], however deep inside a value it is. Core has only rationals, so this pass checks the
// range wherever a value is narrowed, and states it wherever core would otherwise know nothing of a value.
import {
  amount,
  and,
  asserting,
  because,
  between,
  binary,
  builtin,
  collection,
  command,
  ensuring,
  forall,
  implies,
  integer,
  not,
  requiring,
  unchecked,
  use,
} from "../build";
import { assignedIn, rebuildBody, rebuildRoutine } from "../traversal";
import type { Block, Expr, Permission, Routine, Statement, Variable } from "../tree";
import { BOOLEAN, hasRange, INT, type Type } from "../types";
import type { Names, Work } from "../work";

export function lowerFractions(routine: Routine, { names }: Work): Routine {
  const rangesOf = (variables: readonly Variable[]) => variables.flatMap((each) => rangeOf(names, use(each)));
  const assuming = (ranges: readonly Expr[]) => ranges.flatMap((each) => command("inhale", each));

  const expression = (expr: Expr): Expr => {
    const { span } = expr;
    if (expr.kind === "unary" && expr.operator === "narrow" && !expr.type.bounds)
      return asserting(and(span, rangeOf(names, unchecked(expr.operand), expr.type)), expr.operand);
    if (expr.kind === "permission" && hasRange(expr.location.type)) return and(span, [expr, ...rangeOfLocation(names, expr)]);
    if (expr.kind !== "quantifier") return expr;
    const { quantifier, variables, body } = expr;
    const ranges = and(span, rangesOf(variables));
    return { ...expr, body: quantifier === "forall" ? implies(ranges, body) : and(body.span, [ranges, body]) };
  };

  const statement = (node: Statement): Statement | Block => {
    if (node.kind === "declare" && !node.value) return [node, ...assuming(rangesOf([node.variable]))];
    if (node.kind === "allocate") return [node, ...assuming(node.fields.flatMap((each) => rangeOf(names, each)))];
    return node.kind === "loop" ? { ...node, invariants: [...rangesOf(assignedIn(node.body)), ...node.invariants] } : node;
  };

  const { parameters, result, yields } = routine;
  const promised = rangesOf(result ? [result, ...yields] : yields);
  const lowered = rebuildBody(rebuildRoutine(routine, expression), statement);
  const body = lowered.body && [...assuming(promised), ...lowered.body];
  return ensuring(requiring({ ...lowered, body }, rangesOf(parameters)), promised);
}

/** Whoever holds some of a location knows its range, and must show it to give that away. */
function rangeOfLocation(names: Names, { location, amount: share }: Permission): Expr[] {
  const isPositive = !share || (share.kind === "amount" && share.amount !== "none") || isSomeMultiple(share);
  const isHeld = isPositive ? [] : [binary("lt", amount("none", share.span), unchecked(share))];
  return rangeOf(names, unchecked(location)).map((range) => implies(and(location.span, isHeld), range));
}

/** A multiple of `read`, which cannot be compared. */
function isSomeMultiple(share: Expr): boolean {
  if (share.kind === "amount") return share.amount === "read" || share.amount === "borrowed";
  return share.kind === "binary" && share.operator === "mul" && [share.left, share.right].some(isSomeMultiple);
}

/** What the type promises of the value. */
export function rangeOf(names: Names, value: Expr, type: Type = value.type): Expr[] {
  if (!hasRange(type)) return [];
  const { span } = value;
  const inside = (part: Expr, i: number) => and(span, rangeOf(names, part, type.args[i]));
  const selected = (selector: "get" | "left" | "right" | "fst" | "snd", i: number) =>
    inside(builtin(selector, type.args[i], value), i);
  const at = (index: Expr, i: number) => inside(collection("index", type.args[i], value, index), i);
  const has = (item: Expr) => collection("contains", type.kind === "bag" ? INT : BOOLEAN, item, value);
  const forEach = (of: Type, claim: (each: Expr) => Expr) => {
    const variable = names.temporary("each", of, span);
    return [forall([variable], claim(use(variable)))];
  };
  switch (type.kind) {
    case "seq":
      return forEach(INT, (index) => implies(between(integer(0, span), index, collection("size", INT, value)), at(index, 0)));
    case "set":
      return forEach(type.args[0], (item) => implies(has(item), inside(item, 0)));
    case "bag":
      return forEach(type.args[0], (item) => implies(binary("gt", has(item), integer(0, span)), inside(item, 0)));
    case "map":
      return forEach(type.args[0], (key) => implies(has(key), and(span, [inside(key, 0), at(key, 1)])));
    case "option":
      return [implies(not(builtin("isEmpty", BOOLEAN, value)), selected("get", 0))];
    case "either": {
      const isLeft = builtin("isLeft", BOOLEAN, value);
      return [implies(isLeft, selected("left", 0)), implies(not(isLeft), selected("right", 1))];
    }
    case "tuple":
      return [selected("fst", 0), selected("snd", 1)];
    default: {
      const [operator, words] = type.kind === "frac" ? (["lt", "above"] as const) : (["le", "at least"] as const);
      const range = and(span, [binary(operator, amount("none", span), value), binary("le", value, amount("write", span))]);
      return [because(range, `a ${type.kind} must be ${words} none, and at most write.`)];
    }
  }
}
