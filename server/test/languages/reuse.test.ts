// What a document keeps from one analysis to the next must never show in a result.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import type { Language } from "../../src/frontend/language";
import { readSource } from "../../src/host/files";
import { c } from "../../src/languages/c";
import { qfis } from "../../src/languages/qfis";
import { identityOf } from "../../src/trees/moved";
import { ROOT } from "../support/setup";

const open = (language: Language) =>
  language.open(join(ROOT, `buffer${language.extensions[0]}`), { root: ROOT, read: readSource });

/** The names of the methods that the edit has at most moved. */
async function reused(language: Language, text: string, from: string, to: string): Promise<string[]> {
  const document = await open(language);
  const [before, after] = [text, text.replace(from, to)].map((each) => document.analyze(each));
  document.dispose();
  assert.deepEqual([...before.diagnostics, ...after.diagnostics], []);
  return after.program.methods
    .filter((each) => before.program.methods.some((old) => old === identityOf(each)))
    .map(({ name }) => name);
}

describe("an edit", () => {
  for (const language of [qfis, c]) {
    it(`gives the same analysis as a fresh start: ${language.id}`, async () => {
      const folder = join(ROOT, "test-fixtures", language.id);
      const names = readdirSync(folder).filter((name) => name.endsWith(language.extensions[0]));
      const programs = names.sort().map((name) => readFileSync(join(folder, name), "utf8"));
      const edits = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 4 });
      const property = fc.asyncProperty(fc.constantFrom(...programs), edits, async (program, swaps) => {
        const document = await open(language);
        document.analyze(program);
        // One word for another of its length, so that nothing moves and as much as possible is kept.
        const words = [...program.matchAll(/\w+/g)];
        for (const [place, choice] of swaps) {
          const { 0: word, index } = words[place % words.length];
          const alike = words.filter(([each]) => each.length === word.length);
          const text = program.slice(0, index) + alike[choice % alike.length][0] + program.slice(index + word.length);
          const fresh = await open(language);
          assert.deepEqual(document.analyze(text), fresh.analyze(text));
          fresh.dispose();
        }
        document.dispose();
      });
      await fc.assert(property, { seed: 1, numRuns: Number(process.env.KRAIT_EDIT_RUNS ?? 40) });
    });
  }

  it("of a qfis routine leaves the others, unless it changes a signature", async () => {
    const text = "global g, h\nroutine set modify g do g := 1 end\nroutine run modify g, h do set() end\n";
    assert.deepEqual(await reused(qfis, text, ":= 1", ":= 2"), ["run"]);
    assert.deepEqual(await reused(qfis, text, "g do g", "h do h"), []);
  });

  it("of a C function leaves those that neither call it nor use an edited macro", async () => {
    const text = `#define STEP 1
int g, h;
/*@ ensures \\result == 0; */ int zero(void) { return 0; }
void bump(void) { g += STEP; }
/*@ requires g > 0; */ void inner(void) { bump(); }
/*@ requires g > 0; */ void outer(void) { inner(); }
`;
    assert.deepEqual(await reused(c, text, "return 0", "return 1"), ["inner", "outer"]);
    assert.deepEqual(await reused(c, text, "STEP 1", "STEP 2"), ["zero", "outer"]);
    assert.deepEqual(await reused(c, text, "g +=", "h +="), ["zero"]);
  });

  it("of a C body leaves its callers, and the users of the structs, globals and strings that it moves", async () => {
    const text = `/*@ requires \\true; */ int edited(void) { return "one"[0] + 1; }
#define GETTER(name) struct name { int value; } name; int get(void) { return name.value; }
GETTER(cell)
/*@ requires \\true; */ int caller(void) { return edited() + "two"[0]; }
`;
    assert.deepEqual(await reused(c, text, "+ 1", "+ 100"), ["get", "caller"]);
  });
});
