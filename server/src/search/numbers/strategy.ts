// The ways to prove a method's loops, from the most particular to the most general.
import type { Expr } from "../../core/expressions";
import type { Method, Program, While } from "../../core/program";
import { allExpressions, allStatements, isPure } from "../../core/traversal";
import type { EngineOptions } from "../../engine";
import { Houdini } from "../houdini";
import { Candidates } from "./candidates";
import { LoopHead } from "./candidates/head";
import { boundsFrom, extremesOf } from "./extremes";
import { distinct } from "./formulas";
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

/** `sampled` is the method, or a variant of it with the same loops. */
function candidatesFrom(analysis: LoopAnalysis, sampled: Method, runs: Runs): Candidates[] {
  const [lookaheads, samples] = [lookaheadsOf(analysis), runs.samples()];
  const twins = allStatements(sampled.body ?? []).filter((each) => each.kind === "while");
  const made: Candidates[] = [];
  for (const [place, loop] of analysis.loops.entries()) {
    const lookahead = lookaheads.get(loop.statement) ?? { goals: [], live: new Set() };
    made.push(new Candidates(new LoopHead(analysis, loop, lookahead, samples.get(twins[place]) ?? []), [...made]));
  }
  return made;
}

const isTooLarge = ({ loops }: LoopAnalysis): boolean =>
  loops.length > MOST_LOOPS || loops.some((each) => nestOf(each).length > DEEPEST_NEST);

/** For each loop, its permissions and the facts about variables and references that all samples bear out. None is proved. */
export function likelyInvariants(program: Program, method: Method): Map<While, readonly Expr[]> {
  const analysis = new LoopAnalysis(program, method);
  const isPlain = ({ kind, type }: Expr): boolean =>
    kind === "field" ? type.kind !== "int" : kind !== "application" && kind !== "quantifier";
  const isWanted = (candidate: Expr): boolean => !isPure(candidate) || allExpressions([candidate]).every(isPlain);
  const all = isTooLarge(analysis) ? [] : candidatesFrom(analysis, method, new Runs(program, method));
  return new Map(all.map(({ head, rich }) => [head.loop.statement, invariantProof(head, rich.filter(isWanted)).invariants]));
}

/** The one scheme that a partial proof is taken from. */
export function weakenedScheme(program: Program, method: Method): Scheme {
  const analysis = new LoopAnalysis(program, method);
  const all = isTooLarge(analysis) ? [] : candidatesFrom(analysis, method, new Runs(program, method));
  return byInvariants(
    method,
    all.map(({ head, weakened }) => invariantProof(head, weakened)),
  );
}

export class Strategy {
  private readonly analysis: LoopAnalysis;
  private readonly all: readonly Candidates[];
  private proved?: Scheme;

  constructor(
    private readonly program: Program,
    private readonly method: Method,
    runs: Runs,
    private readonly options: EngineOptions,
  ) {
    this.analysis = new LoopAnalysis(program, method);
    this.all = isTooLarge(this.analysis) ? [] : candidatesFrom(this.analysis, method, runs);
  }

  /** The simple guesses that are inductive, whether or not a goal needs them. */
  get known(): Scheme {
    if (this.proved) return this.proved;
    const scheme = this.using(({ simple }) => simple);
    const held = new Houdini(this.program, scheme, this.options).holding(scheme.candidates.filter(isPure));
    const proofs = scheme.proofs.map((each) => ({
      ...each,
      invariants: each.invariants.filter((guess) => held.has(guess) || !isPure(guess)),
    }));
    return (this.proved = byInvariants(this.method, proofs));
  }

  /** Each is made only once the one before it has failed. With `onlyInvariants`, all can be written down as clauses. */
  *schemes(onlyInvariants: boolean): Generator<Scheme> {
    const { program, method, analysis, all } = this;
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
    const hints = quotientHints(onlyInvariants ? [] : all.map(({ head }) => head));
    const using = (guesses: (each: Candidates, place: number) => readonly Expr[]): Scheme => {
      const scheme = this.using(guesses);
      return { ...scheme, build: (clauses) => withHints(scheme.build(clauses), hints) };
    };
    yield using(({ plain }) => plain);
    if (all.length === 0) return;
    // In C most loops count, and the guesses below do better on those.
    if (!method.infersInvariants) yield using(({ weakened }) => weakened);
    const variants = extremesOf(method).map((each) => candidatesFrom(analysis, each, new Runs(program, each)));
    const bounds = all.map(({ head }, place) => distinct(variants.flatMap((each) => boundsFrom(each[place].equations, head))));
    if (bounds.flat().length > 0) yield using(({ plain }, place) => [...plain, ...bounds[place]]);
    if (all.some(({ plain, rich }) => rich.length > plain.length)) yield using(({ rich }, place) => [...rich, ...bounds[place]]);
    if (method.infersInvariants && all.some(({ head }) => !head.loop.counter?.end)) yield using(({ weakened }) => weakened);
    const known = new Map(this.known.proofs.map(({ loop, invariants }) => [loop, invariants]));
    const solved = solveHorn(program, method, this.options, { known })?.invariants;
    if (solved)
      yield using(({ head, plain }) => [
        ...(known.get(head.loop.statement) ?? []),
        ...(solved.get(head.loop.statement) ?? []),
        ...plain,
      ]);
  }

  private using(guesses: (each: Candidates, place: number) => readonly Expr[]): Scheme {
    return byInvariants(
      this.method,
      this.all.map((each, place) => invariantProof(each.head, distinct(guesses(each, place)))),
    );
  }
}
