// A text with its tokens. Most requests ask about a few places, so the whole of it is cut only for those that need all tokens.
import type { Extent } from "./editing";
import { firstIndex, type Lexicon, type Token, tokenizeBy, type Tokens, triviaOf } from "./tokens";

/** In no language does one of these start a comment or a string. */
const PLAIN = /^[\w \t\r\n(),.:<>=&|*+!?\\]*$/;

export class Lexed {
  private whole?: Tokens;
  private skipped?: readonly Extent[];

  constructor(
    private readonly lexicon: Lexicon,
    readonly text: string,
  ) {}

  get all(): Tokens {
    return (this.whole ??= tokenizeBy(this.lexicon, this.text));
  }

  /** The end of a line comment is still inside it. */
  isInTrivia(offset: number): boolean {
    const { start = offset, end = 0 } = this.trivia.at(firstIndex(this.trivia, (each) => each.end >= offset)) ?? {};
    return start < offset && (offset < end || /^(\/\/|--)/.test(this.text.slice(start, start + 2)));
  }

  /** The tokens of the lines that the stretch touches, and perhaps some more. */
  around(start: number, end: number): Token[] {
    const { text } = this;
    let from = start;
    while (from > 0 && !"\r\n".includes(text[from - 1])) from--;
    let to = end;
    while (to < text.length && !"\r\n".includes(text[to])) to++;
    const [first, last] = [this.triviaAround(from)?.end ?? from, this.triviaAround(to)?.end ?? to];
    const { tokens } = tokenizeBy(this.lexicon, text.slice(first, last));
    return tokens.map(({ kind, text, start, end }) => ({ kind, text, start: first + start, end: first + end }));
  }

  /** The end of the last token before an offset that lies in none, or else 0. */
  endBefore(offset: number): number {
    let end = this.triviaAround(offset)?.start ?? offset;
    for (let at = firstIndex(this.trivia, (each) => each.end > offset) - 1; ; at--) {
      const limit = at < 0 ? 0 : this.trivia[at].end;
      while (end > limit && /\s/.test(this.text[end - 1])) end--;
      if (at < 0 || end > limit) return end;
      end = this.trivia[at].start;
    }
  }

  /** The comments on the lines right above the token that starts here. */
  commentAbove(offset: number): string | undefined {
    const from = this.endBefore(offset);
    const gap = this.text.slice(from, offset);
    if (gap.trim() === "") return undefined;
    const alone = `${from > 0 ? "x " : ""}${gap}x`;
    const above = tokenizeBy(this.lexicon, alone).tokens.at(-1)?.above;
    return above && alone.slice(above.start, above.end);
  }

  /** The tokens of a stretch, on one line. */
  quote({ start, end }: Extent): string {
    const text = this.text.slice(start, end);
    if (PLAIN.test(text)) return text.trim().replace(/\s+/g, " ");
    const { tokens } = tokenizeBy(this.lexicon, text);
    return tokens.map((each, i) => (i > 0 && tokens[i - 1].end < each.start ? ` ${each.text}` : each.text)).join("");
  }

  private get trivia(): readonly Extent[] {
    return (this.skipped ??= triviaOf(this.lexicon, this.text));
  }

  private triviaAround(offset: number): Extent | undefined {
    const found = this.trivia.at(firstIndex(this.trivia, ({ end }) => end > offset));
    return found && found.start < offset ? found : undefined;
  }
}
