// Runs the files of test-fixtures/editor. docs/front-ends.md describes their form.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import type { Span } from "../../src/core/span";
import { readSource } from "../../src/host/files";
import { completionsOf } from "../../src/ide/completion";
import { declarationHover } from "../../src/ide/declaration-hover";
import { Lines } from "../../src/ide/lines";
import { definitionsAt, referencesAt } from "../../src/ide/navigation";
import { foldsOf, selectionsAt } from "../../src/ide/ranges";
import { rename } from "../../src/ide/rename";
import { semanticTokensOf } from "../../src/ide/semantic-tokens";
import { signatureAt } from "../../src/ide/signature-help";
import { type OutlineItem, outlineOf, searchSymbols } from "../../src/ide/symbols";
import { languageOf } from "../../src/languages";
import { applyReplacements, type Extent } from "../../src/frontend/editing";
import type { Host } from "../../src/frontend/language";
import { type Scenario, scenariosIn } from "../support/scenario";
import { ROOT } from "../support/setup";

const FOLDER = join(ROOT, "test-fixtures/editor");

const bracketed = (text: string, extents: readonly Extent[]) =>
  applyReplacements(
    text,
    extents.map(({ start, end }) => ({ start, end, text: `«${text.slice(start, end)}»` })),
  );

function outline({ entity, children }: OutlineItem): string[] {
  return [`${entity.kind} ${entity.name}`, ...children.flatMap(outline).map((line) => `  ${line}`)];
}

async function answer({ texts, markers }: Scenario, request: string): Promise<string[]> {
  const [feature, where, argument = ""] = request.split(" ");
  const { file, offset } = markers.get(where) ?? { file: join(FOLDER, where), offset: 0 };
  const [text, language] = [texts.get(file), languageOf(file)];
  assert.ok(text !== undefined && language, `${where} is neither a marker nor a file`);
  const read = (path: string) => {
    const given = texts.get(path);
    return given === undefined ? readSource(path) : { text: given };
  };
  const host: Host = { root: ROOT, read };
  const assistant = await language.assist(host);
  const others = [...texts].filter(([path]) => path !== file).map((each) => assistant.survey(...each));
  const survey = assistant.survey(file, text);
  const cursor = { survey, file, offset };
  const placeOf = (span: Span) =>
    [...markers].find(([, each]) => each.file === span.file && each.offset === span.start)?.[0] ?? `(${basename(span.file)})`;
  const completions = (wanted: (kind: string) => boolean) => {
    const items = completionsOf(assistant.suggestions(file, text, offset), language.id).filter(({ kind }) => wanted(kind));
    return [items.map(({ label }) => label).join(" ")];
  };

  try {
    switch (feature) {
      case "names":
        return completions((kind) => kind !== "keyword" && kind !== "snippet");
      case "keywords":
      case "snippets":
        return completions((kind) => `${kind}s` === feature);
      case "signature": {
        const help = signatureAt(cursor, language.id);
        return help ? [bracketed(help.signature, help.parameters.slice(help.active, help.active + 1))] : [];
      }
      case "hover":
        return [declarationHover(cursor, language.id)?.markdown ?? ""];
      case "definition":
        return [definitionsAt(cursor).map(placeOf).join(" ")];
      case "references":
        return [
          referencesAt(cursor, others)
            .map(({ span }) => placeOf(span))
            .sort()
            .join(" "),
        ];
      case "rename": {
        const result = await rename(cursor, { name: argument, others, language, host });
        if ("refusal" in result) return [result.refusal];
        return [...texts].flatMap(([path, before]) => {
          const after = applyReplacements(before, result.changes.get(path) ?? []).split("\n");
          return after.filter((line, i) => line !== before.split("\n")[i]).map((line) => `${basename(path)}: ${line.trim()}`);
        });
      }
      case "outline":
        return outlineOf(assistant.entities(file, text)).flatMap(outline);
      case "search": {
        const all = [...texts].flatMap((each) => assistant.entities(...each));
        return [
          searchSymbols(all, argument)
            .map(({ name }) => name)
            .join(" "),
        ];
      }
      case "folds": {
        const lines = new Lines(text);
        const [own] = survey.files.values();
        return foldsOf(own).map(({ first, last, kind }) => `${kind}: ${lines.line(first).trim()} ... ${lines.line(last).trim()}`);
      }
      case "selections":
        return selectionsAt(assistant, text, offset).map(({ start, end }) => text.slice(start, end).trim().replace(/\s+/g, " "));
      case "tokens": {
        const tokens = semanticTokensOf(survey, file);
        return [
          bracketed(
            text,
            tokens.filter(({ type, modifiers }) => [type, ...modifiers].some((each) => each === argument)),
          ),
        ]
          .flatMap((marked) => marked.replace(/»([^\w«\n]*)«/g, "$1").split("\n"))
          .filter((line) => line.includes("«"));
      }
      case "format": {
        const options = { tabSize: Number(argument) || 4, insertSpaces: argument !== "tabs" };
        const result = assistant.format(text, options);
        if ("refusal" in result) return [`refused: ${result.refusal}`];
        const formatted = applyReplacements(text, result.replacements);
        assert.deepEqual(assistant.format(formatted, options), { replacements: [] }, "a second formatting changes it");
        return [formatted];
      }
      default:
        return assert.fail(`${feature} is not a request`);
    }
  } finally {
    assistant.dispose();
  }
}

for (const [name, scenario] of scenariosIn(FOLDER)) {
  describe(`the editor scenario ${name}`, () => {
    for (const { request, expected } of scenario.checks) {
      it(request, async () => assert.equal((await answer(scenario, request)).join("\n").trimEnd() || "(nothing)", expected));
    }
  });
}
