// The editor features' view of C. People have their own tools for C, so Krait offers next to nothing.
import type { Assistant } from "../../editing";

export const cAssistant: Assistant = {
  survey: (file, text) => ({
    files: new Map([[file, { text, isLibrary: false, entities: [], imports: [], regions: [] }]]),
    occurrences: () => [],
    lexemes: () => [],
    suggestions: (_, offset) => ({ word: { start: offset, end: offset }, entities: [], keywords: [], snippets: [] }),
    callAt: () => undefined,
    objection: () => "Krait does not rename in C.",
  }),
  entities: () => [],
  enclosing: () => [],
  format: () => ({ replacements: [] }),
  write: () => undefined,
  dispose: () => undefined,
};
