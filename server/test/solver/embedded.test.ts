import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { init } from "z3-solver";
import { type EmbeddedSolver, loadEmbedded } from "../../src/service/solvers/embedded";
import { preamble, USUAL } from "../../src/solver/preamble";
import { SolverFailure } from "../../src/solver/solver";
import { ROOT } from "../support/setup";
import { behavesAsSolver, limitedCheck, OPTIONS, pigeons, Z3_DIRECTORY } from "./queries";

const MATCHING_LOOP = `(declare-sort R 0) (declare-fun f (R R) R) (declare-fun p (R) Real) (declare-const a R) (declare-const b R)
  (assert (forall ((x R) (y R)) (! (<= (p (f x y)) (+ (p x) (p y))) :pattern ((p x) (p y))))) (assert (< (p a) (p b)))`;

/** Spacer catches and throws again many of its own exceptions. */
const HORN = `(set-logic HORN) (declare-fun at (Int Int) Bool) (assert (at 0 0))
  (assert (forall ((x Int) (y Int)) (=> (and (at x y) (< x 50)) (at (+ x 1) (+ y 2)))))
  (assert (forall ((x Int) (y Int)) (=> (at x y) (<= y 100))))`;

/** The package's own way to evaluate text is asynchronous, and starts threads. */
function evaluate(emscripten: unknown, context: unknown, query: string): unknown {
  assert.ok(typeof emscripten === "object" && emscripten && "ccall" in emscripten && typeof emscripten.ccall === "function");
  return Reflect.apply(emscripten.ccall, undefined, ["Z3_eval_smtlib2_string", "string", ["number", "string"], [context, query]]);
}

describe("the embedded solver", () => {
  let module: WebAssembly.Module;
  let solver: EmbeddedSolver;
  before(() => {
    solver = loadEmbedded(Z3_DIRECTORY);
    module = solver.module;
  });

  behavesAsSolver(() => solver);

  it("does not carry options over to the next context", () => {
    solver.open().run("(set-option :smt.mbqi false)");
    assert.equal(solver.open().run("(get-option :smt.mbqi)"), "true\n");
  });

  it("gives the answers and resource counts of the unpatched Z3", async () => {
    const api = await init();
    const stock = api.Z3;
    const nonlinear = "(declare-const x Int) (declare-const y Int) (assert (= (* x x) (+ 7 (* y y y))))";
    // Small limits cut Z3 short in many different places, and each time a C++ exception unwinds its stack.
    for (const problem of [pigeons(5), pigeons(14), MATCHING_LOOP, nonlinear]) {
      for (const [start, units] of [OPTIONS, preamble(USUAL)].flatMap((each) =>
        [10, 100, 1000, 30_000].map((n) => [each, n] as const),
      )) {
        const query = `${start} (push) ${problem} ${limitedCheck(units)} (get-info :rlimit) (pop) (check-sat) (get-info :rlimit)`;
        stock.global_param_reset_all();
        const expected = evaluate(api.em, stock.mk_context_rc(stock.mk_config()), query);
        assert.equal(solver.open().run(query), expected);
      }
    }
  });

  it("gives the answers and errors of the unpatched Z3 in Spacer and in the parser", async () => {
    const api = await init();
    const stock = api.Z3;
    const horn = [100, 1000, 3000, 10_000, 300_000].map((units) => `${HORN} ${limitedCheck(units)} (get-info :rlimit)`);
    for (const query of [...horn, "(assert (+ 1 true))", "(pop 3)", "(set-option :no.such 1)", "(get-model)"]) {
      stock.global_param_reset_all();
      const context = stock.mk_context_rc(stock.mk_config());
      // The blank image has read an empty script, which counts as a column.
      evaluate(api.em, context, "");
      const expected = String(evaluate(api.em, context, query));
      const error = /\(error "(.*?)"\)\s*$/ms.exec(expected)?.[1];
      if (error) assert.throws(() => solver.open().run(query), { message: `Z3 reported an error: ${error}` });
      else assert.equal(solver.open().run(query), expected);
    }
  });

  it("answers a context the same, whatever has come before it", () => {
    const query = `${preamble(USUAL)} ${MATCHING_LOOP} ${pigeons(6)} ${limitedCheck(30_000)} (get-info :all-statistics)`;
    const first = solver.open().run(query);
    solver.open().run(`${OPTIONS} ${pigeons(9)} ${limitedCheck(30_000)}`);
    assert.equal(solver.open().run(query), first);
    assert.equal(loadEmbedded(Z3_DIRECTORY, { module }).open().run(query), first);
  });

  it("tells how far its memory has grown", () => {
    const fresh = loadEmbedded(Z3_DIRECTORY, { module });
    const context = fresh.open();
    const before = fresh.memoryUsed();
    context.run(" ".repeat(30_000_000));
    assert.ok(before < 30_000_000 && fresh.memoryUsed() > 30_000_000);
  });

  it("starts under a limit on data that is far below the most that it may take", function () {
    if (process.platform !== "linux") this.skip();
    const command = `ulimit -d 1000000 && exec "$0" dist/krait.js verify --no-cache --solver embedded examples/linked-list.vpr`;
    const { status, stdout } = spawnSync("bash", ["-c", command, process.execPath], { cwd: ROOT, encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });

  it("fails for good once it has crashed", () => {
    const doomed = loadEmbedded(Z3_DIRECTORY, { module });
    const context = doomed.open();
    // Z3 prints sorts recursively, so this overflows the stack.
    const huge = `(declare-const x ${"(Array Int ".repeat(200_000)}Int${")".repeat(200_000)}) (assert (= x 0))`;
    assert.throws(() => context.run(huge), SolverFailure);
    assert.ok(doomed.broken);
    context.close();
    assert.throws(() => doomed.open(), SolverFailure);
  });

  it("prints nothing and lets the process end, even where Z3 would start a timer", () => {
    const script = `require(${JSON.stringify(require.resolve("../../src/service/solvers/embedded"))})
      .loadEmbedded(${JSON.stringify(Z3_DIRECTORY)})
      .open().run("(set-option :timeout 100000) (set-option :verbosity 9) (check-sat)")`;
    const { status, stdout, stderr } = spawnSync(process.execPath, ["--import=tsx", "-e", script], { encoding: "utf8" });
    assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: "", stderr: "" });
  });
});
