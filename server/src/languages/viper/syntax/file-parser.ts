// Parses the successive versions of one file. An unchanged piece is not parsed again, and a changed one incrementally.
import type { Diagnostic } from "../../../core/diagnostics";
import { type Concrete, treeCopier } from "../../../frontend/parsing/concrete";
import type { Grammar, Parsed } from "../../../frontend/parsing/grammar";
import { attempt, isTooLarge, MAX_SYNTAX_ERRORS, staticError, tooLarge, tooManyErrors } from "../../../frontend/problems";
import { describeSyntaxErrors, type SyntaxProblem } from "./errors";
import { codeOf, cutIntoPieces, lastOpeningBrace, type Piece } from "./pieces";
import { readDeclarations } from "./read-declarations";
import { ExpressionReader } from "./read-expressions";
import type { Broken, Declaration, Name } from "./tree";

export interface ParsedFile {
  readonly declarations: readonly Declaration[];
  readonly diagnostics: readonly Diagnostic[];
}

/** What follows from a piece's text alone, wherever it stands. */
interface ParsedPiece {
  readonly parsed: Parsed;
  readonly problems: readonly SyntaxProblem[];
  /** After a syntax error, the sound text before it: a whole declaration, or a method without its body. */
  readonly root?: Concrete;
  readonly bodyLost?: boolean;
  /** The syntax trees, whose spans hold only while the piece stays at `start`. */
  placed?: ParsedFile & { readonly start: number };
}

const LEAVES = ["identifier", "integer", "string", "annotation_name", "library_path", "star", "underscore"];

export class FileParser {
  private pieces = new Map<string, ParsedPiece>();
  private readonly copy;

  constructor(
    private readonly grammar: Grammar,
    private readonly file: string,
  ) {
    this.copy = treeCopier(grammar.language, LEAVES);
  }

  parse(text: string): ParsedFile {
    if (isTooLarge(text)) return { declarations: [], diagnostics: [tooLarge(this.file, text)] };
    const pieces = cutIntoPieces(text);
    const texts = new Set(pieces.map((piece) => piece.text));
    const outdated = [...this.pieces.values()].filter(({ parsed }) => !texts.has(parsed.text));
    for (const { parsed } of outdated) this.pieces.delete(parsed.text);

    const results: ParsedFile[] = [];
    let changed = 0;
    let errors = 0;
    for (const piece of pieces) {
      if (errors >= MAX_SYNTAX_ERRORS) {
        results.push({ declarations: [], diagnostics: [tooManyErrors(this.file, piece.start)] });
        break;
      }
      const known = this.pieces.get(piece.text) ?? this.parsePiece(piece.text, outdated.at(changed++));
      this.pieces.set(piece.text, known);
      if (known.placed?.start !== piece.start) known.placed = { ...this.place(piece, known), start: piece.start };
      results.push(known.placed);
      errors += known.problems.length;
    }
    for (const { parsed } of outdated) parsed.tree.delete();
    return {
      declarations: results.flatMap((each) => each.declarations),
      diagnostics: results.flatMap((each) => each.diagnostics),
    };
  }

  dispose(): void {
    for (const { parsed } of this.pieces.values()) parsed.tree.delete();
    this.pieces.clear();
  }

  private parsePiece(text: string, earlier: ParsedPiece | undefined): ParsedPiece {
    const parsed = this.grammar.parse(text, earlier?.parsed);
    if (!parsed.tree.rootNode.hasError) return { parsed, problems: [], root: this.copy(parsed.tree) };

    const problems = describeSyntaxErrors(this.grammar, parsed);
    const accepted = codeOf(text.slice(0, problems[0].accepted));
    // Stray text after a closing brace leaves the declaration whole, unless a further brace shows that it was meant to go on.
    const rest = codeOf(text.slice(accepted.length));
    const isClosed = accepted.endsWith("}") && rest.split("}").length <= rest.split("{").length;
    const whole = isClosed ? this.parsePrefix(parsed, accepted.length) : undefined;
    if (whole) return { parsed, problems, root: whole };
    const header = this.parsePrefix(parsed, lastOpeningBrace(accepted) ?? 0);
    return header?.children.at(-1)?.type === "method" ? { parsed, problems, root: header, bodyLost: true } : { parsed, problems };
  }

  private parsePrefix(parsed: Parsed, length: number): Concrete | undefined {
    const { tree } = this.grammar.parse(parsed.text.slice(0, length), parsed);
    const root = tree.rootNode.hasError ? undefined : this.copy(tree);
    tree.delete();
    return root;
  }

  private place(piece: Piece, { problems, root, bodyLost }: ParsedPiece): ParsedFile {
    const read = new ExpressionReader(this.file, piece);
    const { diagnostics } = read;
    const span = read.span({ start: 0 }, { end: 1 });
    const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
    const declarations = root && attempt(span, report, () => readDeclarations(read, root));
    const flawed = diagnostics.length > 0;
    for (const problem of problems) report(staticError("parser.error", read.span(problem, problem), problem.message));

    if (!declarations || (flawed && declarations[0].kind !== "method"))
      return { declarations: [broken(read, piece)], diagnostics };
    if (!flawed && !bodyLost) return { declarations, diagnostics };
    const extent = read.span(
      { start: root.children[root.children.length - 1].start },
      { end: codeOf(piece.text).trimEnd().length },
    );
    return {
      declarations: declarations.map((each) =>
        each.kind === "method" ? { ...each, body: undefined, damaged: true, span: extent } : each,
      ),
      diagnostics,
    };
  }
}

/** Guesses what a piece was meant to declare: the name after its keyword, and those of its functions, constructors or fields. */
function broken(read: ExpressionReader, { text }: Piece): Broken {
  const code = codeOf(text);
  const keyword = /^\s*([a-z]*)/.exec(code)?.[1] ?? "";
  const inner = new Map([
    ["domain", String.raw`|\bfunction\s+([\w$']+)`],
    ["adt", String.raw`|([\w$']+)\s*[(:]`],
    ["field", String.raw`|([\w$']+)\s*:`],
  ]);
  const names: Name[] = [];
  for (const match of code.matchAll(new RegExp(String.raw`^\s*[a-z]+\s+([\w$']+)${inner.get(keyword) ?? ""}`, "gd"))) {
    const [start, end] = match.indices?.[1] ?? match.indices?.[2] ?? [0, 0];
    const name = (declared: string): Name => ({ kind: "name", text: declared, span: read.span({ start }, { end }) });
    names.push(name(code.slice(start, end)));
    if (keyword === "adt") names.push(name(`is${code.slice(start, end)}`));
  }
  return { kind: "broken", keyword, names, span: read.span({ start: code.search(/\S|$/) }, { end: code.trimEnd().length }) };
}
