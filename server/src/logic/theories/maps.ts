// Finite maps. A key outside the domain gives an unspecified value.
import type { Sort } from "../term";
import type { Sets } from "./sets";
import { Collection, type Operation, type TheoryContext } from "./signature";

export class Maps extends Collection {
  readonly keys: Operation;
  readonly values: Operation;
  readonly index: Operation;
  readonly update: Operation;

  constructor(
    context: TheoryContext,
    sort: Sort,
    readonly keySets: Sets,
    readonly valueSets: Sets,
  ) {
    super(context, sort);
    this.keys = this.declare("keys", [sort], keySets.sort);
    this.values = this.declare("values", [sort], valueSets.sort);
    this.index = this.declare("lookup", [sort, keySets.element], valueSets.element);
    this.update = this.declare("put", [sort, keySets.element, valueSets.element], sort);
    context.extensional(this.index.symbol, [1]);
  }

  protected laws(): void {
    const { t, axioms, sort: M, keys, values, index, update, empty, keySets, valueSets, context } = this;
    const [K, V] = [keySets.element, valueSets.element];
    const [witness, source] = [this.declare("differ", [M, M], K), this.declare("source", [M, V], K)];
    axioms.add(t.eq(keys(empty), keySets.empty));
    axioms.law([M], (m) => [[keys(m)], t.implies(t.eq(keys(m), keySets.empty), t.eq(m, empty))]);
    axioms.law([M, K, V], (m, k, v) => [
      [update(m, k, v)],
      t.and(t.eq(keys(update(m, k, v)), keySets.add(keys(m), k)), t.eq(index(update(m, k, v), k), v)),
    ]);
    axioms.law([M, K, V, K], (m, k, v, j) => [
      [index(update(m, k, v), j), [update(m, k, v), index(m, j)]],
      t.or(context.equal(k, j), t.eq(index(update(m, k, v), j), index(m, j))),
    ]);
    this.extensionality((a, b) => {
      const k = witness(a, b);
      const [inA, inB] = [keySets.has(keys(a), k), keySets.has(keys(b), k)];
      return t.or(t.ne(inA, inB), t.and(inA, t.not(context.equal(index(a, k), index(b, k)))));
    });
    axioms.law([M, V], (m, v) => [
      [valueSets.has(values(m), v)],
      t.implies(valueSets.has(values(m), v), t.and(keySets.has(keys(m), source(m, v)), t.eq(index(m, source(m, v)), v))),
    ]);
    // `values(m)` is not in the trigger, since it may occur only inside a quantifier, where the solver does not see it.
    const isValue = axioms.quantified([M, K], (m, k) => [
      [index(m, k), keySets.has(keys(m), k)],
      t.implies(keySets.has(keys(m), k), valueSets.has(values(m), index(m, k))),
    ]);
    axioms.addAfter(values.symbol, isValue);
    axioms.law([M], (m) => [[valueSets.size(values(m))], t.le(valueSets.size(values(m)), keySets.size(keys(m)))]);
  }
}
