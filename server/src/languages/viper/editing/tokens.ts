// Cuts any text into Viper's tokens.
import type { Extent } from "../../editing";
import { ANNOTATION, COMMENT } from "../syntax/pieces";
import { RESERVED } from "./vocabulary";

export interface Token extends Extent {
  /** A `path` is a string, or a library path in angle brackets. */
  readonly kind: "name" | "keyword" | "number" | "path" | "symbol";
  readonly text: string;
  /** The comments on the lines right above it, if it is the first of its line. */
  readonly above?: Extent;
}

export interface Tokens {
  readonly tokens: readonly Token[];
  /** Comments and annotations. */
  readonly trivia: readonly Extent[];
  /** Comments that follow each other line by line count as one. */
  readonly paragraphs: readonly Extent[];
}

export const NAME = String.raw`[A-Za-z$_][\w$']*`;
const PATH = String.raw`"[^"\r\n]*"?|<(?<=\bimport\s*<)[^<>\r\n]*>?`;
const SYMBOL = String.raw`<==>|==>|--\*|[:=!<>]=|::|\.\.|&&|\|\||\+\+|\S`;
const TOKEN = `(${COMMENT}|${ANNOTATION})|(${NAME})|(\\d+)|(${PATH})|${SYMBOL}`;

export function tokenize(text: string): Tokens {
  const tokens: Token[] = [];
  const trivia: Extent[] = [];
  const paragraphs: { start: number; end: number }[] = [];
  /** The paragraph that nothing but annotations has followed so far. */
  let open: { start: number; end: number } | undefined;
  let previous = 0;
  for (const match of text.matchAll(new RegExp(TOKEN, "g"))) {
    const { 0: found, 1: skipped, 2: word, 3: number, 4: path, index: start } = match;
    const end = start + found.length;
    const breaks = open || skipped ? text.slice(previous, start).split(/\r\n?|\n/).length - 1 : 0;
    if (breaks > 1) open = undefined;
    if (!skipped) {
      const kind = word ? (RESERVED.has(word) ? "keyword" : "name") : number ? "number" : path ? "path" : "symbol";
      tokens.push({ kind, text: found, start, end, above: open });
      open = undefined;
    } else {
      trivia.push({ start, end });
      const isComment = found[0] === "/";
      if (isComment && open?.end === previous) open.end = end;
      else if (isComment && (breaks > 0 || previous === 0)) paragraphs.push((open = { start, end }));
    }
    previous = end;
  }
  return { tokens, trivia, paragraphs };
}

/** What a run of comments says. */
export function prose(comments: string): string {
  const lines = [...comments.matchAll(new RegExp(COMMENT, "g"))].flatMap(([comment]) => {
    if (comment.startsWith("//")) return comment.replace(/^\/+ ?/, "");
    const inner = comment.slice(0, comment.endsWith("*/") ? -2 : undefined).replace(/^\/\*+/, "");
    return inner.split(/\r\n?|\n/).map((line) => line.replace(/^\s*(\*+ ?)?/, ""));
  });
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
