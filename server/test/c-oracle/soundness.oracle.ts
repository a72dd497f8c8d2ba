// No run of a verified C program may go wrong when gcc compiles it, and each confirmed failure must. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import { sizeFrom } from "../support/setup";
import { programOf } from "./generator/programs";
import { STATEMENT_FORMS } from "./generator/statements";
import { Native } from "./native";
import { tryOut } from "./trials";
import { Verifier } from "./verifier";

const COUNT = sizeFrom("KRAIT_SOUNDNESS_C", 80);
/** A program depends on its number alone. */
const FIRST = sizeFrom("KRAIT_SOUNDNESS_SEED", 1);
/** For one compilation. */
const BATCH = 200;
/** From so many programs on, no construct is missing by chance. */
const COVERING = 1000;

describe("soundness of C", function () {
  this.timeout(0);
  let native: Native;
  before(() => (native = new Native()));
  after(() => native.dispose());

  it("agrees with gcc and its sanitizers on random programs", async () => {
    const verifier = new Verifier();
    const tally = { verified: 0, failed: 0, inconclusive: 0, refused: 0, wrong: 0, confirmed: 0, replayed: 0 };
    const covered = new Set<string>();
    for (let done = 0; done < COUNT; done += BATCH) {
      const programs = Array.from({ length: Math.min(BATCH, COUNT - done) }, (_, i) => programOf(FIRST + done + i));
      for (const { program, text, verdict, wrong, confirmed, replayed, faults } of await tryOut(programs, native, verifier)) {
        if (faults.length > 0) assert.fail(`Program ${program.number}: ${faults.join("\n")}\n\n${text}`);
        tally[verdict]++;
        if (wrong) tally.wrong++;
        tally.confirmed += confirmed;
        tally.replayed += replayed;
        if (verdict === "verified") for (const each of program.features) covered.add(each);
      }
    }

    console.log(
      `C, from ${FIRST}: of ${COUNT} programs ${tally.verified} verify, ${tally.failed} fail, ${tally.inconclusive} are inconclusive and`,
      `${tally.refused} are refused. ${tally.wrong} go wrong. Of ${tally.confirmed} confirmed failures ${tally.replayed} were replayed.`,
    );
    assert.ok(tally.verified >= COUNT / 5 && tally.failed >= COUNT / 5, "at least a fifth must verify, and a fifth fail");
    assert.ok(tally.confirmed > 0 && tally.replayed >= 0.6 * tally.confirmed, "most confirmed failures must be replayed");
    const missing = STATEMENT_FORMS.filter((each) => !covered.has(each));
    if (COUNT >= COVERING) assert.deepEqual(missing, [], "each kind of statement must be in a verified program");
  });
});
