// Where new clauses go, and how they are laid out there.
import type { ClauseKeyword } from "../../../results/repair";
import type { Span } from "../../../core/span";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { childOf } from "../syntax/read-expressions";
import { type Addition, Rank } from "../../../frontend/insertions/addition";
import type { Page } from "../../../frontend/insertions/page";

/** The order in which clauses are usually written. */
export const CLAUSE_ORDER = ["requires", "ensures", "invariant", "decreases"];

export const CLAUSE_OWNERS = ["method", "function", "while", "label"];

function clausesOf(owner: Concrete): Concrete[] {
  return (childOf(owner, "contract") ?? owner).children.filter(({ type }) => CLAUSE_ORDER.includes(type));
}

/** How many of the owner's clauses come before the new one. Undefined if none is at `before`. */
export function clauseIndex(owner: Concrete, keyword: ClauseKeyword, before: Span | undefined): number | undefined {
  const clauses = clausesOf(owner);
  if (before) {
    const index = clauses.findIndex(({ start, end }) => start <= before.start && before.start < end);
    return index < 0 ? undefined : index;
  }
  const after = (type: string) => clauses.findLastIndex((each) => each.type === type) + 1;
  return after(keyword) || after("requires");
}

export function writeClauses(page: Page, owner: Concrete, index: number, added: readonly string[]): Addition[] {
  const clauses = clausesOf(owner);
  const lines = page.usesSemicolons(clauses) ? added.map((line) => `${line};`) : added;
  const previousEnd = index > 0 ? page.pastSemicolon(clauses[index - 1].end) : headerEnd(page, owner);
  const model = [...clauses.slice(index), ...clauses].find(({ start }) => page.startsLine(start));
  const margin = model ? page.margin(model.start) : page.margin(owner.start) + page.step;
  const addition = (at: number, text: string) => ({ at, text, rank: Rank.statement });

  // It joins the clauses of its own kind, where a comment or an empty line parts them from others.
  const next = clauses.at(index);
  const above = next && lines[0].startsWith(next.type) ? page.lineAbove(previousEnd, next.start) : undefined;
  if (above !== undefined) return [addition(above, page.above(above, margin, lines))];
  const lineEnd = page.lineEndAfter(previousEnd);
  if (lineEnd !== undefined) return [addition(lineEnd, page.below(lineEnd, margin, lines))];
  if (next && !model) return [addition(next.start, `${lines.join(" ")} `)];

  // What follows on the line moves down. Nothing is removed, so the space before it becomes one of the new text.
  const text = page.below(previousEnd, margin, lines) + page.below(previousEnd, next ? margin : page.margin(owner.start), [""]);
  if (page.text[previousEnd] !== " ") return [addition(previousEnd, text)];
  const space = text.search(/(?<=\w) /);
  return [addition(previousEnd, text.slice(0, space)), addition(previousEnd + 1, text.slice(space + 1))];
}

function headerEnd(page: Page, owner: Concrete): number {
  const parts = owner.children.filter(({ type }) => ![...CLAUSE_ORDER, "contract", "block", "body"].includes(type));
  const { end } = parts[parts.length - 1];
  return owner.type === "while" ? page.nextCode(end) + 1 : end;
}
