// Files as people save and paste them, in every language.
import assert from "node:assert/strict";
import { VERIFY } from "../../src/protocol";
import { verifyJson } from "../cli/run";
import { type Dialect, DIALECTS } from "../languages/dialects";
import { Scratch } from "../support/setup";
import { Editor } from "./editor";

/** Its one error is at `n > 0`, which is on the fourth line after one tab and `assert `. */
function sample(dialect: Dialect): { text: string; line: number; column: number } {
  const check = `\t${dialect.check("n > 0")} ${dialect.comment} é`;
  const text = `${dialect.comment} café\n\n${dialect.routine("m", "n", check)}${dialect.comment} fin\n`;
  return { text, line: 3, column: check.indexOf("n > 0") };
}

const inEditor = (text: string) => [
  text,
  text.trimEnd(),
  `\uFEFF${text}`,
  text.replaceAll("\n", "\r\n"),
  text.replaceAll("\n", "\r"),
  text.replaceAll("é", "🐍 \u00A0\u201C\u2028"),
];
const onDisk = (text: string) => [
  ...inEditor(text),
  Buffer.from(text, "latin1"),
  Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
];

const PASTED = [
  ["\u00A0", "a non-breaking space (U+00A0)"],
  ["\u201C", "a curly quote (U+201C)"],
  ["\u2019", "a curly quote (U+2019)"],
  ["\u2212", "a dash (U+2212)"],
  ["\u200B", "an invisible character (U+200B)"],
  ["🐍", "a character outside ASCII (U+1F40D)"],
];

describe("a file as people save it", () => {
  let editor: Editor;
  after(() => editor.kill());
  const scratch = new Scratch();
  before(async () => {
    editor = new Editor(scratch);
    await editor.initialize({ cache: "memory" });
  });
  const ranges = (name: string) =>
    editor.diagnostics(name).map(({ range: { start, end } }) => [start.line, start.character, end.character]);

  it("gives the same error at the same place on the command line", () => {
    const cases = DIALECTS.flatMap((dialect) => {
      const { text, line, column } = sample(dialect);
      const expected = [["assert.failed:assertion.false", line + 1, column + 1, column + 6]];
      const extension = (index: number) => (index % 2 === 0 ? dialect.extension : dialect.extension.toUpperCase());
      return onDisk(text).map((form, index) => ({
        file: scratch.write(`dé jà/#${index}%20${extension(index)}`, form),
        expected,
      }));
    });
    const { results } = verifyJson(
      scratch,
      cases.map(({ file }) => file),
    );
    assert.deepEqual(
      results.map(({ file, diagnostics }) => ({
        file,
        expected: diagnostics.map((each) => [each.code, each.line, each.column, each.endColumn]),
      })),
      cases,
    );
  });

  for (const dialect of DIALECTS) {
    it(`gives the same error at the same place in the editor, saved or not: ${dialect.extension}`, async () => {
      const { text, line, column } = sample(dialect);
      for (const [index, form] of inEditor(text).entries()) {
        const name = index === 0 ? `untitled:new${dialect.extension}` : `dé jà/#${index}%20${dialect.extension.toUpperCase()}`;
        editor.open(name, form);
        if (dialect.extension === ".c") editor.notify(VERIFY, { uri: editor.uri(name) });
        assert.equal((await editor.done(name)).verdict, "failed");
        assert.deepEqual(ranges(name), [[line, column, column + 5]], JSON.stringify(form));
      }
    });

    it(`has a pasted character named, at its place: ${dialect.extension}`, async () => {
      const name = `pasted${dialect.extension}`;
      for (const [character, description] of PASTED) {
        for (const body of [
          character + dialect.check("n > 0"),
          dialect.check(`n${character}> 0`),
          dialect.check(`n > ${character}0`),
        ]) {
          editor.open(name, dialect.routine("m", "n", body));
          // Unasked, Krait says nothing on ordinary C.
          if (dialect.extension === ".c") editor.notify(VERIFY, { uri: editor.uri(name) });
          await editor.done(name);
          assert.ok(JSON.stringify(editor.diagnostics(name)[0].message).includes(description), body);
          assert.deepEqual(ranges(name), [[1, body.indexOf(character), body.indexOf(character) + character.length]]);
        }
      }
    });
  }

  it("may be imported in any encoding, under any name", async () => {
    const { text, line, column } = sample(DIALECTS[0]);
    for (const [index, form] of onDisk(text).entries()) {
      scratch.write(`dé jà/${index}.VPR`, form);
      editor.open("main.vpr", `import "dé jà/${index}.VPR"`);
      await editor.done("main.vpr");
      assert.deepEqual(ranges(`dé jà/${index}.VPR`), [[line, column, column + 5]]);
    }
  });

  it("has comments that are no markup in a hover", async () => {
    const comment = "<img src=x> [a](command:b) *c* ``` #";
    // In C, declarations are left to the user's own tools.
    for (const dialect of DIALECTS.filter(({ extension }) => extension !== ".c")) {
      const name = `hover${dialect.extension}`;
      const routine = dialect.routine("marked", "n", dialect.check("n > 0"));
      editor.open(name, `${dialect.comment} ${comment}\n${routine}`);
      const position = { line: 1, character: routine.indexOf("marked") };
      const { contents } = await editor.request<{ contents: { value: string } }>("textDocument/hover", {
        textDocument: { uri: editor.uri(name) },
        position,
      });
      assert.ok(contents.value.includes("\n\n\\<img src=x\\> \\[a\\](command:b) \\*c\\* \\`\\`\\` \\#"), contents.value);
    }
  });
});
