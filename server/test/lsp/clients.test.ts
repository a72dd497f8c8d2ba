// Clients other than VS Code, and systems other than this one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ErrorCodes } from "vscode-languageserver";
import type { Command, Hover, InitializeResult, SignatureHelp, SymbolInformation, WorkspaceEdit } from "vscode-languageserver";
import { canonical, partnersIn } from "../../src/host/paths";
import { fileOf } from "../../src/lsp/workspace";
import { KRAIT, Scratch } from "../support/setup";
import { Editor } from "./editor";

const PROGRAM = `// Takes a * b \u001b[31m\u202e
method half(n: Int)
  requires n % 2 == 0
method main() {
  half(3)
}
`;

describe("the server, with other clients", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());
  const at = (line: number, character: number) => ({ textDocument: { uri: editor.uri("a.vpr") }, position: { line, character } });

  it("sends a plain client nothing that it cannot take", async () => {
    const textDocument = {
      hover: { contentFormat: ["plaintext"] },
      signatureHelp: {},
      documentSymbol: {},
      rename: {},
      publishDiagnostics: {},
    };
    const { capabilities } = await editor.request<InitializeResult>("initialize", {
      rootUri: null,
      capabilities: { textDocument },
    });
    assert.equal(capabilities.renameProvider, true);
    editor.open("a.vpr", PROGRAM);
    await editor.done("a.vpr");
    const [{ message, relatedInformation }] = editor.diagnostics("a.vpr");
    assert.deepEqual([relatedInformation, /a\.vpr:3: /.test(JSON.stringify(message))], [undefined, true]);
    const { contents } = await editor.request<Hover>("textDocument/hover", at(4, 3));
    assert.match(JSON.stringify(contents), /^{"kind":"plaintext","value":"method half\(n: Int\)[^`]*Takes a \* b/);
    const { signatures } = await editor.request<SignatureHelp>("textDocument/signatureHelp", at(4, 7));
    assert.deepEqual(signatures[0].parameters, [{ label: "n: Int" }]);
    const symbols = await editor.request<SymbolInformation[]>("textDocument/documentSymbol", at(0, 0));
    assert.deepEqual(
      symbols.map(({ name, location }) => `${name} ${location.range.start.line}`),
      ["half 1", "main 3"],
    );
  });

  it("offers fixes as commands to a client that takes no actions with edits", async () => {
    await editor.initialize({}, { capabilities: { workspace: { applyEdit: true }, textDocument: { codeAction: {} } } });
    editor.open("a.vpr", "method m(count: Int) {\n  assert cuont == count\n}\n");
    await editor.done("a.vpr");
    const params = { ...at(0, 0), range: editor.diagnostics("a.vpr")[0].range, context: { diagnostics: [] } };
    const [command] = await editor.request<Command[]>("textDocument/codeAction", params);
    await editor.request("workspace/executeCommand", command);
    assert.equal(editor.applied[0].changes?.[editor.uri("a.vpr")][0].newText, "count");
  });

  it("escapes control characters in a hover", async () => {
    await editor.initialize();
    editor.open("a.vpr", PROGRAM);
    const shown = JSON.stringify((await editor.request<Hover>("textDocument/hover", at(4, 3))).contents);
    assert.match(shown, /b \\\\u001b.*31m\\\\u202e/);
  });

  it("renames in the closed importers of rootUri, and of folders as they come and go", async () => {
    for (const folder of ["first", "second"])
      scratch.write(`${folder}/user.vpr`, 'import "../a.vpr"\nmethod use() { half(2) }\n');
    await editor.initialize({}, { rootUri: editor.uri("first") });
    editor.open("a.vpr", PROGRAM);
    const renamed = async () =>
      Object.keys((await editor.request<WorkspaceEdit>("textDocument/rename", { ...at(1, 8), newName: "halve" })).changes ?? {});
    const folder = (name: string) => [{ uri: editor.uri(name), name }];
    assert.deepEqual((await renamed()).sort(), [editor.uri("a.vpr"), editor.uri("first/user.vpr")]);
    editor.notify("workspace/didChangeWorkspaceFolders", { event: { added: folder("second"), removed: folder("first") } });
    assert.deepEqual((await renamed()).sort(), [editor.uri("a.vpr"), editor.uri("second/user.vpr")]);
  });

  it("serves nothing before initialize, or after shutdown", async () => {
    await assert.rejects(editor.request("textDocument/hover", at(0, 0)), { code: ErrorCodes.ServerNotInitialized });
    await editor.initialize();
    await editor.request("shutdown", {});
    editor.open("a.vpr", PROGRAM);
    await assert.rejects(editor.request("textDocument/hover", at(0, 0)), { code: ErrorCodes.InvalidRequest });
    editor.process.stdin.end();
    assert.deepEqual([(await editor.exited)[0], editor.publications], [0, []]);
  });

  it("answers a body that is no JSON with an error, and goes on", async () => {
    editor.process.stdin.write("Content-Length: 3\r\n\r\n{{{");
    await editor.initialize();
    await editor.caughtUp();
  });

  it("ends at a broken header, though its input stays open", async () => {
    editor.process.stdin.write("Content-Length: many\r\n\r\n{}");
    assert.equal((await editor.exited)[0], 1);
  });

  for (const header of ["Content-Size: 2", "hello"]) {
    it(`says why it ends at the header ${header}`, () => {
      const options = { input: `${header}\r\n\r\n{}`, env: scratch.environment, encoding: "utf8" } as const;
      const { status, stderr } = spawnSync(process.execPath, [KRAIT, "lsp", "--stdio"], options);
      assert.equal(status, 1);
      assert.match(stderr, /^krait: The client sent a broken header.*\n$/);
    });
  }
});

describe("paths on Windows", () => {
  it("have one spelling, whether they come from a URI or from a setting", () => {
    const spellings = [
      fileOf("file:///c%3A/Work/a.vpr", true),
      fileOf("file:///C:/Work/a.vpr", true),
      canonical("c:/Work/x/../a.vpr", true),
    ];
    assert.deepEqual([...new Set(spellings)], ["C:\\Work\\a.vpr"]);
    assert.equal(fileOf("untitled:Untitled-1", true), "untitled:Untitled-1");
  });

  it("find their group in any case of letters, and are not read twice", () => {
    assert.deepEqual(partnersIn([["C:\\work\\A.vpr", "C:\\work\\b.vpr"]], "C:\\Work\\a.vpr", true), ["C:\\work\\b.vpr"]);
    assert.deepEqual(partnersIn([["/work/A.vpr", "/work/b.vpr"]], "/work/a.vpr", false), []);
  });
});
