// Writes a repair into a text, to which it only ever adds. A language says at which sites each insertion goes.
import type { Access, PredicateInstance } from "../../core/expressions";
import { remember } from "../../core/maps";
import type { Statement } from "../../core/program";
import type { BlockClause, Insertion, Repair } from "../../results/repair";
import type { Extent, Writing } from "../editing";

/** The order of additions that meet at one offset. */
export const Rank = { closing: 0, brace: 1, block: 2, statement: 3, opening: 4 } as const;

export interface Addition {
  readonly at: number;
  readonly text: string;
  readonly rank: (typeof Rank)[keyof typeof Rank];
}

export const addition = (at: number, text: string, rank: Addition["rank"] = Rank.statement): Addition => ({ at, text, rank });

export interface Written {
  readonly additions: readonly Addition[];
  /** What is added, as the title of a fix names it. */
  readonly phrases: readonly string[];
}

type Of<Kind> = Extract<Insertion, { kind: Kind }>;
export type Clause = Of<"clause">;
export type Measure = Of<"measure">;

/** A place in the text. What goes to sites with one key is laid out together. */
export interface Site<Item> {
  readonly key: string;
  /** Of two additions with one offset and rank, that of the site with the lower order comes first. */
  readonly order?: number;
  readonly write: (items: readonly Item[]) => Written;
}

/** A kind that is absent, or an empty list, means that the text has no place for the insertion. */
export interface Sites {
  readonly statements?: (insertion: Of<"statements">) => readonly Site<Statement>[];
  readonly clause: (insertion: Clause) => readonly Site<Clause>[];
  readonly contract?: (insertion: Of<"contract">) => readonly Site<BlockClause>[];
  readonly measure?: (insertion: Measure) => readonly Site<Measure>[];
  readonly unfolding?: (insertion: Of<"unfolding">) => readonly Site<Access<PredicateInstance>>[];
}

export function writeRepair({ insertions }: Repair, sites: Sites): Writing | undefined {
  const pending: (() => Written & { readonly order: number })[] = [];
  const gatherer = <Item>() => {
    const byKey = new Map<string, Item[]>();
    const start = ({ order = 0, write }: Site<Item>, items: Item[] = []) => {
      pending.push(() => ({ order, ...write(items) }));
      return items;
    };
    return (found: readonly Site<Item>[] | undefined, items: readonly Item[]): boolean => {
      for (const site of found ?? []) remember(byKey, site.key, () => start(site)).push(...items);
      return found !== undefined && found.length > 0;
    };
  };
  const [statements, clauses, accesses] = [gatherer<Statement>(), gatherer<Clause>(), gatherer<Access<PredicateInstance>>()];
  const [measures, contracts] = [gatherer<Measure>(), gatherer<BlockClause>()];
  const take = (each: Insertion): boolean => {
    switch (each.kind) {
      case "statements":
        return statements(sites.statements?.(each), each.statements);
      case "clause":
        return clauses(sites.clause(each), [each]);
      case "contract":
        return contracts(sites.contract?.(each), each.clauses);
      case "measure":
        return measures(sites.measure?.(each), [each]);
      case "unfolding":
        return accesses(sites.unfolding?.(each), each.accesses);
    }
  };
  if (!insertions.every(take)) return undefined;
  const written = pending.map((write) => write());
  const additions = written.toSorted((a, b) => a.order - b.order).flatMap((each) => each.additions);
  return {
    additions: additions.sort((a, b) => a.at - b.at || a.rank - b.rank).map(({ at, text }) => ({ start: at, end: at, text })),
    phrases: written.flatMap((each) => each.phrases),
  };
}

export const measurePhrase = (tuple: string): string => `decreases ${tuple}`.trim();

/** `place` lays out a whole new clause. */
export function measureSite(
  { owner, bare }: Measure,
  tuple: string,
  place: (clause: string) => readonly Addition[],
): Site<Measure> {
  const phrase = measurePhrase(tuple);
  const write = () => ({
    additions: bare ? [addition(bare.start + "decreases".length, ` ${tuple}`, Rank.closing)] : place(phrase),
    phrases: [phrase],
  });
  return { key: `${owner.start}`, order: Number.MAX_SAFE_INTEGER, write };
}

/** Puts `HEAD in` before an expression for each head, the outermost first. */
export function unfoldings({ start, end }: Extent, heads: readonly string[], keyword: string, isEnclosed: boolean): Written {
  const text = heads.map((head) => `${head} ${keyword} `).join("");
  if (heads.length === 0) return { additions: [], phrases: [] };
  if (!isEnclosed) return { additions: [addition(start, text, Rank.opening)], phrases: heads };
  return { additions: [addition(start, `(${text}`, Rank.opening), addition(end, ")", Rank.closing)], phrases: heads };
}
