// Where new statements go, and how they are laid out there.
import type { Block } from "../../../core/program";
import type { BlockPart } from "../../../results/repair";
import type { Span } from "../../../core/span";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { childOf, childrenOf } from "../syntax/read-expressions";
import { type Addition, Rank } from "../../../frontend/insertions/addition";
import type { Page } from "../../../frontend/insertions/page";
import type { Wording } from "./wording";

/** `before` a statement of a block, at the `end` of a block, or in a block that a statement lacks. */
export type Slot =
  | { readonly kind: "before"; readonly node: Concrete; readonly block: Concrete }
  | { readonly kind: "end" | "else" | "script"; readonly node: Concrete };

/** None if there is no such place. The end of an `else` that starts with `elseif` is the end of each of its branches. */
export function slotsFor(path: readonly Concrete[], owner: Span, part: BlockPart, before: Span | undefined): Slot[] {
  // An `elseif` is known by the stretch from its condition to the end of the whole statement.
  const node = path.findLast(({ type }) => OWNERS[part].includes(type));
  if (!node) return [];
  const blocks = node.type === "block" ? [node] : childrenOf(node, "block").filter(({ start }) => start >= owner.start);
  const meant = part === "otherwise" ? blocks.slice(1) : blocks.slice(0, 1);
  if (before) {
    const [block] = meant;
    const next = meant.at(0)?.children.find(({ start, end }) => start <= before.start && before.start < end);
    return next ? [{ kind: "before", node: next, block }] : [];
  }
  const ends = meant.map((block): Slot => ({ kind: "end", node: block }));
  if (part === "otherwise" && node.children.length % 2 === 0) return [...ends, { kind: "else", node }];
  return part === "script" && ends.length === 0 ? [{ kind: "script", node }] : ends;
}

const OWNERS: Readonly<Record<BlockPart, readonly string[]>> = {
  body: ["method", "while", "block"],
  then: ["if"],
  otherwise: ["if"],
  script: ["package"],
};

export function writeStatements(page: Page, wording: Wording, slot: Slot, statements: Block): Addition {
  const writer = new StatementWriter(page, wording, statements);
  switch (slot.kind) {
    case "before":
      return writer.before(slot.node, slot.block);
    case "end":
      return writer.atEnd(slot.node);
    case "else":
    case "script":
      return writer.inNewBlock(slot.node, slot.kind === "else" ? "else " : "");
  }
}

class StatementWriter {
  constructor(
    private readonly page: Page,
    private readonly wording: Wording,
    private readonly statements: Block,
  ) {}

  before(next: Concrete, block: Concrete): Addition {
    const { page } = this;
    const previousEnd = this.endOfCode(block, next.start);
    const at = page.lineAbove(previousEnd, next.start);
    if (at === undefined) {
      const annotation = block.children.find(({ start }) => start >= previousEnd) ?? next;
      return { at: annotation.start, text: `${this.wording.oneLine(this.statements)}; `, rank: Rank.statement };
    }
    const margin = next.type === "label" ? this.marginIn(block) : page.margin(next.start);
    // Without a semicolon, a parenthesis or a brace would continue the new statement.
    const lines = this.lines(block, "({".includes(page.text[next.start]));
    return { at, text: page.above(at, margin, lines), rank: Rank.statement };
  }

  atEnd(block: Concrete): Addition {
    const { page } = this;
    const brace = block.end - 1;
    const codeEnd = this.endOfCode(block, brace);
    const inside = page.text.slice(block.start + 1, brace);
    if (inside === "") return { at: brace, text: this.contents(block, page.margin(block.start)), rank: Rank.statement };
    const lastWritten = block.start + 1 + inside.trimEnd().length;
    const at = page.lineEndAfter(lastWritten);
    if (at !== undefined) return { at, text: page.below(at, this.marginIn(block), this.lines(block)), rank: Rank.statement };
    const separator = "{};".includes(page.code[codeEnd - 1]) ? " " : "; ";
    return { at: codeEnd, text: separator + this.wording.oneLine(this.statements), rank: Rank.statement };
  }

  inNewBlock(owner: Concrete, keyword: string): Addition {
    const { page } = this;
    const sibling = childOf(owner, "block");
    const margin = page.margin(owner.start);
    const addition = (text: string) => ({ at: owner.end, text, rank: Rank.block });
    if (!page.startsLine(owner.start) || (sibling && page.isOneLine(owner)))
      return addition(` ${keyword}{ ${this.wording.oneLine(this.statements)} }`);
    const opening =
      sibling && page.startsLine(sibling.start) ? page.below(owner.end, margin, [keyword.trim(), "{"]) : ` ${keyword}{`;
    return addition(`${opening}${this.contents(sibling ?? owner, margin)}}`);
  }

  /** What goes between a pair of braces at this margin. */
  private contents(model: Concrete, margin: string): string {
    const { page } = this;
    return page.below(model.end, margin + page.step, this.lines(model)) + page.below(model.end, margin, [""]);
  }

  private lines(block: Concrete, needsSemicolon = false): string[] {
    const ending = needsSemicolon || this.page.usesSemicolons(block.children) ? ";" : "";
    return this.wording.lines(this.statements, this.page.step, ending);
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
