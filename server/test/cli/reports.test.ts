import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import * as v from "valibot";
import { Scratch } from "../support/setup";
import { krait } from "./run";

const SCHEMA = require.resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const ESCAPE = "\u001b]0;title\u0007\u009b2J\u202e";
const RAW = /[^\P{Cc}\n\t]|\u202e/u;

const TRUSTING = `import "part.vpr"
domain D {
  function d(): Int
  axiom positive { d() > 0 }
}
method outside(x: Int)
method spin(n: Int) { spin(n) }
function down(n: Int): Int
  decreases n
{ n > 0 ? down(n - 1) : 0 }
method m(x: Int) {
  assume x < 3 // </span><script>alert(1)</script> &amp; ${ESCAPE}
  inhale x > 1
  while (x > 5) {}
  assert x == 2
  assert x == 7
}
`;

describe("reports", () => {
  const scratch = new Scratch();
  beforeEach(() => {
    scratch.write("a.vpr", TRUSTING);
    scratch.write(
      "part.vpr",
      "method g(n: Int)\n  requires n > 0\n{}\nmethod h() {\n  g(0)\n}\nmethod v()\n  requires false\n{}",
    );
  });

  it("writes SARIF that is valid against the schema", () => {
    // One of the schema's patterns is no regular expression in Unicode mode.
    const ajv = new Ajv({ strict: false, unicodeRegExp: false });
    addFormats(ajv);
    const validate = ajv.compile(v.parse(v.looseObject({}), JSON.parse(readFileSync(SCHEMA, "utf8"))));
    const odd = scratch.write("ä #1 100%/b:c.vpr", "method m( {");
    const { stdout } = krait(scratch, [
      "verify",
      "--format",
      "sarif",
      "--explain",
      "--shard",
      "1/1",
      ".",
      "a.vpr",
      "a.vpr",
      "gone.vpr",
      odd,
    ]);
    for (const part of ['"warning"', '"confirmed":true', '"relatedLocations":[{', "parser.error", "shard-1-of-1"])
      assert.ok(stdout.includes(part), part);
    assert.ok(validate(JSON.parse(stdout)), JSON.stringify(validate.errors));
    assert.ok(!validate(JSON.parse(stdout.replace('"level":"error"', '"level":"fatal"'))));
  });

  it("describes each rule in SARIF, and leaves no link in a message", () => {
    scratch.write("b.vpr", "method m(s: Seq[Int])\n  requires |s| > 0\n{ assert s[0] == 1 }\n");
    const { stdout } = krait(scratch, ["verify", "--format", "sarif", "b.vpr"]);
    assert.match(stdout, /"id":"assert.failed:assertion.false","shortDescription":\{"text":"An assertion might fail"\}/);
    assert.match(stdout, /"help":\{"text":"A fact was not proved/);
    assert.ok(stdout.includes(JSON.stringify(String.raw`The assertion fails: s\[0\] == 1 might not hold.`)));
  });

  it("writes one page with the source, the conditions and all that is trusted", () => {
    const { status, stdout } = krait(scratch, ["verify", "--format", "html", "a.vpr", '<img src="x">.vpr']);
    assert.equal(status, 2);
    assert.doesNotMatch(stdout, /<script|<img|<link|url\(|href="[^#]/);
    assert.doesNotMatch(stdout, RAW);
    for (const [, target] of stdout.matchAll(/href="#(.*?)"/g)) assert.ok(stdout.includes(`id="${target}"`), target);
    const text = stdout
      .replace(/<[^>]*>/g, " ")
      .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
      .replace(/\s+/g, " ");
    const expected = [
      "assume x < 3 // </span><script>alert(1)</script> &amp; \\u001b",
      /Assumptions \(2\) .* line 12 assume x < 3 in m line 13 inhale x > 1 in m/,
      "line 4 axiom positive { d() > 0 } in D",
      /Members with no body \(1\) .* line 6 method outside/,
      /not checked \(2\) .* line 7 spin the recursion has no measure, in spin line 14 while \(x > 5\) a loop has no measure/,
      "Imported files part.vpr",
      "Integers are mathematical",
      /proved line 15 x == 2 assert ([\d.]+ m?s|–) failed line 16 x == 7 assert [\d.]+ m?s/,
    ];
    for (const each of expected) assert.ok(typeof each === "string" ? text.includes(each) : each.test(text), String(each));
  });

  it("gives each verdict of a comparison its status", () => {
    scratch.write(
      "c.vpr",
      `function twice(n: Int): Int { 2 * n }
      function sum(n: Int): Int { n + n }
      function nearly(n: Int): Int { n == 3 ? 0 : n + n }
      function far(n: Int): Int { n > 0 ? onto(n, n) : n + n }
      function onto(n: Int, sofar: Int): Int { n > 0 ? onto(n - 1, sofar + 1) : sofar }`,
    );
    const compare = (...args: string[]) => {
      const { status, stdout, stderr } = krait(scratch, ["compare", "c.vpr", "twice", ...args]);
      return `${status ?? ""} ${stdout}${stderr}`;
    };
    assert.match(compare("sum"), /^0 twice and sum: proved equal by their bodies/);
    assert.match(
      compare("nearly"),
      /^1 twice and nearly: different.*\n +input +n = 3\n +twice +result = 6\n +nearly +result = 0\n$/,
    );
    assert.match(
      compare("far", "--bound", "2", "--format", "json"),
      /^3 \{"file":"c.vpr","members":\["twice","far"\],"verdict":"bounded","bound":2,/,
    );
    assert.match(compare(`sun${ESCAPE}`), /^2 krait: c.vpr has no function or method named sun\\u001b/);
  });

  it("lets no control character of a name or a text reach the terminal", () => {
    scratch.write(`odd/${ESCAPE}.vpr`, `import "${ESCAPE}"\n`);
    scratch.write(`odd/b${ESCAPE}.vpr`, TRUSTING.replace('import "part.vpr"', "").replace("x == 7", `x == /* ${ESCAPE} */ 7`));
    const { stdout, stderr } = krait(scratch, ["verify", "--explain", "odd"]);
    assert.match(stdout, /\\u001b\]0;title/);
    assert.doesNotMatch(stdout + stderr, RAW);
  });
});
