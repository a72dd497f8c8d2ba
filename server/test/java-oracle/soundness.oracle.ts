// The JVM is the oracle of Java. See docs/testing-soundness.md. This needs `javac` and `java`, so `npm test` leaves it out.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { resultsOf } from "../cli/run";
import { KRAIT, ROOT, Scratch, sizeFrom } from "../support/setup";
import { PRELUDE, type Program, programs } from "./programs";

const COUNT = sizeFrom("KRAIT_SOUNDNESS_JAVA", 40);
const SEED = sizeFrom("KRAIT_SOUNDNESS_SEED", 1);
const THROWN = ["Odd", "Odder", "Other"];

/** For each program, what it does without the flag and with it: a number, or the class of its exception. */
function outcomesOf(scratch: Scratch, all: readonly Program[]): string[][] {
  const methods = all.map(({ body }, i) => `static long m${i}(int x, boolean flag) { ${body} }`);
  const runs = all.map(({ input }, i) => `show(() -> m${i}(${input}, false)); show(() -> m${i}(${input}, true));`);
  const show = `static void show(java.util.function.LongSupplier run) {
    try { System.out.println(run.getAsLong()); } catch (RuntimeException e) { System.out.println(e.getClass().getName()); } }`;
  const source = `${PRELUDE}class Run {\n${methods.join("\n")}\n${show}\npublic static void main(String[] args) {\n${runs.join("\n")}\n}\n}\n`;
  execFileSync("javac", ["-nowarn", "-d", "run", scratch.write("run/Run.java", source)], { cwd: scratch.path });
  const lines = execFileSync("java", ["-cp", "run", "Run"], { cwd: scratch.path, encoding: "utf8" }).trim().split("\n");
  return all.map((_, i) => lines.slice(2 * i, 2 * i + 2));
}

/** A contract that says what the two runs did. With `denied`, it says of one of them only that it does something else. */
function contractOf({ input }: Program, outcomes: readonly string[], denied?: number): string {
  const claims = (isMet: (outcome: string) => string) =>
    outcomes.flatMap((outcome, i) => {
      const flag = i === 0 ? "!flag" : "flag";
      return denied === undefined ? `(${flag} ==> ${isMet(outcome)})` : denied === i ? `(${flag} ==> !(${isMet(outcome)}))` : [];
    });
  const normal = claims((outcome) => (/\d/.test(outcome) ? `\\result == ${outcome}` : "false"));
  const isClass: Readonly<Partial<Record<string, string>>> = {
    Odd: "e instanceof Odd && !(e instanceof Odder)",
    Odder: "e instanceof Odder",
    Other: "e instanceof Other",
  };
  const exceptional = claims((outcome) => isClass[outcome] ?? "false");
  const only = denied === undefined ? "" : ` && ${denied === 0 ? "!flag" : "flag"}`;
  return `/*@ requires x == ${input}${only}; ensures ${normal.join(" && ")}; signals (RuntimeException e) ${exceptional.join(" && ")}; @*/`;
}

describe("Java, against the JVM", function () {
  this.timeout(0);
  const scratch = new Scratch();

  it("verifies no contract that a run breaks, and confirms no failure that no run has", () => {
    const all = programs(SEED, COUNT);
    const outcomes = outcomesOf(scratch, all);
    const head = `${PRELUDE}class Proofs {\n`;
    const lines = all.flatMap((each, i) =>
      [undefined, i % 2].map(
        (denied) =>
          `${contractOf(each, outcomes[i], denied)} static long m${i}_${denied ?? "true"}(int x, boolean flag) { ${each.body} }`,
      ),
    );
    const path = scratch.write("Proofs.java", `${head}${lines.join("\n")}\n}\n`);
    const args = [KRAIT, "verify", "--format", "json", "--explain", "--no-cache", path];
    const [{ diagnostics }] = resultsOf(
      spawnSync(process.execPath, args, { env: scratch.environment, encoding: "utf8", maxBuffer: 1 << 28 }).stdout,
    );
    const first = head.split("\n").length;
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    assert.deepEqual(
      errors.filter(({ line, code }) => line < first || !code.includes(":")),
      [],
      "the prelude must verify, and all must be supported",
    );

    const tally = { clean: 0, proved: 0, thrown: 0, overflows: 0, confirmed: 0 };
    for (const [i, { hasLoop }] of all.entries()) {
      const [ofTrue, ofFalse] = [0, 1].map((twin) => errors.filter(({ line }) => line === first + 2 * i + twin));
      const title = `Program ${i} of seed ${SEED}, whose runs give ${outcomes[i].join(" and ")},`;
      const isBroken = outcomes[i].some((each) => !/\d/.test(each) && !THROWN.includes(each));
      assert.ok(ofFalse.length > 0, `${title} is verified with a false contract:\n${lines[2 * i + 1]}`);
      assert.ok(ofTrue.length > 0 || !isBroken, `${title} is verified:\n${lines[2 * i]}`);
      // The JVM goes on after an overflow, so its runs say nothing of that error.
      const overflows = ofTrue.some(({ code }) => code.endsWith("integer.overflow"));
      const confirmed = isBroken || overflows ? undefined : ofTrue.find((each) => each.confirmed);
      assert.equal(confirmed, undefined, `${title} has a confirmed failure:\n${lines[2 * i]}`);
      tally.confirmed += Number(ofFalse.some((each) => each.confirmed));
      tally.thrown += Number(isBroken);
      tally.overflows += Number(overflows);
      tally.clean += Number(!isBroken && !overflows && !hasLoop);
      tally.proved += Number(ofTrue.length === 0 && !hasLoop);
    }
    console.log(
      `Java, seed ${SEED}: of ${COUNT} programs ${tally.thrown} make the JVM throw, and ${tally.overflows} overflow. Of ${tally.clean} others with`,
      `no loop, ${tally.proved} are verified with their true contract. No false one is, and ${tally.confirmed} have a confirmed failure.`,
    );
    assert.ok(
      tally.clean >= COUNT / 2 && tally.proved >= 0.9 * tally.clean,
      "most programs must be verified with their true contract",
    );
    assert.ok(tally.confirmed > 0, "some failures must be confirmed");
  });

  it("has examples and fixtures that compile", () => {
    const folders = ["examples/java", "test-fixtures/java"].map((each) => join(ROOT, each));
    const files = folders.flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) =>
        name.endsWith(".java") ? join(folder, name) : [],
      ),
    );
    execFileSync("javac", ["-nowarn", "-d", scratch.path, ...files]);
  });
});
