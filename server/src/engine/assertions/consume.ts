// Consume: check an assertion's facts, and take its resources out of the heap.
import type { Expr } from "../../core/expressions";
import type { Term } from "../../logic/term";
import { type Blame, reworded } from "../blame";
import { evaluate } from "../expressions/evaluate";
import { NO_DEMAND, amountAt, read, readRange, storeOf, take, takeSome } from "../heap/heap";
import { defineInverse, everywhere } from "../heap/ranges";
import type { Demand, Heap, Share } from "../heap/table";
import { lacking } from "../lacks";
import type { Run } from "../run";
import type { Env } from "../state";
import { topUp } from "../wands/footprint";
import { type Amount, checkInjective, type Claim, evaluateClaim, isSome, whole } from "./claims";
import { type Layout, type Leaf, resourceOf } from "./leaves";
import { prove } from "./prove";
import { type Flow, recording, startFlow, type Visitor, walkAll } from "./walk";

/** A resource that has been consumed. */
export interface Met {
  readonly share: Share;
  /** When its amount is positive. */
  readonly some: Term;
  readonly position: number;
  /** The heap that had it. */
  readonly view: Heap;
  readonly value?: Term;
}

export interface Consumption {
  /** Who is blamed if a clause does not hold. With none it is known to hold, and only its values are wanted. */
  readonly blame?: (clause: Expr) => Blame | undefined;
  /** The clauses are not yet known to be well defined, so that is checked too. */
  readonly firsthand?: boolean;
  readonly scale?: Amount;
  /** By default, whether the environment is: resources are then only looked at. */
  readonly reading?: boolean;
  /** Its facts are side conditions, not worth keeping beyond the enclosing expression. */
  readonly incidental?: boolean;
  /** All that would be checked is assumed instead. */
  readonly assuming?: boolean;
  readonly outer?: readonly Heap[];
  readonly onShare?: (met: Met) => void;
}

export interface Consumed extends Flow {
  readonly view: Heap;
}

export function consume(run: Run, clauses: readonly Expr[], env: Env, how: Consumption): Consumed {
  const visitor = (clause: Expr): Visitor => {
    const blame = how.blame?.(clause);
    return {
      fact(expr, here) {
        if (how.assuming) run.assume(evaluate(run, expr, here));
        else if (blame) prove(run, expr, here, blame, !how.incidental);
      },
      resource: (leaf, here, flow) => consumeResource(run, leaf, here, flow, blame, how),
    };
  };
  const envFor = (clause: Expr): Env => ({
    ...env,
    side: how.assuming ? "inhale" : "exhale",
    blame: how.firsthand ? how.blame?.(clause) : undefined,
  });
  const flow = walkAll(run, clauses, envFor, startFlow(env.heap, how.outer, env.heap), 0, visitor);
  return { ...flow, view: flow.view ?? env.heap };
}

function consumeResource(run: Run, leaf: Leaf, env: Env, flow: Flow, blame: Blame | undefined, how: Consumption): Flow {
  const { t } = run;
  const resource = resourceOf(leaf.body);
  const claim = evaluateClaim(run, leaf, env, how.scale ?? whole(run));
  const reading = how.reading ?? env.reading;
  const reason = reworded(lacking(run, resource, claim, reading, env, flow.heap), env.reason);
  const demand: Demand =
    blame && !how.assuming
      ? (goal) => {
          run.require(goal, blame, reason);
        }
      : NO_DEMAND;
  checkInjective(run, claim.share, resource, env.blame);
  if (!reading) defineInverse(run, claim.share, true);
  run.vocabulary.touch(claim.share, flow.heap);
  if (how.assuming) assumeHeld(run, claim, flow.heap);
  const { path } = run;
  const some = run.simplify(isSome(run, { exact: claim.share.amount, wild: claim.wild }));
  const { value, ...after } = reading ? lookAt(run, claim.share, some, env, flow, demand) : takeClaim(run, claim, flow, demand);
  run.trace.use({
    kind: reading ? "read" : "take",
    resource,
    share: claim.share,
    wild: reading || claim.wild !== t.false,
    value,
    heap: flow.heap,
    path,
  });
  how.onShare?.({ share: claim.share, some, position: leaf.position, view: after.view ?? after.heap, value });
  if (!value || claim.share.range) return after;
  return recording(after, leaf.position, t.ite(some, value, run.vocabulary.filler(value.sort)));
}

type Taken = Flow & { readonly value?: Term };

function lookAt(run: Run, share: Share, needed: Term, env: Env, flow: Flow, demand: Demand): Taken {
  if (needed === run.t.false) return flow;
  if (share.range) {
    readRange(run, flow.heap, share, needed, demand);
    return flow;
  }
  const varying = share.args.some((arg) => arg.free.some((each) => env.quantified.includes(each)));
  return { ...flow, value: run.under(needed, () => read(run, flow.heap, share.family, share.args, varying, demand)) };
}

export function takeClaim(run: Run, claim: Claim, start: Flow, demand: Demand): Taken {
  const { t } = run;
  if (start.outer.length > 0) {
    const { flow, share } = topUp(run, claim, start, demand);
    return { ...flow, ...take(run, flow.heap, share, NO_DEMAND) };
  }
  const exact = take(run, start.heap, claim.share, demand);
  if (claim.wild === t.false) return { ...start, ...exact };
  const { heap, value } = takeSome(run, exact.heap, claim.share, claim.wild, demand);
  return {
    ...start,
    heap,
    value: claim.share.range || claim.share.amount === t.zero ? value : t.ite(claim.wild, value, exact.value),
  };
}

function assumeHeld(run: Run, { share, wild }: Claim, heap: Heap): void {
  const { t } = run;
  const held = amountAt(run, heap, share.family, share.args);
  run.assume(everywhere(run, share, t.and(t.le(share.amount, held), t.implies(wild, t.lt(share.amount, held)))));
}

/** The values that were consumed, one for each slot. `seed` tells apart the unknowns for slots that only an inhale fills. */
export function snapshotOf(run: Run, layout: Layout, consumed: Consumed, seed: () => readonly Term[]): Term[] {
  const filled = layout.slots.map(({ family, whole: isStore }, index) =>
    isStore ? storeOf(run, consumed.view, family) : consumed.record.get(layout.slotAt.indexOf(index)),
  );
  return filled.map((value, index) => {
    const { sort } = layout.slots[index];
    if (value || !layout.lopsided) return value ?? run.vocabulary.filler(sort);
    const args = [...seed(), ...filled.filter((each) => each !== undefined)];
    const sorts = args.map((each) => each.sort);
    return run.t.apply(run.names.shared(`unfilled${index}<${[...sorts, sort].join()}>`, sorts, sort), ...args);
  });
}
