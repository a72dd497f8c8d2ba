// Operations on the bits of integers in two's complement. With a constant operand they are exact; otherwise the laws are not complete.
import { Int, type Term } from "../term";
import { Signature } from "./signature";

const WIDEST = 64;
const COUNTS = Array.from({ length: WIDEST + 1 }, (_, count) => BigInt(count));

const constantOf = (term: Term): bigint | undefined => (term.kind === "number" ? term.value.numerator : undefined);
const countOf = (term: Term): bigint | undefined => COUNTS.find((each) => each === constantOf(term));

export class Bits extends Signature {
  readonly symbols = {
    bitAnd: this.declare("bitAnd", [Int, Int], Int),
    bitOr: this.declare("bitOr", [Int, Int], Int),
    bitXor: this.declare("bitXor", [Int, Int], Int),
    shiftLeft: this.declare("shiftLeft", [Int, Int], Int),
    shiftRight: this.declare("shiftRight", [Int, Int], Int),
  };

  bitAnd(a: Term, b: Term): Term {
    return this.masked(a, b) ?? this.masked(b, a) ?? this.symbols.bitAnd(a, b);
  }

  /** A sum counts the common bits twice. */
  bitOr(a: Term, b: Term): Term {
    const common = this.masked(a, b) ?? this.masked(b, a);
    return common ? this.t.sub(this.t.add(a, b), common) : this.symbols.bitOr(a, b);
  }

  bitXor(a: Term, b: Term): Term {
    const { t } = this;
    const common = this.masked(a, b) ?? this.masked(b, a);
    return common ? t.sub(t.add(a, b), t.mul(t.int(2), common)) : this.symbols.bitXor(a, b);
  }

  shiftLeft(a: Term, by: Term): Term {
    const count = countOf(by);
    return count === undefined ? this.symbols.shiftLeft(a, by) : count === 0n ? a : this.t.mul(a, this.t.int(1n << count));
  }

  shiftRight(a: Term, by: Term): Term {
    const count = countOf(by);
    if (count === undefined) return this.symbols.shiftRight(a, by);
    return count === 0n ? a : this.t.euclidean("div", a, this.t.int(1n << count));
  }

  /** If the mask is a constant: the sum of the fields that its runs of ones cut out. */
  private masked(a: Term, maskTerm: Term): Term | undefined {
    const { t } = this;
    const [value, mask] = [constantOf(a), constantOf(maskTerm)];
    if (mask === undefined || mask >= 1n << BigInt(WIDEST) || mask < -(1n << BigInt(WIDEST))) return undefined;
    if (value !== undefined) return t.int(value & mask);
    if (mask < 0n) return t.sub(a, this.bitAnd(a, t.int(~mask)));
    const digits = mask.toString(2);
    const fields = [...digits.matchAll(/1+/g)].map(({ 0: { length }, index }) => {
      const low = t.int(digits.length - index - length);
      return this.shiftLeft(t.euclidean("mod", this.shiftRight(a, low), t.int(1n << BigInt(length))), low);
    });
    return fields.reduce((sum, each) => t.add(sum, each), t.int(0));
  }

  protected laws(): void {
    const { t, axioms } = this;
    const { bitAnd: and, bitOr: or, bitXor: xor, shiftLeft: left, shiftRight: right } = this.symbols;
    const [zero, one, two] = [0, 1, 2].map((each) => t.int(each));
    const natural = (x: Term): Term => t.le(zero, x);
    const between = (low: Term, x: Term, high: Term): Term => t.and(t.le(low, x), t.le(x, high));
    const cases = (k: Term, then: (count: Term) => Term): Term =>
      t.all(COUNTS.map((each) => t.implies(t.eq(k, t.int(each)), then(t.int(each)))));
    axioms.law([Int, Int], (x, y) => [
      [and(x, y)],
      t.and(
        t.ite(natural(x), between(zero, and(x, y), x), t.and(t.lt(t.add(x, y), and(x, y)), t.le(and(x, y), y))),
        t.implies(t.eq(t.add(x, y), t.int(-1)), t.eq(and(x, y), zero)),
        t.implies(t.eq(x, y), t.eq(and(x, y), x)),
      ),
    ]);
    axioms.law([Int, Int], (x, y) => [[or(x, y)], t.eq(or(x, y), t.sub(t.add(x, y), and(x, y)))]);
    axioms.law([Int, Int], (x, y) => [[xor(x, y)], t.eq(xor(x, y), t.sub(t.add(x, y), t.mul(two, and(x, y))))]);
    axioms.law([Int, Int], (x, y) => [[and(and(x, y), y)], t.eq(and(and(x, y), y), and(x, y))]);
    for (const each of [and, or, xor]) axioms.law([Int, Int], (x, y) => [[each(x, y)], t.eq(each(x, y), each(y, x))]);
    axioms.law([Int, Int], (x, y) => [[and(or(x, y), y)], t.eq(and(or(x, y), y), y)]);
    axioms.law([Int, Int], (x, y) => [[and(xor(x, y), y)], t.eq(and(xor(x, y), y), t.sub(y, and(x, y)))]);
    // A power of two has one bit.
    axioms.law([Int, Int, Int], (x, y, k) => [
      [[and(x, y), left(one, k)]],
      t.implies(t.and(natural(k), t.eq(y, left(one, k))), t.or(t.eq(and(x, y), zero), t.eq(and(x, y), y))),
    ]);
    axioms.law([Int, Int], (x, k) => [
      [left(x, k)],
      t.implies(
        natural(k),
        t.and(
          t.lt(k, left(one, k)),
          cases(k, (count) => t.eq(left(x, k), this.shiftLeft(x, count))),
        ),
      ),
    ]);
    axioms.law([Int, Int], (x, k) => [
      [right(x, k)],
      t.implies(natural(k), t.ite(natural(x), between(zero, right(x, k), x), between(x, right(x, k), t.int(-1)))),
    ]);
    axioms.addToReserve(right.symbol, () =>
      axioms.quantified([Int, Int], (x, k) => [[right(x, k)], cases(k, (count) => t.eq(right(x, k), this.shiftRight(x, count)))]),
    );
    // `x | y` has no more bits than its operands, and a mask of low bits gives a remainder.
    axioms.addToReserve(and.symbol, () =>
      axioms.quantified([Int, Int], (x, y) => [
        [and(x, y)],
        t.all(
          COUNTS.map((count) => {
            const [ones, bit] = [t.int((1n << count) - 1n), t.int(1n << count)];
            const fit = t.implies(
              t.and(between(zero, x, ones), between(zero, y, ones)),
              t.le(t.add(x, y), t.add(ones, and(x, y))),
            );
            return t.and(fit, t.implies(t.eq(y, ones), t.eq(and(x, y), t.euclidean("mod", x, bit))));
          }),
        ),
      ]),
    );
  }
}
