// The library as a program meets it. fixtures.test.ts verifies its files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { verifyFile } from "../../src/cli/verify-file";
import { readSource } from "../../src/host/files";
import { installationAt } from "../../src/host/installation";
import { libraryIndex } from "../../src/frontend/library";
import { defaultSolver } from "../../src/service/defaults";
import { Verifier } from "../../src/service/verifier";
import { ROOT } from "../support/setup";

const MANUAL = readFileSync(join(ROOT, "docs/library.md"), "utf8");
const LIBRARY = join(ROOT, "library/krait");

describe("the library", () => {
  let verifier: Verifier;
  before(() => {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env) });
  });
  after(() => verifier.dispose());
  const verify = (file: string, text?: string) => verifyFile(file, { root: ROOT, verifier, text });

  for (const [index, [, language, text]] of [...MANUAL.matchAll(/^```(viper|pvl)\n(.*?)^```/gms)].entries()) {
    it(`verifies example ${index + 1} of its manual, and none of the members that it imports`, async () => {
      const { verdict, findings, members } = await verify(language === "pvl" ? "a.pvl" : "a.vpr", text);
      assert.deepEqual([verdict, findings, members.length], ["verified", [], 1]);
    });
  }

  it("has its members verified where a file of it is named", async () => {
    for (const name of ["sorted.vpr", "sorted.pvl"]) {
      const text = readFileSync(join(LIBRARY, name), "utf8").replace("<= s[i + 1]", ">= s[i + 1]");
      assert.equal((await verify(join(LIBRARY, name), text)).verdict, "failed");
    }
  });

  it("has the same names in both languages, apart from Viper's arrays, and the manual lists them", () => {
    const [viper, pvl] = ([".vpr", ".pvl"] as const).map((each) => [
      ...libraryIndex(each, { root: ROOT, read: readSource }).keys(),
    ]);
    assert.deepEqual(
      viper.filter((name) => !["elements", "newArray"].includes(name)),
      pvl,
    );
    assert.deepEqual(
      pvl.filter((name) => !MANUAL.includes(`\`${name}(`)),
      ["contentsBelow", "swapKeepsCount"],
    );
  });

  it("is suggested for a name that a program lacks", async () => {
    const messages = async (file: string, text: string) =>
      (await verify(file, text)).findings.map(({ message }) => message).join();
    assert.match(await messages("a.pvl", "void m() { assert isSorted([1]); }"), /add `import <krait\/sorted\.pvl>;`\.$/);
    assert.match(await messages("a.vpr", "method m() { splitSum(Seq(1), 0, 0, 0) }"), /add `import <krait\/sums\.vpr>`\.$/);
    assert.doesNotMatch(await messages("a.vpr", "method m() { assert unheardOf(1) }"), /import/);
  });

  it("leaves the blame for a name that is declared twice with the program", async () => {
    const { findings, path } = await verify("a.pvl", "import <krait/arrays>;\nvoid swap(int[] a, int i, int j) {}");
    assert.deepEqual(
      findings.map(({ span }) => span.file),
      [path],
    );
  });

  it("names a file that it lacks, also one of the other language or outside it", async () => {
    const imports = [
      ["a.pvl", "import <krait/nothing.pvl>;"],
      ["a.pvl", "import <krait/sums.vpr>;"],
      ["a.pvl", "import <../examples/gap-buffer.pvl>;"],
      ["a.vpr", "import <krait/sums.pvl>"],
    ];
    for (const [file, text] of imports) {
      const { findings } = await verify(file, text);
      assert.match(
        findings.map(({ code, message }) => `${code} ${message}`).join("\n"),
        /^parser\.error Krait's library has no .*$/,
      );
    }
  });
});
