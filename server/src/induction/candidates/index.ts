// All the guesses at one loop's invariant. The plain ones are tried first, since they mostly do and cost little.
import { eq, given, not, use } from "../../core/build";
import type { Expr } from "../../core/expressions";
import { freeNames, shapeOf } from "../../core/shapes";
import { allExpressions } from "../../core/traversal";
import { cellOf, cellsIn } from "../cells";
import { distinct, factsOf, isComparison, mentions, put } from "../formulas";
import { Polynomial } from "../polynomial";
import { afterwards, counterBounds, type Envelope, envelopesOf, statementOf, underWay } from "./counters";
import { equationFor, LEVELS, type Piece, piecesOf, type Terms } from "./equations";
import { fromGoals, permissionsFor } from "./goals";
import { cellOrder, pairOrder, scalarOrder } from "./order";
import type { Site } from "./site";
import { Table } from "./table";
import { flagsOf, guardsFor, sumsAt, termsBeside } from "./terms";

const HIGHEST_RANK = 3;

interface Survey {
  readonly table: Table;
  readonly terms: Terms;
  readonly pieces: readonly Piece[];
}

export class Guesses {
  private plainOnes?: Expr[];
  private richOnes?: Expr[];
  private readonly arrays: Survey[] = [];
  /** The numbers that change and have no closed form in the counters. */
  private readonly loose: Expr[] = [];
  private readonly envelopes: Envelope[] = [];

  /** `before` are the guesses for the loops that come before it or around it. */
  constructor(
    readonly site: Site,
    private readonly before: readonly Guesses[],
  ) {}

  /** Permissions, the counter's bounds, the goals, and equations. */
  get plain(): readonly Expr[] {
    const { site } = this;
    return (this.plainOnes ??= distinct([
      ...permissionsFor(site),
      ...counterBounds(site),
      ...this.frames(),
      ...this.scalarEquations(),
      ...this.arrayEquations(),
      ...fromGoals(site),
    ]));
  }

  /** Those, with inequalities and with equations that hold under a condition. */
  get rich(): readonly Expr[] {
    if (this.richOnes) return this.richOnes;
    const { site, plain, loose } = this;
    const counter = site.loop.counter && !site.loop.counter.end ? [site.loop.counter.variable] : [];
    const free = scalarOrder(site, [...counter, ...loose]);
    const known = new Set(free.map(shapeOf));
    const guarded = [underWay(site.loop), ...flagsOf(site)].flatMap((guard) =>
      guard ? scalarOrder(site, loose, guard).filter((each) => each.kind === "binary" && !known.has(shapeOf(each.right))) : [],
    );
    for (const target of loose) this.envelopes.push(...envelopesOf(site, target, this.boundsBefore(target)));
    const arrays = [...this.arrays.flatMap((each) => this.inequalities(each)), ...this.searches()];
    return (this.richOnes = distinct([...plain, ...free, ...guarded, ...this.envelopes.map(statementOf), ...arrays]));
  }

  /** References in fields that the loop holds and leaves alone. */
  private frames(): Expr[] {
    const { site } = this;
    const fields = allExpressions(site.survey.expressions.map(({ expr }) => expr)).filter(
      (each) => each.kind === "field" && each.type.kind !== "int",
    );
    return distinct(fields)
      .map((body) => eq(body, { kind: "old", type: body.type, span: body.span, body }))
      .filter((each) => site.admits(each));
  }

  private scalarEquations(): Expr[] {
    const { site } = this;
    const { loop, samples, outlook, scalars } = site;
    const truths = loop.scope.filter(({ name, type }) => type.kind === "bool" && outlook.live.has(name)).map(use);
    const rowsWhere = (guard?: Expr): number[] => [...samples.keys()].filter((row) => !guard || site.column(guard)[row] === 1);
    const steady = scalars.filter((each) => !site.varies(each));
    return [...scalars, ...truths]
      .filter((each) => site.varies(each))
      .flatMap((target) => {
        const using = (others: readonly Expr[]): Expr[] => {
          const terms = { base: site.base, others, column: (expr: Expr) => site.column(expr) };
          const under = (guard?: Expr): Expr[] => {
            for (const level of LEVELS) {
              const equation = equationFor(target, terms, rowsWhere(guard), level);
              if (equation) return [given(guard ? [guard] : [], equation)];
            }
            return [];
          };
          const [always, later] = [under(), underWay(loop)];
          return always.length > 0 || !later ? always : [...under(later), ...under(not(later))];
        };
        const found = using([...steady, ...scalars, ...site.cursors]);
        const isClosed = (equation: Expr): boolean =>
          isComparison(equation) &&
          Polynomial.of(equation.right).atoms.every(
            (each) => !site.varies(each) || site.base.some((one) => shapeOf(one) === shapeOf(each)),
          );
        if (target.type.kind !== "int" || found.some(isClosed)) return found;
        this.loose.push(target);
        const sums = sumsAt(site);
        if (sums.length > 0) found.push(...using([...sums, ...steady, ...scalars, ...site.cursors]));
        return found;
      });
  }

  private arrayEquations(): Expr[] {
    const { site } = this;
    return site.grids
      .filter((grid) => site.varies(grid) && grid.rank <= HIGHEST_RANK)
      .flatMap((grid) => {
        const table = new Table(site, grid);
        const terms = {
          base: [...table.variables.map(use), ...site.base],
          others: termsBeside(table),
          column: (expr: Expr) => table.column(expr),
        };
        const pieces = piecesOf(table, terms, this.levelsFor(table), table.regions);
        this.arrays.push({ table, terms, pieces });
        return pieces.map(({ box, equation }) => table.throughout(box, equation));
      });
  }

