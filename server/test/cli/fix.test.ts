import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import * as v from "valibot";
import { readOriginal } from "../../src/host/files";
import { addToSource } from "../../src/host/rewriting";
import { Scratch } from "../support/setup";
import { krait } from "./run";

const CELL = "field f: Int // é\npredicate P(x: Ref) { acc(x.f) }\n";
const FIXED = `${CELL}method m(x: Ref)\n  requires P(x)\n{\n  unfold P(x)\n  x.f := 1\n}\n`;
const BROKEN = FIXED.replace("  unfold P(x)\n", "");
const BUG = "method bug() {\n  assert false\n}\n";

const JsonLine = v.object({
  file: v.string(),
  verdict: v.string(),
  diagnostics: v.array(v.object({ code: v.string(), line: v.number() })),
  diff: v.optional(v.string()),
  written: v.optional(v.boolean()),
});

describe("krait fix", () => {
  const scratch = new Scratch();
  const read = (name: string) => readFileSync(join(scratch.path, name), "utf8");
  const fix = (...args: string[]) => krait(scratch, ["fix", ...args]);
  const jsonOf = (stdout: string) =>
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => v.parse(JsonLine, JSON.parse(line)));

  it("prints a diff and nothing else, and leaves the file alone", () => {
    scratch.write("a.vpr", BROKEN);
    const { status, stdout, stderr } = fix("a.vpr");
    assert.match(stdout, /^--- a\.vpr\n\+\+\+ a\.vpr\n@@ .*\n([ +].*\n)+$/);
    assert.equal(applyPatch(BROKEN, stdout), FIXED);
    assert.match(stderr, /The diff repairs m\. Apply it with --write\.\na\.vpr: verified/);
    assert.deepEqual([status, read("a.vpr")], [0, BROKEN]);
  });

  it("describes each repaired text on a line of JSON", () => {
    const files = { "a.vpr": BROKEN + BUG, "b.vpr": FIXED, "c.vpr": "method {" };
    for (const [name, text] of Object.entries(files)) scratch.write(name, text);
    const { status, stdout } = fix("--write", "--format", "json", "--no-cache", ...Object.keys(files), "none.vpr");
    const results = jsonOf(stdout);
    assert.deepEqual(
      results.map(({ file, verdict, written }) => `${file} ${verdict} ${String(written)}`),
      ["a.vpr failed true", "b.vpr verified undefined", "c.vpr invalid undefined", "none.vpr invalid undefined"],
    );
    assert.deepEqual(results[0].diagnostics, [{ code: "assert.failed:assertion.false", line: 10 }]);
    assert.deepEqual([status, read("a.vpr")], [2, FIXED + BUG]);
  });

  it("says when there is no fix, and does not touch the file", () => {
    const before = statSync(scratch.write("a.vpr", BUG));
    const { status, stdout } = fix("--write", "--contracts", "a.vpr");
    assert.match(stdout, /^a\.vpr: No fix was found for bug\.\na\.vpr: Nothing was changed\.\n/);
    const after = statSync(join(scratch.path, "a.vpr"));
    assert.deepEqual([status, after.ino, after.mtimeMs], [1, before.ino, before.mtimeMs]);
  });

  it("keeps the encoding and the line endings", () => {
    const wide = (text: string) => Buffer.from(text, "utf16le");
    const encodings: Record<string, (text: string) => Buffer> = {
      "mark.vpr": (text) => Buffer.from(`\uFEFF${text}`),
      "latin.vpr": (text) => Buffer.from(text, "latin1"),
      "little.vpr": (text) => wide(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
      "big.vpr": (text) => wide(`\uFEFF${text}`).swap16(),
      "surrogate.vpr": (text) => wide(`\uFEFF// \uD800\n${text}`),
      "windows.vpr": (text) => Buffer.from(text.replaceAll("{\n", "{ // \x93caf\xe9\x94 \x80\x81 \xf0\x9f\n"), "latin1"),
      "pasted.vpr": (text) => Buffer.concat([Buffer.from("\uFEFF// 🐍 \uFFFD é\n"), Buffer.from(text, "latin1")]),
      "returns.vpr": (text) => Buffer.from(text.replaceAll("\n", "\r").trimEnd()),
      "mixed.vpr": (text) => Buffer.from(text.replace("\n", "\r\n")),
    };
    for (const [name, encode] of Object.entries(encodings)) scratch.write(name, encode(BROKEN));
    assert.equal(fix("--write", ...Object.keys(encodings)).status, 0);
    for (const [name, encode] of Object.entries(encodings))
      assert.deepEqual(readFileSync(join(scratch.path, name)), encode(FIXED), name);
  });

  it("keeps the mode, follows a link, and leaves nothing behind", () => {
    const [target, link] = [scratch.write("real/a.vpr", BROKEN), join(scratch.path, "link.vpr")];
    chmodSync(target, 0o750);
    symlinkSync(target, link);
    assert.equal(fix("--write", "link.vpr").status, 0);
    assert.deepEqual([read("real/a.vpr"), statSync(target).mode & 0o777, lstatSync(link).isSymbolicLink()], [FIXED, 0o750, true]);
    assert.deepEqual(readdirSync(join(scratch.path, "real")), ["a.vpr"]);
  });

  it("adds after the byte-order mark what goes first, and keeps half a character at the end", () => {
    for (const encode of [(text: string) => Buffer.from(text), (text: string) => Buffer.from(text, "utf16le")]) {
      const bytes = (text: string) => Buffer.concat([encode(`\uFEFF${text}`), Buffer.from([0xe9])]);
      const path = scratch.write("a.pvl", bytes("🐍b"));
      const original = readOriginal(path);
      assert(!("problem" in original));
      const additions = [0, 2, 3].map((at) => ({ start: at, end: at, text: `<${at}>` }));
      assert.deepEqual([addToSource(path, original, additions), readFileSync(path)], [undefined, bytes("<0>🐍<2>b<3>")]);
    }
  });

  it("prints the diff of a file that it may not write", () => {
    chmodSync(scratch.write("locked.vpr", BROKEN), 0o444);
    const { status, stdout, stderr } = fix("--write", "locked.vpr");
    assert.match(stderr, /Cannot write locked\.vpr: it is read-only\./);
    assert.match(stdout, /^\+ {2}unfold P\(x\)$/m);
    assert.deepEqual([status, read("locked.vpr")], [2, BROKEN]);
  });

  it("does not overwrite what was saved during the search", () => {
    const path = scratch.write("a.vpr", BROKEN);
    const original = readOriginal(path);
    assert(!("problem" in original));
    scratch.write("a.vpr", BUG);
    assert.equal(addToSource(path, original, [{ start: 0, end: 0, text: "// new\n" }]), "it has changed since it was read");
    assert.deepEqual([read("a.vpr"), readdirSync(scratch.path)], [BUG, ["a.vpr"]]);
  });

  it("never edits an imported file", () => {
    const library = `${BROKEN}method reset(x: Ref)\n  requires acc(x.f)\n{}\n`;
    const main = 'import "library.vpr"\nmethod client() {\n  var x: Ref\n  x := new(f)\n  reset(x)\n  x.f := 1\n}\n';
    scratch.write("library.vpr", library);
    scratch.write("a.vpr", main);
    assert.equal(fix("--write", "--contracts", "a.vpr").status, 1);
    assert.deepEqual([read("library.vpr"), read("a.vpr")], [library, main]);
  });

  it("repairs a method with very deep parentheses", () => {
    const deep = (text: string) => text.replace(":= 1", `:= ${"(".repeat(20_000)}1${")".repeat(20_000)}`);
    scratch.write("a.vpr", deep(BROKEN));
    assert.deepEqual([fix("--write", "a.vpr").status, read("a.vpr") === deep(FIXED)], [0, true]);
  });

  it("reports on a file whose time runs out", () => {
    scratch.write("a.vpr", BROKEN);
    const { status, stdout } = fix("--write", "--timeout", "0.001", "--format", "json", "a.vpr");
    assert.deepEqual([status, jsonOf(stdout)[0].verdict, read("a.vpr")], [1, "inconclusive", BROKEN]);
  });

  it("has options that verify lacks", () => {
    const { status, stderr } = krait(scratch, ["verify", "--write", "a.vpr"]);
    assert.deepEqual([status, stderr.split("\n")[0]], [2, "krait: The command verify has no option --write."]);
  });
});
