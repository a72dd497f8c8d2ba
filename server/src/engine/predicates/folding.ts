// Fold and unfold: trading a predicate instance for its body.
import type { Access, Expr, PredicateInstance, Unfolding } from "../../core/expressions";
import type { Predicate } from "../../core/program";
import { Snap, type Sym, type Term } from "../../logic/term";
import { type Amount, type Claim, concreteAmount, evaluateAmount, isSome, locationArguments } from "../assertions/claims";
import { consume, snapshotOf, takeClaim } from "../assertions/consume";
import { produceFlow } from "../assertions/produce";
import { type Flow, startFlow } from "../assertions/walk";
import { because, type Blame, withArguments } from "../blame";
import { evaluate, readResource } from "../expressions/evaluate";
import { NO_DEMAND, give, storeOf, tidy } from "../heap/heap";
import { covers, everywhere } from "../heap/ranges";
import { type Demand, EMPTY_HEAP, type Heap, type Share } from "../heap/table";
import { assumeAgreement } from "../heap/totals";
import { lacking } from "../lacks";
import type { Run } from "../run";
import { enter, type Env } from "../state";
import { nested, predicateSymbols, rankOf } from "./symbols";

interface Instance {
  readonly predicate: Predicate;
  readonly body: readonly Expr[];
  readonly claim: Claim;
  readonly written?: readonly Expr[];
}

function evaluateInstance(run: Run, access: Access<PredicateInstance>, env: Env): Instance {
  const predicate = run.declarations.predicate(access.location.predicate);
  const args = locationArguments(run, access.location, env);
  const amount = evaluateAmount(run, access.amount, env);
  if (access.amount) {
    const reason = because(
      "permission.not.positive",
      access.amount,
      (shown) => `the amount ${shown} might not be positive.`,
      (shown) => `${shown} > none`,
    );
    run.require(run.t.and(run.t.le(run.t.zero, amount.exact), isSome(run, amount)), env.blame, reason);
  }
  const share = { family: run.vocabulary.family(access.location), args, amount: amount.exact };
  if (env.axiomOf === undefined) run.vocabulary.touch(share);
  return {
    predicate,
    body: predicate.body ? [predicate.body] : [],
    claim: { share, wild: amount.wild },
    written: access.location.args,
  };
}

function isScaled({ t }: Run, { share, wild }: Claim): boolean {
  return share.amount !== t.one || wild !== t.false;
}

/** An `unfolding` in the body speaks of whole amounts, so in a scaled body it only reads, as it does in a function. */
function bodyEnv(run: Run, { predicate, claim, written }: Instance, env: Env): Env {
  return {
    ...enter(env, predicate.parameters, claim.share.args, written),
    amountBlame: env.blame,
    reading: env.reading || isScaled(run, claim),
  };
}

/** fold acc(P(x), p): exhale p times the body, and inhale p of the instance. */
export function fold(
  run: Run,
  access: Access<PredicateInstance>,
  env: Env & { readonly blame: Blame },
  outer: readonly Heap[],
): Flow {
  const { t } = run;
  const instance = evaluateInstance(run, access, env);
  const { predicate, claim } = instance;
  const { layout, tuple, opened } = predicateSymbols(run, predicate);
  const stores = layout.slots.map((slot) => (slot.whole ? run.fresh(predicate.name, slot.sort) : undefined));
  const folded = run.fresh(predicate.name, Snap);
  const inside = bodyEnv(run, instance, env);
  const blame = (): Blame => withArguments(env.blame, predicate.parameters, access.location.args);
  const consumed = consume(run, instance.body, inside, {
    blame,
    scale: { exact: claim.share.amount, wild: claim.wild },
    reading: false,
    // The body was shown to be well defined for whole amounts, whose receivers are distinct where those of fractions need not be.
    firsthand: isScaled(run, claim),
    outer,
    onShare({ share, some, position, view, value }) {
      if (share.family === claim.share.family && !share.range && value && !layout.lopsided) {
        run.assume(t.implies(some, nested(run, share.family, [value, ...share.args], [folded, ...claim.share.args])));
      }
      const store = stores[layout.slotAt[position] ?? -1];
      if (store) copyValues(run, share, some, storeOf(run, view, share.family), store);
    },
  });
  const values = snapshotOf(run, layout, consumed, () => claim.share.args).map((value, index) => stores[index] ?? value);
  // For the same reason a fraction may read what it does not hold, so its body must be well defined on its own values alone.
  if (isScaled(run, claim))
    run.trace.muted("uses", () =>
      run.apart(() => produceFlow(run, instance.body, { ...inside, heap: EMPTY_HEAP }, { snapshot: { layout, values }, blame })),
    );
  const snapshot = t.apply(tuple, ...values);
  run.assume(t.and(t.apply(opened, snapshot, ...claim.share.args), t.eq(folded, snapshot)));
  const share = { ...claim.share, amount: concreteAmount(run, claim) };
  run.trace.use({ kind: "give", resource: access.location, share, wild: false, value: snapshot, heap: env.heap, path: run.path });
  const { heap } = give(run, tidy(run, consumed.heap), share, { value: snapshot }, "exact");
  return { ...consumed, heap };
}

