// The ways to prove a method's loops, from the most particular to the most general.
import type { Expr } from "../../core/expressions";
import type { Method, Program, While } from "../../core/program";
import { allExpressions, allStatements, isPure } from "../../core/traversal";
import { Candidates } from "./candidates";
import { LoopHead } from "./candidates/head";
import { boundsFrom, extremesOf } from "./extremes";
import { distinct } from "./formulas";
import { lookaheadsOf } from "./goals";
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

/** Each is made only once the one before it has failed. With `onlyInvariants`, all can be written down as clauses. */
export function* schemesFor(program: Program, method: Method, runs: Runs, onlyInvariants: boolean): Generator<Scheme> {
  const analysis = new LoopAnalysis(program, method);
  if (isTooLarge(analysis)) {
    yield byInvariants(method, []);
    return;
  }
  const all = candidatesFrom(analysis, method, runs);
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
  const using = (guesses: readonly (readonly Expr[])[]): Scheme => {
    const scheme = byInvariants(
      method,
      all.map(({ head }, place) => invariantProof(head, guesses[place])),
    );
    return { ...scheme, build: (clauses) => withHints(scheme.build(clauses), hints) };
  };
  yield using(all.map(({ plain }) => plain));
  const weakened = (): Scheme => using(all.map((each) => each.weakened));
  // In C most loops count, and the guesses below do better on those.
  if (!method.infersInvariants) yield weakened();
  const variants = extremesOf(method).map((each) => candidatesFrom(analysis, each, new Runs(program, each)));
  const bounds = all.map(({ head }, place) => distinct(variants.flatMap((each) => boundsFrom(each[place].equations, head))));
  if (bounds.flat().length > 0) yield using(all.map(({ plain }, place) => [...plain, ...bounds[place]]));
  if (all.some(({ plain, rich }) => rich.length > plain.length))
    yield using(all.map(({ rich }, place) => distinct([...rich, ...bounds[place]])));
  if (method.infersInvariants && all.some(({ head }) => !head.loop.counter?.end)) yield weakened();
}
