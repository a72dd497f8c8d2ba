// The editor's features on PVL files that are verified together.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import type { Span } from "../../src/core/span";
import { applyReplacements, type Assistant } from "../../src/frontend/editing";
import type { Host } from "../../src/frontend/language";
import { completionsOf } from "../../src/ide/completion";
import { definitionsAt, referencesAt } from "../../src/ide/navigation";
import { rename } from "../../src/ide/rename";
import { pvl } from "../../src/languages/pvl";
import { ROOT } from "../support/setup";

const [MAIN, STACK] = ["main.pvl", "stack.pvl"].map((name) => join(ROOT, name));
const TEXTS = new Map([
  [MAIN, "void main(Stack s) {\n  s.push(1) given { room = 2 };\n}\n"],
  [STACK, "class Stack {\n  int depth;\n  given int room;\n  void push(int n) { assert room > 0; }\n}\n"],
]);

describe("PVL files that form one program", () => {
  const textOf = (file: string) => TEXTS.get(file) ?? "";
  const host: Host = { root: ROOT, read: (file) => ({ text: textOf(file) }), together: () => [MAIN, STACK] };
  const lineOf = ({ file, start }: Span) => `${basename(file)}:${textOf(file).slice(0, start).split("\n").length}`;
  let assistant: Assistant;
  before(async () => {
    assistant = await pvl.assist(host);
  });
  after(() => assistant.dispose());

  const cursorAt = (file: string, word: string) => ({
    survey: assistant.survey(file, textOf(file)),
    file,
    offset: textOf(file).indexOf(word),
  });

  it("lead from a use to its definition in another", () => {
    assert.deepEqual(
      ["Stack", "push", "room"].flatMap((word) => definitionsAt(cursorAt(MAIN, word)).map(lineOf)),
      ["stack.pvl:1", "stack.pvl:4", "stack.pvl:3"],
    );
  });

  it("have their references in all", () => {
    const found = referencesAt(cursorAt(STACK, "room"), []).map(({ span }) => lineOf(span));
    assert.deepEqual(found.sort(), ["main.pvl:2", "stack.pvl:3", "stack.pvl:4"]);
  });

  it("are renamed in together", async () => {
    const result = await rename(cursorAt(MAIN, "room"), { name: "space", others: [], language: pvl, host });
    assert.ok("changes" in result, JSON.stringify(result));
    for (const [file, text] of TEXTS)
      assert.equal(applyReplacements(text, result.changes.get(file) ?? []), text.replaceAll("room", "space"));
  });

  it("offer the members that another declares", () => {
    const text = "void main(Stack s) {\n  s.\n}\n";
    const items = completionsOf(assistant.suggestions(MAIN, text, text.indexOf("\n}")), "pvl");
    assert.deepEqual(
      items.map(({ label }) => label),
      ["depth", "push"],
    );
  });
});
