// Simplifying constructors for arithmetic. Sums of reals have a normal form, so that permission amounts cancel with no solver.
// Integer terms keep the shape that the user wrote, on which triggers depend.
import { Rational } from "../core/rational";
import { Connectives } from "./connectives";
import { Bool, Int, isOperation, Real, Ref, type Term } from "./term";

/** A constant, plus atoms with their coefficients. */
export interface Linear {
  constant: Rational;
  readonly atoms: Map<Term, Rational>;
}

const MINUS_ONE = Rational.ONE.negated();

export class Terms extends Connectives {
  readonly zero = this.real(Rational.ZERO);
  readonly one = this.real(Rational.ONE);
  readonly null = this.apply(this.symbol("null", [], Ref));

  int(value: bigint | number): Term {
    return this.number(Rational.of(BigInt(value)), Int);
  }

  real(value: Rational): Term {
    return this.number(value, Real);
  }

  toReal(term: Term): Term {
    if (term.sort === Real) return term;
    return term.kind === "number" ? this.real(term.value) : this.operation("to_real", Real, [term]);
  }

  add(a: Term, b: Term): Term {
    if (a.sort === Real) return this.sum([a, b]);
    if (a.kind === "number" && b.kind === "number") return this.number(a.value.plus(b.value), Int);
    if (isOperation(a, "-") && a.args[1] === b) return a.args[0];
    if (isOperation(b, "-") && b.args[1] === a) return b.args[0];
    return isZero(a) ? b : isZero(b) ? a : this.operation("+", Int, [a, b]);
  }

  sub(a: Term, b: Term): Term {
    if (a.sort === Real) return this.fromLinear(this.linear(b, MINUS_ONE, this.linear(a)));
    if (a.kind === "number" && b.kind === "number") return this.number(a.value.minus(b.value), Int);
    if (isOperation(a, "+") && a.args[1] === b) return a.args[0];
    if (isOperation(b, "-") && b.args[0] === a) return b.args[1];
    return isZero(b) ? a : this.operation("-", Int, [a, b]);
  }

  negate(term: Term): Term {
    return this.sub(this.number(Rational.ZERO, term.sort), term);
  }

  /** Of reals. */
  sum(terms: readonly Term[]): Term {
    const total = this.linear(this.zero);
    for (const term of terms) this.linear(term, Rational.ONE, total);
    return this.fromLinear(total);
  }

  mul(a: Term, b: Term): Term {
    if (a.kind === "number" && b.kind === "number") return this.number(a.value.times(b.value), a.sort);
    if (a.sort !== Real) return this.operation("*", Int, [a, b]);
    if (a.kind === "number") return this.fromLinear(this.linear(b, a.value));
    if (b.kind === "number") return this.mul(b, a);
    const choice = [a, b].find(isChoiceOfNumbers);
    if (!choice) return this.operation("*", Real, a.id < b.id ? [a, b] : [b, a]);
    const other = choice === a ? b : a;
    return this.ite(choice.args[0], this.mul(choice.args[1], other), this.mul(choice.args[2], other));
  }

  /** Of reals. */
  divide(a: Term, b: Term): Term {
    if (b.kind === "number" && !isZero(b)) return this.mul(this.real(Rational.ONE.dividedBy(b.value)), a);
    return this.operation("/", Real, [a, b]);
  }

  euclidean(operator: "div" | "mod", a: Term, b: Term): Term {
    if (a.kind !== "number" || b.kind !== "number" || b.value.sign <= 0) return this.operation(operator, Int, [a, b]);
    const [x, y] = [a.value.numerator, b.value.numerator];
    const rest = ((x % y) + y) % y;
    return this.int(operator === "div" ? (x - rest) / y : rest);
  }

  /** Rounds towards zero, which for a dividend that is not negative is what Euclidean division does. */
  truncated(operator: "div" | "mod", a: Term, b: Term): Term {
    return this.ite(
      this.le(this.int(0), a),
      this.euclidean(operator, a, b),
      this.negate(this.euclidean(operator, this.negate(a), b)),
    );
  }

  lt(a: Term, b: Term): Term {
    return this.not(this.le(b, a));
  }

