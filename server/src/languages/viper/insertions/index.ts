// Writes a repair into Viper text. It only ever adds to it.
import { remember } from "../../../core/maps";
import type { Member, Statement } from "../../../core/program";
import type { Insertion, Repair } from "../../../results/repair";
import { outermost, type Span } from "../../../core/span";
import type { Draft, Writing } from "../../../frontend/editing";
import { type Concrete, treeCopier } from "../../../frontend/parsing/concrete";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { cutIntoPieces } from "../syntax/pieces";
import { type Addition, Rank } from "../../../frontend/insertions/addition";
import { CLAUSE_ORDER, CLAUSE_OWNERS, clauseIndex, writeClauses } from "./clauses";
import { Page } from "../../../frontend/insertions/page";
import { type Slot, slotsFor, writeStatements } from "./statements";
import { Wording } from "./wording";

type Of<Kind> = Extract<Insertion, { kind: Kind }>;

export function writeRepair(grammar: Grammar, draft: Draft, { insertions }: Repair, ownWords: boolean): Writing | undefined {
  const { predicates, functions, methods } = draft.program;
  const members = [...predicates, ...functions, ...methods].filter(({ span }) => span.file === draft.file);
  const page = new Page(draft.text);
  const pieces = cutIntoPieces(draft.text);
  const writers = new Map<Member, MemberWriter>();
  const phrases: string[] = [];
  for (const insertion of insertions) {
    const place = outermost(insertion.kind === "unfolding" ? insertion.around : insertion.owner);
    const member = members.find(({ span }) => span.file === place.file && span.start <= place.start && place.end <= span.end);
    const piece = pieces.findLast(({ start }) => start <= place.start);
    if (!member || !piece) return undefined;
    const writer = remember(writers, member, () => {
      // The spaces give each node the offset that it has in the whole text.
      const { tree } = grammar.parse(" ".repeat(piece.start) + piece.text);
      const root = treeCopier(grammar.language, [])(tree);
      tree.delete();
      return new MemberWriter(page, root, new Wording(member, ownWords ? draft.sources : new Map()));
    });
    const added = writer.take(insertion, place);
    if (!added) return undefined;
    phrases.push(...added);
  }
  const additions = [...writers.values()].flatMap((writer) => writer.additions()).sort((a, b) => a.at - b.at || a.rank - b.rank);
  return { additions: additions.map(({ at, text }) => ({ start: at, end: at, text })), phrases };
}

/** Gathers the insertions of one member by their places, since those that share one are laid out together. */
class MemberWriter {
  private readonly statements = new Map<string, { readonly slot: Slot; readonly block: Statement[] }>();
  private readonly clauses = new Map<string, { readonly owner: Concrete; readonly index: number; readonly lines: string[] }>();
  private readonly unfoldings = new Map<Concrete, { readonly enclosed: boolean; readonly heads: string[] }>();

  constructor(
    private readonly page: Page,
    private readonly root: Concrete,
    private readonly wording: Wording,
  ) {}

  /** Returns what it adds, or nothing if the text has no place for it. */
  take(insertion: Insertion, place: Span): string[] | undefined {
    const path = [this.root];
    for (;;) {
      const inner = path[path.length - 1].children.find(({ start, end }) => start <= place.start && place.end <= end);
      if (!inner) break;
      path.push(inner);
    }
    switch (insertion.kind) {
      case "statements":
        return this.takeStatements(insertion, path, place);
      case "clause":
        return this.takeClause(insertion, path);
      case "unfolding":
        return this.takeUnfolding(insertion, path, place);
    }
  }

  additions(): Addition[] {
    const { page, wording } = this;
    const rank = (line: string) => CLAUSE_ORDER.findIndex((keyword) => line.startsWith(keyword));
    const outerFirst = [...this.unfoldings].sort(([a], [b]) => b.end - a.end);
    return [
      ...[...this.statements.values()].map(({ slot, block }) => writeStatements(page, wording, slot, block)),
      ...[...this.clauses.values()]
        .sort((a, b) => a.index - b.index)
        .flatMap(({ owner, index, lines }) =>
          writeClauses(
            page,
            owner,
            index,
            lines.toSorted((a, b) => rank(a) - rank(b)),
          ),
        ),
      ...outerFirst.flatMap(([{ start, end }, { enclosed, heads }]): Addition[] => [
        { at: start, text: `${enclosed ? "(" : ""}${heads.join(" in ")} in `, rank: Rank.opening },
        ...(enclosed ? [{ at: end, text: ")", rank: Rank.closing }] : []),
      ]),
    ];
  }

  private takeStatements({ part, before, statements }: Of<"statements">, path: Concrete[], owner: Span): string[] | undefined {
    const slots = slotsFor(path, owner, part, before && outermost(before));
    if (slots.length === 0) return undefined;
    for (const slot of statements.length > 0 ? slots : [])
      remember(this.statements, `${slot.kind} ${slot.node.start}`, () => ({ slot, block: [] })).block.push(...statements);
    return this.wording
      .heads(statements)
      .map(({ statement, head }) => (statement.kind === "if" ? this.wording.oneLine([statement]) : head));
  }

  private takeClause({ keyword, before, assertion }: Of<"clause">, path: Concrete[]): string[] | undefined {
    const owner = path.findLast(({ type }) => CLAUSE_OWNERS.includes(type));
    const index = owner && clauseIndex(owner, keyword, before && outermost(before));
    if (!owner || index === undefined) return undefined;
    const line = `${keyword} ${this.wording.assertion(assertion)}`;
    remember(this.clauses, `${owner.start} ${index}`, () => ({ owner, index, lines: [] })).lines.push(line);
    return [line];
  }

  private takeUnfolding({ accesses }: Of<"unfolding">, path: Concrete[], around: Span): string[] | undefined {
    const node = path[path.length - 1];
    if (node.start !== around.start || node.end !== around.end) return undefined;
    const heads = accesses.map((access) => `unfolding ${this.wording.access(access)}`);
    if (heads.length > 0) remember(this.unfoldings, node, () => ({ enclosed: isFollowed(path), heads: [] })).heads.push(...heads);
    return heads;
  }
}

/** An `unfolding` reaches as far as it can, so it needs parentheses if an operator follows the last node of the path. */
function isFollowed(path: readonly Concrete[]): boolean {
  const { end } = path[path.length - 1];
  const parent = path.findLast((each) => each.end > end);
  return (
    parent !== undefined && ["binary", "conditional", "member", "index"].includes(parent.type) && parent.children[0].end === end
  );
}
