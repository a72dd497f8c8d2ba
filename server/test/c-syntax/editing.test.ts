// What the editor shows of C and writes into it, from the text to the text.
import assert from "node:assert/strict";
import { integer, le, lt, use } from "../../src/trees/build";
import type { Expr } from "../../src/core/expressions";
import type { Method } from "../../src/core/program";
import { shapeOf } from "../../src/trees/shapes";
import { allStatements } from "../../src/core/traversal";
import { applyReplacements } from "../../src/frontend/editing";
import { probeAssertion } from "../../src/ide/probe";
import { c } from "../../src/languages/c";
import { printClause } from "../../src/languages/c/printer";
import type { ClauseKeyword, Insertion } from "../../src/results/repair";
import { hostOf, MAIN } from "./support";

const host = hostOf({ "shared.h": "void f(int i, int n);\n//@ predicate Small(integer x) = x < 3;" });

async function analyzed(text: string) {
  const document = await c.open(MAIN, host);
  const analysis = document.analyze(text);
  assert.deepEqual(analysis.diagnostics, []);
  const method = analysis.program.methods.find(({ name }) => name === "f") ?? assert.fail("there is no f");
  return { ...analysis, document, method, statements: allStatements(method.body ?? []) };
}

describe("C's printer", () => {
  const PRELUDE = `struct node { int key; int row[1]; struct node *next; };
    struct point { int x, y[2]; };
    int total;
    /*@ logic integer Count{L}(int *a, integer n) = n <= 0 ? 0 : Count(a, n - 1) + a[n - 1]; */\n`;
  const IN_SEQUENCES = `//@ requires \\valid(a + (0 .. n - 1)) && \\valid(one) && \\separated(a + (0 .. n - 1), one);
    void f(int *a, int *one, int n, unsigned u) { struct point v[3]; int m[2][2], i = 0, *c = a; a[0] = 0; L: c++; i++; u++; ASSERTION }`;
  const IN_MEMORY = `void f(struct node *s, int *p, int *q, int n) {
    int x = 0, b[1], m[2][2], i = 0; p = n ? &x : n > 1 ? b : n > 2 ? m[0] : &total; *q = 1; s->key = 1; L: i++; *p = 2; ASSERTION }`;
  for (const [body, terms] of [
    [
      IN_SEQUENCES,
      [
        "\\forall integer k; 0 <= k < i <= n ==> a[k] == \\at(a[k], Pre)",
        "(\\exists integer k; k < i) && !(i < n || i == n)",
        "i < n <==> \\at(a[\\at(i, Here) + n], Pre) == \\at(i, L)",
        "\\sum(0, i - 1, \\lambda integer m; a[m]) <= INT_MAX",
        "\\valid(a + (0 .. n - 1)) && *one == m[1][i]",
        "v[i].y[1] == v[0].x - -1",
        "c - a < n && c[1] == *c",
        "(unsigned int)(u + 1) == (u & 7) && (char)n == (i >> 2)",
      ],
    ],
    [
      "//@ requires \\valid(a + (0 .. n - 1));\nvoid f(int *a, int n) { *a++ = 1; ASSERTION }",
      ["\\at(a, Pre)[0] == 1 && *a == \\at(a[1], Pre) && a - \\at(a, Pre) < n"],
    ],
    [
      IN_MEMORY,
      [
        "s->next->key == s[1].row[0]",
        "*p == x && p[i] == b[0] && m[1][i] == total",
        "p == &x || p == b + 1 || q == &s->key || s->next == \\null",
        "\\valid(p) && \\valid_read(q + (0 .. n - 1))",
        "\\separated(p + (0 .. n), q + (1 .. i))",
        "\\separated(p, q)",
        "p <= q && q - p == n && \\base_addr(p) == \\base_addr(q)",
        "\\at(*q, Pre) == \\at(q[i], L)",
        "Count{Pre}(q, n) == Count(q + 1, i)",
      ],
    ],
  ] as const)
    for (const term of terms)
      it(`gives back ${term}`, async () => {
        const { statements } = await analyzed(PRELUDE + body.replace("ASSERTION", `/*@ assert ${term}; */`));
        const claim = statements.findLast((each) => each.kind === "assert");
        assert.equal(claim?.kind === "assert" && printClause(claim.assertion, "annotation"), term);
      });
});

