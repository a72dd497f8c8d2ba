// The methods before and after an edit are not parsed again. Each run of them is a *hole*, for which the parser gets one empty method.
// If it finds that method right after a member of a class, it would have found the run there too. If not, the file is parsed whole.
import { editBetween } from "../../../frontend/edit";
import type { Extent } from "../../../frontend/editing";
import { firstIndex } from "../../../frontend/tokens";
import type { Movable } from "../../../trees/moved";
import type { Callable } from "../../../vercors/syntax/tree";

const FILLER = "void $(){}";

/** A method that was read with no error. Its text starts at the end of the member before it, and so holds its contract. */
export interface Method extends Extent {
  readonly callable: Movable<Callable>;
  readonly inInterface: boolean;
  /** By their offsets from its start. */
  readonly annotations: readonly Extent[];
}

export interface Kept {
  readonly text: string;
  /** In the order of the text. */
  readonly methods: readonly Method[];
}

export interface Hole extends Extent {
  /** At their places in the new text. */
  readonly methods: readonly Method[];
}

export function holesIn(text: string, earlier: Kept): Hole[] {
  const [edit, growth] = [editBetween(earlier.text, text), text.length - earlier.text.length];
  const holes: { start: number; end: number; methods: Method[] }[] = [];
  for (const old of earlier.methods) {
    if (old.end > edit.start && old.start <= edit.end) continue;
    const { callable, inInterface, annotations } = old;
    const by = old.end <= edit.start ? 0 : growth;
    const method = { start: old.start + by, end: old.end + by, callable, inInterface, annotations };
    const last = holes.at(-1);
    if (last?.end === method.start) {
      last.methods.push(method);
      last.end = method.end;
    } else holes.push({ start: method.start, end: method.end, methods: [method] });
  }
  return holes.filter(({ start, end }) => end - start >= FILLER.length);
}

/** The text that is parsed, and the way from its offsets back to those of the whole. */
export function filled(
  text: string,
  holes: readonly Extent[],
): { readonly text: string; readonly original: (offset: number) => number } {
  const ends: (readonly [own: number, whole: number])[] = [[0, 0]];
  let short = "";
  for (const { start, end } of holes) {
    short += text.slice(ends[ends.length - 1][1], start) + FILLER;
    ends.push([short.length, end]);
  }
  const original = (offset: number) => {
    const [own, whole] = ends[firstIndex(ends, ([each]) => each > offset) - 1];
    return offset - own + whole;
  };
  return { text: short + text.slice(ends[ends.length - 1][1]), original: holes.length > 0 ? original : (offset) => offset };
}
