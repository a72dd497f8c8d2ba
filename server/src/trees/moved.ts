// An edit moves all the text after it. What was made of that text is not made again, but given new spans, and only where it is read.
//
//   const now = new Shift([{ from: method.span, by: 12 }]).lazily(method);
//   const size = positionless((each: Method) => allStatements(each.body).length);
//   size(method) === size(now);     // computed once, and the body of `now` is never copied
import { remember } from "../core/maps";
import type { Span } from "../core/span";

export interface Move {
  /** Where the text stood. */
  readonly from: Span;
  readonly by: number;
}

const originals = new WeakMap<object, { readonly original: object; readonly moves: readonly Move[] }>();

/** The same object for all nodes that differ only in their place, by `Shift.lazily`. */
export const identityOf = (node: object): object => originals.get(node)?.original ?? node;

/** What takes one node to another of the same identity. Each is the original, or was made from it by a shift of the same texts. */
export function movesBetween(before: object, now: object): Move[] {
  const [earlier, later] = [before, now].map((each) => originals.get(each)?.moves);
  return (earlier ?? later ?? []).map(({ from }, i) => {
    const [was, is] = [earlier?.[i].by ?? 0, later?.[i].by ?? 0];
    return { from: { ...from, start: from.start + was, end: from.end + was }, by: is - was };
  });
}

/** Remembers the results of a function that looks at no position. */
export function positionless<Node extends object, Result>(compute: (node: Node) => Result): (node: Node) => Result {
  const known = new WeakMap<object, [Result]>();
  return (node) => remember(known, identityOf(node), (): [Result] => [compute(node)])[0];
}

const isObject = (value: unknown): value is Readonly<Record<string, unknown>> => typeof value === "object" && value !== null;

export function isSpan(value: object): value is Span {
  return "start" in value && "end" in value && "file" in value;
}

/** Of plain data: whether the second is the first with its spans `by` characters further on. What both share is not looked into. */
export function isMoved(tree: unknown, other: unknown, by: number): boolean {
  if (tree === other || !isObject(tree) || !isObject(other)) return tree === other;
  if (Array.isArray(tree) || Array.isArray(other))
    return (
      Array.isArray(tree) &&
      Array.isArray(other) &&
      tree.length === other.length &&
      tree.every((part, i) => isMoved(part, other[i], by))
    );
  if (tree.constructor !== Object || other.constructor !== Object) return false;
  if (isSpan(tree) && isSpan(other))
    return (
      tree.file === other.file &&
      tree.start + by === other.start &&
      tree.end + by === other.end &&
      isMoved(tree.use, other.use, by)
    );
  for (const key in tree) if (!isMoved(tree[key], other[key], by)) return false;
  for (const key in other) if (!(key in tree)) return false;
  return true;
}

export class Shift {
  /** Nodes that were one stay one. */
  private copies?: Map<object, unknown>;

  constructor(private readonly moves: readonly Move[]) {}

  span(span: Span): Span {
    const [{ start, end, use }, by] = [span, this.distance(span)];
    return by === 0 && !use ? span : { ...span, start: start + by, end: end + by, ...(use && { use: this.copy(use) }) };
  }

  /** Of plain data. A part that holds no moved span is shared. */
  copy<Tree>(tree: Tree): Tree;
  copy(tree: unknown): unknown {
    if (typeof tree !== "object" || tree === null) return tree;
    return remember((this.copies ??= new Map<object, unknown>()), tree, () => {
      if (isSpan(tree)) return this.span(tree);
      const entries = Object.entries(tree);
      const parts = entries.map(([, part]) => this.copy<unknown>(part));
      if (parts.every((part, i) => part === entries[i][1])) return tree;
      return Array.isArray(tree) ? parts : Object.fromEntries(entries.map(([key], i) => [key, parts[i]]));
    });
  }

  /** Like `copy`, but each property is copied when it is first read. The node must not itself come from here. */
  lazily<Node extends object>(node: Node): Node {
    const moved = { ...node };
    for (const key in node) {
      const part = node[key];
      if (typeof part === "object" && part !== null && !(Array.isArray(part) && part.length === 0))
        Object.defineProperty(moved, key, { get: () => this.copy(part) });
    }
    originals.set(moved, { original: node, moves: this.moves });
    return moved;
  }

  protected distance({ file, start, end }: Span): number {
    // What Krait adds of its own stands at the start of the file, and stays there.
    return this.moves.find(({ from }) => from.file === file && from.start <= start && end <= from.end && end > 0)?.by ?? 0;
  }
}
