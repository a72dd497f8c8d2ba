// Closed forms with cases, which are piecewise quasi-polynomials. Each test that may divide the cases is one more term, of the value 1
// or 0, so the same linear algebra finds them. The tests are the program's own, and the remainders by its divisors and strides.
//
//     while (i < n) { if (i != m) s := s + 2; i := i + 1 }        s == 2 * i + (m < i ? -2 : 0)          where 0 <= m
import { add, and, binary, conditional, eq, integer, le, lt, mod, use } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { append } from "../../../core/maps";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import { type LoopAnalysis, nestOf } from "../analysis";
import { cellsIn } from "../cells";
import { distinct, isComparison, isDivision, put } from "../formulas";
import { type Monomial, Polynomial } from "../polynomial";
import { numberAt } from "../sampling/evaluate";
import { gcd } from "./congruences";
import { equationFor, type Terms } from "./equations";
import type { LoopHead } from "./head";
import type { CellTable } from "./table";
import { viewFrom } from "./views";

/** Each test costs as many features as there are monomials beside it. */
const MOST_TESTS = 18;
const LONGEST_PERIOD = 10;
const LEVELS = [
  { alone: 3, beside: 0 },
  { alone: 3, beside: 1 },
  { alone: 3, beside: 2 },
];

const indicator = (test: Expr): Expr => conditional(test, integer(1), integer(0));

/** For those of the targets that have one. */
export function equationsByCases(
  head: LoopHead,
  targets: readonly Expr[],
  others: readonly Expr[] = head.scalars.filter((each) => !head.varies(each)),
): Expr[] {
  if (targets.length === 0) return [];
  const terms = { base: head.base, others, column: (expr: Expr) => head.column(expr) };
  const tests = testsAt(head);
  return targets.flatMap((target) => casesFor(target, terms, [...head.samples.keys()], tests) ?? []);
}

/** A number that moves only once a test has turned is bounded by how far the loop is past that point. */
export function boundsByPhases(head: LoopHead, targets: readonly Expr[]): Expr[] {
  const { samples, loop } = head;
  const gaps = testsAt(head).own.flatMap((test) => {
    if (!isComparison(test) || !head.varies(test) || ["eq", "ne"].includes(test.operator)) return [];
    const gap = Polynomial.of(test.left).minus(test.right);
    return [gap, gap.times(-1)].map((each) => [-1, 0, 1].map((offset) => each.plus(offset)));
  });
  return targets.flatMap((target) => {
    const start = target.kind === "variable" && loop.starts.get(target.name);
    const gains = samples.flatMap(({ previous }, row) =>
      previous ? head.column(target)[row] - (numberAt(target, previous) ?? NaN) : [],
    );
    const rates = [Math.max(0, ...gains), Math.min(0, ...gains)].filter((each) => each !== 0 && head.analysis.isNear(each));
    if (!start) return [];
    return rates.flatMap((rate) =>
      gaps.flatMap((choices) => {
        const limits = choices.map((gap) => conditional(lt(integer(0), gap.expr), gap.times(rate).plus(start).expr, start));
        return limits
          .map((limit) => (rate > 0 ? le(target, limit) : le(limit, target)))
          .filter((each) => head.admits(each))
          .slice(0, 2);
      }),
    );
  });
}

/** The simplest equation with cases that gives the target's value in all the rows. */
export function casesFor(target: Expr, terms: Terms, rows: readonly number[], tests: Tests): Expr | undefined {
  const { column } = terms;
  const sizes = allExpressions(tests.own).filter((each) => isDivision(each) || each.kind === "variable");
  const base = distinct([...terms.base, ...sizes.filter(tests.isSteady)]);
  const periods = tests.periods.map((period) =>
    terms.base.flatMap((each) => Array.from({ length: period - 1 }, (_, rest) => eq(mod(each, integer(period)), integer(rest)))),
  );
  const choices = [
    tests.own,
    ...periods,
    ...periods.map((each) => [...tests.own, ...each]),
    ...periods.map((each) => [...each, ...tests.own, ...tests.own.flatMap((test) => each.map((rest) => and(rest, test)))]),
  ].map((each) => telling(each, column, rows).map(indicator));
  for (const level of LEVELS) {
    for (const indicators of new Map(choices.map((each) => [each.map(shapeOf).join(), each])).values()) {
      const equation = equationFor(target, { base, others: [...indicators, ...terms.others], column }, rows, level);
      if (equation?.kind === "binary") return eq(equation.left, grouped(equation.right, indicators));
    }
  }
  return undefined;
}

/** Those that divide the rows, each in a way of its own. */
function telling(tests: readonly Expr[], column: Terms["column"], rows: readonly number[]): Expr[] {
  const seen = new Set([rows.map(() => 0).join("")]);
  const isNew = (test: Expr): boolean => {
    const values = column(test);
    const pattern = rows.map((row) => Math.abs(values[row] - values[rows[0]])).join("");
    return !pattern.includes("NaN") && !seen.has(pattern) && Boolean(seen.add(pattern));
  };
  return distinct(tests).filter(isNew).slice(0, MOST_TESTS);
}

