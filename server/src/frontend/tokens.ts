// Cuts any text into tokens.
import { memoized } from "../core/maps";
import type { Extent, Lexeme } from "./editing";

export interface Token extends Extent {
  /** A `path` is a string, or a library path in angle brackets. */
  readonly kind: "name" | "keyword" | "number" | "path" | "symbol";
  readonly text: string;
  /** The comments on the lines right above it, if it is the first of its line. */
  readonly above?: Extent;
}

export interface Tokens {
  readonly tokens: readonly Token[];
  /** Comments that follow each other line by line count as one. */
  readonly paragraphs: readonly Extent[];
}

/** Regular expressions with no capturing groups. */
export interface Lexicon {
  /** Comments, which start with a slash or a dash, and whatever else is passed over. */
  readonly trivia: string;
  readonly name: string;
  readonly path: string;
  /** It must match any character that starts nothing else. */
  readonly symbol: string;
  readonly reserved: ReadonlySet<string>;
}

export const words = (text: string): string[] => text.split(" ");

export const COMMENT = String.raw`//[^\r\n]*|/\*[^]*?(?:\*/|$)`;

/** The text with spaces in place of what the pattern matches outside strings. */
export function withoutComments(text: string, pattern = COMMENT): string {
  return text.replace(new RegExp(String.raw`"[^"\r\n]*"|${pattern}`, "g"), (found) =>
    found.startsWith('"') ? found : found.replace(/[^\r\n]/g, " "),
  );
}

const scannerOf = memoized(
  ({ trivia, name, path, symbol }: Lexicon) => new RegExp(`(${trivia})|(${name})|(\\d+)|(${path})|${symbol}`, "g"),
);

/** Comments and annotations, without the cost of the tokens between them. */
export function triviaOf({ trivia, path }: Lexicon, text: string): Extent[] {
  const matches = [...text.matchAll(new RegExp(`(${trivia})|${path}`, "g"))];
  return matches.filter((match) => match[1]).map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

export function tokenizeBy(lexicon: Lexicon, text: string): Tokens {
  const scanner = scannerOf(lexicon);
  const tokens: Token[] = [];
  const paragraphs: { start: number; end: number }[] = [];
  /** The paragraph that nothing but annotations has followed so far. */
  let open: { start: number; end: number } | undefined;
  let previous = 0;
  scanner.lastIndex = 0;
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    const { 0: found, 1: skipped, 2: word, 3: number, 4: path, index: start } = match;
    const end = start + found.length;
    const breaks = open || skipped ? text.slice(previous, start).split(/\r\n?|\n/).length - 1 : 0;
    if (breaks > 1) open = undefined;
    if (!skipped) {
      const kind = word ? (lexicon.reserved.has(word) ? "keyword" : "name") : number ? "number" : path ? "path" : "symbol";
      tokens.push({ kind, text: found, start, end, above: open });
      open = undefined;
    } else {
      const isComment = found[0] === "/" || found[0] === "-";
      if (isComment && open?.end === previous) open.end = end;
      else if (isComment && (breaks > 0 || previous === 0)) paragraphs.push((open = { start, end }));
    }
    previous = end;
  }
  return { tokens, paragraphs };
}

/** The first item that passes a test which all later ones pass too, or else the number of items. */
export function firstIndex<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The stretches of ghost code must be in the order of the text. Tokens of no kind are left out. */
export function lexemesOf(
  tokens: readonly Token[],
  ghosts: readonly Extent[],
  kindOf: (token: Token) => Lexeme["kind"] | undefined,
): Lexeme[] {
  let next = 0;
  return tokens.flatMap((token) => {
    const { start, end } = token;
    while (next < ghosts.length && ghosts[next].end <= start) next++;
    const kind = kindOf(token);
    return kind ? { start, end, kind, ghost: next < ghosts.length && ghosts[next].start <= start } : [];
  });
}

/** What a run of comments says. */
export function prose(comments: string): string {
  const lines = [...comments.matchAll(new RegExp(`${COMMENT}|--.*`, "g"))].flatMap(([comment]) => {
    if (!comment.startsWith("/*")) return comment.replace(/^(\/+|-+) ?/, "");
    const inner = comment.slice(0, comment.endsWith("*/") ? -2 : undefined).replace(/^\/\*+/, "");
    return inner.split(/\r\n?|\n/).map((line) => line.replace(/^\s*(\*+ ?)?/, ""));
  });
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
