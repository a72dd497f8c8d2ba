// Parses the successive versions of one file, piece by piece, so that a syntax error stays within one declaration.
// An unchanged piece is not parsed again, and a changed one incrementally.
import type { Diagnostic } from "../../core/diagnostics";
import { remember } from "../../core/maps";
import type { Span } from "../../core/span";
import type { Extent } from "../editing";
import type { Host } from "../language";
import { MAX_SURVEYED, MAX_SYNTAX_ERRORS, type StaticCode, staticError, tokensIn, tooManyErrors } from "../problems";
import { type FileReader, Loader, type ParsedFile } from "../sources";
import { tokenizeBy } from "../tokens";
import { type Concrete, treeCopier } from "./concrete";
import type { Grammar, Parsed } from "./grammar";
import { type Lexis, mend, type Mended } from "./recovery";
import { joined, type Sectioning, sectionsOf } from "./sections";

export interface Piece {
  readonly start: number;
  readonly text: string;
}

export interface SyntaxProblem extends Extent {
  readonly code?: StaticCode;
  readonly message: string;
}

/** What follows from a piece's text alone, wherever it stands. Offsets count from its start. */
export interface Reading {
  /** After a syntax error, as much as the language trusts. For the editor, the tree of the mended text. */
  readonly root?: Concrete;
  /** The tree lacks a part of the declaration. */
  readonly isPartial?: boolean;
  /** The editor is told of none. */
  readonly problems: readonly SyntaxProblem[];
  /** Set if the text was mended. */
  readonly dropped?: Mended["dropped"];
}

/** The tree of the piece at `start`, for what the editor needs beside names. */
export type Outline = Partial<Mended> & { readonly start: number };

export interface Syntax<Declaration> extends Lexis {
  /** The first is that of the library's files. */
  readonly extensions: readonly string[];
  /** The pieces must cover the text. One may be the whole of it. */
  cut(text: string): readonly Piece[];
  readonly sectioning?: Sectioning;
  /** Of a piece that does not parse. */
  explain(grammar: Grammar, parsed: Parsed, copy: (parsed: Parsed) => Concrete): Reading;
  /** Asked again only when the piece has changed or moved, so its declarations stay the same objects. Its problems are reported. */
  read(file: string, piece: Piece, reading: Reading): ParsedFile<Declaration>;
}

/** Only the editor may be given mended text: it is a guess at what was meant. */
export function loaderOf<Declaration extends object>(
  syntax: Syntax<Declaration>,
  grammar: Grammar,
  host: Host,
  mode: "strict" | "mended",
) {
  return new Loader(host, syntax.extensions, (file) => new PieceReader(syntax, grammar, file, mode));
}

/** A declaration's piece, and an object that is the same wherever and whenever a piece has that text. */
export interface Placing {
  readonly identity: object;
  readonly span: Span;
}

const placings = new WeakMap<object, Placing>();

export function placingOf(declaration: object): Placing | undefined {
  return placings.get(declaration);
}

interface ParsedText extends Reading {
  readonly parsed: Parsed;
}

interface ReadPiece<Declaration> {
  readonly reading: Reading;
  /** One for each declaration. */
  readonly identities: object[];
  /** Its spans hold only while the piece stays at `start`. */
  placed?: ParsedFile<Declaration> & { readonly start: number };
}

class PieceReader<Declaration extends object> implements FileReader<Declaration> {
  /** By the text of a piece, or of a section of one. */
  private readonly trees = new Map<string, ParsedText>();
  private pieces = new Map<string, ReadPiece<Declaration>>();
  /** Of the last version with no syntax error. An open brace or comment changes how the rest is cut, but only for a while. */
  private sound = { texts: new Set<string>(), pieces: this.pieces };
  private readonly copy: (parsed: Parsed) => Concrete;

  constructor(
    private readonly syntax: Syntax<Declaration>,
    private readonly grammar: Grammar,
    private readonly file: string,
    private readonly mode: "strict" | "mended",
  ) {
    const copyTree = treeCopier(grammar.language, syntax.leaves);
    this.copy = ({ tree }) => copyTree(tree);
  }