  le(a: Term, b: Term): Term {
    if (a === b) return this.true;
    if (a.kind === "number" && b.kind === "number") return this.boolean(a.value.compare(b.value) <= 0);
    if (a.sort !== Real) return this.operation("<=", Bool, [a, b]);
    const gap = this.sub(b, a);
    if (evidentSign(gap) >= 0) return this.true;
    if (evidentSign(this.negate(gap)) > 0) return this.false;
    if (isGuarded(a) && b.kind === "number") return this.ite(a.args[0], this.le(a.args[1], b), this.le(a.args[2], b));
    if (isGuarded(b) && a.kind === "number") return this.ite(b.args[0], this.le(a, b.args[1]), this.le(a, b.args[2]));
    if (isChoiceOfNumbers(gap)) return this.le(this.zero, gap);
    return this.operation("<=", Bool, [a, b]);
  }

  positive(amount: Term): Term {
    return this.lt(this.zero, amount);
  }

  /** The amount where the condition holds, and else none. */
  when(condition: Term, amount: Term): Term {
    return this.ite(condition, amount, this.zero);
  }

  min(a: Term, b: Term): Term {
    return this.ite(this.le(a, b), a, b);
  }

  max(a: Term, b: Term): Term {
    return this.ite(this.le(a, b), b, a);
  }

  /** Adds `factor` times a real term to `total`. */
  linear(term: Term, factor = Rational.ONE, total: Linear = { constant: Rational.ZERO, atoms: new Map() }): Linear {
    if (term.kind === "number") total.constant = total.constant.plus(term.value.times(factor));
    else if (isOperation(term, "+")) for (const each of term.args) this.linear(each, factor, total);
    else if (isOperation(term, "*") && term.args[0].kind === "number")
      this.linear(term.args[1], factor.times(term.args[0].value), total);
    else total.atoms.set(term, (total.atoms.get(term) ?? Rational.ZERO).plus(factor));
    return total;
  }

  private fromLinear({ constant, atoms }: Linear): Term {
    const parts: Term[] = [];
    const choices = new Map<Term, readonly [Rational, Rational]>();
    for (const [atom, factor] of [...atoms].sort(([a], [b]) => a.id - b.id)) {
      if (factor.sign === 0) continue;
      const [condition, then, otherwise] = atom.args;
      if (isOperation(atom, "ite") && then.kind === "number" && otherwise.kind === "number") {
        const [a, b] = choices.get(condition) ?? [Rational.ZERO, Rational.ZERO];
        choices.set(condition, [a.plus(then.value.times(factor)), b.plus(otherwise.value.times(factor))]);
      } else {
        parts.push(factor.compare(Rational.ONE) === 0 ? atom : this.operation("*", Real, [this.real(factor), atom]));
      }
    }
    let rest = constant;
    for (const [condition, [a, b]] of choices) {
      const shift = choices.size === 1 && parts.length === 0 ? rest : Rational.ZERO;
      rest = rest.minus(shift);
      if (a.compare(b) === 0) rest = rest.plus(a).plus(shift);
      else parts.push(this.ite(condition, this.real(a.plus(shift)), this.real(b.plus(shift))));
    }
    if (rest.sign !== 0 || parts.length === 0) parts.unshift(this.real(rest));
    return parts.length === 1 ? parts[0] : this.operation("+", Real, parts);
  }
}

function isZero(term: Term): boolean {
  return term.kind === "number" && term.value.sign === 0;
}

function isChoiceOfNumbers(term: Term): boolean {
  return isOperation(term, "ite") && term.args[1].kind === "number" && term.args[2].kind === "number";
}

function isGuarded(term: Term): boolean {
  return isOperation(term, "ite") && (term.args[1].kind === "number" || term.args[2].kind === "number");
}

/** 1 if the shape of a real term shows that it is positive, 0 if that it is not negative, else -1. */
function evidentSign(term: Term, depth = 6): number {
  if (term.kind === "number") return term.value.sign;
  if (term.kind === "application") return term.symbol.positive ? 1 : -1;
  if (term.kind !== "operation" || depth === 0) return -1;
  const signs = (terms: readonly Term[]): number[] => terms.map((each) => evidentSign(each, depth - 1));
  if (term.operator === "ite") return Math.min(...signs(term.args.slice(1)));
  if (term.operator === "*") return Math.min(...signs(term.args));
  if (term.operator !== "+") return -1;
  const parts = signs(term.args);
  return parts.includes(-1) ? -1 : Math.max(...parts);
}
