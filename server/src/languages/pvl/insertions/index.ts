// Writes a repair into PVL text. It only ever adds to it.
import type { Expr } from "../../../core/expressions";
import { remember } from "../../../core/maps";
import type { Statement } from "../../../core/program";
import type { Insertion, Repair } from "../../../results/repair";
import type { Span } from "../../../core/span";
import type { Draft, Extent, Writing } from "../../../frontend/editing";
import { type Concrete, treeCopier } from "../../../frontend/parsing/concrete";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { type Addition, Rank } from "../../../frontend/insertions/addition";
import { Page } from "../../../frontend/insertions/page";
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
  for (const insertion of insertions) {
    const place = insertion.kind === "unfolding" ? insertion.around : insertion.owner;
    if (place.file !== file || !writer.take(insertion, new Wording(page.code, entities, place))) return undefined;
  }
  return writer.finish();
}

interface Gathered {
  readonly slot: Slot;
  readonly wording: Wording;
  readonly block: Statement[];
}

class RepairWriter {
  /** Statements that share a place are laid out together. */
  private readonly statements = new Map<string, Gathered>();
  private readonly preconditions: Addition[] = [];
  private readonly others: Addition[] = [];
  private readonly phrases: string[] = [];

  constructor(
    private readonly page: Page,
    private readonly root: Concrete,
  ) {}

  /** False if the text has no place for it. */
  take(insertion: Insertion, wording: Wording): boolean {
    switch (insertion.kind) {
      case "statements":
        return this.takeStatements(insertion, wording);
      case "clause":
        return this.takeClause(insertion, wording);
      case "unfolding":
        return this.takeUnfolding(insertion, wording);
    }
  }

  finish(): Writing {
    const gathered = [...this.statements.values()].map((each) => this.beforeReturn(each)).filter(({ block }) => block.length > 0);
    const statements = gathered.flatMap(({ slot, wording, block }) =>
      writeStatements(this.page, slot, wording.lines(block, this.page.step)),
    );
    const all = [...statements, ...bracesFor(gathered.map(({ slot }) => slot)), ...this.preconditions, ...this.others];
    return {
      additions: all.sort((a, b) => a.at - b.at || a.rank - b.rank).map(({ at, text }) => ({ start: at, end: at, text })),
      phrases: [...gathered.flatMap(({ wording, block }) => block.map((each) => wording.phrase(each))), ...this.phrases],
    };
  }

  /** No statement can follow a `return`. So what is folded at the end is folded before it, and unfolded again for its value. */
  private beforeReturn({ slot, wording, block }: Gathered): Gathered {
    const statement = slot.kind === "beforeBare" ? slot.node.children[0] : slot.node;
    const value = statement.type === "return" ? statement.children.at(0) : undefined;
    if (!value || !wording.mayReadHeap(this.page.code.slice(value.start, value.end))) return { slot, wording, block };
    const kept: Statement[] = [];
    for (const each of block) {
      const previous = kept.at(-1);
      const isUndone =
        each.kind === "fold" &&
        previous?.kind === "unfold" &&
        wording.expression(previous.access) === wording.expression(each.access);
      if (isUndone) kept.pop();
      else kept.push(each);
    }
    const folded = block.flatMap((each) => (each.kind === "fold" ? each.access : []));
    this.unfold(value, folded.reverse(), wording, true);
    return { slot, wording, block: kept };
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

  private takeStatements({ owner, part, before, statements }: Of<"statements">, wording: Wording): boolean {
    // The node of a simple statement ends before its semicolon, so only the start is looked for.
    const slots = slotsFor(this.pathTo(owner), part, before && this.pathTo({ ...before, end: before.start + 1 }));
    for (const slot of slots)
      remember(this.statements, `${slot.kind} ${slot.node.start}`, () => ({ slot, wording, block: [] })).block.push(
        ...statements,
      );
    return slots.length > 0;
  }

  private takeClause({ owner, keyword, before, assertion }: Of<"clause">, wording: Wording): boolean {
    const place = clausePlace(this.pathTo(owner), keyword, before);
    if (!place) return false;
    const phrase = `${KEYWORDS[keyword]} ${wording.expression(assertion)}`;
    (keyword === "requires" ? this.preconditions : this.others).push(writeClause(this.page, place, `${phrase};`));
    this.phrases.push(phrase);
    return true;
  }

  private takeUnfolding({ around, accesses }: Of<"unfolding">, wording: Wording): boolean {
    const { start, end } = around;
    const path = this.pathTo(around);
    const index = path.findIndex((each) => each.start === start && each.end === end);
    if (index > 0) this.unfold(around, accesses, wording, DELIMITED.includes(path[index - 1].type));
    return index > 0;
  }

  private unfold({ start, end }: Extent, accesses: readonly Expr[], wording: Wording, isBare: boolean): void {
    const heads = accesses.map((access) => `\\unfolding ${wording.expression(access)}`);
    if (heads.length === 0) return;
    this.others.push({ at: start, text: `${isBare ? "" : "("}${heads.join(" \\in ")} \\in `, rank: Rank.opening });
    if (!isBare) this.others.push({ at: end, text: ")", rank: Rank.closing });
    this.phrases.push(...heads);
  }
}
