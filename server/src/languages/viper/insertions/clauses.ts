// Where new clauses go, and how they are laid out there.
import { outermost } from "../../../core/span";
import type { Page } from "../../../frontend/insertions/page";
import {
  type Addition,
  addition,
  type Clause,
  type Measure,
  measurePhrase,
  measureSite,
  type Site,
} from "../../../frontend/insertions/writer";
import type { Concrete } from "../../../frontend/parsing/concrete";
import type { ViperWording } from "./wording";

/** The order in which clauses are usually written. */
const CLAUSE_ORDER = ["requires", "ensures", "invariant", "decreases"];

const CLAUSE_OWNERS = ["method", "function", "while", "label"];

/** Serves one repair. A new measure is laid out together with the new clauses right before it. */
export class ClauseLayout {
  private readonly measures = new Map<string, string>();
  private readonly withClauses = new Set<string>();

  constructor(private readonly page: Page) {}

  clauseSites(path: readonly Concrete[], wording: ViperWording, clause: Clause): Site<Clause>[] {
    const owner = path.findLast(({ type }) => CLAUSE_OWNERS.includes(type));
    if (!owner) return [];
    const clauses = clausesOf(owner);
    const before = clause.before && outermost(clause.before).start;
    const after = (type: string) => clauses.findLastIndex((each) => each.type === type) + 1;
    const index =
      before === undefined
        ? after(clause.keyword) || after("requires")
        : clauses.findIndex(({ start, end }) => start <= before && before < end);
    const key = `${owner.start} ${index}`;
    this.withClauses.add(key);
    const phraseOf = ({ keyword, assertion }: Clause) => `${keyword} ${wording.assertion(assertion)}`;
    const write = (added: readonly Clause[]) => {
      const sorted = added.toSorted((a, b) => CLAUSE_ORDER.indexOf(a.keyword) - CLAUSE_ORDER.indexOf(b.keyword));
      const lines = [...sorted.map(phraseOf), this.measures.get(key) ?? []].flat();
      return { additions: layOut(this.page, owner, clauses, index, sorted[0].keyword, lines), phrases: added.map(phraseOf) };
    };
    return index < 0 ? [] : [{ key, order: index, write }];
  }

  measureSites(path: readonly Concrete[], wording: ViperWording, added: Measure): Site<Measure>[] {
    const owner = path.findLast(({ type }) => CLAUSE_OWNERS.includes(type));
    if (!owner || added.owner.use || added.bare?.use) return [];
    const clauses = clausesOf(owner);
    const key = `${owner.start} ${clauses.length}`;
    const tuple = added.measure.map((each) => wording.expression(each)).join(", ");
    if (!added.bare) this.measures.set(key, measurePhrase(tuple));
    const place = (clause: string) =>
      this.withClauses.has(key) ? [] : layOut(this.page, owner, clauses, clauses.length, "decreases", [clause]);
    return [measureSite(added, tuple, place)];
  }
}

function clausesOf(owner: Concrete): Concrete[] {
  const contract = owner.children.find(({ type }) => type === "contract") ?? owner;
  return contract.children.filter(({ type }) => CLAUSE_ORDER.includes(type));
}

/** `index` of the owner's clauses come before the new ones, of which the first has the keyword. */
function layOut(
  page: Page,
  owner: Concrete,
  clauses: readonly Concrete[],
  index: number,
  keyword: string,
  added: readonly string[],
): Addition[] {
  const lines = page.usesSemicolons(clauses) ? added.map((line) => `${line};`) : added;
  const previousEnd = index > 0 ? page.pastSemicolon(clauses[index - 1].end) : headerEnd(page, owner);
  const model = [...clauses.slice(index), ...clauses].find(({ start }) => page.startsLine(start));
  const margin = model ? page.margin(model.start) : page.margin(owner.start) + page.step;

  // It joins the clauses of its own kind, where a comment or an empty line parts them from others.
  const next = clauses.at(index);
  const above = next?.type === keyword ? page.lineAbove(previousEnd, next.start) : undefined;
  if (above !== undefined) return [addition(above, page.above(above, margin, lines))];
  const lineEnd = page.lineEndAfter(previousEnd);
  if (lineEnd !== undefined) return [addition(lineEnd, page.below(lineEnd, margin, lines))];
  if (next && !model) return [addition(next.start, `${lines.join(" ")} `)];

  // What follows on the line moves down. Nothing is removed, so the space before it becomes one of the new text.
  const text = page.below(previousEnd, margin, lines) + page.below(previousEnd, next ? margin : page.margin(owner.start), [""]);
  const space = text.search(/(?<=\w) | (?=\w)/);
  if (page.text[previousEnd] !== " " || space < 0) return [addition(previousEnd, text)];
  return [addition(previousEnd, text.slice(0, space)), addition(previousEnd + 1, text.slice(space + 1))];
}

function headerEnd(page: Page, owner: Concrete): number {
  const parts = owner.children.filter(({ type }) => ![...CLAUSE_ORDER, "contract", "block", "body"].includes(type));
  const { end } = parts[parts.length - 1];
  return owner.type === "while" ? page.nextCode(end) + 1 : end;
}
