// A loop is verified for one arbitrary iteration, which holds the invariant and nothing else. The rest is its frame.
import type { Expr } from "../../core/expressions";
import { asksPermissions, assignedIn } from "../../core/traversal";
import { consume } from "../assertions/consume";
import { produce } from "../assertions/produce";
import { blame, type Blame } from "../blame";
import { checkSelfFraming } from "../contracts";
import { evaluate } from "../expressions/evaluate";
import { arbitrary } from "../expressions/machine";
import { together } from "../heap/combine";
import { tidy } from "../heap/heap";
import { EMPTY_HEAP, type Heap } from "../heap/table";
import type { Run } from "../run";
import { envOf, type State } from "../state";
import type { Store } from "../store";
import { checkDecrease, checkPromise, evaluateMeasure, type Measure } from "../termination";
import { type Loop, variablesOf } from "./graph";

/** A loop that is being executed. */
export interface Iteration {
  readonly loop: Loop;
  readonly frame: Heap;
  readonly measure?: Measure;
}

function forget(run: Run, store: Store, { nodes, head }: Loop): Store {
  const declared = [
    ...variablesOf(head.scope),
    ...run.member.parameters,
    ...(run.member.kind === "method" ? run.member.results : []),
  ];
  return [...assignedIn([...nodes].flatMap((node) => node.statements))].reduce((rest, name) => {
    const [value, variable] = [store.get(name), declared.find((each) => each.name === name)];
    return value ? rest.set(name, variable ? arbitrary(run, variable) : run.fresh(name, value.sort)) : rest;
  }, store);
}

/** Exhale the invariant; then forget what the loop assigns, and inhale the invariant into an empty heap. */
export function enterLoop(run: Run, loop: Loop, state: State): { readonly state: State; readonly iteration: Iteration } {
  const { invariants, origin, decreases } = loop;
  const anywhere = {
    ...state,
    store: forget(run, state.store, loop),
    heap: EMPTY_HEAP,
  };
  const illFormed = blame("not.wellformed", origin.span, "The invariant is not well defined");
  checkSelfFraming(run, invariants, envOf(anywhere), "invariant", (heap) =>
    evaluateMeasure(run, decreases, envOf({ ...anywhere, heap }, illFormed)),
  );
  const established = (clause: Expr): Blame =>
    blame("invariant.not.established", clause.span, "The invariant is not established before the loop");
  const { heap: frame } = run.trace.advance({ kind: "establish", statement: origin }, origin.span, state, () => {
    const heap = tidy(run, consume(run, invariants, envOf(state), { blame: established }).heap);
    // After a jump into it, a `while` may head the loop around it too, of which its clauses say nothing.
    const isShared = origin.kind === "while" && loop.nodes.has(loop.head.successors[1]);
    const [what, clauses] = isShared ? ["the loop around this one", []] : ["the loop", decreases];
    if (state.measure) checkPromise(run, state.measure, what, clauses, envOf(state), origin.span);
    return { ...state, heap };
  });
  const inside = run.trace.advance({ kind: "invariant", statement: origin }, origin.span, anywhere, () => {
    const heap = produce(run, invariants, envOf(anywhere));
    // The frame is held throughout, so what it shares with the loop keeps its value.
    together(run, frame, heap);
    run.trace.frame(frame);
    return { ...anywhere, heap };
  });
  return { state: inside, iteration: { loop, frame, measure: evaluateMeasure(run, decreases, envOf(inside)) } };
}

/** At a back edge: exhale the invariant, and show that the measure has decreased if there is another iteration. */
export function repeatLoop(run: Run, { loop: { invariants, origin, decreases }, measure }: Iteration, state: State): void {
  const env = envOf(state);
  const violated = (clause: Expr): Blame =>
    blame("invariant.not.preserved", clause.span, "The loop's body does not preserve the invariant");
  run.trace.advance({ kind: "preserve", statement: origin }, origin.span, state, () => {
    const { heap } = consume(run, invariants, env, { blame: violated });
    if (measure && origin.kind === "while") {
      // More may be held here than at the next test, which has only the invariant.
      run.under(asksPermissions(origin.condition) ? run.t.true : evaluate(run, origin.condition, env), () => {
        checkDecrease(run, measure, decreases, env, measure.span);
      });
    }
    return { ...state, heap };
  });
}

export function leaveLoop(run: Run, { frame, loop }: Iteration, state: State): State {
  return run.trace.advance({ kind: "leave", statement: loop.origin }, loop.origin.span, state, () => ({
    ...state,
    heap: together(run, frame, state.heap),
  }));
}
