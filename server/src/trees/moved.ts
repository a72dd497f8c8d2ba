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

/** The key of a property that no copy, comparison or walk sees. A WeakMap would cost the garbage collector more. */
const SOURCE = Symbol("source");

interface Source {
  readonly original: Readonly<Record<string, unknown>>;
  readonly shift: Shift;
  /** The properties that have been read. */
  parts?: Map<string, unknown>;
  /** The keys of those that are themselves copied lazily. */
  readonly inner?: readonly string[];
}

const sourceOf = (node: { readonly [SOURCE]?: Source }): Source | undefined => node[SOURCE];

/** One for each key, so that the nodes of a kind share their hidden class. */
const accessors = new Map<string, PropertyDescriptor>();

function accessorOf(key: string): PropertyDescriptor {
  return remember(accessors, key, () => ({
    enumerable: true,
    get(this: { readonly [SOURCE]: Source }) {
      const source = this[SOURCE];
      const { original, shift, inner } = source;
      const part = original[key];
      return remember((source.parts ??= new Map<string, unknown>()), key, () =>
        inner?.includes(key) && isObject(part) ? shift.lazily(part) : shift.copy(part),
      );
    },
  }));
}

/** The same object for all nodes that differ only in their place, by `Shift.lazily`. To read it costs no copy, but its spans are old. */
export function identityOf<Node extends object>(node: Node): Node;
export function identityOf(node: object): object {
  return sourceOf(node)?.original ?? node;
}

/** What takes one node to another of the same identity. Each is the original, or was made from it by a shift of the same texts. */
export function movesBetween(before: object, now: object): Move[] {
  const [earlier, later] = [before, now].map((each) => sourceOf(each)?.shift.moves);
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

  constructor(readonly moves: readonly Move[]) {}

  span(span: Span): Span {
    const { start, end, use } = span;
    const by = this.distance(span);
    if (use) return { ...span, start: start + by, end: end + by, use: this.copy(use) };
    return by === 0 ? span : { file: span.file, start: start + by, end: end + by };
  }

  /** Of plain data. A part that holds no moved span is shared. */
  copy<Tree>(tree: Tree): Tree;
  copy(tree: unknown): unknown {
    if (!isObject(tree)) return tree;
    if (isSpan(tree)) return this.span(tree);
    const copies = (this.copies ??= new Map<object, unknown>());
    let copy = copies.get(tree);
    if (!copy) copies.set(tree, (copy = Array.isArray(tree) ? this.copyList(tree) : this.copyNode(tree)));
    return copy;
  }

  /**
   * Like `copy`, but each property is copied when it is first read, and those of the keys `inner` in this same way.
   * The node must not itself come from here.
   */
  lazily<Node extends object>(node: Node, inner?: readonly (keyof Node & string)[]): Node;
  lazily(original: Readonly<Record<string, unknown>>, inner?: readonly string[]): object {
    const moved: Record<string, unknown> = {};
    Object.defineProperty(moved, SOURCE, { value: { original, shift: this, parts: undefined, inner } satisfies Source });
    for (const key in original) {
      const part = original[key];
      if (!isObject(part) || (Array.isArray(part) && part.length === 0)) moved[key] = part;
      else if (isSpan(part)) moved[key] = this.span(part);
      else Object.defineProperty(moved, key, accessorOf(key));
    }
    return moved;
  }

  private copyList(list: readonly unknown[]): readonly unknown[] {
    const parts = list.map((part) => this.copy(part));
    return parts.every((part, i) => part === list[i]) ? list : parts;
  }

  private copyNode(node: Readonly<Record<string, unknown>>): object {
    const copy: Record<string, unknown> = {};
    let isSame = true;
    for (const key in node) if ((copy[key] = this.copy(node[key])) !== node[key]) isSame = false;
    return isSame ? node : copy;
  }

  protected distance({ file, start, end }: Span): number {
    // What Krait adds of its own stands at the start of the file, and stays there.
    return this.moves.find(({ from }) => from.file === file && from.start <= start && end <= from.end && end > 0)?.by ?? 0;
  }
}

/** A tree that has been read from one stretch of a file, for wherever that text stands later. */
export class Movable<Node extends { readonly span: Span }> {
  constructor(
    private readonly node: Node,
    private readonly start: number,
  ) {}

  /** See `Shift.lazily` for `inner`. */
  at(start: number, inner?: readonly (keyof Node & string)[]): Node {
    const from = { file: this.node.span.file, start: 0, end: Infinity };
    return start === this.start ? this.node : new Shift([{ from, by: start - this.start }]).lazily(this.node, inner);
  }
}

/** The tree with one span in the place of each. */
export function placedAt<Tree>(place: Span, tree: Tree): Tree {
  const shift = new Shift([]);
  shift.span = () => place;
  return shift.copy(tree);
}
