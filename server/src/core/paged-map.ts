// Updates of immutable maps. A small one is copied; a large one shares all but one page with the map that it came from.

const LARGEST_COPIED = 48;
const PAGE = 64;

export function withEntry<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key, value: Value): ReadonlyMap<Key, Value> {
  return isSmall(map) ? new Map(map).set(key, value) : PagedMap.of(map).with(key, [key, value]);
}

export function withoutEntry<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): ReadonlyMap<Key, Value> {
  if (!map.has(key)) return map;
  return isSmall(map) ? new Map([...map].filter(([each]) => each !== key)) : PagedMap.of(map).with(key, undefined);
}

function isSmall(map: ReadonlyMap<unknown, unknown>): boolean {
  return map.size <= LARGEST_COPIED;
}

type Slot<Key, Value> = readonly [Key, Value] | undefined;

class PagedMap<Key, Value> implements ReadonlyMap<Key, Value> {
  private constructor(
    /** Where each key has its slot. It only grows, so all versions of a map share it. */
    private readonly places: Map<Key, number>,
    private readonly pages: readonly (readonly Slot<Key, Value>[] | undefined)[],
    readonly size: number,
  ) {}

  static of<Key, Value>(map: ReadonlyMap<Key, Value>): PagedMap<Key, Value> {
    if (isPaged(map)) return map;
    const entries = [...map];
    const pages = Array.from({ length: Math.ceil(map.size / PAGE) }, (_, at) => entries.slice(at * PAGE, (at + 1) * PAGE));
    return new PagedMap(new Map(entries.map(([key], place) => [key, place])), pages, map.size);
  }

  with(key: Key, slot: Slot<Key, Value>): PagedMap<Key, Value> {
    const place = this.places.get(key) ?? this.places.size;
    this.places.set(key, place);
    const at = Math.floor(place / PAGE);
    const [pages, page] = [this.pages.slice(), this.pages[at]?.slice() ?? []];
    page[place % PAGE] = slot;
    pages[at] = page;
    return new PagedMap(this.places, pages, this.size + Number(slot !== undefined) - Number(this.has(key)));
  }

  get(key: Key): Value | undefined {
    return this.slot(key)?.[1];
  }

  has(key: Key): boolean {
    return this.slot(key) !== undefined;
  }

  forEach(visit: (value: Value, key: Key, map: ReadonlyMap<Key, Value>) => void): void {
    for (const [key, value] of this) visit(value, key, this);
  }

  entries(): MapIterator<[Key, Value]> {
    return this.plain().entries();
  }

  keys(): MapIterator<Key> {
    return this.plain().keys();
  }

  values(): MapIterator<Value> {
    return this.plain().values();
  }

  [Symbol.iterator](): MapIterator<[Key, Value]> {
    return this.entries();
  }

  private slot(key: Key): Slot<Key, Value> {
    const place = this.places.get(key);
    return place === undefined ? undefined : this.pages[Math.floor(place / PAGE)]?.[place % PAGE];
  }

  private plain(): Map<Key, Value> {
    return new Map(this.pages.flat().filter((slot) => slot !== undefined));
  }
}

function isPaged<Key, Value>(map: ReadonlyMap<Key, Value>): map is PagedMap<Key, Value> {
  return map instanceof PagedMap;
}
