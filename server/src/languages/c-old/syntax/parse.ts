// From the text of a C file to its declarations. Each is parsed on its own, so that an error spoils only one.
import type { Diagnostic } from "../../../core/diagnostics";
import { type Concrete, treeCopier } from "../../../frontend/parsing/concrete";
import type { Grammar } from "../../../frontend/parsing/grammar";
import { Abandoned, attempt, MAX_SYNTAX_ERRORS, tooManyErrors } from "../../../frontend/problems";
import type { ParsedFile } from "../../../frontend/sources";
import { LIBRARY_TYPES } from "../library";
import { malformed, unsupported } from "../problems";
import type { CType } from "../types";
import { preprocess } from "./preprocess";
import { readAnnotation } from "./read-annotations";
import { readDeclaration, readDeclarator, readSpecifiers } from "./read-declarations";
import { readBlock } from "./read-statements";
import { Source } from "./source";
import { covering, partnerOf, type Token, tokenize, TYPE_WORDS } from "./tokens";
import type { Clause, Declaration, FunctionDeclaration } from "./tree";

/** A declaration ends with a semicolon, or with the body of a function. */
export function cutIntoDeclarations(tokens: readonly Token[]): Token[][] {
  const pieces: Token[][] = [];
  let start = 0;
  let isType = false;
  for (let at = 0; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "=" || text === "typedef") isType = true;
    const isBody = text === "{" && !isType && tokens[at - 1]?.text === ")";
    if (text === "{" || text === "(") at = partnerOf(tokens, at);
    if (text !== ";" && !isBody && at < tokens.length - 1) continue;
    pieces.push(tokens.slice(start, at + 1));
    [start, isType] = [at + 1, false];
  }
  return pieces;
}

type Types = ReadonlyMap<string, CType>;

/** A piece's declarations, and the names of types before and after it. */
interface Reading {
  readonly declarations: readonly Declaration[];
  readonly before: Types;
  readonly after: Types;
}

function keyOf(tokens: readonly Token[]): string {
  return tokens.map(({ text, span, inner = [] }) => `${span.start} ${span.end} ${text}\0${keyOf(inner)}`).join("\0");
}

export class FileParser {
  private readonly copy;
  /** By the shape of each declaration of the last text, which most edits leave as it is. */
  private trees = new Map<string, Concrete>();
  private earlier = this.trees;
  /** Of the last text, by the tokens of each piece. */
  private readings = new Map<string, Reading>();

  constructor(
    private readonly grammar: Grammar,
    private readonly file: string,
  ) {
    this.copy = treeCopier(grammar.language, ["identifier", "number_literal", "string_literal", "primitive_type"]);
  }

  /** The errors are those of declarations that could not be read at all. Any function may depend on those. */
  read(text: string): ParsedFile<Declaration> {
    const diagnostics: Diagnostic[] = [];
    const report = (each: Diagnostic): number => diagnostics.push(each);
    let types: Types = LIBRARY_TYPES;
    const known = this.readings;
    this.readings = new Map();
    this.earlier = this.trees;
    this.trees = new Map();
    const tokens = attempt({ file: this.file, start: 0, end: 0 }, report, () => preprocess(tokenize(this.file, text))) ?? [];
    const declarations = cutIntoDeclarations(tokens).flatMap((piece) => {
      if (diagnostics.length === MAX_SYNTAX_ERRORS) report(tooManyErrors(this.file, piece[0].span.start));
      if (diagnostics.length > MAX_SYNTAX_ERRORS) return [];
      // Steps and hovers quote the text as it is written.
      const key = text.slice(piece[0].span.start, piece[piece.length - 1].span.end) + keyOf(piece);
      const same = known.get(key);
      const reading = same?.before === types ? same : attempt(piece[0].span, report, () => this.readPiece(piece, types));
      if (!reading) return [];
      this.readings.set(key, reading);
      types = reading.after;
      return reading.declarations;
    });
    return { declarations, diagnostics };
  }

  dispose(): void {
    this.trees.clear();
  }

  private readPiece(piece: readonly Token[], before: Types): Reading {
    const types = new Map(before);
    const declarations = this.readOrRescue(piece, types);
    return { declarations, before, after: [...types].every(([name, type]) => before.get(name) === type) ? before : types };
  }

