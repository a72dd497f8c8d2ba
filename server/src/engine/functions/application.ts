import type { Application } from "../../core/expressions";
import type { Term } from "../../logic/term";
import { consume, snapshotOf } from "../assertions/consume";
import { blame, withArguments } from "../blame";
import { evaluate, keepForTriggers } from "../expressions/evaluate";
import type { Run } from "../run";
import { enter, type Env } from "../state";
import { checkCall } from "../termination";
import { functionSymbols } from "./symbols";

/** f(x): assert the precondition, and apply f to the values that it reads and to x. */
export function evaluateApplication(run: Run, expr: Application, env: Env): Term {
  const { t, declarations, member } = run;
  const callee = declarations.function(expr.name);
  const { layout, full, limited, canCall, revealed } = functionSymbols(run, callee);
  const args = expr.args.map((each) => evaluate(run, each, env));
  const inside = { ...enter(env, callee.parameters, args), reading: true };
  const violated = blame(
    "application.precondition",
    env.arguments && env.blame ? env.blame.span : expr.span,
    (show) => `The precondition of ${show(expr)} is not met`,
  );
  const consumed = consume(run, callee.requires, inside, {
    blame: env.blame && (() => withArguments(violated, callee.parameters, expr.args)),
    // A pure precondition may be a step of a proof, as in a lemma that only demands its argument.
    incidental: layout.slots.length > 0 || env.quantified.length > 0,
  });
  const all = [...snapshotOf(run, layout, consumed, () => args), ...args];
  if (env.blame && env.measure) checkCall(run, env.measure, callee, inside, expr.span);
  // In its own postcondition, the function applied to its own parameters is its result. Only its own text has a blame.
  const isOwn = callee === member && callee.parameters.every(({ name }, index) => env.scope.get(name) === args[index]);
  if (isOwn && env.result && env.blame) return env.result;
  // In the axiom of a predicate's facts, unrolling a function that unfolds the predicate would be a matching loop.
  if (env.axiomOf !== undefined && declarations.unfolds(callee.name, env.axiomOf)) return t.apply(limited, ...all);
  const unrolling = env.axiomOf !== undefined && declarations.recursive(env.axiomOf, callee.name);
  const value = t.apply(unrolling ? limited : full, ...all);
  if (canCall) run.assume(t.apply(canCall, ...all));
  if (revealed && expr.reveal && !unrolling) run.assume(t.apply(revealed, ...all));
  // The induction hypothesis: within a recursive group, postconditions are known only of the calls that were checked.
  if (env.blame && env.hypothesis && declarations.recursive(member.name, callee.name)) {
    run.under(env.hypothesis, () => {
      for (const clause of callee.ensures) run.assume(evaluate(run, clause, { ...inside, result: value, side: "inhale" }));
    });
  }
  return keepForTriggers(run, value, env);
}
