// How repairs read as text. Each is made by hand here, so the programs need not verify.
import assert from "node:assert/strict";
import type { Expr } from "../../src/core/expressions";
import type { Method, Statement } from "../../src/core/program";
import type { BlockPart, ClauseKeyword, Insertion } from "../../src/results/repair";
import { NOWHERE, type Span } from "../../src/core/span";
import { allExpressions, allStatements, bodyExpressions } from "../../src/core/traversal";
import { normalizeLineEnds, readSource } from "../../src/host/files";
import { applyReplacements } from "../../src/frontend/editing";
import { viper } from "../../src/languages/viper";
import { ROOT } from "../support/setup";

const FILE = "/program.vpr";
const NEW: Span = { file: NOWHERE, start: 0, end: 0 };
/** Follows each program, and lends its statements to the repairs. */
const STOCK = ` field f: Int predicate P(x: Ref) { acc(x.f) } method stock(x: Ref) requires acc(x.f) {
fold P(x) package acc(x.f) --* P(x) { fold P(x) } if (x != null) { unfold P(x) } }`;

/** Makes insertions into the method `m`. Its statements and expressions are named by their text. */
class Hand {
  readonly fold: Statement;
  readonly package: Statement;
  readonly guarded: Statement;

  constructor(
    private readonly text: string,
    private readonly method: Method,
    private readonly stock: Method,
  ) {
    const [fold, packaging, guarded] = stock.body ?? [];
    assert(packaging.kind === "package");
    [this.fold, this.package, this.guarded] = [fold, { ...packaging, wand: { ...packaging.wand, span: NEW } }, guarded];
  }

  statement(start: string): Span {
    const found = allStatements(this.method.body ?? []).find(({ span }) => this.text.startsWith(start, span.start));
    assert(found, start);
    return found.span;
  }

  before(start: string, ...statements: Statement[]): Insertion {
    return { kind: "statements", owner: this.method.span, part: "body", before: this.statement(start), statements };
  }

  atEnd(...statements: Statement[]): Insertion {
    return { kind: "statements", owner: this.method.span, part: "body", statements };
  }

  into(owner: string, part: BlockPart): Insertion {
    return { kind: "statements", owner: this.statement(owner), part, statements: [this.fold] };
  }

  clause(keyword: ClauseKeyword, beforeFirst = false): Insertion {
    const owner = keyword === "invariant" ? this.statement("while") : this.method.span;
    const before = beforeFirst ? this.method.requires[0].span : undefined;
    const assertion: Expr = { ...this.stock.requires[0], span: NEW };
    return { kind: "clause", owner, keyword, before, assertion };
  }

  unfolding(text: string): Insertion {
    const found = allExpressions(bodyExpressions(this.method)).find(({ span }) => this.text.slice(span.start, span.end) === text);
    assert(found && this.fold.kind === "fold");
    return { kind: "unfolding", around: found.span, accesses: [this.fold.access] };
  }
}

async function write(program: string, make: (hand: Hand) => Insertion[], ownWords = true): Promise<string | undefined> {
  const host = { root: ROOT, read: readSource };
  const [document, assistant] = [await viper.open(FILE, host), await viper.assist(host)];
  try {
    const text = program + STOCK.replace("\n", " ");
    const analysis = document.analyze(normalizeLineEnds(text));
    assert.deepEqual(analysis.diagnostics, []);
    const [method, stock] = analysis.program.methods;
    const repair = { insertions: make(new Hand(text, method, stock)), changedContracts: [], brokenCallers: [] };
    const writing = assistant.write({ ...analysis, file: FILE, text }, repair, ownWords);
    if (!writing) return undefined;
    assert(writing.additions.every(({ start, end }) => start === end));
    const written = applyReplacements(text, writing.additions);
    assert.deepEqual(document.analyze(normalizeLineEnds(written)).diagnostics, []);
    return written.slice(0, -STOCK.length);
  } finally {
    document.dispose();
    assistant.dispose();
  }
}

/** The text between `«` and `»` is what the repair must add. */
function writes(title: string, marked: string, make: (hand: Hand) => Insertion[], ownWords = true): void {
  it(title, async () => {
    assert.equal(await write(marked.replace(/«[^»]*»/g, ""), make, ownWords), marked.replace(/[«»]/g, ""));
  });
}

const method = (body: string) => `method m(x: Ref) {\n${body}\n}\n`;
const beforeSecond = (hand: Hand) => [hand.before("x.f := 2", hand.fold)];
const atEnd = (hand: Hand) => [hand.atEnd(hand.fold)];

