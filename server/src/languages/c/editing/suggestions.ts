// What may be written inside an ACSL comment. Outside one, that is for people's own C tools to say.
import type { Entity, Suggestions } from "../../../frontend/editing";
import { type Token, tokenize, words } from "../syntax/tokens";
import type { TopLevel } from "../syntax/tree";

const KEYWORDS =
  words(String.raw`requires ensures assigns terminates decreases exits allocates frees behavior assumes complete disjoint
  behaviors assert check admit loop invariant variant ghost predicate logic lemma axiomatic axiom inductive reads integer boolean
  Pre Here Old Post LoopEntry LoopCurrent \forall \exists \result \old \at \valid \valid_read \separated \freeable \base_addr \null
  \sum \numof \lambda \let \nothing \from \true \false \abs \min \max \length`);
const C_WORDS =
  words(`auto break case char const continue default do double else enum extern float for goto if inline int long register
  restrict return short signed sizeof static struct switch typedef union unsigned void volatile while _Bool include define`);
const SNIPPETS = [
  { label: "\\forall integer", body: "\\\\forall integer ${1:k}; 0 <= ${1:k} < ${2:n} ==> $0" },
  { label: "\\exists integer", body: "\\\\exists integer ${1:k}; 0 <= ${1:k} < ${2:n} && $0" },
  { label: "\\valid range", body: "\\\\valid(${1:a} + (0 .. ${2:n} - 1))$0" },
];

/** `logic` gives the predicates and functions of the file and its headers. */
export function suggestionsAt(file: string, text: string, offset: number, logic: () => readonly Entity[]): Suggestions {
  const start = offset - (/\\?\w*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0].length ?? 0);
  const word = { start, end: offset };
  const tokens = tokenize(file, text);
  const comment = tokens.findIndex(
    ({ inner, span, text: own }) => inner && span.start + 3 <= offset && offset <= span.end - (own.startsWith("/*") ? 2 : 0),
  );
  if (comment < 0) return { word, entities: [], keywords: [], snippets: [] };
  const variables = declarationAround(tokens, comment)
    .filter(({ kind, text: name }, at, all) => kind === "name" && !C_WORDS.has(name) && all.at(at + 1)?.text !== "(")
    .map(({ text: name, span }): Entity => ({ name, kind: "variable", nameSpan: span, span, signature: name }));
  return { word, entities: [...variables, ...logic()], keywords: [...KEYWORDS], snippets: SNIPPETS };
}

/** By the braces alone, since the comment that is being typed does not parse. */
function declarationAround(tokens: readonly Token[], place: number): readonly Token[] {
  let [start, depth] = [0, 0];
  for (const [at, { text }] of tokens.entries()) {
    depth += text === "{" ? 1 : text === "}" ? -1 : 0;
    if (depth > 0 || (text !== "}" && text !== ";")) continue;
    if (at > place) return tokens.slice(start, at);
    [start, depth] = [at + 1, 0];
  }
  return tokens.slice(start);
}

export function logicIn(declaration: TopLevel): Entity[] {
  if (declaration.kind === "axiomatic") return declaration.declarations.flatMap(logicIn);
  if (declaration.kind !== "logic" && declaration.kind !== "inductive") return [];
  const { name, nameSpan, span } = declaration;
  const parameters = declaration.parameters.map((each) => each.name);
  const kind = declaration.kind === "logic" && declaration.result ? "function" : "predicate";
  return [
    { name, kind, nameSpan, span, signature: `${name}(${parameters.join(", ")})`, ...(parameters.length > 0 && { parameters }) },
  ];
}
