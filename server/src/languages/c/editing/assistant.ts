// The editor features' view of C. People have their own tools for C, so Krait keeps to the ACSL comments.
import type { Assistant } from "../../../frontend/editing";
import type { Host } from "../../../frontend/language";
import { ProgramReader } from "../syntax";
import { writeClauses } from "./insertions";
import { logicIn, suggestionsAt } from "./suggestions";

export function cAssistant(host: Host): Assistant {
  const read = (file: string, text: string) => new ProgramReader(file, host).read(text);
  /** Requests come in runs on one file. */
  let latest: { readonly file: string; readonly reader: ProgramReader } | undefined;
  const logicOf = (file: string, text: string) => {
    if (latest?.file !== file) latest = { file, reader: new ProgramReader(file, host) };
    const { units, relocation } = latest.reader.read(text);
    return relocation.copy(units[0].declarations.flatMap(logicIn));
  };
  return {
    survey: (file, text) => ({
      files: new Map([[file, { text, isLibrary: false, entities: [], imports: [], regions: [] }]]),
      occurrences: () => [],
      occurrenceAt: () => undefined,
      lexemes: () => [],
      callAt: () => undefined,
      objection: () => "Krait does not rename in C.",
    }),
    suggestions: (file, text, offset) => suggestionsAt(file, text, offset, () => logicOf(file, text)),
    entities: () => [],
    enclosing: () => [],
    format: () => ({ replacements: [] }),
    write: (draft, repair, ownWords) => writeClauses(draft, read(draft.file, draft.text), repair, ownWords),
    dispose: () => undefined,
  };
}
