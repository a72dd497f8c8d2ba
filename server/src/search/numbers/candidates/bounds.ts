// What a loop's counter does, and how far the numbers that grow with it can get.
import { binary, eq, given, integer, le, mod, or } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { distinct, put } from "../formulas";
import { LARGEST_PLAIN, Polynomial, shifted } from "../polynomial";
import { numberAt } from "../sampling/evaluate";
import type { Loop } from "../analysis";
import type { LoopHead } from "./head";
import { FEWEST_TIES } from "./order";

/** The counter stays between its start and its end, unless it starts beyond the end. */
export function counterBounds(head: LoopHead): Expr[] {
  if (!head.loop.counter) return [];
  const { variable, step, start, end } = head.loop.counter;
  const before = (a: Expr, b: Expr): Expr => (step > 0 ? le(a, b) : le(b, a));
  const within = end && before(variable, shifted(end, step - Math.sign(step)));
  const stride =
    start && Math.abs(step) > 1 && eq(mod(Polynomial.of(variable).minus(start).expr, integer(Math.abs(step))), integer(0));
  const bounds = [start && before(start, variable), within, start && within && or(within, eq(variable, start)), stride];
  return bounds.flatMap((each) => (each && head.admits(each) ? [each] : []));
}

/** Holds from the second arrival at the loop's head on. */
export function underWay({ counter }: Loop): Expr | undefined {
  return counter?.start && binary(counter.step > 0 ? "gt" : "lt", counter.variable, counter.start);
}

/** A guess that `target` is at most (`sign` 1) or at least (-1) `limit`. */
export interface LinearBound {
  readonly target: Expr;
  readonly sign: number;
  readonly limit: Expr;
  readonly guard?: Expr;
}

export function statementOf({ target, sign, limit, guard }: LinearBound): Expr {
  return given(guard ? [guard] : [], binary(sign > 0 ? "le" : "ge", target, limit));
}

/** The same once the loop is over. */
export function afterwards(bound: LinearBound, { counter }: Loop): LinearBound[] {
  return counter?.end ? [{ ...bound, guard: undefined, limit: put(bound.limit, counter.variable.name, counter.end) }] : [];
}

/** A number that gains at most `c` in an iteration is at most its bound before the loop, plus `c` for each iteration. */
export function linearBoundsOf(head: LoopHead, target: Expr, earlier: readonly Expr[]): LinearBound[] {
  const { loop, samples, analysis } = head;
  const { variable, start, step = 0 } = loop.counter ?? {};
  if (!variable || !start || Math.abs(step) !== 1) return [];
  const turns = Polynomial.of(variable).minus(start).times(step);
  const values = head.column(target);
  const inner = analysis.loops.flatMap(({ parent, counter }) =>
    parent === loop && counter?.start && counter.end
      ? [Polynomial.of(counter.end).minus(counter.start).times(counter.step).expr]
      : [],
  );
  const scales = distinct([integer(1), ...inner, ...head.base].filter((each) => head.sees(each) && !head.varies(each)));
  return [1, -1].flatMap((sign) =>
    [undefined, underWay(loop)].flatMap((guard) => {
      const gains = samples.map(({ previous }, row) =>
        previous && (!guard || numberAt(guard, previous))
          ? sign * (values[row] - (numberAt(target, previous) ?? NaN))
          : -Infinity,
      );
      const steepest = Math.max(...gains);
      const isSteady = analysis.isNear(steepest) && gains.filter((each) => each === steepest).length >= FEWEST_TIES;
      const rates = (isSteady && inner.length === 0 ? scales.slice(0, 1) : scales).flatMap((scale) => {
        const sizes = head.column(scale);
        const rate = Math.ceil(Math.max(...gains.map((gain, row) => (sizes[row] > 0 ? gain / sizes[row] : -Infinity))));
        return Math.abs(rate) <= LARGEST_PLAIN ? [Polynomial.of(scale).times(sign * rate + 0)] : [];
      });
      const limits = rates.slice(0, 2).flatMap((rate) =>
        distinct([...earlier, integer(0)]).flatMap((from) => {
          const limit = turns.times(rate).plus(from);
          return guard ? [limit.minus(rate), limit] : [limit];
        }),
      );
      const linearBounds = distinct(limits.map(({ expr }) => expr)).map((limit) => ({ target, sign, limit, guard }));
      return linearBounds.filter((each) => head.admits(statementOf(each))).slice(0, 3);
    }),
  );
}
