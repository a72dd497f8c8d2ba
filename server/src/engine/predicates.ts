// Fold and unfold. A predicate's snapshot is the tuple of the values in its body.
import type { Access, Expr, PredicateInstance, Unfolding } from "../core/expressions";
import { remember } from "../core/maps";
import type { Predicate } from "../core/program";
import { Bool, Int, Snap } from "../logic/term";
import type { Sym, Term } from "../logic/term";
import { noteAges } from "./allocation";
import { concreteAmount, evaluateAmount, isSome, locationArguments } from "./assertions/claims";
import type { Amount, Claim } from "./assertions/claims";
import { consume, snapshotOf, takeClaim } from "./assertions/consume";
import { layoutOf } from "./assertions/leaves";
import type { Layout } from "./assertions/leaves";
import { produceFlow } from "./assertions/produce";
import { startFlow } from "./assertions/walk";
import type { Flow } from "./assertions/walk";
import { because, withArguments } from "./blame";
import type { Blame } from "./blame";
import { evaluate, readResource } from "./expressions/evaluate";
import { framingAxiom } from "./functions/framing";
import { NO_DEMAND, give, storeOf, tidy } from "./heap/heap";
import { covers, everywhere } from "./heap/ranges";
import type { Chunk, Demand, Family, Heap, Share } from "./heap/table";
import { assumeAgreement } from "./heap/totals";
import { lacking } from "./messages";
import type { Run } from "./run";
import { BLANK, enter } from "./state";
import type { Env } from "./state";

export interface PredicateSymbols {
  readonly layout: Layout;
  readonly tuple: Sym;
  readonly parts: readonly Sym[];
  /** Holds of the snapshot and the arguments of an instance that was folded or unfolded. */
  readonly opened: Sym;
  /** Holds of the snapshot of an instance that an unfold has brought to light. */
  readonly exposed: Sym;
}

export function predicateSymbols(run: Run, predicate: Predicate): PredicateSymbols {
  return remember(run.vocabulary.predicates, predicate.name, () => {
    const { t, axioms } = run;
    const body = predicate.body ? [predicate.body] : [];
    const layout = layoutOf(run, body);
    const sorts = layout.slots.map((each) => each.sort);
    const parameters = run.vocabulary.sorts(predicate.parameters);
    const parts = sorts.map((sort, index) => {
      const part: Sym = t.symbol(`${predicate.name}.${index}`, [Snap], sort, {
        onUse: () => {
          noteAges(run, part);
        },
      });
      return part;
    });
    const invertible = (): void => {
      axioms.law(sorts, (...values) => {
        const snapshot = t.apply(tuple, ...values);
        return [[snapshot], t.all(parts.map((part, index) => t.eq(t.apply(part, snapshot), values[index])))];
      });
    };
    // Two snapshots of one instance are equal if their stores agree on the locations that the body holds.
    const extensional = (): void => {
      if (!layout.slots.some((each) => each.whole)) return;
      framingAxiom(run, predicate, body, layout, [Snap, Snap], ([a, b], args) => ({
        first: parts.map((part) => t.apply(part, a)),
        second: parts.map((part) => t.apply(part, b)),
        trigger: [t.apply(opened, a, ...args), t.apply(opened, b, ...args)],
        valid: t.and(t.apply(opened, a, ...args), t.apply(opened, b, ...args)),
        conclusion: t.eq(a, b),
      }));
    };
    const tuple: Sym = t.symbol(`${predicate.name}.tuple`, sorts, Snap, { onUse: invertible });
    const opened: Sym = t.symbol(`${predicate.name}.opened`, [Snap, ...parameters], Bool, { onUse: extensional });
    return { layout, tuple, parts, opened, exposed: t.symbol(`${predicate.name}.exposed`, [Snap], Bool) };
  });
}

/** The depth of an instance, which is more than that of each instance in its body. It is a natural number. */
export function rankOf(run: Run, family: Family, snapshot: Term, args: readonly Term[]): Term {
  return run.t.apply(run.names.shared(`rank<${family.name}>`, [Snap, ...family.keys], Int), snapshot, ...args);
}

/**
 * That one instance, given by its snapshot and arguments, lies inside another of the same predicate. Instances are finite and
 * the heap determines their contents, so the two have different arguments.
 */
function nested(run: Run, family: Family, inner: readonly Term[], outer: readonly Term[]): Term {
  const { t, axioms } = run;
  const sorts = [Snap, ...family.keys];
  const inside = (a: readonly Term[], b: readonly Term[]): Term => t.apply(symbol, ...a, ...b);
  const differ = (a: readonly Term[], b: readonly Term[]): Term =>
    t.not(t.all(a.slice(1).map((each, index) => t.eq(each, b[index + 1]))));
  const transitive = (): Term =>
    axioms.quantified([...sorts, ...sorts, ...sorts], (...all) => {
      const [a, b, c] = [0, 1, 2].map((at) => all.slice(at * sorts.length, (at + 1) * sorts.length));
      return [[[inside(a, b), inside(b, c)]], t.implies(t.and(inside(a, b), inside(b, c)), t.and(inside(a, c), differ(a, c)))];
    });
  const symbol = run.names.shared(`inside<${family.name}>`, [...sorts, ...sorts], Bool, (used) => {
    axioms.addToReserve(used, transitive);
  });
  return t.and(inside(inner, outer), differ(inner, outer));
}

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

