// Loop invariants as clauses to be written into the program.
import { placed, UNPLACED } from "../../trees/build";
import type { Diagnostic } from "../../core/diagnostics";
import type { Expr } from "../../core/expressions";
import type { Method, Program } from "../../core/program";
import { freeNames } from "../../trees/shapes";
import type { Insertion, Repair } from "../../results/repair";
import { outermost } from "../../core/span";
import { isPure } from "../../core/traversal";
import type { EngineOptions, Obligation } from "../../engine";
import { decide } from "./decide";
import { isComparison } from "./formulas";
import { Houdini } from "../houdini";
import { overlap } from "./replay";
import { type LoopProof, type Scheme, settle } from "./scheme";
import { Strategy, weakenedScheme } from "./strategy";
import { Runs } from "./sampling/runs";

/** A method with more checks than these that no invariant proves has other problems. */
const MOST_UNPROVED = 3;
const MOST_UNPROVED_IN_PART = 12;
/** Of the guesses that no proof uses, so many are checked for a partial proof. */
const MOST_SHOWN = 6;

/** Invariants with which the whole method verifies; or, given an error, at least with which that goes. */
export function inferInvariants(
  program: Program,
  method: Method,
  options: EngineOptions,
  error?: Pick<Diagnostic, "span">,
): Repair | undefined {
  const proofs = method.infersInvariants
    ? inferredProofs(program, method, options)
    : invariantProofs(program, method, options, error);
  const { file, start, end } = outermost(method.span);
  const insertions = proofs.flatMap(({ loop: { span }, invariants }): Insertion[] => {
    const isOwn = !span.use && span.file === file && start <= span.start && span.end <= end;
    return isOwn
      ? invariants
          .filter((each) => freeNames(each).size > 0)
          .map((each) => ({ kind: "clause", owner: span, keyword: "invariant", assertion: placed(each, UNPLACED) }))
      : [];
  });
  return insertions.length > 0 ? { insertions, changedContracts: [], brokenCallers: [] } : undefined;
}

/** A post-recursive induction yields no invariant, and those of the loops inside it speak of its own states. */
function inferredProofs(program: Program, method: Method, options: EngineOptions): readonly LoopProof[] {
  const { result, proofs } = decide(program, method, options, true);
  return result.verdict === "verified" && proofs.every(({ rule }) => rule !== "post-recursive") ? proofs : [];
}

export function invariantProofs(
  program: Program,
  method: Method,
  options: EngineOptions,
  error?: Pick<Diagnostic, "span">,
): readonly LoopProof[] {
  let best: { readonly unproved: number; readonly finish: () => readonly LoopProof[] } | undefined;
  const strategy = new Strategy(program, method, new Runs(program, method), options);
  function* schemes(): Generator<Scheme> {
    yield* strategy.schemes(true);
    if (!best) yield* strategy.costlySchemes();
  }
  for (const scheme of schemes()) {
    const houdini = new Houdini(program, scheme, options);
    if (houdini.broken) break;
    const canStay = (goal: Obligation): boolean =>
      error !== undefined && !overlap(goal.blame.span, error.span) && goal.blame.span.file !== UNPLACED.file;
    let { goals } = houdini;
    let open = houdini.prove(goals);
    for (; open && canStay(open) && houdini.goals.length - goals.length < MOST_UNPROVED; open = houdini.prove(goals)) {
      const given = open;
      goals = goals.filter((each) => each !== given);
    }
    const unproved = houdini.goals.length - goals.length;
    if (open || (best && best.unproved <= unproved)) continue;
    const finish = (): readonly LoopProof[] => {
      houdini.minimise(goals);
      return settle(program, scheme, houdini.needed(goals)).proofs;
    };
    best = { unproved, finish };
    if (unproved === 0) break;
  }
  return best?.finish() ?? [];
}

/** The invariants that prove as many checks as can be, and the equations and goals that hold though they are not enough. */
export function partialInvariants(program: Program, method: Method, options: EngineOptions): readonly LoopProof[] {
  const scheme = weakenedScheme(program, method);
  const houdini = new Houdini(program, scheme, options);
  if (houdini.broken) return [];
  let { goals } = houdini;
  for (let open = houdini.prove(goals); open; open = houdini.prove(goals)) {
    const given = open;
    goals = goals.filter((each) => each !== given);
    if (houdini.goals.length - goals.length > MOST_UNPROVED_IN_PART) return [];
  }
  const isTelling = (guess: Expr): boolean => isPure(guess) && (!isComparison(guess) || guess.operator === "eq");
  const held = houdini.holding(scheme.candidates.filter(isTelling).slice(0, MOST_SHOWN));
  houdini.minimise(goals);
  return settle(program, scheme, new Set([...houdini.needed(goals), ...held])).proofs;
}
