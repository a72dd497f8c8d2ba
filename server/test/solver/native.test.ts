import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type NativeSolver, startNative } from "../../src/service/solvers/native";
import { SolverFailure } from "../../src/solver/solver";
import { isRunning, until } from "../support/setup";
import { behavesAsSolver, pigeons } from "./queries";

const hasZ3 = !spawnSync("z3", ["--version"]).error;
const LOAD = `require("tsx/cjs"); const { startNative } = require(${JSON.stringify(require.resolve("../../src/service/solvers/native"))});`;

const ended = (pid: number) => until(() => !isRunning(pid));

describe("a path that is not Z3", () => {
  it("is refused if nothing is there", () => {
    assert.throws(
      () => startNative("./no-such-solver"),
      (error) => error instanceof SolverFailure && /no-such-solver/.test(error.message),
    );
  });

  it("is refused if it is another program", () => {
    assert.throws(() => startNative(process.execPath), /is not Z3/);
  });
});

(hasZ3 ? describe : describe.skip)("the native solver", () => {
  let solver: NativeSolver;
  before(() => (solver = startNative("z3")));
  after(() => solver.dispose());

  behavesAsSolver(() => solver);

  it("fails when the child dies, and starts another for the next context", () => {
    const context = solver.open();
    const first = solver.pid;
    assert.ok(first);
    process.kill(first, "SIGKILL");
    assert.throws(() => context.run("(check-sat)"), SolverFailure);
    assert.equal(solver.open().run("(check-sat)"), "sat\n");
    assert.notEqual(solver.pid, first);
  });

  it("ends the child when it is disposed of", async () => {
    const pids: (number | undefined)[] = [];
    startNative("z3", (pid) => pids.push(pid)).dispose();
    assert.equal(pids.length, 2);
    assert.equal(pids[1], undefined);
    assert.ok(pids[0]);
    await ended(pids[0]);
  });

  it("lets a worker be terminated while it waits for the child", async () => {
    const worker = new Worker(
      `${LOAD} const solver = startNative("z3"), context = solver.open();
      require("node:worker_threads").parentPort.postMessage(solver.pid);
      context.run("${pigeons(40)} (check-sat)");`,
      { eval: true, execArgv: [] },
    );
    const pid = Number((await once(worker, "message"))[0]);
    await pause(200);
    assert.equal(await worker.terminate(), 1);
    if (isRunning(pid)) process.kill(pid, "SIGKILL");
    await ended(pid);
  });

  it("neither keeps the process alive nor outlives it", async () => {
    const { status, stdout } = spawnSync(process.execPath, ["-e", `${LOAD} console.log(String(startNative("z3").pid))`], {
      encoding: "utf8",
    });
    assert.equal(status, 0);
    assert.ok(Number(stdout) > 0);
    await ended(Number(stdout));
  });
});
