// Every front end on damaged copies of its fixtures and examples. KRAIT_MUTANTS sets how many for each language.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import fc from "fast-check";
import { normalizeLineEnds, readSource } from "../../src/host/files";
import { installationAt } from "../../src/host/installation";
import { completionsOf } from "../../src/ide/completion";
import { semanticTokensOf } from "../../src/ide/semantic-tokens";
import { languageOf, languages } from "../../src/languages";
import type { Assistant } from "../../src/frontend/editing";
import type { Analysis, Language } from "../../src/frontend/language";
import { defaultSolver } from "../../src/service/defaults";
import { isError } from "../../src/service/results";
import { Verifier } from "../../src/service/verifier";
import { ROOT, SEED, sizeFrom } from "../support/setup";

const MUTANTS = sizeFrom("KRAIT_MUTANTS", 40);
const host = { root: ROOT, read: readSource };
const ODD = [
  "\0",
  "\r",
  "\uFEFF",
  "\u00A0",
  "\uD800",
  "🐍",
  "/*",
  "*/",
  '"',
  "'",
  "`",
  "\\",
  "#",
  "@",
  "__proto__",
  "constructor",
  "9".repeat(30),
];

const MUTATION = fc.record({
  kind: fc.constantFrom("cut", "drop", "repeat", "odd", "any", "alike", "alike", "alike", "alike", "line"),
  at: fc.noBias(fc.nat()),
  other: fc.noBias(fc.nat()),
});
type Mutation = typeof MUTATION extends fc.Arbitrary<infer Value> ? Value : never;

/** A token in place of one of its own kind often leaves a program that gets past the parser. */
function mutate(text: string, { kind, at, other }: Mutation): string {
  const code = text.replace(/^\s*(\/\/|--)[ :].*/gm, (comment) => " ".repeat(comment.length));
  const tokens = [...code.matchAll(/\\?\w+|[-+*/<>=!&|:%]+|\S/g)];
  if (tokens.length === 0) return text;
  const { 0: token, index } = tokens[at % tokens.length];
  const replaced = (by: string) => text.slice(0, index) + by + text.slice(index + token.length);
  const among = (options: readonly string[]) => options[other % options.length];
  const shape = (each: string) =>
    /^\d/.test(each) || /^\w/.test(each) ? "operand" : /^[()[\]{};,.]/.test(each) ? each : "operator";
  const near = tokens.filter((each) => Math.abs(each.index - index) < 200).map(([each]) => each);
  if (kind === "cut") return text.slice(0, at % text.length);
  if (kind === "drop") return replaced("");
  if (kind === "repeat") return replaced(`${token} ${token}`);
  if (kind === "odd") return replaced(among(ODD));
  if (kind === "any") return replaced(among(tokens.map(([each]) => each)));
  if (kind === "alike") return replaced(among(near.filter((each) => shape(each) === shape(token))));
  const lines = text.split("\n");
  return lines.toSpliced(at % lines.length, at % 2, among(lines)).join("\n");
}

function samplesOf(language: Language): string[] {
  const files = ["test-fixtures", "examples"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(ROOT, folder, name)),
  );
  return files.filter((file) => languageOf(file) === language).sort();
}

function assertSane({ diagnostics, members, sources }: Analysis): void {
  for (const { code, message, span } of diagnostics) {
    assert.doesNotMatch(`${code} ${message}`, /^internal|\[object /);
    assert.ok(0 <= span.start && span.start <= span.end && span.end <= (sources.get(span.file)?.length ?? -1), message);
  }
  assert.ok(diagnostics.some(isError) || members.every(({ valid }) => valid), "a member is invalid with no error");
}

function useEditor(assistant: Assistant, { id }: Language, file: string, text: string, offset: number): void {
  const survey = assistant.survey(file, text);
  completionsOf(assistant.suggestions(file, text, offset), id);
  assert.ok(semanticTokensOf(survey, file).every(({ start, end }) => start <= end && end <= text.length));
  assert.notDeepEqual(assistant.format(text, { tabSize: 2, insertSpaces: true }), { refusal: "unsafe" });
}

describe("a damaged program", () => {
  let verifier: Verifier;
  before(() => {
    verifier = new Verifier({ installation: installationAt(ROOT), solver: defaultSolver(process.env), size: 1 });
  });
  after(() => verifier.dispose());

  /** Only the member that was changed. */
  async function assertEngineCopes(analysis: Analysis, language: Language, offset: number): Promise<void> {
    const members = analysis.members.filter(({ span }) => span.start <= offset && offset <= span.end).slice(0, 1);
    const run = verifier.verify({ ...analysis, members }, language.id, { memberTimeoutMs: 500 });
    await run.done;
    for (const { code, message } of run.members().flatMap(({ diagnostics }) => diagnostics))
      assert.doesNotMatch(code, /^internal|^inconclusive:(solver|crash|stack)/, message);
  }

  for (const language of languages) {
    it(`gets a diagnostic or a verdict, and crashes nothing: ${language.id}`, async () => {
      const assistant = await language.assist(host);
      const mutants = fc.tuple(
        fc.noBias(fc.constantFrom(...samplesOf(language))),
        fc.array(fc.noBias(MUTATION), { minLength: 1, maxLength: 2 }),
      );
      const faults: string[] = [];
      for (const [file, mutations] of fc.sample(mutants, { seed: SEED, numRuns: MUTANTS })) {
        const original = readFileSync(file, "utf8");
        const text = normalizeLineEnds(mutations.reduce(mutate, original));
        let offset = 0;
        while (offset < text.length && text[offset] === original[offset]) offset++;
        const document = await language.open(file, host);
        try {
          const analysis = document.analyze(text);
          assertSane(analysis);
          useEditor(assistant, language, file, text, offset);
          await assertEngineCopes(analysis, language, offset);
        } catch (error) {
          faults.push(`${file}, at ${JSON.stringify(text.slice(Math.max(offset - 80, 0), offset + 80))}: ${inspect(error)}`);
        }
        document.dispose();
      }
      assistant.dispose();
      assert.deepEqual(faults, []);
    }).timeout(3000 * MUTANTS);
  }
});
