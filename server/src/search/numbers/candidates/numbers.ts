// Guesses about the numbers that a loop changes.
import { given, not, use } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { shapeOf } from "../../../trees/shapes";
import { arraysIn } from "../cells";
import { distinct, isComparison } from "../formulas";
import { Polynomial, shifted } from "../polynomial";
import { afterwards, type LinearBound, linearBoundsOf, statementOf, underWay } from "./bounds";
import { equationsByCases } from "./cases";
import { congruencesOf, wrappedForm } from "./congruences";
import { equationFor, LEVELS } from "./equations";
import { scalarOrder } from "./order";
import type { LoopHead } from "./head";
import { flagsOf, sumsAt } from "./terms";

const MOST_PREMISES = 3;

export class NumberCandidates {
  readonly equations: Expr[] = [];
  /** Those with no closed form in the counters. */
  readonly loose: Expr[] = [];
  private linearBounds?: LinearBound[];

  /** `before` are the guesses for the loops that come before it or around it. */
  constructor(
    private readonly head: LoopHead,
    private readonly before: () => readonly NumberCandidates[],
  ) {
    const { loop, lookahead, scalars, cursors } = head;
    const truths = loop.scope.filter(({ name, type }) => type.kind === "bool" && lookahead.live.has(name)).map(use);
    const others = [...scalars.filter((each) => !head.varies(each)), ...scalars, ...cursors];
    const isClosed = (equation: Expr): boolean =>
      isComparison(equation) &&
      Polynomial.of(equation.right).atoms.every(
        (atom) => !head.varies(atom) || head.base.some((each) => shapeOf(each) === shapeOf(atom)),
      );
    for (const target of [...scalars, ...truths].filter((each) => head.varies(each))) {
      const found = this.equationsFor(target, others);
      this.equations.push(...found);
      if (target.type.kind !== "int" || found.some(isClosed)) continue;
      this.loose.push(target);
      if (sumsAt(head).length > 0) this.equations.push(...this.equationsFor(target, [...sumsAt(head), ...others]));
    }
  }

  inequalities(): Expr[] {
    const { head, loose } = this;
    const { loop } = head;
    const free = scalarOrder(head, [...(loop.counter && !loop.counter.end ? [loop.counter.variable] : []), ...loose]);
    const known = new Set(free.map(shapeOf));
    const guarded = [underWay(loop), ...flagsOf(head)].flatMap((guard) =>
      guard ? scalarOrder(head, loose, guard).filter((each) => each.kind === "binary" && !known.has(shapeOf(each.right))) : [],
    );
    const moving = head.scalars.filter((each) => head.varies(each)).concat(loop.counter?.variable ?? []);
    const premises = distinct(
      head.lookahead.goals.flatMap((each) => (each.kind === "binary" && each.operator === "implies" ? each.left : [])),
    )
      .filter((each) => head.sees(each) && !head.varies(each) && head.column(each).includes(0))
      .slice(0, MOST_PREMISES);
    const conditional = premises.flatMap((guard) => loose.flatMap((each) => this.equationUnder(each, head.scalars, guard)));
    return [
      ...free,
      ...guarded,
      ...this.bounds().map(statementOf),
      ...[undefined, ...premises].flatMap((guard) => moving.flatMap((each) => congruencesOf(head, each, guard))),
      ...conditional,
      ...[...this.equations, ...conditional].flatMap((each) => wrappedForm(head, each) ?? []),
    ];
  }

  /** What holds of the sums and counts that later loops will take of the arrays that this one changes. */
  totals(): Expr[] {
    const { head } = this;
    const writes = head.analysis.accesses.filter(({ value, loop, grid }) => value && loop === head.loop && grid.rank === 1);
    const marks = distinct(writes.map(({ indices }) => shifted(indices[0], 0))).filter(
      (each) => head.sees(each) && head.varies(each),
    );
    const sums = distinct([...sumsAt(head), ...[1, -1].flatMap((step) => sumsAt(head, marks, [], step))]);
    const changed = sums.filter((each) => arraysIn(each).some((array) => head.varies(array)));
    return changed.flatMap((target, place) => {
      const equations = this.equationsFor(target, [
        ...head.scalars,
        ...sums.filter((each) => !changed.slice(place).includes(each)),
      ]);
      return equations.length > 0 ? equations : equationsByCases(head, [target]);
    });
  }

  /** A number may well be set only in the first iteration. */
  private equationsFor(target: Expr, others: readonly Expr[]): Expr[] {
    const under = (guard?: Expr): Expr[] => this.equationUnder(target, others, guard);
    const [always, later] = [under(), underWay(this.head.loop)];
    return always.length > 0 || !later ? always : [...under(later), ...under(not(later))];
  }

  private equationUnder(target: Expr, others: readonly Expr[], guard?: Expr): Expr[] {
    const { head } = this;
    const terms = { base: head.base, others, column: (expr: Expr) => head.column(expr) };
    for (const level of LEVELS) {
      const equation = equationFor(target, terms, head.rowsWhere(guard), level);
      if (equation) return [given(guard ? [guard] : [], equation)];
    }
    return [];
  }

  bounds(): LinearBound[] {
    return (this.linearBounds ??= this.loose.flatMap((target) => linearBoundsOf(this.head, target, this.limitsBefore(target))));
  }

  /** Limits that a number may have when the loop starts. */
  private limitsBefore(target: Expr): Expr[] {
    const { loop } = this.head;
    const isTarget = (expr: Expr): boolean => shapeOf(expr) === shapeOf(target);
    const start = target.kind === "variable" ? loop.starts.get(target.name) : undefined;
    const last = this.before().findLast(
      ({ head }) => head.varies(target) && (head.loop === loop.parent || head.loop.parent === loop.parent),
    );
    if (!last) return start ? [start] : [];
    const exact = last.equations.flatMap((each) =>
      isComparison(each) && isTarget(each.left) ? [{ target, sign: 0, limit: each.right }] : [],
    );
    const known = [...exact, ...last.bounds().filter((each) => isTarget(each.target))];
    const limits = last.head.loop === loop.parent ? known : known.flatMap((each) => afterwards(each, last.head.loop));
    return [...(start ? [start] : []), ...limits.map(({ limit }) => limit)];
  }
}
