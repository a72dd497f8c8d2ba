// Links from one file's section of the page into its source texts.
import { basename } from "node:path";
import { outermost, type Span } from "../../core/span";
import type { FileReport } from "../verify-file";
import { type Markup, markup } from "./markup";

const LONGEST_QUOTE = 400;

export class Places {
  /** The file itself comes first. */
  readonly files: readonly string[];

  constructor(
    readonly report: FileReport,
    readonly id: string,
  ) {
    this.files = [...new Set([report.path, ...report.sources.keys()])];
  }

  /** Counts from 0. */
  lineOf(span: Span): number {
    return this.report.lines.rangeOf(outermost(span)).start.line;
  }

  anchor(file: string, line: number): string {
    return `${this.id}-${this.files.indexOf(file)}-${line + 1}`;
  }

  link(span: Span): Markup {
    const [{ file }, line] = [outermost(span), this.lineOf(span)];
    if (!this.files.includes(file)) return markup``;
    return markup`<a href="#${this.anchor(file, line)}">${file === this.report.path ? "line " : `${basename(file)}:`}${line + 1}</a>`;
  }

  /** On one line. */
  quote({ file, start, end }: Span): Markup {
    const text = (this.report.sources.get(file) ?? "").slice(start, end).replace(/\s+/g, " ");
    return markup`<code>${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}</code>`;
  }
}

export const badge = (tone: string, text = tone): Markup => markup`<span class="badge ${tone}">${text}</span>`;
