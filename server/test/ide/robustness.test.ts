// The editor features on text that is cut off, mangled or extreme.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readSource } from "../../src/host/files";
import { foldsOf, selectionsAt } from "../../src/ide/ranges";
import { semanticTokensOf } from "../../src/ide/semantic-tokens";
import { signatureAt } from "../../src/ide/signature-help";
import { applyReplacements, type Assistant, touches } from "../../src/frontend/editing";
import { qfis } from "../../src/languages/qfis";
import { viper } from "../../src/languages/viper";
import { RESERVED } from "../../src/languages/viper/syntax/tokens";
import { analyze, messagesOf, samplePrograms } from "../languages/support";
import { ROOT } from "../support/setup";

const file = join(ROOT, "buffer.vpr");
const SPACES = { tabSize: 2, insertSpaces: true };

describe("the editor features", () => {
  let assistant: Assistant;
  before(async () => {
    assistant = await viper.assist({ root: ROOT, read: readSource });
  });
  after(() => assistant.dispose());

  const formatted = (text: string, options = SPACES) => {
    const result = assistant.format(text, options);
    return "refusal" in result ? result.refusal : applyReplacements(text, result.replacements);
  };

  function askEverything(text: string, offset: number, asked = assistant): void {
    const survey = asked.survey(file, text);
    const cursor = { survey, file, offset };
    assert.ok(touches(asked.suggestions(file, text, offset).word, offset));
    assert.ok(signatureAt(cursor, "viper")?.parameters.every(({ start }) => start > 0) ?? true);
    assert.ok(semanticTokensOf(survey, file).every(({ start }, i, all) => i === 0 || all[i - 1].end <= start));
    assert.ok(selectionsAt(asked, text, offset).every((each) => touches(each, offset)));
    for (const each of survey.files.values()) {
      assert.ok(foldsOf(each).every(({ first, last }) => first < last));
      assert.ok(each.entities.every(({ span, nameSpan }) => span.start <= nameSpan.start && nameSpan.end <= span.end));
    }
  }

  it("answer anywhere in a program from which a part is missing", () => {
    const cuts = fc.tuple(fc.constantFrom(...samplePrograms()), fc.nat(), fc.oneof(fc.nat(30), fc.nat()));
    const property = fc.property(cuts, ([program, at, length]) => {
      const offset = at % (program.length + 1);
      askEverything(program.slice(0, offset) + program.slice(offset + length), offset);
    });
    fc.assert(property, { numRuns: 500, seed: 1 });
  });

  it("answer anywhere in a qfis program from which a part is missing", async () => {
    const other = await qfis.assist({ root: ROOT, read: readSource });
    const folder = join(ROOT, "examples/qfis");
    const programs = readdirSync(folder)
      .filter((name) => name.endsWith(".qfis"))
      .sort()
      .map((name) => readFileSync(join(folder, name), "utf8"));
    const property = fc.property(fc.constantFrom(...programs), fc.nat(), fc.nat(40), (program, at, length) => {
      const offset = at % (program.length + 1);
      askEverything(program.slice(0, offset) + program.slice(offset + length), offset, other);
    });
    fc.assert(property, { numRuns: 150, seed: 1 });
    other.dispose();
  });

  it("answer on extreme nesting", () => {
    for (const part of [
      "(",
      "{",
      "f(",
      "Seq[",
      "x.f",
      ".f",
      "- ",
      "forall i: Int :: ",
      "let a == (a) in ",
      "define a ",
      "if (a) {",
    ]) {
      const text = `field f: Ref adt A { B(f: A) } method m(x: Ref) { var v: ${part.repeat(5000)}`;
      askEverything(text, text.length);
    }
    const deep = `method m() {\n${"{\n".repeat(5000)}${"}\n".repeat(5001)}`;
    assert.ok(formatted(deep).startsWith("method m() {\n  {\n    {\n"));
  });

  it("answer inside a comment that is opened again and again", async () => {
    const text = `field f: Int ${"/* ".repeat(100_000)}`;
    askEverything(text, 7);
    assert.equal(formatted(text), "syntax");
    assert.deepEqual(await messagesOf(text), ["This comment is never closed: `*/` is missing."]);
  });

  it("follow no names in a file past their limit", () => {
    const names = (words: number) => assistant.entities(file, `field f: Int // ${"a ".repeat(words)}`).map(({ name }) => name);
    assert.deepEqual([names(999_000), names(1_000_000)], [["f"], []]);
  });

  it("know the reserved words of the grammar", async () => {
    for (const word of RESERVED) {
      const { diagnostics } = await analyze(`method m() { var ${word}: Int }`);
      assert.equal(diagnostics.at(0)?.code, "parser.error", word);
    }
  });

  it("format any layout of a program once and for all", () => {
    const programs = samplePrograms().filter((each) => formatted(each) !== "syntax");
    const gap = fc.constantFrom(
      " ",
      " ",
      " ",
      "   ",
      "\t",
      "\n",
      "\n     ",
      "\n\n\t",
      " /* a */ ",
      " // b\n ",
      "\n   /* c\n */ ",
    );
    const layouts = fc.tuple(fc.constantFrom(...programs), fc.array(gap, { minLength: 7, maxLength: 40 }), fc.boolean());
    const property = fc.property(layouts, ([program, gaps, insertSpaces]) => {
      let next = 0;
      const text = program.replace(/\/\/.*\n|\/\*[^]*?\*\/|".*"|\s+/g, (found) =>
        found.trim() ? found : gaps[next++ % gaps.length],
      );
      const once = formatted(text, { tabSize: 3, insertSpaces });
      assert.equal(once.replace(/\s/g, ""), text.replace(/\s/g, ""));
      assert.equal(formatted(once, { tabSize: 3, insertSpaces }), once);
    });
    fc.assert(property, { numRuns: 300, seed: 1 });
  });

  it("format without touching a byte-order mark or the line endings", () => {
    assert.equal(
      formatted("\uFEFF method m() {  \r\n\r\nassert true // a \r}"),
      "\uFEFFmethod m() {\r\n\r\n  assert true // a\r}\r\n",
    );
    assert.equal(formatted(""), "");
  });
});
