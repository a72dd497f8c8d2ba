// Chooses what to tell of a fact or of a value: only what is true, can be written, and is news.
import type { Expr } from "../core/expressions";
import { isOperation, Real, type Term } from "../logic/term";
import type { StateContext } from "./context";
import { hasWildcard, isPlain, type Viewpoint } from "./viewpoint";

/** The conjuncts of a fact that can be written. Leaving out a conjunct only weakens it. */
export function factsOf(at: Viewpoint, term: Term): Expr[] {
  const { context } = at;
  const conjuncts = (each: Term): Term[] => {
    if (isOperation(each, "and")) return each.args.flatMap(conjuncts);
    return isOperation(each, "not") && isOperation(each.args[0], "or")
      ? each.args[0].args.flatMap((part) => conjuncts(context.run.t.not(part)))
      : [each];
  };
  return conjuncts(term)
    .flatMap((each) => (each.kind === "boolean" && each.value ? [] : (context.reifier.anew(() => weakened(context, each)) ?? [])))
    .filter(
      (fact) => at.canWrite(fact) && !hasWildcard(fact) && ((isPlain(fact) && fact.kind !== "boolean") || at.accepts(fact)),
    );
}

/** What else a value is than the variable or location `own`. */
export function aliasOf(at: Viewpoint, term: Term, own: Expr): Expr | undefined {
  const { reifier } = at.context;
  const bare = (each: Expr): Expr => (each.kind === "old" || each.kind === "unfolding" ? bare(each.body) : each);
  const differs = (expr: Expr): boolean => reifier.print(expr) !== reifier.print(own);
  return reifier.reifyAs(term, (expr) => {
    // `old(x.f)` as the value of `x.f` is worth showing, but `old[here](x.f)` only says that nothing has happened since.
    const atStart = expr.kind === "old" && expr.label === undefined && expr.body.kind !== "unfolding";
    return differs(expr) && (atStart || differs(bare(expr))) && at.means(expr, term);
  });
}

function weakened(context: StateContext, term: Term): Expr | undefined {
  const { reifier, names, history } = context;
  if (term.kind === "forall") return reifier.quantifier(term, (body) => weakened(context, body));
  const parts =
    isOperation(term, "and") || isOperation(term, "or") ? term.args.map((each) => weakened(context, each)) : undefined;
  if (parts && isOperation(term, "and"))
    return parts.filter((each) => each).reduce((a, b) => (a ? reifier.binary("and", a, b) : b), undefined);
  if (parts) return parts.every((each) => each) ? reifier.disjunction(term, parts[parts.length - 1], history.now) : undefined;
  const comparison = isOperation(term, "not") ? term.args[0] : term;
  if (comparison.args.some((each) => each.sort === Real && !isPlainAmount(each))) return undefined;
  // After `done := n > 0`, the variable's own line says that it is true. What that means is the news.
  const isNamed = names.variable(term) ?? names.variable(comparison);
  const meaning = isNamed && comparison.kind === "operation" ? reifier.structure(term, history.now) : undefined;
  const expr = meaning ?? reifier.expression(term, history.now);
  const isTrivial =
    expr?.kind === "binary" &&
    ["eq", "le", "ge"].includes(expr.operator) &&
    reifier.print(expr.left) === reifier.print(expr.right);
  return isTrivial ? undefined : expr;
}

function isPlainAmount(term: Term): boolean {
  return (
    !isOperation(term, "ite") &&
    !(term.kind === "application" && term.symbol.positive) &&
    term.args.every((each) => each.sort !== Real || isPlainAmount(each))
  );
}
