// A tree-sitter grammar with its parser. Nothing here knows a particular language.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Edit, Language, type ParseOptions, Parser, type Point, type Tree } from "web-tree-sitter";
import type { Extent } from "../editing";

/** A text with its tree, which its holder must delete. */
export interface Parsed {
  readonly text: string;
  readonly tree: Tree;
  /** If the text has an error, how much of it is known to be accepted. */
  readonly sound?: number;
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
  /** The work of all searches for a rejection so far. */
  steps = 0;
  private readonly parser = new Parser();

  private constructor(readonly language: Language) {
    this.parser.setLanguage(language);
  }

  static async open(root: string, name: string, folder = join("grammars", name)): Promise<Grammar> {
    const path = join(root, folder, `tree-sitter-${name}.wasm`);
    // One after the other, since two starts of the runtime at the same time would each make a memory of their own.
    const language = loaded.get(path) ?? Promise.allSettled(loaded.values()).then(() => load(path));
    loaded.set(path, language);
    return new Grammar(await language);
  }

  /** Reuses those parts of the earlier tree that lie outside the changed text. The earlier tree stays as it is. */
  parse(text: string, earlier?: Parsed): Parsed {
    const tree = this.run(text, earlier);
    if (!tree) throw new Error("tree-sitter gave no tree");
    return { text, tree };
  }

  /**
   * A tree shows how the parser recovered, but not where it was stuck. An error node may start tokens earlier, and a leaf's state
   * is the one before the reductions that led to the error, whose lookahead is too generous. Only the log tells the place.
   */
  rejection(text: string, earlier: Parsed): Rejection | undefined {
    let step = "";
    let furthest: Rejection | undefined;
    let found: Rejection | undefined;
    this.steps += text.length >> 3;
    this.parser.setLogger((message, isLexer) => {
      this.steps++;
      if (isLexer || found) return;
      if (message.startsWith("process ")) step = message;
      // A reading that fails is dropped in silence as long as another goes on.
      else if (message.startsWith("resume ")) found = furthest;
      else if (message.startsWith("detect_error")) {
        const [, state, row, column] = /state:(\d+), row:(\d+), col:(\d+)/.exec(step)?.map(Number) ?? [];
        // The log counts columns in bytes of UTF-16.
        const offset = offsetOf(text, { row, column: column / 2 });
        if (offset > (furthest?.offset ?? -1)) furthest = { offset, state };
      }
    });
    this.run(text, earlier, { progressCallback: () => found !== undefined })?.delete();
    this.parser.setLogger(null);
    this.parser.reset();
    return found;
  }

  private run(text: string, earlier: Parsed | undefined, options?: ParseOptions): Tree | null {
    const old = earlier?.tree.copy();
    if (earlier) old?.edit(difference(earlier, text));
    const tree = this.parser.parse(text, old, options);
    old?.delete();
    return tree;
  }

  /** A superset of the symbols that may come next, because states that differ only in their followers are merged. */
  lookahead(state: number): string[] {
    const iterator = this.language.lookaheadIterator(state);
    const symbols = [...(iterator ?? [])];
    iterator?.delete();
    return symbols;
  }

  /** Whether the symbol is a keyword or sign, which stands for itself. */
  isLiteral(symbol: string): boolean {
    return this.language.idForNodeType(symbol, false) !== null;
  }

  /** The extents of the nodes around the offset, from the inside out. A word that ends there goes before punctuation. */
  enclosing(text: string, offset: number): Extent[] {
    const { tree } = this.parse(text);
    const at = /\w\W?$/y.test(text.slice(Math.max(offset - 1, 0), offset + 1)) && offset > 0 ? offset - 1 : offset;
    const cursor = tree.walk();
    const extents: Extent[] = [];
    while (cursor.gotoFirstChild()) {
      while (cursor.endIndex <= at && cursor.gotoNextSibling());
      if (cursor.startIndex > at || cursor.endIndex <= at) break;
      extents.push({ start: cursor.startIndex, end: cursor.endIndex });
    }
    cursor.delete();
    tree.delete();
    return extents.reverse();
  }

  dispose(): void {
    this.parser.delete();
  }
}

/** The offset of the first node that error recovery has made. */
function firstError(tree: Tree): number {
  const cursor = tree.walk();
  while (!cursor.currentNode.isError && cursor.gotoFirstChild()) {
    while (!cursor.currentNode.hasError && cursor.gotoNextSibling());
  }
  // An error with no visible node of its own hides somewhere in the parent.
  while (!cursor.currentNode.hasError && cursor.gotoParent());
  const offset = cursor.startIndex;
  cursor.delete();
  return offset;
}

/**
 * The one replacement that leads to the new text. All that follows an error counts as replaced: tree-sitter would reuse a
 * subtree together with the errors inside it.
 */
function difference({ text: before, tree, sound }: Parsed, after: string): Edit {
  const { hasError } = tree.rootNode;
  const limit = Math.min(hasError ? (sound ?? firstError(tree)) : before.length, after.length);
  let start = 0;
  while (start < limit && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  const sameFromEnd = (i: number) => before.charCodeAt(before.length - 1 - i) === after.charCodeAt(after.length - 1 - i);
  let kept = 0;
  while (!hasError && kept < limit - start && sameFromEnd(kept)) kept++;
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
