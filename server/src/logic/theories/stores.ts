// Total maps from the locations of one resource to their values.
import type { Sort, Term } from "../term";
import { Signature } from "./signature";
import type { Operation, Workshop } from "./signature";

export class Stores extends Signature {
  /** Some store of which nothing is known. */
  readonly blank = this.declare("blank", [], this.sort)();
  private readonly read: Operation;
  private readonly write: Operation;

  constructor(
    workshop: Workshop,
    sort: Sort,
    private readonly keys: readonly Sort[],
    private readonly value: Sort,
  ) {
    super(workshop, sort);
    this.read = this.declare("get", [sort, ...keys], value);
    this.write = this.declare("set", [sort, ...keys, value], sort);
  }

  get(store: Term, key: readonly Term[]): Term {
    return this.read(store, ...key);
  }

  set(store: Term, key: readonly Term[], value: Term): Term {
    return this.write(store, ...key, value);
  }

  protected laws(): void {
    const { t, axioms, sort, keys, value } = this;
    axioms.law([sort, value, ...keys], (m, v, ...key) => [[this.set(m, key, v)], t.eq(this.get(this.set(m, key, v), key), v)]);
    if (keys.length === 0) return;
    axioms.law([sort, value, ...keys, ...keys], (m, v, ...both) => {
      const [key, other] = [both.slice(0, keys.length), both.slice(keys.length)];
      const changed = this.set(m, key, v);
      const same = t.all(key.map((each, index) => this.workshop.equal(each, other[index])));
      return [
        [this.get(changed, other), [changed, this.get(m, other)]],
        t.or(same, t.eq(this.get(changed, other), this.get(m, other))),
      ];
    });
  }
}
