// Builds the axioms that Krait writes itself. They all carry the span of the declaration that they come from.
import type { BinaryOperator, Expr, Variable, VariableUse } from "../../../core/expressions";
import type { Axiom, Domain } from "../../../core/program";
import type { Span } from "../../../core/span";
import { BOOL, INT, type Type } from "../../../core/types";

export type Bound = Variable & VariableUse;

export class Formulas {
  constructor(private readonly span: Span) {}

  variable(name: string, type: Type): Bound {
    return { kind: "variable", name, type, span: this.span };
  }

  integer(value: number): Expr {
    return { kind: "integer", value: BigInt(value), type: INT, span: this.span };
  }

  relate(left: Expr, operator: BinaryOperator, right: Expr): Expr {
    return { kind: "binary", operator, left, right, type: BOOL, span: this.span };
  }

  all(parts: readonly Expr[]): Expr {
    if (parts.length === 0) return { kind: "boolean", value: true, type: BOOL, span: this.span };
    const middle = parts.length >> 1;
    return middle === 0 ? parts[0] : this.relate(this.all(parts.slice(0, middle)), "and", this.all(parts.slice(middle)));
  }

  apply(domain: string, name: string, typeArgs: readonly Type[], args: readonly Expr[], type: Type): Expr {
    return { kind: "domainApplication", domain, name, typeArgs, args, type, span: this.span };
  }

  axiom(bound: readonly Bound[], triggers: readonly (readonly Expr[])[], body: Expr): Axiom {
    const { span } = this;
    if (bound.length === 0) return { kind: "axiom", body, span };
    const variables = bound.map(({ name, type }) => ({ name, type, span }));
    return {
      kind: "axiom",
      body: { kind: "quantifier", quantifier: "forall", variables, triggers, body, type: BOOL, span },
      span,
    };
  }

  /** `related(a, b) && related(b, c) ==> related(a, c)`, for values of the three types. */
  transitivity(types: readonly [Type, Type, Type], related: (first: Expr, second: Expr) => Expr): Axiom {
    const [a, b, c] = types.map((type, i) => this.variable("abc"[i], type));
    const steps = [related(a, b), related(b, c)];
    return this.axiom([a, b, c], [steps], this.relate(this.all(steps), "implies", related(a, c)));
  }

  /** A domain that only states axioms. */
  theory(name: string, typeParameters: readonly string[], axioms: readonly Axiom[]): Domain {
    return { kind: "domain", name, nameSpan: this.span, span: this.span, typeParameters, functions: [], axioms };
  }
}
