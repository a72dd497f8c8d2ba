// No run of a verified method may go wrong. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import fc from "fast-check";
import type { Program } from "../../src/core/program";
import { verifyMember } from "../../src/engine/verify";
import { viper } from "../../src/languages/viper";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { type Parse, viperParser } from "../concrete/parse";
import { Z3_DIRECTORY } from "../solver/queries";
import { describeFault, methodsWithBodies, tryOut } from "./oracle";
import { programs } from "./programs";
import { PRELUDE } from "./vocabulary";

function setting(name: string, fallback: number): number {
  const value = Number(process.env[name] ?? fallback);
  assert.ok(Number.isSafeInteger(value), `${name} must be an integer`);
  return value;
}

const RUNS = setting("KRAIT_SOUNDNESS_RUNS", 400);
const SEED = setting("KRAIT_SOUNDNESS_SEED", 1);
const INPUTS = 30;

describe("soundness", function () {
  this.timeout(0);
  let parse: Parse;
  let solver: Solver;
  before(async () => ([parse, solver] = [await viperParser(), loadEmbedded(Z3_DIRECTORY)]));

  function verdictOf(program: Program, name: string) {
    const { verdict, diagnostics } = verifyMember(program, name, { solver, printer: viper.printer });
    for (const { code, message } of diagnostics) assert.notEqual(code, "internal.error", message);
    return verdict;
  }

  it("holds of the declarations that the programs share", () => {
    const program = parse(PRELUDE);
    for (const { name } of [...program.predicates, ...program.functions])
      assert.equal(verdictOf(program, name), "verified", name);
  });

  it("has an oracle that finds no fault in a program written without a mistake", () => {
    const right = fc.sample(programs, { seed: SEED, numRuns: Math.ceil(RUNS / 3) }).filter(({ mistake }) => !mistake);
    for (const { text } of right) {
      const program = parse(PRELUDE + text);
      const { fault } = tryOut(program, methodsWithBodies(program), INPUTS);
      if (fault) assert.fail(describeFault(PRELUDE + text, fault));
    }
  });

  it("verifies no random program that goes wrong when it is run", () => {
    const tally = { verified: 0, failed: 0, inconclusive: 0, ran: 0, runs: 0, right: 0, rightAndVerified: 0 };
    const property = fc.property(programs, ({ text, mistake }) => {
      const program = parse(PRELUDE + text);
      const methods = methodsWithBodies(program);
      const verdicts = methods.map((name) => verdictOf(program, name));
      const { counts, fault } = tryOut(
        program,
        methods.filter((_, i) => verdicts[i] === "verified"),
        INPUTS,
      );
      if (fault) assert.fail(`Verified, but ${describeFault(PRELUDE + text, fault)}\nThe planted mistake: ${mistake ?? "none"}`);

      const verdict = verdicts.includes("failed") ? "failed" : verdicts.includes("inconclusive") ? "inconclusive" : "verified";
      tally[verdict]++;
      tally.runs += counts.finished;
      if (verdict === "verified" && counts.finished > 0) tally.ran++;
      if (!mistake) tally.right++;
      if (!mistake && verdict === "verified") tally.rightAndVerified++;
    });
    fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });

    console.log(
      `Soundness, seed ${SEED}: of ${RUNS} programs ${tally.verified} verify, ${tally.failed} fail and ${tally.inconclusive} are inconclusive.`,
      `${tally.runs} runs finished. ${tally.rightAndVerified} of the ${tally.right} programs without a mistake verify.`,
    );
    assert.ok(tally.verified >= RUNS / 5 && tally.failed >= RUNS / 5, "at least a fifth must verify, and a fifth fail");
    assert.ok(tally.ran >= 0.8 * tally.verified, "most verified programs must have a run that meets their assumptions");
  });
});
