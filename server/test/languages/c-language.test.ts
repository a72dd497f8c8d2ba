import assert from "node:assert/strict";
import { c } from "../../src/languages/c";
import type { SourceDocument } from "../../src/frontend/language";
import { MAX_FILE_LENGTH } from "../../src/frontend/problems";
import { hostOf, MAIN } from "../c-syntax/support";

describe("C", () => {
  let document: SourceDocument;
  before(async () => void (document = await c.open(MAIN, hostOf())));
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
      ["a conditional with no end", "#ifdef A\n", /^parser.error at `ifdef`/],
      ["an #error", "#error no", /^parser.error at `error no`/],
      ["a pragma with a meaning", "#pragma omp parallel", /^unsupported at `pragma omp parallel`/],
      [
        "a macro with too few arguments",
        `#define F(a, b) a\n${main("F(1);")}`,
        /^parser.error at `F\(1\)`: .* 2 arguments, not 1/,
      ],
      ["a function that runs before main", "void f(void) __attribute__((constructor));", /^unsupported at `constructor`/],
      ["a missing semicolon", main("x = 1 return x;"), /^parser.error at `return`: Expected `;`/],
      ["an open brace", "int main() { if (1) {", /^parser.error at `\{`: .* never closed/],
      ["an open comment", "int x; /*@ requires", /^parser.error at `\/`: This comment has no end/],
      ["a pasted dash", main("x = \u22121;"), /^parser.error .* a dash/],
      ["a contract of nothing", "int x;\n//@ requires x > 0;\n", /^parser.error .* right before one function/],
      ["deep brackets", main(`x = ${"(".repeat(5000)}1${")".repeat(5000)};`), /^unsupported .* nested too deeply/],
      ["a long sum", main(`x = ${"x + ".repeat(5000)}1;`), /^unsupported .* nested too deeply/],
      ["a deep ACSL term", main(`/*@ assert ${"!".repeat(5000)}x; */`), /^unsupported .* nested too deeply/],
      [
        "macros that double",
        `#define M0 x\n${doubling((level) => `#define M${level} M${level - 1}+M${level - 1}`)}\n${main("M40;")}`,
        /^unsupported at `M40`: Macros expand to too much/,
      ],
      [
        "calls that double",
        `void f0(void) {}\n${doubling((level) => `void f${level}(void) { f${level - 1}(); f${level - 1}(); }`)}`,
        /^unsupported .* expands to more than/,
      ],
      [
        "names that double",
        main(`/*@ assert \\let y0 = x; ${doubling((level) => `\\let y${level} = y${level - 1} + y${level - 1};`)} y40 > 0; */`),
        /^unsupported .* expands to more than/,
      ],
      [
        "structs that double",
        `struct s0 { int x; };\n${doubling((level) => `struct s${level} { struct s${level - 1} a, b; };`)}\n${main("struct s40 s = {0};")}`,
        /^unsupported .* members in all/,
      ],
      [
        "chains that double",
        main(`/*@ assert ${"0 < (".repeat(40)}x${") < 1".repeat(40)}; */`),
        /^unsupported .* expands to more than/,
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

  it("keeps the other functions when one has an error, unless they need its body", () => {
    const { members } = document.analyze(
      `//@ ensures 1;\nvoid specified(void) { x = }\nvoid inlined(void) { x = }
       void trusts(void) { specified(); }\nvoid needs(void) { inlined(); }\nvoid fine(void) {}`,
    );
    assert.deepEqual(
      members.map(({ name, valid }) => `${name} ${valid}`),
      ["specified false", "inlined false", "trusts true", "needs false", "fine true"],
    );
  });
});
