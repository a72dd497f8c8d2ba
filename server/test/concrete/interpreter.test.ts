import assert from "node:assert/strict";
import { Rational } from "../../src/core/rational";
import { randomChoices } from "../../src/concrete/choices";
import { fieldChunk } from "../../src/concrete/heap";
import { runMethod, showSnapshot } from "../../src/concrete/run";
import { int, ref } from "../../src/concrete/values";
import { type Parse, viperParser } from "./parse";

const DECLARATIONS = `field f: Int  field g: Int  field next: Ref
  predicate Cell(o: Ref) { acc(o.f) }
  predicate Token(n: Int)
  predicate List(o: Ref) { acc(o.next) && (o.next != null ==> List(o.next)) }
  function get(o: Ref): Int requires Cell(o) { unfolding Cell(o) in o.f }
  function len(o: Ref): Int requires List(o) { unfolding List(o) in (o.next == null ? 1 : 1 + len(o.next)) }
  function forever(n: Int): Int { forever(n) }
  function liar(n: Int): Int ensures result > n { n }
  domain D { function unknown(): Int }
  method bump(o: Ref) returns (was: Int) requires acc(o.f) ensures acc(o.f) { was := o.f; o.f := was + 1 }
  method keep(o: Ref) requires acc(o.f) {}
  method external(o: Ref) requires acc(o.f, 1/2) ensures acc(o.f, 1/2)
`;

const X = "acc(x.f)";
const HALVES = "acc(x.f, 1/2) && acc(y.f, 1/2)";
const SET = "(forall r: Ref :: r in s ==> acc(r.f))";
const BY_CASES = "acc(x.g) && (x.g > 0 ? Token(1) : Token(2)) --* Token(1) && Token(2)";

