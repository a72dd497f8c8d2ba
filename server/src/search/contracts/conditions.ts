// A permission that only one path needs is required under that path's condition: `requires c ==> acc(x.f)`.
import { all, implies, not, or } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { shapeOf } from "../../trees/shapes";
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

/** That one of the paths is taken. A later one need not say that an earlier one is not. */
export function anyOf(paths: readonly (readonly Expr[])[]): Expr {
  const excluded = new Set<string>();
  return paths
    .map((path) => {
      const own = all(path.filter((each) => !excluded.has(shapeOf(each))));
      excluded.add(shapeOf(not(own)));
      return own;
    })
    .reduce((either, each) => or(either, each));
}

/** Whether the precondition of the run implies it. */
export function holdsAtStart({ run }: Failure, condition: Expr): boolean {
  const start = run.trace.steps.find(({ action }) => action.kind === "precondition");
  return !start || follows(run, start.after, run.evaluate(condition, start.state, start.after));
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
