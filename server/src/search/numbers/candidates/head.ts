// One loop's head, with the terms that an invariant there may speak of and their values in the sample runs.
import { element, integer, size, use } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { append, remember } from "../../../core/maps";
import { isWritten } from "../../../core/origin";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { allExpressions } from "../../../core/traversal";
import { cellOf, cellsIn, formerly, type Grid } from "../cells";
import { distinct, mentions } from "../formulas";
import type { Lookahead } from "../goals";
import { Polynomial } from "../polynomial";
import { evaluate, numberAt } from "../sampling/evaluate";
import type { Sample } from "../sampling/runs";
import { attempt, Stuck } from "../sampling/state";
import { type ArrayAccess, type Loop, nestOf, type LoopAnalysis } from "../analysis";

/** A quantified formula is tried on this many samples. */
const TRIED = 70;

export class LoopHead {
  /** The counters and the sizes: what closed forms are polynomials in. */
  readonly base: readonly Expr[];
  /** The other numbers that matter here, single elements of arrays among them. */
  readonly scalars: readonly Expr[];
  /** Elements whose place changes from one iteration to the next. */
  readonly cursors: readonly Expr[];
  /** The arrays that are used at more than fixed places. */
  readonly grids: readonly Grid[];
  private readonly names: ReadonlySet<string>;
  private readonly columns = new Map<string, Float64Array>();

  constructor(
    readonly analysis: LoopAnalysis,
    readonly loop: Loop,
    readonly lookahead: Lookahead,
    readonly samples: readonly Sample[],
  ) {
    const { method, accesses, loops, expressions } = analysis;
    this.names = new Set(loop.scope.map(({ name }) => name));
    const matters = (name: string): boolean => lookahead.live.has(name) || method.parameters.some((each) => each.name === name);
    const usable = (expr: Expr): boolean =>
      this.sees(expr) &&
      allExpressions([expr]).every((each) => each.kind !== "variable" || each.type.kind !== "int" || matters(each.name));
    const counters = nestOf(loop).flatMap(({ counter }) => (counter ? [counter.variable] : []));
    const limits = loops
      .flatMap(({ counter }) => [counter?.start, counter?.end])
      .flatMap((each) => (each ? Polynomial.of(each).atoms : []));
    const otherCounters = new Set(loops.flatMap(({ counter }) => (counter ? [counter.variable.name] : [])));
    const sizes = limits.filter((each) => this.sees(each) && !mentions(each, loop.assigned) && !mentions(each, otherCounters));
    this.base = distinct([...counters, ...sizes]);

    const top = nestOf(loop).at(-1);
    const isFixed = ({ indices }: ArrayAccess): boolean => indices.every((each) => freeNames(each).size === 0);
    const cells = accesses
      .filter((each) => isFixed(each) || nestOf(each.loop).at(-1) === top)
      .map(({ grid, indices }) => grid.at(indices));
    const moves = (cell: Expr): boolean => cellOf(cell)?.indices.some((each) => mentions(each, loop.assigned)) ?? false;
    const fields = allExpressions(expressions.map(({ expr }) => expr)).filter((each) => each.kind === "field" && !cellOf(each));
    const lengths = method.sequencesAreArrays
      ? []
      : loop.scope.filter(({ type }) => type.kind === "seq").map((each) => size(use(each)));
    const former = fields.map((body): Expr => ({ kind: "old", type: body.type, span: body.span, body }));
    const numbers = [...loop.scope.map(use), ...lengths, ...cells.filter((each) => !moves(each)), ...former, ...fields];
    const all = distinct([...this.base, ...numbers.filter((each) => each.type.kind === "int" && usable(each))]);
    const steady = this.withoutTwins(all.filter((each) => !this.varies(each)));
    const isCopy = (expr: Expr): boolean => !isWritten(expr) && !this.varies(expr) && !steady.includes(expr);
    this.scalars = all.slice(this.base.length).filter((each) => !isCopy(each) && !loop.constants.has(shapeOf(each)));
    this.cursors = distinct(cells.filter((each) => moves(each) && each.type.kind === "int" && usable(each)));

    const used = accesses.filter((each) => !isFixed(each)).map(({ grid }) => grid);
    const entries = method.parameters.flatMap((each) => cellsIn(firstElement(use(each)))).map(({ grid }) => grid);
    const earlier = used.filter((grid) => grid.at(zeros(grid)).kind === "field").map((grid) => formerly(grid));
    const grids = new Map([...used, ...entries, ...earlier].map((each) => [each.key, each]));
    this.grids = [...grids.values()].filter((grid) => this.sees(grid.at(zeros(grid))));
  }

  sees(expr: Expr, bound: readonly string[] = []): boolean {
    return [...freeNames(expr)].every((each) => this.names.has(each) || bound.includes(each));
  }

  varies(subject: Expr | Grid): boolean {
    return this.analysis.varies("kind" in subject ? subject : subject.at(zeros(subject)), this.loop);
  }

  /** One value for each sample, and NaN where it has none. */
  column(expr: Expr): Float64Array {
    return remember(this.columns, shapeOf(expr), () =>
      Float64Array.from(this.samples, ({ state }) => numberAt(expr, state) ?? NaN),
    );
  }

  /** Of terms that agree in all samples the first is kept, or the first that has only the user's variables. */
  withoutTwins(terms: readonly Expr[]): Expr[] {
    const groups = new Map<string, Expr[]>();
    for (const each of terms) append(groups, this.column(each).join(), each);
    const isOwn = (term: Expr): boolean => allExpressions([term]).every((each) => each.kind !== "variable" || isWritten(each));
    return [...groups.values()].map((twins) => twins.find(isOwn) ?? twins[0]);
  }

  /** The places of the samples that meet the guard. */
  rowsWhere(guard?: Expr): number[] {
    return [...this.samples.keys()].filter((row) => !guard || this.column(guard)[row] === 1);
  }

  /** Whether no sample shows it to be false or ill defined. */
  admits(formula: Expr): boolean {
    if (!this.sees(formula)) return false;
    const samples = shapeOf(formula).includes("forall ") ? this.samples.slice(0, TRIED) : this.samples;
    for (const { state } of samples) {
      const value = attempt(() => evaluate(formula, state));
      if (value === false || value === Stuck.UNDEFINED) return false;
      if (value === Stuck.UNKNOWN) break;
    }
    return true;
  }
}

function zeros({ rank }: Grid): Expr[] {
  return Array.from({ length: rank }, () => integer(0));
}

function firstElement(expr: Expr): Expr {
  return expr.type.kind === "seq" ? firstElement(element(expr, integer(0))) : expr;
}
