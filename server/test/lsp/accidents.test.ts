// After an accident the member is inconclusive with the reason, the others finish, and the next run works.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import type { Worker } from "node:worker_threads";
import { verifyFile } from "../../src/cli/verify-file";
import { installationAt } from "../../src/host/installation";
import { Verifier, type VerifierOptions } from "../../src/service/verifier";
import { isRunning, NEEDS_SOLVER, ROOT, Scratch, until } from "../support/setup";
import { Editor } from "./editor";

const TWO = NEEDS_SOLVER + NEEDS_SOLVER.replace("square", "secondSquare");

/** Each instance of the axiom makes two more terms that match its trigger. */
const MATCHING_LOOP = `
domain Tree {
  function size(n: Int): Int
  function left(n: Int): Int
  function right(n: Int): Int
  axiom { forall n: Int :: {size(n)} size(n) > size(left(n)) + size(right(n)) }
}
method loops(n: Int) { assume size(n) > 0; assert size(n) > 5 }
${NEEDS_SOLVER}`;

describe("the server, with a native solver", () => {
  let editor: Editor;
  afterEach(() => editor.kill());
  const scratch = new Scratch();
  async function start(solver: string): Promise<void> {
    editor = new Editor(scratch);
    await editor.initialize({ solver, cache: "off" });
    editor.open("a.vpr", TWO);
  }
  async function assertNextSaveWorks(): Promise<void> {
    editor.save("a.vpr");
    assert.equal((await editor.done("a.vpr")).verdict, "verified");
  }
  async function assertFirstIsLost(reason: string): Promise<void> {
    const { members } = await editor.done("a.vpr");
    assert.deepEqual(
      [editor.squiggles("a.vpr")[0], ...members.map(({ verdict }) => verdict)],
      [`inconclusive:${reason} 0`, "inconclusive", "verified"],
    );
  }

  it("survives its being killed at work, and while it is idle", async () => {
    await start(scratch.fakeSolver("hang", true));
    process.kill(await scratch.queriedSolver(), "SIGKILL");
    await assertFirstIsLost("solver");
    assert.match(JSON.stringify(editor.diagnostics("a.vpr")[0].message), /SIGKILL/);
    await assertNextSaveWorks();
    const idle = await scratch.queriedSolver();
    process.kill(idle, "SIGKILL");
    await until(() => !isRunning(idle));
    await assertNextSaveWorks();
  });

  it("survives its running out of memory", async () => {
    await start(scratch.fakeSolver("exhaust", true));
    await assertFirstIsLost("memory");
    await assertNextSaveWorks();
  });

  it("takes it along when it is killed, also from behind a script", async () => {
    const script = scratch.write("wrapper", `#!/bin/sh\n"${scratch.fakeSolver("hang")}" "$@"\nexit $?\n`);
    chmodSync(script, 0o755);
    await start(script);
    const solver = await scratch.queriedSolver();
    editor.process.kill("SIGKILL");
    await until(() => !isRunning(solver));
  });
});

describe("the verifier, with real workers", () => {
  const scratch = new Scratch();
  let verifier: Verifier;
  afterEach(() => verifier.dispose());
  function start(options: Partial<VerifierOptions> = {}): void {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: "embedded", size: 1, spares: 0, ...options });
  }
  async function outcomes(text: string, onRunning = (): void => undefined): Promise<string[]> {
    const { members } = await verifyFile(scratch.write("a.vpr", text), {
      root: ROOT,
      verifier,
      onProgress: (run) => run.members()[0].state === "running" && onRunning(),
    });
    return members.map(({ state, diagnostics }) => diagnostics.map(({ code }) => code).join() || state);
  }

  it("survives the death of one", async () => {
    const worker = new Promise<Worker>((resolve) => process.once("worker", resolve));
    start();
    const kill = () => void worker.then((each) => each.terminate());
    assert.deepEqual(await outcomes(MATCHING_LOOP, kill), ["inconclusive:crash", "verified"]);
    assert.deepEqual(await outcomes(TWO), ["verified", "verified"]);
  });

  it("survives a matching loop that takes all the memory it may have", async () => {
    const options = { installation: installationAt(ROOT), solver: "embedded", size: 1, spares: 0, memoryLimit: Infinity };
    verifier = new Verifier(options);
    await outcomes(TWO);
    options.memoryLimit = process.memoryUsage.rss() + 80 * 2 ** 20;
    assert.deepEqual(await outcomes(MATCHING_LOOP), ["inconclusive:memory", "verified"]);
    assert.deepEqual(await outcomes(TWO), ["verified", "verified"]);
  });

  // These take gigabytes and many seconds.
  const solvers = spawnSync("z3", ["--version"]).error ? ["embedded"] : ["embedded", "z3"];
  for (const solver of process.env.KRAIT_LONG_TESTS ? solvers : []) {
    it(`lets a matching loop run into the usual limits of ${solver}`, async () => {
      start({ solver });
      assert.match((await outcomes(MATCHING_LOOP)).join(), /^inconclusive:(resource.limit|memory),verified$/);
      assert.deepEqual(await outcomes(TWO), ["verified", "verified"]);
    });
  }
});
