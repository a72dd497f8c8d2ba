// Small rearrangements of formulas.
import { all, forall, given, not, rebuild, use, variable } from "../../trees/build";
import type { Binary, Expr, Quantifier, Variable } from "../../core/expressions";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { freeNames, shapeOf } from "../../trees/shapes";
import { allExpressions, conjuncts } from "../../core/traversal";
import { Polynomial } from "./polynomial";

export function distinct(exprs: readonly Expr[]): Expr[] {
  const seen = new Set<string>();
  return exprs.filter((each) => !seen.has(shapeOf(each)) && seen.add(shapeOf(each)));
}

export function mentions(expr: Expr, names: ReadonlySet<string>): boolean {
  return [...freeNames(expr)].some((each) => names.has(each));
}

export function put(expr: Expr, name: string, value: Expr): Expr {
  return freeNames(expr).has(name) ? replaceVariables(expr, new Map([[name, value]])) : expr;
}

/** Without the checks that a front end has wrapped around its parts, and with mathematical arithmetic. */
export function bare(root: Expr): Expr {
  return rewrite(root, (expr) => {
    if (expr.kind === "asserting") return bare(expr.body);
    const test = testIn(expr);
    if (test) return test;
    if (!("machine" in expr) || !expr.machine) return undefined;
    return bare(expr.kind === "unary" && expr.operator === "cast" ? expr.operand : { ...expr, machine: undefined });
  });
}

/** `p` for `(p ? 1 : 0) != 0`, which is how C passes a truth. */
function testIn(expr: Expr): Expr | undefined {
  if (!isComparison(expr) || !["eq", "ne"].includes(expr.operator) || expr.right.kind !== "integer") return undefined;
  const [choice, { value }] = [bare(expr.left), expr.right];
  if (choice.kind !== "conditional" || choice.then.kind !== "integer" || choice.otherwise.kind !== "integer") return undefined;
  const [then, otherwise] = [choice.then, choice.otherwise].map((each) => (each.value === value) === (expr.operator === "eq"));
  return then === otherwise ? undefined : then ? choice.condition : not(choice.condition);
}

export function isDivision(expr: Expr): expr is Binary {
  return expr.kind === "binary" && ["div", "mod", "quotient", "remainder"].includes(expr.operator);
}

/** Whether its value depends on the current heap. */
export function readsHeap(expr: Expr, functions: ReadonlySet<string>): boolean {
  const now = rewrite(expr, (each) => (each.kind === "old" ? all([]) : undefined));
  return allExpressions([now]).some((each) => each.kind === "field" || (each.kind === "application" && functions.has(each.name)));
}

/** The conjuncts, also those of a negated disjunction. */
export function factsOf(expr: Expr): Expr[] {
  return conjuncts({ ...expr, reason: undefined }).flatMap((each) => {
    if (each.kind === "binary" && each.operator === "and") return factsOf(each);
    if (each.kind !== "unary") return [each];
    const { operand } = each;
    if (operand.kind === "binary" && operand.operator === "or")
      return [operand.left, operand.right].flatMap((part) => factsOf(not(part)));
    return operand.kind === "unary" ? factsOf(operand.operand) : [not(operand)];
  });
}

export function isComparison(expr: Expr): expr is Binary {
  return expr.kind === "binary" && ["eq", "ne", "lt", "le", "gt", "ge"].includes(expr.operator) && expr.left.type.kind === "int";
}

/** Reads a fact as `atom < limit` (`upper`), as `limit <= atom` (`lower`), or as `atom != limit`. */
export function limitOn(
  fact: Expr,
  atom: Expr,
): { readonly side: "upper" | "lower" | "apart"; readonly limit: Expr } | undefined {
  if (!isComparison(fact) || fact.operator === "eq") return undefined;
  const form = Polynomial.of(fact.left).minus(fact.right).linearIn(atom);
  if (!form || Math.abs(form.slope) !== 1) return undefined;
  const value = form.rest.times(-form.slope);
  if (fact.operator === "ne") return { side: "apart", limit: value.expr };
  const upper = (fact.operator === "lt" || fact.operator === "le") === (form.slope === 1);
  const strict = fact.operator === "lt" || fact.operator === "gt";
  return { side: upper ? "upper" : "lower", limit: value.plus(upper === strict ? 0 : 1).expr };
}

/** The facts that say which values of its variables a quantifier is about, and the rest of its body. */
export function rangeOf({ quantifier, body }: Quantifier): { readonly guards: Expr[]; readonly claim: Expr } {
  if (quantifier === "exists") {
    const facts = factsOf(body);
    const count = facts.findIndex((each, place) => !isComparison(each) || place === facts.length - 1);
    return { guards: facts.slice(0, count), claim: all(facts.slice(count)) };
  }
  const guards: Expr[] = [];
  let claim = body;
  for (; claim.kind === "binary" && claim.operator === "implies"; claim = claim.right) guards.push(...factsOf(claim.left));
  return { guards, claim };
}

function sameFact(a: Expr, b: Expr): boolean {
  /** What is at least zero if the inequality holds. */
  const slack = (fact: Expr): Polynomial | undefined => {
    if (!isComparison(fact) || fact.operator === "eq" || fact.operator === "ne") return undefined;
    const gap = Polynomial.of(fact.right)
      .minus(fact.left)
      .times(fact.operator.startsWith("l") ? 1 : -1);
    return gap.minus(fact.operator.endsWith("t") ? 1 : 0);
  };
  const [first, second] = [slack(a), slack(b)];
  return first !== undefined && second !== undefined && first.minus(second).constant === 0;
}

/** Changes the guards of each quantifier. */
export function withGuards(root: Expr, change: (guards: readonly Expr[], variables: readonly Variable[]) => Expr[]): Expr {
  return rebuild(root, (expr) => {
    if (expr.kind !== "quantifier") return expr;
    const { guards, claim } = rangeOf(expr);
    const changed = change(guards, expr.variables);
    // A front end may have put an index's range into the claim, where a guard now says the same.
    const rest = conjuncts(claim).filter((each) => !changed.some((guard) => sameFact(guard, each)));
    const left = rest.length > 0 ? all(rest) : claim;
    return { ...expr, body: expr.quantifier === "forall" ? given(changed, left) : all([...changed, left]) };
  });
}

/** The formula for all values of a variable within a range, which gets a new name. */
export function forEach(name: string, renamed: string, range: (index: Expr) => Expr[], formula: Expr): Expr {
  const index = variable(renamed);
  const body = put(formula, name, use(index));
  if (body.kind !== "quantifier" || body.quantifier !== "forall" || body.triggers.length > 0)
    return forall([index], given(range(use(index)), body));
  const { guards, claim } = rangeOf(body);
  return forall([index, ...body.variables], given([...range(use(index)), ...guards], claim));
}

/** Changes what stands below the quantifiers and premises. */
export function withClaim(formula: Expr, change: (claim: Expr) => Expr): Expr {
  if (formula.kind === "quantifier") return { ...formula, body: withClaim(formula.body, change) };
  return formula.kind === "binary" && formula.operator === "implies"
    ? { ...formula, right: withClaim(formula.right, change) }
    : change(formula);
}
