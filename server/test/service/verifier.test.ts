import assert from "node:assert/strict";
import { readSource } from "../../src/host/files";
import { installationAt } from "../../src/host/installation";
import { languageOf } from "../../src/languages";
import type { Analysis } from "../../src/frontend/language";
import { Cache } from "../../src/service/cache";
import type { MemberReport } from "../../src/service/results";
import type { RunOptions } from "../../src/service/run";
import { Verifier } from "../../src/service/verifier";
import { ROOT } from "../support/setup";

const PROGRAM = `
field f: Int
domain D { function d(): Int  axiom { d() > 10 } }
function inner(): Int { 20 }
function outer(): Int { inner() }
predicate P(x: Ref) { acc(x.f) && x.f > 30 }
method callee(n: Int) requires n > 40 { var unused: Int := 50 }
method caller() { callee(60) }
method terminating() decreases { helper() }
method helper() decreases { var unused: Int := 70 }
method applies() { assert outer() > 0 }
method unfolds(x: Ref) requires P(x) { unfold P(x) }
method allocates() { var x: Ref; x := new(*) }
`;

async function analyze(text: string): Promise<Analysis> {
  const document = await languageOf("a.vpr")?.open("/a.vpr", { root: ROOT, read: readSource });
  assert.ok(document);
  const analysis = document.analyze(text);
  document.dispose();
  assert.deepEqual(analysis.diagnostics, []);
  return analysis;
}

describe("the verifier", () => {
  const cache = new Cache();
  let verifier: Verifier;
  before(() => {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: "embedded", cache, size: 1 });
  });
  after(() => verifier.dispose());

  async function verify(text: string, options?: RunOptions, by = verifier): Promise<MemberReport[]> {
    const run = by.verify(await analyze(text), "viper", options);
    await run.done;
    return run.members().filter((member) => member.outline.span.file === "/a.vpr");
  }
  const fresh = (members: MemberReport[]) => members.filter((member) => !member.cached).map((member) => member.outline.name);
  const ALL = ["inner", "outer", "P", "callee", "caller", "terminating", "helper", "applies", "unfolds", "allocates"];

  const edits: [what: string, from: string, to: string, affected: string[]][] = [
    ["layout and comments", "\nmethod", "\n\n// note\n   method", []],
    ["a callee's body", "50", "51", ["callee"]],
    ["a callee's contract", "40", "41", ["callee", "caller"]],
    ["the body of a terminating method's callee", "70", "71", ["terminating", "helper"]],
    ["a function's body", "20", "21", ["inner", "outer", "applies"]],
    ["a predicate's body", "30", "31", ["P", "unfolds"]],
    ["the list of fields", "field f: Int", "field f: Int field g: Int", ["allocates"]],
    ["an axiom", "10", "11", ALL],
  ];
  for (const [what, from, to, affected] of edits) {
    it(`verifies again just what can depend on ${what}`, async () => {
      await verify(PROGRAM);
      assert.deepEqual(fresh(await verify(PROGRAM.replaceAll(from, to))), affected);
    });
  }

  it("moves cached errors with the text", async () => {
    const text = "define positive(n) n > 0\nmethod g(n: Int) requires true && positive(n)\nmethod m() { g(0) }";
    const moved = `// note\n${text.replaceAll(" ", "  ")}`;
    await verify(text);
    const cached = (await verify(moved))[1];
    const other = new Verifier({ installation: { ...installationAt(ROOT), build: "another" }, solver: "embedded", cache });
    const direct = (await verify(moved, {}, other).finally(() => other.dispose()))[1];
    assert.deepEqual([cached.cached, cached.state, direct.cached], [true, "failed", false]);
    assert.deepEqual(JSON.parse(JSON.stringify(cached.diagnostics)), JSON.parse(JSON.stringify(direct.diagnostics)));
  });

  it("leaves each member of a stopped run inconclusive, and does not cache that", async () => {
    const text = "method stopped1() {}\nmethod stopped2() {}";
    const run = verifier.verify(await analyze(text), "viper", { onProgress: () => queueMicrotask(() => run.stop()) });
    await run.done;
    const found = run.members().map(({ state, diagnostics }) => [state, diagnostics.map(({ code, span }) => [code, span.start])]);
    assert.deepEqual(
      found,
      [7, 28].map((start) => ["inconclusive", [["inconclusive:cancelled", start]]]),
    );
    assert.deepEqual(fresh(await verify(text)), ["stopped1", "stopped2"]);
  });

  it("takes the edited member first, then the short ones", async () => {
    const text = "method long() { assert 1 + 1 == 2 }\nmethod edited() { assert 2 + 2 + 2 == 6 }\nmethod short() {}";
    const order = new Set<string>();
    const onProgress = () => run.members().forEach((member) => member.state === "running" && order.add(member.outline.name));
    const run = verifier.verify(await analyze(text), "viper", { first: new Set(["edited"]), onProgress });
    await run.done;
    assert.deepEqual([...order], ["edited", "short", "long"]);
  });

  it("says what a verified member relies on, also from the cache", async () => {
    const text = `function wrong(): Int ensures result > 0 { 0 }
      predicate Q() { wrong() > 0 }
      method leans() requires Q() {}
      method free() {}`;
    for (const cached of [false, true]) {
      assert.deepEqual(
        (await verify(text)).map((member) => [member.state, member.reliesOn, member.cached]),
        [
          ["failed", [], cached],
          ["verified", ["wrong"], cached],
          ["verified", ["wrong"], cached],
          ["verified", [], cached],
        ],
      );
    }
  });
});
