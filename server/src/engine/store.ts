import { withEntry } from "../core/paged-map";
import type { Term } from "../logic/term";

const BUCKETS = 32;

/** The values of variables. It is immutable, and an update copies only one bucket, so that large methods stay cheap. */
export class Store {
  static readonly EMPTY = new Store([]);

  private constructor(private readonly buckets: readonly (ReadonlyMap<string, Term> | undefined)[]) {}

  get(name: string): Term | undefined {
    return this.buckets[bucketOf(name)]?.get(name);
  }

  set(name: string, value: Term): Store {
    const buckets = this.buckets.slice();
    const at = bucketOf(name);
    buckets[at] = withEntry(buckets[at] ?? new Map<string, Term>(), name, value);
    return new Store(buckets);
  }

  bind(variables: readonly { readonly name: string }[], values: readonly Term[]): Store {
    return variables.reduce<Store>((store, { name }, index) => store.set(name, values[index]), this);
  }

  entries(): (readonly [string, Term])[] {
    return this.buckets.flatMap((bucket) => (bucket ? [...bucket] : []));
  }

  values(): Term[] {
    const all: Term[] = [];
    for (const bucket of this.buckets) for (const value of bucket?.values() ?? []) all.push(value);
    return all;
  }

  /** Keeps the variables that both have, with `choose` deciding between two values. */
  merge(other: Store, choose: (mine: Term, theirs: Term) => Term): Store {
    const merged = Array.from(this.buckets, (mine, at) => {
      const theirs = other.buckets[at];
      if (mine === theirs) return mine;
      const bucket = new Map<string, Term>();
      for (const [name, a] of mine ?? []) {
        const b = theirs?.get(name);
        if (b?.sort === a.sort) bucket.set(name, a === b ? a : choose(a, b));
      }
      return bucket;
    });
    return new Store(merged);
  }
}

function bucketOf(name: string): number {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (hash * 37 + name.charCodeAt(i)) % 65521;
  return hash % BUCKETS;
}
