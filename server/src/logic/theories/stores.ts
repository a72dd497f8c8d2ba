// Total maps from the locations of one resource to their values.
import { sameTerms, type Sort, type Term } from "../term";
import { type Operation, Signature, type TheoryContext } from "./signature";

/** The solver follows the location of an eager write through all other eager writes, which helps triggers and is quadratic. */
const MOST_EAGER_WRITES = 12;

export class Stores extends Signature {
  /** Some store of which nothing is known. */
  readonly blank = this.declare("blank", [], this.sort)();
  private readonly read: Operation;
  private readonly write: Operation;
  /** The same function, of which the solver learns something only where its result is read. */
  private readonly writeOnDemand: Operation;
  private readonly writesIn = new Map<Term, number>();

  constructor(
    context: TheoryContext,
    sort: Sort,
    private readonly keys: readonly Sort[],
    private readonly value: Sort,
  ) {
    super(context, sort);
    this.read = this.declare("get", [sort, ...keys], value);
    this.write = this.declare("set", [sort, ...keys, value], sort);
    this.writeOnDemand = this.declare("set", [sort, ...keys, value], sort);
  }

  get(store: Term, key: readonly Term[]): Term {
    const onDemand = store.kind === "application" && store.symbol === this.writeOnDemand.symbol;
    return onDemand && sameTerms(store.args.slice(1, -1), key) ? store.args[key.length + 1] : this.read(store, ...key);
  }

  set(store: Term, key: readonly Term[], value: Term): Term {
    const earlier = this.writesIn.get(store) ?? 0;
    const changed = (earlier < MOST_EAGER_WRITES ? this.write : this.writeOnDemand)(store, ...key, value);
    this.writesIn.set(changed, earlier + 1);
    return changed;
  }

  protected laws(): void {
    const { t, axioms, sort, keys, value, read, write, writeOnDemand } = this;
    const split = (both: readonly Term[]): [Term[], Term[], Term] => {
      const [key, other] = [both.slice(0, keys.length), both.slice(keys.length)];
      return [key, other, t.all(key.map((each, index) => this.context.equal(each, other[index])))];
    };
    axioms.law([sort, value, ...keys], (m, v, ...key) => [[write(m, ...key, v)], t.eq(read(write(m, ...key, v), ...key), v)]);
    axioms.chainLaw([sort, value, ...keys, ...keys], (m, v, ...both) => {
      const [key, other, same] = split(both);
      const [changed, before] = [write(m, ...key, v), read(m, ...other)];
      return [[read(changed, ...other), [changed, before]], t.or(same, t.eq(read(changed, ...other), before))];
    });
    axioms.chainLaw([sort, value, ...keys, ...keys], (m, v, ...both) => {
      const [key, other, same] = split(both);
      const after = read(writeOnDemand(m, ...key, v), ...other);
      return [[after], t.ite(same, t.eq(after, v), t.eq(after, read(m, ...other)))];
    });
    axioms.addToReserve(writeOnDemand.symbol, () =>
      axioms.quantified(write.symbol.parameters, (...all) => [
        [writeOnDemand(...all)],
        t.eq(writeOnDemand(...all), write(...all)),
      ]),
    );
  }
}
