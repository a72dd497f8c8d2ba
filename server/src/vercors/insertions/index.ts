// Where the insertions of a repair go in PVL text.
import type { Expr } from "../../core/expressions";
import type { Statement } from "../../core/program";
import type { BlockClause, ClauseKeyword, Repair } from "../../results/repair";
import type { Span } from "../../core/span";
import type { Draft, Entity, Writing } from "../../frontend/editing";
import { Page } from "../../frontend/insertions/page";
import { keyOf, StatementLayout } from "../../frontend/insertions/statements";
import { addition, type Clause, type Measure, measureSite, type Site, writeRepair } from "../../frontend/insertions/writer";
import { type Concrete, pathTo, treeCopier } from "../../frontend/parsing/concrete";
import type { Grammar } from "../../frontend/parsing/grammar";
import { mustFollow, returnAt, unfold, writeAfterValue, writeBefore } from "./returns";
import { LOOPS, placeOfReturn, ROUTINES, statementPlaces } from "./statements";
import { PvlWording } from "./wording";

/** An expression that is all of one of these needs no parentheses when an `\unfolding` goes before it. */
const DELIMITED = [
  "definition",
  "clause",
  "return",
  "command",
  "declarator",
  "assignment",
  "parenthesized",
  "if",
  "while",
  "old",
];

/** The clauses that a new one follows: those that may give it the names and the permissions that it reads. */
export const EARLIER: Readonly<Record<ClauseKeyword, readonly string[]>> = {
  requires: ["given", "requires", "context", "context_everywhere", "invariant"],
  ensures: ["given", "yields", "requires", "context", "context_everywhere", "invariant", "ensures"],
  invariant: ["loop_invariant"],
};

export function writePvl(
  grammar: Grammar,
  { file, text }: Draft,
  repair: Repair,
  entities: readonly Entity[],
): Writing | undefined {
  if (repair.insertions.some((each) => (each.kind === "unfolding" ? each.around : each.owner).file !== file)) return undefined;
  const { tree } = grammar.parse(text);
  const root = treeCopier(grammar.language, [])(tree);
  tree.delete();
  const page = new Page(text);
  const layout = new StatementLayout(page);
  const wordingAt = (place: Span) => new PvlWording(page.code, entities, place);

  return writeRepair(repair, {
    statements({ owner, part, before, after, statements }) {
      // The node of a simple statement ends before its semicolon, so only the start is looked for.
      const next = before && pathTo(root, { start: before.start, end: before.start + 1 });
      const wording = wordingAt(owner);
      const own = after && placeOfReturn(pathTo(root, after));
      return (own ? [own] : statementPlaces(page, pathTo(root, owner), part, next)).map((place): Site<Statement> => {
        const exit = returnAt(place);
        return exit && (own || !next?.includes(exit)) && mustFollow(page, exit, statements, wording)
          ? { key: `then ${exit.start}`, write: (block) => writeAfterValue(layout, exit, block, wording) }
          : { key: keyOf(place), write: (block) => writeBefore(page, layout, place, block, wording) };
      });
    },
    clause: (clause) => clauseSites(page, pathTo(root, clause.owner), wordingAt(clause.owner), clause),
    contract: ({ owner }) => contractSites(page, pathTo(root, owner), wordingAt(owner)),
    measure: (measure) => measureSites(page, pathTo(root, measure.owner), wordingAt(measure.owner), measure),
    unfolding({ around }) {
      const { start, end } = around;
      const path = pathTo(root, around);
      const index = path.findIndex((each) => each.start === start && each.end === end);
      if (index <= 0) return [];
      const write = (all: readonly Expr[]) => unfold(around, all, wordingAt(around), !DELIMITED.includes(path[index - 1].type));
      // The outermost first, but inside those that undo a fold.
      return [{ key: `${start} ${end}`, order: text.length - end + 1, write }];
    },
  });
}

/** The contract of threads or of a barrier stands between its head and its block. */
function contractSites(page: Page, path: readonly Concrete[], wording: PvlWording): Site<BlockClause>[] {
  const last = path.findLast(({ type }) => ["par", "threads", "barrier"].includes(type));
  const owner = last?.type === "par" ? last.children[0] : last;
  const block = owner?.children.at(-1);
  if (!owner || block?.type !== "block") return [];
  const headEnd = page.code.slice(0, block.start).trimEnd().length;
  const margin = page.margin(owner.start);
  const write = (added: readonly BlockClause[]) => {
    const phrases = added.map(({ keyword, assertion }) => `${keyword} ${wording.expression(assertion)}`);
    const text = page.below(
      headEnd,
      margin + page.step,
      phrases.map((phrase) => `${phrase};`),
    );
    const lineEnd = page.lineEndAfter(headEnd);
    if (lineEnd !== undefined) return { additions: [addition(lineEnd, text)], phrases };
    // The brace moves down, and the space before it becomes a part of its margin.
    const indent = margin.slice(block.start - headEnd);
    return { additions: [addition(headEnd, text + page.below(headEnd, indent, [""]))], phrases };
  };
  return [{ key: `${owner.start}`, write }];
}

function measureSites(page: Page, path: readonly Concrete[], wording: PvlWording, added: Measure): Site<Measure>[] {
  const owner = path.findLast(({ type }) => [...LOOPS, ...ROUTINES, "function"].includes(type));
  if (!owner) return [];
  const last = owner.children.find(({ type }) => type === "contract")?.children.at(-1);
  const tuple = added.measure.map((each) => wording.expression(each)).join(", ");
  return [
    measureSite(added, tuple, (clause) => [last ? page.after(last, [`${clause};`]) : page.before(owner.start, [`${clause};`])]),
  ];
}

/** A contract stands above its member or loop. */
function clauseSites(page: Page, path: readonly Concrete[], wording: PvlWording, { keyword, before }: Clause): Site<Clause>[] {
  const owner = path.findLast(({ type }) => (keyword === "invariant" ? LOOPS : ROUTINES).includes(type));
  if (!owner) return [];
  const clauses = owner.children.find(({ type }) => type === "contract")?.children ?? [];
  const named = before ? clauses.findIndex(({ start, end }) => start <= before.start && before.start < end) : -1;
  // A clause that is not in the text is one that the front end has put first.
  const earlier = before ? ["given"] : EARLIER[keyword];
  const index = named >= 0 ? named : clauses.findLastIndex(({ word }) => earlier.includes(word)) + 1;
  const write = (added: readonly Clause[]) => {
    const phrases = added.map(
      ({ assertion }) => `${keyword === "invariant" ? "loop_invariant" : keyword} ${wording.expression(assertion)}`,
    );
    const lines = phrases.map((phrase) => `${phrase};`);
    return { additions: [index === 0 ? page.before(owner.start, lines) : page.after(clauses[index - 1], lines)], phrases };
  };
  return [{ key: `${owner.start} ${index} ${keyword}`, order: keyword === "requires" ? 0 : 1, write }];
}
