// All the guesses at one loop's invariant. The plain ones are tried first, since they mostly do and cost little.
import { eq, use } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { freeNames, shapeOf } from "../../../trees/shapes";
import { allExpressions, isPure } from "../../../core/traversal";
import { cellOf, type Grid } from "../cells";
import { distinct, limitOn, put, rangeOf } from "../formulas";
import { Polynomial } from "../polynomial";
import { ArrayCandidates, findingsOn } from "./arrays";
import { counterBounds, statementOf } from "./bounds";
import { aimsOf, partsOf, permissionsFor } from "./goals";
import { NumberCandidates } from "./numbers";
import { scalarOrder } from "./order";
import type { LoopHead } from "./head";
import { CellTable } from "./table";
import { flagsOf } from "./terms";
import { conservedBy, frontiersOf, rangesOf, weakenedGoals } from "./weakenings";

const HIGHEST_RANK = 3;
const MOST_INHERITED = 24;
const MOST_SIMPLE = 30;

export class Candidates {
  private made?: { readonly numbers: NumberCandidates; readonly arrays: readonly ArrayCandidates[] };
  private plainOnes?: Expr[];
  private weakenedOnes?: Expr[];
  private richOnes?: Expr[];

  /** `before` are the guesses for the loops that come before it or around it. */
  constructor(
    readonly head: LoopHead,
    private readonly before: readonly Candidates[],
  ) {}

  get equations(): Expr[] {
    return [this.parts.numbers, ...this.parts.arrays].flatMap(({ equations }) => equations);
  }

  /** Permissions, the counter's bounds, equations and the goals. */
  get plain(): readonly Expr[] {
    const { head } = this;
    return (this.plainOnes ??= distinct([
      ...permissionsFor(head),
      ...counterBounds(head),
      ...this.references(),
      ...this.equations,
      ...partsOf(head, aimsOf(head)),
    ]));
  }

  /** Those, with inequalities, with what holds under a condition, and with what the loop has to keep for others. */
  get rich(): readonly Expr[] {
    if (this.richOnes) return this.richOnes;
    const { head, plain, parts } = this;
    const known = new Set(plain.map(shapeOf));
    const flagged = flagsOf(head).flatMap((flag) => partsOf(head, aimsOf(head), flag));
    const tests = head.analysis.expressions.filter(({ expr, loop }) => loop === head.loop && expr.type.kind === "bool");
    const tested = new Set(allExpressions(tests.map(({ expr }) => expr)).map((each) => cellOf(each)?.grid.key));
    return (this.richOnes = distinct([
      ...plain,
      ...parts.numbers.inequalities(),
      ...parts.arrays.flatMap((each) => each.inequalities()),
      ...this.tables((grid) => !head.varies(grid) && tested.has(grid.key)).flatMap(findingsOn),
      ...flagged.filter((each) => each.kind === "binary" && !known.has(shapeOf(each.right))),
      ...this.inherited(),
    ]));
  }

  /** The numbers that have no closed form in the counters. */
  get loose(): readonly Expr[] {
    return this.parts.numbers.loose;
  }

  /** The shapes of the bounds that multiply the steepest gain by the number of iterations. */
  get roughBounds(): ReadonlySet<string> {
    return new Set(this.parts.numbers.bounds().map(statementOf).map(shapeOf));
  }

  /** Closed forms with cases for the arrays, and what holds of their sums. */
  get elaborate(): readonly Expr[] {
    const { numbers, arrays } = this.parts;
    return [...arrays.flatMap((each) => [...each.byCases(), ...each.symmetries()]), ...numbers.totals()];
  }

  /** The permissions, and what is quickly checked of the rich ones: facts about a few numbers. */
  get simple(): readonly Expr[] {
    return this.rich.filter((each) => !isPure(each) || allExpressions([each]).every(isLinear)).slice(0, MOST_SIMPLE);
  }

  /** The plain ones, with what comes of weakening the goals and the loop's condition. */
  get weakened(): readonly Expr[] {
    const { head } = this;
    const around = this.before.find((each) => each.head.loop === head.loop.parent)?.weakened ?? [];
    return (this.weakenedOnes ??= distinct([
      ...rangesOf(head),
      ...this.plain,
      ...conservedBy(head),
      ...weakenedGoals(head),
      ...scalarOrder(
        head,
        head.scalars.filter((each) => head.varies(each)),
      ),
      ...frontiersOf(head),
      ...around.filter((each) => isPure(each) && head.varies(each) && head.admits(each)).slice(0, MOST_INHERITED),
    ]));
  }

  private get parts(): NonNullable<Candidates["made"]> {
    return (this.made ??= {
      numbers: new NumberCandidates(this.head, () => this.before.map(({ parts }) => parts.numbers)),
      arrays: this.tables((grid) => this.head.varies(grid)).map((table) => new ArrayCandidates(table)),
    });
  }

  private tables(wanted: (grid: Grid) => boolean): CellTable[] {
    return this.head.grids
      .filter((grid) => grid.rank <= HIGHEST_RANK && wanted(grid))
      .map((grid) => new CellTable(this.head, grid));
  }

  /** References in fields that the loop holds and leaves alone. */
  private references(): Expr[] {
    const { head } = this;
    const fields = allExpressions(head.analysis.expressions.map(({ expr }) => expr)).filter(
      (each) => each.kind === "field" && each.type.kind !== "int",
    );
    return distinct(fields)
      .map((body) => eq(body, { kind: "old", type: body.type, span: body.span, body }))
      .filter((each) => head.admits(each));
  }

  /** What the loop around it may need, and what the loop before it has achieved, as far as this one may spoil it. */
  private inherited(): Expr[] {
    const { head, before } = this;
    const { parent } = head.loop;
    const isOfInterest = (guess: Expr): boolean => guess.kind !== "binary" || guess.operator === "implies";
    const atStake = (guesses: readonly Expr[]): Expr[] =>
      guesses
        .filter((each) => isPure(each) && isOfInterest(each) && head.sees(each) && head.varies(each))
        .slice(0, MOST_INHERITED);
    const around = before.find((each) => each.head.loop === parent)?.rich ?? [];
    const previous = before.findLast((each) => each.head.loop.parent === parent);
    const { variable, end } = previous?.head.loop.counter ?? {};
    const achieved = variable && end ? (previous?.rich ?? []).map((each) => put(each, variable.name, end)) : [];
    return [
      ...atStake(around).filter((each) => head.admits(each)),
      ...partsOf(head, atStake(achieved.filter((each) => !isVacuous(each)))),
    ];
  }
}

function isLinear(expr: Expr): boolean {
  if (expr.kind === "binary" && expr.operator === "mul")
    return [expr.left, expr.right].some((each) => freeNames(each).size === 0);
  return ["integer", "boolean", "variable", "unary", "binary"].includes(expr.kind);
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
