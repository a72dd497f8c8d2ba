import assert from "node:assert/strict";
import type { Expr } from "../../src/core/expressions";
import type { Block } from "../../src/core/program";
import { outermost, type Span } from "../../src/core/span";
import { allExpressions, statementExpressions, substatements } from "../../src/core/traversal";
import { languageOf } from "../../src/languages";
import { viperPrinter } from "../../src/languages/viper/printer";
import { accepted, analyze, bodyOf } from "./support";

const PRELUDE = `
  field f: Int
  field g: Ref
  predicate P(r: Ref) { acc(r.f) }
  predicate Q(r: Ref) { P(r) }
  adt List[T] { Nil() Cons(head: T, tail: List[T]) }
  @opaque() function hidden(): Int { 1 }
  method two() returns (first: Int, second: Ref)
`;
const PARAMETERS = "a: Bool, b: Bool, i: Int, j: Int, p: Perm, x: Ref, s: Seq[Int], u: Set[Int], m: Map[Int, Int], l: List[Int]";

const print = (expr: Expr) => viperPrinter.expression(expr);
const statements = (text: string) => bodyOf(`${PRELUDE} method test(${PARAMETERS}) { ${text} }`);

async function lowered(assertion: string): Promise<Expr> {
  return statementExpressions((await statements(`inhale ${assertion}`))[0])[0];
}

function outline(block: Block): string[] {
  return block.map((statement) => {
    const nested = outline(substatements(statement)).join("; ");
    const parts = statement.kind === "declare" ? [statement.variable.name] : statementExpressions(statement).map(print);
    return `${statement.kind} ${parts.join(", ")}${nested && ` { ${nested} }`}`;
  });
}

describe("the Viper printer", () => {
  for (const text of [
    "a && (b || a) ==> (a ==> b) ==> !(a && b)",
    "(i + j) * 2 - (j - 1) == -(i % 3) \\ 2",
    "(a ? i : j) < (b ? 1 : a ? 2 : 3)",
    "(forall k: Int :: {s[k]} s[k] > 0) && exists k: Int :: k in u",
    "a && (unfolding P(x) in x.f > 0) || b",
    "acc(x.g.f, 1/2 * p) && (P(x) --* Q(x) --* acc(x.f)) && acc(P(x), wildcard)",
    "(s ++ Seq(1, 2))[i..j][0 := |s[1..]|] == [0..i) ++ Seq[Int]()",
    "u setminus (u union domain(m)) subset range(m[1 := 2]) && m == Map(1 := 2, 3 := 4)",
    "l.isCons && l.tail == Cons(l.head, Nil())",
    "[let k == (old(x.f)) in k > 0, forperm r: Ref [P(r)] :: r != null]",
    "asserting (P(x)) in applying (a --* b) in perm(x.f) == none",
  ]) {
    it(`gives back ${text}`, async () => assert.equal(print(await lowered(text)), text));
  }

  it("drops needless parentheses", async () =>
    assert.equal(print(await lowered("((a) && ((i + (j * 2)) > 0))")), "a && i + j * 2 > 0"));
});

describe("lowering Viper", () => {
  it("picks the language by the extension, in either case", () => {
    assert.deepEqual(
      ["a.vpr", "B.SIL", "vpr", "a.txt"].map((name) => languageOf(name)?.id),
      ["viper", "viper", undefined, undefined],
    );
  });

  for (const [written, meaning] of [
    ["0 <= i < j <= 9", "0 <= i && i < j && j <= 9"],
    ["a <==> b", "a == b"],
    ["i / 2 == j", "i \\ 2 == j"],
    ["i / 2 == j / 3", "i / 2 == j / 3"],
    ["i / 2 * 2 == i", "i \\ 2 * 2 == i"],
    ["acc(x.f, 1 / (i / 2))", "acc(x.f, 1 / (i \\ 2))"],
    ["acc(x.f, 1/2/2)", "acc(x.f, 1/2 / 2)"],
    ["Seq() == Seq() && Set() subset u", "Seq[Int]() == Seq[Int]() && Set[Int]() subset u"],
    ["acc(x.f) && ([a, b] || i > 0)", "acc(x.f) && [a || i > 0, b || i > 0]"],
  ]) {
    it(`reads ${written} as ${meaning}`, async () => assert.equal(print(await lowered(written)), meaning));
  }

  it("infers type arguments from the context, and takes Int where nothing tells", async () => {
    const parts = allExpressions([await lowered("Cons(x, Nil()).isNil == Nil().isNil")]);
    const typeArgs = parts.flatMap((part) => (part.kind === "domainApplication" && part.name === "Nil" ? part.typeArgs : []));
    assert.deepEqual(typeArgs, [{ kind: "ref" }, { kind: "int" }]);
  });

  it("keeps @opaque and @reveal", async () => {
    const parts = allExpressions([await lowered('@other("x") hidden() == @reveal() hidden()')]);
    assert.deepEqual(
      parts.flatMap((part) => (part.kind === "application" ? [part.reveal] : [])),
      [undefined, true],
    );
    assert.equal((await accepted(PRELUDE)).program.functions[0].opaque, true);
  });

  it("evaluates the receiver of a field target before the call", async () => {
    assert.deepEqual(outline(await statements("var r: Ref; x.g.f, r := two()")), [
      "declare r",
      "declare receiver#1",
      "assign receiver, x.g",
      "declare f#2",
      "call f, r",
      "write receiver.f, f",
    ]);
  });

  it("nests elseif, and lists the fields of new(*)", async () => {
    const [choice, , allocation] = await statements("if (a) {} elseif (b) { assert b } else { assert a } var r: Ref := new(*)");
    assert.deepEqual(outline([choice]), ["if a { if b { assert b; assert a } }"]);
    assert.deepEqual(allocation.kind === "new" && allocation.fields, ["f", "g"]);
  });

  it("tells a call from a statement that starts with a parenthesis", async () => {
    assert.deepEqual(outline(await statements("assume a\n(x.g).f := hidden ()")), ["assume a", "write x.g.f, hidden()"]);
  });

  it("turns the ghost operations of 2015 into a proof script", async () => {
    const text = `var r: Ref
      wand w := acc(r.f) --* P(x)
      package a --* folding P(x) in applying w in unfolding Q(x) in packaging (b --* folding Q(x) in Q(x)) in P(r)
      package P(x) --* unfolding P(x) in x.f > 0`;
    const body = await statements(text);
    assert.deepEqual(outline(body).slice(1), [
      "declare r#1",
      "assign r, r",
      "package a --* P(r) { fold P(x); apply acc(r.f) --* P(x); unfold Q(x); package b --* Q(x) { fold Q(x) } }",
      "package P(x) --* unfolding P(x) in x.f > 0",
    ]);
    const applied = allExpressions(statementExpressions(substatements(body[3])[1]));
    assert.ok(applied.some((part) => part.kind === "variable" && part.name === "r#1"));
  });

  it("keeps wand, folding and packaging usable as names", async () => {
    await statements("var wand: Int := 1 var folding: Int := wand\n wand := folding\n folding := 2");
  });
});

