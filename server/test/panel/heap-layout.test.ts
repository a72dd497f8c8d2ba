import assert from "node:assert/strict";
import fc from "fast-check";
import { drawingOf } from "../../../client/panel/heap-layout";
import type { HeapNode } from "../../src/protocol";

/** Each object with the objects that its fields refer to, which need not exist. */
function heapOf(targets: readonly (readonly number[])[]): HeapNode[] {
  return targets.map((each, id) => ({
    id: `object ${id}`,
    kind: "object",
    title: `o${id}`,
    slots: each.map((target) => ({ name: "next", amount: "1/2", value: `o${target}`, target: `object ${target}` })),
  }));
}

describe("the drawing of a heap", () => {
  it("keeps boxes apart and has an arrow for each reference, whatever the cycles", () => {
    const heaps = fc.array(fc.array(fc.nat(8), { maxLength: 3 }), { minLength: 1, maxLength: 8 });
    const property = fc.property(heaps, (targets) => {
      const { boxes, arrows, width, height } = drawingOf({ variables: [], nodes: heapOf(targets) });
      assert.equal(arrows.length, targets.flat().filter((target) => target < targets.length).length);
      assert.doesNotMatch(arrows.map(({ path }) => path).join(), /NaN|undefined/);
      for (const a of boxes) {
        assert.ok(a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height);
        const overlapping = boxes.filter(
          (b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height,
        );
        assert.deepEqual(overlapping, [a]);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it("counts what it leaves out of a large heap", () => {
    const { boxes, omitted } = drawingOf({ variables: [], nodes: heapOf(Array.from({ length: 500 }, (_, id) => [id + 1])) });
    assert.deepEqual([boxes.length, omitted], [40, 460]);
  });
});