describe("writing statements", () => {
  writes(
    "keeps a comment with the statement below",
    method("  x.f := 1\n\n«  fold P(x)\n»  // a\n  // b\n  x.f := 2"),
    beforeSecond,
  );
  writes(
    "keeps a comment with the statement above",
    method("  x.f := 1 // a\n           // b\n«  fold P(x)\n»  x.f := 2"),
    beforeSecond,
  );
  writes("goes below a comment that stands apart", method("  // a\n\n«  fold P(x)\n»  x.f := 2"), beforeSecond);
  writes("does not split a block comment", method("«  fold P(x)\n»  /* a\n\n  */ x.f := 2"), beforeSecond);
  writes("goes above an annotation", method('«  fold P(x)\n»  @note("a")\n  x.f := 2'), beforeSecond);
  writes("goes after the last comment of a block", method("    x.f := 1 // a\n    // b«\n    fold P(x)»\n"), atEnd);
  writes("follows the use of semicolons", method("  x.f := 1;«\n  fold P(x);»"), atEnd);
  writes("ends a statement that a parenthesis would continue", method("«  fold P(x);\n»  (x).f := 2"), (hand) => [
    hand.before("(x)", hand.fold),
  ]);
  writes("stays in a block of one line", "method m(x: Ref) { x.f := 1; «fold P(x); »x.f := 2«; fold P(x)» }", (hand) => [
    ...beforeSecond(hand),
    ...atEnd(hand),
  ]);
  writes("opens an empty block", "method m(x: Ref) {«\n  fold P(x)\n»}", atEnd);
  writes("is not misled by a label's margin", method("  x.f := 1\nlabel l«\n  fold P(x)»"), atEnd);
  for (const [name, end] of Object.entries({ LF: "\n", CRLF: "\r\n", CR: "\r" })) {
    const body = "\tx.f := 2 // a«\n\tpackage acc(x.f) --* P(x) {\n\t\tfold P(x)\n\t}\n\tif (x != null) {\n\t\tunfold P(x)\n\t}»";
    writes(`nests with tabs and ${name}`, method(body).replaceAll("\n", end), (hand) => [
      hand.atEnd(hand.package),
      hand.atEnd(hand.guarded),
    ]);
  }

  const otherwise = (hand: Hand) => [hand.into("if", "otherwise")];
  writes("adds an else", method("  if (true) {\n    x.f := 1\n  }« else {\n    fold P(x)\n  }» // a"), otherwise);
  writes("adds an else on one line", method("  if (true) { x.f := 1 }« else { fold P(x) }»"), otherwise);
  writes(
    "adds an else with its own lines",
    method("  if (true)\n  {\n    x.f := 1\n  }«\n  else\n  {\n    fold P(x)\n  }»"),
    otherwise,
  );
  const chain = (second: string) => method(`  if (true) { x.f := 1 } elseif (false) { x.f := 2${second}`);
  writes("ends each branch of an elseif", chain("«; fold P(x)» }« else { fold P(x) }»"), otherwise);
  writes("finds the branch of an elseif", chain("«; fold P(x)» }"), (hand) => [hand.into("false", "then")]);
  it("has no place before an elseif", async () => {
    const insertion = (hand: Hand): Insertion => {
      return {
        kind: "statements",
        owner: hand.statement("if"),
        part: "otherwise",
        before: hand.statement("false"),
        statements: [hand.fold],
      };
    };
    assert.equal(await write(chain(" }"), (hand) => [insertion(hand)]), undefined);
  });
  writes("adds a script", method("  package true --* P(x)« {\n    fold P(x)\n  }\n  fold P(x)»"), (hand) => [
    hand.atEnd(hand.fold),
    hand.into("package", "script"),
  ]);

  const withMacro = (left: string) =>
    method(`  define own(y) acc(y.f)\n  inhale own(x)«\n  package ${left} --* P(x) {\n    fold P(x)\n  }»`);
  writes("uses the program's macros", withMacro("own(x)"), (hand) => [hand.atEnd(hand.package)]);
  writes("can do without them", withMacro("acc(x.f)"), (hand) => [hand.atEnd(hand.package)], false);
  writes("follows the use of acc", method("  unfold acc(P(x))«\n  fold acc(P(x))»"), atEnd);
  writes("follows the use of write", method("  unfold acc(P(x), write)«\n  fold acc(P(x), write)»"), atEnd);
});

describe("writing an unfolding", () => {
  const around = (text: string) => (hand: Hand) => [hand.unfolding(text)];
  writes("needs no parentheses at the end", method("  assert 0 < «unfolding P(x) in »x.f"), around("x.f"));
  writes("has them before an operator", method("  assert «(unfolding P(x) in »x.f«)» > 0"), around("x.f"));
  writes("has them before a looser operator", method("  assert 2 * «(unfolding P(x) in »x.f«)» > 0"), around("x.f"));
  writes("uses those that are there", method("  assert («unfolding P(x) in »x.f + 1) > 0"), around("x.f + 1"));
  writes(
    "needs none in the middle of a conditional",
    method("  assert true ? «unfolding P(x) in »x.f > 0 : true"),
    around("x.f > 0"),
  );
});

describe("writing clauses", () => {
  const both = (hand: Hand) => [hand.clause("ensures"), hand.clause("requires")];
  writes(
    "follows the use of semicolons",
    "method m(x: Ref)\n  requires true;«\n  requires acc(x.f);\n  ensures acc(x.f);»\n{}",
    both,
  );
  writes("moves the brace down", "method m(x: Ref)«\n  requires» «acc(x.f)\n  ensures acc(x.f)\n»{\n  x.f := 1\n}", both);
  writes(
    "serves a method with no body",
    "method m(x: Ref) returns (r: Int) // a«\n  requires acc(x.f)\n  ensures acc(x.f)»\n",
    both,
  );
  writes(
    "goes after the clauses of its kind",
    "method m(x: Ref)\n\trequires true; // a«\n\trequires acc(x.f)»\n\tensures true«\n\tensures acc(x.f)»\n\tdecreases\n{}",
    both,
  );
  writes(
    "goes before a clause and its comment",
    "method m(x: Ref)\n«  requires acc(x.f)\n»  // a\n  requires x.f > 0\n{}",
    (hand) => [hand.clause("requires", true)],
  );
  writes("stays among clauses on one line", "method m(x: Ref) «requires acc(x.f) »requires x.f > 0 {}", (hand) => [
    hand.clause("requires", true),
  ]);
  writes(
    "gives a loop its first invariant",
    method("  while ((true))«\n    invariant» «acc(x.f)\n  »{\n    x.f := 1\n  }"),
    (hand) => [hand.clause("invariant")],
  );
});
