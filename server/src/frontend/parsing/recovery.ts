// Makes a sound tree of text that does not parse, by the method of Röhrich ("Methods for the automatic construction of error
// correcting parsers", Acta Informatica 13, 1980). Where the parser is stuck, the text is continued towards its end, a token at a
// time, until the rejected token fits. If it never does, that token is dropped.
//
//   assert f(x.  goto end     becomes     assert f(x.□) goto end
//
// The tree has the offsets of the text as it is. An inserted token has no width, so an inserted name is the empty text.
import { remember } from "../../core/maps";
import type { Extent } from "../editing";
import { endsTooDeep } from "../problems";
import { firstIndex, type Lexicon, type Token, tokenizeBy } from "../tokens";
import type { Concrete } from "./concrete";
import type { Grammar, Parsed, Rejection } from "./grammar";

export interface Lexis {
  /** The grammar's named types that never have children. The first is that of names. */
  readonly leaves: readonly string[];
  /**
   * The symbols that may be inserted, among them that of names. Always taking the first that fits must end any construct: so
   * closing brackets come first, and what can follow any expression comes last.
   */
  readonly fillers: readonly string[];
  readonly lexicon: Lexicon;
}

/** A name that no program is likely to have. */
export const HOLE = "hole0of0krait";

export interface Mended {
  readonly root: Concrete;
  /** The tokens that the tree lacks. */
  readonly dropped: readonly Token[];
}

/** In steps of the parser, for the errors and again for the end. It trades the repair of hopeless text against a quick answer. */
const BUDGET = 400_000;
const MAX_INSERTIONS = 16;
/** How far back from a rejected token the start of its line is tried, in tokens. */
const MAX_RETREAT = 12;

interface Word extends Extent {
  readonly text: string;
}

/** Words as one text without comments, and where each starts and ends in that. */
interface Line {
  readonly text: string;
  readonly places: readonly Extent[];
}

function join(words: readonly Word[]): Line {
  let text = "";
  const places = words.map((word, i) => {
    const before = i > 0 ? words[i - 1] : undefined;
    if (before && (before.end < word.start || before.start === before.end || word.start === word.end)) text += " ";
    text += word.text;
    return { start: text.length - word.text.length, end: text.length };
  });
  return { text, places };
}

/** The word with this index is rejected; past the last word, the end of the text is. */
interface Stuck extends Pick<Rejection, "state"> {
  readonly index: number;
}

export function mend(grammar: Grammar, lexis: Lexis, text: string, copy: (parsed: Parsed) => Concrete): Mended | undefined {
  return Mending.of(grammar, lexis, text, (mending) => (mending.finish() ? mending.tree(copy) : undefined));
}

/** Those of the symbols that may come after the text, whatever errors it has. */
export function followers(grammar: Grammar, lexis: Lexis, text: string, symbols: readonly string[]): string[] {
  return Mending.of(grammar, lexis, text, (mending) => mending.followers(symbols)) ?? [];
}

class Mending {
  private words: Word[];
  private readonly dropped: Token[] = [];
  private readonly tokens: readonly Token[];
  /** Of the words as they were at the last repair. Trials reuse its subtrees. */
  private base: Parsed;
  private limit: number;
  /** The filler after each text. Each of a run of dropped tokens asks for the same ones. */
  private readonly continuations = new Map<string, [Word | undefined]>();

  private constructor(
    private readonly grammar: Grammar,
    private readonly lexis: Lexis,
    private readonly text: string,
  ) {
    this.tokens = tokenizeBy(lexis.lexicon, text).tokens;
    this.words = [...this.tokens];
    this.base = grammar.parse(join(this.words).text);
    this.limit = grammar.steps + BUDGET;
  }

  /** The work starts once every word is accepted. Only the end of the text may still be missing. */
  static of<T>(grammar: Grammar, lexis: Lexis, text: string, work: (mending: Mending) => T): T | undefined {
    if (endsTooDeep(text)) return undefined;
    const mending = new Mending(grammar, lexis, text);
    try {
      mending.repairAll();
      mending.limit = grammar.steps + BUDGET;
      return work(mending);
    } finally {
      mending.base.tree.delete();
    }
  }

  finish(): boolean {
    for (let stuck = this.nextError(); stuck; stuck = this.nextError()) {
      const filler = this.isSpent ? undefined : this.fillerAfter(this.words, stuck.state);
      if (!filler) return false;
      this.adopt([...this.words, filler]);
    }
    return true;
  }

  followers(symbols: readonly string[]): string[] {
    const open = this.grammar.lookahead(this.stateAfter(this.words));
    return symbols.filter((each) => open.includes(each) && this.accepts([...this.words, this.inserted(each, this.words)]));
  }

  tree(copy: (parsed: Parsed) => Concrete): Mended {
    const { words } = this;
    const { places } = join(words);
    const original = (offset: number, index: number) => {
      const word = words.at(index);
      return word ? Math.min(word.start + Math.max(offset - places[index].start, 0), word.end) : (words.at(-1)?.end ?? 0);
    };
    const root = copy(this.base);
    const nodes = [root];
    for (const node of nodes) {
      const start = original(
        node.start,
        firstIndex(places, ({ end }) => end > node.start),
      );
      const end = original(
        node.end,
        firstIndex(places, ({ end }) => end >= node.end),
      );
      Object.assign(node, { start, end: Math.max(start, end) });
      for (const child of node.children) nodes.push(child);
    }
    return { root, dropped: this.dropped };
  }

