// Lowers the clauses of contracts, invariants and assertions, so that a failure names the clause's label.
import { and, at } from "../../../trees/build";
import type { Expr } from "../../../core/expressions";
import { subexpressions } from "../../../core/traversal";
import { BOOL } from "../../../core/types";
import { childOf, type Concrete, lastChild } from "../../../frontend/parsing/concrete";
import { withoutOld } from "../encoding";
import { qfisPrinter } from "../printer";
import type { Context, Place } from "./context";
import { Expressions } from "./expressions";

export function lowerClause(context: Context, clause: Concrete, place: Place): Expr | undefined {
  const written = childOf(clause, "label");
  const label = written && context.text(written);
  if (written && !place.isStateless)
    place.scope.declare(context.name(written), { kind: "label" }, () => ({ kind: "label", signature: context.text(written) }));
  const expr = new Expressions(context, { ...place, label }).typed(lastChild(clause), BOOL);
  if (!expr || !label || place.mode === "logic") return expr;
  // A precondition speaks of the state at entry, without saying so.
  const shown = (claim: Expr) => qfisPrinter.expression(place.allowsOld ? claim : withoutOld(claim));
  return mapClaims(expr, (claim) => ({
    ...claim,
    reason: { text: `in ${label}, ${shown(claim)} might not hold.` },
  }));
}

/** A postcondition that reads `B[1]` also promises that there is such an element. */
export function withDefinedness(postcondition: Expr): Expr {
  return mapClaims(postcondition, (claim) =>
    checksOf(claim).reduceRight((rest, check) => at(claim.span, and(check, rest)), claim),
  );
}

/** Changes the parts of an assertion that are proved one by one. */
function mapClaims(expr: Expr, change: (claim: Expr) => Expr): Expr {
  const inside = (part: Expr) => mapClaims(part, change);
  if (expr.kind === "binary" && expr.operator === "and") return { ...expr, left: inside(expr.left), right: inside(expr.right) };
  if (expr.kind === "binary" && expr.operator === "implies") return { ...expr, right: inside(expr.right) };
  if (expr.kind === "conditional") return { ...expr, then: inside(expr.then), otherwise: inside(expr.otherwise) };
  const isOpen = expr.kind === "let" || (expr.kind === "quantifier" && expr.quantifier === "forall");
  return isOpen ? { ...expr, body: inside(expr.body) } : change(expr);
}

/** The checks that every evaluation of the expression makes, in their order. */
function checksOf(expr: Expr): Expr[] {
  if (expr.kind === "asserting") return [...checksOf(expr.body), expr.assertion];
  if (expr.kind === "quantifier") return [];
  const isLazy =
    expr.kind === "conditional" ||
    expr.kind === "let" ||
    (expr.kind === "binary" && ["and", "or", "implies"].includes(expr.operator));
  return subexpressions(expr)
    .slice(0, isLazy ? 1 : undefined)
    .flatMap(checksOf);
}
