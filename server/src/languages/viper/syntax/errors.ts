// Says what is wrong with a piece that does not parse.
import { describeCharacter } from "../../../frontend/characters";
import { expectations, fits, type Wording } from "../../../frontend/parsing/expected";
import type { Grammar, Parsed } from "../../../frontend/parsing/grammar";
import { endsTooDeep, TOO_DEEP } from "../../../frontend/problems";
import { adviceOn } from "../habits";
import { blank, codeOf } from "./pieces";

/** Offsets count from the start of the piece. */
export interface SyntaxProblem {
  /** The end of the text that was accepted. */
  readonly accepted: number;
  readonly start: number;
  readonly end: number;
  readonly message: string;
}

const TRIVIA = /(?:[ \t\r\n\f\uFEFF]+|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
const TOKEN = /[\w$']+|"[^"\r\n]*"|<==>|==>|--\*|\/\*|[:=!<>]=|::|\.\.|&&|\|\||\+\+|[^]/uy;

const EXPRESSION_STARTS = `identifier integer ( [ | ! - @ true false null result none write wildcard epsilon acc perm old let forall exists forperm unfolding applying asserting folding packaging domain range Seq Set Multiset Map`;
const STATEMENT_STARTS = `identifier ( { @ define var wand if while label goto inhale exhale assert assume refute fold unfold package apply quasihavoc quasihavocall old folding packaging Seq Set Multiset Map`;

const WORDING: Wording = {
  groups: [
    ["an expression", `forall ${EXPRESSION_STARTS}`],
    ["a type", "Int Bool Perm Rational Ref Seq Set Multiset Map identifier"],
    ["an operator", "&& || ==> <==> --* == != < <= > >= in + - ++ union intersection setminus subset * / \\ % ? . [ ("],
    ["a statement", `inhale ${STATEMENT_STARTS}`],
    ["a declaration", "method import define field function predicate domain adt @"],
    ["a name", "identifier folding packaging wand"],
  ],
  classes: new Map([
    ["identifier", ["x", "a name"]],
    ["annotation_name", ["x", "the name of an annotation"]],
    ["string", ['"x"', "a string in double quotes"]],
    ["library_path", ["<x>", "a path in angle brackets"]],
    ["star", ["*", "`*`"]],
    ["underscore", ["_", "`_`"]],
  ]),
  unnamed: [";", "end", "comment"],
};

const MAX_ERRORS_PER_PIECE = 5;
const MAX_STATEMENT_LINES = 8;
const NEXT_STATEMENT =
  /(?<=[\r\n])[ \t]*(?:\}|(?:var|if|while|label|goto|inhale|exhale|assert|assume|refute|fold|unfold|package|apply)\s)/g;

/** The first error, and those that remain when the statements with errors are taken out one by one. */
export function describeSyntaxErrors(grammar: Grammar, parsed: Parsed): SyntaxProblem[] {
  const problems = [describeFirst(grammar, parsed)];
  let current = parsed;
  while (problems.length < MAX_ERRORS_PER_PIECE && problems.at(-1)?.message !== TOO_DEEP) {
    const text = withoutStatement(grammar, current, problems[problems.length - 1]);
    if (text === undefined) break;
    const next = grammar.parse(text, current);
    if (current !== parsed) current.tree.delete();
    current = next;
    if (!current.tree.rootNode.hasError) break;
    problems.push(describeFirst(grammar, current));
  }
  if (current !== parsed) current.tree.delete();
  return problems;
}

/** Blanks whole lines around the error, from where a statement may start to where one surely does, if no block is cut. */
function withoutStatement(grammar: Grammar, parsed: Parsed, { start, end }: SyntaxProblem): string | undefined {
  const code = codeOf(parsed.text);
  const search = new RegExp(NEXT_STATEMENT);
  search.lastIndex = Math.min(start + 1, end);
  const to = search.exec(code)?.index;
  const lineStarts = [...code.slice(0, start).matchAll(/[\r\n]+/g)].map(({ 0: ending, index }) => index + ending.length);
  const from = lineStarts.slice(-MAX_STATEMENT_LINES).findLast((offset) => fits(grammar, parsed, offset, "inhale"));
  if (from === undefined || to === undefined || /[{}]|\/\*/.test(code.slice(from, to).replace(/\{[^{}\r\n]*\}/g, "")))
    return undefined;
  return code.slice(0, from) + blank(code.slice(from, to)) + code.slice(to);
}

function describeFirst(grammar: Grammar, parsed: Parsed): SyntaxProblem {
  const { text } = parsed;
  const rejection = grammar.rejection(text, parsed);
  const offset = rejection?.offset ?? 0;
  const accepted = codeOf(text.slice(0, offset)).trimEnd().length;
  if (endsTooDeep(text.slice(0, accepted))) return { accepted, start: accepted - 1, end: accepted, message: TOO_DEEP };
  const start = offset + (matchAt(TRIVIA, text, offset)?.length ?? 0);
  const token = matchAt(TOKEN, text, start);
  const expected = () => expectations(grammar, parsed, rejection, WORDING);
  if (token === undefined) {
    const message = `Expected ${expected()}, but the declaration ends here.`;
    return { accepted, start: Math.max(accepted - 1, 0), end: accepted, message };
  }
  const message =
    describeStray(token) ??
    describeHabit(codeOf(text.slice(0, start)), token) ??
    `Expected ${expected()}, but found \`${token.slice(0, 40)}\`.`;
  return { accepted, start, end: start + token.length, message };
}

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  const copy = new RegExp(pattern);
  copy.lastIndex = offset;
  return copy.exec(text)?.[0];
}

function describeStray(token: string): string | undefined {
  if (token === "/*") return "This comment is never closed: `*/` is missing.";
  if (token === '"') return 'This string is not closed on its line: `"` is missing.';
  return describeCharacter(token, "Viper");
}

/** `before` is the code in front of the rejected token. */
function describeHabit(before: string, token: string): string | undefined {
  const [, first = "", second = ""] = /(?:([\w$']+)\s+)?([\w$']+)\s*$/.exec(before.slice(-200)) ?? [];
  return second === "else" && token === "if"
    ? "Viper writes `else if` as one word: `elseif`."
    : (adviceOn(second) ?? adviceOn(first));
}
