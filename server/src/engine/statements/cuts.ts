// A cut proves an assertion with the help of an argument, which is never run and is forgotten afterwards.
import { openClaim } from "../../core/cuts";
import { encoding, spelled } from "../../core/origin";
import type { Cut } from "../../core/program";
import { prove } from "../assertions/prove";
import type { Blame } from "../blame";
import { evaluate } from "../expressions/evaluate";
import type { Run } from "../run";
import { type Env, envOf, type State } from "../state";
import { unconditional } from "../termination";
import { execute } from "./execute";
import { executeBody } from "./flow";
import { resume } from "./join";

/**
 * assert ∀x. P ⇒ G by S: for an arbitrary x with P, show that S ends, and that G follows from what is known at its end. G is
 * read in the state before S, so nothing that S changes can help it. Only the assertion is kept.
 */
export function cut(run: Run, { assertion, body, span }: Cut, state: State, failure: Blame): State {
  const { hypotheses, goal } = openClaim(assertion);
  const asserting = (where: State, blame?: Blame): Env => ({ ...envOf(where, blame), side: "exhale" });
  run.apart(() => {
    let start = state;
    for (const each of hypotheses) {
      const from = start;
      if (each.kind === "premise") {
        run.trace.stay({ kind: "conjunct", expr: each.premise }, each.premise.span, from, () => {
          run.assume(evaluate(run, each.premise, asserting(from, failure)));
        });
      } else {
        const { variable } = each;
        const origin = encoding(`an arbitrary ${spelled(variable)}`);
        const statement = { kind: "declare", variable, span: variable.span, origin } as const;
        start = run.trace.advance({ kind: "statement", statement }, variable.span, from, () => execute(run, statement, from));
      }
    }
    for (const end of executeBody(run, body, { ...start, measure: unconditional(run, state.measure, span) })) {
      resume(run, end);
      run.trace.stay({ kind: "conjunct", expr: goal }, goal.span, start, () =>
        prove(run, goal, asserting(start, failure), failure, false),
      );
    }
  });
  run.assume(evaluate(run, assertion, asserting(state)));
  return state;
}
