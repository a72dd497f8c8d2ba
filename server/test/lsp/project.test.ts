import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { CodeAction, Location } from "vscode-languageserver";
import { Scratch, until } from "../support/setup";
import { Editor } from "./editor";

describe("krait.json in the editor", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(async () => {
    editor = new Editor(scratch);
    await editor.initialize({ cache: "memory" }, { rootUri: editor.uri("") });
  });
  afterEach(() => editor.kill());

  async function open(name: string, text: string) {
    scratch.write(name, text);
    editor.open(name, text);
    return (await editor.done(name)).verdict;
  }

  it("is followed as it comes, breaks and goes, and so are the files that its patterns match", async () => {
    const becomes = (verdict: string) => editor.status("app/main.vpr", (status) => status.verdict === verdict);
    assert.equal(await open("app/main.vpr", "method main() {\n  half(4)\n}\n"), "invalid");
    scratch.write("krait.json", '{ "together": [["app/main.vpr", "lib/*.vpr"]] }');
    await becomes("invalid");
    scratch.write("lib/half.vpr", "method half(n: Int)\n");
    await becomes("verified");
    const place = { textDocument: { uri: editor.uri("app/main.vpr") }, position: { line: 1, character: 3 } };
    assert.equal((await editor.request<Location[]>("textDocument/definition", place))[0].uri, editor.uri("lib/half.vpr"));

    scratch.write("krait.json", '{\n  "assume": ["luck"] }');
    await becomes("invalid");
    assert.deepEqual(
      [editor.squiggles("krait.json"), editor.squiggles("app/main.vpr")],
      [["project.error 1"], ["project.error 0"]],
    );
    rmSync(join(scratch.path, "krait.json"));
    await until(() => editor.squiggles("krait.json").length === 0);
    assert.deepEqual(editor.squiggles("app/main.vpr"), ["typechecker.error 1"]);
  });

  for (const [extension, user, declarer] of [
    ["pvl", "void open() {\n  Account a = new Account();\n}\n", "class Account {\n  int balance;\n}\n"],
    ["vpr", "method open() {\n  var a: Account\n}\n", "domain Account {}\n"],
  ]) {
    it(`is written by the fix for a type that another file declares: ${extension}`, async () => {
      const [main, account] = [`app/main.${extension}`, `model/account.${extension}`];
      scratch.write(account, declarer);
      scratch.write(`model/loan.${extension}`, declarer.replace("Account", "Loan"));
      assert.equal(await open(main, user), "invalid");
      const diagnostics = editor.diagnostics(main);
      const params = { textDocument: { uri: editor.uri(main) }, range: diagnostics[0].range, context: { diagnostics } };
      const actions = await editor.request<CodeAction[]>("textDocument/codeAction", params);
      assert.deepEqual(
        actions.map(({ title }) => title),
        [`Verify together with ${join("..", account)}, which declares Account (writes krait.json)`],
      );
      const done = editor.done(main);
      await editor.request("workspace/executeCommand", { ...actions[0].command });
      assert.equal((await done).verdict, "verified");
      assert.deepEqual(JSON.parse(readFileSync(join(scratch.path, "krait.json"), "utf8")), { together: [[main, account]] });
    });
  }
});
