// What `krait fix` says of a method that has a bug and no proof.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fixFile } from "../../src/cli/fix-file";
import { installationAt } from "../../src/host/installation";
import { defaultSolver } from "../../src/service/defaults";
import { Verifier } from "../../src/service/verifier";
import { ROOT, Scratch } from "../support/setup";

const CHAIN = `field next: Ref
field mark: Bool
predicate chain(x: Ref) { acc(x.next) && acc(x.mark) && (x.next != null ==> chain(x.next)) }
method markAll(first: Ref)
  requires chain(first)
  ensures chain(first)
{
  var at: Ref := first
  while (at != null) {
    at := at.next
    at.mark := true
  }
}
`;

/** No small input shows the bug. */
const RARE = `method triple(n: Int) returns (r: Int)
  requires 0 <= n
{
  r := 0
  var i: Int := 0
  while (i < n) {
    r := r + 3
    i := i + 1
  }
  assert r == 3 * n
  assert r != 3000
}
`;

const FALSE_LEMMA = `function twice(n: Int): Int { 2 * n }
method wrong(n: Int)
  ensures twice(n + 1) == twice(n) + 2 && n != 500
  ensures false
{ wrong(n) }
method count(n: Int) returns (r: Int)
  requires 0 <= n
  ensures twice(r) == 2 * n && r != 500
{
  r := 0
  while (r < n) { r := r + 1 }
}
`;

describe("a method that cannot be repaired", () => {
  const scratch = new Scratch();
  let verifier: Verifier;
  before(() => {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env) });
  });
  after(() => verifier.dispose());

  async function fix(text: string, partial = false) {
    const path = scratch.write("program.vpr", text);
    const { report } = await fixFile(path, { root: ROOT, verifier, timeoutMs: 100_000, write: true, contracts: false, partial });
    assert.equal(report.verdict, "failed");
    const errors = report.findings.filter(({ severity }) => severity === "error");
    const lines = errors.map(({ span }) => report.lines.rangeOf(span).start.line + 1);
    return { errors, lines, text: readFileSync(path, "utf8") };
  }

  it("has the one error that a run confirms, though it has no folds", async () => {
    const { errors, lines, text } = await fix(CHAIN);
    assert.deepEqual({ lines, text }, { lines: [11], text: CHAIN });
    assert.equal(errors[0].confirmed, true);
    assert.match(errors[0].message, /first = o\d+, o\d+\.next = null/);
  });

  it("has the errors that remain under the proof so far, at their own lines", async () => {
    const { errors, lines, text } = await fix(RARE);
    assert.deepEqual({ lines, text }, { lines: [11], text: RARE });
    assert.equal(errors[0].confirmed, undefined);
    assert.match(errors[0].message, /^With the proof so far in place/);
  });

  it("gets the proof so far with --partial", async () => {
    const { lines, text } = await fix(RARE, true);
    assert.match(text, /invariant r == 3 \* i/);
    assert.deepEqual(lines, [text.split("\n").indexOf("  assert r != 3000") + 1]);
  });

  it("is not proved by a lemma that never returns", async () => {
    assert.equal((await fix(FALSE_LEMMA)).text, FALSE_LEMMA);
  });
});
