import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isRunning, KRAIT, NEEDS_SOLVER, Scratch, until } from "../support/setup";
import { krait, verifyJson } from "./run";

const GOOD = "method good(n: Int) {\n  assert n + 1 > n\n}\n";
const BAD = "method bad(n: Int) {\n\tassert n == n && n > 0\n}\n";

describe("krait verify", () => {
  const scratch = new Scratch();
  beforeEach(() => {
    scratch.write("good.vpr", GOOD);
    scratch.write("bad.vpr", GOOD + BAD);
  });

  it("prints a JSON line for each file, in order", () => {
    scratch.write("invalid.vpr", `${BAD}method m() { assert 1 }`);
    const { status, results } = verifyJson(scratch, ["bad.vpr", "invalid.vpr", "good.vpr"]);
    assert.equal(status, 1);
    assert.deepEqual(
      results.map(({ file, verdict, diagnostics }) => [file, verdict, diagnostics.map((each) => each.code)]),
      [
        ["bad.vpr", "failed", ["assert.failed:assertion.false"]],
        ["invalid.vpr", "invalid", ["typechecker.error"]],
        ["good.vpr", "verified", []],
      ],
    );
    const { line, column, endLine, endColumn } = results[0].diagnostics[0];
    assert.deepEqual([line, column, endLine, endColumn], [5, 19, 5, 24]);
  });

  it("shows the source line with carets, and a summary", () => {
    const { stdout } = krait(scratch, ["verify", "bad.vpr", "good.vpr"]);
    assert.match(stdout, /^bad\.vpr:5:19: error: .* \[assert\.failed:assertion\.false\]\n/);
    assert.ok(stdout.includes("    5 |     assert n == n && n > 0\n      |                      ^^^^^\n"));
    assert.match(stdout, /\nbad\.vpr: failed \(2 members: 1 verified, 1 failed;.*\n\n2 files: 1 verified, 1 failed\n$/s);
  });

  it("uses colour only on request or on a terminal", () => {
    assert.ok(!krait(scratch, ["verify", "good.vpr"]).stdout.includes("\x1b["));
    assert.ok(krait(scratch, ["verify", "good.vpr"], { FORCE_COLOR: "1" }).stdout.includes("\x1b[32mverified"));
  });

  it("says what a verified member relies on", () => {
    scratch.write("a.vpr", "function f(): Int ensures result > 0 { 0 }\nmethod m() { assert f() == f() }");
    assert.match(krait(scratch, ["verify", "a.vpr"]).stdout, /a\.vpr:2:8: note: m is verified, but relies on f, which is not/);
  });

  it("names a lemma that is not proved beside those that may have used it, and shows it to no others", () => {
    const text = [
      "//@ logic integer next(integer n) = n + 1;",
      "//@ lemma wrong: \\forall integer n; next(n) * n < 0;",
      "//@ ensures n == \\old(n);",
      "void user(int n) { /*@ assert next(n) * n < 0; */ }",
      "void caller(int n) { user(n); /*@ assert (n + 1) * n < 0; */ }",
    ];
    scratch.write("a.c", text.join("\n"));
    const { stdout } = krait(scratch, ["verify", "a.c"]);
    assert.match(stdout, /a\.c:2:\d+: error: .*\[lemma\.failed/);
    assert.match(stdout, /user is verified, but relies on wrong, which is not/);
    assert.match(stdout, /a\.c:5:\d+: error: .*\[assert\.failed/);
  });

  it("quotes a lemma with its labels", () => {
    scratch.write("a.c", "//@ lemma kept{A, B}: \\forall int *a, integer i; \\at(a[i], A) <= \\at(a[i], B);");
    assert.match(krait(scratch, ["verify", "a.c"]).stdout, /induction: \\at\(a\[i\], A\) <= \\at\(a\[i\], B\) might not hold/);
  });

  it("writes SARIF", () => {
    scratch.write("my dir/bad.vpr", BAD);
    const { status, stdout } = krait(scratch, ["verify", "--format", "sarif", "good.vpr", "my dir/bad.vpr"]);
    assert.equal(status, 1);
    assert.match(
      JSON.stringify(JSON.parse(stdout)),
      /"version":"2\.1\.0".*"ruleId":"assert\.failed:assertion\.false","level":"error"/,
    );
    assert.match(stdout, /"uri":"my%20dir\/bad\.vpr"\},"region":\{"startLine":2,"startColumn":19,/);
  });

  it("verifies imported members, and names their file", () => {
    scratch.write("lib/part.vpr", BAD);
    const [{ verdict, diagnostics }] = verifyJson(scratch, [scratch.write("a.vpr", 'import "lib/part.vpr"')]).results;
    assert.deepEqual([verdict, diagnostics.map(({ file, line }) => [file, line])], ["failed", [["lib/part.vpr", 2]]]);
  });

  it("points at a macro's use, and relates its body", () => {
    scratch.write("a.vpr", "define check(n) {\n  assert n > 0\n}\nmethod m() {\n  check(0)\n}");
    const [{ line, related }] = verifyJson(scratch, ["a.vpr"]).results[0].diagnostics;
    assert.deepEqual([line, related?.map((each) => each.line)], [5, [2, 5]]);
  });

  it("points at a call, and relates the callee's clause", () => {
    scratch.write("a.vpr", "method g(n: Int)\n  requires n > 0\nmethod m() {\n  g(0)\n}");
    const [{ line, related }] = verifyJson(scratch, ["a.vpr"]).results[0].diagnostics;
    assert.deepEqual([line, related?.[0].line], [4, 2]);
  });

  it("takes results from the disk, unless told not to", () => {
    assert.equal(krait(scratch, ["verify", "--no-cache", "good.vpr"]).status, 0);
    assert.ok(!existsSync(join(scratch.path, "cache")));
    assert.doesNotMatch(krait(scratch, ["verify", "bad.vpr"]).stdout, /cached/);
    assert.match(krait(scratch, ["verify", "bad.vpr"]).stdout, /bad\.vpr:5:19: error.*2 cached/s);
    assert.doesNotMatch(krait(scratch, ["verify", "--no-cache", "bad.vpr"]).stdout, /cached/);
  });

  it("leaves each member inconclusive at the timeout, and no solver behind", async () => {
    scratch.write("a.vpr", NEEDS_SOLVER + NEEDS_SOLVER.replace("square", "another"));
    const { status, results } = verifyJson(scratch, ["--timeout", "3", "a.vpr"], { KRAIT_SOLVER: scratch.fakeSolver("hang") });
    assert.deepEqual([status, results[0].verdict], [1, "inconclusive"]);
    assert.deepEqual(
      results[0].diagnostics.map(({ code, line, column }) => [code, line, column]),
      [1, 6].map((line) => ["inconclusive:timeout", line, 8]),
    );
    const solver = await scratch.queriedSolver();
    await until(() => !isRunning(solver));
  });

  it("is inconclusive when the solver dies", () => {
    const [{ verdict, diagnostics }] = verifyJson(scratch, [
      "--solver",
      scratch.fakeSolver("die"),
      scratch.write("a.vpr", NEEDS_SOLVER),
    ]).results;
    assert.deepEqual([verdict, diagnostics.map((each) => each.code)], ["inconclusive", ["inconclusive:solver"]]);
  });

  it("takes its solver along when interrupted", async () => {
    const args = [KRAIT, "verify", "--solver", scratch.fakeSolver("hang"), scratch.write("a.vpr", NEEDS_SOLVER)];
    const child = spawn(process.execPath, args, { env: scratch.environment });
    const solver = await scratch.queriedSolver().finally(() => child.kill("SIGINT"));
    assert.deepEqual(await once(child, "exit"), [130, null]);
    await until(() => !isRunning(solver));
  });
});
