// Finite sequences. Take and drop clamp their count; an index out of range gives an unspecified element.
import { Bool, Int, type Sort, type Term } from "../term";
import { Collection, type TheoryContext } from "./signature";

export class Sequences extends Collection {
  readonly size = this.declare("length", [this.sort], Int);
  readonly append = this.declare("append", [this.sort, this.sort], this.sort);
  readonly take = this.declare("take", [this.sort, Int], this.sort);
  readonly drop = this.declare("drop", [this.sort, Int], this.sort);
  readonly range = this.declare("range", [Int, Int], this.sort, { weak: true });
  /** Index arithmetic under a symbol of its own, so that shifting an index there and back gives no new term. */
  private readonly plus = this.declare("plus", [Int, Int], Int);
  private readonly minus = this.declare("minus", [Int, Int], Int);
  readonly single;
  readonly index;
  readonly update;
  readonly contains;
  /** Stands for `contains` in triggers, and also holds of every element that is indexed. */
  private readonly asked;

  constructor(
    context: TheoryContext,
    sort: Sort,
    readonly element: Sort,
  ) {
    super(context, sort);
    this.single = this.declare("single", [element], sort);
    this.index = this.declare("index", [sort, Int], element);
    this.update = this.declare("update", [sort, Int, element], sort);
    this.asked = this.declare("asked", [sort, element], Bool);
    this.contains = this.declare("contains", [sort, element], Bool, { inTrigger: this.asked.symbol });
    context.extensional(this.contains.symbol, [1]);
  }

  protected laws(): void {
    const { t, axioms, sort: S, size, index, empty, single, plus, minus } = this;
    const zero = t.int(0);
    axioms.law([S], (s) => [[size(s)], t.and(t.le(zero, size(s)), t.implies(t.eq(size(s), zero), t.eq(s, empty)))]);
    axioms.addAfter(size.symbol, t.eq(size(empty), zero));
    axioms.law([this.element], (x) => [[single(x)], t.and(t.eq(size(single(x)), t.int(1)), t.eq(index(single(x), zero), x))]);
    axioms.law([Int, Int], (i, j) => [[plus(i, j)], t.eq(plus(i, j), t.add(i, j))]);
    axioms.law([Int, Int], (i, j) => [[minus(i, j)], t.eq(minus(i, j), t.sub(i, j))]);
    const witness = this.declare("differ", [S, S], Int);
    this.extensionality((a, b) => {
      const at = witness(a, b);
      return t.or(t.ne(size(a), size(b)), t.and(this.within(at, a), t.not(this.context.equal(index(a, at), index(b, at)))));
    });
    this.appendLaws();
    this.sliceLaws();
    this.updateLaws();
    this.membershipLaws();
    if (this.element === Int) this.rangeLaws();
  }

  private within(i: Term, s: Term): Term {
    return this.t.and(this.t.le(this.t.int(0), i), this.t.lt(i, this.size(s)));
  }

  private shiftedUp(i: Term, by: Term, then: (j: Term) => Term): Term {
    return this.t.and(this.t.eq(this.minus(this.plus(i, by), by), i), then(this.plus(i, by)));
  }

  private shiftedDown(i: Term, by: Term, then: (j: Term) => Term): Term {
    return this.t.and(this.t.eq(this.plus(this.minus(i, by), by), i), then(this.minus(i, by)));
  }

  private appendLaws(): void {
    const { t, axioms, sort: S, size, index, empty, append } = this;
    axioms.addToReserve(append.symbol, () =>
      axioms.quantified([S, S, S, S], (a, b, c, d) => [
        [[append(a, b), append(c, d)]],
        t.implies(t.and(t.eq(append(a, b), append(c, d)), t.eq(size(a), size(c))), t.and(t.eq(a, c), t.eq(b, d))),
      ]),
    );
    const proper = (a: Term, b: Term, ...more: Term[]): Term => t.and(t.ne(a, empty), t.ne(b, empty), ...more);
    axioms.law([S, S], (a, b) => [[size(append(a, b))], t.eq(size(append(a, b)), t.add(size(a), size(b)))]);
    axioms.law([S, S], (a, b) => [
      [append(a, b)],
      t.and(t.implies(t.eq(a, empty), t.eq(append(a, b), b)), t.implies(t.eq(b, empty), t.eq(append(a, b), a))),
    ]);
    axioms.law([S, S, Int], (a, b, i) => [
      [index(append(a, b), i), [index(a, i), append(a, b)]],
      t.implies(proper(a, b, this.within(i, a)), t.eq(index(append(a, b), i), index(a, i))),
    ]);
    axioms.law([S, S, Int], (a, b, i) => [
      [index(append(a, b), i)],
      t.implies(
        proper(a, b, t.le(size(a), i), t.lt(i, size(append(a, b)))),
        this.shiftedDown(i, size(a), (j) => t.eq(index(append(a, b), i), index(b, j))),
      ),
    ]);
    axioms.law([S, S, Int], (a, b, i) => [
      [[index(b, i), append(a, b)]],
      t.implies(
        proper(a, b, this.within(i, b)),
        this.shiftedUp(i, size(a), (j) => t.eq(index(append(a, b), j), index(b, i))),
      ),
    ]);
  }

