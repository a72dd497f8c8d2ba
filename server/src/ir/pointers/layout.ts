// The parts of a struct or a vector. Each scalar inside a type is a *leaf*, and `Step`s lead to it:
//
//   struct { int top; char name[8]; }[4]      [..].top  and  [..].name[..]
import { remember } from "../../core/maps";
import { ROW } from "../../core/memory";
import { integer } from "../build";
import { unsupported } from "../problems";
import type { Expr, Struct } from "../tree";
import { pointerTo, spell, type Type, typeOf, vectorOf } from "../types";

/** Both ends are included, and one that is absent is open. One index is a range whose ends are the same object. */
export interface Range {
  readonly first?: Expr;
  readonly last?: Expr;
}

export type Index = { readonly kind: "index"; readonly length?: Expr } & Range;
export type Step = Index | { readonly kind: "member"; readonly name: string; readonly tag: bigint; readonly type: Type };

export interface Leaf {
  /** Its indices are open. */
  readonly steps: readonly Step[];
  readonly type: Type;
}

export const exactly = (index: Expr, length?: Expr): Index => ({ kind: "index", first: index, last: index, length });
export const onlyIndex = ({ first, last }: Range): Expr | undefined => (first === last ? first : undefined);
export const indicesIn = (steps: readonly Step[]): Index[] => steps.filter((each) => each.kind === "index");
export const membersIn = (steps: readonly Step[]): string[] =>
  steps.flatMap((each) => (each.kind === "member" ? [each.name] : []));
export const isCompound = ({ kind }: Type): boolean => kind === "struct" || kind === "vector";

/** The sequence, of sequences perhaps, that holds all instances of a leaf. */
export const typeOfLeaf = ({ steps, type }: Leaf): Type => indicesIn(steps).reduce((inner) => typeOf("seq", inner), type);

/** Without the lengths of vectors, since pointers to rows of a fixed and of a varying length may be the same. */
export function erased(type: Type): Type {
  return type.kind === "pointer"
    ? pointerTo(erased(type.args[0]))
    : type.kind === "vector"
      ? vectorOf(erased(type.args[0]))
      : type;
}

const MAX_LEAVES = 2000;

export class Layout {
  private readonly structs: ReadonlyMap<string, Struct>;
  private readonly firstTags = new Map<string, bigint>();
  private readonly known = new Map<string, readonly Leaf[]>();

  constructor(structs: readonly Struct[]) {
    this.structs = new Map(structs.map((each) => [each.type.name, each]));
    let next = ROW + 1n;
    for (const { type, members } of structs) {
      this.firstTags.set(type.name, next);
      next += BigInt(members.length);
    }
  }

  /** A struct that is only declared has none. */
  members({ name }: Type): readonly (Step & { readonly kind: "member" })[] {
    const first = this.firstTags.get(name) ?? 0n;
    return (this.structs.get(name)?.members ?? []).map((each, i) => ({
      kind: "member",
      name: each.name,
      tag: first + BigInt(i),
      type: each.type,
    }));
  }

  member(owner: Type, name: string): Step {
    const step = this.members(owner).find((each) => each.name === name);
    if (!step) throw new Error(`${owner.name} has no member ${name}.`);
    return step;
  }

  leaves(type: Type, place: Expr["span"]): readonly Leaf[] {
    const below = (step: Step, part: Type) => this.leaves(part, place).map((each) => ({ ...each, steps: [step, ...each.steps] }));
    if (type.kind === "vector")
      return below({ kind: "index", length: type.length === undefined ? undefined : integer(type.length, place) }, type.args[0]);
    if (type.kind !== "struct") return [{ steps: [], type }];
    const leaves = remember(this.known, type.name, () => this.members(type).flatMap((each) => below(each, each.type)));
    if (leaves.length > MAX_LEAVES) throw unsupported(place, `A struct with more than ${MAX_LEAVES} members in all`);
    // What is remembered stands where it was first asked for, perhaps in another routine.
    const placed = (step: Step): Step =>
      step.kind === "index" && step.length ? { ...step, length: { ...step.length, span: place } } : step;
    return leaves.map((each) =>
      each.steps.some(({ kind }) => kind === "index") ? { ...each, steps: each.steps.map(placed) } : each,
    );
  }

  /** The types of its leaves, each as its memory is named. */
  cells(type: Type): Set<string> {
    const parts =
      type.kind === "struct" ? this.members(type).map((each) => each.type) : type.kind === "vector" ? type.args : undefined;
    return new Set(
      parts
        ? [...new Map(parts.map((each) => [spell(each), each])).values()].flatMap((each) => [...this.cells(each)])
        : [spell(erased(type))],
    );
  }

  overlap(a: Type, b: Type): boolean {
    const theirs = this.cells(b);
    return [...this.cells(a)].some((each) => theirs.has(each));
  }

  hasPointers(type: Type): boolean {
    if (type.kind === "struct") return this.members(type).some((each) => this.hasPointers(each.type));
    return type.kind === "pointer" || type.args.some((each) => this.hasPointers(each));
  }
}
