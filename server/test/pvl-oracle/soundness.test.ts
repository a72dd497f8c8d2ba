// No run of a verified PVL program may go wrong or race. See docs/testing-soundness.md.
import assert from "node:assert/strict";
import { sizeFrom } from "../support/setup";
import { PRELUDE } from "./generator/prelude";
import { programs } from "./generator/programs";
import type { FaultKind } from "./interpreter/faults";
import { describeFault, tryOut, Verifier } from "./trials";

const COUNT = sizeFrom("KRAIT_SOUNDNESS_PVL", 300);
const SEED = sizeFrom("KRAIT_SOUNDNESS_SEED", 1);

/** As the interpreter notes them. */
const CONSTRUCTS = [
  ...["new", "constructor", "field", "newArray", "element", "elements", "quantifier", "generic call", "application", "old"],
  ...["if", "loop", "return", "frame", "call", "yields", "call as an operand", "fold", "unfold", "unfolding", "scaled"],
  ...["threads", "parallel", "sequential", "iterations", "barrier", "invariant", "atomic"],
  ...["commit", "lock", "unlock", "wait", "notify", "fork", "join"],
];
const FAULTS: readonly FaultKind[] = ["race", "permission", "assertion", "undefined", "protocol"];

describe("soundness of PVL's lowering", function () {
  this.timeout(0);
  let verifier: Verifier;
  before(async () => (verifier = await Verifier.open(PRELUDE)));
  after(() => verifier.dispose());

  it("verifies no random program that goes wrong or races when it is run", async () => {
    const tally = { all: 0, verified: 0, failed: 0, inconclusive: 0, ran: 0, wrong: 0, raced: 0 };
    const [covered, faults] = [new Set<string>(), new Set<FaultKind>()];
    for (const { text, mistake } of programs(SEED, COUNT)) {
      const title = `Program ${++tally.all} of seed ${SEED}, with ${mistake ? `the mistake "${mistake}"` : "no mistake"},`;
      const [verdict, trials] = [verifier.judge(text), await tryOut(text)];
      const fault = describeFault(text, trials);
      if (fault && verdict === "verified") assert.fail(`${title} is verified, but ${fault}`);
      if (fault && !mistake) assert.fail(`${title} shows a fault in the generator or the interpreter: ${fault}`);

      const kinds = trials.flatMap(({ outcome }) => (outcome.kind === "wrong" ? [outcome.fault.kind] : []));
      const finished = trials.flatMap(({ outcome }) => (outcome.kind === "finished" && verdict === "verified" ? [outcome] : []));
      tally[verdict]++;
      if (fault) tally.wrong++;
      if (kinds.includes("race")) tally.raced++;
      if (finished.length > 0) tally.ran++;
      for (const kind of kinds) faults.add(kind);
      for (const { seen } of finished) for (const construct of seen) covered.add(construct);
    }

    console.log(
      `PVL, seed ${SEED}: of ${COUNT} programs ${tally.verified} verify, ${tally.failed} fail and ${tally.inconclusive} are`,
      `inconclusive. ${tally.ran} verified ones run to their end. ${tally.wrong} others go wrong, ${tally.raced} of them by a race.`,
    );
    assert.ok(tally.verified >= COUNT / 5 && tally.failed >= COUNT / 2, "at least a fifth must verify, and half fail");
    assert.ok(tally.ran >= 0.9 * tally.verified, "nearly all verified programs must run to their end");
    assert.ok(tally.wrong >= 0.9 * tally.failed, "nearly all programs that fail must go wrong when they are run");
    const missing = (wanted: readonly string[], found: ReadonlySet<string>) => wanted.filter((each) => !found.has(each));
    assert.deepEqual(missing(CONSTRUCTS, covered), [], "each construct must be in a verified program that ran to its end");
    assert.deepEqual(missing(FAULTS, faults), [], "the interpreter must find each kind of fault");
  });
});
