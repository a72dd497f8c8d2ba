import assert from "node:assert/strict";
import { Scratch } from "../support/setup";
import { krait, verifyJson } from "./run";

const ENDLESS = `function steps(n: Int): Int { n == 1 ? 0 : 1 + steps(n % 2 == 0 ? n \\ 2 : 3 * n + 1) }
function twice(n: Int): Int { 2 * steps(n) }
function doubled(n: Int): Int { steps(n) + steps(n) }
method uses() { assert twice(1) == 0 }
method apart() { assert 1 < 2 }
`;
const ASSUME = ["--assume", "termination"];

describe("--assume", () => {
  const scratch = new Scratch();
  beforeEach(() => scratch.write("a.vpr", ENDLESS));

  it("is named as a way out, and without it the users of the function rely on it", () => {
    const { status, stdout } = krait(scratch, ["verify", "a.vpr"]);
    assert.equal(status, 1);
    assert.match(stdout, /a\.vpr:1:10: error: .*`decreases` clause.*`--assume termination`.*\[inconclusive:termination\]/);
    assert.match(stdout, /uses is verified, but relies on steps/);
    assert.doesNotMatch(stdout, /apart is verified, but/);
  });

  it("shows in every format, and from the cache too", () => {
    const twice = [...verifyJson(scratch, [...ASSUME, "a.vpr"]).results, ...verifyJson(scratch, [...ASSUME, "a.vpr"]).results];
    for (const { verdict, assumed } of twice) assert.deepEqual([verdict, assumed], ["verified", ["termination"]]);
    const output = (format: string) => krait(scratch, ["verify", "--format", format, ...ASSUME, "a.vpr"]).stdout;
    assert.match(output("text"), /a\.vpr: verified \(.*; assumes termination\)/);
    assert.match(output("sarif"), /"properties":\{"verdict":"verified","assumed":\["termination"\]/);
    assert.match(output("html"), /<h2>a\.vpr .*assumes termination/);
  });

  it("leaves nothing in the cache for a run without it", () => {
    verifyJson(scratch, [...ASSUME, "a.vpr"]);
    assert.equal(verifyJson(scratch, ["a.vpr"]).results[0].verdict, "inconclusive");
  });

  it("is not named by a result that does not lean on it", () => {
    scratch.write("a.vpr", "function half(n: Int): Int { n < 2 ? 0 : 1 + half(n - 2) }\n");
    const [{ verdict, assumed }] = verifyJson(scratch, [...ASSUME, "a.vpr"]).results;
    assert.deepEqual([verdict, assumed], ["verified", undefined]);
  });

  it("holds for compare", () => {
    const compared = (...options: string[]) =>
      krait(scratch, ["compare", "--format", "json", ...options, "a.vpr", "twice", "doubled"]).stdout;
    assert.match(compared(), /"verdict":"inconclusive"/);
    assert.match(compared(...ASSUME), /"verdict":"proved".*"assumed":\["termination"\]/);
  });

  it("holds for fix", () => {
    const cell =
      "field v: Int\npredicate cell(x: Ref) { acc(x.v) }\nmethod set(x: Ref)\n  requires cell(x)\n{\n  x.v := steps(1)\n}\n";
    scratch.write("a.vpr", ENDLESS + cell);
    const { stdout } = krait(scratch, ["fix", "--format", "json", ...ASSUME, "a.vpr"]);
    assert.match(stdout, /"verdict":"verified","assumed":\["termination"\].*\+ +unfold cell\(x\)/);
  });

  it("refuses a name that it does not know", () => {
    const { status, stderr } = krait(scratch, ["verify", "--assume", "termination,luck", "a.vpr"]);
    assert.equal(status, 2);
    assert.match(stderr, /Unknown assumption "luck"\. --assume takes: termination/);
  });
});

describe("what a program's text assumes", () => {
  const scratch = new Scratch();
  const trusted = (name: string, text: string) => verifyJson(scratch, [scratch.write(name, text)]).results[0].trusted;

  it("is counted", () => {
    const text = `domain D { function c(): Int  axiom { c() > 0 } }
      method given(n: Int) ensures n > 0
      function believed(n: Int): Int decreases _ { believed(n) }
      method m(n: Int) { assume n > 1; inhale n > 2 }`;
    assert.deepEqual(trusted("a.vpr", text), { assumption: 2, axiom: 1, bodiless: 1, termination: 1 });
    const { stdout } = krait(scratch, ["verify", "a.vpr"]);
    assert.match(stdout, /trusts 2 assumptions, 1 axiom, 1 member with no body, 1 unproved termination\)/);
  });

  it("has a generic method only if that has no body, however many instances there are", () => {
    const text = (rest: string) => `T pass<T>(T value)${rest} void m() { int i = pass(1); boolean b = pass(true); }`;
    assert.equal(trusted("a.pvl", text("{ return value; }")), undefined);
    assert.deepEqual(trusted("b.pvl", text(";")), { bodiless: 1 });
  });

  it("leaves out what Krait adds for ADTs, measures, locks and its library", () => {
    const viper = `import <krait/sums>
      adt Nat { Zero() Next(before: Nat) }
      function value(n: Nat, s: Seq[Int]): Int decreases n, s { n.isZero ? 0 : 1 + value(n.before, s) }`;
    const pvl = `lock_invariant Perm(v, 1); class C { int v; }
      void m() { C c = new C(); commit c; lock c; int[] a = new int[2]; option<int> o = Some(a[0]); unlock c; }`;
    assert.deepEqual([trusted("a.vpr", viper), trusted("a.pvl", pvl)], [undefined, undefined]);
  });
});
