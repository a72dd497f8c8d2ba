import assert from "node:assert/strict";
import fc from "fast-check";
import { editBetween } from "../../src/frontend/edit";
import { moveSpan } from "../../src/ide/edits";

const text = fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 12 });
const SEEDED = { seed: 1, numRuns: 2000 };

describe("edits", () => {
  it("turn the one text into the other", () => {
    const property = fc.property(text, text, (before, after) => {
      const { start, end, length } = editBetween(before, after);
      assert.equal(before.slice(0, start) + after.slice(start, start + length) + before.slice(end), after);
    });
    fc.assert(property, SEEDED);
  });

  it("keep a span inside the text, and on its own text unless that is touched", () => {
    const property = fc.property(fc.array(text, { minLength: 2, maxLength: 4 }), fc.nat(12), fc.nat(12), (versions, a, b) => {
      const [first, last] = [versions[0], versions[versions.length - 1]];
      const [start, end] = [Math.min(a, b, first.length), Math.min(Math.max(a, b), first.length)];
      const edits = versions.slice(1).map((after, index) => editBetween(versions[index], after));
      const { span, touched } = moveSpan({ file: "f", start, end }, edits);
      assert.ok(0 <= span.start && span.start <= span.end && span.end <= last.length);
      if (!touched) assert.equal(last.slice(span.start, span.end), first.slice(start, end));
    });
    fc.assert(property, SEEDED);
  });
});
