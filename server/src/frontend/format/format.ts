// Formats a program. It sets the space within and before lines, and neither joins nor breaks any.
import { applyReplacements, type FormatOptions, type Formatting, type Replacement } from "../editing";
import type { Grammar } from "../parsing/grammar";
import { indentLines, type Line } from "./indentation";
import { type Leaf, leavesOf, type Style } from "./leaves";

const BREAKS = /\r\n?|\n/g;
const MAX_TAB_SIZE = 16;
/** Deeper code gains nothing from more, and the text would grow with the square of its depth. */
const MAX_INDENT = 400;

export function format(grammar: Grammar, style: Style, text: string, options: FormatOptions): Formatting {
  const leaves = leavesOf(grammar, style, text);
  if (!leaves) return { refusal: "syntax" };
  const tabSize = Math.min(Math.max(Math.floor(options.tabSize) || 1, 1), MAX_TAB_SIZE);
  const replacements = layOut(style, text, leaves, { ...options, tabSize });
  if (replacements.length === 0) return { replacements };
  const after = leavesOf(grammar, style, applyReplacements(text, replacements));
  const isSame = after?.length === leaves.length && after.every((each, i) => essence(each) === essence(leaves[i]));
  return isSame ? { replacements } : { refusal: "unsafe" };
}

/** Comments are often lined up by hand, so they keep the space that is written. */
function spaceBefore(style: Style, leaves: readonly Leaf[], index: number, written: string): string {
  const [left, right] = [leaves[index - 1], leaves[index]];
  if (right.type === "comment") return written || (right.text.startsWith("/*") ? "" : " ");
  if (left.type === "comment") return written && " ";
  return style.isTight(leaves, index) ? "" : " ";
}

function essence({ type, text, shape }: Leaf): string {
  return type === "comment" ? text.replace(/^[ \t]+/gm, "").trimEnd() : `${shape} ${text}`;
}

/** The column after the text, if it starts at the given one. */
function advance(column: number, text: string, tabSize: number): number {
  if (!/[\t\r\n\uFEFF]/.test(text)) return column + text.length;
  let at = column;
  for (const character of text.replaceAll("\uFEFF", "")) {
    at = character === "\t" ? at + tabSize - (at % tabSize) : character === "\r" || character === "\n" ? 0 : at + 1;
  }
  return at;
}

function layOut(style: Style, text: string, leaves: readonly Leaf[], { tabSize, insertSpaces }: FormatOptions): Replacement[] {
  const textStart = text.startsWith("\uFEFF") ? 1 : 0;
  const gapStart = (i: number) => (i === 0 ? textStart : leaves[i - 1].end);
  const breaksIn = (gap: string) => gap.match(BREAKS)?.join("") ?? "";
  const indentation = (width: number) =>
    insertSpaces ? " ".repeat(width) : "\t".repeat(Math.floor(width / tabSize)) + " ".repeat(width % tabSize);

  const lines: { [Key in keyof Line]: Line[Key][number][] }[] = [];
  let [column, offset, isSplit] = [0, 0, false];
  const gaps = leaves.map((leaf, i) => {
    const written = text.slice(gapStart(i), leaf.start);
    const breaks = breaksIn(written);
    const startsLine = i === 0 || breaks !== "";
    const from = column;
    column = advance(column, written, tabSize);
    const space = startsLine ? "" : spaceBefore(style, leaves, i, " ".repeat(Math.max(column - from, 0)));
    if (startsLine) lines.push({ leaves: [], columns: [], offsets: [] });
    offset = startsLine ? 0 : offset + space.length;
    const line = lines[lines.length - 1];
    line.leaves.push(leaf);
    // What follows a comment of several lines does not move with the start of its line, so nothing is lined up with it.
    isSplit = !startsLine && (isSplit || breaksIn(leaves[i - 1].text) !== "");
    line.columns.push(isSplit ? NaN : column);
    line.offsets.push(offset);
    column = advance(column, leaf.text, tabSize);
    offset += leaf.text.length;
    return { space, breaks, line: startsLine ? lines.length - 1 : undefined };
  });

  const indents = indentLines(lines, tabSize).map((each) => Math.min(each, MAX_INDENT));
  const replacements: Replacement[] = [];
  const replace = (start: number, end: number, wanted: string) => {
    if (text.slice(start, end) !== wanted) replacements.push({ start, end, text: wanted });
  };
  for (const [i, { space, breaks, line }] of gaps.entries()) {
    const { start, end, type, text: written } = leaves[i];
    replace(gapStart(i), start, line === undefined ? space : breaks + indentation(indents[line]));
    if (type !== "comment") continue;
    const shift = line === undefined ? 0 : indents[line] - lines[line].columns[0];
    replace(start, end, shifted(written, shift, tabSize, indentation).trimEnd());
  }
  const ending = leaves.length > 0 ? (text.match(BREAKS)?.[0] ?? "\n") : "";
  replace(gapStart(leaves.length), text.length, breaksIn(text.slice(gapStart(leaves.length))) || ending);
  return replacements;
}

/** The further lines of a comment move with its first, if they all can. */
function shifted(comment: string, shift: number, tabSize: number, indentation: (width: number) => string): string {
  const margins = /(?<=[\r\n])[ \t]*(?=\S)/g;
  const width = (margin: string) => advance(0, margin, tabSize) + shift;
  if (shift === 0 || comment.match(margins)?.some((margin) => width(margin) < 0)) return comment;
  return comment.replace(margins, (margin) => indentation(width(margin)));
}
