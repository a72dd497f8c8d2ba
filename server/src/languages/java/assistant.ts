// The editor features' view of Java. People have their own tools for Java, so Krait keeps to the annotations.
import type { Assistant, Suggestions } from "../../frontend/editing";
import { COMMENT } from "../../frontend/tokens";
import { BUILT_IN, CONTRACT, GHOST_COMMANDS } from "../../vercors/syntax/tokens";
import { writeJava } from "./insertions";
import { isAnnotation } from "../../vercors/syntax/annotations";
import type { Grammars } from "./syntax/read-declarations";

const KEYWORDS = [
  ...[...CONTRACT, ...GHOST_COMMANDS, ...BUILT_IN],
  ...String.raw`signals loop_invariant lock_invariant ghost pure resource write read \result \old \forall \exists \unfolding \index`.split(
    " ",
  ),
];

function suggestionsAt(text: string, offset: number): Suggestions {
  const word = { start: offset - (/\\?\w*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0].length ?? 0), end: offset };
  const comments = [...text.matchAll(new RegExp(String.raw`"(?:[^"\\\r\n]|\\.)*"|${COMMENT}`, "g"))];
  const isInside = comments.some(
    ({ 0: found, index }) => isAnnotation(found) && index + 3 <= offset && offset <= index + found.replace(/\*\/$/, "").length,
  );
  return { word, entities: [], keywords: isInside ? KEYWORDS : [], snippets: [] };
}

export function javaAssistant(grammars: Grammars): Assistant {
  return {
    survey: (file, text) => ({
      files: new Map([[file, { text, isLibrary: false, entities: [], imports: [], regions: [] }]]),
      occurrences: () => [],
      lexemes: () => [],
      suggestions: (_, offset) => suggestionsAt(text, offset),
      callAt: () => undefined,
      objection: () => "Krait does not rename in Java.",
    }),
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