/** A snapshot's store is constrained only where the body holds permission, since two fractions must have equal snapshots. */
function copyValues(run: Run, share: Share, some: Term, from: Term, to: Term): void {
  const { family, args } = share;
  if (share.range) assumeAgreement(run, family, to, from, (location) => covers(run, share, location));
  else run.assume(run.t.implies(some, run.t.eq(family.stores.get(to, args), family.stores.get(from, args))));
}

/** unfold acc(P(x), p): exhale p of the instance, and inhale p times the body. */
export function unfold(run: Run, access: Access<PredicateInstance>, env: Env, outer: readonly Heap[], temporary = false): Flow {
  const instance = evaluateInstance(run, access, env);
  const { claim } = instance;
  const { blame } = env;
  if (env.reading) {
    const snapshot = readResource(run, access.location, claim.share.args, env);
    return startFlow(produceBody(run, instance, snapshot, env, undefined, temporary));
  }
  const reason = lacking(run, access.location, claim, false, env, env.heap);
  const demand: Demand = blame
    ? (goal) => {
        run.require(goal, blame, reason);
      }
    : NO_DEMAND;
  const { path } = run;
  const { value, ...flow } = takeClaim(run, claim, startFlow(env.heap, outer), demand);
  run.trace.use({
    kind: "take",
    resource: access.location,
    share: claim.share,
    wild: claim.wild !== run.t.false,
    value,
    heap: env.heap,
    path,
  });
  const scale = { exact: claim.share.amount, wild: claim.wild };
  return {
    ...flow,
    heap: produceBody(run, instance, value ?? run.fresh("snapshot", Snap), { ...env, heap: flow.heap }, scale, temporary),
  };
}

export function produceBody(
  run: Run,
  instance: Instance,
  snapshot: Term,
  env: Env,
  scale: Amount | undefined,
  temporary: boolean,
): Heap {
  const { t } = run;
  const { predicate } = instance;
  const { family, args } = instance.claim.share;
  const { layout, tuple, parts, opened, inspected } = predicateSymbols(run, predicate);
  const values = parts.map((part, index) => partOf(run, tuple, part, index, snapshot));
  // Facts are skipped in an axiom, and where they could unfold the predicate again without end.
  const silent = env.axiomOf !== undefined || env.unfolding.includes(predicate.name);
  const unfolding = temporary ? [...env.unfolding, predicate.name] : env.unfolding;
  const onChild = (share: Share, value: Term): void => {
    if (share.family === family && !share.range && !layout.lopsided)
      run.assume(t.implies(t.positive(share.amount), nested(run, family, [value, ...share.args], [snapshot, ...args])));
    if (share.family.kind !== "predicate" || !run.vocabulary.ranksMatter) return;
    const rank = rankOf(run, share.family, share.range ? share.family.stores.get(value, share.args) : value, share.args);
    run.assume(everywhere(run, share, t.implies(t.positive(share.amount), t.lt(rank, rankOf(run, family, snapshot, args)))));
  };
  const flow = produceFlow(run, instance.body, bodyEnv(run, instance, { ...env, unfolding, reading: env.reading || silent }), {
    snapshot: { layout, values },
    scale,
    strength: silent ? "silent" : scale ? "exact" : "reading",
    onShare: silent ? undefined : onChild,
  });
  // The axiom of a predicate's facts gives no such token: on a recursive predicate that would be a matching loop.
  if (env.axiomOf !== undefined && run.declarations.member(env.axiomOf).kind === "function")
    run.assume(t.apply(inspected, snapshot, ...args));
  if (silent) return flow.heap;
  run.assume(t.apply(opened, snapshot, ...args));
  if (!layout.lopsided) {
    const held = layout.slots.map((slot, index) =>
      slot.whole ? values[index] : (flow.record.get(layout.slotAt.indexOf(index)) ?? run.vocabulary.filler(slot.sort)),
    );
    run.assume(t.eq(snapshot, t.apply(tuple, ...held)));
  }
  return flow.heap;
}

function partOf(run: Run, tuple: Sym, part: Sym, index: number, snapshot: Term): Term {
  return snapshot.kind === "application" && snapshot.symbol === tuple
    ? run.simplify(snapshot.args[index])
    : run.t.apply(part, snapshot);
}

export function evaluateUnfolding(run: Run, expr: Unfolding, env: Env): Term {
  const { predicate } = expr.access.location;
  // Only a body whose very receivers or conditions unfold it again gets this deep.
  if (env.unfolding.filter((each) => each === predicate).length > 2) return run.fresh("deep", run.vocabulary.sort(expr.type));
  const { heap } = run.trace.muted("uses", () => unfold(run, expr.access, env, [], true));
  // A recursive `unfolding` took no permission, so the amounts in its heap mean nothing and may only be read.
  return evaluate(run, expr.body, {
    ...env,
    heap,
    remaining: undefined,
    reading: env.reading || env.unfolding.includes(predicate),
  });
}
