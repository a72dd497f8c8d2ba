// The outermost expressions of statements and declarations. Inference ends here, so the results have their final types.
import type { Expr } from "../../../core/expressions";
import type { Decreases } from "../../../core/program";
import { BOOL, type Type } from "../../../core/types";
import type * as syntax from "../syntax/tree";
import { isOperation } from "../syntax/tree";
import type { Context } from "./context";
import { check, infer, isPredicate, resource } from "./expressions";

export function finished<T>(context: Context, result: T): T {
  context.inference.finish();
  for (const span of context.innerPairs.splice(0)) {
    context.error("consistency.error", span, "An inhale-exhale pair may stand only inside an assertion.");
  }
  return result;
}

export function value(context: Context, expr: syntax.Expr, type: Type): Expr {
  return finished(context, check(context, expr, type));
}

export function assertion(context: Context, expr: syntax.Expr): Expr {
  return finished(context, check(context, expr, BOOL, "assertion"));
}

export function assertions(context: Context, exprs: readonly syntax.Expr[]): Expr[] {
  return exprs.map((expr) => assertion(context, expr));
}

const CLAUSE_NAMES = { measure: "a measure", assumed: "`_`", never: "`*`" };

export function decreases(context: Context, clauses: readonly syntax.Decreases[]): Decreases[] {
  for (const [kind, description] of Object.entries(CLAUSE_NAMES)) {
    const alike = clauses.filter((clause) => clause.kind === kind);
    if (alike.length < 2) continue;
    const other = { span: alike[1].span, message: "The second one is here" };
    context.error("consistency.error", alike[0].span, `There may be only one \`decreases\` clause with ${description}.`, other);
  }
  return clauses.map(({ kind, measure, condition, span }) => ({
    kind,
    measure: measure.map((each) => finished(context, component(context, each))),
    ...(condition && { condition: value(context, condition, BOOL) }),
    span,
  }));
}

/** A predicate instance is a measure too. Its amount plays no part in that. */
function component(context: Context, expr: syntax.Expr): Expr {
  const named = isOperation(expr, "acc") ? expr.args[0] : expr;
  if (!isPredicate(context, named)) return infer(context, expr, "value");
  if (named === expr) return resource(context, named) ?? context.invalid(expr.span);
  const held = infer(context, expr, "assertion");
  return held.kind === "acc" ? held.location : held;
}