  read(text: string): ParsedFile<Declaration> {
    const isRefused = this.mode === "mended" && text.length > MAX_SURVEYED && tokensIn(text) > MAX_SURVEYED;
    const pieces = isRefused ? [] : this.syntax.cut(text);
    const sections = pieces.map((piece) => sectionsOf(piece.text, this.syntax.sectioning));
    const texts = new Set([...pieces, ...sections.flat()].map((each) => each.text));
    const gone = [...this.trees.values()].filter(({ parsed }) => !texts.has(parsed.text));
    const wasSound = ({ parsed }: ParsedText) => this.sound.texts.has(parsed.text);
    const outdated = [...gone.filter((each) => !wasSound(each)), ...gone.filter(wasSound)];
    const earlier = this.pieces;
    this.pieces = new Map();

    const results: ParsedFile<Declaration>[] = [];
    let [changed, errors] = [0, 0];
    const parse = (part: string) => remember(this.trees, part, () => this.parse(part, outdated.at(changed++)?.parsed));
    const readingOf = (piece: Piece, parts: readonly Piece[]): Reading => {
      const { sectioning } = this.syntax;
      const readings = sectioning && parts.length > 1 && parts.map((each) => parse(each.text));
      return (readings ? joined(parts, readings, sectioning) : undefined) ?? parse(piece.text);
    };
    for (const [i, piece] of pieces.entries()) {
      if (errors >= MAX_SYNTAX_ERRORS) {
        results.push({ declarations: [], diagnostics: [tooManyErrors(this.file, piece.start)] });
        break;
      }
      // A declaration that stands twice must not be taken for the first, moved.
      const isRepeated = this.pieces.has(piece.text);
      const known = (isRepeated ? undefined : (earlier.get(piece.text) ?? this.sound.pieces.get(piece.text))) ?? {
        reading: readingOf(piece, sections[i]),
        identities: [],
      };
      if (!isRepeated) this.pieces.set(piece.text, known);
      if (known.placed?.start !== piece.start) known.placed = { ...this.place(piece, known), start: piece.start };
      results.push(known.placed);
      errors += known.reading.problems.length + (known.reading.dropped ? 1 : 0);
    }
    if (errors === 0) this.sound = { texts, pieces: this.pieces };
    for (const { parsed } of outdated.filter((each) => !wasSound(each))) {
      this.trees.delete(parsed.text);
      parsed.tree.delete();
    }
    return {
      declarations: results.flatMap((each) => each.declarations),
      imports: results.flatMap((each) => each.imports ?? []),
      diagnostics: results.flatMap((each) => each.diagnostics),
      outlines: results.flatMap((each) => each.outlines ?? []),
    };
  }

  dispose(): void {
    for (const { parsed } of this.trees.values()) parsed.tree.delete();
    this.trees.clear();
    this.pieces.clear();
    this.sound.pieces.clear();
  }

  private parse(text: string, earlier: Parsed | undefined): ParsedText {
    const { grammar, syntax, copy } = this;
    const parsed = grammar.parse(text, earlier);
    if (!parsed.tree.rootNode.hasError) return { parsed, problems: [], root: copy(parsed) };
    if (this.mode === "strict") return { parsed, ...syntax.explain(grammar, parsed, copy) };
    return {
      parsed,
      problems: [],
      ...(mend(grammar, syntax, text, copy) ?? { dropped: tokenizeBy(syntax.lexicon, text).tokens }),
    };
  }

  private place(piece: Piece, { reading, identities }: ReadPiece<Declaration>): ParsedFile<Declaration> {
    const { file } = this;
    const located = ({ code = "parser.error", start, end, message }: SyntaxProblem): Diagnostic =>
      staticError(code, { file, start: piece.start + start, end: piece.start + end }, message);
    const read = this.syntax.read(file, piece, reading);
    const span = { file, start: piece.start, end: piece.start + piece.text.length };
    for (const [i, each] of read.declarations.entries()) placings.set(each, { identity: (identities[i] ??= {}), span });
    const outlines = [{ start: piece.start, root: reading.root, dropped: reading.dropped }];
    return { ...read, diagnostics: [...read.diagnostics, ...reading.problems.map(located)], outlines };
  }
}
