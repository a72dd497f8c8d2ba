// No hover and no state of the panel may claim what the engine does not prove. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { binary, integer } from "../../src/trees/build";
import type { Expr } from "../../src/core/expressions";
import { inspectMember } from "../../src/explain";
import type { Claim } from "../../src/explain/claims";
import { readSource } from "../../src/host/files";
import { languageOf } from "../../src/languages";
import { c } from "../../src/languages/c";
import { viper } from "../../src/languages/viper";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Z3_DIRECTORY } from "../solver/queries";
import { programs } from "../soundness/programs";
import { PRELUDE } from "../soundness/vocabulary";
import { scenariosIn } from "../support/scenario";
import { ROOT } from "../support/setup";
import { Judge, judgeFile, newTally, type Tally } from "./oracle";

const RUNS = Number(process.env.KRAIT_CLAIMS_RUNS ?? 12);
const SEED = Number(process.env.KRAIT_CLAIMS_SEED ?? 1);
/** Of the fixtures of each language, this many are judged, evenly spread. */
const SAMPLE = 4;
const FIXTURES = join(ROOT, "test-fixtures");
const host = { root: ROOT, read: readSource };

describe("the claims of hovers and of the panel", function () {
  this.timeout(0);
  let solver: Solver;
  before(() => (solver = loadEmbedded(Z3_DIRECTORY)));

  function assertTrue({ faults, judged }: Tally, kinds: readonly Claim["kind"][]): void {
    assert.deepEqual([...new Set(faults)], []);
    for (const kind of kinds) assert.ok(judged.has(kind), `no claim of the kind ${kind} was judged`);
  }

  it("are true in the hover scenarios", async () => {
    const tally = newTally();
    for (const [, { texts }] of scenariosIn(join(FIXTURES, "hovers"))) {
      const read = (path: string) => ({ text: texts.get(path) ?? "" });
      for (const [file, text] of texts) await judgeFile({ language: viper, file, text }, { root: ROOT, read }, solver, tally);
    }
    assertTrue(tally, ["amount", "value", "inside", "held", "asked", "fact", "needs", "unused"]);
  });

  it("are true after a branch inside a branch, and after one in a proof script", async () => {
    const tally = newTally();
    const text = `field f: Int
      method grade(score: Int, bonus: Int) returns (mark: Int) {
        if (score > 50) { if (bonus == score) { mark := bonus } else { mark := 2 } } else { mark := 5 }
        assert mark > 100 || score < 70
      }
      method lend(x: Ref, isSmall: Bool, n: Int) requires acc(x.f) {
        package true --* acc(x.f) { if (n > 3) { assert n > 2 } else { assert n < 4 } }
        assert isSmall
      }`;
    await judgeFile({ language: viper, file: "/nested.vpr", text }, host, solver, tally);
    assertTrue(tally, ["fact"]);
  });

  for (const folder of ["viper", "pvl"]) {
    it(`are true in a sample of test-fixtures/${folder}`, async () => {
      const tally = newTally();
      const names = readdirSync(join(FIXTURES, folder), { recursive: true, encoding: "utf8" }).sort();
      for (const name of names.filter((_, index) => (index + 1) % Math.floor(names.length / SAMPLE) === 0)) {
        const [file, language] = [join(FIXTURES, folder, name), languageOf(name)];
        const text = language ? readFileSync(file, "utf8") : "";
        // A program with a function `Perm` of its own has no way to write a permission.
        if (language && !/pure \w+ Perm\(/.test(text)) await judgeFile({ language, file, text }, host, solver, tally);
      }
      assertTrue(tally, ["fact"]);
    });
  }

  it("are true in C, of sequences, of memory and of earlier values", async () => {
    const tally = newTally();
    const text = String.raw`struct stack { int top, data[8]; struct stack *below; };
      /*@ requires \valid(s) && 0 <= s->top < 8; ensures s->data[\old(s->top)] == v; */
      void push(struct stack *s, int v) { s->data[s->top] = v; s->top++; }
      /*@ requires \valid(p) && \valid(q) && 0 < n < 9; ensures *p == n; */
      void both(int *p, int *q, int n) { *p = n; n--; *q = n; }
      /*@ requires 0 <= n && \valid(a + (0 .. n - 1)); ensures \forall integer k; 0 <= k < n ==> a[k] == 0; */
      void clear(int *a, int n) { for (int *p = a; p < a + n; p++) *p = 0; }`;
    await judgeFile({ language: c, file: "/claims.c", text }, host, solver, tally, { states: 3 });
    assertTrue(tally, ["fact"]);
  });

  it("are true in random programs", async () => {
    const tally = newTally();
    for (const { text } of fc.sample(programs, { seed: SEED, numRuns: RUNS })) {
      await judgeFile({ language: viper, file: "/random.vpr", text: PRELUDE + text }, host, solver, tally, {
        from: PRELUDE.length,
      });
      assert.deepEqual([...new Set(tally.faults)], [], text);
    }
    assertTrue(tally, ["amount", "held", "fact"]);
  });

  it("are judged false when they are falsified", async () => {
    const text = "field f: Int\nmethod m(x: Ref) requires acc(x.f, 1/2) && x.f > 0 { exhale acc(x.f, 1/4) }\n";
    const source = { language: viper, file: "/planted.vpr", text };
    const document = await viper.open(source.file, host);
    const tally = newTally();
    const judge = new Judge(source, document, tally);
    const third = binary("fraction", integer(1), integer(3));
    const raised = (each: Expr): Expr => (each.kind === "acc" ? { ...each, amount: third } : each);
    const onClaim = (claim: Claim): void => {
      if (claim.kind === "amount") judge.hear({ ...claim, is: "exactly", amount: third }, "m");
      if (claim.kind !== "needs") return;
      const clauses = claim.clauses.map(raised);
      judge.hear({ ...claim, clauses, permissions: clauses.filter(({ kind }) => kind === "acc") }, "m");
      judge.hear({ kind: "unused", at: claim.at, rest: [], permissions: claim.permissions }, "m");
    };
    inspectMember(document.analyze(text).program, "m", { solver, printer: viper.printer, onClaim }).notes();
    document.dispose();
    assert.deepEqual([...tally.judged], []);
    assert.deepEqual(new Set(tally.faults.map((each) => each.split(": ")[1])), new Set(["amount", "needs", "unused"]));
  });
});
