// Writes a repair into PVL text. It only ever adds to it.
import { remember } from "../../../core/maps";
import type { Statement } from "../../../core/program";
import type { Insertion, Repair } from "../../../core/repair";
import type { Span } from "../../../core/span";
import type { Draft, Writing } from "../../editing";
import { type Concrete, treeCopier } from "../../parsing/concrete";
import type { Grammar } from "../../parsing/grammar";
import { type Addition, Rank } from "../../viper/insertions/addition";
import { Page } from "../../viper/insertions/page";
import { pvlPrinter } from "../printer";
import { clausePlace, KEYWORDS, writeClause } from "./clauses";
import { type Slot, slotsFor, writeStatements } from "./statements";
import { phraseOf } from "./wording";

type Of<Kind> = Extract<Insertion, { kind: Kind }>;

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

export function writeRepair(grammar: Grammar, { file, text }: Draft, { insertions }: Repair): Writing | undefined {
  const { tree } = grammar.parse(text);
  const writer = new RepairWriter(new Page(text), treeCopier(grammar.language, [])(tree));
  tree.delete();
  const phrases: string[] = [];
  for (const insertion of insertions) {
    const place = insertion.kind === "unfolding" ? insertion.around : insertion.owner;
    const added = place.file === file ? writer.take(insertion) : undefined;
    if (!added) return undefined;
    phrases.push(...added);
  }
  return { additions: writer.additions().map(({ at, text: added }) => ({ start: at, end: at, text: added })), phrases };
}

class RepairWriter {
  /** Statements that share a place are laid out together. */
  private readonly statements = new Map<string, { readonly slot: Slot; readonly block: Statement[] }>();
  private readonly preconditions: Addition[] = [];
  private readonly others: Addition[] = [];

  constructor(
    private readonly page: Page,
    private readonly root: Concrete,
  ) {}

  /** Returns what it adds, or nothing if the text has no place for it. */
  take(insertion: Insertion): string[] | undefined {
    switch (insertion.kind) {
      case "statements":
        return this.takeStatements(insertion);
      case "clause":
        return this.takeClause(insertion);
      case "unfolding":
        return this.takeUnfolding(insertion);
    }
  }

  additions(): Addition[] {
    const statements = [...this.statements.values()].flatMap(({ slot, block }) => writeStatements(this.page, slot, block));
    return [...statements, ...this.preconditions, ...this.others].sort((a, b) => a.at - b.at || a.rank - b.rank);
  }

  /** The nodes around the span, from the outside in. */
  private pathTo({ start, end }: Span): Concrete[] {
    const path: Concrete[] = [];
    for (
      let node: Concrete | undefined = this.root;
      node;
      node = node.children.find((each) => each.start <= start && end <= each.end)
    )
      path.push(node);
    return path;
  }

  private takeStatements({ owner, part, before, statements }: Of<"statements">): string[] | undefined {
    const slots = slotsFor(this.pathTo(owner), part, before && this.pathTo(before));
    if (slots.length === 0) return undefined;
    for (const slot of statements.length > 0 ? slots : [])
      remember(this.statements, `${slot.kind} ${slot.node.start}`, () => ({ slot, block: [] })).block.push(...statements);
    return statements.map(phraseOf);
  }

  private takeClause({ owner, keyword, before, assertion }: Of<"clause">): string[] | undefined {
    const place = clausePlace(this.pathTo(owner), keyword, before);
    if (!place) return undefined;
    const phrase = `${KEYWORDS[keyword]} ${pvlPrinter.expression(assertion)}`;
    (keyword === "requires" ? this.preconditions : this.others).push(writeClause(this.page, place, `${phrase};`));
    return [phrase];
  }

  private takeUnfolding({ around, accesses }: Of<"unfolding">): string[] | undefined {
    const { start, end } = around;
    const path = this.pathTo(around);
    const index = path.findIndex((each) => each.start === start && each.end === end);
    if (index < 1) return undefined;
    const heads = accesses.map((access) => `\\unfolding ${pvlPrinter.expression(access)}`);
    if (heads.length === 0) return heads;
    const isBare = DELIMITED.includes(path[index - 1].type);
    this.others.push({ at: start, text: `${isBare ? "" : "("}${heads.join(" \\in ")} \\in `, rank: Rank.opening });
    if (!isBare) this.others.push({ at: end, text: ")", rank: Rank.closing });
    return heads;
  }
}