  private treeOf(source: Source): Concrete {
    let root = this.trees.get(source.shape) ?? this.earlier.get(source.shape);
    if (!root) {
      source.checkTokens();
      const { tree } = this.grammar.parse(source.shape);
      try {
        root = tree.rootNode.hasError ? source.reject(tree) : this.copy(tree);
      } finally {
        tree.delete();
      }
    }
    this.trees.set(source.shape, root);
    return root;
  }

  /** Of a function with a syntax error in its body, the heading still counts, so that the other functions can be verified. */
  private readOrRescue(piece: readonly Token[], types: Map<string, CType>): Declaration[] {
    try {
      return this.declarations(new Source(piece, types));
    } catch (error) {
      const open = piece.findIndex(({ text }) => text === "{");
      const last = piece[piece.length - 1];
      if (!(error instanceof Abandoned) || piece[open - 1]?.text !== ")" || partnerOf(piece, open) !== piece.length - 1)
        throw error;
      const heading = this.declarations(new Source([...piece.slice(0, open + 1), last], types));
      if (!heading.some(({ kind }) => kind === "function")) throw error;
      return heading.map((each) =>
        each.kind === "function" ? { ...each, problem: error.diagnostic, calls: callsIn(piece.slice(open)) } : each,
      );
    }
  }

  private declarations(source: Source): Declaration[] {
    const notes = source.takeAnnotations(0).flatMap((each) => readAnnotation(each, source.types));
    const contract = notes.filter((each) => "keyword" in each);
    const declarations = this.treeOf(source).children.flatMap((node) => readTopLevel(source, node, contract));
    const stray = contract.find(({ keyword }) => !/^(requires|ensures|assigns)$/.test(keyword));
    if (stray) malformed(stray.span, `\`${stray.keyword}\` must stand inside a function.`);
    if (contract.length > 0 && (declarations.length !== 1 || declarations[0].kind !== "function"))
      malformed(contract[0].span, "A contract must stand right before one function.");
    // The attribute of a type is refused where the type is used.
    if (source.tokens.at(0)?.text === "typedef" && declarations.length === 0) source.attribute = undefined;
    if (!declarations.some((each) => each.kind === "function" && each.body)) checkLeftovers(source);
    return [...notes.filter((each) => "kind" in each), ...declarations];
  }
}

function callsIn(body: readonly Token[]): Set<string> {
  return new Set(
    body.filter((_, at) => body.at(at + 1)?.text === "(" && !TYPE_WORDS.has(body[at - 1]?.text)).map(({ text }) => text),
  );
}

function checkLeftovers({ annotations, attribute }: Source): void {
  for (const [first] of annotations.values())
    malformed(first.span, "An ACSL comment must stand before a function or a statement, or at the end of a block.");
  if (attribute) unsupported(attribute.span, `the attribute ${attribute.text}`);
}

function readTopLevel(source: Source, node: Concrete, contract: readonly Clause[]): Declaration[] {
  if (node.type === "function_definition") return [readFunction(source, node, contract)];
  if (node.type === "expression_statement" && node.children.length === 0) return [];
  if (!/^(declaration|type_definition|(enum|struct|union)_specifier)$/.test(node.type))
    malformed(source.token(node).span, "Expected a declaration, which starts with a type.");
  return readDeclaration(source, node).map((each) =>
    each.kind === "variable" && each.type.kind === "function"
      ? { ...each, kind: "function", type: each.type, contract, calls: new Set() }
      : each,
  );
}

function readFunction(source: Source, node: Concrete, contract: readonly Clause[]): FunctionDeclaration {
  const { type: base, rest } = readSpecifiers(source, node);
  const { name, nameSpan, type } = readDeclarator(source, rest[0], base, node);
  if (type.kind !== "function" || rest.length !== 2)
    malformed(nameSpan, "Expected the parameters of a function, each with its type, and then its body.");
  const calls = callsIn(source.tokens.slice(source.first(rest[1])));
  let problem: Diagnostic | undefined;
  const body = attempt(
    nameSpan,
    (each) => (problem = each),
    () => {
      const statements = readBlock(source, rest[1]);
      checkLeftovers(source);
      return statements;
    },
  );
  const span = covering(contract.at(0)?.span ?? nameSpan, source.span(node));
  return { kind: "function", span, name, nameSpan, type, contract, body: body ?? [], problem, calls };
}
