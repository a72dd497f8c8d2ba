// The parts of the domains that Krait writes itself. Each carries the span of the declaration that it comes from.
import { and, forall, implies, placed, truth, use, variable } from "../../../trees/build";
import type { Expr, VariableUse } from "../../../core/expressions";
import { encoding } from "../../../core/origin";
import type { Axiom, Domain } from "../../../core/program";
import type { Span } from "../../../core/span";
import type { Type } from "../../../core/types";

export const bound = (name: string, type: Type): VariableUse => use(variable(name, type));

export function axiom(span: Span, uses: readonly VariableUse[], triggers: readonly (readonly Expr[])[], body: Expr): Axiom {
  const variables = uses.map(({ name, type, origin }) => ({ name, type, span, ...(origin && { origin }) }));
  return { kind: "axiom", span, body: placed(forall(variables, body, ...triggers), span) };
}

/** A conjunction that stays shallow, however many constructors there are. */
export function balanced(parts: readonly Expr[]): Expr {
  const middle = parts.length >> 1;
  return middle === 0 ? (parts.at(0) ?? truth(true)) : and(balanced(parts.slice(0, middle)), balanced(parts.slice(middle)));
}

/** `related(a, b) && related(b, c) ==> related(a, c)`, for values of the three types. */
export function transitivity(span: Span, types: readonly Type[], related: (first: Expr, second: Expr) => Expr): Axiom {
  const [a, b, c] = types.map((type, i) => bound("abc"[i], type));
  const steps = [related(a, b), related(b, c)];
  return axiom(span, [a, b, c], [steps], implies(balanced(steps), related(a, c)));
}

/** A domain that only states axioms. */
export function theory(span: Span, name: string, typeParameters: readonly string[], axioms: readonly Axiom[]): Domain {
  return { kind: "domain", name, nameSpan: span, span, origin: encoding(), typeParameters, functions: [], axioms };
}
