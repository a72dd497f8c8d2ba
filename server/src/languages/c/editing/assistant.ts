// The editor features' view of C. People have their own tools for C, so Krait keeps to the ACSL comments.
import type { Assistant } from "../../../frontend/editing";
import type { Host } from "../../../frontend/language";
import { ProgramReader } from "../syntax";
import { writeClauses } from "./insertions";
import { suggestionsAt } from "./suggestions";

export function cAssistant(host: Host): Assistant {
  const read = (file: string, text: string) => new ProgramReader(file, host).read(text);
  return {
    survey: (file, text) => ({
      files: new Map([[file, { text, isLibrary: false, entities: [], imports: [], regions: [] }]]),
      occurrences: () => [],
      lexemes: () => [],
      suggestions: (_, offset) => suggestionsAt(file, text, offset, () => read(file, text).units[0].declarations),
      callAt: () => undefined,
      objection: () => "Krait does not rename in C.",
    }),
    entities: () => [],
    enclosing: () => [],
    format: () => ({ replacements: [] }),
    write: (draft, repair, ownWords) => writeClauses(draft, read(draft.file, draft.text), repair, ownWords),
    dispose: () => undefined,
  };
}
