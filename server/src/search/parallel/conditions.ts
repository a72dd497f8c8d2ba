// Conditions on a thread's number, made as short as its range allows.
import { all, binary, conditional, eq, not, or, rebuild } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { replaceVariables } from "../../core/rewriting";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, conjuncts } from "../../core/traversal";
import { Polynomial } from "../numbers/polynomial";

/** Tests that all hold. Undefined stands for false. */
export type Condition = readonly Expr[] | undefined;

/** What a comparison of integers says is not negative. */
function marginsOf(test: Expr): Polynomial[] {
  if (test.kind !== "binary" || test.left.type.kind !== "int") return [];
  const up = Polynomial.of(test.right).minus(test.left);
  const down = up.times(-1);
  const margins: Partial<Record<string, Polynomial[]>> = {
    lt: [up.minus(1)],
    le: [up],
    gt: [down.minus(1)],
    ge: [down],
    eq: [up, down],
  };
  return margins[test.operator] ?? [];
}

function follows(test: Expr, facts: readonly Expr[]): boolean {
  if (facts.some((each) => shapeOf(each) === shapeOf(test))) return true;
  if (test.kind === "binary" && test.operator === "ne" && test.left.type.kind === "int")
    return (["lt", "gt"] as const).some((operator) => follows({ ...test, operator }, facts));
  const singles = [Polynomial.of(0), ...facts.flatMap(marginsOf)];
  const known = singles.flatMap((first, at) => singles.slice(at).map((second) => first.plus(second)));
  const margins = marginsOf(test);
  return margins.length > 0 && margins.every((margin) => known.some((each) => (margin.minus(each).constant ?? -1) >= 0));
}

/** Without the tests that follow from the facts or from the others. */
export function shortened(tests: readonly Expr[], facts: readonly Expr[]): Condition {
  if (tests.some((test) => follows(not(test), [...facts, ...tests]))) return undefined;
  const distinct = [...new Map(tests.map((each) => [shapeOf(each), each])).values()];
  return distinct.reduce<readonly Expr[]>((kept, test) => {
    const others = kept.filter((each) => each !== test);
    return follows(test, [...facts, ...others]) ? others : kept;
  }, distinct);
}

export function opposite(condition: Condition, facts: readonly Expr[]): Condition {
  if (!condition) return [];
  // Where `t < 1` can hold for one number only, it is `t == 0`.
  const sharp = (test: Expr): Expr => {
    if (test.kind !== "binary" || marginsOf(test).length !== 1) return test;
    const step = test.operator === "lt" ? -1 : test.operator === "gt" ? 1 : 0;
    const only = eq(test.left, Polynomial.of(test.right).plus(step).expr);
    return follows(only, [...facts, test]) ? only : test;
  };
  return condition.length === 0 ? undefined : [condition.map((test) => sharp(not(test))).reduce(or)];
}

/** Whether exactly one of them holds. */
export function areOpposite(a: readonly Expr[], b: readonly Expr[], facts: readonly Expr[]): boolean {
  const exclude = (tests: readonly Expr[]) => shortened(tests, facts) === undefined;
  return a.length === 1 && b.length === 1 && exclude([...a, ...b]) && exclude([not(a[0]), not(b[0])]);
}

export function choice(condition: Condition, then: Expr, otherwise: Expr): Expr {
  if (!condition) return otherwise;
  return condition.length === 0 || shapeOf(then) === shapeOf(otherwise) ? then : conditional(all(condition), then, otherwise);
}

/** With the branches that the facts leave. */
export function decided(value: Expr, facts: readonly Expr[]): Expr {
  return rebuild(value, (each) =>
    each.kind === "conditional" ? choice(shortened(conjuncts(each.condition), facts), each.then, each.otherwise) : each,
  );
}

export function mentions(expr: Expr, variable: Expr): boolean {
  return allExpressions([expr]).some((each) => shapeOf(each) === shapeOf(variable));
}

/** The number of the thread for which `pattern` is `index`, if the pattern goes up or down by one with it. */
export function solved(pattern: Expr, thread: Expr, index: Expr): Expr | undefined {
  const line = Polynomial.of(pattern).linearIn(thread);
  if (!line || Math.abs(line.slope) !== 1 || mentions(line.rest.expr, thread)) return undefined;
  return Polynomial.of(index).minus(line.rest).times(line.slope).expr;
}

/** For a guard such as `t == 0`, the one number that meets it. */
export function soleThread(guard: readonly Expr[], thread: Expr): Expr | undefined {
  const sides = guard.flatMap((each) =>
    each.kind === "binary" && each.operator === "eq"
      ? [
          [each.left, each.right],
          [each.right, each.left],
        ]
      : [],
  );
  return sides.find(([one, other]) => shapeOf(one) === shapeOf(thread) && !mentions(other, thread))?.[1];
}

/** What another thread makes of an expression. A comparison that is linear in the number has it alone on the left. */
export function forThread(expr: Expr, thread: Expr & { readonly name: string }, other: Expr): Expr {
  if (shapeOf(other) === shapeOf(thread)) return expr;
  return rebuild(replaceVariables(expr, new Map([[thread.name, other]])), (each) => {
    if (each.kind !== "binary" || each.left.type.kind !== "int" || !mentions(each, thread)) return each;
    if (each.operator === "add" || each.operator === "sub") return Polynomial.of(each).expr;
    const line = marginsOf(each).length === 1 ? marginsOf(each)[0].linearIn(thread) : undefined;
    if (!line || Math.abs(line.slope) !== 1) return each;
    return line.slope > 0 ? binary("gt", thread, line.rest.plus(1).times(-1).expr) : binary("lt", thread, line.rest.plus(1).expr);
  });
}
