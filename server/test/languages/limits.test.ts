// The limits of docs/limits.md, through the command, which is given little memory and time.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { MAX_FILE_LENGTH, MAX_FILES, MAX_IMPORT_DEPTH, MAX_TOKENS } from "../../src/frontend/problems";
import { verifyJson } from "../cli/run";
import { Scratch } from "../support/setup";
import { type Dialect, DIALECTS, repeat } from "./dialects";

const CAP = { NODE_OPTIONS: "--max-old-space-size=512" };

type Case = readonly [name: string, text: string, expected: RegExp];

function casesOf(dialect: Dialect): Case[] {
  const { comment, doubling } = dialect;
  const checking = (condition: string, name = "m") => dialect.routine(name, "n", dialect.check(condition));
  const sum = (depth: number) => checking(`${"n + (".repeat(depth)}1${")".repeat(depth)} > ${depth} * n`);
  const nest = (depth: number) => {
    const [before, after] = dialect.conditional("n > 0", "\0").split("\0");
    return dialect.routine("m", "n", before.repeat(depth) + dialect.check("n > 0") + after.repeat(depth));
  };
  const cases: Case[] = [
    ["many tokens", `${comment} ${"+".repeat(MAX_TOKENS)}`, /too large: the limit is 2000000 words/],
    ["many characters", " ".repeat(MAX_FILE_LENGTH) + comment, /too large: the limit is 16000000 characters/],
    ["a long comment", `${comment} ${"x".repeat(MAX_TOKENS)}\n${checking("n + 1 > n")}`, /^verified$/],
    ["a deep sum", sum(250), /^verified$/],
    ["too deep a sum", sum(3000), /nested too deeply/],
    ["deep blocks", nest(250), /^verified$/],
    ["too deep blocks", nest(1500), /nested too deeply/],
    ["open brackets", checking("(".repeat(5000)), /nested too deeply/],
    ["open comments", checking("n > 0") + "/* ".repeat(50_000), /^invalid/],
    ["many syntax errors", repeat(500, (i) => checking(")", `m${i}`)), /^invalid.*(\n.*){0,100}$/],
  ];
  if (!doubling) return cases;
  return [
    ...cases,
    ["a large expansion", doubling.declare(8) + checking(`${doubling.use(8)} == 256`), /^verified$/],
    [
      "too large expansions",
      doubling.declare(40) + repeat(200, (i) => checking(`${doubling.use(40)} > 0`, `m${i}`)),
      /expands to more than|Macros expand to too much/,
    ],
  ];
}

describe("the limits", () => {
  const scratch = new Scratch();
  const outcomes = (files: string[]) =>
    verifyJson(scratch, ["--no-cache", "--assume", "no-overflow", ...files], CAP).results.map(
      ({ verdict, diagnostics }) => verdict + diagnostics.map(({ message }) => ` ${message}`).join("\n"),
    );

  for (const dialect of DIALECTS) {
    it(`on size, nesting and expansion hold for ${dialect.extension}`, () => {
      const cases = casesOf(dialect);
      const found = outcomes(cases.map(([name, text]) => scratch.write(name + dialect.extension, text)));
      for (const [index, [name, , expected]] of cases.entries())
        assert.match(found[index], expected, `${name}: ${found[index].slice(0, 300)}`);
    });
  }

  it("on imports hold, also for links that lead in a circle", () => {
    for (let i = 0; i <= MAX_IMPORT_DEPTH; i++) scratch.write(`chain${i}.vpr`, `import "chain${i + 1}.vpr"`);
    scratch.write(`chain${MAX_IMPORT_DEPTH + 1}.vpr`, "method m() {}");
    for (const name of ["left", "right"]) symlinkSync(".", join(scratch.path, name));
    scratch.write("circle.vpr", 'import "left/circle.vpr"\nimport "right/circle.vpr"');
    scratch.write("half.vpr", `// ${"+".repeat(MAX_TOKENS / 2)}`);
    scratch.write("halves.vpr", 'import "half.vpr"\nimport "left/half.vpr"');
    const [deep, tooDeep, circle, halves] = outcomes(["chain1.vpr", "chain0.vpr", "circle.vpr", "halves.vpr"]);
    assert.equal(deep, "verified");
    assert.equal(tooDeep, 'invalid Cannot import "chain101.vpr": the limit is 100 levels of imports.');
    assert.match(circle, new RegExp(`the limit is ${MAX_FILES} files`));
    assert.match(halves, /the limit is 2000000 words and signs in a program/);
  });
});
