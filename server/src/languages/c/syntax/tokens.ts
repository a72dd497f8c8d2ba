// Cuts C, and the ACSL in its comments, into tokens.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import type { Extent } from "../../../frontend/editing";
import { staticError } from "../../../frontend/problems";

export interface Token {
  /** An `annotation` is a whole ACSL comment. A `broken` token is an error wherever the preprocessor does not skip it.
   * A `kept` one stands for the whole text of a declaration that need not be read again. */
  readonly kind: "name" | "number" | "character" | "string" | "symbol" | "annotation" | "broken" | "kept";
  readonly text: string;
  /** A token from a macro's body stands where the macro is used. */
  readonly span: Span;
  /** White space or a comment comes before it. */
  readonly spaced: boolean;
  readonly startsLine: boolean;
  /** Of an annotation. */
  readonly inner?: readonly Token[];
  /** Of a broken token. */
  readonly problem?: Diagnostic;
  /** It names a macro and was met inside that macro, so it is never expanded ("painted blue"). */
  readonly painted?: boolean;
  /** It comes from a standard macro, which has the compiler's value but perhaps not its spelling. */
  readonly standard?: boolean;
  /** Of a string whose text only the compiler knows: what it was made from. */
  readonly unknown?: string;
}

/** Ghost code is C that stands in a comment. */
export type Dialect = "c" | "acsl" | "ghost";

const NAME = String.raw`[A-Za-z_$][\w$]*(?![\w$]|[^\0-\x7f])|[\p{L}_$][\p{L}\p{M}\d_$]*`;
const OPERATOR = String.raw`\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|[^ \t\r\n\f\v\uFEFF]`;
const NUMBER = String.raw`\.?\d(?:[eEpP][-+]|[\w.])*`;
const quoted = (quote: string) => String.raw`(?:u8|[LuU])?${quote}[^${quote}\\\r\n]*(?:\\.[^${quote}\\\r\n]*)*${quote}`;

function scanner(comment: string, name: string, number: string, operator: string): RegExp {
  const groups = [comment, quoted("'"), quoted('"'), name, number, String.raw`/\*[^]*|['"][^\r\n]*`];
  return new RegExp(`${groups.map((each) => `(${each})`).join("|")}|${operator}`, "gu");
}

const SCANNERS: Readonly<Record<Dialect, RegExp>> = {
  c: scanner(String.raw`[\r\n]+|//[^\r\n]*|/\*[^]*?\*/`, NAME, NUMBER, OPERATOR),
  ghost: scanner(String.raw`//[^\r\n]*|/@[^]*?@/|@`, String.raw`\\?(?:${NAME})`, NUMBER, OPERATOR),
  acsl: scanner(
    String.raw`//@|//[^\r\n]*|@`,
    String.raw`[ℤℝ𝔹]|\\?(?:${NAME})`,
    String.raw`\d(?:(?<!0[xX]\w*)[eE][-+]|\w|\.(?!\.))*`,
    String.raw`<==>|==>|<-->|-->|\^\^|\.\.(?!\.)|${OPERATOR}`,
  ),
};

const UNICODE = new Map(
  String.raw`≥ >= ≤ <= ≠ != ≢ != ≡ == ⇒ ==> ⟹ ==> ⇔ <==> ⟺ <==> ∧ && ∨ || ⊻ ^^ ¬ ! − - ∀ \forall ∃ \exists ∈ \in ℤ integer ℝ real 𝔹 boolean`
    .split(/ (?=[^\0-\x7f])/)
    .map((pair) => [pair.slice(0, pair.indexOf(" ")), pair.slice(pair.indexOf(" ") + 1)]),
);

