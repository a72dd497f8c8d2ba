// Writes a repair into a text, to which it only ever adds. A language says at which sites each insertion goes.
import { remember } from "../../core/maps";
import type { Insertion, Repair } from "../../results/repair";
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

export type Of<Kind> = Extract<Insertion, { kind: Kind }>;

/** A place in the text. The insertions at sites with one key are laid out together. */
export interface Site<Kind> {
  readonly key: string;
  /** Of two additions with one offset and rank, that of the site with the lower order comes first. */
  readonly order?: number;
  write(insertions: readonly Of<Kind>[]): Written;
}

/** A kind that is absent, or an empty list, means that the text has no place for the insertion. */
export type Sites = { readonly [Kind in Insertion["kind"]]?: (insertion: Of<Kind>) => readonly Site<Kind>[] };

export function writeRepair({ insertions }: Repair, sites: Sites): Writing | undefined {
  const groups = new Map<string, { readonly site: Site<Insertion["kind"]>; readonly gathered: Insertion[] }>();
  for (const insertion of insertions) {
    const found = sitesOf(sites, insertion.kind, insertion);
    if (found.length === 0) return undefined;
    for (const site of found)
      remember(groups, `${insertion.kind} ${site.key}`, () => ({ site, gathered: [] })).gathered.push(insertion);
  }
  const written = [...groups.values()].map(({ site, gathered }) => ({ order: site.order ?? 0, ...site.write(gathered) }));
  const additions = written.toSorted((a, b) => a.order - b.order).flatMap((each) => each.additions);
  return {
    additions: additions.sort((a, b) => a.at - b.at || a.rank - b.rank).map(({ at, text }) => ({ start: at, end: at, text })),
    phrases: written.flatMap((each) => each.phrases),
  };
}

function sitesOf<Kind extends Insertion["kind"]>(sites: Sites, kind: Kind, insertion: Of<Kind>): readonly Site<Kind>[] {
  return sites[kind]?.(insertion) ?? [];
}

/** Puts `HEAD in` before an expression for each head, the outermost first. */
export function unfoldings({ start, end }: Extent, heads: readonly string[], keyword: string, isEnclosed: boolean): Written {
  const text = heads.map((head) => `${head} ${keyword} `).join("");
  if (heads.length === 0) return { additions: [], phrases: [] };
  if (!isEnclosed) return { additions: [addition(start, text, Rank.opening)], phrases: heads };
  return { additions: [addition(start, `(${text}`, Rank.opening), addition(end, ")", Rank.closing)], phrases: heads };
}
