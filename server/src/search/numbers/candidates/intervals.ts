// Bounds for a running total, which its checks for overflow need. Interval arithmetic bounds what an iteration adds, from the types
// and from what is assumed; samples are too small to show it.
//
//     requires forall k :: 0 <= a[k] <= 1000   ...   while (i < n) { s := s + 2 * a[i]; i := i + 1 }        0 <= s <= 2000 * i
import { add, integer, le, mul } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { shapeOf } from "../../../trees/shapes";
import { allStatements } from "../../../core/traversal";
import type { Bounds } from "../../../core/types";
import { type Loop, nestOf } from "../analysis";
import { cellOf } from "../cells";
import { factsOf, isComparison, isDivision, rangeOf } from "../formulas";
import { Polynomial } from "../polynomial";
import type { LoopHead } from "./head";

/** Stands for infinity. */
const FAR = 1n << 200n;
const ANY: Bounds = { least: -FAR, most: FAR };
/** A bound may be given by another term, whose own bound is given by a third. */
const DEEPEST = 3;

const least = (values: readonly bigint[]): bigint => values.reduce((a, b) => (a < b ? a : b));
const most = (values: readonly bigint[]): bigint => values.reduce((a, b) => (a > b ? a : b));
const spanning = (...values: bigint[]): Bounds => ({ least: least(values), most: most(values) });
const join = (parts: readonly Bounds[]): Bounds => spanning(...parts.flatMap((each) => [each.least, each.most]));
const meet = (parts: readonly Bounds[]): Bounds => ({
  least: most(parts.map((each) => each.least)),
  most: least(parts.map((each) => each.most)),
});

/** Rates beyond `largest` are left out. */
export function boundsOfTotals(head: LoopHead, targets: readonly Expr[], largest = FAR >> 64n): Expr[] {
  const { analysis, loop } = head;
  const top = nestOf(loop).at(-1) ?? loop;
  return targets.flatMap((target) => {
    const updates = analysis.updates.filter(
      (each) => shapeOf(each.target) === shapeOf(target) && nestOf(each.loop).includes(top),
    );
    const site = updates.at(0)?.loop;
    const turns = site && updates.every((each) => each.loop === site) && turnsOf(head, site);
    if (!turns) return [];
    const gains = updates.map(({ value, guards }) => {
      const form = Polynomial.of(value).linearIn(target);
      const facts = [...site.assumed, ...guards.flatMap(factsOf)];
      return form?.slope === 1 ? intervalOf(head, facts, form.rest.expr) : ANY;
    });
    const start = (target.kind === "variable" && top.starts.get(target.name)) || integer(0);
    return (["least", "most"] as const).flatMap((side) => {
      const rate = gains.reduce((sum, each) => sum + join([each, spanning(0n)])[side], 0n);
      const gained = mul(integer(rate), turns);
      const limit = rate === 0n ? start : Polynomial.of(start).constant === 0 ? gained : add(start, gained);
      const bound = side === "most" ? le(target, limit) : le(limit, target);
      return -largest <= rate && rate <= largest && head.sees(bound) ? bound : [];
    });
  });
}

/** How many iterations of `site` there have been, if it is this loop or inside it, and the nest is rectangular. */
function turnsOf({ loop }: LoopHead, site: Loop): Expr | undefined {
  if (!nestOf(site).includes(loop)) return undefined;
  let turns = Polynomial.of(0);
  for (const each of nestOf(site).reverse()) {
    const { variable, start, end, step = 0 } = each.counter ?? {};
    if (!variable || !start || (each.parent && !end)) return undefined;
    const from = (mark: Expr): Polynomial => Polynomial.of(mark).minus(start).times(Math.sign(step));
    turns = turns.times(end ? from(end) : 0).plus(nestOf(loop).includes(each) ? from(variable) : 0);
  }
  return turns.expr;
}

function intervalOf({ analysis }: LoopHead, facts: readonly Expr[], root: Expr): Bounds {
  const { method, loops, accesses } = analysis;
  const declared = [
    ...method.parameters,
    ...allStatements(method.body ?? []).flatMap((each) => (each.kind === "declare" ? each.variable : [])),
  ];
  const tests = [...facts, ...loops.flatMap(({ statement }) => factsOf(statement.condition))]
    .flatMap((each) => (each.kind === "quantifier" && each.quantifier === "forall" ? factsOf(rangeOf(each).claim) : each))
    .filter(isComparison);
  const keyOf = (expr: Expr): string => cellOf(expr)?.grid.key ?? shapeOf(expr);

  function interval(expr: Expr, depth: number): Bounds {
    if (expr.kind === "integer") return spanning(expr.value);
    if (expr.kind === "conditional") return join([expr.then, expr.otherwise].map((each) => interval(each, depth)));
    if (expr.kind === "unary") return product(interval(expr.operand, depth), spanning(expr.operator === "negate" ? -1n : 1n));
    if (expr.kind !== "binary") return meet([ANY, ...known(expr, depth)]);
    const [a, b] = [expr.left, expr.right].map((each) => interval(each, depth));
    if (expr.operator === "add") return spanning(a.least + b.least, a.most + b.most);
    if (expr.operator === "sub") return spanning(a.least - b.most, a.most - b.least);
    if (expr.operator === "mul") return product(a, b);
    if (expr.operator === "bitAnd") return join([spanning(0n), b]);
    if (!isDivision(expr) || b.least < 1n) return ANY;
    if (expr.operator === "div" || expr.operator === "quotient") return spanning(0n, a.least / b.least, a.most / b.least);
    return spanning(a.least < 0n && expr.operator === "remainder" ? 1n - b.most : 0n, b.most - 1n);
  }

  function known(atom: Expr, depth: number): Bounds[] {
    const holder = cellOf(atom)?.grid.whole ?? atom;
    const type = declared.find(({ name }) => holder.kind === "variable" && name === holder.name)?.bounds ?? ANY;
    if (depth === DEEPEST) return [type];
    const limits = tests.flatMap(({ operator, left, right }) => {
      const isLeft = keyOf(left) === keyOf(atom);
      if (operator === "ne" || isLeft === (keyOf(right) === keyOf(atom))) return [];
      const [other, gap] = [interval(isLeft ? right : left, depth + 1), operator.endsWith("t") ? 1n : 0n];
      if (operator === "eq") return other;
      return operator.startsWith("l") === isLeft ? { ...ANY, most: other.most - gap } : { ...ANY, least: other.least + gap };
    });
    const stored = accesses.flatMap(({ grid, value }) => (value && grid.key === keyOf(atom) ? interval(value, depth + 1) : []));
    const counters = loops.flatMap(({ counter }) => {
      if (!counter?.start || keyOf(counter.variable) !== keyOf(atom)) return [];
      const start = interval(counter.start, depth + 1);
      return counter.step > 0 ? { ...ANY, least: start.least } : { ...ANY, most: start.most };
    });
    return [type, ...limits, ...[stored, counters].flatMap((each) => (each.length > 0 ? join(each) : []))];
  }

  return interval(root, 0);
}

const product = (a: Bounds, b: Bounds): Bounds =>
  spanning(a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most);
