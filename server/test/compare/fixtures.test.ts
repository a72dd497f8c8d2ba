// Each line `// compare A B [BOUND]: VERDICT [RULE]` in a program under test-fixtures/compare/ is one test.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isNamed } from "../../src/cli/selection";
import { loadFile } from "../../src/cli/verify-file";
import { compareMembers, pairOf } from "../../src/compare";
import { Prover } from "../../src/compare/prover";
import { Rules } from "../../src/compare/rules";
import { loadEmbedded } from "../../src/solver/embedded";
import type { Solver } from "../../src/solver/solver";
import { Z3_DIRECTORY } from "../solver/queries";
import { ROOT } from "../support/setup";

const FOLDER = join(ROOT, "test-fixtures", "compare");

describe("comparisons", () => {
  let solver: Solver;
  before(async () => (solver = await loadEmbedded(Z3_DIRECTORY)));

  for (const file of readdirSync(FOLDER)) {
    const path = join(FOLDER, file);
    for (const [line, a, b, bound, expected] of readFileSync(path, "utf8").matchAll(/compare (\S+) (\S+)( \d+|): (.*)/g)) {
      it(`${file}: ${line}`, async () => {
        const { analysis, language } = await loadFile(path, { root: ROOT });
        assert.ok(language, JSON.stringify(analysis.diagnostics));
        const { program } = analysis;
        const [first, second] = [a, b].map((name) =>
          [...program.functions, ...program.methods].find((each) => isNamed(each, name)),
        );
        assert.ok(first && second);
        const options = { solver, printer: language.printer };
        const found = compareMembers(program, { first: first.name, second: second.name, bound: Number(bound || 4) }, options);
        assert.equal(found.verdict === "proved" ? `proved ${found.rule}` : found.verdict, expected, JSON.stringify(found));
        // A run may have shown the difference before any rule was tried.
        if (expected === "different")
          assert.equal(new Rules(pairOf(program, [first, second]), new Prover(program, options)).prove(), undefined);
      });
    }
  }
});
