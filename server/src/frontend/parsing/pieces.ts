// Parses the successive versions of one file, piece by piece, so that a syntax error stays within one declaration.
// An unchanged piece is not parsed again, and a changed one incrementally.
import type { Diagnostic } from "../../core/diagnostics";
import type { Extent } from "../editing";
import type { Host } from "../language";
import { MAX_SURVEYED, MAX_SYNTAX_ERRORS, type StaticCode, staticError, tokensIn, tooManyErrors } from "../problems";
import { type FileReader, Loader, type ParsedFile } from "../sources";
import { type Concrete, treeCopier } from "./concrete";
import type { Grammar, Parsed } from "./grammar";
import { type Lexis, mend, type Mended } from "./recovery";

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
}

/** The tree of the piece at `start`, for what the editor needs beside names. */
export type Outline = Partial<Mended> & { readonly start: number };

export interface Syntax<Declaration> extends Lexis {
  /** The first is that of the library's files. */
  readonly extensions: readonly string[];
  /** The pieces must cover the text. One may be the whole of it. */
  cut(text: string): readonly Piece[];
  /** Of a piece that does not parse. */
  explain(grammar: Grammar, parsed: Parsed, copy: (parsed: Parsed) => Concrete): Reading;
  /** Asked again only when the piece has changed or moved, so its declarations stay the same objects. Its problems are reported. */
  read(file: string, piece: Piece, reading: Reading): ParsedFile<Declaration>;
}

/** Only the editor may be given mended text: it is a guess at what was meant. */
export function loaderOf<Declaration>(syntax: Syntax<Declaration>, grammar: Grammar, host: Host, mode: "strict" | "mended") {
  return new Loader(host, syntax.extensions, (file) => new PieceReader(syntax, grammar, file, mode));
}

interface ParsedPiece<Declaration> extends Reading, Partial<Mended> {
  readonly parsed: Parsed;
  /** Its spans hold only while the piece stays at `start`. */
  placed?: ParsedFile<Declaration> & { readonly start: number };
}

class PieceReader<Declaration> implements FileReader<Declaration> {
  private readonly pieces = new Map<string, ParsedPiece<Declaration>>();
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
    const texts = new Set(pieces.map((piece) => piece.text));
    const outdated = [...this.pieces.values()].filter(({ parsed }) => !texts.has(parsed.text));
    for (const { parsed } of outdated) this.pieces.delete(parsed.text);

    const results: ParsedFile<Declaration>[] = [];
    let [changed, errors] = [0, 0];
    for (const piece of pieces) {
      if (errors >= MAX_SYNTAX_ERRORS) {
        results.push({ declarations: [], diagnostics: [tooManyErrors(this.file, piece.start)] });
        break;
      }
      const known = this.pieces.get(piece.text) ?? this.parse(piece.text, outdated.at(changed++)?.parsed);
      this.pieces.set(piece.text, known);
      if (known.placed?.start !== piece.start) known.placed = { ...this.place(piece, known), start: piece.start };
      results.push(known.placed);
      errors += known.problems.length + (known.dropped ? 1 : 0);
    }
    for (const { parsed } of outdated) parsed.tree.delete();
    return {
      declarations: results.flatMap((each) => each.declarations),
      imports: results.flatMap((each) => each.imports ?? []),
      diagnostics: results.flatMap((each) => each.diagnostics),
      outlines: results.flatMap((each) => each.outlines ?? []),
    };
  }

  dispose(): void {
    for (const { parsed } of this.pieces.values()) parsed.tree.delete();
    this.pieces.clear();
  }

  private parse(text: string, earlier: Parsed | undefined): ParsedPiece<Declaration> {
    const { grammar, syntax, copy } = this;
    const parsed = grammar.parse(text, earlier);
    if (!parsed.tree.rootNode.hasError) return { parsed, problems: [], root: copy(parsed) };
    if (this.mode === "strict") return { parsed, ...syntax.explain(grammar, parsed, copy) };
    return { parsed, problems: [], ...(mend(grammar, syntax, text, copy) ?? { dropped: syntax.tokenize(text).tokens }) };
  }

  private place(piece: Piece, reading: ParsedPiece<Declaration>): ParsedFile<Declaration> {
    const { file } = this;
    const located = ({ code = "parser.error", start, end, message }: SyntaxProblem): Diagnostic =>
      staticError(code, { file, start: piece.start + start, end: piece.start + end }, message);
    const read = this.syntax.read(file, piece, reading);
    const outlines = [{ start: piece.start, root: reading.root, dropped: reading.dropped }];
    return { ...read, diagnostics: [...read.diagnostics, ...reading.problems.map(located)], outlines };
  }
}
