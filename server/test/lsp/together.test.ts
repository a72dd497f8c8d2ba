import assert from "node:assert/strict";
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
});
