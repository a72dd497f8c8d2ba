import assert from "node:assert/strict";
import { spell, tokenize } from "../../src/languages/c/syntax/tokens";
import type { Dice } from "../soundness/dice";
import { sizeFrom } from "../support/setup";
import { gcc, hostOf, MAIN, parse, pathOf, preprocess, problemsOf, seededDice, withGcc } from "./support";

const CASES = sizeFrom("KRAIT_MACRO_CASES", 150);
const textsOf = (tokens: readonly { readonly text: string }[]) => tokens.map(({ text }) => text).join(" ");

function randomMacros(dice: Dice): string {
  const macros = ["A", "B", "F(x)", "G(x, y)", "H(x, ...)", "E()"];
  const piece = (parameters: readonly string[], depth: number): string => {
    const list = (count: number) => Array.from({ length: count }, () => sequence(parameters, depth - 1)).join(", ");
    const simple = [() => dice.pick(["A", "B", "F", "G", "E()", "k", "7", "+", '"s\\n"', ...parameters, ...parameters])];
    const calls = [() => `F(${list(1)})`, () => `G(${list(2)})`, () => `H(${list(1 + dice.below(3))})`, () => `(${list(1)})`];
    const operators = [
      () => `#${dice.pick(parameters)}`,
      () => `${dice.pick(["k", ...parameters])} ## ${dice.pick(["2", ...parameters])}`,
    ];
    return dice.pick([
      ...simple,
      ...simple,
      ...simple,
      ...(depth > 0 ? calls : []),
      ...(parameters.length > 0 && depth > 0 ? operators : []),
    ])();
  };
  const sequence = (parameters: readonly string[], depth: number): string =>
    Array.from({ length: dice.below(4) }, () => piece(parameters, depth)).join(" ");
  const lines = macros.map(
    (head) =>
      `#define ${head} ${sequence(
        (head.match(/[xy]|\.\.\./g) ?? []).map((each) => each.replace("...", "__VA_ARGS__")),
        1,
      )}`,
  );
  return [...lines, ...Array.from({ length: 3 }, () => `${sequence([], 2)} ;`), ""].join("\n");
}

function randomCondition(dice: Dice, depth: number): string {
  if (depth === 0)
    return dice.pick([
      "0",
      "1",
      "2u",
      "-1",
      "63",
      "0x7fffffffffffffff",
      "0xffffffffffffffff",
      "'a'",
      "N",
      "none",
      "defined N",
      "defined(none)",
    ]);
  const [a, b] = [0, 1].map(() => randomCondition(dice, dice.below(depth)));
  const operator = dice.pick("+ - * & | ^ < <= > >= == != && ||".split(" "));
  return dice.pick([
    `${a} ${operator} ${b}`,
    `(${a} ${operator} ${b})`,
    `(${a}) / 3`,
    `((${a}) >> 2)`,
    `!${a}`,
    `~${a}`,
    `(${a} ? ${b} : -1)`,
  ]);
}

