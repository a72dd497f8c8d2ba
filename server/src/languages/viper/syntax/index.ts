// How a Viper file becomes declarations, and what is left of one that has a syntax error.
import type { Diagnostic } from "../../../core/diagnostics";
import { childrenOf, type Concrete, lastChild } from "../../../frontend/parsing/concrete";
import type { Grammar, Parsed } from "../../../frontend/parsing/grammar";
import type { Piece, Reading, Syntax } from "../../../frontend/parsing/pieces";
import { attempt } from "../../../frontend/problems";
import type { ParsedFile } from "../../../frontend/sources";
import { Movable } from "../../../trees/moved";
import { words } from "../../../frontend/tokens";
import { describeSyntaxErrors } from "./errors";
import { codeOf, cutIntoPieces, lastOpeningBrace } from "./pieces";
import { readDeclarations } from "./read-declarations";
import { ExpressionReader } from "./read-expressions";
import { LEXICON } from "./tokens";
import { type Broken, type Declaration, discriminatorOf, type Name } from "./tree";

export const viperSyntax: Syntax<Declaration> = {
  extensions: [".vpr", ".sil"],
  leaves: words("identifier integer string annotation_name library_path star underscore"),
  fillers: words(") ] } identifier : :: := | .. { ( in == ["),
  lexicon: LEXICON,
  cut: cutIntoPieces,
  explain,
  read: readPiece,
};

/** Keeps the sound text before the error if that is a whole declaration, or a method without its body. */
function explain(grammar: Grammar, parsed: Parsed, copy: (parsed: Parsed) => Concrete): Reading {
  const prefix = (length: number) => {
    const start = grammar.parse(parsed.text.slice(0, length), parsed);
    const root = start.tree.rootNode.hasError ? undefined : copy(start);
    start.tree.delete();
    return root;
  };
  const problems = describeSyntaxErrors(grammar, parsed);
  const accepted = codeOf(parsed.text.slice(0, problems[0].accepted));
  // Stray text after a closing brace leaves the declaration whole, unless a further brace shows that it was meant to go on.
  const rest = codeOf(parsed.text.slice(accepted.length));
  const isClosed = accepted.endsWith("}") && rest.split("}").length <= rest.split("{").length;
  const whole = isClosed ? prefix(accepted.length) : undefined;
  if (whole) return { problems, root: whole };
  const header = prefix(lastOpeningBrace(accepted) ?? 0);
  return header?.children.at(-1)?.type === "method" ? { problems, root: header, isPartial: true } : { problems };
}

/** Those of a tree that has been read with no error. */
const faultless = new WeakMap<Concrete, readonly Movable<Declaration>[]>();

function readPiece(file: string, piece: Piece, { root, isPartial }: Reading): ParsedFile<Declaration> {
  const read = new ExpressionReader(file, piece);
  const { diagnostics } = read;
  const report = (diagnostic: Diagnostic) => diagnostics.push(diagnostic);
  const known = root && faultless.get(root)?.map((each) => each.at(piece.start));
  const declarations =
    known ?? (root && attempt(read.span({ start: 0 }, { end: 1 }), report, () => readDeclarations(read, root)));
  const imports = childrenOf(root, "import").map((node) => {
    const [path] = node.children;
    return { path: read.quoted(path), library: path.type === "library_path", span: read.span(node, node) };
  });
  if (root && declarations && diagnostics.length === 0 && !isPartial) {
    if (!known)
      faultless.set(
        root,
        declarations.map((each) => new Movable(each, piece.start)),
      );
    return { declarations, imports, diagnostics };
  }
  if (!root || declarations?.at(0)?.kind !== "method") return { declarations: [broken(read, piece)], diagnostics };
  const span = read.span(lastChild(root), { end: codeOf(piece.text).trimEnd().length });
  return {
    declarations: declarations.map((each) => (each.kind === "method" ? { ...each, damaged: true, span } : each)),
    diagnostics,
  };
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
    if (keyword === "adt") names.push(name(discriminatorOf(code.slice(start, end))));
  }
  return { kind: "broken", keyword, names, span: read.span({ start: code.search(/\S|$/) }, { end: code.trimEnd().length }) };
}
