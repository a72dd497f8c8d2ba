import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { STOP } from "../../src/protocol";
import { isRunning, NEEDS_SOLVER, Scratch, until } from "../support/setup";
import { Editor } from "./editor";

const program = (bound: number) => `method a(n: Int) requires n > 1 { assert n > ${bound} }\nmethod b() { assert 1 < 2 }\n`;

describe("the setting krait.verifyOn", () => {
  const scratch = new Scratch();
  let editor: Editor;
  beforeEach(() => void (editor = new Editor(scratch)));
  afterEach(() => editor.kill());

  it("verifies the edited member with no save, and marks the old result as stale until then", async () => {
    await editor.initialize({ verifyOn: "type" });
    editor.open("a.vpr", program(0));
    assert.equal((await editor.done("a.vpr")).verdict, "verified");
    editor.statuses.length = 0;
    editor.edit("a.vpr", program(5));
    const { members } = await editor.done("a.vpr");
    assert.deepEqual(
      members.map(({ verdict, cached }) => `${verdict} ${cached}`),
      ["failed false", "verified true"],
    );
    assert.deepEqual(editor.squiggles("a.vpr"), ["assert.failed:assertion.false 0"]);
    assert.equal(editor.statuses[0].stale, true);
    assert.ok(editor.statuses.every(({ version, stale }) => version === 2 || stale));
  });

  it("waits for a save by default, and follows a change of the setting", async () => {
    await editor.initialize();
    editor.open("a.vpr", program(0));
    await editor.done("a.vpr");
    editor.edit("a.vpr", program(5));
    await sleep(800);
    assert.deepEqual([editor.lastStatus("a.vpr")?.version, editor.lastStatus("a.vpr")?.stale], [1, true]);
    editor.notify("workspace/didChangeConfiguration", { settings: { krait: { verifyOn: "type" } } });
    editor.edit("a.vpr", program(6));
    assert.equal((await editor.done("a.vpr")).verdict, "failed");
  });

  it("ends the work at the next key, and does not call the member inconclusive for that", async () => {
    await editor.initialize({ verifyOn: "type", solver: scratch.fakeSolver("hang", true) });
    editor.open("a.vpr", NEEDS_SOLVER);
    const solver = await scratch.queriedSolver();
    const typing = setInterval(() => editor.edit("a.vpr", NEEDS_SOLVER + " ".repeat(editor.version("a.vpr"))), 50);
    await until(() => !isRunning(solver)).finally(() => clearInterval(typing));
    assert.equal((await editor.done("a.vpr")).verdict, "verified");
    assert.ok(editor.statuses.every(({ members }) => members[0].verdict !== "inconclusive"));
    assert.ok(!JSON.stringify(editor.publications).includes("inconclusive"));
  });

  it("lets Stop end a run that a key has interrupted", async () => {
    await editor.initialize({ verifyOn: "type", solver: scratch.fakeSolver("hang") });
    editor.open("a.vpr", NEEDS_SOLVER);
    await scratch.queriedSolver();
    editor.edit("a.vpr", `${NEEDS_SOLVER} `);
    editor.notify(STOP, {});
    const { verdict, stopped } = await editor.status("a.vpr", ({ state }) => state === "done");
    assert.deepEqual([verdict, stopped], ["inconclusive", true]);
  });
});
