// A *path* is a place, a pointer to it, or a set of either: a root, and the steps from there. The root is a block of memory, or the
// variables that hold a region which needs none.
import { ROW } from "../../core/memory";
import { written } from "../../core/origin";
import type { Span } from "../../core/span";
import { asserting, binary, integer, isTrue, not, truth } from "../build";
import { unsupported } from "../problems";
import type { Expr, Variable } from "../tree";
import { INT, type Type } from "../types";
import { exactly, type Index, indicesIn, type Leaf, membersIn, onlyIndex, type Range, type Step } from "./layout";
import { BLOCK, compared, every, operation, plus, sizeOf, some } from "./terms";

/** One variable, or for a constant one value, for each leaf. */
export interface Storage {
  readonly kind: "storage";
  readonly leaves: readonly (Leaf & { readonly value: Expr })[];
  /** Of an allocated block: 1 while it may be released. */
  readonly isLive?: Variable;
  /** It is released somewhere before its last use in the text, or in a loop. That also empties it, but this makes the message. */
  readonly mayBeFreed?: boolean;
  /** Of such a block too: how many elements it has, and how long they are in each dimension. */
  readonly lengths?: readonly Variable[];
  /** A specification must stay inside it, unless that is the precondition. */
  readonly isGuarded?: boolean;
  /** Every specification must. */
  readonly isConfined?: boolean;
}

/** What comes before the use of a path in code: a check, or the naming of a pointer that is needed several times. */
export type Prelude = Expr | { readonly kind: "binding"; readonly variable: Variable; readonly value: Expr };

export interface Path {
  readonly root: Storage | Expr;
  /** In memory, the first is the offset in the root. */
  readonly steps: readonly Step[];
  /** Of the place. */
  readonly type: Type;
  /** At which the place is read. */
  readonly moment?: string;
  /** Of a cursor that may be unset: one of `STATE`. */
  readonly state?: Expr;
  /** The variable that the text names, which is thus alive. */
  readonly named?: Variable;
  readonly preludes: readonly Prelude[];
}

export const STATE = { null: 0n, set: 1n, unknown: 2n } as const;

export function after(preludes: readonly Prelude[], body: Expr): Expr {
  return preludes.reduceRight<Expr>((inner, each) => {
    if (each.kind !== "binding") return isTrue(each) ? inner : asserting(each, inner);
    return { kind: "let", variable: each.variable, value: each.value, body: inner, type: inner.type, span: inner.span };
  }, body);
}

/** Undoes `after`. */
export function peeled(expr: Expr): readonly [readonly Prelude[], Expr] {
  if (expr.kind !== "asserting" && expr.kind !== "let") return [[], expr];
  const [inner, value] = peeled(expr.body);
  return [
    [expr.kind === "let" ? { kind: "binding", variable: expr.variable, value: expr.value } : expr.assertion, ...inner],
    value,
  ];
}

export function leavesAt({ leaves }: Storage, steps: readonly Step[]): Storage["leaves"] {
  const members = membersIn(steps);
  return leaves.filter((leaf) => {
    const own = membersIn(leaf.steps);
    return members.every((name, i) => own[i] === name);
  });
}

export function exactIndex(index: Range, span: Span): Expr {
  const only = onlyIndex(index);
  if (!only) throw unsupported(span, "A range in this place");
  return only;
}

/** Cells of memory: a range in the block, or in one member of each of those, and so on. */
export interface Cells {
  readonly block: Expr;
  readonly indices: readonly Index[];
  /** One between each two indices. */
  readonly tags: readonly (Expr & { readonly kind: "integer" })[];
}

export function cellsOf(block: Expr, steps: readonly Step[]): Cells {
  const { span } = block;
  const [indices, tags] = [new Array<Index>(), new Array<Cells["tags"][number]>()];
  for (const [i, step] of steps.entries()) {
    if (step.kind === "member") {
      const around = step.type.kind === "vector" ? [step.name, ""] : [step.name];
      tags.push({ kind: "integer", value: step.tag, type: INT, span, origin: { ...written(step.name), around } });
      if (steps.at(i + 1)?.kind !== "index") indices.push(exactly(integer(0, span), integer(1, span)));
      continue;
    }
    if (tags.length < indices.length) tags.push({ kind: "integer", value: ROW, type: INT, span });
    indices.push(step);
  }
  return { block, indices, tags };
}

