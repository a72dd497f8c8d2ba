// The ways to prove a method's loops, from the most particular to the most general.
import type { Expr } from "../../core/expressions";
import type { Method, Program, While } from "../../core/program";
import { allStatements } from "../../core/traversal";
import { Candidates } from "./candidates";
import { LoopHead } from "./candidates/head";
import { boundsFrom, extremesOf } from "./extremes";
import { distinct } from "./formulas";
import { lookaheadsOf } from "./goals";
import { postRecursive } from "./post-recursive";
import { preRecursive } from "./pre-recursive";
import { quotientHints, withHints } from "./quotients";
import { byInvariants, invariantProof, type Scheme } from "./scheme";
import { Runs, type Sample } from "./sampling/runs";
import { nestOf, LoopAnalysis } from "./analysis";

const DEEPEST_NEST = 5;
const MOST_LOOPS = 80;

/** Each is made only once the one before it has failed. With `onlyInvariants`, all can be written down as clauses. */
export function* schemesFor(program: Program, method: Method, runs: Runs, onlyInvariants: boolean): Generator<Scheme> {
  const analysis = new LoopAnalysis(program, method);
  if (analysis.loops.length > MOST_LOOPS || analysis.loops.some((each) => nestOf(each).length > DEEPEST_NEST)) {
    yield byInvariants(method, []);
    return;
  }
  const lookaheads = lookaheadsOf(analysis);
  const guessesFrom = (sampled: Method, samples: Map<While, Sample[]>): Candidates[] => {
    const twins = allStatements(sampled.body ?? []).filter((each) => each.kind === "while");
    const made: Candidates[] = [];
    for (const [place, loop] of analysis.loops.entries()) {
      const lookahead = lookaheads.get(loop.statement) ?? { goals: [], live: new Set() };
      made.push(new Candidates(new LoopHead(analysis, loop, lookahead, samples.get(twins[place]) ?? []), [...made]));
    }
    return made;
  };
  const all = guessesFrom(method, runs.samples());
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
      all.map(({ head }, place) => invariantProof(head.loop.statement, guesses[place])),
    );
    return { ...scheme, build: (clauses) => withHints(scheme.build(clauses), hints) };
  };
  yield using(all.map(({ plain }) => plain));
  const variants = extremesOf(method).map((each) => guessesFrom(each, new Runs(program, each).samples()));
  const bounds = all.map(({ head }, place) => distinct(variants.flatMap((each) => boundsFrom(each[place].equations, head))));
  if (bounds.flat().length > 0) yield using(all.map(({ plain }, place) => [...plain, ...bounds[place]]));
  if (all.some(({ plain, rich }) => rich.length > plain.length))
    yield using(all.map(({ rich }, place) => distinct([...rich, ...bounds[place]])));
}
