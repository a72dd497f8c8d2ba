import assert from "node:assert/strict";
import { Scratch } from "../support/setup";
import { krait } from "./run";

describe("krait verify --explain on PVL", () => {
  const scratch = new Scratch();

  it("names elements and static fields in a counterexample as the program does", () => {
    const path = scratch.write(
      "main.pvl",
      `class Totals { static int sum; }
requires a != null ** a.length > 1 ** Perm(a[*], write) ** Perm(Totals.sum, write);
void add(int[] a) {
  Totals.sum = 2;
  assert a[1] == Totals.sum;
}`,
    );
    const { stdout } = krait(scratch, ["verify", "--explain", path]);
    const counterexample = stdout.slice(stdout.indexOf("Counterexample"));
    assert.match(counterexample, /a\[1\] = -?\d+ +\[write\]/);
    assert.match(counterexample, /Totals\.sum = 2 +\[write\]/);
    assert.doesNotMatch(counterexample, /\$|object \d/);
  });
});
