// The ways to prove a method's loops, from the most particular to the most general.
import type { Method, Program } from "../core/program";
import { allStatements } from "../core/traversal";
import { Guesses } from "./candidates";
import { Site } from "./candidates/site";
import { outlooksOf } from "./goals";
import { postRecursive } from "./post-recursive";
import { preRecursive } from "./pre-recursive";
import { byInvariants, invariantProof, type Scheme } from "./scheme";
import type { Runs } from "./sketch/runs";
import { nestOf, Survey } from "./survey";

const DEEPEST_NEST = 5;
const MOST_LOOPS = 80;

/** Each is made only once the one before it has failed. With `onlyInvariants`, all can be written down as clauses. */
export function* schemesFor(program: Program, method: Method, runs: Runs, onlyInvariants: boolean): Generator<Scheme> {
  const survey = new Survey(program, method);
  if (survey.loops.length > MOST_LOOPS || survey.loops.some((each) => nestOf(each).length > DEEPEST_NEST)) {
    yield byInvariants(method, []);
    return;
  }
  const [outlooks, samples] = [outlooksOf(survey), runs.samples()];
  const all: Guesses[] = [];
  for (const loop of survey.loops) {
    const outlook = outlooks.get(loop.statement) ?? { goals: [], live: new Set() };
    all.push(new Guesses(new Site(survey, loop, outlook, samples.get(loop.statement) ?? []), [...all]));
  }
  const working = all.filter(
    ({ site: { loop } }) => !loop.parent && !allStatements(loop.statement.body).some(({ kind }) => kind === "assert"),
  );
  if (working.length === 1) {
    const others = all.filter((each) => each !== working[0]);
    for (const rule of onlyInvariants ? [preRecursive] : [preRecursive, postRecursive]) {
      const scheme = rule(working[0].site, others);
      if (scheme) yield scheme;
    }
  }
  const using = (tier: "plain" | "rich"): Scheme =>
    byInvariants(
      method,
      all.map((each) => invariantProof(each.site.loop.statement, each[tier])),
    );
  yield using("plain");
  if (all.some(({ plain, rich }) => rich.length > plain.length)) yield using("rich");
}
