// PVL's editor features on text that is cut off, mangled or extreme.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readSource } from "../../src/host/files";
import { applyReplacements, type Assistant, touches } from "../../src/frontend/editing";
import { pvl } from "../../src/languages/pvl";
import { ROOT } from "../support/setup";

const file = join(ROOT, "buffer.pvl");
const examples = ["gap-buffer", "coloured-tiles"].map((name) => readFileSync(join(ROOT, "examples", `${name}.pvl`), "utf8"));

describe("the editor features for PVL", () => {
  let assistant: Assistant;
  before(async () => {
    assistant = await pvl.assist({ root: ROOT, read: readSource });
  });
  after(() => assistant.dispose());

  function survey(text: string, offset: number): void {
    const found = assistant.survey(file, text);
    assert.ok(touches(assistant.suggestions(file, text, offset).word, offset));
    assert.ok(found.occurrences(file).every(({ span }, i, all) => i === 0 || all[i - 1].span.end <= span.start));
    for (const { span, nameSpan } of assistant.entities(file, text)) assert.ok(touches(span, nameSpan.end));
  }

  it("answer wherever a part of a program is missing", () => {
    const property = fc.property(fc.constantFrom(...examples), fc.nat(), fc.nat(200), (text, at, length) => {
      survey(text.slice(0, at % text.length) + text.slice((at % text.length) + length), at % text.length);
    });
    fc.assert(property, { numRuns: 40, seed: 1 });
  });

  it("answer on extreme nesting and length", () => {
    const parts = String.raw`(;{;f(;seq<;.f;x[;- ;(\forall int i = ;\unfolding ;if (a) ;ghost ;adt A {;new int[;|;{:;f() given {a=`;
    for (const part of parts.split(";")) {
      for (const start of ["", "class C { C f; void m(C x) { x"]) survey(`${start} ${part.repeat(4000)}`, start.length);
    }
  });

  it("restore the layout of the examples from one without indentation", () => {
    for (const text of examples) {
      const flat = text.replace(/(?<=[;{}]\n+) +(?=\w+ \w|\}|\/\/)/g, "");
      const result = assistant.format(flat, { tabSize: 2, insertSpaces: true });
      assert.notEqual(flat, text);
      assert.equal("refusal" in result ? result.refusal : applyReplacements(flat, result.replacements), text);
    }
  });
});
