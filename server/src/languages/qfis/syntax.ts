// How a qfis file becomes declarations, and what is wrong with one that does not parse.
import type { Span } from "../../core/span";
import { describeCharacter } from "../../frontend/characters";
import type { Extent } from "../../frontend/editing";
import type { Concrete } from "../../frontend/parsing/concrete";
import { expectations, type Wording } from "../../frontend/parsing/expected";
import type { Grammar, Parsed } from "../../frontend/parsing/grammar";
import type { Piece, Reading, Syntax, SyntaxProblem } from "../../frontend/parsing/pieces";
import { endsTooDeep, MAX_DEPTH, staticError, TOO_DEEP } from "../../frontend/problems";
import type { Name } from "../../frontend/scopes";
import type { ParsedFile } from "../../frontend/sources";
import { words } from "../../frontend/tokens";
import { cutIntoPieces, LEXICON, tokenize } from "./tokens";

/** One declaration. */
export interface Part {
  readonly keyword: string;
  /** Absent after a syntax error. Its offsets count from the start of `text`. */
  readonly node?: Concrete;
  /** What it declares, as far as its tokens tell. */
  readonly names: readonly Name[];
  readonly span: Span;
  /** With the space and the comments that follow it. */
  readonly extent: Span;
  readonly text: string;
}

export const qfisSyntax: Syntax<Part> = {
  extensions: [".qfis"],
  leaves: words("name label integer"),
  fillers: words(") ] } >> end then else loop until do name INTEGER := :: | : ("),
  lexicon: LEXICON,
  cut: cutIntoPieces,
  explain: (grammar, parsed) => ({ problems: [describe(grammar, parsed)] }),
  read,
};

const WORDING: Wording = {
  groups: [
    ["an expression", "forall exist name integer true false not old if ( [ | -"],
    ["a statement", "assert assume name if from"],
    ["an operator", "implies iff or and = ≐ /= < <= > >= + - ++ ∘ * // \\\\ [ << ≪ ("],
    ["a declaration", "routine global predicate function axiom"],
    ["a name", "name"],
    ["a label", "label"],
  ],
  classes: new Map([
    ["name", ["x", "a name"]],
    ["label", ["_x", "a label"]],
  ]),
  unnamed: [";", "≫"],
};

/** What people bring along from other languages. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/^==/, "Equality is `=`."],
  [/^!=/, "Inequality is `/=`."],
  [/^&&/, "Write `and`."],
  [/^!/, "Write `not`."],
  [/^%/, "The remainder is `\\\\`."],
  [/^\/(?![/=])/, "Division is `//`."],
  [/^\/\//, "A comment starts with `--`."],
];

function read(file: string, { start: base, text }: Piece, { root }: Reading): ParsedFile<Part> {
  const spanOf = ({ start, end }: Extent): Span => ({ file, start: base + start, end: base + end });
  const { tokens } = tokenize(text);
  if (tokens.length === 0) return { declarations: [], diagnostics: [] };
  const keyword = tokens[0].text;
  const named = keyword === "global" ? tokens : keyword === "axiom" ? [] : tokens.slice(1, 2);
  const names = named.filter(({ kind }) => kind === "name").map((each) => ({ text: each.text, span: spanOf(each) }));
  const node = root?.children.at(0);
  const deep = node && tooDeep(node);
  const span = spanOf({ start: tokens[0].start, end: tokens[tokens.length - 1].end });
  return {
    declarations: [{ keyword, node: deep ? undefined : node, names, span, extent: spanOf({ start: 0, end: text.length }), text }],
    diagnostics: deep ? [staticError("unsupported", spanOf(deep), TOO_DEEP)] : [],
  };
}

function describe(grammar: Grammar, parsed: Parsed): SyntaxProblem {
  const rejection = grammar.rejection(parsed.text, parsed);
  const { tokens } = tokenize(parsed.text);
  const found = tokens.find(({ end }) => end > (rejection?.offset ?? 0));
  const { start, end } = found ?? tokens.at(-1) ?? { start: 0, end: 0 };
  const problem = (message: string): SyntaxProblem => ({ start, end, message });
  if (endsTooDeep(parsed.text.slice(0, start))) return problem(TOO_DEEP);
  const stray = found && !/[≪≫∘≐]/.test(found.text) && describeCharacter(found.text, "qfis");
  if (stray) return problem(stray);
  const expected = expectations(grammar, parsed, rejection, WORDING);
  if (!found) return problem(`Expected ${expected}, but the declaration ends here.`);
  const rest = parsed.text.slice(parsed.text[start - 1] === "=" && found.text === "=" ? start - 1 : start);
  const hint = HABITS.find(([pattern]) => pattern.test(rest))?.[1];
  return problem(`Expected ${expected}, but found \`${found.text.slice(0, 40)}\`.${hint ? ` ${hint}` : ""}`);
}

/** Each `elseif` counts as a level, since it becomes one. */
function tooDeep(root: Concrete): Concrete | undefined {
  const pending = [{ node: root, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, depth } = next;
    if (depth > MAX_DEPTH) return node;
    for (const [i, child] of node.children.entries())
      pending.push({ node: child, depth: depth + 1 + (node.type === "if" ? i : 0) });
  }
  return undefined;
}
