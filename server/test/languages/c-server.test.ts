import assert from "node:assert/strict";
import type { CodeAction, Hover } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { VERIFY } from "../../src/protocol";
import { Editor } from "../lsp/editor";
import { Scratch } from "../support/setup";

const PLAIN = "/** @param a */ // assert(p)\nint first(int a[]) { return a[0]; }\n";
const ORDINARY = "#include <assert.h>\n/*@null@*/ void step(int *p) { assert(p); p++; }\n";
const ASSERTING = "void f(int x) { __VERIFIER_assert(x > 0); }\n";

describe("C files over the protocol", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  const codes = (name: string) => editor.diagnostics(name).map(({ code }) => code);

  it("are left alone unless they have specifications, or the user asks", async () => {
    await editor.initialize();
    editor.open("plain.c", PLAIN);
    editor.open("ordinary.c", ORDINARY);
    editor.save("plain.c");
    editor.open("asserting.c", ASSERTING);
    editor.open("specified.c", "//@ ensures \\result > 0;\nfloat f(void) { return 1; }\n");
    const results = await Promise.all([editor.done("asserting.c"), editor.done("specified.c")]);
    assert.deepEqual(
      results.map(({ verdict }) => verdict),
      ["failed", "invalid"],
    );
    for (const name of ["plain.c", "ordinary.c"]) {
      assert.equal(editor.lastStatus(name), undefined);
      assert.deepEqual(codes(name), []);
      const place = { textDocument: { uri: editor.uri(name) }, position: { line: 1, character: 29 } };
      assert.equal(await editor.request("textDocument/hover", place), null);
    }

    editor.notify(VERIFY, { uri: editor.uri("plain.c") });
    await editor.done("plain.c");
    assert.deepEqual(codes("plain.c"), ["assignment.failed:index.out.of.bounds"]);

    editor.edit("asserting.c", ORDINARY);
    editor.save("asserting.c");
    assert.deepEqual((await editor.done("asserting.c")).members, []);
    assert.deepEqual(codes("asserting.c"), []);
  });

  it("show what is inferred of a loop, also in an inlined function, and write it down", async () => {
    const loop = "  for (int i = 0; i < n; i++) a[i] = i;\n";
    const filling = `//@ ensures \\forall integer k; 0 <= k < n ==> a[k] == k;\nvoid fill(int n, int a[n]) {\n${loop}}\n`;
    const text = `${filling}void count(int n, int a[]) {\n${loop}}\nvoid client(int n) { int a[n]; count(n, a); assert(a[n - 1] == n - 1); }\n`;
    await editor.initialize();
    editor.open("a.c", text);
    assert.equal((await editor.done("a.c")).verdict, "verified");
    const textDocument = { uri: editor.uri("a.c") };
    for (const line of [2, 5]) {
      const hover = await editor.request<Hover | null>("textDocument/hover", { textDocument, position: { line, character: 3 } });
      assert.match(JSON.stringify(hover), /a\[.*\] == /);
    }
    const position = { line: 2, character: 3 };
    const asked = { textDocument, range: { start: position, end: position }, context: { diagnostics: [] } };
    const [action] = await editor.request<CodeAction[]>("textDocument/codeAction", asked);
    const written = TextDocument.applyEdits(
      TextDocument.create("", "c", 0, text),
      action.edit?.changes?.[textDocument.uri] ?? [],
    );
    assert.match(written, /\{\n {2}\/\*@ loop invariant [^]*\\forall[^]*; \*\/\n {2}for /);
  });
});
