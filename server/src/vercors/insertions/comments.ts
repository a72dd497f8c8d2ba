// Editing a program whose specifications stand in its comments.
import type { Extent, Suggestions } from "../../frontend/editing";
import type { Page } from "../../frontend/insertions/page";
import { type Addition, addition } from "../../frontend/insertions/writer";
import { COMMENT } from "../../frontend/tokens";
import { isAnnotation } from "../syntax/annotations";
import { BUILT_IN, CONTRACT, GHOST_COMMANDS } from "../syntax/tokens";

const KEYWORDS = [
  ...[...CONTRACT, ...GHOST_COMMANDS, ...BUILT_IN],
  ...String.raw`signals loop_invariant lock_invariant ghost pure resource write read \result \old \forall \exists \Unfolding \index`.split(
    " ",
  ),
];

export function suggestionsAt(text: string, offset: number): Suggestions {
  const word = { start: offset - (/\\?\w*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0].length ?? 0), end: offset };
  const comments = [...text.matchAll(new RegExp(String.raw`"(?:[^"\\\r\n]|\\.)*"|${COMMENT}`, "g"))];
  const isInside = comments.some(
    ({ 0: found, index }) => isAnnotation(found) && index + 3 <= offset && offset <= index + found.replace(/\*\/$/, "").length,
  );
  return { word, entities: [], keywords: isInside ? KEYWORDS : [], snippets: [] };
}

export class CommentWriter {
  constructor(
    protected readonly page: Page,
    /** Those that are annotations. */
    private readonly comments: readonly Extent[],
  ) {}

  /** Lines of an annotation before the text at the offset, which may itself be in one. */
  before(offset: number, lines: readonly string[]): Addition {
    const { page } = this;
    const comment = this.commentAround(offset);
    const isFirst =
      comment &&
      /^\/[/*][\s@]*$/.test(page.text.slice(comment.start, offset)) &&
      page.isOneLine({ start: comment.start, end: offset });
    const at = isFirst ? comment.start : offset;
    const lead = page.text.slice(page.lineStart(at), at);
    const isInside = comment !== undefined && !isFirst;
    if (lead.trim() === "")
      return addition(at, lines.map((line) => (isInside ? line : `//@ ${line}`) + page.below(at, lead, [""])).join(""));
    const inline = lines.map((line) => line.trim()).join(" ");
    return addition(at, isInside ? `${inline} ` : `/*@ ${inline} @*/ `);
  }

  /** The text as it must stand at the offset to be part of an annotation. */
  protected marked(text: string, offset: number): string {
    return this.commentAround(offset) ? text : `/*@ ${text} @*/`;
  }

  protected commentAround(offset: number): Extent | undefined {
    return this.comments.find(({ start, end }) => start < offset && offset < end);
  }
}
