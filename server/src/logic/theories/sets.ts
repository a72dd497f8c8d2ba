// Finite sets and multisets.
import { Bool, Int, type Sort, type Term } from "../term";
import { Collection, type Operation, type TheoryContext } from "./signature";

/** What sets and multisets have in common. `contains` gives a Boolean for the one and a count for the other. */
export abstract class Unordered extends Collection {
  readonly size = this.declare("size", [this.sort], Int);
  /** Equal to `size`. The laws speak of this one, so that only the sizes which a program names are compared in pairs. */
  protected readonly card = this.declare("card", [this.sort], Int);
  readonly union = this.declare("union", [this.sort, this.sort], this.sort);
  readonly intersection = this.declare("intersection", [this.sort, this.sort], this.sort);
  readonly difference = this.declare("difference", [this.sort, this.sort], this.sort);
  readonly subset = this.declare("subset", [this.sort, this.sort], Bool);
  readonly add: Operation;
  readonly contains: Operation;
  private readonly some: Operation;

  constructor(
    context: TheoryContext,
    sort: Sort,
    readonly element: Sort,
    occurrence: Sort,
  ) {
    super(context, sort);
    this.add = this.declare("add", [sort, element], sort);
    this.contains = this.declare("in", [sort, element], occurrence);
    this.some = this.declare("some", [sort], element);
    context.extensional(this.contains.symbol, [1]);
  }

  /** That `x` occurs in `s` at all. */
  abstract has(s: Term, x: Term): Term;

  /** That `x` occurs in `b` at least as often as in `a`. */
  protected abstract covered(a: Term, b: Term, x: Term): Term;

  /** The sizes of the `overlapping` operations depend on how much their operands have in common. */
  protected commonLaws(overlapping: readonly Operation[]): void {
    const { t, axioms, sort: S, element: E, size, card, contains, empty, subset, difference, intersection } = this;
    const zero = t.int(0);
    // Skolem functions: two elements that the first operand has and the second lacks, and one at which they differ.
    const [outside, another, witness] = ["outside", "another", "differ"].map((name) => this.declare(name, [S, S], E));
    axioms.law([S], (s) => [[size(s)], t.eq(size(s), card(s))]);
    axioms.law([E], (x) => [[contains(empty, x)], t.not(this.has(empty, x))]);
    axioms.law([S], (s) => [[card(s)], t.and(t.le(zero, card(s)), t.eq(t.eq(card(s), zero), t.eq(s, empty)))]);
    this.extensionality((a, b) => t.ne(contains(a, witness(a, b)), contains(b, witness(a, b))));
    axioms.law([S, S], (a, b) => [[subset(a, b)], t.or(subset(a, b), t.not(this.covered(a, b, outside(a, b))))]);
    axioms.law([S, S, E], (a, b, x) => [
      [
        [subset(a, b), contains(a, x)],
        [subset(a, b), contains(b, x)],
      ],
      t.implies(subset(a, b), this.covered(a, b, x)),
    ]);
    axioms.law([S, S], (a, b) => [
      [
        [subset(a, b), card(a)],
        [subset(a, b), card(b)],
      ],
      t.implies(subset(a, b), t.or(t.lt(card(a), card(b)), t.eq(a, b))),
    ]);
    axioms.law([S, S], (a, b) => [
      [card(difference(a, b)), card(intersection(a, b))],
      t.and(t.eq(t.add(card(difference(a, b)), card(intersection(a, b))), card(a)), t.le(card(intersection(a, b)), card(b))),
    ]);
    const whole = (x: Term, y: Term, common: Term): Term => t.implies(this.covered(x, y, outside(x, y)), t.eq(common, card(x)));
    const overlap = (a: Term, b: Term): Term =>
      t.and(whole(a, b, card(intersection(a, b))), whole(b, a, card(intersection(a, b))));
    // Each witness is looked for in every collection. So only a size that the program names gets one at once, and not each part of it.
    axioms.law([S, S], (a, b) => [overlapping.map((operation) => size(operation(a, b))), overlap(a, b)]);
    axioms.addToReserve(card.symbol, () => axioms.quantified([S, S], (a, b) => [[card(intersection(a, b))], overlap(a, b)]));
    axioms.addToReserve(card.symbol, () => axioms.quantified([S], (s) => [[card(s)], this.inhabited(s)]));
    axioms.addToReserve(card.symbol, () =>
      axioms.quantified([S, E, E], (s, x, y) => [
        [[card(s), contains(s, x), contains(s, y)]],
        t.implies(t.and(this.has(s, x), this.has(s, y), t.ne(x, y)), t.le(t.int(2), card(s))),
      ]),
    );
    axioms.addToReserve(card.symbol, () =>
      // If `a` is larger than `b`, it has an element that `b` lacks; if by two, another; and if it is as large, it is `b` or has one.
      axioms.quantified([S, S], (a, b) => {
        const [x, y] = [outside(a, b), another(a, b)];
        const exceeds = (by: number): Term => t.le(t.add(card(b), t.int(by)), card(a));
        const [hasOne, hasTwo] = [t.not(this.covered(a, b, x)), t.not(this.covered(a, this.add(b, x), y))];
        return [[[size(a), size(b)]], t.and(t.implies(exceeds(0), t.or(t.eq(a, b), hasOne)), t.implies(exceeds(2), hasTwo))];
      }),
    );
  }

