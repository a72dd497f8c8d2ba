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
