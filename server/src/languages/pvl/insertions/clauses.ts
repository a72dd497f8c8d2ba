// Where new clauses go, and how they are laid out there. A contract stands above its member or loop.
import type { ClauseKeyword } from "../../../results/repair";
import type { Span } from "../../../core/span";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { type Addition, Rank } from "../../../frontend/insertions/addition";
import type { Page } from "../../../frontend/insertions/page";
import { LOOPS, ROUTINES } from "./statements";

export const KEYWORDS: Readonly<Record<ClauseKeyword, string>> = {
  requires: "requires",
  ensures: "ensures",
  invariant: "loop_invariant",
};

/** The clauses that a new one follows: those that may give it the names and the permissions that it reads. */
const EARLIER: Readonly<Record<ClauseKeyword, readonly string[]>> = {
  requires: ["given", "requires", "context", "context_everywhere", "invariant"],
  ensures: ["given", "yields", "requires", "context", "context_everywhere", "invariant", "ensures"],
  invariant: ["loop_invariant"],
};

/** The new clause follows the one from `start` to `previousEnd`. With no such clause, it goes at `start`. */
export interface ClausePlace {
  readonly start: number;
  readonly previousEnd?: number;
}

export function clausePlace(
  path: readonly Concrete[],
  keyword: ClauseKeyword,
  before: Span | undefined,
): ClausePlace | undefined {
  const owner = path.findLast(({ type }) => (keyword === "invariant" ? LOOPS : ROUTINES).includes(type));
  if (!owner) return undefined;
  const clauses = owner.children.find(({ type }) => type === "contract")?.children ?? [];
  const named = before ? clauses.findIndex(({ start, end }) => start <= before.start && before.start < end) : -1;
  // A clause that is not in the text is one that the front end has put first.
  const earlier = before ? ["given"] : EARLIER[keyword];
  const index = named >= 0 ? named : clauses.findLastIndex(({ word }) => earlier.includes(word)) + 1;
  return index === 0 ? { start: owner.start } : { start: clauses[index - 1].start, previousEnd: clauses[index - 1].end };
}

export function writeClause(page: Page, { start, previousEnd }: ClausePlace, line: string): Addition {
  const addition = (at: number, text: string) => ({ at, text, rank: Rank.statement });
  const margin = page.margin(start);
  if (previousEnd === undefined)
    return addition(start, page.startsLine(start) ? line + page.below(start, margin, [""]) : `${line} `);
  const lineEnd = page.lineEndAfter(previousEnd);
  return lineEnd === undefined ? addition(previousEnd, ` ${line}`) : addition(lineEnd, page.below(lineEnd, margin, [line]));
}
