// Each line `// compare A B [BOUND]: VERDICT [RULE]` in a program under test-fixtures/compare/ is one test.
// A line `// assume NAME` holds for the whole file. `proved invariants` and `no invariants` are about the search for invariants alone.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isNamed } from "../../src/cli/selection";
import { loadFile } from "../../src/cli/verify-file";
import { isAssumption } from "../../src/core/assumptions";
import { compareMembers, prepare } from "../../src/search/compare";
import { Rules } from "../../src/search/compare/rules";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { Z3_DIRECTORY } from "../solver/queries";
import { ROOT } from "../support/setup";

const FOLDER = join(ROOT, "test-fixtures", "compare");

describe("comparisons", () => {
  let solver: Solver;
  before(() => (solver = loadEmbedded(Z3_DIRECTORY)));

  for (const file of readdirSync(FOLDER)) {
    const path = join(FOLDER, file);
    for (const [line, a, b, bound, expected] of readFileSync(path, "utf8").matchAll(/compare (\S+) (\S+)( \d+|): (.*)/g)) {
      it(`${file}: ${line}`, async () => {
        const { analysis, language } = await loadFile(path, { root: ROOT, entries: [a, b] });
        assert.ok(language, JSON.stringify(analysis.diagnostics));
        const { program } = analysis;
        const [first, second] = [a, b].map((name) =>
          [...program.functions, ...program.methods].find((each) => isNamed(each, name)),
        );
        assert.ok(first && second);
        const assume = [...readFileSync(path, "utf8").matchAll(/^\/\/ assume (\S+)/gm)]
          .map(([, name]) => name)
          .filter(isAssumption);
        const options = { solver, printer: language.printer, assume };
        const request = {
          first: first.name,
          second: second.name,
          bound: Number(bound || 4),
          invariants: expected.endsWith("invariants"),
        };
        const found = compareMembers(program, request, options);
        if (expected === "no invariants") return assert.equal(found.verdict, "inconclusive");
        assert.equal(found.verdict === "proved" ? `proved ${found.rule}` : found.verdict, expected, JSON.stringify(found));
        // A run may have shown the difference before any rule was tried.
        const { pair, prover } = prepare(program, [first, second], options);
        if (expected === "different") assert.equal(new Rules(pair, prover).prove(), undefined);
      });
    }
  }
});
