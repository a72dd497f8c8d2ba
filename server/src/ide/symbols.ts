// The outline of a file, and the search for a declaration by its name.
import type { Entity } from "../frontend/editing";

export interface OutlineItem {
  readonly entity: Entity;
  readonly children: readonly OutlineItem[];
}

const MAX_MATCHES = 500;

/** A ghost parameter has no scope, since callers name it. */
const isGlobal = ({ scope, kind }: Entity): boolean => !scope && kind !== "parameter";
const isListed = (entity: Entity): boolean => isGlobal(entity) || entity.kind === "macro" || entity.kind === "label";

/** `entities` are those of one file, in the order of its text. */
export function outlineOf(entities: readonly Entity[]): OutlineItem[] {
  const top: OutlineItem[] = [];
  const childrenOf = new Map<Entity | undefined, OutlineItem[]>();
  for (const entity of entities.filter(isListed)) {
    const children: OutlineItem[] = [];
    (childrenOf.get(entity.container) ?? top).push({ entity, children });
    childrenOf.set(entity, children);
  }
  return top;
}

/** The global names that hold the query's letters in its order, in either case. Those that start with it come first. */
export function searchSymbols(entities: readonly Entity[], query: string): Entity[] {
  const wanted = query.toLowerCase();
  const matches = entities.filter((each) => isGlobal(each) && isSubsequence(wanted, each.name.toLowerCase()));
  const rank = ({ name }: Entity) => (name.toLowerCase().startsWith(wanted) ? 0 : 1);
  return matches.sort((a, b) => rank(a) - rank(b) || a.name.length - b.name.length).slice(0, MAX_MATCHES);
}

function isSubsequence(part: string, whole: string): boolean {
  let found = 0;
  for (const letter of whole) if (letter === part[found]) found++;
  return found === part.length;
}
