// The oracle finds races by the accesses alone, whatever the contracts say.
import assert from "node:assert/strict";
import { tryOut } from "./trials";

const DECLARATIONS = `
  class Box { int f; }
  class Gate {}
  class Setter { int f; run { f = 1; } }`;

/** How the runs end that count permissions, and those that do not. */
async function endings(body: string): Promise<{ counted: string[]; uncounted: string[] }> {
  const trials = await tryOut(`${DECLARATIONS} void main(int n) { Box x = new Box(); ${body} }`);
  const those = (counted: boolean) => {
    const outcomes = trials.filter(({ countsPermissions }) => countsPermissions === counted).map(({ outcome }) => outcome);
    return [...new Set(outcomes.map((each) => (each.kind === "wrong" ? each.fault.kind : each.kind)))];
  };
  return { counted: those(true), uncounted: those(false) };
}

const GATES = "Gate g = new Gate(); commit g; Gate h = new Gate(); commit h;";

const CASES: readonly (readonly [title: string, body: string, uncounted: string])[] = [
  ["two writes", "par (int t = 0 .. n) { x.f = 1; }", "race"],
  ["a read and a write", "parallel { par { x.f = 1; } par { int seen = x.f; } }", "race"],
  ["two reads", "par (int t = 0 .. n) { int seen = x.f; }", "finished"],
  ["writes in sequence", "sequential { par { x.f = 1; } par { x.f = 2; } }", "finished"],
  ["writes under one lock", `${GATES} par (int t = 0 .. n) { lock g; x.f = t; unlock g; }`, "finished"],
  [
    "writes under two locks",
    `${GATES} parallel { par { lock g; x.f = 1; unlock g; } par { lock h; x.f = 2; unlock h; } }`,
    "race",
  ],
  ["atomic writes", "invariant i(true) { par (int t = 0 .. n) { atomic(i) { x.f = t; } } }", "finished"],
  ["a barrier between", "par all(int t = 0 .. n) { if (t == 0) { x.f = 1; } barrier(all) {} int seen = x.f; }", "finished"],
  ["a barrier before both", "par all(int t = 0 .. n) { barrier(all) {} if (t == 0) { x.f = 1; } int seen = x.f; }", "race"],
  ["writes before a fork and after its join", "Setter s = new Setter(); s.f = 0; fork s; join s; s.f = 2;", "finished"],
  ["a write between a fork and its join", "Setter s = new Setter(); fork s; s.f = 2; join s;", "race"],
];

describe("the interpreter of PVL's typed tree", () => {
  for (const [title, body, expected] of CASES) {
    it(`sees ${expected === "race" ? "a" : "no"} race in ${title}`, async () => {
      const { counted, uncounted } = await endings(body);
      assert.deepEqual(uncounted, [expected]);
      assert.ok(counted.includes("permission") && !counted.includes("finished"), "no contract gives these threads anything");
    });
  }

  it("counts fractions exactly", async () => {
    const sharing = (threads: number) => endings(`par (int t = 0 .. ${threads}) context Perm(x.f, 1\\3); {} x.f = 1;`);
    assert.deepEqual((await sharing(3)).counted, ["finished"]);
    assert.deepEqual((await sharing(4)).counted, ["permission"]);
  });

  it("sees a race for a variable", async () => {
    assert.deepEqual((await endings("int sum = 0; par (int t = 0 .. n) { sum = t; }")).counted, ["race"]);
  });

  it("tells a deadlock from a barrier that some thread misses", async () => {
    assert.deepEqual((await endings(`${GATES} lock g; lock g;`)).counted, ["deadlocked"]);
    assert.deepEqual((await endings("par all(int t = 0 .. n) { if (t == 0) { barrier(all) {} } }")).counted, ["protocol"]);
  });
});
