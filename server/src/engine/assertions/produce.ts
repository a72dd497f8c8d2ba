// Produce: add an assertion's resources to the heap, and assume its facts.
import type { Expr } from "../../core/expressions";
import type { Term } from "../../logic/term";
import type { Blame } from "../blame";
import { evaluate } from "../expressions/evaluate";
import { give } from "../heap/heap";
import { defineInverse } from "../heap/ranges";
import type { Contents, Heap, Share, Strength } from "../heap/table";
import type { Run } from "../run";
import type { Env } from "../state";
import { type Amount, checkInjective, concreteAmount, evaluateClaim, isSome, whole } from "./claims";
import { type Layout, type Leaf, resourceOf } from "./leaves";
import { type Flow, recording, startFlow, type Visitor, walkAll } from "./walk";

/** The values of an assertion's resources, one for each slot. */
export interface Snapshot {
  readonly layout: Layout;
  readonly values: readonly Term[];
}

export interface Production {
  /** With none, the values are arbitrary. */
  readonly snapshot?: Snapshot;
  readonly scale?: Amount;
  /** By default `reading` if the environment is, and else `exact`. With `silent`, facts are skipped. */
  readonly strength?: Strength;
  /** Who is blamed if a clause is not well defined. */
  readonly blame?: (clause: Expr) => Blame | undefined;
  /** Is told of each resource, with its value or store. */
  readonly onShare?: (share: Share, value: Term) => void;
  /** What the flow is to record of each resource, instead of its value. */
  readonly record?: (share: Share, position: number) => Term;
}

export function produce(run: Run, clauses: readonly Expr[], env: Env, production: Production = {}): Heap {
  return produceFlow(run, clauses, env, production).heap;
}

/** The flow records the value of each single location, or the filler where its amount is zero. */
export function produceFlow(run: Run, clauses: readonly Expr[], env: Env, production: Production): Flow {
  const strength = production.strength ?? (env.reading ? "reading" : "exact");
  const visitor: Visitor = {
    fact(expr, here) {
      if (strength !== "silent") run.assume(evaluate(run, expr, here));
    },
    resource: (leaf, here, flow) => produceResource(run, leaf, here, flow, strength, production),
  };
  return walkAll(
    run,
    clauses,
    (clause) => ({ ...env, blame: production.blame?.(clause) }),
    startFlow(env.heap),
    0,
    () => visitor,
  );
}

function produceResource(run: Run, leaf: Leaf, env: Env, flow: Flow, strength: Strength, production: Production): Flow {
  const { t } = run;
  const claim = evaluateClaim(run, leaf, env, production.scale ?? whole(run));
  const some = claim.share.range ? t.true : run.simplify(isSome(run, { exact: claim.share.amount, wild: claim.wild }));
  const share = { ...claim.share, amount: strength === "exact" ? concreteAmount(run, claim) : t.when(some, t.one) };
  checkInjective(run, share, resourceOf(leaf.body), env.blame);
  defineInverse(run, share, strength === "exact");
  const { heap, value } = give(run, flow.heap, share, contentsFor(production.snapshot, leaf.position), strength);
  if (strength !== "silent") run.vocabulary.touch(share, heap);
  run.trace.use({
    kind: "give",
    resource: resourceOf(leaf.body),
    share,
    wild: strength !== "exact",
    value,
    heap: flow.heap,
    path: run.path,
  });
  production.onShare?.(share, value);
  if (production.record) return recording({ ...flow, heap }, leaf.position, production.record(share, leaf.position));
  if (share.range || !production.snapshot) return { ...flow, heap };
  return recording({ ...flow, heap }, leaf.position, t.ite(some, value, run.vocabulary.filler(value.sort)));
}

function contentsFor(snapshot: Snapshot | undefined, position: number): Contents {
  const index = snapshot?.layout.slotAt[position];
  if (!snapshot || index === undefined) return undefined;
  return snapshot.layout.slots[index].whole ? { store: snapshot.values[index] } : { value: snapshot.values[index] };
}
