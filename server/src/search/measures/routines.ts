// Functions and methods, as far as they are alike.
import type { Expr } from "../../core/expressions";
import type { Decreases, FunctionDeclaration, Method } from "../../core/program";
import type { Span } from "../../core/span";
import { allExpressions, allStatements, bodyExpressions } from "../../core/traversal";

export type Routine = FunctionDeclaration | Method;

export interface CallSite {
  readonly callee: string;
  readonly args: readonly Expr[];
  readonly span: Span;
}

export function applicationsIn(roots: readonly Expr[]): CallSite[] {
  return allExpressions(roots).flatMap((each) => (each.kind === "application" ? [{ ...each, callee: each.name }] : []));
}

/** The calls in a method's body, or the applications in a function's. */
export function callsIn(routine: Routine): CallSite[] {
  if (routine.kind === "function") return applicationsIn(bodyExpressions(routine));
  return allStatements(routine.body ?? []).flatMap((each) => (each.kind === "call" ? [{ ...each, callee: each.method }] : []));
}

/** Whether the clauses promise an end under no condition, by a measure or on the user's word. */
export function alwaysPromise(clauses: readonly Decreases[]): boolean {
  return clauses.some(({ kind, condition }) => kind !== "never" && !condition);
}
