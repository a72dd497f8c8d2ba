// How new statements are laid out, in a language with braces.
import type { Block } from "../../core/program";
import type { Concrete } from "../parsing/concrete";
import type { Page } from "./page";
import type { Wording } from "./wording";
import { type Addition, addition, Rank, type Written } from "./writer";

export type StatementPlace =
  | { readonly kind: "before"; readonly node: Concrete; readonly block: Concrete }
  /** At the end of a block, or at either side of a branch that has no braces. */
  | { readonly kind: "end" | "beforeBare" | "afterBare"; readonly node: Concrete }
  /** In a block that the statement lacks, such as its `else`. */
  | { readonly kind: "newBlock"; readonly node: Concrete; readonly keyword: string; readonly inline: boolean };

export const keyOf = ({ kind, node }: StatementPlace): string => `${kind} ${node.start}`;

/** Serves one repair. */
export class StatementLayout {
  private readonly braced = new Set<Concrete>();

  constructor(private readonly page: Page) {}

  write(place: StatementPlace, statements: Block, wording: Wording): Written {
    return { additions: this.additions(place, statements, wording), phrases: wording.phrases(statements) };
  }

  private additions(place: StatementPlace, statements: Block, wording: Wording): Addition[] {
    if (statements.length === 0) return [];
    const { node } = place;
    const inline = wording.oneLine(statements);
    const lines = (model: Concrete, needsSemicolon = false) =>
      wording.lines(statements, this.page.step, needsSemicolon || this.page.usesSemicolons(model.children));
    switch (place.kind) {
      case "before": {
        // Without a semicolon, a parenthesis or a brace would continue the new statement.
        const own = lines(place.block, "({".includes(this.page.text[node.start]));
        return [this.before(node, place.block, own, wording.terminates ? `${inline} ` : `${inline}; `)];
      }
      case "end":
        return [this.atEnd(node, lines(node), inline)];
      case "beforeBare":
        return [addition(node.start, `${inline} `), ...this.braces(node)];
      case "afterBare":
        return [addition(node.end, ` ${inline}`, Rank.closing), ...this.braces(node)];
      case "newBlock": {
        const sibling = node.children.find(({ type }) => type === "block");
        const text = place.inline
          ? ` ${place.keyword}{ ${inline} }`
          : this.newBlock(node, sibling, place.keyword, lines(sibling ?? node));
        return [addition(node.end, text, Rank.block)];
      }
    }
  }

  private before(next: Concrete, block: Concrete, lines: readonly string[], inline: string): Addition {
    const { page } = this;
    const previousEnd = this.endOfCode(block, next.start);
    const at = page.lineAbove(previousEnd, next.start);
    // An annotation stays with its statement.
    if (at === undefined) return addition((block.children.find(({ start }) => start >= previousEnd) ?? next).start, inline);
    return addition(at, page.above(at, next.type === "label" ? this.marginIn(block) : page.margin(next.start), lines));
  }

  private atEnd(block: Concrete, lines: readonly string[], inline: string): Addition {
    const { page } = this;
    const brace = block.end - 1;
    const inside = page.text.slice(block.start + 1, brace);
    if (inside === "") return addition(brace, this.contents(block, lines));
    const at = page.lineEndAfter(block.start + 1 + inside.trimEnd().length);
    if (at !== undefined) return addition(at, page.below(at, this.marginIn(block), lines));
    const codeEnd = this.endOfCode(block, brace);
    return addition(codeEnd, ("{};".includes(page.code[codeEnd - 1]) ? " " : "; ") + inline);
  }

  /** Its brace is on a line of its own if that of the statement's other block is. */
  private newBlock(owner: Concrete, sibling: Concrete | undefined, keyword: string, lines: readonly string[]): string {
    const { page } = this;
    const isApart = sibling && page.startsLine(sibling.start);
    const opening = isApart ? page.below(owner.end, page.margin(owner.start), [keyword.trim(), "{"]) : ` ${keyword}{`;
    return `${opening}${this.contents(owner, lines)}}`;
  }

  /** One pair, though the branch may gain statements at both sides. */
  private braces(branch: Concrete): Addition[] {
    if (this.braced.has(branch)) return [];
    this.braced.add(branch);
    return [addition(branch.start, "{ ", Rank.block), addition(branch.end, " }", Rank.brace)];
  }

  /** What goes between a pair of braces at the margin of the owner. */
  private contents({ start, end }: Concrete, lines: readonly string[]): string {
    const { page } = this;
    return page.below(end, page.margin(start) + page.step, lines) + page.below(end, page.margin(start), [""]);
  }

  /** The end of the last statement before the offset, or of the opening brace. */
  private endOfCode(block: Concrete, offset: number): number {
    const previous = block.children.findLast(({ type, end }) => end <= offset && type !== "annotation");
    return previous ? this.page.pastSemicolon(previous.end) : block.start + 1;
  }

  /** Labels often stand out to the left. */
  private marginIn(block: Concrete): string {
    const { page } = this;
    const model = block.children.findLast(({ type, start }) => type !== "label" && page.startsLine(start));
    return model ? page.margin(model.start) : page.margin(block.end - 1) + page.step;
  }
}
