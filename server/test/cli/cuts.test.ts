import assert from "node:assert/strict";
import { Scratch } from "../support/setup";
import { krait } from "./run";

describe("a cut that fails", () => {
  const scratch = new Scratch();

  it("is explained with its arbitrary value, its premise and its argument", () => {
    scratch.write("a.pvl", "void m(int n) {\n  assert (\\forall int k; k > n; k > n + 1)\n    by k >= n;\n}\n");
    const { stdout } = krait(scratch, ["verify", "--explain", "a.pvl"]);
    assert.match(stdout, /an arbitrary k\n.*k > n\n.*assert k >= n\n.*k > n \+ 1 {2}<- here\n/);
    assert.match(stdout, /n = -?\d+, k = -?\d+/);
  });
});
