// Cuts a file at its top-level keywords. Each piece is parsed alone, so that a syntax error stays within one declaration.
import type { Piece } from "../../../frontend/parsing/pieces";
import { COMMENT, withoutComments } from "../../../frontend/tokens";

const STRING = String.raw`"[^"\r\n]*"`;
export const ANNOTATION = String.raw`@[\w$'.]+\s*\((?:${STRING}|[^"(){}])*\)`;
const GAP = String.raw`(?:\s|//[^\r\n]*[\r\n]|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)*`;
const KEYWORD = String.raw`import${GAP}<[^<>\r\n]*>|(?:import|define|field|function|predicate|method|adt|domain(?!${GAP}\())(?![\w$'])`;
const LANDMARK = `${COMMENT}|${STRING}|${ANNOTATION}|[{}]|(?<![\\w$'])(?:${KEYWORD})`;

export function cutIntoPieces(text: string): Piece[] {
  const starts = [0];
  let keyword = "";
  let depth = 0;
  let end = text.length;
  /** Nested keywords in the first column: they start declarations after all if a closing brace turns out to be missing. */
  let suspects: number[] = [];
  /** The latest run of annotations, which belongs to a keyword that follows at once. */
  let annotations = { start: 0, end: -1 };
  const continuesRun = (offset: number) => annotations.end >= 0 && text.slice(annotations.end, offset).trim() === "";
  const finishPiece = () => {
    if (depth > 0) for (const suspect of suspects) starts.push(suspect);
    suspects = [];
    depth = 0;
  };

  for (const { 0: found, index } of text.matchAll(new RegExp(LANDMARK, "g"))) {
    // The parser would search for the end of the comment again at every `/*` inside it.
    if (found.startsWith("/*") && !found.slice(2).endsWith("*/")) end = index + 2;
    const adjacent = continuesRun(index);
    const start = adjacent ? annotations.start : index;
    const extendsRun = found[0] === "@" || (found[0] === "/" && adjacent);
    annotations = { start, end: extendsRun ? index + found.length : -1 };
    if (found === "{") depth++;
    else if (found === "}") depth--;
    else if (!/^[a-z]/.test(found)) continue;
    else if (depth > 0 && (found === "define" || (found === "function" && keyword === "domain"))) {
      if (/[\r\n]/.test(text[start - 1])) suspects.push(start);
    } else {
      finishPiece();
      if (start > 0) starts.push(start);
      keyword = found;
    }
  }
  finishPiece();
  return starts.map((start, i) => ({ start, text: text.slice(start, starts.at(i + 1) ?? end) }));
}

export function blank(text: string): string {
  return text.replace(/[^\r\n]/g, " ");
}

/** The text with spaces in place of its comments and annotations. */
export function codeOf(text: string): string {
  return withoutComments(text, `${COMMENT}|${ANNOTATION}`);
}

/** The offset of the last outermost `{` of the code. */
export function lastOpeningBrace(code: string): number | undefined {
  let depth = 0;
  let last: number | undefined;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    if (brace === "}") depth--;
    else if (depth++ === 0) last = index;
  }
  return last;
}
