import assert from "node:assert/strict";
import { NEEDS_SOLVER, Scratch } from "../support/setup";
import { krait, verifyJson } from "./run";

const PROGRAM = `field f: Int
method m(x: Ref, n: Int)
  requires acc(x.f) && x.f == 2
{
  if (n == 7) {
    x.f := x.f - n
  }
  assert x.f > 0
}
`;
/** True of every run, but the invariant does not say so. */
const WEAK_INVARIANT = "method count() {\n  var i: Int := 0\n  while (i < 3) { i := i + 1 }\n  assert i == 3\n}\n";

describe("krait verify --explain", () => {
  const scratch = new Scratch();

  it("prints the path, the state and the counterexample, also for a cached result", () => {
    scratch.write("a.vpr", PROGRAM);
    assert.doesNotMatch(krait(scratch, ["verify", "a.vpr"]).stdout, /Path/);
    const { status, stdout, stderr } = krait(scratch, ["verify", "--explain", "a.vpr"]);
    assert.deepEqual([status, stderr], [1, ""]);
    assert.match(stdout, /Path\n[^]*5 \| n == 7 is true\n +6 \| x\.f := x\.f - n\n[^]*x\.f > 0 {2}<- here\n/);
    assert.match(stdout, /State at the check\n[^]*permissions +x\.f[^]*goal +x\.f > 0\n/);
    assert.match(stdout, /Counterexample \(confirmed[^]*at the start.*n = 7\n +x\.f = 2[^]*at the failure[^]*x\.f = -5/);
    assert.match(stdout, /1 cached/);
  });

  it("marks as confirmed just the failures that a run reproduces", () => {
    scratch.write("a.vpr", PROGRAM + WEAK_INVARIANT);
    const confirmed = (...options: string[]) =>
      verifyJson(scratch, [...options, "a.vpr"]).results[0].diagnostics.map((each) => each.confirmed);
    assert.deepEqual(confirmed("--explain"), [true, undefined]);
    assert.deepEqual(confirmed(), [undefined, undefined]);
    const { stdout } = krait(scratch, ["verify", "--explain", "--format", "sarif", "a.vpr"]);
    assert.equal(stdout.split('"properties":{"confirmed":true}').length, 2);
  });

  it("confirms no failure that needs a result which the callee's contract allows and its body never gives", () => {
    const callers = ["y == 0", "y != 0"].map((claim, place) => `method m${place}() { var y: Int := zero(); assert ${claim} }\n`);
    scratch.write("a.vpr", `method zero() returns (r: Int) ensures r >= 0 { r := 0 }\n${callers.join("")}`);
    const { diagnostics } = verifyJson(scratch, ["--explain", "a.vpr"]).results[0];
    assert.deepEqual(
      diagnostics.map(({ confirmed }) => confirmed),
      [undefined, true],
    );
  });

  it("confirms a failure in C only while the callee's body leads to it", () => {
    const failure = (value: number) => {
      const callee = `/*@ ensures \\result >= 0; */ int get(void) { return ${value}; }`;
      scratch.write("a.c", `${callee}\nvoid use(int n) { int y = get(); for (int i = 0; i < n; i++) {} assert(y == 0); }\n`);
      return verifyJson(scratch, ["a.c"]).results[0].diagnostics[0];
    };
    const [real, allowed] = [failure(1), failure(0)];
    assert.deepEqual([real.confirmed, allowed.confirmed], [true, undefined]);
    assert.match(real.message, /A run that starts with n = -?\d+ confirms it\.$/);
    assert.match(allowed.message, /result = .* known only by their contracts/);
  });

  it("names a past state by its label, and leaves out one that has none", () => {
    const bump = "method bump(x: Ref) returns (r: Int)\n  requires acc(x.f)\n  ensures acc(x.f) && x.f > old(x.f)\n";
    const calls = ["a", "b", "c"]
      .map((name) => `  var ${name}: Int := bump(x)\n${name === "c" ? "" : `  label after_${name}\n`}`)
      .join("");
    scratch.write("a.vpr", `field f: Int\nmethod m(x: Ref) requires acc(x.f) {\n${calls}  assert x.f > 0\n}\n${bump}`);
    const { stdout } = krait(scratch, ["verify", "--explain", "a.vpr"]);
    assert.match(stdout, /old\(x\.f\) < old\[after_a\]\(x\.f\)\n +old\[after_a\]\(x\.f\) < old\[after_b\]\(x\.f\)\n/);
    scratch.write(
      "a.vpr",
      `field f: Int\nmethod m(x: Ref) requires acc(x.f) {\n${calls.replace(/label .*/g, "")}  assert x.f > 0\n}\n${bump}`,
    );
    assert.match(krait(scratch, ["verify", "--explain", "a.vpr"]).stdout, /facts +x != null\n +goal/);
  });

  it("says what a Boolean variable that was tested stands for", () => {
    scratch.write("a.vpr", "method m(n: Int) {\n  var big: Bool := n > 9\n  if (big) { assert n > 10 }\n}\n");
    assert.match(krait(scratch, ["verify", "--explain", "a.vpr"]).stdout, /facts +n > 9\n/);
  });

  it("explains a failure in an imported file", () => {
    scratch.write("a.vpr", 'import "b.vpr"\n');
    scratch.write("b.vpr", PROGRAM);
    assert.match(krait(scratch, ["verify", "--explain", "a.vpr"]).stdout, /b\.vpr:6 \| x\.f := x\.f - n/);
  });

  it("adds nothing for a verified or invalid file, or for a member that ran out of time", () => {
    scratch.write("good.vpr", "method m() {}\n");
    scratch.write("invalid.vpr", "method m() { assert 1 }\n");
    scratch.write("slow.vpr", NEEDS_SOLVER);
    const options = ["--explain", "--timeout", "3", "--solver", scratch.fakeSolver("hang")];
    const { stdout } = krait(scratch, ["verify", ...options, "good.vpr", "invalid.vpr", "slow.vpr"]);
    assert.match(stdout, /3 files: 1 verified, 1 inconclusive, 1 invalid/);
    assert.doesNotMatch(stdout, /^ {2}\w/m);
  });
});
