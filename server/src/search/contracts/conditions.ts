// A permission that only one path needs is required under that path's condition: `requires c ==> acc(x.f)`.
import { all, implies } from "../../core/build";
import type { Expr } from "../../core/expressions";
import { allExpressions, conjuncts } from "../../core/traversal";
import { branchesOf } from "../../explain/context";
import { follows } from "../ghosts/sources";
import { newSpan } from "../blocks";
import type { Failure } from "../trial";
import { ScopedReifier } from "../ghosts/reifier";

/** The branches that lead to the failure, the outermost first, as far as a precondition can state them and leaves them open. */
export function pathConditions({ run, executions, steps, check }: Failure): Expr[] {
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  if (!start || !check.path.extends(start.after)) return [];
  const joins = [...executions.toCheck(steps[0], check).decisions.values()].toReversed();
  const scope = new ScopedReifier(run, { ...start.state, labels: new Map() }, run.member.parameters, [], run.knowledge.root);
  return [...new Set([...joins, ...branchesOf(run, check.path)])]
    .filter((term) => term.free.length === 0 && !follows(run, start.after, term))
    .flatMap((term) => scope.say(term) ?? []);
}

/** The clause under one more condition. */
export function under(condition: Expr, clause: Expr): Expr {
  const isGuarded = clause.kind === "binary" && clause.operator === "implies";
  const guarded = isGuarded ? implies(all([condition, ...conjuncts(clause.left)]), clause.right) : implies(condition, clause);
  return { ...guarded, span: newSpan() };
}

/** A precondition as a postcondition says it: its condition is about the state at the start. */
export function asAtStart(clause: Expr): Expr {
  if (clause.kind !== "binary" || clause.operator !== "implies") return clause;
  const { left } = clause;
  const readsHeap = allExpressions([left]).some(({ kind }) => kind === "field" || kind === "application");
  return readsHeap ? { ...clause, left: { kind: "old", body: left, type: left.type, span: newSpan() } } : clause;
}
