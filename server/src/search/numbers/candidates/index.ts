// All the guesses at one loop's invariant. The plain ones are tried first, since they mostly do and cost little.
import { eq, use } from "../../../core/build";
import type { Expr } from "../../../core/expressions";
import { shapeOf } from "../../../core/shapes";
import { allExpressions, isPure } from "../../../core/traversal";
import { cellOf, type Grid } from "../cells";
import { distinct, limitOn, put, rangeOf } from "../formulas";
import { Polynomial } from "../polynomial";
import { ArrayGuesses, findingsOn } from "./arrays";
import { counterBounds } from "./bounds";
import { aimsOf, partsOf, permissionsFor } from "./goals";
import { NumberGuesses } from "./numbers";
import type { Site } from "./site";
import { Table } from "./table";
import { flagsOf } from "./terms";

const HIGHEST_RANK = 3;
const MOST_INHERITED = 24;

export class Guesses {
  private made?: { readonly numbers: NumberGuesses; readonly arrays: readonly ArrayGuesses[] };
  private plainOnes?: Expr[];
  private richOnes?: Expr[];

  /** `before` are the guesses for the loops that come before it or around it. */
  constructor(
    readonly site: Site,
    private readonly before: readonly Guesses[],
  ) {}

  get equations(): Expr[] {
    return [this.parts.numbers, ...this.parts.arrays].flatMap(({ equations }) => equations);
  }

  /** Permissions, the counter's bounds, equations and the goals. */
  get plain(): readonly Expr[] {
    const { site } = this;
    return (this.plainOnes ??= distinct([
      ...permissionsFor(site),
      ...counterBounds(site),
      ...this.references(),
      ...this.equations,
      ...partsOf(site, aimsOf(site)),
    ]));
  }

  /** Those, with inequalities, with what holds under a condition, and with what the loop has to keep for others. */
  get rich(): readonly Expr[] {
    if (this.richOnes) return this.richOnes;
    const { site, plain, parts } = this;
    const known = new Set(plain.map(shapeOf));
    const flagged = flagsOf(site).flatMap((flag) => partsOf(site, aimsOf(site), flag));
    const tests = site.survey.expressions.filter(({ expr, loop }) => loop === site.loop && expr.type.kind === "bool");
    const tested = new Set(allExpressions(tests.map(({ expr }) => expr)).map((each) => cellOf(each)?.grid.key));
    return (this.richOnes = distinct([
      ...plain,
      ...parts.numbers.inequalities(),
      ...parts.arrays.flatMap((each) => each.inequalities()),
      ...this.tables((grid) => !site.varies(grid) && tested.has(grid.key)).flatMap(findingsOn),
      ...flagged.filter((each) => each.kind === "binary" && !known.has(shapeOf(each.right))),
      ...this.inherited(),
    ]));
  }

  private get parts(): NonNullable<Guesses["made"]> {
    return (this.made ??= {
      numbers: new NumberGuesses(this.site, () => this.before.map(({ parts }) => parts.numbers)),
      arrays: this.tables((grid) => this.site.varies(grid)).map((table) => new ArrayGuesses(table)),
    });
  }

  private tables(wanted: (grid: Grid) => boolean): Table[] {
    return this.site.grids.filter((grid) => grid.rank <= HIGHEST_RANK && wanted(grid)).map((grid) => new Table(this.site, grid));
  }

  /** References in fields that the loop holds and leaves alone. */
  private references(): Expr[] {
    const { site } = this;
    const fields = allExpressions(site.survey.expressions.map(({ expr }) => expr)).filter(
      (each) => each.kind === "field" && each.type.kind !== "int",
    );
    return distinct(fields)
      .map((body) => eq(body, { kind: "old", type: body.type, span: body.span, body }))
      .filter((each) => site.admits(each));
  }

  /** What the loop around it may need, and what the loop before it has achieved, as far as this one may spoil it. */
  private inherited(): Expr[] {
    const { site, before } = this;
    const { parent } = site.loop;
    const isOfInterest = (guess: Expr): boolean => guess.kind !== "binary" || guess.operator === "implies";
    const atStake = (guesses: readonly Expr[]): Expr[] =>
      guesses
        .filter((each) => isPure(each) && isOfInterest(each) && site.sees(each) && site.varies(each))
        .slice(0, MOST_INHERITED);
    const around = before.find((each) => each.site.loop === parent)?.rich ?? [];
    const previous = before.findLast((each) => each.site.loop.parent === parent);
    const { variable, end } = previous?.site.loop.counter ?? {};
    const achieved = variable && end ? (previous?.rich ?? []).map((each) => put(each, variable.name, end)) : [];
    return [
      ...atStake(around).filter((each) => site.admits(each)),
      ...partsOf(site, atStake(achieved.filter((each) => !isVacuous(each)))),
    ];
  }
}

/** Such as the part of an array from `n` up to `n`. */
function isVacuous(guess: Expr): boolean {
  if (guess.kind !== "quantifier") return false;
  const limits = rangeOf(guess).guards.flatMap((each) => limitOn(each, use(guess.variables[0])) ?? []);
  return limits.some((low) =>
    limits.some(
      (high) => low.side === "lower" && high.side === "upper" && (Polynomial.of(high.limit).minus(low.limit).constant ?? 1) <= 0,
    ),
  );
}
