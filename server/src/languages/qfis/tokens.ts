// The words of qfis, and the cutting of any text into tokens and declarations.
import { BOOL, INT, type Type } from "../../core/types";
import type { Piece } from "../../frontend/parsing/pieces";
import { type Lexicon, tokenizeBy, type Tokens } from "../../frontend/tokens";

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

export const LEXICON: Lexicon = {
  trivia: String.raw`--[^\r\n]*`,
  name: `${NAME}|${LABEL}`,
  path: "(?!)",
  symbol: String.raw`[:/<>]=|::|<<|>>|\+\+|//|\\\\|[\uD800-\uDBFF][\uDC00-\uDFFF]|[^ \t\r\n\f\uFEFF]`,
  reserved: KEYWORDS,
};

export function tokenize(text: string): Tokens {
  return tokenizeBy(LEXICON, text);
}

/** The keyword of a declaration occurs nowhere else, so a broken one cannot swallow the next. The first piece has no keyword. */
export function cutIntoPieces(text: string): Piece[] {
  const starts = [0, ...tokenize(text).tokens.flatMap((each) => (DECLARATIONS.includes(each.text) ? each.start : []))];
  return starts.map((start, i) => ({ start, text: text.slice(start, starts.at(i + 1)) }));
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
