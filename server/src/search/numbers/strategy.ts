// The ways to prove a method's loops, from the most particular to the most general.
import type { Expr } from "../../core/expressions";
import type { Method, Program, Statement, While } from "../../core/program";
import { shapeOf } from "../../trees/shapes";
import { allExpressions, allStatements, isPure } from "../../core/traversal";
import type { EngineOptions } from "../../engine";
import { Houdini } from "../houdini";
import { Candidates } from "./candidates";
import { boundsByPhases, equationsByCases } from "./candidates/cases";
import { LoopHead } from "./candidates/head";
import { boundsOfTotals } from "./candidates/intervals";
import { boundsFrom, envelopesOf, extremesOf } from "./extremes";
import { distinct, isComparison } from "./formulas";
import { lookaheadsOf } from "./goals";
import { solveHorn } from "./horn";
import { postRecursive } from "./post-recursive";
import { preRecursive } from "./pre-recursive";
import { quotientHints, withHints } from "./quotients";
import { byInvariants, invariantProof, type Scheme } from "./scheme";
import { Runs } from "./sampling/runs";
import { nestOf, LoopAnalysis } from "./analysis";

const DEEPEST_NEST = 5;
const MOST_LOOPS = 80;
/** Larger ones come from the types, and serve only the checks for overflow. */
const LARGEST_RATE = 1n << 30n;
/** Cases take larger samples to tell apart. These are the sizes that a nest of each depth can afford. */
const WIDE_SIZES = [0, 24, 11, 7, 5, 4];

/** The runs are of the method, or of a variant of it with the same loops. */
function headsOf(analysis: LoopAnalysis, runs: Runs, largest?: number): LoopHead[] {
  const [lookaheads, samples] = [lookaheadsOf(analysis), runs.samples(largest)];
  return analysis.loops.map(
    (loop, place) =>
      new LoopHead(analysis, loop, lookaheads.get(loop.statement) ?? { goals: [], live: new Set() }, samples[place]),
  );
}

function candidatesFrom(analysis: LoopAnalysis, runs: Runs, largest?: number): Candidates[] {
  const made: Candidates[] = [];
  for (const head of headsOf(analysis, runs, largest)) made.push(new Candidates(head, [...made]));
  return made;
}

const wideSize = ({ loops }: LoopAnalysis): number => WIDE_SIZES[Math.max(...loops.map((each) => nestOf(each).length))];

const isTooLarge = ({ loops }: LoopAnalysis): boolean =>
  loops.length > MOST_LOOPS || loops.some((each) => nestOf(each).length > DEEPEST_NEST);

/** For each loop, its permissions and the facts about variables and references that all samples bear out. None is proved. */
export function likelyInvariants(program: Program, method: Method): Map<While, readonly Expr[]> {
  const analysis = new LoopAnalysis(program, method);
  const isPlain = ({ kind, type }: Expr): boolean =>
    kind === "field" ? type.kind !== "int" : kind !== "application" && kind !== "quantifier";
  const isWanted = (candidate: Expr): boolean => !isPure(candidate) || allExpressions([candidate]).every(isPlain);
  const all = isTooLarge(analysis) ? [] : candidatesFrom(analysis, new Runs(program, method));
  return new Map(all.map(({ head, rich }) => [head.loop.statement, invariantProof(head, rich.filter(isWanted)).invariants]));
}

/** The one scheme that a partial proof is taken from. */
export function weakenedScheme(program: Program, method: Method): Scheme {
  const analysis = new LoopAnalysis(program, method);
  const all = isTooLarge(analysis) ? [] : candidatesFrom(analysis, new Runs(program, method));
  return byInvariants(
    method,
    all.map(({ head, weakened }) => invariantProof(head, weakened)),
  );
}

export class Strategy {
  private readonly analysis: LoopAnalysis;
  private readonly all: readonly Candidates[];
  private readonly avoided = new Set<string>();
  private proved?: Scheme;
  private hints: ReadonlyMap<Statement, Expr> = new Map();
  private bounds: readonly Expr[][] = [];

  constructor(
    private readonly program: Program,
    private readonly method: Method,
    private readonly runs: Runs,
    private readonly options: EngineOptions,
  ) {
    this.analysis = new LoopAnalysis(program, method);
    this.all = isTooLarge(this.analysis) ? [] : candidatesFrom(this.analysis, runs);
  }

  /** The simple guesses that are inductive, whether or not a goal needs them. */
  get known(): Scheme {
    if (this.proved) return this.proved;
    const scheme = this.using(({ simple }) => simple.filter((each) => !this.avoided.has(shapeOf(each))));
    const held = new Houdini(this.program, scheme, this.options).holding(scheme.candidates.filter(isPure));
    const proofs = scheme.proofs.map((each) => ({
      ...each,
      invariants: each.invariants.filter((guess) => held.has(guess) || !isPure(guess)),
    }));
    return (this.proved = byInvariants(this.method, proofs));
  }

