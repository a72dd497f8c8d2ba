// Repairs each NAME.vpr or NAME.pvl of test-fixtures/repair, and expects NAME.fixed.vpr or NAME.fixed.pvl,
// or no change if there is none. A first line `// fix --contracts` allows new clauses.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fixFile } from "../../src/cli/fix-file";
import { installationAt } from "../../src/host/installation";
import { defaultSolver } from "../../src/service/defaults";
import { Verifier } from "../../src/service/verifier";
import { ROOT, Scratch } from "../support/setup";
import { example, withoutPermissions, withoutStatements } from "./stripping";

const FOLDER = join(ROOT, "test-fixtures", "repair");

describe("repairs", () => {
  const scratch = new Scratch();
  let verifier: Verifier;
  before(() => {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env) });
  });
  after(() => verifier.dispose());

  async function fix(text: string, contracts: boolean, extension = ".vpr") {
    const path = scratch.write(`program${extension}`, text);
    const { report, searches } = await fixFile(path, { root: ROOT, verifier, timeoutMs: 100_000, write: true, contracts });
    assert.notEqual(searches.length, 0, "the program must fail at first");
    assert.deepEqual(
      searches.flatMap(({ excuse }) => excuse ?? []),
      [],
    );
    return { verdict: report.verdict, text: readFileSync(path, "utf8") };
  }

  const names = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?<!\.fixed)\.(vpr|pvl)$/.test(name),
  );
  for (const name of names.sort()) {
    it(name, async () => {
      const text = readFileSync(join(FOLDER, name), "utf8");
      const fixed = join(FOLDER, name.replace(/\.\w+$/, ".fixed$&"));
      const expected = existsSync(fixed)
        ? { verdict: "verified", text: readFileSync(fixed, "utf8") }
        : { verdict: "failed", text };
      assert.deepEqual(await fix(text, text.startsWith("// fix --contracts"), extname(name)), expected);
    });
  }

  const GHOSTS = ["fold", "unfold", "package", "apply"];
  const tree = example("tree-delete-min.vpr");
  const list = example("linked-list.vpr");
  const STRIPPED = [
    { title: "all ghost statements of tree-delete-min", text: withoutStatements(tree, GHOSTS), contracts: false },
    { title: "the wands of tree-delete-min", text: withoutStatements(tree, ["package", "apply"]), contracts: false },
    { title: "the folds and unfolds of linked-list", text: withoutStatements(list, GHOSTS), contracts: false },
    { title: "the permission clauses of linked-list", text: withoutPermissions(list, "list"), contracts: true },
  ];
  for (const { title, text, contracts } of STRIPPED) {
    it(`restores ${title}`, async () => {
      const result = await fix(text, contracts);
      assert.equal(result.verdict, "verified");
      const rest = (program: string) => (contracts ? withoutPermissions(program, "list") : withoutStatements(program, GHOSTS));
      assert.equal(rest(result.text), rest(text));
    });
  }

  it("restores the whole proof of tree-delete-min", async () => {
    const code = withoutStatements(tree, GHOSTS).replace(/^ *(invariant|define|var below|var above|below :=).*\n/gm, "");
    const result = await fix(code.replace("unfolding tree(parent.left) in ", ""), false);
    assert.equal(result.verdict, "verified");
    assert.match(result.text, /invariant tree\(parent\) .*--\* tree\(root\)/);
  });

  it("restores the whole proof of the gap buffer", async () => {
    const bare = (text: string) => withoutStatements(text, [...GHOSTS, "loop_invariant"]);
    const code = bare(example("gap-buffer.pvl"));
    const result = await fix(code, false, ".pvl");
    assert.equal(result.verdict, "verified");
    assert.equal(bare(result.text), code);
    assert.ok(result.text.includes("b[j] == a[j - k]"));
  });
});