/** A name, the precondition, the body, and the worst outcome on many inputs: with its reason and text, if it is a fault. */
const CASES: Record<string, [name: string, requires: string, body: string, expected: string][]> = {
  permissions: [
    ["adds fractions exactly", "acc(x.f, 1/3) && acc(x.f, 2/3)", "x.f := 1", "finished"],
    ["needs all of a field to write it", "acc(x.f, 99/100)", "x.f := 1", "insufficient.permission: x.f"],
    ["needs some of a field to read it", "acc(x.f, none)", "assert x.f == 0", "insufficient.permission: x.f"],
    ["refuses a negative amount", X, "exhale acc(x.f, -1/2)", "negative.permission: -1/2"],
    ["adds up the parts of aliases", HALVES, "if (x == y) { x.f := 3; assert y.f == 3 }", "finished"],
    ["lets halves alias", HALVES, "assert x != y", "assertion.false: x != y"],
    ["never holds more than all", X, "inhale acc(x.f, wildcard)", "discarded"],
    [
      "forgets a value with its last permission",
      `${X} && x.f == 1`,
      `exhale ${X}; inhale ${X}; assert x.f == 1`,
      "assertion.false: x.f == 1",
    ],
    ["keeps a value while some is held", `${X} && x.f == 1`, "external(x); assert x.f == 1", "finished"],
    [
      "gives wildcards without end",
      "acc(x.f, wildcard)",
      "exhale acc(x.f, wildcard); exhale acc(x.f, wildcard); assert x.f == x.f",
      "finished",
    ],
    ["takes something for a wildcard", X, "exhale acc(x.f, wildcard); x.f := 1", "insufficient.permission: x.f"],
    ["counts with perm", X, "exhale acc(x.f, 1/4) && perm(x.f) == 3/4 && x.f == x.f", "finished"],
    [
      "ranges over what is held",
      HALVES,
      "assert forperm r: Ref [r.f] :: r == x",
      "assertion.false: forperm r: Ref [r.f] :: r == x",
    ],
    ["assumes without adding", "acc(x.f, 1/2)", `assume ${X}`, "discarded"],
    [
      "allocates objects that nothing refers to",
      "acc(x.next)",
      "var n: Ref; n := new(f); assert n != x.next && n != y; n.f := 1",
      "finished",
    ],
    ["forgets on quasihavoc", `${X} && x.f == 1`, "quasihavoc x.f; assert x.f == 1", "assertion.false: x.f == 1"],
    ["takes each side of a pair", "true", "inhale [a == 1, false]; assert [false, a == 1]", "finished"],
  ],
  "predicates and functions": [
    [
      "keeps contents inside an instance",
      X,
      "x.f := 4; fold Cell(x); assert get(x) == 4; unfold Cell(x); assert x.f == 4",
      "finished",
    ],
    ["hides the contents", X, "fold Cell(x); x.f := 1", "insufficient.permission: x.f"],
    ["scales the contents", "Cell(x)", "unfold acc(Cell(x), 1/2); assert perm(x.f) == 1/2 && get(x) == x.f", "finished"],
    ["counts the contents towards 1", "Cell(x)", "inhale acc(x.f, 1/2)", "discarded"],
    ["builds recursive structures", "List(x)", "assert len(x) < 3", "assertion.false: len(x) < 3"],
    ["needs any amount for a function", "acc(Cell(x), 1/8)", "assert get(x) == get(x)", "finished"],
    ["checks a function's precondition", X, "assert get(x) == 0", "insufficient.permission: Cell(o)"],
    ["checks a function's postcondition", "true", "assert liar(a) == a", "assertion.false: result > n"],
    ["gives up on endless recursion", "true", "assert forever(0) == 0", "fuel"],
    ["gives up on a domain function", "true", "assert unknown() == 0", "uninterpreted"],
  ],
  "control flow": [
    ["really runs a callee", X, "var was: Int; was := bump(x); assert x.f == was + 1 && was == old(x.f)", "finished"],
    ["loses what a callee keeps", X, "keep(x); x.f := 1", "insufficient.permission: x.f"],
    ["really iterates", "a >= 0", "var i: Int := 0; while (i < a) { i := i + 1 } assert i == a", "finished"],
    [
      "checks invariants after each turn",
      "true",
      "var i: Int := 0; while (i < 5) invariant i < 5 { i := i + 1 }",
      "assertion.false: i < 5",
    ],
    ["sets the frame aside", X, "while (true) invariant acc(x.f, 1/2) { x.f := 1 }", "insufficient.permission: x.f"],
    ["returns the frame on a jump", X, "while (true) { goto out } label out; x.f := 1", "finished"],
    [
      "jumps backwards",
      "true",
      "var i: Int := 0; label top invariant i < 3; i := i + 1; if (i < 9) { goto top }",
      "assertion.false: i < 3",
    ],
    ["jumps into a branch", "true", "goto inside; if (false) { label inside; assert 1 == 2 }", "assertion.false: 1 == 2"],
    ["remembers labelled states", X, "x.f := 1; label one; x.f := 2; assert old[one](x.f) == 1", "finished"],
    ["gives up on an endless loop", "true", "while (true) {}", "fuel"],
  ],
  "values and quantifiers": [
    ["divides as Euclid does", "true", "assert -7 \\ 2 == -4 && -7 % 2 == 1 && 7 \\ -2 == -3 && -7 % -2 == 1", "finished"],
    ["refuses to divide by zero", "true", "assert 1 \\ a < 5", "division.by.zero: a"],
    ["slices sequences", "true", "assert [0..4)[1..3] ++ Seq(9)[..-1] == Seq(1, 0)[1 := 2] && |Seq(1)[5..]| == 0", "finished"],
    ["checks indices", "a >= 0", "assert Seq(1, 2)[a] > 0", "seq.index.length: Seq(1, 2)[a]"],
    ["compares sets by content", "true", "assert Set(2, 1, 1) == Set(1) union Set(2, 3) setminus Set(3)", "finished"],
    ["counts in multisets", "true", "assert (1 in (Multiset(1, 1, 1) intersection Multiset(1, 1, 2))) == 2", "finished"],
    [
      "looks up keys",
      "true",
      "assert range(Map(1 := 2)[1 := 3]) == Set(3) && Map(1 := 2)[a] == 2",
      "map.key.contains: Map(1 := 2)[a]",
    ],
    [
      "bounds one variable by another",
      "true",
      "assert exists i: Int, j: Int :: 0 <= i && i < j && j < 4 && i + j == 5",
      "finished",
    ],
    ["gives up on an unbounded quantifier", "true", "assert forall i: Int :: i * i >= 0", "unbounded quantifier"],
    ["holds quantified permissions", `${SET} && x in s`, `x.f := 1; exhale ${SET}; assert perm(x.f) == none`, "finished"],
    ["holds no more than the set", SET, "x.f := 1", "insufficient.permission: x.f"],
    ["checks injectivity", X, "exhale forall i: Int :: 0 <= i && i < 2 ==> acc(x.f, 1/2)", "qp.not.injective: acc(x.f, 1/2)"],
  ],
  wands: [
    ["takes a footprint", X, `package true --* ${X}; x.f := 1`, "insufficient.permission: x.f"],
    ["takes only what the left side lacks", X, `package acc(x.f, 1/2) --* ${X}; assert acc(x.f, 1/2)`, "finished"],
    ["keeps values in the footprint", X, `x.f := 6; package true --* ${X}; apply true --* ${X}; assert x.f == 6`, "finished"],
    ["counts the footprint towards 1", X, `package true --* ${X}; inhale ${X}`, "discarded"],
    [
      "serves one case of the left side",
      "Token(1) && Token(2)",
      `package ${BY_CASES}; assert Token(1)`,
      "insufficient.permission: Token(1)",
    ],
    [
      "serves the other case too",
      "Token(1) && Token(2)",
      `package ${BY_CASES}; assert Token(2)`,
      "insufficient.permission: Token(2)",
    ],
    ["tries left sides with other values", `${X} && x.f == 1`, `package ${X} --* ${X} && x.f == 1`, "assertion.false: x.f == 1"],
    [
      "ignores left sides that contradict the footprint",
      `${X} && x.f == 1`,
      `package acc(x.f, 1/2) --* ${X} && x.f == 1`,
      "finished",
    ],
    [
      "runs the script on the real left side",
      X,
      `package ${X} --* Cell(x) { fold Cell(x) } x.f := 8; apply ${X} --* Cell(x); assert get(x) == 8`,
      "finished",
    ],
    ["uses a wand up", "true --* true", "apply true --* true; apply true --* true", "wand.not.found: true --* true"],
    ["matches wands by value", `x == y && (true --* ${X})`, "apply true --* acc(y.f, write); x.f := 1", "finished"],
    [
      "gives an inhaled wand one footprint",
      `true --* ${X}`,
      `var v: Int := applying (true --* ${X}) in x.f; apply true --* ${X}; assert x.f == v`,
      "finished",
    ],
  ],
};

