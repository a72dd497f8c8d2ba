// Where the insertions of a repair go in Viper text.
import type { Access, PredicateInstance } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import type { Member } from "../../../core/program";
import type { BlockPart, Repair } from "../../../results/repair";
import { outermost, type Span } from "../../../core/span";
import type { Draft, Writing } from "../../../frontend/editing";
import { Page } from "../../../frontend/insertions/page";
import { keyOf, StatementLayout, type StatementPlace } from "../../../frontend/insertions/statements";
import { type Site, unfoldings, writeRepair } from "../../../frontend/insertions/writer";
import { type Concrete, pathTo, treeCopier } from "../../../frontend/parsing/concrete";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { ANNOTATION, cutIntoPieces } from "../syntax/pieces";
import { ClauseLayout } from "./clauses";
import { ViperWording } from "./wording";

const OWNERS: Readonly<Record<BlockPart, readonly string[]>> = {
  body: ["method", "while", "block"],
  then: ["if"],
  otherwise: ["if"],
  script: ["package"],
};

export function writeViper(grammar: Grammar, draft: Draft, repair: Repair, ownWords: boolean): Writing | undefined {
  const { predicates, functions, methods } = draft.program;
  const members = [...predicates, ...functions, ...methods].filter(({ span }) => span.file === draft.file);
  const page = new Page(draft.text, ANNOTATION);
  const layout = new StatementLayout(page);
  const clauses = new ClauseLayout(page);
  const pieces = cutIntoPieces(draft.text);
  const parsed = new Map<Member, { readonly root: Concrete; readonly wording: ViperWording }>();

  /** Only the members that get new text are parsed. */
  function within<Item>(span: Span, sites: (path: Concrete[], wording: ViperWording, place: Span) => Site<Item>[]): Site<Item>[] {
    const place = outermost(span);
    const member = members.find(({ span }) => span.file === place.file && span.start <= place.start && place.end <= span.end);
    const piece = pieces.findLast(({ start }) => start <= place.start);
    if (!member || !piece) return [];
    const { root, wording } = remember(parsed, member, () => {
      // The spaces give each node the offset that it has in the whole text.
      const { tree } = grammar.parse(" ".repeat(piece.start) + piece.text);
      const root = treeCopier(grammar.language, [])(tree);
      tree.delete();
      return { root, wording: new ViperWording(member, ownWords ? draft.sources : new Map()) };
    });
    return sites(pathTo(root, place), wording, place);
  }

  return writeRepair(repair, {
    statements: ({ owner, part, before }) =>
      within(owner, (path, wording, span) =>
        statementPlaces(page, path, span, part, before && outermost(before)).map((place) => ({
          key: keyOf(place),
          write: (block) => layout.write(place, block, wording),
        })),
      ),
    clause: (clause) => within(clause.owner, (path, wording) => clauses.clauseSites(path, wording, clause)),
    measure: (measure) => within(measure.owner, (path, wording) => clauses.measureSites(path, wording, measure)),
    unfolding: ({ around }) =>
      within(around, (path, wording, { start, end }) => {
        const node = path[path.length - 1];
        if (node.start !== start || node.end !== end) return [];
        const head = (access: Access<PredicateInstance>) => `unfolding ${wording.access(access)}`;
        return [{ key: `${start} ${end}`, order: -end, write: (all) => unfoldings(node, all.map(head), "in", isFollowed(path)) }];
      }),
  });
}

/** The end of an `else` that starts with `elseif` is the end of each of its branches. */
function statementPlaces(page: Page, path: readonly Concrete[], owner: Span, part: BlockPart, before?: Span): StatementPlace[] {
  // An `elseif` is known by the stretch from its condition to the end of the whole statement.
  const node = path.findLast(({ type }) => OWNERS[part].includes(type));
  if (!node) return [];
  const blocks =
    node.type === "block" ? [node] : node.children.filter(({ type, start }) => type === "block" && start >= owner.start);
  const meant = part === "otherwise" ? blocks.slice(1) : blocks.slice(0, 1);
  if (before) {
    const next = meant.at(0)?.children.find(({ start, end }) => start <= before.start && before.start < end);
    return next ? [{ kind: "before", node: next, block: meant[0] }] : [];
  }
  const ends = meant.map((block): StatementPlace => ({ kind: "end", node: block }));
  const inline = !page.startsLine(node.start) || (part === "otherwise" && page.isOneLine(node));
  if (part === "otherwise" && node.children.length % 2 === 0)
    return [...ends, { kind: "newBlock", node, keyword: "else ", inline }];
  return part === "script" && ends.length === 0 ? [{ kind: "newBlock", node, keyword: "", inline }] : ends;
}

/** An `unfolding` reaches as far as it can, so it needs parentheses if an operator follows the last node of the path. */
function isFollowed(path: readonly Concrete[]): boolean {
  const { end } = path[path.length - 1];
  const parent = path.findLast((each) => each.end > end);
  return (
    parent !== undefined && ["binary", "conditional", "member", "index"].includes(parent.type) && parent.children[0].end === end
  );
}
