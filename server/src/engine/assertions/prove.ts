import type { Expr } from "../../core/expressions";
import { conjuncts } from "../../core/traversal";
import type { Term } from "../../logic/term";
import { because, type Blame, reworded } from "../blame";
import { evaluate } from "../expressions/evaluate";
import { evaluateQuantifier } from "../expressions/quantifiers";
import type { Run } from "../run";
import type { Env } from "../state";

/**
 * Evaluates a pure assertion and demands it piece by piece, so that a failure names the very conjunct. With `keep`, it is
 * known afterwards on every path that goes on from here.
 */
export function prove(run: Run, expr: Expr, outside: Env, blame: Blame, keep: boolean): Term {
  const env = expr.reason ? { ...outside, reason: expr.reason } : outside;
  const { t } = run;
  const part = (each: Expr, where = env): Term => prove(run, each, where, blame, keep);
  if (expr.kind === "binary" && expr.operator === "and") return t.all(conjuncts(expr).map((each) => part(each)));
  if (expr.kind === "binary" && expr.operator === "implies") {
    const premise = evaluate(run, expr.left, env);
    return t.implies(
      premise,
      run.under(premise, () => part(expr.right)),
    );
  }
  if (expr.kind === "conditional") {
    const condition = evaluate(run, expr.condition, env);
    return t.ite(
      condition,
      run.under(condition, () => part(expr.then)),
      run.under(t.not(condition), () => part(expr.otherwise)),
    );
  }
  if (expr.kind === "let")
    return part(expr.body, { ...env, store: env.store.set(expr.variable.name, evaluate(run, expr.value, env)) });
  if (expr.kind === "inhaleExhale") return part(env.side === "inhale" ? expr.inhaled : expr.exhaled);
  const reason = reworded(
    because(
      "assertion.false",
      expr,
      (shown) => `${shown} might not hold.`,
      (shown) => shown,
    ),
    env.reason,
  );
  const kind = keep ? "assumed" : "checked";
  if (expr.kind === "quantifier" && expr.quantifier === "forall") {
    // The very same quantifier may be known, which the solver cannot see if its triggers do not match its own body.
    const known = env.quantified.length === 0 && run.knows(run.glance(() => evaluate(run, expr, { ...env, blame: undefined })));
    const term = known
      ? evaluate(run, expr, env)
      : evaluateQuantifier(run, expr, env, (body, inner) => prove(run, body, inner, blame, false));
    if (known) run.require(term, blame, reason, kind);
    run.assume(term, kind);
    return term;
  }
  const term = evaluate(run, expr, env);
  run.require(term, blame, reason, kind);
  return term;
}