describe("C's preprocessor", () => {
  withGcc("expands random macros as gcc -E does", () => {
    const dice = seededDice();
    let compared = 0;
    for (let i = 0; i < CASES; i++) {
      const text = randomMacros(dice);
      const { status, stdout } = gcc(["-E", "-P"], text);
      if (status !== 0) continue;
      compared++;
      assert.equal(textsOf(preprocess(text)), textsOf(tokenize("", stdout)), text);
    }
    assert.ok(compared > CASES / 3);
  });

  withGcc("takes the branch that gcc takes, or refuses an overflow", () => {
    const dice = seededDice();
    const cases = Array.from({ length: CASES }, () => `#if ${randomCondition(dice, 4)}\nyes\n#else\nno\n#endif\n`);
    const expected = gcc(["-E", "-P", "-DN=5"], cases.join("")).stdout.trim().split(/\s+/);
    const decided = cases.filter((each, i) => {
      const text = `#define N 5\n${each}`;
      const refusal = parse(text.replace(/yes|no$/gm, "")).diagnostics.at(0);
      if (refusal) assert.match(refusal.message, /overflow|too large|range/, text);
      else assert.equal(textsOf(preprocess(text)), expected[i], text);
      return !refusal;
    });
    assert.ok(decided.length > CASES / 2);
  });

  it("expands macros in ACSL, whose words no macro takes", () => {
    const [comment] = preprocess(
      "#define assert(c) no\n#define IN(k) 0 <= k < N\n#define N 8\n//@ assert (IN(i)) ==> \\valid(a + (0..N));",
    );
    assert.equal(textsOf(comment.inner ?? []), "assert ( 0 <= i < 8 ) ==> \\valid ( a + ( 0 .. 8 ) ) ;");
  });

  it("searches beside the file, then the paths in order, and reads a guarded header once", () => {
    const headers = {
      "a.h": '#pragma once\nbeside\n#include "sub/b.h"',
      "sub/b.h": '#ifndef B_H\n#define B_H\n#include "../a.h"\n#include "c.h"\n#endif',
      "sub/c.h": "near",
      "one/a.h": "first",
      "one/c.h": "far",
      "two/a.h": "second",
    };
    const host = hostOf(headers, { includePaths: ["one", "two"].map(pathOf), macros: [{ name: "H", value: "<a.h>" }] });
    assert.equal(spell(preprocess('#include "a.h"\n#include "a.h"\n#include H\n', host)).replace(/\s/g, ""), "besidenearfirst");
  });

  it("keeps each place in its own file, and knows the #include that leads there", () => {
    const text = '\n#include "a.h"\nint x = TWO;\n';
    const program = parse(text, hostOf({ "a.h": '#define TWO 2\n#include "b.h"\n', "b.h": "int y;\nint z = ;\n" }));
    assert.deepEqual(
      program.diagnostics.map(({ span }) => span),
      [{ file: pathOf("b.h"), start: 15, end: 16 }],
    );
    assert.deepEqual(program.entrances.get(pathOf("b.h")), { file: MAIN, start: 10, end: 15 });
    assert.equal(preprocess("#define TWO 2\nTWO")[0].span.start, 14);
  });

  it("reads the same with a byte-order mark, CRLF and continued lines", () => {
    const text = "#define SUM(a, b) \\\n  a + b\n#if 1 // yes\nint x = SU\\\nM(1, __LINE__);\n#endif\n";
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`])
      assert.equal(textsOf(preprocess(saved)), "int x = 1 + 5 ;");
  });

  const bomb = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}\n`).join("");
  const fan = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`${i}.h`, `#include "${i + 1}.h"\n`.repeat(2)]));
  for (const [what, text, message] of [
    ["a missing header", '#include "none.h"', /no such file.*-I/],
    ["a header that Krait lacks", "#include <sys/epoll.h>", /not among Krait's standard headers/],
    ["a header that includes itself", '#include "self.h"', /nested too deeply.*include guard/],
    ["headers that multiply", '#include "0.h"', /too large with its headers/],
    ["a macro that doubles", `${bomb}int x = M40;`, /expand to too much/],
    ["arguments that double", `#define D(x) x x\nint x = ${"D(".repeat(40)}1${")".repeat(40)};`, /expand to too much/],
    [
      "a name that doubles",
      `#define P(x) x##x\n#define D(x) P(x)\nint ${"D(".repeat(40)}a${")".repeat(40)};`,
      /expand to too much/,
    ],
    ["deep arguments", `#define F(x) x\nint x = ${"F(".repeat(300)}1${")".repeat(300)};`, /nested too deeply/],
    ["an open #if", "#if 1\nint x;", /no #endif/],
    ["a stray #else", "#else", /no #if/],
    ["#error", "#error needs N", /needs N/],
    ["a division by zero", "#if 1 / 0\n#endif", /zero/],
    ["too few arguments", "#define F(a, b) a\nint x = F(1);", /takes 2 arguments, not 1/],
    ["an open comment", "int x; /* to", /comment has no end/],
    ["a pragma that changes layout", "#pragma pack(1)", /#pragma/],
    ["a macro that the compiler may define", "#ifdef __OPTIMIZE__\n#endif", /cannot tell whether __OPTIMIZE__/],
    [
      "a macro that a real header may define",
      "#include <limits.h>\n#if PTHREAD_STACK_MIN > 9\n#endif",
      /cannot tell whether PTHREAD_STACK_MIN/,
    ],
  ] as const) {
    it(`refuses ${what}`, () => {
      const problems = problemsOf(parse(text, hostOf({ ...fan, "40.h": "", "self.h": '#include "self.h"' })));
      assert.equal(problems.length, 1);
      assert.match(problems[0].message, message);
    });
  }
});