/** `c ? x + 1 : 0` for `(c ? 1 : 0) * x + (c ? 1 : 0)`, which the solver would take for a product. */
function grouped(value: Expr, indicators: readonly Expr[]): Expr {
  const groups = new Map<Expr | undefined, Monomial[]>([[undefined, []]]);
  for (const { coefficient, factors } of Polynomial.of(value).monomials) {
    const own = factors.find((each) => indicators.includes(each));
    append(groups, own, { coefficient, factors: factors.filter((each) => each !== own) });
  }
  return [...groups]
    .filter(([, monomials]) => monomials.length > 0 || groups.size === 1)
    .map(([own, monomials]) => {
      const part = new Polynomial(monomials).expr;
      return own?.kind === "conditional" ? { ...own, then: part } : part;
    })
    .reduce(add);
}

export interface Tests {
  readonly own: readonly Expr[];
  readonly periods: readonly number[];
  /** Whether a term of a test counts as a size. */
  readonly isSteady: (term: Expr) => boolean;
}

/** For the numbers at a loop's head: the tests of the loops so far, and those that have divided the arrays which they read. */
function testsAt(head: LoopHead): Tests {
  const { analysis, loop } = head;
  const around = nestOf(loop);
  const sources = analysis.loops.filter(
    (each, place) => place < analysis.loops.indexOf(loop) || nestOf(each).at(-1) === around.at(-1),
  );
  const own = sources.toReversed().flatMap((source) => {
    const read = analysis.accesses.filter((each) => each.loop === source && !each.value);
    const tests = [
      ...thresholds(analysis.expressions.flatMap((each) => (each.loop === source ? each.expr : []))),
      ...read.flatMap(({ indices }) => placeTests(analysis, indices)),
    ];
    return nestOf(source).reduce((sofar, each) => {
      const { variable, start, end } = each.counter ?? {};
      const stops = [around.includes(each) ? variable : undefined, start, end].filter((stop) => stop !== undefined);
      return variable ? distinct(stops.flatMap((stop) => sofar.map((test) => put(test, variable.name, stop)))) : sofar;
    }, tests);
  });
  return testsOf(head, own, []);
}

export function testsOn({ head, variables }: CellTable): Tests {
  return testsOf(
    head,
    placeTests(head.analysis, variables.map(use)),
    variables.map(({ name }) => name),
  );
}

function testsOf(head: LoopHead, tests: readonly Expr[], bound: readonly string[]): Tests {
  const { expressions, loops, accesses } = head.analysis;
  const numbers = [
    ...allExpressions(expressions.map(({ expr }) => expr)).flatMap((each) =>
      isDivision(each) ? (Polynomial.of(each.right).constant ?? []) : [],
    ),
    ...loops.flatMap(({ counter }) => counter?.step ?? []),
    ...accesses.flatMap(({ indices }) =>
      indices.flatMap((each) =>
        Polynomial.of(each).monomials.flatMap(({ coefficient, factors }) => (factors.length > 0 ? coefficient : [])),
      ),
    ),
  ];
  // Whatever flips has the period 2.
  const single = [...new Set([...numbers.map(Math.abs), 2])].filter((each) => each > 1);
  const periods = [...new Set([...single, ...single.flatMap((a) => single.map((b) => (a * b) / gcd(a, b)))])].filter(
    (each) => each <= LONGEST_PERIOD,
  );
  const own = tests.filter((each) => head.sees(each, bound) && freeNames(each).size > 0);
  return { own, periods, isSteady: (term) => head.sees(term) && term.type.kind === "int" && !head.varies(term) };
}

/** What decides, of the element at this place, whether a write comes to it and with what. */
function placeTests({ accesses }: LoopAnalysis, place: readonly Expr[]): Expr[] {
  return accesses.flatMap((write) => {
    if (!write.value || write.indices.length !== place.length) return [];
    const { view, conditions } = viewFrom(place, write);
    return thresholds([...conditions, view(write.value)]);
  });
}

/** The comparisons in them that read no array. An equation divides the values in three. */
function thresholds(exprs: readonly Expr[]): Expr[] {
  const comparisons = allExpressions(exprs).filter(isComparison);
  return comparisons.flatMap((test) => {
    const { operator, left, right } = test;
    if (cellsIn(test).length > 0 || shapeOf(left) === shapeOf(right)) return [];
    const isRemainder = [left, right].some((each) => each.kind === "binary" && ["mod", "remainder"].includes(each.operator));
    return (operator === "eq" || operator === "ne") && !isRemainder
      ? [lt(right, left), le(right, left)]
      : [binary(operator, left, right)];
  });
}
