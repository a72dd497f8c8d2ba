import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { type Status, STOP, VERIFY } from "../../src/protocol";
import { isRunning, NEEDS_SOLVER, Scratch, until } from "../support/setup";
import { Editor } from "./editor";

const GOOD = "method good(n: Int) {\n  assert n + 1 > n\n}\n";
const BAD = "method bad(n: Int) {\n  assert n > 0\n}\n";
const FAILURE = "assert.failed:assertion.false";

const verdicts = ({ members }: Status) =>
  members.map(({ name, verdict, cached }) => `${name} ${verdict}${cached ? " cached" : ""}`);
const at = (line: number, from: number, to = from) => ({ start: { line, character: from }, end: { line, character: to } });

describe("the language server", () => {
  let editor: Editor;
  afterEach(() => editor.kill());
  const scratch = new Scratch();
  beforeEach(() => {
    editor = new Editor(scratch);
  });

  it("verifies on open and on save, from the editor's text", async () => {
    await editor.initialize();
    scratch.write("a.vpr", "not what the editor holds");
    editor.open("a.vpr", GOOD + BAD);
    const opened = await editor.done("a.vpr");
    assert.deepEqual([opened.verdict, ...verdicts(opened)], ["failed", "good verified", "bad failed"]);
    assert.deepEqual(opened.members[1].nameRange, at(3, 7, 10));
    assert.deepEqual(
      editor.diagnostics("a.vpr").map(({ code, range }) => [code, range]),
      [[FAILURE, at(4, 9, 14)]],
    );

    editor.edit("a.vpr", "n >= n", at(4, 9, 14));
    editor.save("a.vpr");
    const saved = await editor.done("a.vpr");
    assert.deepEqual([saved.verdict, ...verdicts(saved)], ["verified", "good verified cached", "bad verified"]);
    assert.deepEqual(editor.squiggles("a.vpr"), []);
  });

  it("reports static errors while typing, and verifies the valid members all the same", async () => {
    await editor.initialize({ cache: "off" });
    editor.open("untitled:1", GOOD);
    await editor.done("untitled:1");
    editor.edit("untitled:1", `${GOOD}method broken() { assert 1 }\n${BAD}`);
    await editor.checked("untitled:1");
    assert.deepEqual(editor.squiggles("untitled:1"), ["typechecker.error 3"]);

    editor.notify(VERIFY, { uri: "untitled:1" });
    const status = await editor.done("untitled:1");
    assert.deepEqual([status.verdict, ...verdicts(status)], ["invalid", "good verified", "broken invalid", "bad failed"]);
    assert.deepEqual(editor.squiggles("untitled:1"), ["typechecker.error 3", `${FAILURE} 5`]);
  });

  it("marks old results as stale, moves them, and drops those whose text is rewritten", async () => {
    await editor.initialize();
    editor.open("a.vpr", BAD);
    await editor.done("a.vpr");
    editor.edit("a.vpr", "\n\n", at(0, 0));
    const stale = await editor.status("a.vpr", () => true);
    assert.deepEqual([stale.version, stale.stale, stale.members[0].nameRange], [1, true, at(2, 7, 10)]);
    await editor.checked("a.vpr");
    assert.deepEqual(editor.squiggles("a.vpr"), [`${FAILURE} 3`]);
    assert.match(JSON.stringify(editor.diagnostics("a.vpr")[0].message), /Stale/);

    editor.edit("a.vpr", "<", at(3, 11, 12));
    await editor.checked("a.vpr");
    assert.deepEqual(editor.squiggles("a.vpr"), []);
    assert.ok(editor.statuses.every((status) => status.version === 1));
  });

  it("ends a burst of edits and saves with the result of the last text", async () => {
    await editor.initialize();
    editor.open("a.vpr", BAD);
    for (let i = 0; i < 30; i++) {
      editor.edit("a.vpr", "\n".repeat(i) + BAD.replace("0", `${i}`));
      if (i % 3 === 2) editor.save("a.vpr");
    }
    assert.equal((await editor.done("a.vpr")).verdict, "failed");
    assert.deepEqual(editor.squiggles("a.vpr"), [`${FAILURE} 30`]);
  });

  it("shows an imported file's errors in both files, and follows that file", async () => {
    await editor.initialize();
    scratch.write("lib.vpr", BAD);
    editor.open("a.vpr", `${GOOD}import "lib.vpr"\n`);
    const status = await editor.done("a.vpr");
    assert.equal(status.members.find((member) => member.name === "bad")?.uri, editor.uri("lib.vpr"));
    assert.deepEqual([editor.squiggles("a.vpr"), editor.squiggles("lib.vpr")], [[`${FAILURE} 3`], [`${FAILURE} 1`]]);

    editor.open("lib.vpr", BAD);
    await editor.done("lib.vpr");
    editor.edit("lib.vpr", "n >= n", at(1, 9, 14));
    await editor.status("a.vpr", ({ stale }) => stale === true);
    editor.save("lib.vpr");
    assert.equal((await editor.done("a.vpr")).verdict, "verified");

    editor.close("lib.vpr");
    assert.equal((await editor.done("a.vpr")).verdict, "failed");
    editor.close("a.vpr");
    await until(() => editor.squiggles("a.vpr").length + editor.squiggles("lib.vpr").length === 0);
  });

  it("notices that a missing import has been made", async () => {
    await editor.initialize();
    editor.open("a.vpr", 'import "lib.vpr"');
    assert.equal((await editor.done("a.vpr")).verdict, "invalid");
    scratch.write("lib.vpr", GOOD);
    editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("lib.vpr"), type: 1 }] });
    assert.deepEqual(verdicts(await editor.done("a.vpr")), ["good verified"]);
  });

  it("notices a change to an import of which the editor says nothing", async () => {
    await editor.initialize();
    scratch.write("lib.txt", GOOD);
    editor.open("a.vpr", 'import "lib.txt"');
    assert.equal((await editor.done("a.vpr")).verdict, "verified");
    scratch.write("lib.txt", BAD);
    assert.equal((await editor.done("a.vpr")).verdict, "failed");
  });

  it("complains of a wrong setting or solver, and works once it is put right", async () => {
    await editor.initialize({ cache: "cloud", solver: "./no-z3" });
    editor.open("a.vpr", GOOD);
    assert.equal((await editor.done("a.vpr")).verdict, "inconclusive");
    assert.deepEqual(editor.squiggles("a.vpr"), ["inconclusive:solver 0"]);
    assert.match(editor.messages.join(), /krait\.cache must be/);
    editor.notify("workspace/didChangeConfiguration", { settings: { krait: { solver: "embedded" } } });
    assert.equal((await editor.done("a.vpr")).verdict, "verified");
  });

  it("gives up on a member at its timeout", async () => {
    await editor.initialize({ solver: scratch.fakeSolver("hang"), memberTimeout: 0.2 });
    editor.open("a.vpr", NEEDS_SOLVER);
    await editor.done("a.vpr");
    assert.deepEqual(editor.squiggles("a.vpr"), ["inconclusive:timeout 0"]);
  });

  describe("while its solver hangs", () => {
    let solver: number;
    beforeEach(async () => {
      await editor.initialize({ solver: scratch.fakeSolver("hang") });
      editor.open("a.vpr", `method broken() { assert 1 }\n${NEEDS_SOLVER}`);
      const running = await editor.status("a.vpr", ({ members }) => members[1].verdict === "running");
      assert.deepEqual(
        [running.state, running.verdict, editor.squiggles("a.vpr")],
        ["verifying", undefined, ["typechecker.error 0"]],
      );
      solver = await scratch.queriedSolver();
    });
    const solverEnded = () => until(() => !isRunning(solver));

    it("stops on request", async () => {
      editor.notify(STOP, {});
      assert.deepEqual(verdicts(await editor.done("a.vpr")), ["broken invalid", "square inconclusive"]);
      assert.equal(editor.squiggles("a.vpr")[1], "inconclusive:cancelled 1");
      // Not even as a zombie.
      await until(() => !existsSync(`/proc/${solver}`) && !isRunning(solver));
    });

    it("drops the old work at a new save", async () => {
      editor.edit("a.vpr", "field f: Int");
      editor.save("a.vpr");
      assert.equal((await editor.done("a.vpr")).verdict, "verified");
      await solverEnded();
    });

    it("drops the work on a document that is closed", async () => {
      editor.close("a.vpr");
      await solverEnded();
      assert.deepEqual(editor.squiggles("a.vpr"), []);
    });

    it("leaves no process behind at shutdown", async () => {
      await editor.shutDown();
      assert.deepEqual(await editor.exited, [0, null]);
      await solverEnded();
    });

    it("leaves no process behind when it is killed", async () => {
      editor.process.kill("SIGKILL");
      await solverEnded();
    });

    it("leaves no process behind when the editor vanishes", async () => {
      editor.process.stdin.end();
      assert.deepEqual(await editor.exited, [1, null]);
      await solverEnded();
    });
  });
});
