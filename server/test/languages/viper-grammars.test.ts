import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, Scratch } from "../support/setup";
import { assertSameTrees, itWithNativeParser } from "./native";
import { samplePrograms } from "./support";

describe("Viper's grammars", () => {
  const scratch = new Scratch();

  itWithNativeParser("give the same trees natively and in WebAssembly", async () => {
    await assertSameTrees("viper", samplePrograms(), scratch.path);
  });

  it("highlight as the TextMate sample says", () => {
    const runner = join(ROOT, "node_modules/vscode-tmgrammar-test/dist/unit.js");
    const args = [runner, "--grammar", "syntaxes/viper.tmLanguage.json", "server/test/languages/highlighting.vpr"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /highlighting\.vpr/);
  });
});
