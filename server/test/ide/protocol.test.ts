// The editor features over the built server's standard streams.
import assert from "node:assert/strict";
import type * as lsp from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { TOKEN_MODIFIERS, TOKEN_TYPES } from "../../src/ide/semantic-tokens";
import { Editor } from "../lsp/editor";
import { Scratch } from "../support/setup";

const LIBRARY = "// The payload.\nfield val: Int\nmethod put(x: Ref, n: Int)\n";
const MAIN = 'import "lib.vpr"\r\nmethod m(x: Ref) {\r\n/* 😀 */ assume x.val>0\r\n  put(x, 1)\r\n}\r\n';

const range = (line: number, from: number, to: number) => ({ start: { line, character: from }, end: { line, character: to } });

describe("the editor features over the protocol", () => {
  let editor: Editor;
  afterEach(() => editor.kill());
  const scratch = new Scratch();
  beforeEach(async () => {
    editor = new Editor(scratch);
    scratch.write("lib.vpr", LIBRARY);
    scratch.write("deep/closed.vpr", 'import "../lib.vpr"\ndefine valueOf(r) r.val\n');
    const capabilities = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
    await editor.initialize({}, { capabilities, workspaceFolders: [{ uri: editor.uri(""), name: "scratch" }] });
    editor.open("main.vpr", MAIN);
  });

  const ask = <Result>(method: string, line = 0, character = 0, further: object = {}) => {
    const params = { textDocument: { uri: editor.uri("main.vpr") }, position: { line, character }, ...further };
    return editor.request<Result>(`textDocument/${method}`, params);
  };

  it("complete and help with what was typed a moment ago", async () => {
    editor.edit("main.vpr", "x.v", range(3, 9, 11));
    const [item, ...rest] = await ask<lsp.CompletionItem[]>("completion", 3, 12);
    assert.deepEqual([item.textEdit, item.detail, rest], [{ range: range(3, 11, 12), newText: "val" }, "field val: Int", []]);
    assert.deepEqual(item.documentation, { kind: "markdown", value: "The payload." });
    const { signatures, activeParameter } = await ask<lsp.SignatureHelp>("signatureHelp", 3, 12);
    assert.deepEqual([signatures[0].parameters, activeParameter], [[{ label: [11, 17] }, { label: [19, 25] }], 1]);
    const snippets = (await ask<lsp.CompletionItem[]>("completion", 3, 2)).filter((each) => each.insertTextFormat === 2);
    assert.ok(snippets.some(({ label }) => label === "while"));
  });

  it("find and rename a name in open, imported and closed files", async () => {
    assert.deepEqual(await ask("definition", 2, 19), [{ uri: editor.uri("lib.vpr"), range: range(1, 6, 9) }]);
    editor.open("untitled:other", "field val: Int");
    editor.open("lib.vpr", `\n${LIBRARY}`);
    const uses = [
      { uri: editor.uri("main.vpr"), range: range(2, 18, 21) },
      { uri: editor.uri("deep/closed.vpr"), range: range(1, 20, 23) },
    ];
    assert.deepEqual(await ask("references", 2, 19, { context: { includeDeclaration: false } }), uses);
    assert.deepEqual(await ask("documentHighlight", 2, 19), [{ range: uses[0].range }]);
    assert.deepEqual(await ask("prepareRename", 2, 19), uses[0].range);
    const places = [...uses, { uri: editor.uri("lib.vpr"), range: range(2, 6, 9) }];
    const changes = Object.fromEntries(places.map((each) => [each.uri, [{ range: each.range, newText: "load" }]]));
    assert.deepEqual(await ask("rename", 2, 19, { newName: "load" }), { changes });
    await assert.rejects(
      ask("rename", 2, 19, { newName: "valueOf" }),
      /would clash with `define valueOf\(r\)` \(closed.vpr, line 2\)/,
    );
    const found = await editor.request<lsp.SymbolInformation[]>("workspace/symbol", { query: "vof" });
    assert.deepEqual(
      found.map(({ location }) => location),
      [{ uri: uses[1].uri, range: range(1, 7, 14) }],
    );
  });

  it("describe and format a document", async () => {
    const [symbol] = await ask<lsp.DocumentSymbol[]>("documentSymbol");
    assert.deepEqual([symbol.name, symbol.detail, symbol.selectionRange], ["m", "(x: Ref)", range(1, 7, 8)]);
    assert.deepEqual(await ask("foldingRange"), [{ startLine: 1, endLine: 3 }]);
    const [selection] = await ask<lsp.SelectionRange[]>("selectionRange", 0, 0, { positions: [{ line: 2, character: 19 }] });
    assert.deepEqual([selection.range, selection.parent?.range], [range(2, 18, 21), range(2, 16, 21)]);
    const { data } = await ask<lsp.SemanticTokens>("semanticTokens/full");
    assert.deepEqual(data.slice(10, 15), [1, 9, 6, TOKEN_TYPES.indexOf("keyword"), 1 << TOKEN_MODIFIERS.indexOf("ghost")]);
    const edits = await ask<lsp.TextEdit[]>("formatting", 0, 0, { options: { tabSize: 2, insertSpaces: true } });
    const formatted = TextDocument.applyEdits(TextDocument.create("", "viper", 1, MAIN), edits);
    assert.equal(formatted, MAIN.replace("/*", "  /*").replace(">", " > "));
  });

  it("have no answer for a document that is not open", async () => {
    editor.close("main.vpr");
    assert.equal(await ask("completion"), null);
  });
});
