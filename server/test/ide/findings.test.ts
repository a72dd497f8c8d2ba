import assert from "node:assert/strict";
import type { Diagnostic } from "../../src/core/diagnostics";
import type { Span } from "../../src/core/span";
import { findingsOf } from "../../src/ide/findings";
import { SourceLines } from "../../src/ide/lines";

const TEXT = "assert first &&\r\n second\ndefine outer inner\ndefine inner body";
const lines = new SourceLines(
  new Map([
    ["main", TEXT],
    ["a", TEXT],
  ]),
);

const span = (text: string, file = "main"): Span => ({ file, start: TEXT.indexOf(text), end: TEXT.indexOf(text) + text.length });
const error = (place: Span, focus?: Span): Diagnostic => {
  return { severity: "error", code: "c", message: "m", span: place, focus: focus && { span: focus, message: "here" } };
};
/** The text of each finding's range, then of its related places. */
const shown = (...diagnostics: Diagnostic[]) =>
  findingsOf(diagnostics, lines, "main").map((each) =>
    [each, ...each.related].map(({ span }) => TEXT.slice(span.start, span.end)),
  );

describe("findings", () => {
  it("narrow to a focus on the same line, and relate any other", () => {
    assert.deepEqual(shown(error(span("assert"), span("first"))), [["first"]]);
    assert.deepEqual(shown(error(span("assert"), span("second"))), [["assert", "second"]]);
    assert.deepEqual(shown(error(span("assert"), span("first", "a"))), [["assert", "first"]]);
  });

  it("lead from a macro's body through each use", () => {
    const inner = { ...span("inner"), use: { macro: "outer", span: span("first") } };
    const body = { ...span("body"), use: { macro: "inner", span: inner } };
    assert.deepEqual(shown(error(span("assert"), body)), [["first", "body", "inner", "first"]]);
  });

  it("are merged and sorted, with the main file first", () => {
    const twice = [error(span("assert"), span("second")), error(span("assert"), span("body"))];
    assert.deepEqual(shown(error(span("first", "a")), error(span("second")), ...twice), [
      ["assert", "second", "body"],
      ["second"],
      ["first"],
    ]);
  });
});