/** Doxygen's `@{` and `@}` open no annotation. */
const ANNOTATION = /^(?:\/[/*]@(?![{}])|\/@)/;

type Locate = (start: number, end: number) => Span;

/** `base` is the offset of the first character. Each stretch of `kept` at which a token starts becomes one token. */
export function tokenize(file: string, text: string, base = 0, kept: readonly Extent[] = []): Token[] {
  // C joins continued lines before it cuts tokens. gcc allows white space after the backslash.
  const splices: { readonly at: number; readonly removed: number }[] = [];
  const joined = text.replace(/\\[ \t\f\v]*(?:\r\n?|\n)/g, (splice: string, at: number) => {
    const before = splices.at(-1)?.removed ?? 0;
    splices.push({ at: at - before, removed: before + splice.length });
    return "";
  });
  const original = (offset: number): number => {
    let [low, high] = [0, splices.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (splices[middle].at <= offset) low = middle + 1;
      else high = middle;
    }
    return low === 0 ? offset : offset + splices[low - 1].removed;
  };
  const lengths = new Map(kept.map(({ start, end }) => [start, end - start]));
  const locate: Locate =
    splices.length === 0
      ? (start, end) => ({ file, start: base + start, end: base + end })
      : (start, end) => ({ file, start: base + original(start), end: base + original(end - 1) + 1 });
  return scan(joined, "c", locate, kept.length > 0 ? (start) => lengths.get(original(start)) : undefined);
}

/** Text that stands in no file, such as two pasted tokens. */
export function tokenizeAt(span: Span, text: string, dialect: Dialect = "c"): Token[] {
  return scan(text, dialect, () => span);
}

function scan(text: string, dialect: Dialect, locate: Locate, keptAt?: (start: number) => number | undefined): Token[] {
  const tokens: Token[] = [];
  const scanner = SCANNERS[dialect];
  let startsLine = true;
  let lastEnd = 0;
  for (let end = 0; ;) {
    // Each comment is scanned on the way, perhaps with the same scanner.
    scanner.lastIndex = end;
    const match = scanner.exec(text);
    if (!match) break;
    const found = match[0];
    const start = match.index;
    const spaced = start > lastEnd;
    const kept = keptAt?.(start);
    end = start + (kept ?? found.length);
    if (kept !== undefined) {
      tokens.push({ kind: "kept", text: "?!", span: locate(start, end), spaced, startsLine });
      [startsLine, lastEnd] = [false, end];
      continue;
    }
    if (match[1]) {
      // A comment is white space to the preprocessor, so what follows one may still start its line.
      if (found[0] === "\n" || found[0] === "\r") startsLine = true;
      else if (found[1] === "/" && /\?\?\/\s*$/.test(found))
        tokens.push(broken(staticError("unsupported", locate(start, end), TRIGRAPH), startsLine));
      else if (dialect !== "acsl" && ANNOTATION.test(found)) {
        const inner = scanAnnotation(found, (from, to) => locate(start + from, start + to));
        tokens.push({ kind: "annotation", text: found, span: locate(start, end), spaced, startsLine, inner });
      }
      continue;
    }
    const spelled = dialect === "acsl" ? (UNICODE.get(found) ?? found) : found;
    const isName = match[4] || (spelled !== found && spelled.startsWith("\\"));
    const kind = isName ? "name" : match[5] ? "number" : match[3] ? "string" : match[2] ? "character" : "symbol";
    if (match[6]) {
      const message = `This ${found.startsWith("/") ? "comment" : "quotation"} has no end.`;
      tokens.push({ ...broken(staticError("parser.error", locate(start, start + 1), message), startsLine), text: found });
    } else tokens.push({ kind, text: spelled, span: locate(start, end), spaced, startsLine });
    startsLine = false;
    lastEnd = end;
  }
  return tokens;
}

const TRIGRAPH = "Krait does not support a comment that ends with the trigraph ??/ in C: some compilers continue it.";

function scanAnnotation(comment: string, locate: Locate): Token[] {
  const opening = comment.indexOf("@") + 1;
  const inside = comment.slice(opening, comment.startsWith("//") ? undefined : -2);
  const dialect = /^[\s@]*ghost\b/.test(inside) ? "ghost" : "acsl";
  return scan(inside, dialect, (start, end) => locate(opening + start, opening + end));
}

export function broken(problem: Diagnostic, startsLine = false): Token {
  return { kind: "broken", text: "?!", span: problem.span, spaced: true, startsLine, problem };
}

export function isGhost({ inner }: Token): boolean {
  return inner?.at(0)?.text === "ghost";
}

/** The text of the tokens, with one space wherever there was any. */
export function spell(tokens: readonly Token[], textOf = ({ text }: Token) => text): string {
  return tokens.map((each, at) => (at > 0 && each.spaced ? " " : "") + textOf(each)).join("");
}

/** What starts in one file and ends in another is placed at its start. */
export function covering(a: Span, b: Span): Span {
  if (a === b || a.file !== b.file) return a;
  return { file: a.file, start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}

export const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
