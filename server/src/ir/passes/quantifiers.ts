// Brings quantifiers into the form that gives the solver the best chance to instantiate them. Both steps are equivalences.
import { leadingQuantifiers } from "../assertions";
import { binary, provided, unchecked, use } from "../build";
import { printExpression } from "../print";
import { allExpressions, allStatements, boundBy, children, mapChildren, mapRoutine, mentions, rewrite } from "../traversal";
import type { Expr, Quantifier, Routine, Variable } from "../tree";

/** The argument of a cut means their variables as they are written, so these must stay. */
export function openedByCuts(routine: Routine): ReadonlySet<Expr> {
  return new Set(
    allStatements(routine.body ?? []).flatMap((each) => (each.kind === "cut" ? leadingQuantifiers(each.assertion) : [])),
  );
}

export function lowerQuantifiers(routine: Routine): Routine {
  const opened = openedByCuts(routine);
  const visit = (expr: Expr): Expr => {
    const whole = mapChildren(expr, visit);
    return whole.kind !== "quantifier" ? whole : opened.has(expr) ? merged(whole) : tidied(whole);
  };
  return mapRoutine(routine, visit);
}

export function tidied(quantifier: Quantifier): Quantifier {
  const whole = merged(quantifier);
  return whole.triggers.length > 0 ? whole : whole.variables.reduce(shifted, whole);
}

/** (∀i; A; (∀j; B; C)) is (∀i, j; A && B; C), so that one trigger can speak of both variables. */
function merged(outer: Quantifier): Quantifier {
  const { body } = outer;
  const [condition, inner] = body.kind === "binary" && body.operator === "implies" ? [body.left, body.right] : [undefined, body];
  if (outer.quantifier !== "forall" || inner.kind !== "quantifier" || inner.quantifier !== "forall" || outer.triggers.length > 0)
    return outer;
  const covers = (trigger: readonly Expr[]) => outer.variables.every((each) => trigger.some((term) => mentions(term, [each])));
  if (!inner.triggers.every(covers)) return outer;
  return {
    ...outer,
    variables: [...outer.variables, ...inner.variables],
    triggers: inner.triggers,
    body: condition ? provided(condition, inner.body) : inner.body,
  };
}

/** If k occurs only in arithmetic, as in a[k + c], then k + c becomes the variable: no trigger can match a sum. */
function shifted(quantifier: Quantifier, variable: Variable): Quantifier {
  const isVariable = (expr: Expr) => expr.kind === "variable" && expr.name === variable.name;
  const all = allExpressions([unchecked(quantifier.body)]);
  const operands = all.flatMap(matchedOperands);
  if (variable.type.kind !== "int" || operands.some(isVariable)) return quantifier;
  const bound = [...quantifier.variables, ...all.flatMap(boundBy)];
  const offsetIn = (expr: Expr): { readonly operator: "add" | "sub"; readonly offset: Expr } | undefined => {
    if (expr.kind !== "binary" || (expr.operator !== "add" && expr.operator !== "sub")) return undefined;
    const offset = isVariable(expr.left) ? expr.right : expr.operator === "add" && isVariable(expr.right) ? expr.left : undefined;
    return offset && isConstant(offset, bound) ? { operator: expr.operator, offset } : undefined;
  };
  const shift = operands.map(offsetIn).find((each) => each !== undefined);
  if (!shift) return quantifier;
  const original = binary(shift.operator === "add" ? "sub" : "add", use(variable), shift.offset);
  const body = rewrite(quantifier.body, (expr) => {
    const other = offsetIn(expr);
    const isShift = other?.operator === shift.operator && printExpression(other.offset) === printExpression(shift.offset);
    return isShift ? use(variable, expr.span) : isVariable(expr) ? { ...original, span: expr.span } : undefined;
  });
  return { ...quantifier, body };
}

/** The operands of a term that a trigger can match. */
export function matchedOperands(expr: Expr): readonly Expr[] {
  if (expr.kind === "collection") return expr.operator === "index" || expr.operator === "contains" ? expr.args : [];
  if (expr.kind === "sum") return expr.range ?? [];
  return expr.kind === "application" || expr.kind === "builtin" || expr.kind === "predicate" ? children(expr) : [];
}

/** Defined everywhere, and the same in every state, so that it may move. */
function isConstant(expr: Expr, bound: readonly Variable[]): boolean {
  const isTotal = (each: Expr) =>
    each.kind === "integer" ||
    each.kind === "variable" ||
    (each.kind === "binary" && ["add", "sub"].includes(each.operator)) ||
    (each.kind === "collection" && each.operator === "size");
  return allExpressions([expr]).every(isTotal) && !mentions(expr, bound);
}
