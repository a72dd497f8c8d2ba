import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { verifyFile } from "../../src/cli/verify-file";
import { installationAt } from "../../src/host/installation";
import { Cache } from "../../src/service/cache";
import { Verifier } from "../../src/service/verifier";
import { Editor } from "../lsp/editor";
import { KRAIT, ROOT, Scratch } from "../support/setup";
import { krait } from "./run";

const PROGRAM = "method good() {}\nmethod bad() { assert false }\n";

describe("the cache on disk", () => {
  const scratch = new Scratch();
  const folder = () => join(scratch.path, "cache");
  beforeEach(() => scratch.write("a.vpr", PROGRAM));

  it("is not made with --no-cache, and when cut short is replaced and not believed", () => {
    krait(scratch, ["verify", "--no-cache", "a.vpr"]);
    assert.ok(!existsSync(folder()));
    krait(scratch, ["verify", "a.vpr"]);
    for (const name of readdirSync(folder())) truncateSync(join(folder(), name), 66);
    assert.match(krait(scratch, ["verify", "a.vpr"]).stdout, /failed \(2 members: 1 verified, 1 failed; \d+\.\d+ s/);
    assert.match(krait(scratch, ["verify", "a.vpr"]).stdout, /failed \(2 members: 1 verified, 1 failed; 2 cached/);
  });

  it("is skipped when no byte can be written, and leaves nothing behind", () => {
    const args = ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, KRAIT, "verify", "a.vpr"];
    const { status, stdout, stderr } = spawnSync("sh", args, { cwd: scratch.path, env: scratch.environment, encoding: "utf8" });
    assert.deepEqual([status, stderr, readdirSync(folder())], [1, "", []]);
    assert.match(stdout, /1 verified, 1 failed/);
  });

  it("is shared with the editor, unless that is to keep results in memory", async () => {
    for (const cache of ["memory", "disk"]) {
      const editor = new Editor(scratch);
      try {
        await editor.initialize({ cache });
        editor.open("a.vpr", PROGRAM);
        await editor.done("a.vpr");
        assert.equal(existsSync(folder()), cache === "disk");
      } finally {
        await editor.kill();
      }
    }
    assert.match(krait(scratch, ["verify", "a.vpr"]).stdout, /1 verified, 1 failed; 2 cached/);
  });

  it("serves the same build, and no other", async () => {
    krait(scratch, ["verify", "a.vpr"]);
    const installed = installationAt(ROOT);
    for (const [build, cached] of [
      [installed.build, true],
      ["another", false],
    ] as const) {
      const verifier = new Verifier({ installation: { ...installed, build }, solver: "embedded", cache: new Cache(folder()) });
      const { members } = await verifyFile(join(scratch.path, "a.vpr"), { root: ROOT, verifier });
      await verifier.dispose();
      assert.deepEqual(
        members.map((each) => [each.state, each.cached]),
        [
          ["verified", cached],
          ["failed", cached],
        ],
      );
    }
  });
});
