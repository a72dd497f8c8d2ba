import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { variable } from "../../src/trees/build";
import type { Assistant } from "../../src/frontend/editing";
import type { Host, SourceDocument } from "../../src/frontend/language";
import { qfis } from "../../src/languages/qfis";
import { KEYWORDS } from "../../src/languages/qfis/tokens";
import { krait } from "../cli/run";
import { ROOT, Scratch } from "../support/setup";

const EXAMPLES = join(ROOT, "examples/qfis");
const example = (name: string) => readFileSync(join(EXAMPLES, name), "utf8");

/** The number of routines in Table 1 of the paper. */
const ROUTINES = {
  "binary-search.qfis": 2,
  "linear-search.qfis": 1,
  "linked-list.qfis": 15,
  "merge-sort-1.qfis": 1,
  "merge-sort-2.qfis": 2,
  "quick-sort.qfis": 2,
  "reversal.qfis": 1,
  "stack-reversal.qfis": 1,
  "sum-and-max-1.qfis": 3,
  "sum-and-max-2.qfis": 1,
  "tail.qfis": 1,
};

describe("qfis", () => {
  const scratch = new Scratch();
  const host: Host = { root: ROOT, read: () => ({ problem: "qfis has no imports" }) };
  let document: SourceDocument;
  let assistant: Assistant;
  before(async () => {
    document = await qfis.open("a.qfis", host);
    assistant = await qfis.assist(host);
  });
  after(() => [document, assistant].forEach((each) => each.dispose()));

  const messages = (text: string) => document.analyze(text).diagnostics.map(({ message }) => message);
  const valid = (text: string) => document.analyze(text).members.flatMap((each) => (each.valid ? each.name : []));

  it("has the programs of Table 1, formatted and with no assumption", () => {
    assert.deepEqual(readdirSync(EXAMPLES).sort(), Object.keys(ROUTINES));
    for (const [name, count] of Object.entries(ROUTINES)) {
      const text = example(name);
      assert.equal(valid(text).length, count, name);
      assert.doesNotMatch(text, /\bassume\b/, name);
      assert.deepEqual(assistant.format(text, { tabSize: 2, insertSpaces: true }), { replacements: [] }, name);
    }
  });

  it("names the label of tail's wrong clause, and shows a sequence of one element", () => {
    const { status, stdout } = krait(scratch, ["verify", "--explain", join(EXAMPLES, "tail.qfis")]);
    assert.equal(status, 1);
    assert.match(stdout, /not met: in _snd, B\[1\] might be undefined/);
    assert.match(stdout, /B = A<<2:0>>/);
    assert.match(stdout, /at the start +A = \[-?\d+\]\n/);
    assert.doesNotMatch(stdout, /_len/);
  });

  it("shows states in the user's own terms", () => {
    const program = `global g
      routine r (A; n): (B) require 0 < n <= |A|; forall i :: 1 <= i <= |A| implies A[i] > g modify g
      do g := g + A[n]; B := A<<n:-1>>; assert g = 0 end`;
    const { stdout } = krait(scratch, ["verify", "--explain", scratch.write("a.qfis", program)]);
    assert.match(stdout, /g = old g \+ A\[n\]\n/);
    assert.match(stdout, /B = A<<n:-1>>\n/);
    assert.match(stdout, /forall i :: i >= 1 and i <= \|A\| implies old g < A\[i\]\n/);
    assert.doesNotMatch(stdout, /#/);
  });

  it("names the label of a precondition at the call", () => {
    const program = "global g routine r require _positive: g > 0 modify g do end routine caller modify g do r() end";
    const { stdout } = krait(scratch, ["verify", scratch.write("a.qfis", program)]);
    assert.match(stdout, /The precondition of r is not met: in _positive, g > 0 might not hold/);
  });

  for (const written of [
    "A[1] = A[n] + A[n + 1] - A[|A|] * A[A[n - 1]]",
    "A<<2:0>> = A<<1:-1>> ++ A<<-2:3>>",
    "A<<n:n + 1>> = (A ++ [1, n])<<n - 1:0>>",
    "A<<2:0>><<1:n>> /= A[n := 0]",
    "forall i, j :: 1 <= i and i < j and j <= |A| implies A[i] <= A[j]",
    "exist i :: A[i] < A[i + 1] and i < n",
    "(p? implies p?) implies not (n > 0) iff p? or p? and p?",
    "n - (n - 1) = -(n + 1) // n \\\\ 2",
    "old g = if p? then g else -1 end",
  ]) {
    it(`prints ${written} as it is written`, () => {
      const { diagnostics, program } = document.analyze(`global g routine r (A, n, p?) modify g do assert ${written} end`);
      const last = program.methods[0].body?.at(-1);
      assert.deepEqual(diagnostics, []);
      assert.equal(last?.kind === "assert" && qfis.printer.expression(last.assertion), written);
    });
  }

  it("says what a syntax error lacks", () => {
    const inBody = (text: string) => messages(`routine r (A): (x) do ${text}`);
    assert.deepEqual(inBody("x := A[1 end"), ["Expected `:=`, `]` or an operator, but found `end`."]);
    assert.deepEqual(inBody("x := 1"), ["Expected `end`, `ensure`, a statement or an operator, but the declaration ends here."]);
    assert.deepEqual(inBody("assert x == 1 end"), ["Expected an expression, but found `=`. Equality is `=`."]);
    assert.deepEqual(messages("// hello"), ["Expected a declaration, but found `//`. A comment starts with `--`."]);
  });

  it("verifies only the routines that no error touches", () => {
    const callers = "routine caller do callee() end routine other do end";
    assert.deepEqual(valid(`routine callee do x := 1 end ${callers}`), ["caller", "other"]);
    assert.deepEqual(valid(`routine callee require x > 0 do end ${callers}`), ["other"]);
    assert.deepEqual(valid(`routine callee do := end ${callers}`), ["other"]);
    assert.deepEqual(valid(`function f (n) axiom f(0) = routine callee require f(0) = 0 do end ${callers}`), ["other"]);
    assert.deepEqual(valid(`global g, : routine callee modify g do end ${callers}`), ["other"]);
  });

  it("refuses what is nested too deeply, and does not blow up on what is not", () => {
    const nested = (depth: number) => `routine r (A): (x) do x := ${"A[".repeat(depth)}1${"]".repeat(depth)} end`;
    assert.match(messages(nested(20_000)).join(), /nested too deeply/);
    assert.deepEqual(valid(nested(250)), ["r"]);
  });

  it("reads a tried assertion in the scope of a step", () => {
    const probe = qfis.probe({ variables: ["n", "g", "old g", "h"].map((name) => variable(name)), labels: [] }, "");
    const tried = (text: string) => {
      const assertion = probe.assertionIn(document.analyze(`global g, h${probe.before}${text}${probe.after}`).program);
      return assertion && qfis.printer.expression(assertion);
    };
    assert.equal(tried("old g + old h < g + n"), "old g + h < g + n");
    assert.equal(tried("true assert false"), undefined);
    assert.equal(tried("m > 0"), undefined);
  });

  it("answers for any damaged text, with places inside it", () => {
    const texts = fc.constantFrom(...Object.keys(ROUTINES).map(example));
    const insertions = fc.constantFrom(...KEYWORDS, ..."( ) [ ] | << >> : :: := , _ ? x X 0 \r \0 😀 constructor".split(" "), "");
    const property = fc.property(texts, fc.nat(), fc.nat(30), insertions, (whole, place, cut, inserted) => {
      const offset = place % whole.length;
      const text = `${whole.slice(0, offset)} ${inserted} ${whole.slice(offset + cut)}`;
      const survey = assistant.survey("a.qfis", text);
      const found = [...document.analyze(text).diagnostics, ...survey.occurrences("a.qfis")].map(({ span }) => span);
      for (const { start, end } of [...found, assistant.suggestions("a.qfis", text, offset).word])
        assert.ok(0 <= start && start <= end && end <= text.length);
      assert.notDeepEqual(assistant.format(text, { tabSize: 4, insertSpaces: true }), { refusal: "unsafe" });
    });
    fc.assert(property, { numRuns: 150, seed: 1 });
  });

  it("highlights as the TextMate sample says", () => {
    const args = ["--grammar", "syntaxes/qfis.tmLanguage.json", "server/test/languages/highlighting.qfis"];
    const run = spawnSync(process.execPath, ["node_modules/vscode-tmgrammar-test/dist/unit.js", ...args], {
      cwd: ROOT,
      encoding: "utf8",
    });
    assert.equal(run.status, 0, run.stdout + run.stderr);
  });
});