  /** What is not empty has an element. */
  protected inhabited(s: Term): Term {
    return this.t.or(this.t.eq(s, this.empty), this.has(s, this.some(s)));
  }

  /** States how often `x` occurs in the result of an operation, to be used when `x` is asked for there or in an operand. */
  protected pointwise(operation: Operation, value: (inA: Term, inB: Term) => Term): void {
    const { t, contains } = this;
    this.axioms.law([this.sort, this.sort, this.element], (a, b, x) => [
      [contains(operation(a, b), x), [operation(a, b), contains(a, x)], [operation(a, b), contains(b, x)]],
      t.eq(contains(operation(a, b), x), value(contains(a, x), contains(b, x))),
    ]);
  }

  protected addition(value: (isNew: Term, before: Term) => Term, growth: (s: Term, x: Term) => Term): void {
    const { t, axioms, sort: S, element: E, contains, add, card } = this;
    axioms.law([S, E], (s, x) => [[add(s, x)], this.has(add(s, x), x)]);
    axioms.law([S, E, E], (s, x, y) => [
      [contains(add(s, x), y), [add(s, x), contains(s, y)]],
      t.eq(contains(add(s, x), y), value(this.context.equal(x, y), contains(s, y))),
    ]);
    axioms.law([S, E], (s, x) => [[card(add(s, x))], t.eq(card(add(s, x)), t.add(card(s), growth(s, x)))]);
  }
}

export class Sets extends Unordered {
  constructor(context: TheoryContext, sort: Sort, element: Sort) {
    super(context, sort, element, Bool);
  }

  has(s: Term, x: Term): Term {
    return this.contains(s, x);
  }

  protected covered(a: Term, b: Term, x: Term): Term {
    return this.t.implies(this.contains(a, x), this.contains(b, x));
  }

  protected laws(): void {
    const { t, axioms, sort: S, card, union, intersection } = this;
    this.commonLaws([union, intersection, this.difference]);
    axioms.law([S], (s) => [[this.size(s)], this.inhabited(s)]);
    axioms.law([S, S], (a, b) => [[card(intersection(a, b))], this.inhabited(intersection(a, b))]);
    this.addition(
      (isNew, before) => t.or(isNew, before),
      (s, x) => t.ite(this.contains(s, x), t.int(0), t.int(1)),
    );
    this.pointwise(union, (a, b) => t.or(a, b));
    this.pointwise(intersection, (a, b) => t.and(a, b));
    this.pointwise(this.difference, (a, b) => t.and(a, t.not(b)));
    axioms.law([S, S], (a, b) => [
      [card(union(a, b)), card(intersection(a, b))],
      t.eq(t.add(card(union(a, b)), card(intersection(a, b))), t.add(card(a), card(b))),
    ]);
  }
}

export class Multisets extends Unordered {
  constructor(context: TheoryContext, sort: Sort, element: Sort) {
    super(context, sort, element, Int);
  }

  has(s: Term, x: Term): Term {
    return this.t.lt(this.t.int(0), this.contains(s, x));
  }

  protected covered(a: Term, b: Term, x: Term): Term {
    return this.t.le(this.contains(a, x), this.contains(b, x));
  }

  protected laws(): void {
    const { t, axioms, sort: S, element: E, card, contains, union } = this;
    const [zero, one] = [t.int(0), t.int(1)];
    this.commonLaws([this.intersection, this.difference]);
    axioms.law([S, E], (s, x) => [[contains(s, x)], t.le(zero, contains(s, x))]);
    axioms.law([S, E], (s, x) => [[[contains(s, x), card(s)]], t.le(contains(s, x), card(s))]);
    this.addition(
      (isNew, before) => t.ite(isNew, t.add(before, one), before),
      () => one,
    );
    this.pointwise(union, (a, b) => t.add(a, b));
    this.pointwise(this.intersection, (a, b) => t.min(a, b));
    this.pointwise(this.difference, (a, b) => t.max(zero, t.sub(a, b)));
    axioms.law([S, S], (a, b) => [[card(union(a, b))], t.eq(card(union(a, b)), t.add(card(a), card(b)))]);
  }
}
