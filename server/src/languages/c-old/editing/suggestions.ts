// What may be written inside an ACSL comment. Outside one, that is for people's own C tools to say.
import type { Suggestions } from "../../../frontend/editing";
import { cutIntoDeclarations } from "../syntax/parse";
import { CLAUSE_KEYWORDS } from "../syntax/read-annotations";
import { KEYWORDS, tokenize } from "../syntax/tokens";

const BUILT_IN =
  "forall exists result old at valid valid_read separated sum numof lambda let nothing true false abs min max length";
const SNIPPETS = [
  { label: "\\forall integer", body: "\\\\forall integer ${1:k}; 0 <= ${1:k} < ${2:n} ==> $0" },
  { label: "\\exists integer", body: "\\\\exists integer ${1:k}; 0 <= ${1:k} < ${2:n} && $0" },
  { label: "\\valid range", body: "\\\\valid(${1:a} + (0 .. ${2:n} - 1))$0" },
];

export function suggestionsAt(file: string, text: string, offset: number): Suggestions {
  const start = offset - (/\\?\w*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0].length ?? 0);
  const word = { start, end: offset };
  const tokens = tokenize(file, text, { lenient: true });
  const comment = tokens.find(
    ({ kind, span, text: own }) =>
      kind === "annotation" && span.start + 3 <= offset && offset <= span.end - (own.startsWith("/*") ? 2 : 0),
  );
  if (!comment) return { word, entities: [], keywords: [], snippets: [] };
  const around = cutIntoDeclarations(tokens).find((piece) => piece.includes(comment)) ?? [];
  const names = around.filter(
    ({ kind, text: name }, at) => kind === "name" && !KEYWORDS.has(name) && around.at(at + 1)?.text !== "(",
  );
  return {
    word,
    entities: names.map(({ text: name, span }) => ({ name, kind: "variable", nameSpan: span, span, signature: name })),
    keywords: [
      ...CLAUSE_KEYWORDS,
      "predicate",
      "logic",
      "integer",
      "Pre",
      "Here",
      "LoopEntry",
      ...BUILT_IN.split(" ").map((each) => `\\${each}`),
    ],
    snippets: SNIPPETS,
  };
}
