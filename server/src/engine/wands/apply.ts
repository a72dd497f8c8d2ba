import type { Applying, Wand } from "../../core/expressions";
import { Bool, Snap, type Term } from "../../logic/term";
import { consume, snapshotOf } from "../assertions/consume";
import { type Layout, layoutOf } from "../assertions/leaves";
import { produce } from "../assertions/produce";
import type { Flow } from "../assertions/walk";
import { Unsupported } from "../blame";
import { evaluate } from "../expressions/evaluate";
import { amountAt, tidy } from "../heap/heap";
import type { Heap } from "../heap/table";
import type { Run } from "../run";
import { type Env, LHS, withLabel } from "../state";
import { wandArguments } from "./shapes";

/** A wand's value stands for a function from the values of its left side to those of its right side. */
export interface WandFunction {
  readonly left: Layout;
  readonly right: Layout;
  /** Holds once the wand is applied to these values, which are then known to satisfy the left side. */
  readonly applied: (wand: Term, values: readonly Term[]) => Term;
  readonly results: (wand: Term, values: readonly Term[]) => Term[];
}

export function wandFunction(run: Run, wand: Wand): WandFunction {
  const { t, names } = run;
  const { name } = run.vocabulary.family(wand);
  const [left, right] = [layoutOf(run, [wand.left], true), layoutOf(run, [wand.right], true)];
  const sorts = [Snap, ...left.slots.map((each) => each.sort)];
  return {
    left,
    right,
    applied: (value, values) => t.apply(names.shared(`applied<${name}>`, sorts, Bool), value, ...values),
    results: (value, values) =>
      right.slots.map(({ sort }, index) => t.apply(names.shared(`result${index}<${name}>`, sorts, sort), value, ...values)),
  };
}

/**
 * apply A --* B: exhale the wand and A, and inhale B. `applying` speaks of `anyOne` of the wands that look alike, since a
 * contract may hand over another than the one that is found here.
 */
export function apply(run: Run, wand: Wand, env: Env, outer: readonly Heap[], anyOne = false): Flow {
  const blame = env.blame && (() => env.blame);
  const { left, right, applied, results } = wandFunction(run, wand);
  const without = consume(run, [wand], env, { blame, firsthand: true, outer });
  const isAlone = (): boolean =>
    run.proves(run.t.le(amountAt(run, env.heap, run.vocabulary.family(wand), wandArguments(run, wand, env)), run.t.one));
  const value = (!anyOne || isAlone() ? without.record.get(0) : undefined) ?? run.fresh("wand", Snap);
  const consumed = consume(run, [wand.left], { ...env, heap: without.heap }, { blame, outer: without.outer });
  const values = snapshotOf(run, left, consumed, () => [value]);
  run.assume(applied(value, values));
  const after = {
    ...env,
    heap: tidy(run, consumed.heap),
    labels: withLabel(env.labels, LHS, consumed.view),
    remaining: undefined,
    side: "inhale",
  } as const;
  return {
    ...consumed,
    heap: produce(run, [wand.right], after, { snapshot: { layout: right, values: results(value, values) } }),
  };
}

export function evaluateApplying(run: Run, expr: Applying, env: Env): Term {
  if (!env.reading)
    return evaluate(run, expr.body, {
      ...env,
      heap: run.trace.muted("uses", () => apply(run, expr.wand, env, [], true)).heap,
      remaining: undefined,
    });
  throw new Unsupported(
    "A wand needs exact amounts, so it cannot be applied in a function or in a fraction of a predicate.",
    expr.span,
  );
}
