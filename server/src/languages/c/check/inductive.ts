// An inductive predicate is the least one that its cases hold of. That exists if each case concludes the predicate from premises in
// which it stands only positively. The cases are then axioms that cannot contradict each other.
import { allExpressions, children } from "../../../ir/traversal";
import type { Expr, Lemma } from "../../../ir/tree";
import { illTyped } from "../problems";
import { logicId } from "./applications";
import type { LogicSymbol } from "./symbols";

export function checkCase(symbol: LogicSymbol, { claim }: Lemma): void {
  const { name } = symbol.node;
  const isOwn = (expr: Expr) => expr.kind === "application" && expr.callee.routine === logicId(symbol);
  const absent = (exprs: readonly Expr[]): void => {
    const found = allExpressions(exprs).find(isOwn);
    if (found)
      illTyped(found.span, `In its own cases, ${name} may stand only as the conclusion, or as a premise that is not negated.`);
  };
  const positive = (expr: Expr): void => {
    const [first, second] = children(expr);
    if (expr.kind === "quantifier" || expr.kind === "old") positive(expr.body);
    else if (expr.kind === "binary" && (expr.operator === "and" || expr.operator === "or")) children(expr).forEach(positive);
    else if (expr.kind === "let" || (expr.kind === "binary" && expr.operator === "implies")) {
      absent([first]);
      positive(second);
    } else absent(children(expr));
  };
  const concludes = (expr: Expr): void => {
    if (isOwn(expr)) return absent(children(expr));
    if (expr.kind === "old" || (expr.kind === "quantifier" && expr.quantifier === "forall")) return concludes(expr.body);
    if (expr.kind === "let") absent([expr.value]);
    else if (expr.kind === "binary" && expr.operator === "implies") positive(expr.left);
    else illTyped(expr.span, `A case of ${name} must end in ${name}, as in \`\\forall ...; premise ==> ${name}(...)\`.`);
    concludes(children(expr)[1]);
  };
  concludes(claim);
}
