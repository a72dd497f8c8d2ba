import assert from "node:assert/strict";
import type { Location, WorkspaceEdit } from "vscode-languageserver";
import { Scratch, until } from "../support/setup";
import { Editor } from "./editor";

describe("the setting krait.together", () => {
  const scratch = new Scratch();

  it("makes one program of a group, and follows changes to its other files", async () => {
    const editor = new Editor(scratch);
    const main = "method main() {\n  half(4)\n}\n";
    const group = [scratch.write("main.vpr", main), scratch.write("half.vpr", "method half(n: Int)\n  requires n % 2 == 0\n")];
    try {
      await editor.initialize({ together: [group] });
      editor.open("main.vpr", main);
      assert.equal((await editor.done("main.vpr")).verdict, "verified");
      editor.open("half.vpr", "method half(n: Int)\n  requires n % 2 == 1\n");
      await until(() => editor.squiggles("main.vpr").length > 0);
      assert.deepEqual(editor.squiggles("main.vpr"), ["call.precondition:assertion.false 1"]);
    } finally {
      await editor.kill();
    }
  });

  for (const [extension, caller, callee] of [
    ["vpr", "method main() {\n  half(4)\n}\n", "\nmethod half(n: Int)\n"],
    ["qfis", "routine main do\n  half(4)\nend\n", "\nroutine half (n) do end\n"],
  ]) {
    it(`lets names be followed and renamed across the files of a group: ${extension}`, async () => {
      const editor = new Editor(scratch);
      const [main, half] = [`main.${extension}`, `half.${extension}`];
      try {
        await editor.initialize({ together: [[scratch.write(main, caller), scratch.write(half, callee)]] });
        editor.open(main, caller);
        const place = { textDocument: { uri: editor.uri(main) }, position: { line: 1, character: 3 } };
        const [{ uri, range }] = await editor.request<Location[]>("textDocument/definition", place);
        assert.deepEqual([uri, range.start.line], [editor.uri(half), 1]);
        const edit = await editor.request<WorkspaceEdit>("textDocument/rename", { ...place, newName: "halve" });
        assert.deepEqual(Object.keys(edit.changes ?? {}).sort(), [editor.uri(half), editor.uri(main)]);
      } finally {
        await editor.kill();
      }
    });
  }
});
