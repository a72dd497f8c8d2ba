// Locks and forked threads. Each statement trades resources: with the lock's invariant, or with the contract of `run`.
import type { Expr } from "../../../core/expressions";
import { encoding } from "../../../core/origin";
import type { Method, Statement } from "../../../core/program";
import { rewrite } from "../../../core/rewriting";
import { allExpressions, allStatements } from "../../../core/traversal";
import { INT, REF } from "../../../core/types";
import { INTEGER, same, type Value } from "../check/types";
import { inconsistent } from "../problems";
import type { Command } from "../syntax/tree";
import { present } from "./arrays";
import {
  access,
  amount,
  and,
  because,
  command,
  declare,
  equal,
  implies,
  mayReadHeap,
  nonNull,
  unchecked,
  use,
  wording,
} from "./build";
import { classOf, committed, runOf } from "./builtins";
import { type Code, type Fork, refuseHypothetical } from "./code";
import { AFTER, calleeScope, clauses, EVERYWHERE, preconditions } from "./contracts";
import { lower } from "./expressions";
import { splitLeaves, token } from "./resources";
import { emptyScope, invent, quote, remember, type Scope } from "./scope";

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

function isSynchronisation({ blame }: Statement): boolean {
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

export function synchronise(scope: Code, { keyword, operand, span }: Command): Statement[] {
  refuseHypothetical(scope, span);
  const value = lower(scope, operand);
  refuseCommitted(scope, [value.expr]);
  // The statement may give away the permission that it took to name the object.
  const kept = mayReadHeap(value.expr) ? remember(scope, value.expr) : { statements: [], expr: value.expr };
  const object = { ...value, expr: kept.expr };
  const shown = quote(scope, operand.span);
  const {
    setup = [],
    before,
    after,
  } = keyword === "fork" || keyword === "join" ? thread(scope, keyword, object, shown) : monitor(scope, keyword, object, shown);
  const words = (isLast: boolean) => wording(isLast ? quote(scope, span) : "", `${keyword}.failed`, `Cannot ${keyword} ${shown}`);
  const giving = command(keyword === "notify" ? "assert" : "exhale", and(span, before), words(after.length === 0));
  const trades = [...giving, ...command("inhale", and(span, after), words(true))];
  return [
    ...kept.statements,
    ...setup,
    ...trades.map((each): Statement => (keyword === "notify" ? each : { ...each, synchronises: true })),
  ];
}

interface Trade {
  readonly setup?: readonly Statement[];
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

function thread(scope: Code, keyword: "fork" | "join", object: Value, shown: string): Trade {
  const { expr } = object;
  const run = runOf(scope, object);
  const instance = scope.world.globals.instance(run, classOf(scope, object));
  scope.world.instances.set(instance.name, instance);
  const inside = calleeScope(scope, instance, [expr]);
  const [idle, running] = ["idle", "running"].map((name) => access(token(scope, name, expr)));
  const promised = [[EVERYWHERE], AFTER]
    .flatMap((keywords) => clauses({ ...inside, labels: new Set() }, run.contract, keywords))
    .flatMap(splitLeaves);
  if (keyword === "fork") {
    const ready = because(idle, `it might not be idle. This needs idle(${shown}), which a constructor or a join gives.`);
    const before = [ready, present(scope, expr), ...preconditions(inside, run)];
    if (!promised.some(looksBack)) return { before, after: [running] };
    const { setup, fork } = noteFork(scope, object);
    return { setup, before, after: [running, equal(stampOf(scope, expr), fork.stamp)] };
  }

  const started = because(running, `it might not be running. This needs running(${shown}), which a fork gives.`);
  // A jump to a later label could pass a fork by.
  const forks = scope.forks.filter(
    ({ thread, labelCount }) => same(thread.type, object.type) && labelCount === scope.labels.size,
  );
  const stamp = forks.length > 0 ? remember(scope, stampOf(scope, expr)) : undefined;
  const since = (leaf: Expr) =>
    stamp
      ? forks.map((fork) =>
          implies(
            and(leaf.span, [equal(expr, fork.thread.expr), equal(stamp.expr, fork.stamp)]),
            lookingBackTo(fork.label, leaf),
          ),
        )
      : [];
  const words = wording("", "join.failed", `Cannot join ${shown}`);
  return {
    setup: stamp && [...command("assert", started, words), ...stamp.statements],
    before: [started],
    after: [nonNull(expr), ...promised.flatMap((leaf) => (looksBack(leaf) ? since(leaf) : [leaf])), idle],
  };
}

const looksBack = (expr: Expr) => allExpressions([expr]).some(({ kind }) => kind === "old");

function lookingBackTo(label: string, assertion: Expr): Expr {
  return rewrite(assertion, (each) =>
    each.kind === "old" ? { ...each, label, body: lookingBackTo(label, each.body) } : undefined,
  );
}

function noteFork(code: Code, { expr, type }: Value): { setup: Statement[]; fork: Fork } {
  const { span } = expr;
  const [kept, stamp, label] = [remember(code, expr), invent(code, "fork", INTEGER, span), code.work.invent("fork")];
  const fork = { label, thread: { expr: kept.expr, type }, stamp: use(stamp), labelCount: code.labels.size };
  code.forks.push(fork);
  return { fork, setup: [...kept.statements, declare(stamp), { kind: "label", name: label, invariants: [], span, title: "" }] };
}

/** Which start of the thread its `running` token comes from. This is forgotten when the token is given away. */
function stampOf(scope: Scope, thread: Expr): Expr {
  const name = scope.world.library.once("$stamp", (heading) => {
    const { span } = heading;
    const parameter = { name: "thread", type: REF, span };
    return {
      kind: "function",
      ...heading,
      origin: encoding(),
      parameters: [parameter],
      type: INT,
      requires: [access(token(scope, "running", use(parameter)))],
      ensures: [],
      decreases: [{ kind: "measure", measure: [], span }],
      opaque: false,
    };
  });
  return { kind: "application", name, args: [thread], type: INT, span: thread.span };
}
