// No run of a function whose loops Krait has proved may go wrong. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import fc from "fast-check";
import type { Program } from "../../src/core/program";
import { Prover } from "../../src/search/numbers/prove";
import { runMethod } from "../../src/concrete/run";
import { collection, int } from "../../src/concrete/values";
import { c } from "../../src/languages/c";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import { parserOf } from "../concrete/parse";
import { Z3_DIRECTORY } from "../solver/queries";
import { sizeFrom } from "../support/setup";
import { arrayLoops, LATE } from "./array-loops";

const RUNS = sizeFrom("KRAIT_SOUNDNESS_LOOPS", 30);
const SEED = sizeFrom("KRAIT_SOUNDNESS_SEED", 1);
const SIZES = [0, 1, 2, 5, LATE + 1, LATE + 2, LATE + 3, LATE + 3, LATE + 4, LATE + 4];

/** The size at which a run goes wrong, if one does. */
function faultOf(program: Program): number | undefined {
  const [{ name, parameters }] = program.methods;
  return SIZES.find((size, seed) => {
    const numbers = fc.sample(fc.noBias(fc.integer({ min: -30, max: 30 })), { seed, numRuns: 2 * size + 4 }).map(int);
    const args = parameters.map((each) =>
      each.type.kind === "seq"
        ? collection("seq", numbers.splice(0, size))
        : each.name === "n"
          ? int(size)
          : numbers.splice(0, 1)[0],
    );
    const { outcome } = runMethod(program, name, { choices: { value: () => int(0) }, from: { args, heap: [] }, fuel: 1e6 });
    assert.ok(outcome.kind === "wrong" || outcome.kind === "finished", `the run is ${JSON.stringify(outcome)}`);
    return outcome.kind === "wrong";
  });
}

describe("soundness of loops with no invariants", function () {
  this.timeout(0);

  it("proves no random array program that goes wrong when it is run", async () => {
    const [parse, solver] = [await parserOf(c), loadEmbedded(Z3_DIRECTORY)];
    const tally = { right: 0, proved: 0, wrong: 0, rules: new Set<string>() };
    for (const { text, mistake } of fc.sample(fc.noBias(arrayLoops), { seed: SEED, numRuns: RUNS })) {
      const program = parse(text);
      // The search for failing inputs is left out, since it would hide an unsound rule.
      const prover = new Prover(program, program.methods[0], { solver, printer: c.printer, assume: ["no-overflow"] });
      const { result, proofs = [] } = prover.quickly() ?? {};
      const fault = faultOf(program);
      assert.ok(
        mistake !== undefined || fault === undefined,
        `The generator's own claim is false for n = ${String(fault)}:\n${text}`,
      );
      assert.ok(
        result?.verdict !== "verified" || fault === undefined,
        `Verified, but it goes wrong for n = ${String(fault)}:\n${text}`,
      );
      tally[fault === undefined ? "right" : "wrong"]++;
      if (result?.verdict !== "verified") continue;
      tally.proved++;
      for (const { rule } of proofs) tally.rules.add(rule);
    }
    console.log(
      `Array loops, seed ${SEED}: of ${RUNS} programs ${tally.wrong} go wrong, and ${tally.proved} of the other ${tally.right} are proved.`,
    );
    assert.ok(tally.wrong >= RUNS / 5 && tally.proved >= RUNS / 5, "at least a fifth must be proved, and a fifth go wrong");
    assert.deepEqual([...tally.rules].sort(), ["invariant", "post-recursive", "pre-recursive"]);
  });
});