  /** Elements that are only ever copied are linear in what they are copied from. */
  private levelsFor({ grid }: Table): typeof LEVELS {
    const values = this.site.survey.accesses.flatMap(({ value, grid: { key } }) => (value && key === grid.key ? [value] : []));
    const isCopy = (value: Expr): boolean =>
      value.kind === "integer" || cellOf(value) !== undefined || (value.kind === "variable" && !this.site.sees(value));
    return values.every(isCopy) ? LEVELS.slice(1, 2) : LEVELS;
  }

  private inequalities({ table, terms, pieces }: Survey): Expr[] {
    const exact = new Set(pieces.flatMap(({ box }) => box.regions));
    const open = table.regions.filter((each) => !exact.has(each));
    if (open.length === 0) return [];
    const levels = this.levelsFor(table).slice(0, LEVELS.length - 1);
    const cases = guardsFor(table).flatMap((guard) =>
      piecesOf(table, terms, levels, open, guard).map(({ box, equation }) => table.throughout(box, equation, guard)),
    );
    if (table.cell.type.kind !== "int") return cases;
    return [...cases, ...cellOrder(table, this.comparands(table), exact), ...(this.comparesPairs(table) ? pairOrder(table) : [])];
  }

  /** What the loop has found out about the arrays that it only reads. */
  private searches(): Expr[] {
    const { site } = this;
    const tests = site.survey.expressions.filter(({ expr, loop }) => loop === site.loop && expr.type.kind === "bool");
    const tested = new Set(allExpressions(tests.map(({ expr }) => expr)).map((each) => cellOf(each)?.grid.key));
    return site.grids
      .filter((grid) => !site.varies(grid) && tested.has(grid.key) && grid.rank <= HIGHEST_RANK)
      .flatMap((grid) => {
        const table = new Table(site, grid);
        if (table.cell.type.kind !== "int") return [];
        const found = [undefined, ...flagsOf(site)].flatMap((guard) => [
          ...cellOrder(table, this.comparands(table), new Set(), guard),
        ]);
        return found.filter((each) => site.varies(each));
      });
  }

  /** What the program compares elements with, and the numbers and elements in sight. */
  private comparands(table: Table): Expr[] {
    const { site } = this;
    const counter = site.loop.counter?.variable.name ?? "";
    const compared = allExpressions(site.survey.expressions.map(({ expr }) => expr)).flatMap((test) => {
      if (!isComparison(test)) return [];
      const sides = [test.left, test.right];
      return sides.flatMap((side, at) => (cellOf(side)?.grid.key === table.grid.key ? [sides[1 - at]] : []));
    });
    const here = table.variables.map(use);
    const beside = site.grids
      .filter(({ key, rank }) => key !== table.grid.key && rank === here.length)
      .map((each) => each.at(here));
    const { accesses, loops } = site.survey;
    const places = [
      ...accesses.flatMap(({ indices }) => indices),
      ...loops.flatMap(({ statement }) => factsOf(statement.condition).filter((each) => cellsIn(each).length === 0)),
    ];
    const indexes = new Set(places.flatMap((each) => [...freeNames(each)]));
    const isPlace = (expr: Expr): boolean => cellsIn(expr).length === 0 && mentions(expr, indexes);
    const holdsPlaces = accesses.some(
      ({ value, grid }) => grid.key === table.grid.key && value?.type.kind === "int" && Polynomial.of(value).atoms.some(isPlace),
    );
    const numbers = holdsPlaces ? [...site.scalars, ...here, ...site.base] : site.scalars.filter((each) => !isPlace(each));
    const terms = [
      ...compared.map((each) => (site.varies(each) && !cellOf(each) ? put(each, counter, here[0]) : each)),
      ...numbers,
      ...site.cursors,
      ...beside,
    ];
    return distinct(terms).filter(
      (each) =>
        each.type.kind === "int" &&
        site.sees(
          each,
          table.variables.map(({ name }) => name),
        ),
    );
  }

  private comparesPairs({ grid }: Table): boolean {
    const { survey, outlook } = this.site;
    return allExpressions([...survey.expressions.map(({ expr }) => expr), ...outlook.goals])
      .flatMap((each) => (isComparison(each) ? [each] : []))
      .some(({ left, right }) => [left, right].every((side) => cellOf(side)?.grid.key === grid.key));
  }

  /** Limits that a number may have when the loop starts. */
  private boundsBefore(target: Expr): Expr[] {
    const { loop } = this.site;
    const isTarget = (expr: Expr): boolean => shapeOf(expr) === shapeOf(target);
    const start = target.kind === "variable" ? loop.starts.get(target.name) : undefined;
    const last = this.before.findLast(
      ({ site }) => site.varies(target) && (site.loop === loop.parent || site.loop.parent === loop.parent),
    );
    if (!last) return start ? [start] : [];
    const exact = last.rich
      .flatMap(factsOf)
      .flatMap((each) =>
        isComparison(each) && each.operator === "eq" && isTarget(each.left) ? [{ target, sign: 0, limit: each.right }] : [],
      );
    const known = [...exact, ...last.envelopes.filter((each) => isTarget(each.target))];
    const limits = last.site.loop === loop.parent ? known : known.flatMap((each) => afterwards(each, last.site.loop));
    return [...(start ? [start] : []), ...limits.map(({ limit }) => limit)];
  }
}
