// A place in a run of tokens, for scans that accept any text. It notes the blocks and the ghost code that it passes.
import type { Span } from "../core/span";
import type { Extent, Region } from "./editing";
import type { Token } from "./tokens";

/** Deeper brackets are read as if they were not there. */
const MAX_NESTING = 300;

export class TokenCursor {
  readonly regions: Region[] = [];
  /** The outermost stretches of ghost code. */
  readonly ghosts: Extent[] = [];
  position = 0;
  private depth = 0;
  private inGhost = false;

  constructor(
    readonly file: string,
    readonly source: string,
    protected readonly tokens: readonly Token[],
    /** Of the text that is scanned, with the space after it. */
    readonly extent: Extent,
  ) {}

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  /** The text of the next token, which is empty at the end. */
  get next(): string {
    return this.peek()?.text ?? "";
  }

  /** Where the next token starts. */
  get offset(): number {
    return this.peek()?.start ?? this.extent.end;
  }

  peek(ahead = 0): Token | undefined {
    return this.position + ahead < 0 ? undefined : this.tokens.at(this.position + ahead);
  }

  skip(): void {
    if (!this.done) this.position++;
  }

  take(...texts: string[]): boolean {
    const found = texts.includes(this.next);
    if (found) this.position++;
    return found;
  }

  /** From the offset to the end of the last token that was taken. */
  spanFrom(start: number): Span {
    return { file: this.file, start, end: Math.max(start, this.peek(-1)?.end ?? start) };
  }

  /** The tokens taken since that position, on one line and without comments. */
  textSince(position: number): string {
    const taken = this.tokens.slice(position, this.position);
    return taken.map(({ text, start }, i) => (i > 0 && taken[i - 1].end < start ? ` ${text}` : text)).join("");
  }

  /** What stands between the next token, which is an opening bracket, and its partner. */
  nested<T>(read: () => T): T | undefined {
    const { offset: start, next } = this;
    this.skip();
    if (this.depth >= MAX_NESTING) return undefined;
    this.depth++;
    const result = read();
    this.depth--;
    if (next === "{") this.regions.push({ kind: "code", ...this.spanFrom(start) });
    return result;
  }

  ghost(read: () => void): void {
    if (this.inGhost) return read();
    const start = this.offset;
    this.inGhost = true;
    read();
    this.inGhost = false;
    this.ghosts.push(this.spanFrom(start));
  }
}
