// Integer expressions in a normal form: sums of products of atoms, which are whatever is not itself a sum or a product.
import { add, integer, mul, sub, UNPLACED } from "../../trees/build";
import type { Expr } from "../../core/expressions";
import { shapeOf } from "../../trees/shapes";
import { INT } from "../../core/types";

/** A larger constant is an atom, since a sample run may put a small number in its place. */
export const LARGEST_PLAIN = 24;

export interface Monomial {
  readonly coefficient: number;
  readonly factors: readonly Expr[];
}

export class Polynomial {
  readonly monomials: readonly Monomial[];

  constructor(parts: readonly Monomial[]) {
    const merged = new Map<string, Monomial>();
    for (const { coefficient, factors } of parts) {
      const key = factors.map(shapeOf).sort().join("*");
      const known = merged.get(key);
      merged.set(key, { factors: known?.factors ?? factors, coefficient: coefficient + (known?.coefficient ?? 0) });
    }
    this.monomials = [...merged.values()].filter(({ coefficient }) => coefficient !== 0);
  }

  static of(expr: Expr | number): Polynomial {
    if (typeof expr === "number") return new Polynomial([{ coefficient: expr, factors: [] }]);
    if (expr.kind === "integer" && expr.value <= LARGEST_PLAIN && expr.value >= -LARGEST_PLAIN)
      return Polynomial.of(Number(expr.value));
    if (expr.kind === "unary") return Polynomial.of(expr.operand).times(expr.operator === "cast" ? 1 : -1);
    if (expr.kind === "binary" && expr.operator === "add") return Polynomial.of(expr.left).plus(expr.right);
    if (expr.kind === "binary" && expr.operator === "sub") return Polynomial.of(expr.left).minus(expr.right);
    if (expr.kind === "binary" && expr.operator === "mul") return Polynomial.of(expr.left).times(expr.right);
    return new Polynomial([{ coefficient: 1, factors: [expr] }]);
  }

  plus(other: Operand): Polynomial {
    return new Polynomial([...this.monomials, ...lift(other).monomials]);
  }

  minus(other: Operand): Polynomial {
    return this.plus(lift(other).times(-1));
  }

  times(other: Operand): Polynomial {
    const { monomials } = lift(other);
    return new Polynomial(
      this.monomials.flatMap((a) =>
        monomials.map((b) => ({ coefficient: a.coefficient * b.coefficient, factors: [...a.factors, ...b.factors] })),
      ),
    );
  }

  get atoms(): Expr[] {
    return this.monomials.flatMap(({ factors }) => factors);
  }

  get constant(): number | undefined {
    return this.atoms.length > 0 ? undefined : (this.monomials.at(0)?.coefficient ?? 0);
  }

  /** Writes it as `slope * atom + rest`, where the atom is no factor in the rest. */
  linearIn(atom: Expr): { readonly slope: number; readonly rest: Polynomial } | undefined {
    const has = ({ factors }: Monomial): boolean => factors.some((each) => shapeOf(each) === shapeOf(atom));
    const own = this.monomials.filter(has);
    if (own.some(({ factors }) => factors.length > 1)) return undefined;
    return { slope: own.at(0)?.coefficient ?? 0, rest: new Polynomial(this.monomials.filter((each) => !has(each))) };
  }

  /** As people write it: high degrees first, but starting with something positive. */
  get expr(): Expr {
    const sorted = this.monomials.toSorted((a, b) => b.factors.length - a.factors.length);
    const lead = sorted.find(({ coefficient }) => coefficient > 0) ?? sorted.at(0);
    if (!lead) return integer(0);
    const magnitude = ({ coefficient, factors }: Monomial): Expr =>
      [...(Math.abs(coefficient) === 1 && factors.length > 0 ? [] : [integer(Math.abs(coefficient))]), ...factors].reduce(mul);
    const first: Expr =
      lead.coefficient > 0
        ? magnitude(lead)
        : { kind: "unary", type: INT, span: UNPLACED, operator: "negate", operand: magnitude(lead) };
    return sorted
      .filter((each) => each !== lead)
      .reduce((sum, each) => (each.coefficient > 0 ? add : sub)(sum, magnitude(each)), first);
  }
}

type Operand = Polynomial | Expr | number;

function lift(operand: Operand): Polynomial {
  return operand instanceof Polynomial ? operand : Polynomial.of(operand);
}

export function shifted(expr: Expr, by: number): Expr {
  return Polynomial.of(expr).plus(by).expr;
}