describe("Viper's macros", () => {
  it("capture no variable of an argument", async () => {
    const [, statement] = await bodyOf("define ABOVE(n) forall i: Int :: i > n\n method m() { var i: Int; assume ABOVE(i) }");
    const names = allExpressions(statementExpressions(statement)).flatMap((part) =>
      part.kind === "variable" ? [part.name] : [],
    );
    assert.deepEqual(names, ["i#1", "i"]);
  });

  it("declare new variables and labels at each use", async () => {
    const body = await bodyOf("define STEP { var t: Int; label l; goto l }\n method m() { STEP STEP() }");
    const names = body.map((each) =>
      each.kind === "declare" ? each.variable.name : "name" in each ? each.name : "label" in each && each.label,
    );
    assert.deepEqual(names, ["t#2", "l#1", "l#1", "t#4", "l#3", "l#3"]);
  });

  it("take fields and predicates as arguments", async () => {
    assert.deepEqual(outline(await statements("define BOTH(at, pred) acc(x.at) && pred(x)\n inhale BOTH(g, Q)")), [
      "inhale acc(x.g) && Q(x)",
    ]);
  });

  it("leave a chain of uses on their own text, and none on arguments", async () => {
    const text = "define INNER(n) n > 0\n define OUTER(n) INNER(n)\n method m(k: Int) { assert OUTER(k) }";
    const [comparison, argument] = allExpressions(statementExpressions((await bodyOf(text))[0]));
    const at = (span?: Span) => span && text.slice(span.start, span.end);
    assert.deepEqual([comparison.span, comparison.span.use?.span, outermost(comparison.span)].map(at), [
      "n > 0",
      "INNER(n)",
      "OUTER(k)",
    ]);
    assert.deepEqual([at(argument.span), argument.span.use], ["k", undefined]);
  });
});

describe("Viper's termination orders", () => {
  const domainsOf = async (text: string) => (await accepted(text)).program.domains.map(({ name }) => name).sort();

  it("are imported where a measure needs them", async () => {
    assert.deepEqual(await domainsOf("method m() decreases"), []);
    assert.deepEqual(await domainsOf("adt N { Z() S(n: N) } method m(s: Set[N]) { while (true) decreases s, 1 {} }"), [
      "IntWellFoundedOrder",
      "N",
      "NWellFoundedOrder",
      "SetWellFoundedOrder",
      "WellFoundedOrder",
    ]);
  });

  it("give way to the program's own", async () => {
    const { program } = await accepted("domain IntWellFoundedOrder {} function f(n: Int): Int decreases n");
    assert.deepEqual(
      program.domains.flatMap(({ axioms }) => axioms),
      [],
    );
  });

  it("clash with none of the program's names", async () => {
    await accepted("import <decreases/all.vpr> import <decreases/rational.vpr> field measure: Int method m() decreases 1");
    await accepted("method m(bounded: Int) decreases bounded");
  });
});

describe("a Viper program with errors", () => {
  it("keeps the members that neither have nor use one", async () => {
    const { members, program } = await analyze(`
      function wrong(): Int { true }
      function leans(): Int { wrong() }
      method brokenBody() requires true { assert ) }
      method caller() { brokenBody() }
      method usesWrong() { assert leans() == 1 }
      method badContract() requires 1
      method callsBad() { badContract() }
      method closedEarly() { } assert false }
      method followedByJunk() { } junk
      predicate unfinished(`);
    assert.deepEqual(
      members.map(({ name, valid }) => (valid ? name : `!${name}`)),
      [
        "!wrong",
        "!leans",
        "!brokenBody",
        "caller",
        "!usesWrong",
        "!badContract",
        "!callsBad",
        "!closedEarly",
        "followedByJunk",
        "!unfinished",
      ],
    );
    assert.deepEqual(program.functions, []);
    assert.deepEqual(
      program.methods.map(({ name, body }) => (body ? `${name} {}` : name)),
      ["brokenBody", "caller {}", "usesWrong", "callsBad", "closedEarly", "followedByJunk {}"],
    );
  });
});
