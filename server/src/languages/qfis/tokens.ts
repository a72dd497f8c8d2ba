// The words of qfis, and the cutting of any text into tokens and declarations.
import { BOOL, INT, type Type } from "../../core/types";
import { type Lexicon, type Token, tokenizeBy, type Tokens } from "../../frontend/tokens";

export const DECLARATIONS = ["routine", "global", "predicate", "function", "axiom"];
export const TYPES = ["INTEGER", "SEQUENCE", "BOOLEAN"];
export const KEYWORDS: ReadonlySet<string> = new Set([
  ...DECLARATIONS,
  ...TYPES,
  ..."require modify local do ensure end if then elseif else from invariant until loop assert assume".split(" "),
  ..."forall exist iff implies or and not old true false".split(" "),
]);

export const NAME = String.raw`[A-Za-z]\w*\??`;
export const LABEL = String.raw`_\w+`;

const LEXICON: Lexicon = {
  trivia: String.raw`--[^\r\n]*`,
  name: `${NAME}|${LABEL}`,
  path: "(?!)",
  symbol: String.raw`[:/<>]=|::|<<|>>|\+\+|//|\\\\|[\uD800-\uDBFF][\uDC00-\uDFFF]|[^ \t\r\n\f\uFEFF]`,
  reserved: KEYWORDS,
};

export function tokenize(text: string): Tokens {
  return tokenizeBy(LEXICON, text);
}

/** One declaration, up to the start of the next. The first piece may be whatever stands before any declaration. */
export interface Piece {
  readonly start: number;
  readonly text: string;
  readonly tokens: readonly Token[];
}

/** The keyword of a declaration occurs nowhere else, so a broken one cannot swallow the next. */
export function cutIntoPieces(text: string, tokens = tokenize(text).tokens): Piece[] {
  const groups: Token[][] = [[]];
  for (const token of tokens) {
    if (DECLARATIONS.includes(token.text)) groups.push([]);
    groups[groups.length - 1].push(token);
  }
  return groups.map((group, i) => {
    const start = i === 0 ? 0 : group[0].start;
    return { start, text: text.slice(start, groups.at(i + 1)?.[0].start), tokens: group };
  });
}

export const SEQUENCE: Type = { kind: "seq", element: INT };

/** A name's form gives its type. */
export function typeOfName(name: string): Type {
  return name.endsWith("?") ? BOOL : /^[A-Z]/.test(name) ? SEQUENCE : INT;
}

export function typeName({ kind }: Type): string {
  return kind === "bool" ? "BOOLEAN" : kind === "seq" ? "SEQUENCE" : "INTEGER";
}

/** How the name of something of the type looks, as the end of a sentence. */
export function formOf(type: string): string {
  return type === "BOOLEAN"
    ? "ends with `?`"
    : `starts with ${type === "SEQUENCE" ? "an upper" : "a lower"}-case letter and has no \`?\``;
}