  private get isSpent(): boolean {
    return this.grammar.steps > this.limit;
  }

  private repairAll(): void {
    for (let stuck = this.nextError(); stuck && stuck.index < this.words.length; stuck = this.nextError()) {
      const { index } = stuck;
      const lineStart = this.lineStart(index);
      const repaired =
        this.spelledOut(index) ??
        (lineStart === undefined ? undefined : this.continued(index, lineStart)) ??
        this.continued(index);
      const lost = repaired ? [] : this.words.slice(index, this.isSpent ? undefined : index + 1);
      for (const { start, end } of lost)
        if (start < end) this.dropped.push(this.tokens[firstIndex(this.tokens, (each) => each.end > start)]);
      this.adopt(repaired ?? this.words.toSpliced(index, lost.length));
    }
  }

  /** The words with a whole keyword for one that stands alone on its line and is being typed. It may have passed as a name. */
  private spelledOut(rejected: number): Word[] | undefined {
    const { words, text } = this;
    for (const index of [rejected, rejected - 1].filter((each) => each >= 0)) {
      const word = words[index];
      const gaps = [text.slice(words[index - 1]?.end, word.start), text.slice(word.end, words.at(index + 1)?.start)];
      if (!/^[a-z]+$/.test(word.text) || !gaps.every((gap) => gap.includes("\n"))) continue;
      const keywords = this.grammar
        .lookahead(this.stateAfter(words.slice(0, index)))
        .filter((each) => each.startsWith(word.text) && each !== word.text && this.grammar.isLiteral(each));
      // The keywords of clauses are longer than those that start a declaration.
      for (const keyword of keywords.sort((a, b) => b.length - a.length)) {
        const spelled = words.with(index, { ...word, text: keyword });
        if (this.accepts(spelled.slice(0, rejected + 1))) return spelled;
      }
    }
    return undefined;
  }

  /** A line that is not indented further than the one above most likely starts something new: that one was left unfinished. */
  private lineStart(index: number): number | undefined {
    const { text, words } = this;
    const startOfLine = (i: number) => text.lastIndexOf("\n", words[i].start - 1) + 1;
    const indentation = (i: number) => text.slice(startOfLine(i), words[i].end).search(/\S/);
    for (let i = index; i > 0 && i >= index - MAX_RETREAT; i--) {
      if (startOfLine(i) >= words[i - 1].end) return indentation(i) <= indentation(i - 1) ? i : undefined;
    }
    return undefined;
  }

  /** The words with insertions such that the rejected one is accepted: right before it, or else before its line. */
  private continued(rejected: number, lineStart?: number): Word[] | undefined {
    const from = lineStart ?? rejected;
    const [head, middle] = [this.words.slice(0, from), this.words.slice(from, rejected + 1)];
    const next = () => remember(this.continuations, join(head).text, () => [this.fillerAfter(head, this.stateAfter(head))])[0];
    // A list that needs no separators could go on for ever.
    const isEndless = () => head.length >= from + 3 && head.slice(-3).every(({ text }) => text === HOLE);
    for (let filler = next(); filler && head.length < from + MAX_INSERTIONS && !isEndless() && !this.isSpent;) {
      head.push(filler);
      filler = next();
      // A line that starts something new does not give the name that the line above lacks.
      if ((lineStart === undefined || filler?.text !== HOLE) && this.accepts([...head, ...middle]))
        return [...head, ...this.words.slice(from)];
    }
    return undefined;
  }

  private fillerAfter(head: readonly Word[], state: number): Word | undefined {
    const open = this.grammar.lookahead(state);
    const fillers = this.lexis.fillers.filter((each) => open.includes(each)).map((each) => this.inserted(each, head));
    return fillers.find((each) => this.accepts([...head, each]));
  }

  private inserted(symbol: string, head: readonly Word[]): Word {
    const offset = head.at(-1)?.end ?? 0;
    return { text: symbol === this.lexis.leaves[0] ? HOLE : symbol, start: offset, end: offset };
  }

  private accepts(words: readonly Word[]): boolean {
    const { text } = join(words);
    return (this.grammar.rejection(`${text} `, this.base)?.offset ?? Infinity) >= text.length;
  }

  /** No token starts with this character, so the parser stops right there. */
  private stateAfter(words: readonly Word[]): number {
    return this.grammar.rejection(`${join(words).text} \u0001`, this.base)?.state ?? 0;
  }

  private nextError(): Stuck | undefined {
    const rejection = this.base.tree.rootNode.hasError ? this.grammar.rejection(this.base.text, this.base) : undefined;
    if (!rejection) return undefined;
    this.base = { ...this.base, sound: rejection.offset };
    return { state: rejection.state, index: firstIndex(join(this.words).places, ({ end }) => end > rejection.offset) };
  }

  private adopt(words: Word[]): void {
    const { base } = this;
    this.words = words;
    this.base = this.grammar.parse(join(words).text, base);
    base.tree.delete();
  }
}
