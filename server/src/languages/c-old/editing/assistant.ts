// The editor features' view of C. People have their own tools for C, so Krait keeps to the ACSL comments.
import type { Assistant } from "../../../frontend/editing";
import { writeInvariants } from "./insertions";
import { suggestionsAt } from "./suggestions";

export const cAssistant: Assistant = {
  survey: (file, text) => ({
    files: new Map([[file, { text, isLibrary: false, entities: [], imports: [], regions: [] }]]),
    occurrences: () => [],
    lexemes: () => [],
    suggestions: (_, offset) => suggestionsAt(file, text, offset),
    callAt: () => undefined,
    objection: () => "Krait does not rename in C.",
  }),
  entities: () => [],
  enclosing: () => [],
  format: () => ({ replacements: [] }),
  write: writeInvariants,
  dispose: () => undefined,
};
