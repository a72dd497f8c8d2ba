// Cuts C, and the ACSL in its comments, into tokens.
import type { Span } from "../../../core/span";
import { unsupported } from "../problems";

export interface Token {
  /** An `annotation` is a whole ACSL comment. `broken` is a comment or a quotation with no end. */
  readonly kind: "name" | "number" | "character" | "string" | "symbol" | "annotation" | "broken";
  readonly text: string;
  /** A token from a macro's body stands where the macro is used. */
  readonly span: Span;
  readonly startsLine?: boolean;
  /** The macros that it came from, which it does not expand again. */
  readonly origins?: ReadonlySet<string>;
  /** Of an annotation, once its macros are expanded. */
  readonly inner?: readonly Token[];
}

const KINDS = ["name", "number", "character", "string", "broken", "symbol"] as const;
const OPERATORS = String.raw`\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[^ \t\r\n\f\v\uFEFF]`;
const QUOTED = String.raw`('(?:[^'\\\r\n]|\\.)+')|("(?:[^"\\\r\n]|\\\r?[^])*")|(/\*[^]*|['"].*)`;
const LINE_COMMENT = String.raw`//(?:[^\\\r\n]+|\\(?:[ \t]*\r?\n)?)*`;
const CODE = new RegExp(
  String.raw`(${LINE_COMMENT}|/\*[^]*?\*(?:\\\r?\n)*/|\\\r?\n|[\r\n])|([\p{L}_$][\p{L}\d_$]*)|(\.?\d(?:[eEpP][-+]|[\w.])*)|${QUOTED}|(${OPERATORS})`,
  "gu",
);
const ACSL = new RegExp(
  String.raw`(//(?!@).*|//@|@)|(\\?[\p{L}_$][\p{L}\d_$]*)|(\d(?:\w|\.(?!\.))*)|${QUOTED}|(<==>|==>|\^\^|\.\.|${OPERATORS})`,
  "gu",
);

function tokenOf(match: RegExpExecArray, file: string, offset: number): Token {
  const start = offset + match.index;
  const kind = KINDS.find((_, place) => match[place + 2]) ?? "symbol";
  return { kind, text: match[0], span: { file, start, end: start + match[0].length } };
}

/** `//@` comments that follow each other are one annotation. Doxygen's `@{` and `@}` are none. Only a `lenient` scan takes any text. */
export function tokenize(file: string, text: string, { lenient = false } = {}): Token[] {
  const tokens: Token[] = [];
  let startsLine = true;
  for (const match of text.matchAll(CODE)) {
    const token = tokenOf(match, file, 0);
    if (match[1] && !lenient) checkSplice(text, token);
    if (match[1] && !/^\/[/*]@(?![{}])/.test(token.text)) {
      startsLine ||= /^[\r\n]/.test(token.text);
      continue;
    }
    const last = tokens.at(-1);
    if (match[1] && token.text.startsWith("//") && last?.kind === "annotation" && last.text.startsWith("//")) {
      const span = { ...last.span, end: token.span.end };
      if (text.slice(last.span.end, token.span.start).trim() === "") {
        tokens[tokens.length - 1] = { ...last, span, text: text.slice(span.start, span.end) };
        startsLine = false;
        continue;
      }
    }
    tokens.push({ kind: match[1] ? "annotation" : token.kind, text: token.text, span: token.span, startsLine });
    startsLine = false;
  }
  return tokens;
}

/** C joins lines before it cuts tokens, and some compilers read `??/` as a backslash. */
function checkSplice(text: string, { text: found, span }: Token): void {
  if (found.startsWith("//") && found.trimEnd().endsWith("??/")) unsupported(span, "a comment that ends with the trigraph ??/");
  if (!found.startsWith("\\") || span.start === 0) return;
  const pair = text[span.start - 1] + text.charAt(span.end);
  if (/^(?:[\p{L}\d_$.][\p{L}\d_$.('"]|[-+*/%&|^<>=!#]{2}|[eEpP][-+]|\S\\)$/u.test(pair))
    unsupported(span, "a line that is continued inside a token", "Put a space before the backslash, or join the lines.");
}

export function tokenizeAnnotation({ text, span }: Token): Token[] {
  const inside = text.slice(3, text.startsWith("/*") ? -2 : undefined);
  return [...inside.matchAll(ACSL)].flatMap((match) => (match[1] ? [] : tokenOf(match, span.file, span.start + 3)));
}

export function covering(a: Span, b: Span): Span {
  return { file: a.file, start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}

/** The place of the bracket that closes the one at `open`, or else the number of tokens. */
export function partnerOf(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const { kind, text } = tokens[at];
    if (kind === "symbol" && "([{".includes(text)) depth++;
    else if (kind === "symbol" && ")]}".includes(text) && --depth === 0) return at;
  }
  return tokens.length;
}

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

export const TYPE_WORDS = words("void char short int long signed unsigned _Bool float double");
export const QUALIFIERS = words("const volatile restrict static extern auto register inline _Noreturn _Atomic typedef");
export const KEYWORDS: ReadonlySet<string> = new Set([
  ...TYPE_WORDS,
  ...QUALIFIERS,
  ...words("break case continue default do else enum for goto if return sizeof struct switch union while"),
  ...words("_Alignas _Alignof _Generic asm __asm __asm__ __thread"),
]);