describe("the interpreter", () => {
  let parse: Parse;
  before(async () => (parse = await viperParser()));

  function worstOutcome(requires: string, body: string): string {
    const text = `${DECLARATIONS} method main(x: Ref, y: Ref, s: Set[Ref], a: Int) requires ${requires} { ${body} }`;
    const program = parse(text);
    let worst = "discarded";
    for (let seed = 0; seed < 60; seed++) {
      const { outcome } = runMethod(program, "main", { choices: randomChoices(seed), fuel: 3000 });
      if (outcome.kind === "wrong") return `${outcome.reason}: ${text.slice(outcome.focus.start, outcome.focus.end)}`;
      if (outcome.kind === "undecided") return outcome.obstacle;
      if (outcome.kind === "finished") worst = outcome.kind;
    }
    return worst;
  }

  for (const [group, cases] of Object.entries(CASES)) {
    describe(group, () => {
      for (const [name, requires, body, expected] of cases) it(name, () => assert.equal(worstOutcome(requires, body), expected));
    });
  }

  it("runs from a given state, if that meets the precondition", () => {
    const run = (amount: Rational) =>
      runMethod(parse(DECLARATIONS), "bump", {
        choices: { value: () => undefined },
        from: { args: [ref(1)], heap: [fieldChunk(ref(1), "f", amount, { value: int(41) })] },
      });
    const { end } = run(Rational.ONE);
    assert.equal(end && showSnapshot(end), "o = o1, was = 41; holding 1 of o1.f = 42");
    assert.equal(run(Rational.of(1n, 2n)).outcome.kind, "discarded");
  });

  it("blames the caller for a precondition and the callee for its postcondition", () => {
    const program = parse(`method callee(n: Int) requires n > 0 ensures n > 1 {} method caller(n: Int) { callee(n) }`);
    const blamed = [0, 1, 2].map((n) => {
      const { outcome } = runMethod(program, "caller", { choices: { value: () => int(n) } });
      return outcome.kind === "wrong" ? outcome.member : outcome.kind;
    });
    assert.deepEqual(blamed, ["caller", "callee", "finished"]);
  });

  it("asks its choices for the values of domain functions", () => {
    const program = parse(`${DECLARATIONS} method main() { assert unknown() == 3 }`);
    const choices = { value: () => undefined, domainFunction: () => int(3) };
    assert.equal(runMethod(program, "main", { choices }).outcome.kind, "finished");
  });
});
