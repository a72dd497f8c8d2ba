// What may be written at a place in a PVL program.
import { type Snippet, type Suggestions, touches } from "../../../frontend/editing";
import { isInTrivia } from "../../../frontend/tokens";
import type { Names } from "./names";
import type { ScannedFile } from "./scan-declarations";
import type { Place } from "./scanner";
import { BUILT_IN, COLLECTIONS, CONSTANTS, CONTRACT, MODIFIERS, STATEMENTS, TYPES, words } from "./vocabulary";

type Kind = Place["kind"];

const KEYWORDS: Readonly<Partial<Record<Kind, readonly string[]>>> = {
  declaration: [...CONTRACT, ...MODIFIERS, ...TYPES],
  statement: [...STATEMENTS, ...words("loop_invariant requires ensures context decreases this"), ...TYPES],
  value: [...CONSTANTS, ...BUILT_IN, ...COLLECTIONS, ...words(String.raw`new \old \result \unfolding \array \matrix \values`)],
  operator: ["\\in"],
  type: TYPES,
};

/** The members that the language gives to its own types. */
const PROPERTIES: ReadonlyMap<string, readonly string[]> = new Map([
  ["[]", ["length"]],
  ["seq", words("size head tail isEmpty")],
  ["set", words("size isEmpty")],
  ["bag", words("size isEmpty")],
  ["map", words("size keys values")],
  ["option", ["get"]],
  ["tuple", words("fst snd")],
]);

const SNIPPETS: readonly (Snippet & { readonly kind: Kind })[] = [
  { kind: "declaration", label: "method", body: "requires ${3:true};\nensures ${4:true};\nvoid ${1:name}($2) {\n\t$0\n}" },
  { kind: "declaration", label: "pure", body: "pure ${3:int} ${1:name}($2) = $0;" },
  { kind: "declaration", label: "resource", body: "resource ${1:name}($2) = $0;" },
  { kind: "statement", label: "if", body: "if (${1:condition}) {\n\t$0\n}" },
  { kind: "statement", label: "while", body: "loop_invariant ${2:true};\nwhile (${1:condition}) {\n\t$0\n}" },
  { kind: "statement", label: "for", body: "loop_invariant ${3:true};\nfor (int ${1:i} = 0; $1 < ${2:n}; $1++) {\n\t$0\n}" },
  { kind: "statement", label: "par", body: "par ${1:name}(int ${2:i} = 0 .. ${3:n})\n\tcontext ${4:true};\n{\n\t$0\n}" },
  { kind: "value", label: "forall", body: "(\\\\forall int ${1:i} = 0 .. ${2:n}; $0)" },
  { kind: "value", label: "forall*", body: "(\\\\forall* int ${1:i} = 0 .. ${2:n}; Perm($0, write))" },
  { kind: "value", label: "exists", body: "(\\\\exists int ${1:i} = 0 .. ${2:n}; $0)" },
];

/** The place before the first token that does not end by the offset. */
export function placeAt({ tokens, places }: ScannedFile, offset: number): Place | undefined {
  return places.get(tokens.findLastIndex(({ end }) => end <= offset) + 1);
}

export function suggest(names: Names, scanned: ScannedFile, offset: number): Suggestions {
  const { tokens, text } = scanned;
  const typed = tokens.find((each) => (each.kind !== "symbol" || /^\\\w/.test(each.text)) && touches(each, offset));
  const word = { start: typed?.start ?? offset, end: typed?.end ?? offset };
  const place = placeAt(scanned, word.start);
  if (!place || typed?.kind === "number" || typed?.kind === "path" || isInTrivia(scanned, text, offset))
    return { word, entities: [], keywords: [], snippets: [] };

  const { kind, context, receiver } = place;
  const role = kind === "statement" ? "value" : kind === "declaration" ? "type" : kind;
  const isFree = role === "operator" || role === "newName";
  const entities = isFree ? [] : names.fitting(names.visible, { role, context, receiver }, word.start);
  const keywords = [...(KEYWORDS[kind] ?? [])];
  if (kind === "selection") keywords.push(...(PROPERTIES.get(names.typeOf(receiver, context)?.name ?? "") ?? []));
  if (kind === "declaration") keywords.push(...words(context.type ? "constructor run" : "class adt enum lock_invariant import"));
  // The editor puts later locals first.
  return {
    word,
    entities: [...entities.filter(({ scope }) => scope).reverse(), ...entities.filter(({ scope }) => !scope)],
    keywords,
    snippets: SNIPPETS.filter((each) => each.kind === kind),
  };
}
