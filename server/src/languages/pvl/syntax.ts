// How a PVL file becomes declarations.
import type { Diagnostic } from "../../core/diagnostics";
import type { Piece, Reading, Syntax } from "../../frontend/parsing/pieces";
import { attempt } from "../../frontend/problems";
import type { ParsedFile } from "../../frontend/sources";
import { COMMENT, words } from "../../frontend/tokens";
import { explain, upToOpenComment } from "../../vercors/syntax/errors";
import { readDeclaration } from "../../vercors/syntax/read-declarations";
import { all, ExpressionReader } from "../../vercors/syntax/read-expressions";
import { LEAVES, LEXICON } from "../../vercors/syntax/tokens";
import type { Declaration } from "../../vercors/syntax/tree";

/** In characters. A shorter class is parsed in a millisecond or two anyway. */
const LONG_CLASS = 4000;

export const pvlSyntax: Syntax<Declaration> = {
  extensions: [".pvl"],
  leaves: LEAVES,
  fillers: words(") ] } :} ; identifier : | .. { ( = \\in > <"),
  lexicon: LEXICON,
  cut,
  sectioning: { cuts: (text) => (text.length > LONG_CLASS ? memberEnds(text) : []), opening: "class C {", closing: "}" },
  explain,
  read,
};

/** Braces, with the words that tell those of a body from those of an expression, and what may hide either. */
const LANDMARKS = new RegExp(
  String.raw`${COMMENT}|"(?:[^"\\\r\n]|\\.)*"|'[{}"]'|\x60[^\x60\r\n]+\x60|(\)\s*\{|\b(?:class|adt)\s+\w+[\s\w<,>]*\{)|[{}]`,
  "g",
);

/** After the body of each class, ADT and method that stands outside all others. */
function cut(whole: string): Piece[] {
  const text = upToOpenComment(whole);
  const pieces: Piece[] = [];
  let [start, depth, isBody] = [0, 0, false];
  for (const { 0: token, 1: opening, index } of text.matchAll(LANDMARKS)) {
    if (token === "{" || opening) isBody = depth++ === 0 ? token !== "{" : isBody;
    else if (token === "}" && depth > 0 && --depth === 0 && isBody) {
      pieces.push({ start, text: text.slice(start, index + 1) });
      start = index + 1;
    }
  }
  return [...pieces, { start, text: text.slice(start) }];
}

/** In a piece that is a class, after the body of each method. */
export function memberEnds(text: string): number[] {
  const ends: number[] = [];
  let [depth, isClass, isBody] = [0, false, false];
  for (const { 0: token, 1: opening, index } of text.matchAll(LANDMARKS)) {
    if (token === "{" || opening) {
      if (depth === 0) isClass = token.startsWith("class");
      if (depth++ === 1) isBody = token.startsWith(")");
    } else if (token === "}" && depth > 0 && --depth === 1 && isClass && isBody) ends.push(index + 1);
  }
  return ends;
}

/** For the editor. Where brackets do not match, the layout is a better guide, so that one unfinished line costs one declaration. */
export function cutHalfTyped(text: string): Piece[] {
  return cut(text).flatMap((piece) => {
    const code = piece.text.replace(new RegExp(COMMENT, "g"), "");
    const isBalanced = ["()", "[]", "{}"].every(([open, close]) => code.split(open).length === code.split(close).length);
    if (isBalanced) return piece;
    const gaps = new RegExp(String.raw`${COMMENT}|[;}](?=[ \t\r]*\n(?:[ \t\r]*\n)+[\w/])`, "g");
    const ends = [...piece.text.matchAll(gaps)].filter(([found]) => found.length === 1).map(({ index }) => index + 1);
    return [0, ...ends].map((start, i) => ({ start: piece.start + start, text: piece.text.slice(start, ends.at(i)) }));
  });
}

function read(file: string, piece: Piece, { root }: Reading): ParsedFile<Declaration> {
  const reader = new ExpressionReader(file, piece.text, piece.start);
  const diagnostics: Diagnostic[] = [];
  const unreadable: Declaration[] = [{ kind: "unreadable", span: reader.span({ start: 0, end: piece.text.length }) }];
  const imports = all(root, "import").map(({ children: [path] }) => ({
    path: reader.text(path).slice(1, -1),
    library: true,
    span: reader.span(path),
  }));
  const declarations = root?.children
    .filter(({ type }) => type !== "import")
    .flatMap(
      (node) =>
        attempt(
          reader.span(node),
          (each) => diagnostics.push(each),
          () => readDeclaration(reader, node),
        ) ?? unreadable,
    );
  return { declarations: declarations ?? unreadable, imports, diagnostics: [...diagnostics, ...reader.diagnostics.values()] };
}
