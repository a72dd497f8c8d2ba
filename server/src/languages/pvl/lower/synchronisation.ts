// Locks and forked threads. Each statement trades resources: with the lock's invariant, or with the contract of `run`.
import type { Expr } from "../../../core/expressions";
import type { Method, Statement } from "../../../core/program";
import { allExpressions, allStatements } from "../../../core/traversal";
import type { Value } from "../check/types";
import { inconsistent } from "../problems";
import type { Command } from "../syntax/tree";
import { present } from "./arrays";
import { access, amount, and, because, command, mayReadHeap, nonNull, unchecked, wording } from "./build";
import { classOf, committed, runOf } from "./builtins";
import { AFTER, calleeScope, clauses, EVERYWHERE, preconditions } from "./contracts";
import { lower } from "./expressions";
import { splitLeaves, token } from "./resources";
import { emptyScope, quote, remember, type Scope } from "./scope";

export function lockInvariant(scope: Scope, self: Value): Expr[] {
  const home = classOf(scope, self);
  return clauses({ ...emptyScope(scope.world, scope.work, home), self }, home.owner.contract, ["lock_invariant"]);
}

const isCommitted = (expr: Expr) => expr.kind === "domainApplication" && expr.name === "$committed";

/** Whether the method itself uses a lock or a thread, or promises a committed lock with no body to show how. */
export function synchronises({ body, ensures }: Method): boolean {
  if (!body) return allExpressions(ensures).some(isCommitted);
  return allStatements(body).some(isSynchronisation);
}

export function isSynchronisation({ blame }: Statement): boolean {
  return /^(commit|lock|unlock|wait|fork|join)\.failed$/.test(blame?.error ?? "");
}

/** `committed` is one fact for all time, which is sound only as long as no value depends on it. */
export function refuseCommitted({ work }: Scope, values: readonly Expr[]): void {
  const test = allExpressions(values.map(unchecked)).find(isCommitted);
  if (test)
    work.report(
      inconsistent(test.span, "`committed` can stand only in an assertion: not in code, nor in what a function returns.")
        .diagnostic,
    );
}

export function synchronise(scope: Scope, { keyword, operand, span }: Command): Statement[] {
  const value = lower(scope, operand);
  refuseCommitted(scope, [value.expr]);
  // The statement may give away the permission that it took to name the object.
  const kept = mayReadHeap(value.expr) ? remember(scope, value.expr) : { statements: [], expr: value.expr };
  const object = { ...value, expr: kept.expr };
  const shown = quote(scope, operand.span);
  const { before, after } =
    keyword === "fork" || keyword === "join" ? thread(scope, keyword, object, shown) : monitor(scope, keyword, object, shown);
  const words = (isLast: boolean) => wording(isLast ? quote(scope, span) : "", `${keyword}.failed`, `Cannot ${keyword} ${shown}`);
  const giving = command(keyword === "notify" ? "assert" : "exhale", and(span, before), words(after.length === 0));
  const trades = [...giving, ...command("inhale", and(span, after), words(true))];
  return [...kept.statements, ...trades.map((each): Statement => (keyword === "notify" ? each : { ...each, synchronises: true }))];
}

interface Trade {
  readonly before: readonly Expr[];
  readonly after: readonly Expr[];
}

function monitor(scope: Scope, keyword: string, object: Value, shown: string): Trade {
  const { expr } = object;
  const invariant = lockInvariant(scope, object);
  const held = token(scope, "held", expr);
  const ready = committed(scope, expr);
  switch (keyword) {
    case "commit":
      return { before: [present(scope, expr), ...invariant], after: [ready] };
    case "lock": {
      const known = because(
        ready,
        `its lock might not be committed. Add committed(${shown}) to the contract, or \`commit ${shown};\` after making it.`,
      );
      return { before: [present(scope, expr), known], after: [...invariant, access(held)] };
    }
    case "unlock":
      return { before: [access(held), ...invariant], after: [] };
    case "wait":
      return { before: [access(held), ...invariant], after: [...invariant, access(held)] };
    default:
      return { before: [access(held, amount("wildcard", expr.span))], after: [] };
  }
}

function thread(scope: Scope, keyword: "fork" | "join", object: Value, shown: string): Trade {
  const { expr } = object;
  const run = runOf(scope, object);
  const instance = scope.world.globals.instance(run, classOf(scope, object));
  scope.world.instances.set(instance.name, instance);
  const inside = calleeScope(scope, instance, [expr]);
  const [idle, running] = ["idle", "running"].map((name) => access(token(scope, name, expr)));
  if (keyword === "fork") {
    const ready = because(idle, `it might not be idle. This needs idle(${shown}), which a constructor or a join gives.`);
    return { before: [ready, present(scope, expr), ...preconditions(inside, run)], after: [running] };
  }
  // The state at the fork is gone by now, so what is said of it is of no use.
  const promised = [[EVERYWHERE], AFTER]
    .flatMap((keywords) => clauses({ ...inside, labels: new Set() }, run.contract, keywords))
    .flatMap(splitLeaves)
    .filter((each) => !allExpressions([each]).some(({ kind }) => kind === "old"));
  const started = because(running, `it might not be running. This needs running(${shown}), which a fork gives.`);
  return { before: [started], after: [nonNull(expr), ...promised, idle] };
}
