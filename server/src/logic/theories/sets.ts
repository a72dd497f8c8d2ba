// Finite sets and multisets.
import { Bool, Int } from "../term";
import type { Sort, Term } from "../term";
import { Collection } from "./signature";
import type { Operation, Workshop } from "./signature";

/** What sets and multisets have in common. `contains` gives a Boolean for the one and a count for the other. */
export abstract class Unordered extends Collection {
  readonly size = this.declare("size", [this.sort], Int);
  readonly union = this.declare("union", [this.sort, this.sort], this.sort);
  readonly intersection = this.declare("intersection", [this.sort, this.sort], this.sort);
  readonly difference = this.declare("difference", [this.sort, this.sort], this.sort);
  readonly subset = this.declare("subset", [this.sort, this.sort], Bool);
  readonly add: Operation;
  readonly contains: Operation;

  constructor(
    workshop: Workshop,
    sort: Sort,
    readonly element: Sort,
    occurrence: Sort,
  ) {
    super(workshop, sort);
    this.add = this.declare("add", [sort, element], sort);
    this.contains = this.declare("in", [sort, element], occurrence);
    workshop.extensional(this.contains.symbol, [1]);
    workshop.extensional(this.size.symbol);
  }

  literal(elements: readonly Term[]): Term {
    return elements.reduce((rest, each) => this.add(rest, each), this.empty);
  }

  /** That `x` occurs in `s` at all. */
  abstract has(s: Term, x: Term): Term;

  /** That `x` occurs in `b` at least as often as in `a`. */
  protected abstract covered(a: Term, b: Term, x: Term): Term;

  protected commonLaws(): void {
    const { t, axioms, sort: S, element: E, size, contains, empty, subset, difference, intersection } = this;
    const zero = t.int(0);
    const [some, outside, witness] = [
      this.declare("some", [S], E),
      this.declare("outside", [S, S], E),
      this.declare("differ", [S, S], E),
    ];
    axioms.law([E], (x) => [[contains(empty, x)], t.not(this.has(empty, x))]);
    axioms.law([S], (s) => [
      [size(s)],
      t.and(t.le(zero, size(s)), t.eq(t.eq(size(s), zero), t.eq(s, empty)), t.or(t.eq(s, empty), this.has(s, some(s)))),
    ]);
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
        [subset(a, b), size(a)],
        [subset(a, b), size(b)],
      ],
      t.implies(subset(a, b), t.or(t.lt(size(a), size(b)), t.eq(a, b))),
    ]);
    axioms.law([S, S], (a, b) => [
      [size(difference(a, b)), size(intersection(a, b))],
      t.and(t.eq(t.add(size(difference(a, b)), size(intersection(a, b))), size(a)), t.le(size(intersection(a, b)), size(b))),
    ]);
    axioms.addToReserve(size.symbol, () =>
      axioms.quantified([S, E, E], (s, x, y) => [
        [[size(s), contains(s, x), contains(s, y)]],
        t.implies(t.and(this.has(s, x), this.has(s, y), t.ne(x, y)), t.le(t.int(2), size(s))),
      ]),
    );
    axioms.addToReserve(size.symbol, () =>
      axioms.quantified([S, S], (a, b) => [
        [[size(a), size(b)]],
        t.or(t.le(size(a), size(b)), t.not(this.covered(a, b, outside(a, b)))),
      ]),
    );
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
    const { t, axioms, sort: S, element: E, contains, add, size } = this;
    axioms.law([S, E], (s, x) => [[add(s, x)], this.has(add(s, x), x)]);
    axioms.law([S, E, E], (s, x, y) => [
      [contains(add(s, x), y), [add(s, x), contains(s, y)]],
      t.eq(contains(add(s, x), y), value(this.workshop.equal(x, y), contains(s, y))),
    ]);
    axioms.law([S, E], (s, x) => [[size(add(s, x))], t.eq(size(add(s, x)), t.add(size(s), growth(s, x)))]);
  }
}

export class Sets extends Unordered {
  constructor(workshop: Workshop, sort: Sort, element: Sort) {
    super(workshop, sort, element, Bool);
  }

  has(s: Term, x: Term): Term {
    return this.contains(s, x);
  }

  protected covered(a: Term, b: Term, x: Term): Term {
    return this.t.implies(this.contains(a, x), this.contains(b, x));
  }

  protected laws(): void {
    const { t, axioms, sort: S, size, union, intersection } = this;
    this.commonLaws();
    this.addition(
      (isNew, before) => t.or(isNew, before),
      (s, x) => t.ite(this.contains(s, x), t.int(0), t.int(1)),
    );
    this.pointwise(union, (a, b) => t.or(a, b));
    this.pointwise(intersection, (a, b) => t.and(a, b));
    this.pointwise(this.difference, (a, b) => t.and(a, t.not(b)));
    axioms.law([S, S], (a, b) => [
      [size(union(a, b)), size(intersection(a, b))],
      t.eq(t.add(size(union(a, b)), size(intersection(a, b))), t.add(size(a), size(b))),
    ]);
  }
}

export class Multisets extends Unordered {
  constructor(workshop: Workshop, sort: Sort, element: Sort) {
    super(workshop, sort, element, Int);
  }

  has(s: Term, x: Term): Term {
    return this.t.lt(this.t.int(0), this.contains(s, x));
  }

  protected covered(a: Term, b: Term, x: Term): Term {
    return this.t.le(this.contains(a, x), this.contains(b, x));
  }

  protected laws(): void {
    const { t, axioms, sort: S, element: E, size, contains, union } = this;
    const [zero, one] = [t.int(0), t.int(1)];
    this.commonLaws();
    axioms.law([S, E], (s, x) => [[contains(s, x)], t.le(zero, contains(s, x))]);
    axioms.law([S, E], (s, x) => [[[contains(s, x), size(s)]], t.le(contains(s, x), size(s))]);
    this.addition(
      (isNew, before) => t.ite(isNew, t.add(before, one), before),
      () => one,
    );
    this.pointwise(union, (a, b) => t.add(a, b));
    this.pointwise(this.intersection, (a, b) => t.min(a, b));
    this.pointwise(this.difference, (a, b) => t.max(zero, t.sub(a, b)));
    axioms.law([S, S], (a, b) => [[size(union(a, b))], t.eq(size(union(a, b)), t.add(size(a), size(b)))]);
  }
}
