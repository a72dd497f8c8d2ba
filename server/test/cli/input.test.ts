import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Scratch } from "../support/setup";
import { krait, verifyJson } from "./run";

describe("the command line's input", () => {
  const scratch = new Scratch();

  it("prints its help and version", () => {
    const [help, version] = [krait(scratch, ["--help"]), krait(scratch, ["--version"])];
    assert.match(help.stdout, /krait verify .*--format text\|json\|sarif/s);
    assert.match(version.stdout, /^krait \d+\.\d+\.\d+\n$/);
    assert.deepEqual([help.status, version.status], [0, 0]);
  });

  const mistakes: [string[], RegExp][] = [
    [[], /Name a command/],
    [["prove", "a.vpr"], /Unknown command prove/],
    [["verify"], /at least one file/],
    [["verify", "--fast", "a.vpr"], /Unknown option '--fast'/],
    [["verify", "--stdio", "a.vpr"], /no option --stdio/],
    [["verify", "--format", "xml", "a.vpr"], /Unknown format xml/],
    [["verify", "--timeout", "soon", "a.vpr"], /positive number of seconds/],
    [["verify", "--timeout", "0", "a.vpr"], /positive number of seconds/],
    [["verify", "a.vpr", "--timeout"], /argument missing/],
    [["verify", "--solver", "./no-z3", "a.vpr"], /Cannot run the solver \.\/no-z3/],
    [["lsp"], /krait lsp --stdio/],
  ];
  for (const [args, message] of mistakes) {
    it(`explains what is wrong with: krait ${args.join(" ")}`, () => {
      const { status, stdout, stderr } = krait(scratch, args);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /\n\s+at /);
    });
  }

  it("says why a file cannot be read, and goes on to the next", () => {
    mkdirSync(join(scratch.path, "folder.vpr"));
    scratch.write("binary.vpr", Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0, 0]));
    scratch.write("notes.txt", "method m() {}");
    scratch.write("good.VPR", "method m() {}");
    const { status, results } = verifyJson(scratch, ["missing.vpr", "folder.vpr", "binary.vpr", "notes.txt", "good.VPR"]);
    assert.equal(status, 2);
    assert.deepEqual(
      results.map((each) => each.verdict),
      ["invalid", "invalid", "invalid", "invalid", "verified"],
    );
    [/no such file/, /directory/, /binary/, /Unknown extension \.txt.*\.vpr/].forEach((message, index) => {
      assert.match(results[index].diagnostics[0].message, message);
    });
  });

  it("refuses an empty file, but not one of comments", () => {
    const { status, results } = verifyJson(scratch, [scratch.write("a.vpr", ""), scratch.write("b.vpr", "// later\n")]);
    assert.deepEqual([status, ...results.map((each) => each.verdict)], [1, "invalid", "verified"]);
    assert.match(results[0].diagnostics[0].message, /empty/);
  });

  it("gives the same error at the same place however the file was saved", () => {
    const text = "// café\nmethod m(n: Int) {\n\t/* é */ assert n > 0\n}\n";
    const forms = [
      text,
      text.trimEnd(),
      `\ufeff${text}`,
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      Buffer.from(text, "latin1"),
      Buffer.from(`\ufeff${text}`, "utf16le"),
      Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    ];
    const { results } = verifyJson(
      scratch,
      forms.map((form, index) => scratch.write(`ü ${index}.vpr`, form)),
    );
    assert.deepEqual(
      results.map((each) => each.diagnostics.map(({ code, line, column, endColumn }) => [code, line, column, endColumn])),
      forms.map(() => [["assert.failed:assertion.false", 3, 17, 22]]),
    );
  });

  it("says how to save UTF-16 that has no byte-order mark", () => {
    const { results } = verifyJson(scratch, [scratch.write("a.vpr", Buffer.from("method m() {}", "utf16le"))]);
    assert.equal(results[0].verdict, "invalid");
    assert.match(results[0].diagnostics[0].message, /UTF-16 without a byte-order mark\. Save it as UTF-8/);
  });

  it("keeps control characters off the terminal", () => {
    const name = "a\x1b[2J.vpr";
    scratch.write(name, "method m() { assert false /* \x1b[31m \x9b \x07 \u202e */ }");
    for (const format of ["text", "json", "sarif"]) {
      const { status, stdout } = krait(scratch, ["verify", "--format", format, name]);
      assert.equal(status, 1);
      assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
    }
  });

  it("answers a very deep expression without a crash", () => {
    const sum = `method m(n: Int) { assert n${" + 1".repeat(20_000)} < n }`;
    const nested = `method m() { assert ${"(".repeat(20_000)}false${")".repeat(20_000)} }`;
    const { status, results } = verifyJson(scratch, [scratch.write("a.vpr", sum), scratch.write("b.vpr", nested)]);
    assert.equal(status, 1);
    for (const { diagnostics } of results) assert.doesNotMatch(diagnostics[0].code, /internal/);
  });
});
