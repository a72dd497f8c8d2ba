// The theories in use, one instance for each sort.
import { remember } from "../../core/maps";
import type { Axioms } from "../axioms";
import { Int, plainName, type Sort, type Sym, type Term } from "../term";
import type { Terms } from "../terms";
import { Bits } from "./bits";
import { Maps } from "./maps";
import { Sequences } from "./sequences";
import { Multisets, Sets } from "./sets";
import type { Collection, TheoryContext } from "./signature";

export class Theories implements TheoryContext {
  private readonly sorts = new Map<string, Sort>();
  private readonly bySort = new Map<Sort, Collection>();
  private madeBits?: Bits;
  private readonly made = {
    sequences: new Map<Sort, Sequences>(),
    sets: new Map<Sort, Sets>(),
    multisets: new Map<Sort, Multisets>(),
    maps: new Map<string, Maps>(),
  };

  constructor(
    readonly t: Terms,
    readonly axioms: Axioms,
  ) {}

  /** The one uninterpreted sort for a key. */
  sort(key: string): Sort {
    return remember(this.sorts, key, () => `$${plainName(key)}@${this.sorts.size}`);
  }

  get bits(): Bits {
    return (this.madeBits ??= new Bits(this, Int));
  }

  sequences(element: Sort): Sequences {
    return remember(this.made.sequences, element, () => this.enter(new Sequences(this, this.sort(`Seq<${element}>`), element)));
  }

  sets(element: Sort): Sets {
    return remember(this.made.sets, element, () => this.enter(new Sets(this, this.sort(`Set<${element}>`), element)));
  }

  multisets(element: Sort): Multisets {
    return remember(this.made.multisets, element, () =>
      this.enter(new Multisets(this, this.sort(`Multiset<${element}>`), element)),
    );
  }

  maps(key: Sort, value: Sort): Maps {
    const name = `Map<${key} ${value}>`;
    return remember(this.made.maps, name, () => this.enter(new Maps(this, this.sort(name), this.sets(key), this.sets(value))));
  }

  collection(sort: Sort): Collection | undefined {
    return this.bySort.get(sort);
  }

  equal(a: Term, b: Term): Term {
    const theory = this.bySort.get(a.sort);
    return theory && a !== b ? theory.equal(a, b) : this.t.eq(a, b);
  }

  allEqual(a: readonly Term[], b: readonly Term[]): Term {
    return this.t.all(a.map((each, index) => this.equal(each, b[index])));
  }

  extensional(symbol: Sym, places: readonly number[] = symbol.parameters.map((_, index) => index)): void {
    const { t, axioms } = this;
    const { parameters } = symbol;
    axioms.addToReserve(symbol, () => {
      const varied = places.filter((place) => this.bySort.has(parameters[place]));
      if (varied.length === 0) return t.true;
      return axioms.quantified([...parameters, ...varied.map((place) => parameters[place])], (...all) => {
        const first = all.slice(0, parameters.length);
        const second = first.map((each, place) =>
          varied.includes(place) ? all[parameters.length + varied.indexOf(place)] : each,
        );
        const [a, b] = [t.apply(symbol, ...first), t.apply(symbol, ...second)];
        return [[[a, b]], t.or(t.eq(a, b), t.not(this.allEqual(first, second)))];
      });
    });
  }

  private enter<Theory extends Collection>(theory: Theory): Theory {
    this.bySort.set(theory.sort, theory);
    return theory;
  }
}