  private sliceLaws(): void {
    const { t, axioms, sort: S, size, index, empty, append, take, drop } = this;
    const zero = t.int(0);
    const clamped = (n: Term, s: Term): Term => t.ite(t.le(n, zero), zero, t.ite(t.le(n, size(s)), n, size(s)));
    axioms.law([S, Int], (s, n) => [
      [take(s, n)],
      t.and(t.eq(size(take(s, n)), clamped(n, s)), t.implies(t.le(size(s), n), t.eq(take(s, n), s))),
    ]);
    axioms.law([S, Int], (s, n) => [
      [drop(s, n)],
      t.and(t.eq(size(drop(s, n)), t.sub(size(s), clamped(n, s))), t.implies(t.le(n, zero), t.eq(drop(s, n), s))),
    ]);
    axioms.law([S, Int, Int], (s, n, i) => [
      [index(take(s, n), i), [index(s, i), take(s, n)]],
      t.implies(t.and(this.within(i, s), t.lt(i, n)), t.eq(index(take(s, n), i), index(s, i))),
    ]);
    axioms.law([S, Int, Int], (s, n, i) => [
      [index(drop(s, n), i)],
      t.implies(
        t.and(t.lt(zero, n), t.le(zero, i), t.lt(i, t.sub(size(s), n))),
        this.shiftedUp(i, n, (j) => t.eq(index(drop(s, n), i), index(s, j))),
      ),
    ]);
    axioms.law([S, Int, Int], (s, n, i) => [
      [[drop(s, n), index(s, i)]],
      t.implies(
        t.and(t.lt(zero, n), t.le(n, i), t.lt(i, size(s))),
        this.shiftedDown(i, n, (j) => t.eq(index(drop(s, n), j), index(s, i))),
      ),
    ]);
    const split = (a: Term, b: Term, n: Term, inFirst: Term, inSecond: (m: Term) => Term): Term =>
      t.implies(
        t.and(t.lt(zero, n), t.ne(a, empty), t.ne(b, empty)),
        t.ite(t.le(n, size(a)), inFirst, this.shiftedDown(n, size(a), inSecond)),
      );
    axioms.law([S, S, Int], (a, b, n) => {
      const taken = take(append(a, b), n);
      return [[taken], split(a, b, n, t.eq(taken, take(a, n)), (m) => t.eq(taken, append(a, take(b, m))))];
    });
    axioms.law([S, S, Int], (a, b, n) => {
      const rest = drop(append(a, b), n);
      return [[rest], split(a, b, n, t.eq(rest, append(drop(a, n), b)), (m) => t.eq(rest, drop(b, m)))];
    });
  }

  private updateLaws(): void {
    const { t, axioms, sort: S, element: E, size, index, update } = this;
    axioms.law([S, Int, E], (s, i, x) => [
      [update(s, i, x)],
      t.and(t.eq(size(update(s, i, x)), size(s)), t.implies(this.within(i, s), t.eq(index(update(s, i, x), i), x))),
    ]);
    axioms.chainLaw([S, Int, E, Int], (s, i, x, j) => [
      [index(update(s, i, x), j), [index(s, j), update(s, i, x)]],
      t.implies(t.and(this.within(j, s), t.ne(i, j)), t.eq(index(update(s, i, x), j), index(s, j))),
    ]);
  }

  private membershipLaws(): void {
    const { t, axioms, sort: S, element: E, index, contains, asked, append, single } = this;
    const place = this.declare("place", [S, E], Int);
    axioms.law([S, E], (s, x) => [
      [contains(s, x)],
      t.and(asked(s, x), t.implies(contains(s, x), t.and(this.within(place(s, x), s), t.eq(index(s, place(s, x)), x)))),
    ]);
    axioms.law([S, E, Int], (s, x, i) => [
      [[contains(s, x), index(s, i)]],
      t.implies(t.and(this.within(i, s), t.eq(index(s, i), x)), contains(s, x)),
    ]);
    axioms.addAfter(
      asked.symbol,
      axioms.quantified([S, Int], (s, i) => [[index(s, i)], t.implies(this.within(i, s), asked(s, index(s, i)))]),
    );
    axioms.law([S, S, E], (a, b, x) => [
      [contains(append(a, b), x)],
      t.eq(contains(append(a, b), x), t.or(contains(a, x), contains(b, x))),
    ]);
    axioms.law([E, E], (x, y) => [[contains(single(x), y)], t.eq(contains(single(x), y), this.context.equal(x, y))]);
  }

  private rangeLaws(): void {
    const { t, axioms, size, index, range, contains } = this;
    axioms.law([Int, Int], (a, b) => [[range(a, b)], t.eq(size(range(a, b)), t.ite(t.lt(a, b), t.sub(b, a), t.int(0)))]);
    axioms.law([Int, Int, Int], (a, b, i) => [
      [index(range(a, b), i)],
      t.implies(this.within(i, range(a, b)), t.eq(index(range(a, b), i), t.add(a, i))),
    ]);
    axioms.law([Int, Int, Int], (a, b, x) => [
      [contains(range(a, b), x)],
      t.eq(contains(range(a, b), x), t.and(t.le(a, x), t.lt(x, b))),
    ]);
  }
}