/** With the innermost block that a term can name. */
export function narrowed(cells: Cells): Cells {
  const [[first, ...indices], [tag, ...tags]] = [cells.indices, cells.tags];
  const [offset, length] = [onlyIndex(first), indices.at(0)?.length];
  return offset && length
    ? narrowed({ block: operation("member", BLOCK, cells.block, offset, tag, length), indices, tags })
    : cells;
}

export function cellOf(block: Expr, steps: readonly Step[]): readonly [block: Expr, offset: Expr] {
  const { block: innermost, indices } = narrowed(cellsOf(block, steps));
  return [innermost, exactIndex(indices.length > 1 ? {} : indices[0], block.span)];
}

export function isEmpty(indices: readonly Range[], span: Span): Expr {
  return some(
    span,
    indices.flatMap(({ first, last }) => (first && last && first !== last ? [compared("lt", last, first)] : [])),
  );
}

/** With `orEnd`, the last index may be the length. */
export function inBounds(indices: readonly Index[], lengthOf: (depth: number) => Expr, span: Span, orEnd = false): Expr {
  const bounds = indices.flatMap(({ first, last, length }, depth) => {
    if (!first || !last) return [truth(false, span)];
    const operator = orEnd && depth === indices.length - 1 ? "le" : "lt";
    return [compared("le", integer(0, span), first), compared(operator, last, length ?? lengthOf(depth))];
  });
  return every(span, bounds);
}

export function isInBlock(block: Expr, steps: readonly Step[], span: Span, orEnd = false): Expr {
  return inBounds(cellsOf(block, steps).indices, () => sizeOf(block), span, orEnd);
}

export function isWithin({ first, last }: Range, index: Expr): Expr {
  if (first && first === last) return compared("eq", index, first);
  return every(index.span, [...(first ? [compared("le", first, index)] : []), ...(last ? [compared("le", index, last)] : [])]);
}

const outer = ({ block, indices, tags }: Cells): Cells => ({ block, indices: indices.slice(0, -1), tags: tags.slice(0, -1) });
const innermost = ({ indices }: Cells): Index => indices[indices.length - 1];

function hasBlock(cells: Cells, block: Expr): Expr {
  const tag = cells.tags.at(-1);
  if (!tag) return binary("eq", block, cells.block);
  const parent = hasCell(outer(cells), operation("parent", BLOCK, block), operation("position", INT, block));
  return every(block.span, [binary("eq", operation("tag", INT, block), tag), parent]);
}

export function hasCell(cells: Cells, block: Expr, offset: Expr): Expr {
  return every(block.span, [hasBlock(narrowed(cells), block), isWithin(innermost(cells), offset)]);
}

export function rangesApart(a: Range, b: Range, span: Span): Expr {
  const [one, other] = [onlyIndex(a), onlyIndex(b)];
  if (one && other) return compared("ne", one, other);
  const before = (x: Range, y: Range) => (x.last && y.first ? [compared("lt", x.last, y.first)] : []);
  return some(span, [isEmpty([a, b], span), ...before(a, b), ...before(b, a)]);
}

export function cellsApart(one: Cells, other: Cells, span: Span): Expr {
  const [a, b] = [narrowed(one), narrowed(other)];
  const [tagA, tagB] = [a.tags.at(-1), b.tags.at(-1)];
  const blocks =
    tagA && tagB
      ? tagA.value === tagB.value
        ? cellsApart(outer(a), outer(b), span)
        : truth(true, span)
      : not(tagA ? hasBlock(a, b.block) : hasBlock(b, a.block));
  return some(span, [blocks, rangesApart(innermost(a), innermost(b), span)]);
}

/** Moves the last index by a number, or by each of an interval. */
export function shifted(steps: readonly Step[], by: Range): Step[] {
  const last = indicesIn(steps.slice(-1)).at(0);
  if (!last) return [...steps];
  const [one, other] = [onlyIndex(last), onlyIndex(by)];
  const sum = (a: Expr | undefined, b: Expr | undefined) => a && b && plus(a, b);
  const index =
    one && other
      ? exactly(plus(one, other), last.length)
      : { ...last, first: sum(last.first, by.first), last: sum(last.last, by.last) };
  return [...steps.slice(0, -1), index];
}
