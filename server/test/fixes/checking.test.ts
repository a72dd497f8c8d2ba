// The search is not trusted: repairs that it might get wrong are made by hand here.
import assert from "node:assert/strict";
import fc from "fast-check";
import type { Statement } from "../../src/core/program";
import { NOWHERE } from "../../src/core/span";
import type { Insertion } from "../../src/results/repair";
import { readSource } from "../../src/host/files";
import { installationAt } from "../../src/host/installation";
import { composeAdditions } from "../../src/ide/edits";
import { fixTitle } from "../../src/ide/fix-titles";
import { applyReplacements, type Assistant } from "../../src/frontend/editing";
import type { SourceDocument } from "../../src/frontend/language";
import { viper } from "../../src/languages/viper";
import { defaultSolver } from "../../src/service/defaults";
import { repairAll } from "../../src/service/repair-all";
import { RepairChecker } from "../../src/service/repairs";
import { Verifier } from "../../src/service/verifier";
import { ROOT } from "../support/setup";

const FILE = "/program.vpr";
const PROGRAM = `field f: Int
predicate P(x: Ref) { acc(x.f) }
method m(x: Ref, y: Ref)
  requires P(x) && P(y)
  ensures P(x)
{
  assert P(y)
  x.f := 1
}
method stock(x: Ref, y: Ref, z: Ref) requires false { unfold P(x); unfold P(y); unfold P(z); fold P(x) }
`;

describe("checking a repair", () => {
  let [verifier, document, assistant]: [Verifier?, SourceDocument?, Assistant?] = [];
  let checker: RepairChecker;
  before(async () => {
    const host = { root: ROOT, read: readSource };
    verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env) });
    [document, assistant] = [await viper.open(FILE, host), await viper.assist(host)];
    checker = new RepairChecker(FILE, viper.id, document, assistant, verifier);
  });
  after(async () => {
    document?.dispose();
    assistant?.dispose();
    await verifier?.dispose();
  });

  /** Each step is a statement of `stock` by its text, and the index of the statement of `m` that it goes before. */
  async function passes(goal: "error" | "member", steps: Record<string, number>, falsePrecondition = false): Promise<boolean> {
    const limits = { limitMs: () => 60_000 };
    const base = checker.revise(PROGRAM);
    const [method, stock] = base.analysis.program.methods;
    const isWritten = (text: string) => (each: Statement) => viper.printer.statement(each) === text;
    const insertions = Object.entries(steps).map(([text, index]): Insertion => {
      const statements = stock.body?.filter(isWritten(text)) ?? [];
      assert.equal(statements.length, 1);
      return { kind: "statements", owner: method.span, part: "body", before: method.body?.at(index)?.span, statements };
    });
    const assertion = { ...stock.requires[0], span: { file: NOWHERE, start: 0, end: 0 } };
    if (falsePrecondition) insertions.push({ kind: "clause", owner: method.span, keyword: "requires", assertion });
    const [{ diagnostics }] = await checker.verify(base, ["m"], limits);
    const aim = { member: "m", error: goal === "error" ? diagnostics[0] : undefined };
    return (
      (await checker.check(base, { insertions, changedContracts: [], brokenCallers: [] }, aim, diagnostics, limits)) !== undefined
    );
  }

  it("takes one after which the member verifies", async () =>
    assert(await passes("member", { "unfold P(x)": 1, "fold P(x)": 2 })));
  it("drops one for a member that still fails", async () => assert(!(await passes("member", { "unfold P(x)": 1 }))));
  it("lets a postcondition fail after the error", async () => assert(await passes("error", { "unfold P(x)": 1 })));
  it("drops one that leaves the error", async () => assert(!(await passes("error", { "unfold P(y)": 1 }))));
  it("drops one with a new error before", async () => assert(!(await passes("error", { "unfold P(y)": 0, "unfold P(x)": 1 }))));
  it("drops one that fails itself", async () => assert(!(await passes("error", { "fold P(x)": 1 }))));
  it("drops one that does not type-check", async () => assert(!(await passes("error", { "unfold P(z)": 1 }))));
  it("drops a precondition that cannot be met", async () => assert(!(await passes("member", {}, true))));

  it("keeps what it has checked when time runs out", async () => {
    const second = "method second(x: Ref) requires P(x) { x.f := 2 }";
    const base = checker.revise(PROGRAM + second);
    const reports = await checker.verify(base, ["m", "second"], { limitMs: () => 60_000 });
    // The clock is read for the order, the first run, the search, its check, and the look at what that affects.
    let readings = 0;
    const searches = await repairAll(checker, base, reports, { contracts: false, limitMs: () => (++readings > 5 ? 0 : 60_000) });
    assert.deepEqual(
      searches.map(({ member, fix, excuse }) => [member, fix?.phrases, excuse]),
      [
        ["m", ["unfold P(x)", "fold P(x)"], undefined],
        ["second", undefined, "Time ran out."],
      ],
    );
  });
});

describe("fixes in a row", () => {
  it("make one edit of the first text", () => {
    const wishes = fc.array(fc.tuple(fc.nat(), fc.string()), { maxLength: 5 });
    const additions = (text: string, wished: [number, string][]) =>
      wished
        .map(([at, added]) => ({ start: at % (text.length + 1), end: at % (text.length + 1), text: added }))
        .sort((a, b) => a.start - b.start);
    fc.assert(
      fc.property(fc.string(), wishes, wishes, (text, early, late) => {
        const first = additions(text, early);
        const between = applyReplacements(text, first);
        const second = additions(between, late);
        assert.equal(applyReplacements(text, composeAdditions(first, second)), applyReplacements(between, second));
      }),
      { numRuns: 1000 },
    );
  });
});

describe("the title of a fix", () => {
  const repair = { insertions: [], changedContracts: [], brokenCallers: [] };
  it("counts what it has no room for", () => {
    assert.equal(fixTitle(repair, ["a", "b", "a"]), "Insert `a` and `b`");
    assert.equal(fixTitle(repair, ["a", "b", "c", "d"]), "Insert `a`, `b` and 2 more");
  });
  it("names the callers that it breaks", () => {
    const title = fixTitle({ ...repair, changedContracts: ["m"], brokenCallers: ["p", "q"] }, ["a"]);
    assert.match(title, / \(changes the contract of m; p and q will no longer verify\)$/);
  });
});
