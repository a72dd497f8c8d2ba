// A tree-sitter grammar with its parser. Nothing here knows a particular language.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Edit, Language, Parser, type Point, type Tree } from "web-tree-sitter";

/** A text with its tree, which its holder must delete. */
export interface Parsed {
  readonly text: string;
  readonly tree: Tree;
}

/** The first token that no program can have at its place. */
export interface Rejection {
  /** The end of the last token that was accepted. */
  readonly offset: number;
  readonly state: number;
}

// WebAssembly code can never be unloaded, so each grammar is loaded once and then only read.
const loaded = new Map<string, Promise<Language>>();

async function load(path: string): Promise<Language> {
  const [bytes] = await Promise.all([readFile(path), Parser.init()]);
  return Language.load(bytes);
}

export class Grammar {
  private readonly parser = new Parser();

  private constructor(readonly language: Language) {
    this.parser.setLanguage(language);
  }

  static async open(root: string, name: string): Promise<Grammar> {
    const path = join(root, "grammars", name, `tree-sitter-${name}.wasm`);
    // One after the other, since two starts of the runtime at the same time would each make a memory of their own.
    const language = loaded.get(path) ?? Promise.allSettled(loaded.values()).then(() => load(path));
    loaded.set(path, language);
    return new Grammar(await language);
  }

  /** Reuses those parts of the earlier tree that lie outside the changed text. The earlier tree stays as it is. */
  parse(text: string, earlier?: Parsed): Parsed {
    const old = earlier?.tree.copy();
    if (earlier && earlier.text !== text) old?.edit(difference(earlier.text, text));
    const tree = this.parser.parse(text, old);
    old?.delete();
    if (!tree) throw new Error("tree-sitter gave no tree");
    return { text, tree };
  }

  /** A tree shows how the parser recovered, but not where it was stuck nor in which state. Only its log tells that. */
  rejection(text: string, earlier: Parsed): Rejection | undefined {
    const stuck = new Map<string, RegExpExecArray>();
    let step: RegExpExecArray | null = null;
    let found: RegExpExecArray | undefined;
    this.parser.setLogger((message, isLexer) => {
      if (isLexer || found) return;
      if (message.startsWith("process ")) step = /version:(\d+).*state:(\d+), row:(\d+), col:(\d+)/.exec(message);
      else if (message.startsWith("detect_error") && step) stuck.set(step[1], step);
      else if (message.startsWith("resume ")) found = [...stuck.values()].reduce(later);
    });
    this.parse(text, earlier).tree.delete();
    this.parser.setLogger(null);
    if (!found) return undefined;
    // The log counts columns in bytes of UTF-16.
    return { offset: offsetOf(text, { row: Number(found[3]), column: Number(found[4]) / 2 }), state: Number(found[2]) };
  }

  /** A superset of the symbols that may come next, because states that differ only in their followers are merged. */
  lookahead(state: number): string[] {
    const iterator = this.language.lookaheadIterator(state);
    const symbols = [...(iterator ?? [])];
    iterator?.delete();
    return symbols;
  }

  dispose(): void {
    this.parser.delete();
  }
}

/** Where the parser has forked, the reading that came furthest is the one to explain. */
function later(a: RegExpExecArray, b: RegExpExecArray): RegExpExecArray {
  return (Number(b[3]) - Number(a[3]) || Number(b[4]) - Number(a[4])) > 0 ? b : a;
}

/** The one replacement that turns the first text into the second. */
function difference(before: string, after: string): Edit {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  let kept = 0;
  while (kept < shorter - start && before.charCodeAt(before.length - 1 - kept) === after.charCodeAt(after.length - 1 - kept))
    kept++;
  return new Edit({
    startIndex: start,
    oldEndIndex: before.length - kept,
    newEndIndex: after.length - kept,
    startPosition: pointOf(before, start),
    oldEndPosition: pointOf(before, before.length - kept),
    newEndPosition: pointOf(after, after.length - kept),
  });
}

function pointOf(text: string, offset: number): Point {
  let row = 0;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) {
    row++;
    lineStart = at + 1;
  }
  return { row, column: offset - lineStart };
}

function offsetOf(text: string, { row, column }: Point): number {
  let lineStart = 0;
  for (let i = 0; i < row; i++) lineStart = text.indexOf("\n", lineStart) + 1;
  return lineStart + column;
}
