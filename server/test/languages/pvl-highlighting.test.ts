import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ROOT } from "../support/setup";

describe("PVL's TextMate grammar", () => {
  it("highlights as the sample says", () => {
    const sample = ["--grammar", "syntaxes/pvl.tmLanguage.json", "server/test/languages/highlighting.pvl"];
    const run = spawnSync(process.execPath, ["node_modules/vscode-tmgrammar-test/dist/unit.js", ...sample], { cwd: ROOT });
    assert.equal(run.status, 0, run.output.join(""));
    assert.match(String(run.stdout), /highlighting\.pvl/);
  });
});
