// Total maps from the locations of one resource to their values.
import { Bool, sameTerms, type Sort, type Term } from "../term";
import { type Operation, Signature, type TheoryContext } from "./signature";

/** The solver follows the location of an eager write through all other eager writes, which helps triggers and is quadratic. */
const MOST_EAGER_WRITES = 12;
/** The solver tries each combination of choices between whole stores. In return it sees at once where a store is unchanged. */
const MOST_CHOICES = 4;

interface Write {
  readonly store: Term;
  readonly key: readonly Term[];
  readonly value: Term;
  readonly guard: Term;
}

export class Stores extends Signature {
  /** Some store of which nothing is known. */
  readonly blank = this.declare("blank", [], this.sort)();
  private readonly read: Operation;
  private readonly write: Operation;
  /** It writes only if its second argument holds. The solver learns something of it only where its result is read. */
  private readonly writeOnDemand: Operation;
  /** Of a store that a write or a choice has made: how many of each lead to it, and the write. */
  private readonly made = new Map<Term, { writes: number; choices: number; write?: Write }>();

  constructor(
    context: TheoryContext,
    sort: Sort,
    private readonly keys: readonly Sort[],
    private readonly value: Sort,
  ) {
    super(context, sort);
    this.read = this.declare("get", [sort, ...keys], value);
    this.write = this.declare("set", [sort, ...keys, value], sort);
    this.writeOnDemand = this.declare("set", [sort, Bool, ...keys, value], sort);
  }

  get(store: Term, key: readonly Term[]): Term {
    const { write, writes = 0 } = this.made.get(store) ?? {};
    const isEvident = writes > MOST_EAGER_WRITES && write?.guard === this.t.true && sameTerms(write.key, key);
    return isEvident ? write.value : this.read(store, ...key);
  }

  set(store: Term, key: readonly Term[], value: Term, guard = this.t.true): Term {
    const { writes = 0, choices = 0 } = this.made.get(store) ?? {};
    const isEager = writes < MOST_EAGER_WRITES && guard === this.t.true;
    const changed = isEager ? this.write(store, ...key, value) : this.writeOnDemand(store, guard, ...key, value);
    this.made.set(changed, { writes: writes + 1, choices, write: { store, key, value, guard } });
    return changed;
  }

  /** After many choices in a row, `c ? m[k := v] : m` becomes one write to `m` that `c` guards. */
  either(condition: Term, then: Term, otherwise: Term): Term {
    const { t, made } = this;
    const choices = Math.max(made.get(then)?.choices ?? 0, made.get(otherwise)?.choices ?? 0);
    const [mine, theirs] = [then, otherwise].map((store) => (choices < MOST_CHOICES ? [] : this.history(store)));
    const base = mine.findLast((store) => theirs.includes(store));
    if (!base) {
      const chosen = t.ite(condition, then, otherwise);
      if (!made.has(chosen) && then !== otherwise) made.set(chosen, { writes: 0, choices: choices + 1 });
      return chosen;
    }
    const replay = (start: Term, history: readonly Term[], side: Term): Term =>
      history
        .slice(history.indexOf(base) + 1)
        .flatMap((store) => made.get(store)?.write ?? [])
        .reduce((store, { key, value, guard }) => this.set(store, key, value, t.and(side, guard)), start);
    return replay(replay(base, mine, condition), theirs, t.not(condition));
  }

  /** The stores from which writes have made this one, in their order, and itself. */
  private history(store: Term): Term[] {
    const stores = [store];
    for (let write; (write = this.made.get(stores[0])?.write);) stores.unshift(write.store);
    return stores;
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
    axioms.chainLaw([sort, value, Bool, ...keys, ...keys], (m, v, guard, ...both) => {
      const [key, other, same] = split(both);
      const after = read(writeOnDemand(m, guard, ...key, v), ...other);
      return [[after], t.ite(t.and(guard, same), t.eq(after, v), t.eq(after, read(m, ...other)))];
    });
    axioms.addToReserve(writeOnDemand.symbol, () =>
      axioms.quantified([Bool, ...write.symbol.parameters], (guard, m, ...rest) => [
        [writeOnDemand(m, guard, ...rest)],
        t.eq(writeOnDemand(m, guard, ...rest), t.ite(guard, write(m, ...rest), m)),
      ]),
    );
  }
}
