import assert from "node:assert/strict";
import { join, relative } from "node:path";
import { parseCommand } from "../../src/cli/arguments";
import { NO_COMPILER_OPTIONS } from "../../src/frontend/language";
import { compilationOf } from "../../src/host/compilation";
import { splitCommand } from "../../src/host/compiler-flags";
import { readSource } from "../../src/host/files";
import { projectOf } from "../../src/host/project";
import { parseProject } from "../../src/host/project-file";
import { asksForProof } from "../../src/languages/c/invitation";
import { Scratch } from "../support/setup";
import { hostOf, MAIN, pathOf } from "./support";

describe("How a C file is compiled", () => {
  const scratch = new Scratch();
  const record = (command: string, name = "compile_commands.json") =>
    scratch.write(name, JSON.stringify([{ directory: join(scratch.path, "build"), file: "../src/a.c", command }]));
  function found(given = NO_COMPILER_OPTIONS): string {
    const file = scratch.write("src/a.c", "");
    const options = compilationOf(file, projectOf(file, readSource), readSource, given);
    if ("error" in options)
      return `${options.text.slice(options.error.span.start, options.error.span.end)}: ${options.error.message}`;
    const macros = options.macros.map(({ name, value }) => (value === undefined ? `-U${name}` : `${name}=${value}`));
    return [...options.includePaths.map((each) => relative(scratch.path, each)), ...macros].join(" ");
  }

  it("is told by the command line first, then by the project, then by the database", () => {
    record("ccache gcc -O2 -Wall -isystem sys -I ../inc -DN=1 -UM -c ../src/a.c -o a.o");
    scratch.write("krait.json", '{ "include": ["own"], "define": ["N=2"] }');
    const command = parseCommand(["verify", `-I${join(scratch.path, "given")}`, "-DN=3", "-D", "ON", "a.c"], {});
    assert.equal(found("compiler" in command ? command.compiler : undefined), "given own inc build/sys N=1 -UM N=2 N=3 ON=1");
  });

  it("takes the database that the project names, or none", () => {
    record("gcc -DNEAR");
    record("gcc -DNAMED", "build/commands.json");
    for (const [value, expected] of [
      ['"build/commands.json"', /^NAMED=1$/],
      ["false", /^$/],
      ['"none.json"', /^"none.json": Cannot read/],
    ] as const) {
      scratch.write("krait.json", `{ "compileCommands": ${value} }`);
      assert.match(found(), expected);
    }
  });

  for (const flag of ["-funsigned-char", "-m32", "-fshort-enums", "-std=c89", "@flags", "-Wp,-DN=1", "-nostdinc"]) {
    it(`is refused with ${flag}`, () => {
      record(`gcc ${flag} -c ../src/a.c`);
      assert.ok(found().startsWith(`${flag}: a.c is compiled with \`${flag}\``), found());
    });
  }

  it("is refused for another target, and from a broken database", () => {
    record("arm-none-eabi-gcc -c ../src/a.c");
    assert.match(found(), /compiled with `arm-none-eabi-gcc`/);
    scratch.write("compile_commands.json", "[{");
    assert.match(found(), /not valid JSON/);
    scratch.write("compile_commands.json", "[{}]");
    assert.match(found(), /list of objects/);
  });

  it("refuses a macro of another form", () => {
    assert.throws(() => parseCommand(["verify", "-D1x", "a.c"], {}), /-D needs NAME or NAME=VALUE/);
    assert.equal(parseProject("krait.json", '{ "define": ["a b"], "include": "x", "compileCommands": true }').errors.length, 3);
  });

  it("cuts a command as a shell does", () => {
    assert.deepEqual(splitCommand(String.raw`cc -DS=\"a\ b\" '-I my dir' "-DT=\"x\""`), [
      "cc",
      '-DS="a b"',
      "-I my dir",
      '-DT="x"',
    ]);
  });
});

describe("A C file asks for a proof", () => {
  const host = hostOf(
    {
      "a.h": '#include "a.h"\n#include <b.h>',
      "inc/b.h": "//@ ensures \\result > 0;\nint f(void);",
      "plain.h": '#include "plain.h"\n/*@null@*/ int *g(void);',
    },
    { includePaths: [pathOf("inc")] },
  );
  for (const [text, asks] of [
    ['#include "a.h"', true],
    ["//@ lemma l: 1 < 2;", true],
    ["void f(void) { reach_error(); }", true],
    ['#include "plain.h"\n#include "none.h"\n#include <string.h>', false],
    ['char *s = "/*@ requires"; void f(int x) { assert(x); } //@{', false],
  ] as const)
    it(`${asks ? "with" : "not with"} ${JSON.stringify(text)}`, () => assert.equal(asksForProof(text, MAIN, host), asks));
});
