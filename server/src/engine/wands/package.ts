import type { Package } from "../../core/program";
import { Snap } from "../../logic/term";
import { consume, snapshotOf } from "../assertions/consume";
import { produce } from "../assertions/produce";
import type { Blame } from "../blame";
import { give, tidy } from "../heap/heap";
import { EMPTY_HEAP } from "../heap/table";
import type { Run } from "../run";
import { envOf, LHS, type State, withLabel } from "../state";
import { executeScript } from "../statements/flow";
import { wandFunction } from "./apply";
import { dependence, leftInEveryCase } from "./footprint";
import { checkScript } from "./script";
import { wandArguments } from "./shapes";
import { checkWand } from "./well-formed";

/**
 * package A --* B: in an arbitrary state of A, run the script and exhale B, drawing what is missing from the current heap.
 * The values of A are bound variables, so what is learnt holds of each state that the wand is later applied to.
 */
export function packageWand(run: Run, { wand, script }: Package, state: State, blame: Blame): State {
  const { t } = run;
  const env = envOf(state, blame);
  const { left, right, applied, results } = wandFunction(run, wand);
  const sources = [state.heap, ...state.outer];
  checkWand(run, wand, env, blame);
  checkScript(run, script);
  const value = run.fresh("wand", Snap);
  const {
    variables,
    since,
    facts,
    value: drawn,
  } = run.bind(
    left.slots.map((each) => each.sort),
    (values) => {
      const heap = produce(run, [wand.left], { ...env, heap: EMPTY_HEAP }, { snapshot: { layout: left, values } });
      // A left side that cannot hold needs no footprint.
      if (!run.options.impatient && run.proves(t.false)) run.assume(t.false);
      const end = executeScript(run, script, { ...state, heap, labels: withLabel(state.labels, LHS, heap), outer: sources });
      const consumed = consume(run, [wand.right], envOf({ ...end, store: state.store }), {
        blame: () => blame,
        outer: end.outer,
      });
      const snapshot = snapshotOf(run, right, consumed, () => [value, ...values]);
      run.assume(t.all(results(value, values).map((each, index) => t.eq(each, snapshot[index]))));
      return consumed.outer;
    },
  );
  if (right.slots.length > 0)
    run.assume(t.forall(variables, [[applied(value, variables)]], t.implies(applied(value, variables), facts)));
  const depends = dependence(variables, since);
  const [heap, ...outer] = drawn.map((each, level) => tidy(run, leftInEveryCase(run, sources[level], each, depends)));
  const share = { family: run.vocabulary.family(wand), args: wandArguments(run, wand, env), amount: t.one };
  run.vocabulary.touch(share);
  run.trace.use({ kind: "give", resource: wand, share, wild: false, value, heap, path: run.path });
  return { ...state, heap: give(run, heap, share, { value }, "exact").heap, outer };
}
