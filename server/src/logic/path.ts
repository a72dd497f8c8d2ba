import type { Term } from "./term";

/**
 * A `branch` opens a case or a scope that will be left again. A `checked` fact is one that the engine has demanded, so it
 * follows from those before it.
 */
export type FactKind = "assumed" | "checked" | "branch";

/** All that is known at a point of the proof: an immutable list of facts that shares its start with other paths. */
export class Path {
  readonly depth: number;
  /** It holds the fact `false`. */
  readonly dead: boolean;
  /** A far ancestor, placed so that any ancestor is a logarithmic number of steps away. */
  private readonly jump: Path;

  constructor(
    readonly fact: Term,
    readonly kind: FactKind = "assumed",
    readonly parent?: Path,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.dead = (parent?.dead ?? false) || (fact.kind === "boolean" && !fact.value);
    const evenly = parent && parent.depth - parent.jump.depth === parent.jump.depth - parent.jump.jump.depth;
    this.jump = evenly ? parent.jump.jump : (parent ?? this);
  }

  ancestorAt(depth: number): Path {
    if (this.depth <= depth || !this.parent) return this;
    return (this.jump.depth >= depth ? this.jump : this.parent).ancestorAt(depth);
  }

  /** Whether this path is the other one, or goes on from it. */
  extends(other: Path): boolean {
    return this.ancestorAt(other.depth) === other;
  }

  commonAncestor(other: Path): Path {
    let [a, b] = [this.ancestorAt(other.depth), other.ancestorAt(this.depth)];
    while (a !== b && a.parent && b.parent) [a, b] = a.jump === b.jump ? [a.parent, b.parent] : [a.jump, b.jump];
    return a;
  }

  /** The conditions of the branches that it has entered since it parted from another path. */
  branchesSince(other: Path): Term[] {
    return this.since(this.commonAncestor(other))
      .filter(({ kind }) => kind === "branch")
      .map(({ fact }) => fact);
  }

  /** The steps after an ancestor, oldest first. */
  since(ancestor: Path): Path[] {
    const steps: Path[] = this.depth > ancestor.depth ? [this] : [];
    for (let step = this.parent; step && step.depth > ancestor.depth; step = step.parent) steps.push(step);
    return steps.reverse();
  }
}

/** Things of which something has been assumed, so that it need not be assumed again further along the same path. */
export class Marks<Thing> {
  private readonly places = new Map<Thing, Path>();

  constructor(private readonly position: { readonly path: Path }) {}

  note(thing: Thing): void {
    this.places.set(thing, this.position.path);
  }

  holds(thing: Thing): boolean {
    const place = this.places.get(thing);
    return place !== undefined && this.position.path.extends(place);
  }
}
