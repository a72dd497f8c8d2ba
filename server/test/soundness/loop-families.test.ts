// No run of a function may go wrong that Krait has proved in one of its costlier ways. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import fc from "fast-check";
import { type Question, randomChoices } from "../../src/concrete/choices";
import { runMethod } from "../../src/concrete/run";
import { int } from "../../src/concrete/values";
import type { Assumption } from "../../src/core/assumptions";
import type { Program } from "../../src/core/program";
import { c } from "../../src/languages/c";
import { provesUnrolled } from "../../src/search/numbers/exhaustive";
import { Prover } from "../../src/search/numbers/prove";
import { Runs } from "../../src/search/numbers/sampling/runs";
import { withoutBackwardJumps } from "../../src/search/transform/jumps";
import { loadEmbedded } from "../../src/service/solvers/embedded";
import type { Solver } from "../../src/solver/solver";
import { type Parse, parserOf } from "../concrete/parse";
import { Z3_DIRECTORY } from "../solver/queries";
import { sizeFrom } from "../support/setup";
import { Dice } from "./dice";
import { FAMILIES, VERY_LATE } from "./loop-families";

const PAIRS = sizeFrom("KRAIT_SOUNDNESS_PAIRS", 1);
const SEED = sizeFrom("KRAIT_SOUNDNESS_SEED", 1);
const SIZES = [1, 2, 3, 4, 5, VERY_LATE, VERY_LATE + 1, VERY_LATE + 5];
const CHOICES = [[1], [-7], [VERY_LATE], [1, 0, 2, 3, VERY_LATE, VERY_LATE, 1, 1, -1]];

/** Each run takes its arbitrary values from a list, for a while, and then has only zeros. */
function goesWrong(program: Program, assume: readonly Assumption[]): boolean {
  return SIZES.some((size) =>
    CHOICES.some((list) => {
      let asked = 0;
      const random = randomChoices(size);
      const value = (question: Question) =>
        question.type.kind === "int" ? int(asked < 60 ? list[asked++ % list.length] : 0) : random.value(question);
      const from = { args: [int(size)], heap: [] };
      return runMethod(program, "f", { choices: { value }, from, fuel: 1e6, assume }).outcome.kind === "wrong";
    }),
  );
}

describe("soundness of the costlier proofs of loops", function () {
  this.timeout(0);
  let parse: Parse;
  let solver: Solver;
  before(async () => ([parse, solver] = [await parserOf(c), loadEmbedded(Z3_DIRECTORY)]));

  /** The search for failing inputs is left out, since it would hide an unsound rule. */
  function isProved(written: Program, family: string, assume: Assumption[]): boolean {
    const program = { ...written, methods: written.methods.map(withoutBackwardJumps) };
    const method = program.methods.find(({ name }) => name === "f") ?? assert.fail("there is no f");
    const options = { solver, printer: c.printer, assume };
    if (family === "unrolling") return provesUnrolled(program, method, new Runs(program, method), options);
    const prover = new Prover(program, method, options);
    return (prover.quickly() ?? prover.thoroughly())?.result.verdict === "verified";
  }

  for (const [family, write] of Object.entries(FAMILIES)) {
    it(`proves a random program by ${family}, and not its wrong twin`, () => {
      const assume: Assumption[] = family === "intervals" ? [] : ["no-overflow"];
      const throws = fc.noBias(fc.array(fc.nat(9999), { minLength: 12, maxLength: 12 }));
      for (const numbers of fc.sample(throws, { seed: SEED, numRuns: PAIRS })) {
        const dice = new Dice(numbers);
        const right = write(dice);
        const [kind, count] = [...dice.chances][0];
        const wrong = write(new Dice(numbers, { kind, occurrence: numbers[11] % count }));
        for (const text of [right, wrong]) {
          const program = parse(text);
          const found = { goesWrong: goesWrong(program, assume), isProved: isProved(program, family, assume) };
          assert.deepEqual(
            found,
            { goesWrong: text === wrong, isProved: text === right },
            `${JSON.stringify(found)} for\n${text}`,
          );
        }
      }
    });
  }
});
