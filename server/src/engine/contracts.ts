// Contracts are checked for well-formedness once, here. Everywhere else they are evaluated with no such checks.
import type { Expr } from "../core/expressions";
import { allExpressions } from "../core/traversal";
import { produce } from "./assertions/produce";
import { blame, type Blame } from "./blame";
import type { Heap } from "./heap/table";
import type { Run } from "./run";
import type { Env } from "./state";

export type ClauseKind = "precondition" | "postcondition" | "invariant";

export function illFormed(kind: ClauseKind): (clause: Expr) => Blame {
  return (clause) => blame("not.wellformed", clause.span, `The ${kind} is not well defined`);
}

/** The exhale sides of inhale-exhale pairs must be well defined too, though they are never inhaled. */
export function checkExhaleSide(run: Run, clauses: readonly Expr[], env: Env, blameOf: (clause: Expr) => Blame): void {
  if (!allExpressions(clauses).some(({ kind }) => kind === "inhaleExhale")) return;
  aside(run, clauses, env, () => produce(run, clauses, { ...env, side: "exhale" }, { blame: blameOf }));
}

/** The clauses are well defined when inhaled into the environment's heap. `then` goes on from there; nothing is kept. */
export function checkSelfFraming(
  run: Run,
  clauses: readonly Expr[],
  env: Env,
  kind: ClauseKind,
  then?: (heap: Heap) => void,
): void {
  checkExhaleSide(run, clauses, env, illFormed(kind));
  aside(run, clauses, env, () => {
    const heap = produce(run, clauses, env, { blame: illFormed(kind) });
    then?.(heap);
  });
}

/** Checks clauses in a scope and a step of their own. */
export function aside(run: Run, clauses: readonly Expr[], env: Env, work: () => unknown): void {
  run.trace.stay({ kind: "wellformed" }, clauses.at(0)?.span ?? run.member.nameSpan, run.trace.last?.state ?? env, () =>
    run.apart(work),
  );
}
