// An edit moves all the text after it, but not the trees that were made of that text. Each version of a unit's file has a range of
// offsets of its own, after that of the version before, and a declaration keeps the offsets of the version in which it was read:
//
//   version 1, from 0      int a() { return 0; } int b() { }        a at 0, b at 22
//   version 2, from 34     int a() { return 10; } int b() { }       a at 34, and b still at 22, which now stands for 23
//
// So the checker and the lowering see the same `b` again. Only what leaves the front end is given its present places.
import type { Span } from "../../../core/span";
import { firstIndex } from "../../../frontend/tokens";
import { Shift } from "../../../trees/moved";

/** A stretch of an earlier version, and how far ahead it lies in the latest. */
export interface Survivor {
  readonly start: number;
  readonly end: number;
  readonly by: number;
}

export interface Version {
  /** The offset of its first character. */
  readonly base: number;
  /** In the order of their offsets. They do not overlap. */
  readonly survivors: readonly Survivor[];
}

/** From the offsets of any version to those of the present text. */
export class Relocation extends Shift {
  /** By file. One that is absent has only one version, from 0. */
  constructor(private readonly versions: ReadonlyMap<string, Version>) {
    super([]);
  }

  get movesAnything(): boolean {
    return [...this.versions.values()].some(({ base }) => base > 0);
  }

  protected override distance({ file, start, end }: Span): number {
    const version = this.versions.get(file);
    // What Krait adds of its own stands at the start of the file, and stays there.
    if (!version || end === 0) return 0;
    const { base, survivors } = version;
    if (start >= base) return -base;
    const survivor = survivors.at(firstIndex(survivors, (each) => each.end >= end));
    // Text that is gone has no place.
    return survivor && survivor.start <= start ? survivor.by - base : -start;
  }
}
