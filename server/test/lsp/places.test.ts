// Where results are shown, and when they are renewed.
import assert from "node:assert/strict";
import type { CodeAction } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { PROOF, type ProofReply, STOP, VERIFY } from "../../src/protocol";
import { verifyJson } from "../cli/run";
import { NEEDS_SOLVER, Scratch } from "../support/setup";
import { Editor } from "./editor";

describe("results in the editor", () => {
  const scratch = new Scratch();
  let editor: Editor;
  afterEach(() => editor.kill());

  async function open(name: string, text: string, settings: object = {}): Promise<void> {
    editor = new Editor(scratch);
    await editor.initialize({ cache: "memory", ...settings }, { rootUri: editor.uri("") });
    scratch.write(name, text);
    editor.open(name, text);
  }
  const marked = (name: string, text: string) =>
    editor.diagnostics(name).map(({ range }) => `${range.start.line} ${TextDocument.create("", "", 0, text).getText(range)}`);
  async function titles(name: string): Promise<string[]> {
    const diagnostics = editor.diagnostics(name);
    const params = { textDocument: { uri: editor.uri(name) }, range: diagnostics[0].range, context: { diagnostics } };
    return (await editor.request<CodeAction[]>("textDocument/codeAction", params)).map(({ title }) => title);
  }

  it("mark the faulty text of a function and a predicate, with a light bulb, while the JSON keeps its line", async () => {
    const text = `field size: Int
predicate box(x: Ref) { acc(x.size) }
function sizeOf(x: Ref): Int
  requires box(x)
{
  1 + x.size
}
predicate big(x: Ref) {
  x.size > 9
}
`;
    await open("a.vpr", text);
    await editor.done("a.vpr");
    assert.deepEqual(marked("a.vpr", text), ["5 x.size", "8 x.size"]);
    assert.match((await titles("a.vpr"))[0], /unfolding box\(x\)/);
    assert.deepEqual(
      verifyJson(scratch, ["a.vpr"]).results[0].diagnostics.map(({ line }) => line),
      [3, 8],
    );
  });

  it("put an import's error on the import that leads to it", async () => {
    scratch.write("good/util.vpr", "");
    scratch.write("bad/util.vpr", "method odd() { assert false }\n");
    scratch.write("middle.vpr", 'import "bad/util.vpr"\nimport "own.vpr"\n');
    scratch.write("own.vpr", "method worse() { assert 1 > 2 }\n");
    const text = '// Once there was import "own.vpr" here.\nimport "good/util.vpr"\nimport "middle.vpr"\nimport "own.vpr"\n';
    await open("a.vpr", text);
    await editor.done("a.vpr");
    assert.deepEqual(
      editor
        .diagnostics("a.vpr")
        .map(({ range, relatedInformation }) => [range.start.line, relatedInformation?.[0].location.uri]),
      [
        [2, editor.uri("bad/util.vpr")],
        [3, editor.uri("own.vpr")],
      ],
    );
  });

  it("name the callers that a contract fix breaks in other files, and no others", async () => {
    scratch.write("middle.vpr", 'import "a.vpr"\n');
    scratch.write(
      "app/main.vpr",
      `import "../middle.vpr"
method poor(x: Ref) { reset(x) }
method rich(x: Ref) requires acc(x.count) { reset(x) }
method wrong(x: Ref) { reset(x); assert false }
`,
    );
    await open("a.vpr", "field count: Int\nmethod reset(x: Ref)\n{\n  x.count := 0\n}\n");
    await editor.done("a.vpr");
    assert.match((await titles("a.vpr"))[0], /\(changes the contract of reset; poor in main\.vpr will no longer verify\)$/);
  });

  it("are renewed when the text is reverted, or read again from the disk", async () => {
    const [good, bad] = ["method m() {\r\n  assert true\r\n}\r\n", "method m() {\r\n  assert false\r\n}\r\n"];
    await open("a.vpr", good);
    await editor.done("a.vpr");
    editor.edit("a.vpr", bad);
    await editor.checked("a.vpr");
    assert.equal(editor.lastStatus("a.vpr")?.stale, true);
    editor.edit("a.vpr", good);
    assert.equal((await editor.done("a.vpr")).verdict, "verified");
    scratch.write("a.vpr", bad);
    editor.edit("a.vpr", bad);
    assert.equal((await editor.done("a.vpr")).verdict, "failed");
  });

  it("say that they were stopped, and a stop ends the panel's proof too", async () => {
    await open("a.vpr", NEEDS_SOLVER, { solver: scratch.fakeSolver("hang") });
    const place = { uri: editor.uri("a.vpr"), position: { line: 0, character: 8 } };
    const opened = await editor.request<ProofReply<"open">>(`${PROOF}open`, place);
    assert("value" in opened);
    const proving = editor.request(`${PROOF}conditions`, { handle: opened.value?.handle });
    await scratch.queriedSolver();
    const done = editor.done("a.vpr");
    editor.notify(STOP, {});
    assert.deepEqual([await proving, (await done).stopped], [{ problem: "The work was stopped." }, true]);
  });

  it("are not given unasked for C that has only assert", async () => {
    await open("plain.c", "#include <assert.h>\nint half(int n) {\n  assert(n > 0);\n  return n / 2;\n}\n");
    editor.open("acsl.c", "//@ ensures \\result == 1;\nint one(void) { return 1; }\n");
    await editor.done("acsl.c");
    assert.deepEqual([editor.lastStatus("plain.c"), editor.diagnostics("plain.c")], [undefined, []]);
    editor.notify(VERIFY, { uri: editor.uri("plain.c") });
    assert.equal((await editor.done("plain.c")).verdict, "failed");
  });
});
