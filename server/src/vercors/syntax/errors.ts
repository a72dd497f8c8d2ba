// Says what is wrong with text that does not parse.
import { describeCharacter } from "../../frontend/characters";
import type { Concrete } from "../../frontend/parsing/concrete";
import type { Grammar, Parsed } from "../../frontend/parsing/grammar";
import type { Reading, SyntaxProblem } from "../../frontend/parsing/pieces";
import { endsTooDeep, TOO_DEEP } from "../../frontend/problems";
import { COMMENT } from "../../frontend/tokens";
import { skipTrivia } from "./read-expressions";

const MAX_SYNTAX_ERRORS = 10;

/** An example of each thing that a message may ask for. Where the first of a line fits, the others go without saying. */
const EXPECTATIONS: readonly (readonly (readonly [example: string, description: string])[])[] = [
  [[";", "`;`"]],
  [[")", "`)`"]],
  [["]", "`]`"]],
  [[",", "`,`"]],
  [
    ["goto x; goto x;", "a statement"],
    ["pure int x(", "a declaration"],
    ["1", "an expression"],
    ["int[] x", "a type"],
    ["==>", "an operator"],
    ["x", "a name"],
    ["(", "`(`"],
    ["{", "`{`"],
    ["<krait/all>;", "a file of the library, such as `<krait/all.pvl>`"],
    ["<int>", "`<` and a type"],
  ],
  [["}", "`}`"]],
];

/** An error in the body of a method costs only that body: a semicolon takes the place of its closing brace. */
export function explain(grammar: Grammar, whole: Parsed, copy: (parsed: Parsed) => Concrete): Reading {
  const problems: SyntaxProblem[] = [];
  let parsed = whole;
  try {
    while (parsed.tree.rootNode.hasError) {
      const problem = describe(grammar, parsed);
      problems.push(problem);
      const body = problems.length < MAX_SYNTAX_ERRORS ? bodyAround(parsed.text, problem.start) : undefined;
      if (!body) return { problems };
      const { text } = parsed;
      const blank = text.slice(body.start, body.end - 1).replace(/[^\r\n]/g, " ");
      const next = grammar.parse(`${text.slice(0, body.start)}${blank};${text.slice(body.end)}`, parsed);
      if (parsed !== whole) parsed.tree.delete();
      parsed = next;
    }
    return { problems, root: copy(parsed) };
  } finally {
    if (parsed !== whole) parsed.tree.delete();
  }
}

export function describe(grammar: Grammar, parsed: Parsed): SyntaxProblem {
  const { text } = parsed;
  const offset = grammar.rejection(text, parsed)?.offset ?? 0;
  const start = skipTrivia(text, offset);
  const token = /^(?:\\?\w+|\/\*|[^])/u.exec(text.slice(start, start + 40))?.[0];
  if (endsTooDeep(text.slice(0, offset))) return { start: offset - 1, end: offset, message: TOO_DEEP };
  if (token === "/*") return { start, end: start + 2, message: "This comment is never closed: `*/` is missing." };
  const stray = token && describeCharacter(token, "PVL");
  if (stray) return { start, end: start + token.length, message: stray };

  const fits = (example: string) =>
    (grammar.rejection(`${text.slice(0, offset)}\n${example} `, parsed)?.offset ?? Infinity) > offset + example.length;
  const options = EXPECTATIONS.flatMap((line) => line.find(([example]) => fits(example))?.[1] ?? []);
  const expected = [options.slice(0, -1).join(", "), options.at(-1) ?? "something else"].filter(Boolean).join(" or ");
  if (token === undefined)
    return { start: Math.max(offset - 1, 0), end: offset, message: `Expected ${expected}, but the file ends here.` };
  return { start, end: start + token.length, message: `Expected ${expected}, but found \`${token}\`.` };
}

/** The parser would search for the end of a comment that is never closed again at every `/*` inside it. */
export function upToOpenComment(text: string): string {
  for (const { 0: found, index } of text.matchAll(new RegExp(String.raw`${COMMENT}|"(?:[^"\\\r\n]|\\.)*"`, "g"))) {
    if (found.startsWith("/*") && !found.slice(2).endsWith("*/")) return text.slice(0, index + 2);
  }
  return text;
}

/** The outermost braces around the offset that follow a parameter list or `run`. */
function bodyAround(text: string, offset: number): { start: number; end: number } | undefined {
  const code = text.replace(/\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)/g, (comment) => " ".repeat(comment.length));
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of code.matchAll(/(?:\)|\brun)\s*\{|[{}]/g)) {
    if (depth > 0) depth += token === "}" ? -1 : 1;
    else if (token.length > 1) [start, depth] = [index + token.length - 1, 1];
    else continue;
    if (depth === 0 && index >= offset) return start < offset ? { start, end: index + 1 } : undefined;
  }
  return undefined;
}
