// The rules that only long methods and large heaps set off, each with a program that must fail.
import assert from "node:assert/strict";
import { verifyFile } from "../../src/cli/verify-file";
import { installationAt } from "../../src/host/installation";
import { defaultSolver } from "../../src/service/defaults";
import { Verifier } from "../../src/service/verifier";
import { ROOT } from "../support/setup";

const times = (count: number, line: (i: number) => string, between = "\n") =>
  Array.from({ length: count }, (_, i) => line(i)).join(between);

let verifier: Verifier;

/** `program` is verified with the first text, and fails with each of the others. */
function checks(name: string, program: (text: string) => string, holds: string, ...fails: string[]): void {
  it(name, async () => {
    for (const each of [holds, ...fails]) {
      const { verdict, findings } = await verifyFile("large.vpr", { root: ROOT, verifier, text: program(each) });
      const errors = findings.map(({ code }) => code.split(":")[0]);
      assert.deepEqual([verdict, errors], each === holds ? ["verified", []] : ["failed", ["assert.failed"]], each);
    }
  });
}

describe("large programs", () => {
  before(() => (verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env) })));
  after(() => verifier.dispose());

  describe("a heap of 64 objects", () => {
    const holding = (resource: (x: string) => string) => (body: string) => `
      field f: Int
      predicate P(x: Ref) { acc(x.f) }
      method m(${times(64, (i) => `x${i}: Ref`, ", ")}, y: Ref, b: Bool)
        ${times(64, (i) => `requires ${resource(`x${i}`)}`)}
      { ${body} }`;
    const [whole, halves] = [holding((x) => `acc(${x}.f)`), holding((x) => `acc(${x}.f, 1/2)`)];

    checks("has distinct receivers", whole, "assert x0 != x63 && x5 != x50", "assert x0 != y", "assert x0.f == x63.f");
    checks(
      "may take in an alias of just what it has given up",
      (claim) => whole(`exhale acc(x3.f); inhale acc(y.f); assert ${claim}`),
      "y != x2 && y != x60",
      "y != x3",
    );
    checks(
      "tells a location that it holds in one case from one that it always holds",
      (claim) => whole(`if (b) { exhale acc(x3.f) } inhale acc(y.f); assert ${claim}`),
      "!b ==> y != x3",
      "y != x3",
    );
    checks("gives aliases one value", halves, "assert x1 == x63 ==> x1.f == x63.f", "assert x1 != x63", "assert x1.f == x63.f");
    checks(
      "holds no location more than once",
      halves,
      "assert !(x1 == x2 && x2 == x63) && !(x1 == x40 && x40 == x63)",
      "assert !(x1 == x2 && x3 == x63)",
    );
    checks(
      "counts each alias once",
      (claim) => holding((x) => `acc(${x}.f, 1/3)`)(`assume x1 == x2 && x2 == x63; assert ${claim}`),
      "x3 != x1",
      "false",
    );
    checks(
      "keeps the values of one case out of the other",
      (claim) => halves(`if (b) { inhale acc(y.f, 1/2) && y.f == 7 } assert ${claim}`),
      "b && y == x1 ==> x1.f == 7",
      "y == x1 ==> x1.f == 7",
    );
    checks(
      "gives two instances of a predicate one snapshot only if they are one",
      holding((x) => `acc(P(${x}), 1/2)`),
      "assert x1 == x63 ==> (unfolding acc(P(x1), 1/2) in x1.f) == (unfolding acc(P(x63), 1/2) in x63.f)",
      "assert (unfolding acc(P(x1), 1/2) in x1.f) == (unfolding acc(P(x63), 1/2) in x63.f)",
    );
  });

  checks(
    "a new object differs from what an earlier one did, but only on the path that has made that",
    (claim) => `
      method m(x: Ref, b: Bool) {
        var y: Ref; var z: Ref; var w: Ref
        if (b) { y := new() }
        z := new(); w := new()
        var later: Ref
        assert ${claim}
      }`,
    "w != x && w != y && w != z && z != x",
    "w != later",
  );

  checks(
    "a predicate of 60 fields keeps each value in its own place",
    (claim) => `
      ${times(60, (i) => `field f${i}: Int`)}
      predicate P(x: Ref) { ${times(60, (i) => `acc(x.f${i})`, " && ")} }
      function last(x: Ref): Int requires P(x) { unfolding P(x) in x.f59 }
      method m(x: Ref) requires P(x) { unfold P(x); x.f58 := 1; x.f59 := 2; fold P(x); assert ${claim} }`,
    "last(x) == 2",
    "last(x) == 1",
  );

  checks(
    "a method of 400 calls still knows what its middle has assumed",
    (claim) => `
      method next(i: Int) returns (j: Int) requires i >= 0 ensures j > i
      method m(k: Int) {
        var i: Int := 0
        ${times(400, (at) => `${at === 100 ? "assume k > 5;" : at === 360 ? `assert ${claim};` : ""} i := next(i)`)}
      }`,
    "k > 4",
    "k > 6",
  );

  describe("a collection of 150 elements, written out", () => {
    const numbers = times(150, (i) => `${2 * i}`, ", ");
    const holding = (type: string, value: string) => (claim: string) =>
      `method m(k: Int) { var c: ${type} := ${value}; assert ${claim} }`;

    checks(
      "is a sequence in that order",
      holding("Seq[Int]", `Seq(${numbers}, k)`),
      "|c| == 151 && c[3] == 6 && c[150] == k && 298 in c && (7 in c ==> k == 7) && c[100..][1] == 202",
      "c[3] == 8",
      "7 in c",
      "!(7 in c)",
    );
    checks(
      "is a set that counts each value once",
      holding("Set[Int]", `Set(k, ${numbers}, 4)`),
      "40 in c && (41 in c <==> k == 41) && (k == 2 ==> |c| == 150) && (k == 3 ==> |c| == 151) && c != Set[Int]()",
      "|c| == 151",
      "|c| == 150",
      "41 in c",
    );
    checks(
      "is a multiset that counts each occurrence",
      holding("Multiset[Int]", `Multiset(k, ${numbers}, 4)`),
      "|c| == 152 && (4 in c) >= 2 && (5 in c) == (k == 5 ? 1 : 0)",
      "(4 in c) == 2",
    );
    checks(
      "is a map in which the last value of a key counts",
      holding("Map[Int, Int]", `Map(${times(150, (i) => `${i} := ${2 * i}`, ", ")}, 5 := 0, k := 1)`),
      "c[k] == 1 && (k < 0 ==> c[5] == 0 && c[6] == 12 && |c| == 151 && !(150 in c) && 14 in range(c))",
      "c[6] == 12",
      "k < 0 ==> c[5] == 10",
    );
    checks(
      "may depend on a parameter",
      (claim) => `
        function from(k: Int): Seq[Int] { Seq(${times(150, (i) => `k + ${i}`, ", ")}) }
        method m() { assert ${claim} }`,
      "from(1)[9] == 10 && from(2)[9] == 11 && 151 in from(2) && !(151 in from(1))",
      "from(1)[9] == from(2)[9]",
    );
    checks(
      "brings a quantifier over it to each element",
      (claim) => `
        function good(i: Int): Bool
        method m() { assume forall i: Int :: { i in Set(${numbers}) } i in Set(${numbers}) ==> good(i); assert ${claim} }`,
      "good(20)",
      "good(21)",
    );
  });

  checks(
    "each of 70 writes changes just its own cell",
    (claim) => `
      field f: Int
      method m(s: Seq[Ref], k: Int)
        requires |s| == 80 && 0 <= k < 80 && forall i: Int, j: Int :: 0 <= i < j < |s| ==> s[i] != s[j]
        requires forall i: Int :: 0 <= i < |s| ==> acc(s[i].f)
      { ${times(70, (i) => `s[${i}].f := ${i}; ${i === 40 ? "s[k].f := -1" : ""}`)}
        assert ${claim} }`,
    "s[69].f == 69 && s[41].f == 41 && (k != 2 ==> s[2].f == 2) && (k != 75 ==> s[75].f == old(s[75].f))",
    "s[20].f == 20",
    "s[69].f == 68",
  );

  checks(
    "a function follows a list through 25 unfolds and folds",
    (claim) => `
      field item: Int
      field rest: Ref
      predicate chain(x: Ref) { acc(x.item) && acc(x.rest) && (x.rest != null ==> chain(x.rest)) }
      function size(x: Ref): Int requires chain(x) { unfolding chain(x) in x.rest == null ? 1 : 1 + size(x.rest) }
      function total(x: Ref): Int requires chain(x) { unfolding chain(x) in x.item + (x.rest == null ? 0 : total(x.rest)) }
      method m(x0: Ref) requires chain(x0) && size(x0) > 25 {
        ${times(25, (i) => `unfold chain(x${i}); x${i}.item := x${i}.item + 2; var x${i + 1}: Ref := x${i}.rest`)}
        ${times(25, (i) => `fold chain(x${24 - i})`)}
        assert ${claim}
      }`,
    "total(x0) == old(total(x0)) + 50",
    "total(x0) == old(total(x0)) + 48",
  );

  describe("forty ifs", () => {
    const ifs = (statement: (i: number) => string) => (claim: string) => `
      field f: Int
      method add(x: Ref, k: Int) requires acc(x.f) ensures acc(x.f) && x.f == old(x.f) + k
      method m(x: Ref, y: Ref, ${times(40, (i) => `k${i}: Int`, ", ")})
        requires acc(x.f) && acc(y.f) && x.f == 0 && y.f == 0
      { ${times(40, statement)} assert ${claim} }`;

    checks(
      "keep a sum",
      ifs((i) => `if (k${i} > 0) { x.f := x.f + 1 } else { y.f := y.f + 1 }`),
      "x.f + y.f == 40",
      "x.f + y.f == 39",
      "x.f < 40",
    );
    checks(
      "use their conditions",
      ifs((i) => `if (k${i} > 0) { x.f := x.f + k${i} } else { x.f := x.f + 2 }`),
      "x.f >= 40",
      "x.f > 40",
    );
    checks(
      "use what calls promise",
      ifs((i) => `if (k${i} > 0) { add(x, 1) } else { add(x, 3) }`),
      "x.f >= 40",
      "x.f >= 100",
    );
  });
});
