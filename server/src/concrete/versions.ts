// A memory that keeps all its earlier versions, so that a store copies nothing: the "fat nodes" of Driscoll, Sarnak, Sleator and
// Tarjan, "Making Data Structures Persistent", 1989. Allocations are a memory too, with one Boolean for each root.
import { append, remember } from "../core/maps";
import type { Cell } from "./machine";
import { type Block, type Pointer, rootOf, show } from "./values";

/** Cells that nothing has written. Each is made when it is first asked for. */
export class Contents {
  readonly cells = new Map<string, { readonly place: Pointer; readonly cell: Cell }>();
  /** What has been assumed of all its cells: where a test holds, a cell is that of the older memory. */
  frame?: { readonly older: Memory; readonly keeps: ((place: Pointer) => boolean)[] };

  constructor(private readonly make: (place: Pointer) => Cell) {}

  at(place: Pointer): Cell {
    return remember(this.cells, show(place), () => {
      const { frame } = this;
      return { place, cell: frame?.keeps.some((test) => test(place)) ? frame.older.at(place) : this.make(place) };
    }).cell;
  }
}

/** Versions of which each was made from the one before. */
interface Lineage {
  readonly id: number;
  readonly start: Memory | Contents;
  latest: number;
  readonly writes: Map<string, { readonly version: number; readonly place: Pointer; readonly cell: Cell }[]>;
  /** By root: all its cells were replaced. */
  readonly wipes: Map<string, { readonly version: number; readonly contents: Contents }[]>;
}

let lineages = 0;

export class Memory {
  readonly kind = "memory";

  private constructor(
    private readonly lineage: Lineage,
    private readonly version: number,
  ) {}

  static from(start: Memory | Contents): Memory {
    return new Memory({ id: lineages++, start, latest: 0, writes: new Map(), wipes: new Map() }, 0);
  }

  /** Memories with different names may still have the same contents. */
  get name(): string {
    return `memory ${this.lineage.id}.${this.version}`;
  }

  /** Whether it cannot have been made from the other. */
  isOlderThan(other: Memory): boolean {
    return this.lineage.id < other.lineage.id;
  }

  /** Its contents, if nothing has been written. */
  get untouched(): Contents | undefined {
    return this.version === 0 && this.lineage.start instanceof Contents ? this.lineage.start : undefined;
  }

  at(place: Pointer): Cell {
    const source = this.sourceOf(place);
    return source instanceof Contents ? source.at(place) : source;
  }

  /** The cell, unless it has yet to be made. */
  peek(place: Pointer): Cell | undefined {
    const source = this.sourceOf(place);
    return source instanceof Contents ? source.cells.get(show(place))?.cell : source;
  }

  with(place: Pointer, cell: Cell): Memory {
    const next = this.successor();
    append(next.lineage.writes, show(place), { version: next.version, place, cell });
    return next;
  }

  wiped(root: Block, contents: Contents): Memory {
    const next = this.successor();
    append(next.lineage.wipes, root.key, { version: next.version, contents });
    return next;
  }

  /** The places that have been written or read, in this version or another. */
  places(): Pointer[] {
    const { start, writes, wipes } = this.lineage;
    const made = (contents: Contents) => [
      ...[...contents.cells.values()].map(({ place }) => place),
      ...(contents.frame?.older.places() ?? []),
    ];
    return [
      ...(start instanceof Contents ? made(start) : start.places()),
      ...[...writes.values()].map(([{ place }]) => place),
      ...[...wipes.values()].flat().flatMap(({ contents }) => made(contents)),
    ];
  }

  /** Whether the two have the same cell at every place that neither lists. */
  differsOnlyAtPlaces(other: Memory): boolean {
    const [low, high] = [this.version, other.version].sort((a, b) => a - b);
    const wipes = [...this.lineage.wipes.values()].flat();
    return this.lineage === other.lineage && !wipes.some(({ version }) => low < version && version <= high);
  }

  private sourceOf(place: Pointer): Cell | Contents {
    const { start, writes, wipes } = this.lineage;
    const [write, wipe] = [this.latestOf(writes.get(show(place))), this.latestOf(wipes.get(rootOf(place.block).key))];
    if (wipe && wipe.version > (write?.version ?? 0)) return wipe.contents;
    return write?.cell ?? (start instanceof Contents ? start : start.sourceOf(place));
  }

  private latestOf<Change extends { readonly version: number }>(changes: readonly Change[] = []): Change | undefined {
    let [low, high] = [0, changes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (changes[middle].version <= this.version) low = middle + 1;
      else high = middle;
    }
    return low > 0 ? changes[low - 1] : undefined;
  }

  private successor(): Memory {
    const { lineage } = this.version === this.lineage.latest ? this : Memory.from(this);
    return new Memory(lineage, ++lineage.latest);
  }
}
