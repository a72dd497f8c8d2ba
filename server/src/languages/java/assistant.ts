// The editor features' view of Java. People have their own tools for Java, so Krait keeps to the annotations.
import type { Assistant } from "../../frontend/editing";
import { suggestionsAt } from "../../vercors/insertions/comments";
import { writeJava } from "./insertions";
import type { Grammars } from "./syntax/read-declarations";

export function javaAssistant(grammars: Grammars): Assistant {
  return {
    survey: (file, text) => ({
      files: new Map([[file, { text, isLibrary: false, entities: [], imports: [], regions: [] }]]),
      occurrences: () => [],
      occurrenceAt: () => undefined,
      lexemes: () => [],
      callAt: () => undefined,
      objection: () => "Krait does not rename in Java.",
    }),
    suggestions: (_, text, offset) => suggestionsAt(text, offset),
    entities: () => [],
    enclosing: () => [],
    format: () => ({ replacements: [] }),
    write: (draft, repair) => writeJava(grammars, draft, repair),
    dispose() {
      grammars.java.dispose();
      grammars.annotations.dispose();
    },
  };
}
