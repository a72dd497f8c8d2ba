// How a text is laid out: its lines, margins and comments, and the habits of its author.
import type { Extent } from "../editing";
import { COMMENT, withoutComments } from "../tokens";
import { type Addition, addition } from "./writer";

const BREAK = /\r\n?|\n/;

export class Page {
  /** The text with spaces in place of its comments and annotations. */
  readonly code: string;
  /** One level of indentation. */
  readonly step: string;
  private readonly asides: string;

  /** `annotation` is the pattern of what the language may write before a statement, such as `@name("value")`. */
  constructor(
    readonly text: string,
    annotation?: string,
  ) {
    this.asides = annotation === undefined ? COMMENT : `${COMMENT}|${annotation}`;
    this.code = withoutComments(text, this.asides);
    this.step = usualStep(this.code);
  }

  lineStart(offset: number): number {
    let at = offset;
    while (at > 0 && !"\r\n".includes(this.text[at - 1])) at--;
    return at;
  }

  /** The line break that ends the line of the offset, or else the first one of the text. */
  lineBreak(offset: number): string {
    return (BREAK.exec(this.text.slice(offset)) ?? BREAK.exec(this.text))?.[0] ?? "\n";
  }

  /** The indentation of the line of the offset. */
  margin(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), offset))?.[0] ?? "";
  }

  /** Whether no code is before the offset on its line. */
  startsLine(offset: number): boolean {
    return this.code.slice(this.lineStart(offset), offset).trim() === "";
  }

  isOneLine({ start, end }: Extent): boolean {
    return !BREAK.test(this.text.slice(start, end));
  }

  /** Where the code that comes next starts. */
  nextCode(offset: number): number {
    return offset + this.code.slice(offset).search(/\S|$/);
  }

  /** The end of a statement or clause, with its semicolon. */
  pastSemicolon(end: number): number {
    const next = this.nextCode(end);
    return this.code[next] === ";" ? next + 1 : end;
  }

  /** Whether most of these statements or clauses end in one. Those that end in a block do not count. */
  usesSemicolons(parts: readonly Extent[]): boolean {
    const simple = parts.filter(({ end }) => this.text[end - 1] !== "}");
    return 2 * simple.filter(({ end }) => this.pastSemicolon(end) > end).length > simple.length;
  }

  /** The end of the line on which code ends at this offset, past its comments. Undefined if more code follows on it. */
  lineEndAfter(offset: number): number | undefined {
    const comments = new RegExp(String.raw`(?:[ \t]|${COMMENT})*`, "y");
    comments.lastIndex = offset;
    const end = offset + (comments.exec(this.text)?.[0].length ?? 0);
    return end === this.text.length || BREAK.test(this.text[end]) ? end : undefined;
  }

  /**
   * The start of the line above which new lines go, between two pieces of code. The comments right above the second piece
   * describe it and stay with it, unless they stand deeper, as those do that go on from the line before. Undefined if the
   * pieces share a line.
   */
  lineAbove(previousEnd: number, next: number): number | undefined {
    const from = this.lineEndAfter(previousEnd) ?? next;
    if (!this.startsLine(next) || from >= next) return undefined;
    const depth = this.margin(next).length;
    let top = next;
    for (const { 0: found, index } of [...this.text.slice(from, next).matchAll(new RegExp(this.asides, "g"))].reverse()) {
      const start = from + index;
      const breaks = this.text.slice(start + found.length, top).split(BREAK).length - 1;
      const isApart = breaks > 1 || (breaks === 1 && this.margin(start).length > depth);
      if (isApart && found.startsWith("/")) break;
      top = start;
    }
    return this.lineStart(top);
  }

  /** New lines before the code at the offset, or on its line if it does not start one. */
  before(offset: number, lines: readonly string[]): Addition {
    const gap = this.startsLine(offset) ? this.below(offset, this.margin(offset), [""]) : " ";
    return addition(offset, lines.map((line) => line + gap).join(""));
  }

  /** New lines after a piece of code and its comments, or on its line if more code follows there. */
  after({ start, end }: Extent, lines: readonly string[]): Addition {
    const at = this.lineEndAfter(end);
    return at === undefined ? addition(end, ` ${lines.join(" ")}`) : addition(at, this.below(at, this.margin(start), lines));
  }

  /** The text of lines, each after a line break and the margin. */
  below(offset: number, margin: string, lines: readonly string[]): string {
    const lineBreak = this.lineBreak(offset);
    return lines.map((line) => lineBreak + margin + line).join("");
  }

  /** The text of lines, each with the margin and then a line break. */
  above(offset: number, margin: string, lines: readonly string[]): string {
    const lineBreak = this.lineBreak(offset);
    return lines.map((line) => margin + line + lineBreak).join("");
  }
}

/** By how much most lines after an opening brace are indented. */
function usualStep(code: string): string {
  const counts = new Map<string, number>();
  const lines = code.split(BREAK).filter((line) => line.trim() !== "");
  const marginOf = (line: string) => line.slice(0, line.length - line.trimStart().length);
  for (const [i, line] of lines.slice(1).entries()) {
    const [outer, inner] = [marginOf(lines[i]), marginOf(line)];
    if (!lines[i].trimEnd().endsWith("{") || inner === outer || !inner.startsWith(outer)) continue;
    const step = inner.slice(outer.length);
    counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).at(0)?.[0] ?? "  ";
}
