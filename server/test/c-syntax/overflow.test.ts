import assert from "node:assert/strict";
import { c } from "../../src/languages/c";
import { decideMember } from "../../src/search/verify";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Z3_DIRECTORY } from "../solver/queries";
import { hostOf, MAIN } from "./support";

describe("The precondition that an overflow's message names", () => {
  let solver: Solver;
  before(() => (solver = loadEmbedded(Z3_DIRECTORY)));

  async function decided(text: string) {
    const { program, diagnostics } = (await c.open(MAIN, hostOf())).analyze(text);
    assert.deepEqual(diagnostics, []);
    return decideMember(program, "f", { solver, printer: c.printer });
  }

  for (const [given, code, expected] of [
    ["", "int f(int x) { return x < 0 ? -x : x; }", ["INT_MIN < x"]],
    ["", "long f(long x, int up) { x = x + 0; if (!up) return 0; return x + 5; }", ["up != 0 ==> x + 0 + 5 <= LONG_MAX"]],
    ["", "int f(int w, int h) { int a = w * h; return a - 1; }", ["INT_MIN <= w * h <= INT_MAX", "INT_MIN < w * h"]],
    ["\\valid(p) && \\valid(q)", "void f(int *p, int *q) { *q = *p + 1; }", ["*p < INT_MAX"]],
    [
      "\\valid(a + (0 .. n - 1))",
      "void f(int *a, int n) { for (int i = 0; i < n; i++) a[i]--; }",
      ["\\forall integer k; 0 <= k < n ==> INT_MIN < a[k]"],
    ],
    ["", "int f(int x) { if (x == INT_MAX) return x + 1; return 0; }", []],
    ["\\valid(p) && \\valid(q)", "void f(int *p, int *q) { *q = INT_MAX; *p += 1; }", []],
    ["", "int f(void) { int x = INT_MAX; return x + 1; }", []],
  ] as const) {
    it(`is ${expected.join(" and ") || "none"} for ${code}`, async () => {
      const contracted = (clauses: readonly string[]) =>
        clauses.map((each) => `//@ requires ${each || "\\true"};\n`).join("") + code;
      const { diagnostics } = await decided(contracted([given]));
      assert.match(diagnostics[0].code, /integer\.overflow/);
      const named = diagnostics.flatMap(({ message }) => [...message.matchAll(/`requires (.*?)`/g)].map(([, clause]) => clause));
      assert.deepEqual(named, expected);
      if (named.length > 0) assert.equal((await decided(contracted([given, ...named]))).verdict, "verified");
    });
  }
});