/** An `unfolding` in the body speaks of whole amounts, so with any other amount of the instance it may only look. */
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
  const consumed = consume(run, instance.body, bodyEnv(run, instance, env), {
    blame: () => withArguments(env.blame, predicate.parameters, access.location.args),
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
  const snapshot = t.apply(tuple, ...values);
  run.assume(t.and(t.apply(opened, snapshot, ...claim.share.args), t.eq(folded, snapshot)));
  const share = { ...claim.share, amount: concreteAmount(run, claim) };
  run.trace.use({ kind: "give", resource: access.location, share, wild: false, value: snapshot, heap: env.heap, path: run.path });
  const { heap } = give(run, tidy(run, consumed.heap), share, { value: snapshot }, "exact");
  return { ...consumed, heap };
}

/** A snapshot's store knows just the locations that the body holds, so that nothing else tells two snapshots apart. */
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

function produceBody(
  run: Run,
  instance: Instance,
  snapshot: Term,
  env: Env,
  scale: Amount | undefined,
  temporary: boolean,
): Heap {
  const { t } = run;
  const {
    predicate,
    claim: {
      share: { family, args },
    },
  } = instance;
  const { layout, tuple, parts, opened } = predicateSymbols(run, predicate);
  const values = parts.map((part, index) => partOf(run, tuple, part, index, snapshot));
  // The facts of a body may unfold the predicate again, without end.
  const silent = env.axiomOf !== undefined || env.unfolding.includes(predicate.name);
  const unfolding = temporary ? [...env.unfolding, predicate.name] : env.unfolding;
  const onChild = (share: Share, value: Term): void => {
    if (share.family === family && !share.range && !layout.lopsided)
      run.assume(t.implies(t.positive(share.amount), nested(run, family, [value, ...share.args], [snapshot, ...args])));
    if (share.family.kind !== "predicate") return;
    if (!share.range) run.assume(t.apply(predicateSymbols(run, run.declarations.predicate(share.family.name)).exposed, value));
    if (!run.vocabulary.ranksMatter) return;
    const rank = rankOf(run, share.family, share.range ? share.family.stores.get(value, share.args) : value, share.args);
    run.assume(everywhere(run, share, t.implies(t.positive(share.amount), t.lt(rank, rankOf(run, family, snapshot, args)))));
  };
  const flow = produceFlow(run, instance.body, bodyEnv(run, instance, { ...env, unfolding, reading: env.reading || silent }), {
    snapshot: { layout, values },
    scale,
    strength: silent ? "silent" : scale ? "exact" : "reading",
    onShare: silent ? undefined : onChild,
  });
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

/** The resources in the body of a held instance, whose facts are assumed. */
export function peekInside(run: Run, family: Family, { args, value }: Chunk): Heap {
  const predicate = run.declarations.predicate(family.name);
  const claim = { share: { family, args, amount: run.t.one }, wild: run.t.false };
  const instance = { predicate, body: predicate.body ? [predicate.body] : [], claim };
  return run.trace.muted("nothing", () => produceBody(run, instance, value, { ...BLANK, reading: true }, undefined, true));
}

/** The heap with its predicate instances unfolded, down to some depth. */
export function openAll(run: Run, heap: Heap, depth: number): Heap {
  const { t } = run;
  let opened: Heap = new Map([...heap].filter(([{ kind }]) => kind !== "predicate"));
  for (const [family, table] of heap) {
    const predicate = family.kind === "predicate" ? run.declarations.predicate(family.name) : undefined;
    if (!predicate?.body || table.kind === "total") continue;
    for (const { args, amount, value } of table.chunks.filter((chunk) => run.knows(t.positive(chunk.amount)))) {
      const instance = { predicate, body: [predicate.body], claim: { share: { family, args, amount }, wild: t.false } };
      opened = produceBody(run, instance, value, { ...BLANK, heap: opened }, { exact: amount, wild: t.false }, true);
    }
  }
  return depth > 1 && [...opened.keys()].some(({ kind }) => kind === "predicate") ? openAll(run, opened, depth - 1) : opened;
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
  // What was unfolded silently has no real amounts.
  return evaluate(run, expr.body, {
    ...env,
    heap,
    remaining: undefined,
    reading: env.reading || env.unfolding.includes(predicate),
  });
}
