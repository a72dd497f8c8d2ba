import assert from "node:assert/strict";
import { seeded } from "../../src/service/solvers/seed";
import { Scratch } from "../support/setup";
import { krait } from "./run";

describe("KRAIT_SEED", () => {
  const scratch = new Scratch();
  const verify = (KRAIT_SEED: string) => krait(scratch, ["verify", "a.vpr"], { KRAIT_SEED });
  beforeEach(() => scratch.write("a.vpr", "method m(n: Int) requires n > 1 { assert 2 * n > 3 }"));

  it("is part of the cache key", () => {
    assert.match(verify("7").stdout, /verified \(1 member; /);
    assert.match(verify("7").stdout, /1 cached/);
    assert.match(verify("").stdout, /verified \(1 member; /);
  });

  it("must be a number", () => {
    const { status, stderr } = verify("-1");
    assert.equal(status, 2);
    assert.match(stderr, /KRAIT_SEED needs a whole number/);
  });

  it("is told to each context", () => {
    const heard: string[] = [];
    const solver = seeded({ identity: "", open: () => ({ run: (text) => String(heard.push(text)), close: () => undefined }) }, 7);
    solver.open();
    solver.open();
    assert.equal(heard.filter((text) => text.includes(":smt.random_seed 7)")).length, 2);
  });
});
