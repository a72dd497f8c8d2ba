// The place of the recursive-descent parser in a list of tokens, and its messages.
import type { Span } from "../../../core/span";
import { describeCharacter } from "../../../frontend/characters";
import { Abandoned, MAX_DEPTH } from "../../../frontend/problems";
import { malformed, tooDeep, unsupported } from "../problems";
import type { Names } from "./names";
import { covering, type Token, words } from "./tokens";
import type { Foreign, Named } from "./tree";

export const KEYWORDS = words(`auto break case char const continue default do double else enum extern float for goto if inline int
  long register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while _Alignas
  _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Pragma _Static_assert _Thread_local __attribute__ __extension__ __asm__
  __typeof__ __int128 __auto_type`);

const GNU_SPELLINGS = new Map([
  ..."const inline restrict signed volatile"
    .split(" ")
    .flatMap((word) => [[`__${word}`, word] as const, [`__${word}__`, word] as const]),
  ..."asm attribute typeof".split(" ").map((word) => [`__${word}`, `__${word}__`] as const),
  ["__alignof", "_Alignof"],
  ["__alignof__", "_Alignof"],
  ["__thread", "_Thread_local"],
]);

const CLOSING = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

export class Cursor {
  position = 0;
  /** Between `?` and `:`, where `x :` does not name a term. */
  awaitsColon = false;
  private depth = 0;

  constructor(
    readonly tokens: readonly Token[],
    /** Where an error is shown if there are no tokens. */
    private readonly whole: Span,
    readonly names: Names,
    /** Whether the tokens are ACSL. */
    readonly logic = false,
  ) {}

  get atEnd(): boolean {
    return this.position >= this.tokens.length;
  }

  get here(): Span {
    return (this.token() ?? this.tokens.at(-1))?.span ?? this.whole;
  }

  token(ahead = 0): Token | undefined {
    return this.tokens.at(this.position + ahead);
  }

  /** A keyword in its usual spelling. Empty at the end. */
  peek(ahead = 0): string {
    const text = this.token(ahead)?.text ?? "";
    return text[0] === "_" ? (GNU_SPELLINGS.get(text) ?? text) : text;
  }

  isName(ahead = 0): boolean {
    return this.token(ahead)?.kind === "name" && !KEYWORDS.has(this.peek(ahead));
  }

  next(): Token {
    const token = this.token() ?? this.expected("more");
    this.position++;
    return token;
  }

  take(text: string): boolean {
    const found = this.peek() === text;
    if (found) this.position++;
    return found;
  }

  takeOneOf<T extends string>(texts: readonly T[]): T | undefined {
    const text = this.peek();
    const found = texts.find((each) => each === text);
    if (found) this.position++;
    return found;
  }

  expect(text: string): void {
    if (this.take(text)) return;
    const [before, found] = [this.tokens.at(Math.max(this.position - 1, 0)), this.token()];
    // A forgotten semicolon belongs to the line before.
    if (text === ";" && before && found?.startsLine && found.kind !== "broken")
      malformed(before.span, `Expected \`;\` after \`${before.text.slice(0, 40)}\`.`);
    this.expected(`\`${text}\``);
  }

  expected(what: string): never {
    const token = this.token();
    if (token?.problem) throw new Abandoned(token.problem);
    if (token?.inner)
      malformed(token.span, "An ACSL comment must stand before a function or a statement, or at the end of a block.");
    if (token?.text === "_Pragma") unsupported(token.span, "_Pragma");
    const odd = token?.kind === "symbol" ? describeCharacter(token.text, this.logic ? "ACSL" : "C") : undefined;
    return malformed(
      this.here,
      odd ?? `Expected ${what}, but ${token ? `found \`${token.text.slice(0, 40)}\`` : "the text ends here"}.`,
    );
  }

  name(what = "a name"): Named {
    if (!this.isName() || this.peek().startsWith("\\")) this.expected(what);
    const { text, span } = this.next();
    return { name: text, nameSpan: span };
  }

  /** From `start` to the last token that was taken. */
  since(start: Span): Span {
    return covering(start, this.tokens[this.position - 1].span);
  }

  foreign(start: Span, what: string): Foreign {
    return { kind: "foreign", span: this.since(start), what };
  }

  separated<T>(read: () => T): T[] {
    const items = [read()];
    while (this.take(",")) items.push(read());
    return items;
  }

  enclosed<T>(open: "(" | "[" | "{", read: () => T): T {
    const { awaitsColon } = this;
    this.expect(open);
    this.awaitsColon = false;
    const result = read();
    this.awaitsColon = awaitsColon;
    this.expect(CLOSING.get(open) ?? "");
    return result;
  }

  /** The place after the bracket that closes the one here. Brackets of other kinds do not count. */
  afterPartner(): number {
    const open = this.peek();
    const close = CLOSING.get(open) ?? this.expected("`(`");
    for (let at = this.position, depth = 0; at < this.tokens.length; at++) {
      if (this.tokens[at].text === open) depth++;
      else if (this.tokens[at].text === close && --depth === 0) return at + 1;
    }
    const problem = this.tokens.slice(this.position).find((each) => each.problem)?.problem;
    if (problem) throw new Abandoned(problem);
    return malformed(this.here, `This \`${open}\` is never closed.`);
  }

  /** Only for what becomes a foreign node, or means nothing. */
  skipBrackets(): void {
    this.position = this.afterPartner();
  }

  nested<T>(read: () => T): T {
    if (this.depth >= MAX_DEPTH) tooDeep(this.here);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }
}
