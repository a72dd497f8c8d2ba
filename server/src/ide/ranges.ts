// The stretches of a file that can be folded away, and those that a selection grows through.
import type { Assistant, Extent, FileSurvey, Region } from "../frontend/editing";
import { Lines } from "./lines";

/** The lines after the first are hidden. */
export interface Fold {
  readonly first: number;
  readonly last: number;
  readonly kind: Region["kind"];
}

/** At most one for each line, the longest. A line that starts with the closing bracket stays in view. */
export function foldsOf({ text, regions }: FileSurvey): Fold[] {
  const lines = new Lines(text);
  const folds = new Map<number, Fold>();
  for (const { start, end, kind } of regions) {
    const [first, closing] = [lines.positionAt(start).line, lines.positionAt(end).line];
    const last = closing > first && kind === "code" && /^\s*[})\]]/.test(lines.line(closing)) ? closing - 1 : closing;
    if (last > (folds.get(first)?.last ?? first)) folds.set(first, { first, last, kind });
  }
  return [...folds.values()].sort((a, b) => a.first - b.first);
}

/** The protocol nests the steps, and a message can be nested only so deeply. */
const MAX_STEPS = 100;

/** From the inside out, each larger than the one before, and the whole text last. */
export function selectionsAt(assistant: Assistant, text: string, offset: number): Extent[] {
  const all = [...assistant.enclosing(text, offset).slice(0, MAX_STEPS), { start: 0, end: text.length }];
  return all.filter(({ start, end }, i) => i === 0 || start < all[i - 1].start || end > all[i - 1].end);
}
