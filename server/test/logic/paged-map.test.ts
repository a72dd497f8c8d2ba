import assert from "node:assert/strict";
import fc from "fast-check";
import { withEntry, withoutEntry } from "../../src/core/paged-map";

describe("an immutable map", () => {
  it("has the entries of a copy, in every version and at every size", () => {
    const change = fc.record({ from: fc.nat(), key: fc.nat(300), value: fc.option(fc.nat(), { nil: undefined }) });
    fc.assert(
      fc.property(fc.nat(200), fc.array(change, { maxLength: 60, size: "max" }), (size, changes) => {
        const first: ReadonlyMap<number, number> = new Map(Array.from({ length: size }, (_, key) => [key, key]));
        const versions = [{ map: first, copy: new Map(first) }];
        for (const { from, key, value } of changes) {
          const { map, copy: before } = versions[from % versions.length];
          const copy = new Map(before);
          if (value === undefined) copy.delete(key);
          else copy.set(key, value);
          versions.push({ map: value === undefined ? withoutEntry(map, key) : withEntry(map, key, value), copy });
        }
        for (const { map, copy } of versions) {
          assert.deepEqual([map.size, new Map(map)], [copy.size, copy]);
          for (const { key } of changes) assert.deepEqual([map.has(key), map.get(key)], [copy.has(key), copy.get(key)]);
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