  /** Each is made only once the one before it has failed. With `onlyInvariants`, all can be written down as clauses. */
  *schemes(onlyInvariants: boolean): Generator<Scheme> {
    const { method, analysis, all } = this;
    const working = all.filter(
      ({ head: { loop } }) => !loop.parent && !allStatements(loop.statement.body).some(({ kind }) => kind === "assert"),
    );
    if (working.length === 1) {
      const others = all.filter((each) => each !== working[0]);
      for (const rule of onlyInvariants ? [preRecursive] : [preRecursive, postRecursive]) {
        const scheme = rule(working[0].head, others);
        if (scheme) yield scheme;
      }
    }
    if (!onlyInvariants) this.hints = quotientHints(all.map(({ head }) => head));
    yield this.using(({ plain }) => plain);
    if (all.length === 0) return;
    // In C most loops count, and the guesses below do better on those.
    if (!method.infersInvariants) yield this.using(({ weakened }) => weakened);
    const variants = extremesOf(method).map((each) => candidatesFrom(analysis, this.runs.of(each)));
    const largestRate = this.options.assume?.includes("no-overflow") ? LARGEST_RATE : undefined;
    const bounds = (this.bounds = all.map(({ head, loose }, place) => [
      ...variants.flatMap((each) => boundsFrom(each[place].equations, head)),
      ...boundsOfTotals(head, loose, largestRate),
    ]));
    if (bounds.flat().length > 0) yield this.using(({ plain }, place) => [...plain, ...bounds[place]]);
    if (all.some(({ plain, rich }) => rich.length > plain.length))
      yield this.using(({ rich }, place) => [...rich, ...bounds[place]]);
    if (method.infersInvariants && all.some(({ head }) => !head.loop.counter?.end)) yield this.using(({ weakened }) => weakened);
  }

  /** For when those have failed. These take about a second to make, and Spacer does best where there is no array. */
  *costlySchemes(): Generator<Scheme> {
    if (this.all.length === 0) return;
    const makers = [() => this.bySpacer(), () => this.byWideSamples()];
    for (const make of this.analysis.accesses.length > 0 ? makers.reverse() : makers) {
      const scheme = make();
      if (scheme) yield scheme;
    }
  }

  /** Bounds that have exhausted the solver are not guessed from samples again. */
  avoid(candidates: Iterable<Expr>): void {
    for (const each of candidates) {
      const claim = each.kind === "binary" && each.operator === "implies" ? each.right : each;
      if (isComparison(claim) && claim.operator !== "eq") this.avoided.add(shapeOf(each));
    }
  }

  private bySpacer(): Scheme | undefined {
    const known = new Map(this.known.proofs.map(({ loop, invariants }) => [loop, invariants]));
    const solved = solveHorn(this.program, this.method, this.options, { known })?.invariants;
    return (
      solved &&
      this.using(({ head, plain }) => [...[known, solved].flatMap((each) => each.get(head.loop.statement) ?? []), ...plain])
    );
  }

  private byWideSamples(): Scheme {
    const wide = candidatesFrom(this.analysis, this.runs, wideSize(this.analysis));
    const cases = this.byCases(wide);
    return this.using((_, place) => {
      const { head, rich, elaborate, roughBounds } = wide[place];
      // Where there are closed forms with cases, rough bounds only distract the solver.
      const isRough = (guess: Expr): boolean => cases[place].length > 0 && roughBounds.has(shapeOf(guess));
      const guesses = rich.filter((each) => !this.avoided.has(shapeOf(each)) && !isRough(each));
      return [...guesses, ...this.bounds[place].filter((each) => head.admits(each)), ...cases[place], ...elaborate];
    });
  }

  /** For the numbers with no closed form: one with cases, or else bounds by those of the variants. */
  private byCases(all: readonly Candidates[]): Expr[][] {
    const { method, analysis } = this;
    const heads = all.map(({ head }) => head);
    const exact = heads.map((head, place) => all[place].loose.map((target) => equationsByCases(head, [target])));
    const open = all.map(({ loose }, place) => loose.filter((_, at) => exact[place][at].length === 0));
    const variants = open.flat().length === 0 ? [] : [...envelopesOf(analysis), ...extremesOf(method)];
    const others = variants.map((each) => headsOf(analysis, this.runs.of(each), wideSize(analysis)));
    return heads.map((head, place) => [
      ...exact[place].flat(),
      ...boundsByPhases(head, open[place]),
      ...(head.scalars.filter((each) => head.varies(each)).length > 1 ? equationsByCases(head, open[place], head.scalars) : []),
      ...others.flatMap((each) => boundsFrom(equationsByCases(each[place], open[place]), head)),
    ]);
  }

  private using(guesses: (each: Candidates, place: number) => readonly Expr[]): Scheme {
    const scheme = byInvariants(
      this.method,
      this.all.map((each, place) => invariantProof(each.head, distinct(guesses(each, place)))),
    );
    return { ...scheme, build: (clauses) => withHints(scheme.build(clauses), this.hints) };
  }
}
