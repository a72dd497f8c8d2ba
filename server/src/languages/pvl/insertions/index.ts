// Writes a repair into PVL text. It only ever adds to it.
import { remember } from "../../../core/maps";
import type { Insertion, Repair } from "../../../core/repair";
import type { Span } from "../../../core/span";
import type { Draft, Writing } from "../../editing";
import { type Concrete, treeCopier } from "../../parsing/concrete";
import type { Grammar } from "../../parsing/grammar";
import { type Addition, Rank } from "../../viper/insertions/addition";
import { Page } from "../../viper/insertions/page";
import { scanFile } from "../editing/scan-declarations";
import { clausePlace, KEYWORDS, writeClause } from "./clauses";
import { bracesFor, type Slot, slotsFor, writeStatements } from "./statements";
import { Wording } from "./wording";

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
  const page = new Page(text);
  const { entities } = scanFile(file, text);
  const writer = new RepairWriter(page, treeCopier(grammar.language, [])(tree));
  tree.delete();
  const phrases: string[] = [];
  for (const insertion of insertions) {
    const place = insertion.kind === "unfolding" ? insertion.around : insertion.owner;
    const added = place.file === file ? writer.take(insertion, new Wording(page.code, entities, place)) : undefined;
    if (!added) return undefined;
    phrases.push(...added);
  }
  return { additions: writer.additions().map(({ at, text: added }) => ({ start: at, end: at, text: added })), phrases };
}

class RepairWriter {
  /** Statements that share a place are laid out together. */
  private readonly statements = new Map<string, { readonly slot: Slot; readonly lines: string[] }>();
  private readonly preconditions: Addition[] = [];
  private readonly others: Addition[] = [];

  constructor(
    private readonly page: Page,
    private readonly root: Concrete,
  ) {}

  /** Returns what it adds, or nothing if the text has no place for it. */
  take(insertion: Insertion, wording: Wording): string[] | undefined {
    switch (insertion.kind) {
      case "statements":
        return this.takeStatements(insertion, wording);
      case "clause":
        return this.takeClause(insertion, wording);
      case "unfolding":
        return this.takeUnfolding(insertion, wording);
    }
  }

  additions(): Addition[] {
    const statements = [...this.statements.values()].flatMap(({ slot, lines }) => writeStatements(this.page, slot, lines));
    const braces = bracesFor([...this.statements.values()].map(({ slot }) => slot));
    return [...statements, ...braces, ...this.preconditions, ...this.others].sort((a, b) => a.at - b.at || a.rank - b.rank);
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

  private takeStatements({ owner, part, before, statements }: Of<"statements">, wording: Wording): string[] | undefined {
    // The node of a simple statement ends before its semicolon, so only the start is looked for.
    const slots = slotsFor(this.pathTo(owner), part, before && this.pathTo({ ...before, end: before.start + 1 }));
    if (slots.length === 0) return undefined;
    const lines = wording.lines(statements, this.page.step);
    for (const slot of statements.length > 0 ? slots : [])
      remember(this.statements, `${slot.kind} ${slot.node.start}`, () => ({ slot, lines: [] })).lines.push(...lines);
    return statements.map((each) => wording.phrase(each));
  }

  private takeClause({ owner, keyword, before, assertion }: Of<"clause">, wording: Wording): string[] | undefined {
    const place = clausePlace(this.pathTo(owner), keyword, before);
    if (!place) return undefined;
    const phrase = `${KEYWORDS[keyword]} ${wording.expression(assertion)}`;
    (keyword === "requires" ? this.preconditions : this.others).push(writeClause(this.page, place, `${phrase};`));
    return [phrase];
  }

  private takeUnfolding({ around, accesses }: Of<"unfolding">, wording: Wording): string[] | undefined {
    const { start, end } = around;
    const path = this.pathTo(around);
    const index = path.findIndex((each) => each.start === start && each.end === end);
    if (index < 1) return undefined;
    const heads = accesses.map((access) => `\\unfolding ${wording.expression(access)}`);
    if (heads.length === 0) return heads;
    const isBare = DELIMITED.includes(path[index - 1].type);
    this.others.push({ at: start, text: `${isBare ? "" : "("}${heads.join(" \\in ")} \\in `, rank: Rank.opening });
    if (!isBare) this.others.push({ at: end, text: ")", rank: Rank.closing });
    return heads;
  }
}
