import assert from "node:assert/strict";
import fc from "fast-check";
import { allExpressions, bodyExpressions, contractExpressions } from "../../src/core/traversal";
import { typeKey } from "../../src/core/types";
import type { Analysis } from "../../src/frontend/language";
import { accepted, analyze, messagesOf, openDocument, samplePrograms } from "./support";

const repeat = (count: number, part: (i: number) => string, separator = " ") =>
  Array.from({ length: count }, (_, i) => part(i)).join(separator);

describe("Viper's syntax errors", () => {
  for (const [text, message] of [
    ["method m() { assert }", "Expected an expression, but found `}`."],
    ["method m(n Int)", "Expected `:`, but found `Int`."],
    ["field f: // what?\n", "Expected a type, but the declaration ends here."],
    ["method m() { assert f(1 // comment\n }", "Expected `)`, `,` or an operator, but found `}`."],
    ["method m() { var while: Int }", "Expected a name, but found `while`."],
    ["import all", "Expected a path in angle brackets or a string in double quotes, but found `all`."],
    ["method m() {} /* open", "This comment is never closed: `*/` is missing."],
    [
      "method m() { assert\u00A0true }",
      "This is a non-breaking space (U+00A0), which Viper does not accept. Replace it by an ordinary space.",
    ],
    ["import \u201Ca.vpr\u201D", 'This is a curly quote (U+201C), which Viper does not accept. Replace it by ".'],
  ]) {
    it(message, async () => assert.deepEqual(await messagesOf(text), [message]));
  }

  it("are placed rightly after a BOM, wide characters and any line ending", async () => {
    for (const ending of ["\n", "\r\n", "\r"]) {
      const text = ["\uFEFF// \u{1F40D}", "method m() {", "  /* \u00E9\u{1F40D} */ assert ] // here", "}"].join(ending);
      const { diagnostics } = await analyze(text);
      assert.deepEqual(
        diagnostics.map(({ span }) => text.slice(span.start, span.end)),
        ["]"],
      );
      await accepted(text.replace("]", "true"));
    }
  });
});

describe("extreme Viper input", () => {
  const inMethod = (body: string) => `function f(n: Int): Int\n method m(b: Bool, n: Int) { ${body} }`;
  const shapes = new Map<string, (count: number) => string>([
    ["elseifs", (count) => `if (b) {} ${repeat(count, (i) => `elseif (n == ${i}) { assert b }`)}`],
    ["sums", (count) => `assert ${repeat(count, () => "n / 2", " + ")} > 0`],
    ["implications", (count) => `assert ${repeat(count, () => "b", " ==> ")}`],
    ["conditionals", (count) => `assert ${repeat(count, () => "b ? b :")} b`],
    ["applications", (count) => `assert ${"f(".repeat(count)}n${")".repeat(count)} > 0`],
    ["blocks", (count) => "{".repeat(count) + "}".repeat(count)],
  ]);
  for (const [name, shape] of shapes) {
    it(`may have a thousand nested ${name}, and gets a clear error for far more`, async () => {
      await accepted(inMethod(shape(1000)));
      await accepted(`define UNUSED 0\n${inMethod(shape(1000))}`);
      assert.match((await messagesOf(inMethod(shape(20_000)))).join("\n"), /^This is nested too deeply.*$/);
    });
  }

  it("may have any number of conjuncts, parentheses and statements", async () => {
    await accepted(inMethod(`assert ${repeat(20_000, () => "b", " && ")}`));
    await accepted(inMethod(`assert ${"(".repeat(20_000)}b${")".repeat(20_000)}`));
    await accepted(inMethod(repeat(20_000, (i) => `var v${i}: Int := n`)));
  });

  it("cannot exhaust the memory with macros", async () => {
    const text = `define M0 1 ${repeat(40, (i) => `define M${i + 1} M${i} + M${i}`)} function f(): Int { M40 }`;
    assert.match((await messagesOf(text)).join("\n"), /^This declaration expands to more than .*$/);
  });

  it("may be empty, or no text at all", async () => {
    await accepted("");
    assert.match((await messagesOf("\u007FELF\0\0\uFFFD"))[0], /control or undecodable/);
    assert.ok((await messagesOf("method ) ".repeat(5000))).length <= 101);
  });
});

describe("editing Viper", () => {
  const SNIPPETS = [
    "",
    "{",
    "}",
    "(",
    ")",
    "\n",
    "/*",
    "*/",
    "//",
    '"',
    "x",
    " 1 ",
    " && ",
    "method ",
    "define A ",
    "@a()",
    "\u{1F40D}",
    ";",
  ];
  const programs = samplePrograms();
  const snippet = fc.oneof(
    fc.constantFrom(...SNIPPETS),
    fc.constantFrom(...programs.flatMap((program) => program.split("\n")).map((line) => `\n${line}\n`)),
  );
  const edit = fc.record({
    at: fc.nat({ max: 9999 }),
    removed: fc.constantFrom(0, 0, 1, 3, 20, Infinity),
    inserted: snippet,
    undone: fc.boolean(),
  });

  function assertWellFormed({ diagnostics, sources, program, members }: Analysis): void {
    for (const { span } of diagnostics) assert.ok(span.start <= span.end && span.end <= (sources.get(span.file)?.length ?? -1));
    assert.ok(diagnostics.length > 0 || members.every(({ valid }) => valid));
    for (const member of [...program.predicates, ...program.functions, ...program.methods]) {
      for (const { type } of allExpressions([...contractExpressions(member), ...bodyExpressions(member)])) {
        assert.doesNotMatch(typeKey(type), /\?/);
      }
    }
  }

  it("never crashes, and gives the same analysis as a fresh start", async () => {
    const property = fc.asyncProperty(
      fc.constantFrom(...programs),
      fc.array(edit, { minLength: 1, maxLength: 6 }),
      async (program, edits) => {
        const document = await openDocument();
        const compare = async (version: string) => {
          const analysis = document.analyze(version);
          assertWellFormed(analysis);
          assert.deepEqual(analysis, await analyze(version));
        };
        let text = program;
        await compare(text);
        for (const { at, removed, inserted, undone } of edits) {
          const start = at % (text.length + 1);
          const edited = text.slice(0, start) + inserted + text.slice(start + removed);
          await compare(edited);
          if (undone) await compare(text);
          else text = edited;
        }
        document.dispose();
      },
    );
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.KRAIT_EDIT_RUNS ?? 120) });
  });

  it("reuses the members that an edit cannot affect, and only those", async () => {
    const document = await openDocument();
    const version = (body: string, type: string) =>
      document.analyze(`method a() { assert f() } method b() { ${body} } function f(): ${type}`);
    const before = version("", "Bool");
    assert.equal(version("assert true", "Bool").program.methods[0], before.program.methods[0]);
    assert.equal(version("assert true", "Int").members[0].valid, false);
    document.dispose();
  });
});
