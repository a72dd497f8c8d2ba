// What Krait says of common mistakes, and of the runs that confirm them.
import assert from "node:assert/strict";
import { Scratch } from "../support/setup";
import { krait, verifyJson } from "./run";

describe("a message", () => {
  const scratch = new Scratch();
  const messages = (name: string, text: string) =>
    verifyJson(scratch, [scratch.write(name, text)]).results[0].diagnostics.map(({ message }) => message);

  it("names a data race, its location and two threads that collide", () => {
    const block = (contract: string, body: string) =>
      messages(
        "a.pvl",
        `context a != null ** Perm(a[*], write); void m(int[] a) { par (int i = 2 .. a.length) ${contract} { ${body} } }`,
      ).join("\n");
    assert.match(
      block("context Perm(a[i], write);", "a[i] = a[i - 2];"),
      /data race on a\[i\]: the thread with i = 2 writes a\[i\], and the thread with i = 4 reads a\[i - 2\]/,
    );
    assert.match(block("context Perm(a[0], 2\\3);", ""), /data race on a\[0\]: the thread with i = 2 requires .* i = 3 requires/);
    assert.equal(block("context Perm(a[i], 1\\2) ** Perm(a[i - 1], 1\\2);", "int sum = a[i] + a[i - 1];"), "");
  });

  it("sees no race where there is only one thread", () => {
    assert.deepEqual(
      messages(
        "a.pvl",
        "class C { int f; context Perm(f, write); void m() { par (int i = 0 .. 1) context Perm(f, write); { f = i; } } }",
      ),
      [],
    );
  });

  it("names a loop with no invariant, where that is the cause", () => {
    const [permission, fact, other] = messages(
      "a.vpr",
      `field f: Int
      method clear(x: Ref) requires acc(x.f) { var i: Int := 0; while (i < 3) { x.f := i; i := i + 1 } }
      method count(n: Int) returns (r: Int) requires n > 0 ensures r == n { r := 0; while (r < n) { r := r + 1 } }
      method unrelated(n: Int) { var i: Int := 0; while (i < 3) { i := i + 1 } assert n > 0 }`,
    );
    assert.match(permission, /The loop has no invariant, so its body holds no permission/);
    assert.match(fact, /The loop has no invariant, so nothing is known of what it changes/);
    assert.doesNotMatch(other, /loop/);
  });

  it("gives Viper's words for those of other languages", () => {
    const cases: [string, RegExp][] = [
      ["method m(b: Bool) { if (b) { } else if (!b) { } }", /`elseif`/],
      ["method m() returns (r: Int) { return r }", /no `return`/],
      ["function f(n: Int): Int { return n + 1 }", /no `return`/],
      ["method m(n: int) { }", /`Int`/],
      ["method m(bool b) { }", /`Bool`/],
      ["method m() { int x := 1 }", /`var x: Int`/],
    ];
    const files = cases.map(([text], index) => scratch.write(`${index}.vpr`, text));
    for (const [index, { diagnostics }] of verifyJson(scratch, files).results.entries())
      assert.match(diagnostics[0].message, cases[index][1]);
  });
});

describe("a confirmed counterexample", () => {
  const scratch = new Scratch();
  const explained = (name: string, text: string) => krait(scratch, ["verify", "--explain", scratch.write(name, text)]).stdout;

  it("has the values of the run, which a weak invariant does not tell", () => {
    const text = `field v: Int
      method m(x: Ref) returns (r: Int) requires acc(x.v) && x.v == 4 ensures r < 0 {
        r := 1
        var i: Int := 0
        while (i < 3) invariant acc(x.v) { r := 2 * r; x.v := x.v + 5; i := i + 1 }
      }`;
    assert.match(explained("a.vpr", text), /confirmed[^]*x\.v = 4 [^]*at the failure .*r = 8, i = 3\n +x\.v = 19 /);
  });

  it("tells a C program's inputs from its values at the failure", () => {
    const output = explained(
      "a.c",
      "int g[2];\n//@ requires g[0] == 0 && g[1] == 0;\nvoid f(void) { g[1] = 7; /*@ assert g[1] == 0; */ }\n",
    );
    assert.match(output, /A run that starts with g = \{0, 0\} confirms it\. At the failure it has g = \{0, 7\}/);
    assert.match(output, /Counterexample \(confirmed[^]*at the failure .*g = \{0, 7\}/);
  });

  it("follows the body of a callee, in whichever form the call needs it", () => {
    const program = (claim: string) => `
      /*@ requires \\valid(p) && \\valid(q); assigns *p; */ void copy(int *p, int *q) { *p = *q; }
      int main(void) { int a = 1, b = 2; copy(&a, &b); /*@ assert ${claim}; */ return 0; }`;
    assert.doesNotMatch(explained("a.c", program("a == 2")), /confirms it|\(confirmed/);
    assert.match(explained("b.c", program("a == 1")), /confirms it/);
  });

  it("is found under a quantifier of qfis", () => {
    const text = "routine r (S: SEQUENCE)\nrequire |S| = 2\ndo\nensure forall k :: 1 <= k <= |S| implies S[k] > 0\nend\n";
    assert.match(explained("a.qfis", text), /Counterexample \(confirmed/);
  });
});

describe("a condition after a failed one", () => {
  const scratch = new Scratch();

  it("is not called proved", () => {
    scratch.write("a.vpr", "method m(n: Int) requires n != 3 {\nassert n != 3\nassert n > 5\nassert n > 4\n}\n");
    const page = krait(scratch, ["verify", "--format", "html", "a.vpr"])
      .stdout.replace(/<[^>]*>|\s+/g, " ")
      .replace(/ +/g, " ");
    assert.match(page, /proved line 2 .* failed line 3 .* skipped line 4 /);
  });
});