describe("An assertion that is tried in C", () => {
  const text = `#define LAST n - 1
    //@ predicate Starts(int *p, integer x) = p[0] == x;
    void f(int n, int *a) { int k = 0; for (int i = 0; i < n; i++) { int k = i; a[0] = k; } /*@ assert k == 0; */ }`;
  async function tried(at: string, assertion: string) {
    const { program, document, method, statements } = await analyzed(text);
    const variables = [
      ...method.parameters,
      ...method.results,
      ...statements.flatMap((each) => (each.kind === "declare" ? each.variable : [])),
    ];
    const place = { file: MAIN, start: text.indexOf(at), end: text.indexOf(at) + at.length };
    const probe = c.probe({ member: "f", variables, labels: [], place }, assertion, { file: MAIN, text, host, program });
    const result = probeAssertion({ file: MAIN, text }, probe, assertion, (each) => document.analyze(each));
    return "errors" in result ? result.errors.join() : result.assertion;
  }
  const printed = (result: string | Expr) => (typeof result === "string" ? result : c.printer.expression(result));

  it("may use the file's macros and predicates", async () =>
    assert.equal(printed(await tried("i++", "Starts(a, LAST + i)")), "*a == n - 1 + i"));
  it("names what is in scope at its step", async () => {
    const [inner, outer] = [await tried("a[0] =", "k > 0"), await tried("k == 0", "k > 0")];
    assert.ok(typeof inner !== "string" && typeof outer !== "string" && shapeOf(inner) !== shapeOf(outer));
    assert.match(printed(await tried("k == 0", "i > 0")), /i is not declared/);
  });
  it("is one assertion", async () => assert.match(printed(await tried("i++", "n > 0; assert n > 1")), /one assertion/));
});

describe("A clause is written into C", () => {
  async function written(text: string, keyword: ClauseKeyword, isFirst = false): Promise<string | undefined> {
    const { program, sources, method, statements, document } = await analyzed(text);
    const loop = statements.find((each) => each.kind === "while");
    const [i, n] = method.parameters.map(use);
    const owner: Method | typeof loop = keyword === "invariant" ? loop : method;
    const before = isFirst ? loop?.invariants.at(-1)?.span : undefined;
    const insertions = [le(i, n), lt(integer(8), n)].map((assertion): Insertion => ({
      kind: "clause",
      keyword,
      owner: (owner ?? method).span,
      before,
      assertion,
    }));
    const writing = (await c.assist(host)).write(
      { file: MAIN, text, program, sources },
      { insertions, changedContracts: [], brokenCallers: [] },
      true,
    );
    const result = writing && applyReplacements(text, writing.additions);
    assert.deepEqual(document.analyze(result ?? text).diagnostics, []);
    return result;
  }
  const inFunction = (loop: string) => `#define EACH for (;;)\nvoid f(int i, int n) {\n${loop}\n}`;
  const [first, second] = ["loop invariant i <= n;", "loop invariant 8 < n;"];
  for (const [name, loop, expected, isFirst] of [
    ["in a new comment", "  while (i) {}", `  /*@ ${first}\n      ${second} */\n  while (i) {}`],
    ["inside a line", "if (i) do {} while (i);", `if (i) /*@ ${first} ${second} */ do {} while (i);`],
    [
      "before a variant",
      "\t/*@ loop variant i;\r\n\t*/\r\n\tfor (;;) {}",
      `\t/*@ ${first}\r\n\t    ${second}\r\n\t    loop variant i;\r\n\t*/\r\n\tfor (;;) {}`,
    ],
    [
      "in line comments",
      "  //@ loop invariant i;\n  for (;;) {}",
      `  //@ loop invariant i;\n  //@ ${first}\n  //@ ${second}\n  for (;;) {}`,
    ],
    [
      "before a clause",
      "/*@ loop invariant i; */\nfor (;;) {}",
      `/*@ ${first}\n    ${second}\n    loop invariant i; */\nfor (;;) {}`,
      true,
    ],
    ["but not into a macro", "EACH {}", undefined],
  ] as const)
    it(name, async () => assert.equal(await written(inFunction(loop), "invariant", isFirst), expected && inFunction(expected)));

  const DEFINITION = "void f(int i, int n) {}";
  for (const [name, head, expected] of [
    ["with the file's macro", "#define SIZE 8\n", "#define SIZE 8\n/*@ requires i <= n;\n    requires SIZE < n; */\n"],
    [
      "ahead of behaviors",
      "/*@ behavior b: requires n > 0; */",
      "/*@ requires i <= n;\n    requires 8 < n;\n    behavior b: requires n > 0; */",
    ],
    [
      "on a prototype, in its names",
      "/*@\n  @ requires b > 0;\n  @ ensures a > 0;\n  @*/\nvoid f(int a, int b);\n",
      "/*@\n  @ requires b > 0;\n  @ requires a <= b;\n  @ requires 8 < b;\n  @ ensures a > 0;\n  @*/\nvoid f(int a, int b);\n",
    ],
    ["but not where a header's users would miss it", '#include "shared.h"\n', undefined],
  ] as const)
    it(name, async () => assert.equal(await written(head + DEFINITION, "requires"), expected && expected + DEFINITION));
});

describe("Completion in C", () => {
  it("is only inside ACSL comments, and knows the logic of headers", async () => {
    const text = '#include "shared.h"\nvoid g(int size) { /*@ assert \\fo */ size = 1; }';
    const assistant = await c.assist(host);
    const inside = assistant.suggestions(MAIN, text, text.indexOf(" */"));
    assert.equal(text.slice(inside.word.start, inside.word.end), "\\fo");
    assert.ok(inside.keywords.includes("\\forall"));
    assert.deepEqual([...new Set(inside.entities.map(({ signature }) => signature))], ["size", "Small(x)"]);
    const { keywords, entities, snippets } = assistant.suggestions(MAIN, text, text.indexOf(" = 1"));
    assert.deepEqual([...keywords, ...entities, ...snippets], []);
  });
});
