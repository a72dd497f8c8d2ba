// Text that an edit has only moved is not checked again. KRAIT_MOVED_EVERY=1 tries every fixture, and not just a sample.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Survey } from "../../src/frontend/editing";
import { Grammar } from "../../src/frontend/parsing/grammar";
import { loaderOf } from "../../src/frontend/parsing/pieces";
import { readSource } from "../../src/host/files";
import { c } from "../../src/languages/c";
import { readUnit } from "../../src/languages/java/syntax/read-declarations";
import { pvl } from "../../src/languages/pvl";
import { memberEnds, pvlSyntax } from "../../src/languages/pvl/syntax";
import { viper } from "../../src/languages/viper";
import { identityOf } from "../../src/trees/moved";
import { ROOT, sizeFrom } from "../support/setup";

const HOST = { root: ROOT, read: readSource };
const EVERY = sizeFrom("KRAIT_MOVED_EVERY", 12);

function fixtures(folder: string, extension: string): (readonly [file: string, text: string])[] {
  const names = readdirSync(join(ROOT, "test-fixtures", folder), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => name.endsWith(extension)).map((name) => join(ROOT, "test-fixtures", folder, name));
  return files.sort().flatMap((file, i) => (i % EVERY === 0 ? [[file, readFileSync(file, "utf8")] as const] : []));
}

/** With spaces at the start, and then also at some of the blank lines, so that declarations move by different distances. */
function versionsOf(text: string): string[] {
  let count = 0;
  return [text, ` ${text}`, ` ${text}`.replace(/\n\n/g, (gap) => (count++ % 2 === 0 ? `${gap}   ` : gap))];
}

const namesIn = (survey: Survey, file: string) => [survey.files.get(file)?.entities, survey.occurrences(file)];

describe("text that has moved", () => {
  for (const language of [viper, pvl, c]) {
    const [extension] = language.extensions;

    it(`gets the analysis and the names that a fresh start gives: ${language.id}`, async () => {
      for (const [file, original] of fixtures(language.id, extension)) {
        const [document, assistant] = [await language.open(file, HOST), await language.assist(HOST)];
        const [fresh, freshAssistant] = [await language.open(file, HOST), await language.assist(HOST)];
        const results = versionsOf(original).map((text) => [document.analyze(text), namesIn(assistant.survey(file, text), file)]);
        const last = versionsOf(original)[2];
        assert.deepEqual(results[2], [fresh.analyze(last), namesIn(freshAssistant.survey(file, last), file)]);
        for (const each of [document, assistant, fresh, freshAssistant]) each.dispose();
      }
    });

    it(`is not checked again, and leaves the earlier analysis as it was: ${language.id}`, async () => {
      const text = language === viper ? "method a() { } method b() { }" : "void a() { } /*@ requires \\true; */ void b() { }";
      const document = await language.open(`buffer${extension}`, HOST);
      const [before, after] = [text, text.replace("a() {", "a() {  ")].map(
        (each) => document.analyze(each).program.methods.find(({ name }) => name === "b") ?? assert.fail(),
      );
      document.dispose();
      assert.deepEqual([before.span.end, after.span.end], [text.length, text.length + 2]);
      assert.equal(identityOf(after), before);
    });
  }
});

describe("a method of Java that an edit has not touched", () => {
  const text = "class A {\n  int f;\n  void a() { }\n  //@ requires n > 0;\n  void b(int n) { }\n}\n";

  async function isKept(edited: string): Promise<boolean> {
    const grammars = { java: await Grammar.open(ROOT, "java", "dist"), annotations: await Grammar.open(ROOT, "pvl") };
    const before = readUnit(grammars, "A.java", text);
    const after = readUnit(grammars, "A.java", edited, before.kept);
    assert.deepEqual(after.declarations, readUnit(grammars, "A.java", edited).declarations);
    const [old, now] = [before, after].map(({ declarations = [] }) =>
      declarations.flatMap((each) => ("callables" in each ? each.callables : [])).find(({ name }) => name.text === "b"),
    );
    return !!now && identityOf(now) === old;
  }

  it("is not read again", async () => assert.ok(await isKept(text.replace("a() {", "a() { f = 1;"))));

  it("is read again if it has come to stand elsewhere", async () => {
    assert.ok(!(await isKept(text.replace("class", "interface").replace("int f;", "int f = 1;"))));
    assert.ok(!(await isKept(text.replace("void a", "// void a"))));
    assert.ok(!(await isKept(text.replace("a() { }", "a() { } /*@ pure @*/ int c() { return 1; } static"))));
  });
});

describe("a class that is parsed in sections", () => {
  for (const mode of ["strict", "mended"] as const) {
    it(`reads as it does whole, also with a syntax error: ${mode}`, async () => {
      const grammar = await Grammar.open(ROOT, "pvl");
      const [whole, cut] = [undefined, { cuts: memberEnds, opening: "class C {", closing: "}" }].map((sectioning) =>
        loaderOf({ ...pvlSyntax, sectioning }, grammar, HOST, mode),
      );
      for (const [file, original] of fixtures("pvl", ".pvl").filter(([, text]) => memberEnds(text).length > 0)) {
        const at = original.indexOf(";", memberEnds(original)[0]);
        for (const text of [original, `${original.slice(0, at)} + ${original.slice(at)}`]) {
          const [expected, found] = [whole, cut].map((loader) => loader.load(file, text));
          assert.deepEqual([found.declarations, found.diagnostics], [expected.declarations, expected.diagnostics]);
        }
      }
      for (const each of [whole, cut, grammar]) each.dispose();
    });
  }
});
