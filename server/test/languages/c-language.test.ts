import assert from "node:assert/strict";
import {
  add,
  all,
  binary,
  element,
  eq,
  exists,
  forall,
  given,
  integer,
  le,
  lt,
  mod,
  not,
  size,
  sub,
  use,
  variable,
} from "../../src/core/build";
import type { Expr } from "../../src/core/expressions";
import { uniqueName, written } from "../../src/core/origin";
import type { Insertion } from "../../src/results/repair";
import { sumOf } from "../../src/trees/sums";
import { allStatements } from "../../src/core/traversal";
import { INT } from "../../src/core/types";
import { c } from "../../src/languages/c";
import { applyReplacements } from "../../src/frontend/editing";
import type { SourceDocument } from "../../src/frontend/language";
import { MAX_FILE_LENGTH } from "../../src/frontend/problems";
import { ROOT } from "../support/setup";

const FILE = "/a.c";
const host = { root: ROOT, read: () => ({ problem: "there is no other file" }) };
const [a, oldA] = ["a", "\\old(a)"].map((name) => use(variable(name, { kind: "seq", element: INT })));
const [i, n, k] = ["i", "n", "k"].map((name) => use(variable(name)));

describe("C", () => {
  let document: SourceDocument;
  before(async () => void (document = await c.open(FILE, host)));
  after(() => document.dispose());

  const errorsIn = (text: string) =>
    document
      .analyze(text)
      .diagnostics.map(
        ({ code, message, span }) => `${code} at \`${text.slice(span.start, span.end).slice(0, 20)}\`: ${message}`,
      );

  describe("refuses", () => {
    const main = (body: string) => `int main() { int x = 0; ${body} }`;
    const doubling = (line: (level: number) => string) => Array.from({ length: 40 }, (_, level) => line(level + 1)).join("\n");
    const CASES: readonly (readonly [string, string, RegExp])[] = [
      ["a header of the user's", '#include "mine.h"', /^unsupported at `"mine.h"`/],
      ["a condition on an unknown macro", "#if VERSION > 2\n#endif", /^unsupported at `VERSION`: .* does not define VERSION/],
      ["a condition on the compiler", "#ifdef __linux__\n#endif", /^unsupported at `__linux__`/],
      ["a conditional with no end", "#ifdef A\n", /^parser.error at `ifdef`/],
      ["an #error", "#error no", /^parser.error at `error no`/],
      ["a pragma with a meaning", "#pragma omp parallel", /^unsupported at `pragma omp parallel`/],
      [
        "a macro with too few arguments",
        `#define F(a, b) a\n${main("F(1);")}`,
        /^parser.error at `F\(1\)`: .* 2 arguments, not 1/,
      ],
      ["a function that runs before main", "void f(void) __attribute__((constructor));", /^unsupported at `constructor`/],
      ["a missing semicolon", main("x = 1 return x;"), /^parser.error at `1`: Expected `;` after `1`/],
      ["an open brace", "int main() { if (1) {", /^parser.error at `\{`: .* never closed/],
      ["an open comment", "int x; /*@ requires", /^parser.error at `\/`: This comment has no end/],
      ["a pasted dash", main("x = \u22121;"), /^parser.error .* a dash/],
      ["a contract of nothing", "int x;\n//@ requires x > 0;\n", /^parser.error .* right before one function/],
      ["a behavior", "//@ behavior b: ensures 1;\nvoid f(void) {}", /^unsupported at `behavior`/],
      [
        "two functions that call each other",
        "int g(void); int f(void) { return g(); } int g(void) { return f(); }",
        /^unsupported .* recursion/,
      ],
      ["deep brackets", main(`x = ${"(".repeat(5000)}1${")".repeat(5000)};`), /^unsupported .* nested too deeply/],
      ["a long sum", main(`x = ${"x + ".repeat(5000)}1;`), /^unsupported .* nested too deeply/],
      ["a deep ACSL term", main(`/*@ assert ${"!".repeat(5000)}x; */`), /^unsupported .* nested too deeply/],
      [
        "macros that double",
        `#define M0 x\n${doubling((level) => `#define M${level} M${level - 1}+M${level - 1}`)}\n${main("M40;")}`,
        /^unsupported at `M40`: .* expands to more than/,
      ],
      [
        "calls that double",
        `void f0(void) {}\n${doubling((level) => `void f${level}(void) { f${level - 1}(); f${level - 1}(); }`)}`,
        /^unsupported .* too large/,
      ],
      [
        "names that double",
        main(`/*@ assert \\let y0 = x; ${doubling((level) => `\\let y${level} = y${level - 1} + y${level - 1};`)} y40 > 0; */`),
        /^unsupported .* too large/,
      ],
      ["a huge file", " ".repeat(MAX_FILE_LENGTH + 1), /^unsupported .* too large/],
    ];
    for (const [name, text, expected] of CASES) it(name, () => assert.match(errorsIn(text).join("\n"), expected));
  });

  it("reads every beginning of a program without failing", () => {
    const text =
      "#define N 2\ntypedef int T;\n/*@ requires \\valid(a + (0..N)); */\nint f(T a[]) { for (int i = 0; i < N; i++) a[i] = 'c'; }\n";
    for (let end = text.indexOf("/*") + 1; end < text.length - 1; end++)
      assert.notDeepEqual(errorsIn(text.slice(0, end)), [], text.slice(0, end));
    assert.deepEqual(errorsIn(text), []);
  });

  it("keeps the other functions when one has an error, unless they call it", () => {
    const { members } = document.analyze(
      "//@ ensures 1;\nvoid broken(void) { x = }\nvoid caller(void) { broken(); }\nvoid fine(void) {}",
    );
    assert.deepEqual(
      members.map(({ name, valid }) => `${name} ${valid}`),
      ["broken false", "caller false", "fine true"],
    );
  });

  describe("prints, and reads back,", () => {
    const [bound, renamed] = [variable("k"), variable(uniqueName("i", 3), undefined, written("i"))];
    const CASES: readonly (readonly [Expr, string])[] = [
      [
        forall([bound], given([le(integer(0), k), lt(k, i), le(i, n)], eq(element(a, k), element(oldA, k)))),
        "\\forall integer k; 0 <= k < i <= n ==> a[k] == \\old(a[k])",
      ],
      [
        all([exists([bound], lt(k, i)), not(binary("or", lt(i, n), eq(i, n)))]),
        "(\\exists integer k; k < i) && !(i < n || i == n)",
      ],
      [forall([renamed], lt(use(renamed), i)), "\\forall integer i1; i1 < i"],
      [eq(sub(i, sub(n, integer(-1))), mod(add(i, n), integer(3))), "i - (n - -1) == ((i + n) % 3 + 3) % 3"],
      [eq(lt(i, n), eq(element(oldA, i), integer(0))), "i < n <==> \\old(a[\\at(i, Here)]) == 0"],
      [
        eq(sumOf({ variable: bound, from: integer(0), to: i, term: element(a, k) }), n),
        "\\sum(0, i - 1, \\lambda integer m; a[m]) == n",
      ],
      [
        all([binary("ge", size(a), n), eq(size(a), size(oldA))]),
        "\\valid(a + (0 .. n - 1)) && \\length(a) == \\old(\\length(a))",
      ],
    ];
    for (const [expr, text] of CASES)
      it(text, () => {
        assert.equal(c.printer.expression(expr), text);
        const probe = c.probe({ variables: [a, oldA, i, n], labels: [] }, text);
        const { program, diagnostics } = document.analyze(probe.before + text + probe.after);
        assert.deepEqual(diagnostics, []);
        const again = probe.assertionIn(program);
        assert.equal(again && c.printer.expression(again), text);
      });
  });

  describe("writes invariants", () => {
    async function written(loop: string, isFirst = false): Promise<string | undefined> {
      const [head, tail] = ["#define EACH for (;;)\nvoid f(int i, int n) {\n", "\n}"];
      const text = head + loop + tail;
      const { program, sources } = document.analyze(text);
      const [owner] = allStatements(program.methods[0].body ?? []).filter((each) => each.kind === "while");
      const before = isFirst ? owner.invariants[0].span : undefined;
      const insertions = [le(i, n), lt(integer(0), n)].map((assertion): Insertion => ({
        kind: "clause",
        keyword: "invariant",
        owner: owner.span,
        before,
        assertion,
      }));
      const writing = (await c.assist(host)).write(
        { file: FILE, text, program, sources },
        { insertions, changedContracts: [], brokenCallers: [] },
        true,
      );
      const result = writing && applyReplacements(text, writing.additions);
      assert.deepEqual(errorsIn(result ?? ""), []);
      return result?.slice(head.length, -tail.length);
    }
    const [first, second] = ["loop invariant i <= n;", "loop invariant 0 < n;"];
    const CASES = [
      ["in a new comment", "  while (i) {}", `  /*@ ${first}\n      ${second} */\n  while (i) {}`],
      ["inside a line", "if (i) do {} while (i);", `if (i) /*@ ${first} ${second} */ do {} while (i);`],
      [
        "in a block comment",
        "\t/*@ loop variant i;\r\n\t*/\r\n\tfor (;;) {}",
        `\t/*@ loop variant i;\r\n\t    ${first}\r\n\t    ${second}\r\n\t*/\r\n\tfor (;;) {}`,
      ],
      [
        "in line comments",
        "  //@ loop invariant i;\n  for (;;) {}",
        `  //@ loop invariant i;\n  //@ ${first}\n  //@ ${second}\n  for (;;) {}`,
      ],
      ["not into a macro", "EACH {}", undefined],
    ] as const;
    for (const [name, loop, expected] of CASES) it(name, async () => assert.equal(await written(loop), expected));
    it("before a clause", async () =>
      assert.equal(
        await written("/*@ loop invariant i; */\nfor (;;) {}", true),
        `/*@ ${first}\n    ${second}\n    loop invariant i; */\nfor (;;) {}`,
      ));
  });

  it("tries an assertion with the file's own macros and predicates", () => {
    const file = "#define ZERO 0\n//@ predicate starts(int *p, integer x) = p[ZERO] == x;\n";
    const probe = c.probe({ variables: [a, n], labels: [] }, "starts(a, n + ZERO)");
    const tried = probe.assertionIn(document.analyze(`${file}${probe.before}starts(a, n + ZERO)${probe.after}`).program);
    assert.equal(tried && c.printer.expression(tried), "a[0] == n + 0");
  });

  it("suggests only inside ACSL comments", async () => {
    const text = "void f(int size) { /*@ assert \\fo */ size = 1; }";
    const survey = (await c.assist(host)).survey(FILE, text);
    const inside = survey.suggestions(FILE, text.indexOf(" */"));
    assert.equal(text.slice(inside.word.start, inside.word.end), "\\fo");
    assert.ok(inside.keywords.includes("\\forall") && inside.entities.some(({ name }) => name === "size"));
    const { keywords, entities, snippets } = survey.suggestions(FILE, text.indexOf(" = 1"));
    assert.deepEqual([...keywords, ...entities, ...snippets], []);
  });
});
