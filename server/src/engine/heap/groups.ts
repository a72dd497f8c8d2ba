// A new chunk may alias each that is held, so n chunks would take n² facts. In a large table, a group of chunks takes one.
import { append } from "../../core/maps";
import { Bool, Int, Real, type Sym, type Term } from "../../logic/term";
import type { Run } from "../run";
import type { Chunk, Family } from "./table";

const LARGEST_PLAIN_TABLE = 40;
const SMALLEST_GROUP = 8;

export interface Group {
  readonly chunks: readonly Chunk[];
  /** Of a location: the sum of the positive amounts that the chunks have of it. */
  readonly amount: Sym;
  /** Of a value and a location: each chunk that holds some of the location has that value. */
  readonly agrees: Sym;
}

export class Groups {
  /** By their first chunk. */
  private readonly known = new Map<Chunk, Group[]>();

  constructor(private readonly run: Run) {}

  /**
   * Divides a table into groups and single chunks. The groups are the subtrees beside the location in a binary tree over the
   * ids of arguments: so there are few, the next location meets most of them again, and the location's own chunk is single.
   */
  around(family: Family, chunks: readonly Chunk[], location: readonly Term[]): { singles: readonly Chunk[]; groups: Group[] } {
    // Collections are equal by their contents, which no trigger sees.
    if (chunks.length <= LARGEST_PLAIN_TABLE || family.keys.some((sort) => this.run.theories.collection(sort)))
      return { singles: chunks, groups: [] };
    const here = numberOf(location);
    const [singles, ...levels] = Array.from({ length: 33 }, (): Chunk[] => []);
    for (const chunk of chunks) {
      const level = isClosed(chunk) ? 32 - Math.clz32(numberOf(chunk.args) ^ here) : 0;
      (level === 0 ? singles : levels[level - 1]).push(chunk);
    }
    const groupOf = (some: readonly Chunk[]): Group =>
      this.known.get(some[0])?.findLast((each) => isSame(each.chunks, some)) ?? this.gather(family, some);
    return {
      singles: singles.concat(...levels.filter((some) => some.length < SMALLEST_GROUP)),
      groups: levels.filter((some) => some.length >= SMALLEST_GROUP).map(groupOf),
    };
  }

  /** The axioms follow from what the symbols mean, on any path. The solver uses them once it takes a location for a member. */
  private gather({ keys, value }: Family, chunks: readonly Chunk[]): Group {
    const { t, axioms } = this.run;
    const member = t.symbol("member", [Int, Real, value, ...keys], Bool);
    const members = (): Term => t.all(chunks.map((each, i) => t.apply(member, t.int(i), each.amount, each.value, ...each.args)));
    /** Of an index and a location: the amount of the members before that index. */
    const before = t.symbol("before", [Int, ...keys], Real);
    const ofAmounts = (): void => {
      axioms.addAfter(amount, members());
      axioms.law(keys, (...at) => [[t.apply(amount, ...at)], t.le(t.zero, t.apply(amount, ...at))]);
      axioms.law(member.parameters, (i, held, its, ...at) => {
        const [isMember, earlier, all] = [
          t.apply(member, i, held, its, ...at),
          t.apply(before, i, ...at),
          t.apply(amount, ...at),
        ];
        return [[[isMember, all]], t.implies(isMember, t.and(t.le(t.zero, earlier), t.le(t.add(earlier, held), all)))];
      });
      axioms.law([Int, ...member.parameters], (j, i, held, its, ...at) => {
        const [isMember, later] = [t.apply(member, i, held, its, ...at), t.apply(before, j, ...at)];
        return [[[isMember, later]], t.implies(t.and(isMember, t.lt(i, j)), t.le(t.add(t.apply(before, i, ...at), held), later))];
      });
    };
    const ofValues = (): void => {
      axioms.addAfter(agrees, members());
      axioms.law([value, ...member.parameters], (other, i, held, its, ...at) => {
        const both = [t.apply(member, i, held, its, ...at), t.apply(agrees, other, ...at)];
        return [[both], t.implies(t.and(...both, t.positive(held)), t.eq(its, other))];
      });
    };
    const amount: Sym = t.symbol("group", keys, Real, { onUse: ofAmounts });
    const agrees: Sym = t.symbol("agrees", [value, ...keys], Bool, { onUse: ofValues });
    const group = { chunks, amount, agrees };
    append(this.known, chunks[0], group);
    return group;
  }
}

function numberOf(args: readonly Term[]): number {
  return args.reduce((total, each) => total + each.id, 0);
}

function isClosed({ args, amount, value }: Chunk): boolean {
  return amount.free.length === 0 && value.free.length === 0 && args.every((each) => each.free.length === 0);
}

function isSame(a: readonly Chunk[], b: readonly Chunk[]): boolean {
  return a.length === b.length && a.every((each, index) => each === b[index]);
}
