// Locks and forked threads. Each statement trades resources: with the lock's invariant, or with the contract of what is run.
import { encoding, isWritten } from "../../core/origin";
import { mayReadHeap, splitLeaves } from "../assertions";
import {
  amount,
  and,
  because,
  builtin,
  command,
  declare,
  equal,
  HIDDEN,
  implies,
  nonNull,
  present,
  scaled,
  token,
  use,
  type Wording,
  wording,
} from "../build";
import { allExpressions, mapBlocks, rebuild } from "../traversal";
import type { Block, Expr, Routine, Statement, Synchronisation } from "../tree";
import { BOOLEAN, INT, same } from "../types";
import { BrokenDependency, type Work } from "../work";
import { transplant } from "./inline";

interface Trade {
  readonly setup?: Block;
  readonly gives: readonly Expr[];
  readonly gets: readonly Expr[];
}

/** The start of a thread whose postcondition speaks of the state at that moment. */
interface Fork {
  readonly label: string;
  readonly thread: Expr;
  /** Tells this start of the thread from all others. */
  readonly stamp: Expr;
  /** How many of the user's labels come before it. */
  readonly labels: number;
}

export function lowerLocks(routine: Routine, work: Work): Routine {
  return { ...routine, body: routine.body && new Trading(work).block(routine.body, []) };
}

const looksBack = (expr: Expr) => allExpressions([expr]).some(({ kind }) => kind === "old");
const stampOf = (thread: Expr) => builtin("stamp", INT, thread);

class Trading {
  private labels = 0;

  constructor(private readonly work: Work) {}

  /** `earlier` has the forks before this block, in the blocks around it. */
  block(statements: Block, earlier: readonly Fork[]): Block {
    const forks = [...earlier];
    return statements.flatMap((each) => {
      if (each.kind === "label" && isWritten(each)) this.labels++;
      return each.kind === "synchronise" ? this.trade(each, forks) : mapBlocks(each, (inner) => this.block(inner, forks));
    });
  }

  private trade({ action, object: written, span }: Synchronisation, forks: Fork[]): Statement[] {
    const { work } = this;
    // The statement may give away the permission that it took to name the object.
    const kept = mayReadHeap(written) ? work.remember(written) : undefined;
    const object = kept?.variable ?? written;
    const {
      setup = [],
      gives,
      gets,
    } = action === "fork"
      ? this.fork(object, forks)
      : action === "join"
        ? this.join(object, forks)
        : this.monitor(action, object);
    const words = (isLast: boolean): Wording => ({
      ...wording(
        isLast ? work.quote(span) : undefined,
        `${action}.failed`,
        `Cannot ${action} ${work.isSelf(object) ? "this" : work.quote(object.span)}`,
      ),
      ...(action !== "notify" && { synchronises: ["lock", "wait", "join"].includes(action) ? "waiting" : "at once" }),
    });
    return [
      ...(kept ? [kept.statement] : []),
      ...setup,
      ...command(action === "notify" ? "assert" : "exhale", and(span, gives), words(gets.length === 0)),
      ...command("inhale", and(span, gets), words(true)),
    ];
  }

  private monitor(action: Exclude<Synchronisation["action"], "fork" | "join">, object: Expr): Trade {
    const { work } = this;
    const shown = work.isSelf(object) ? "this" : work.quote(object.span);
    const { lockInvariant } = object.type.kind === "class" ? work.classOf(object.type) : {};
    const guard = lockInvariant === undefined ? undefined : work.instance({ routine: lockInvariant, typeArgs: object.type.args });
    const invariant = guard?.definition ? [transplant(work, guard, guard.definition, [object])] : [];
    const [held, committed] = [token("held", object), builtin("committed", BOOLEAN, object)];
    switch (action) {
      case "commit":
        return { gives: [present(object, shown), ...invariant], gets: [committed] };
      case "lock": {
        // Each object of the JVM has a lock from the start, and one with no invariant gives nothing.
        if (work.declarations.isManaged && !guard) return { gives: [present(object, shown)], gets: [held] };
        const advice = `its lock might not be committed. Add committed(${shown}) to the contract, or \`commit ${shown};\` after making it.`;
        return { gives: [present(object, shown), because(committed, advice)], gets: [...invariant, held] };
      }
      case "unlock":
        return { gives: [held, ...invariant], gets: [] };
      case "wait":
        return { gives: [held, ...invariant], gets: [...invariant, held] };
      case "notify":
        return { gives: [scaled(amount("read", object.span), held)], gets: [] };
    }
  }

  private clausesOfRun(thread: Expr, side: "requires" | "ensures"): Expr[] {
    const { run: routine } = this.work.classOf(thread.type);
    if (routine === undefined) throw new BrokenDependency();
    const run = this.work.instance({ routine, typeArgs: thread.type.args });
    return [...run.contract.everywhere, ...run.contract[side]].map((each) => transplant(this.work, run, each, [thread]));
  }

  private fork(thread: Expr, forks: Fork[]): Trade {
    const { work } = this;
    const { span } = thread;
    const shown = work.quote(span);
    const idle = because(
      token("idle", thread),
      `it might not be idle. This needs idle(${shown}), which a constructor ${work.declarations.isManaged ? "" : "or a join "}gives.`,
    );
    const gives = [idle, present(thread, shown), ...this.clausesOfRun(thread, "requires")];
    if (!this.clausesOfRun(thread, "ensures").some(looksBack)) return { gives, gets: [token("running", thread)] };

    const [kept, stamp, label] = [work.remember(thread), work.names.temporary("fork", INT, span), work.names.invent("fork")];
    forks.push({ label, thread: kept.variable, stamp: use(stamp), labels: this.labels });
    return {
      setup: [
        kept.statement,
        declare(stamp),
        { kind: "label", name: { text: label, span }, invariants: [], span, origin: HIDDEN },
      ],
      gives,
      gets: [token("running", thread), equal(stampOf(thread), use(stamp))],
    };
  }

  /** What the postcondition says of its start is known only if the `running` token still has the stamp of a fork in sight. */
  private join(thread: Expr, earlier: readonly Fork[]): Trade {
    const shown = this.work.quote(thread.span);
    const running = because(
      token("running", thread),
      `it might not be running. This needs running(${shown}), which a fork gives.`,
    );
    // A jump to a later label could pass a fork by.
    const forks = earlier.filter((each) => same(each.thread.type, thread.type) && each.labels === this.labels);
    const stamp = this.work.remember(stampOf(thread));
    const since = (fork: Fork, leaf: Expr) =>
      implies(
        and(leaf.span, [equal(thread, fork.thread), equal(stamp.variable, fork.stamp)]),
        rebuild(leaf, (each) => (each.kind === "old" ? { ...each, label: fork.label, origin: encoding("fork") } : each)),
      );
    const promised = this.clausesOfRun(thread, "ensures")
      .flatMap(splitLeaves)
      .flatMap((leaf) => (looksBack(leaf) ? forks.map((fork) => since(fork, leaf)) : leaf));
    const check = command("assert", running, wording(undefined, "join.failed", `Cannot join ${shown}`));
    return {
      setup: forks.length > 0 ? [...check, stamp.statement] : [],
      gives: [running],
      gets: [nonNull(thread), ...promised, ...(this.work.declarations.isManaged ? [] : [token("idle", thread)])],
    };
  }
}
