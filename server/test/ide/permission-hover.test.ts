import assert from "node:assert/strict";
import type { Note } from "../../src/results/proof";
import type { Span } from "../../src/core/span";
import { Lines } from "../../src/ide/lines";
import { balanceHints, permissionHover } from "../../src/ide/permission-hover";

const span = (start: number, end: number): Span => ({ file: "a", start, end });
const note = (where: Span, text: string, place?: Span): Note => ({ span: where, remarks: [{ text, place }] });
const hover = (notes: Note[], offset: number) =>
  permissionHover(notes, { file: "a", offset }, ({ start }) => ({ label: `line ${start}`, href: "file:///a(1)" }));

describe("the text of a permission hover", () => {
  it("is the innermost note's", () => {
    const notes = [note(span(0, 10), "outer"), note(span(2, 4), "inner")];
    assert.deepEqual(
      [3, 4, 10].map((offset) => hover(notes, offset)),
      ["inner", "outer", undefined],
    );
  });

  it("has code and links as its only markup", () => {
    assert.equal(
      hover([note(span(0, 1), "# `a[i] * <b>` given to _m_ [x](y) <i>.", span(7, 8))], 0),
      "\\# `a[i] * <b>` given to \\_m\\_ \\[x\\](y) \\<i\\>, [line 7](<file:///a(1)>).",
    );
  });

  it("joins the notes from one use of a macro", () => {
    const inMacro = (start: number): Span => ({ ...span(start, start + 1), use: { macro: "m", span: span(20, 25) } });
    assert.equal(hover([note(inMacro(0), "one"), note(inMacro(2), "two"), note(inMacro(4), "one")], 22), "one  \ntwo");
  });
});

describe("an inlay hint", () => {
  it("is cut short if it is long, and keeps its whole text aside", () => {
    const gains = Array.from({ length: 20 }, (_, index) => `acc(x.f${index})`);
    const [{ label, whole }] = balanceHints([{ span: span(0, 3), gains, losses: [] }], "a", new Lines("new"));
    assert.match(label, /^\+acc\(x\.f0\).{60,70}…$/);
    assert.match(whole ?? "", /\+acc\(x\.f19\)$/);
  });
});
