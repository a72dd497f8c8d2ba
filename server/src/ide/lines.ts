// Between offsets and lines.
import type { Span } from "../core/span";
import type { Position, Range } from "../protocol";

export class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (const end = /\r\n?|\n/g; end.test(text);) this.starts.push(end.lastIndex);
  }

  positionAt(offset: number): Position {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: Math.min(offset, this.text.length) - this.starts[low] };
  }

  /** Without its line break. */
  line(index: number): string {
    return this.text.slice(this.starts[index], this.starts.at(index + 1)).replace(/\r?\n$|\r$/, "");
  }
}

/** The lines of all files of an analysis, found when first needed. */
export class SourceLines {
  private readonly known = new Map<string, Lines>();

  constructor(private readonly sources: ReadonlyMap<string, string>) {}

  of(file: string): Lines {
    let lines = this.known.get(file);
    if (!lines) this.known.set(file, (lines = new Lines(this.sources.get(file) ?? "")));
    return lines;
  }

  rangeOf({ file, start, end }: Span): Range {
    const lines = this.of(file);
    return { start: lines.positionAt(start), end: lines.positionAt(end) };
  }
}
