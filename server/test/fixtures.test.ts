// Verifies every fixture and example, and the library. `//:: error(CODE)` or `//:: warning(CODE)` expects that on the next line of program.
// In qfis the line starts with `--::`.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { verifyFile } from "../src/cli/verify-file";
import { installationAt } from "../src/host/installation";
import { languageOf } from "../src/languages";
import { defaultSolver } from "../src/service/defaults";
import { Verifier } from "../src/service/verifier";
import { ROOT } from "./support/setup";

function programsIn(folder: string): string[] {
  const path = join(ROOT, folder);
  const names = existsSync(path) ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [];
  return names.filter((name) => languageOf(name) && !basename(name).startsWith("_")).map((name) => join(folder, name));
}

function label(file: string, line: number, kind: string): string {
  return `${relative(ROOT, file)}:${line + 1} ${kind}`;
}

function expectations(file: string): string[] {
  const expected: string[] = [];
  let pending: string[] = [];
  for (const [line, text] of readFileSync(file, "utf8")
    .split(/\r\n?|\n/)
    .entries()) {
    if (/^\s*(\/\/|--)::/.test(text)) {
      const kind = text.trim().slice("//::".length).trim();
      assert.match(kind, /^(error|warning)\([\w.:-]+\)$/, label(file, line, "is not an expectation"));
      pending.push(kind);
    } else {
      expected.push(...pending.map((kind) => label(file, line, kind)));
      pending = [];
    }
  }
  assert.deepEqual(pending, [], "expectations after the last line");
  return expected;
}

describe("fixtures", () => {
  let verifier: Verifier;
  before(() => {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env) });
  });
  after(() => verifier.dispose());

  // The programs that are to be repaired or compared have runners of their own.
  const repairs = ["test-fixtures/repair", "test-fixtures/compare"].flatMap(programsIn);
  for (const name of [...programsIn("test-fixtures"), ...programsIn("examples"), ...programsIn("library/krait")]
    .filter((each) => !repairs.includes(each))
    .sort()) {
    it(name, async () => {
      const { path, findings, lines, sources } = await verifyFile(join(ROOT, name), { root: ROOT, verifier, timeoutMs: 100_000 });
      const found = findings.map(({ severity, code, span, message }) => ({
        label: label(span.file, lines.rangeOf(span).start.line, `${severity}(${code})`),
        message,
      }));
      const expected = [...new Set([path, ...sources.keys()])].filter((file) => file.startsWith(ROOT)).flatMap(expectations);
      const messages = found.map((each) => `\n${each.label} ${each.message}`).join("");
      assert.deepEqual(found.map((each) => each.label).sort(), expected.sort(), `Krait reported:${messages || " nothing"}`);
    });
  }
});
