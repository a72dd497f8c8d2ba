// Guesses about the numbers that a loop changes.
import { given, not, use } from "../../../core/build";
import type { Expr } from "../../../core/expressions";
import { shapeOf } from "../../../core/shapes";
import { isComparison } from "../formulas";
import { Polynomial } from "../polynomial";
import { afterwards, type Envelope, envelopesOf, statementOf, underWay } from "./bounds";
import { equationFor, LEVELS } from "./equations";
import { scalarOrder } from "./order";
import type { Site } from "./site";
import { flagsOf, sumsAt } from "./terms";

export class NumberGuesses {
  readonly equations: Expr[] = [];
  /** Those with no closed form in the counters. */
  private readonly loose: Expr[] = [];
  private envelopes?: Envelope[];

  /** `before` are the guesses for the loops that come before it or around it. */
  constructor(
    private readonly site: Site,
    private readonly before: () => readonly NumberGuesses[],
  ) {
    const { loop, outlook, scalars, cursors } = site;
    const truths = loop.scope.filter(({ name, type }) => type.kind === "bool" && outlook.live.has(name)).map(use);
    const others = [...scalars.filter((each) => !site.varies(each)), ...scalars, ...cursors];
    const isClosed = (equation: Expr): boolean =>
      isComparison(equation) &&
      Polynomial.of(equation.right).atoms.every(
        (atom) => !site.varies(atom) || site.base.some((each) => shapeOf(each) === shapeOf(atom)),
      );
    for (const target of [...scalars, ...truths].filter((each) => site.varies(each))) {
      const found = this.equationsFor(target, others);
      this.equations.push(...found);
      if (target.type.kind !== "int" || found.some(isClosed)) continue;
      this.loose.push(target);
      if (sumsAt(site).length > 0) this.equations.push(...this.equationsFor(target, [...sumsAt(site), ...others]));
    }
  }

  /** With them come the equations for sums over arrays that the loop changes. */
  inequalities(): Expr[] {
    const { site, loose } = this;
    const { loop, scalars } = site;
    const free = scalarOrder(site, [...(loop.counter && !loop.counter.end ? [loop.counter.variable] : []), ...loose]);
    const known = new Set(free.map(shapeOf));
    const guarded = [underWay(loop), ...flagsOf(site)].flatMap((guard) =>
      guard ? scalarOrder(site, loose, guard).filter((each) => each.kind === "binary" && !known.has(shapeOf(each.right))) : [],
    );
    const totals = sumsAt(site, []).filter((each) => site.varies(each));
    return [
      ...free,
      ...guarded,
      ...this.bounds().map(statementOf),
      ...totals.flatMap((each) => this.equationsFor(each, scalars)),
    ];
  }

  /** A number may well be set only in the first iteration. */
  private equationsFor(target: Expr, others: readonly Expr[]): Expr[] {
    const { site } = this;
    const terms = { base: site.base, others, column: (expr: Expr) => site.column(expr) };
    const under = (guard?: Expr): Expr[] => {
      const rows = [...site.samples.keys()].filter((row) => !guard || site.column(guard)[row] === 1);
      for (const level of LEVELS) {
        const equation = equationFor(target, terms, rows, level);
        if (equation) return [given(guard ? [guard] : [], equation)];
      }
      return [];
    };
    const [always, later] = [under(), underWay(site.loop)];
    return always.length > 0 || !later ? always : [...under(later), ...under(not(later))];
  }

  private bounds(): Envelope[] {
    return (this.envelopes ??= this.loose.flatMap((target) => envelopesOf(this.site, target, this.limitsBefore(target))));
  }

  /** Limits that a number may have when the loop starts. */
  private limitsBefore(target: Expr): Expr[] {
    const { loop } = this.site;
    const isTarget = (expr: Expr): boolean => shapeOf(expr) === shapeOf(target);
    const start = target.kind === "variable" ? loop.starts.get(target.name) : undefined;
    const last = this.before().findLast(
      ({ site }) => site.varies(target) && (site.loop === loop.parent || site.loop.parent === loop.parent),
    );
    if (!last) return start ? [start] : [];
    const exact = last.equations.flatMap((each) =>
      isComparison(each) && isTarget(each.left) ? [{ target, sign: 0, limit: each.right }] : [],
    );
    const known = [...exact, ...last.bounds().filter((each) => isTarget(each.target))];
    const limits = last.site.loop === loop.parent ? known : known.flatMap((each) => afterwards(each, last.site.loop));
    return [...(start ? [start] : []), ...limits.map(({ limit }) => limit)];
  }
}
