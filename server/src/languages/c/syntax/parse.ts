// From the tokens of a translation unit to its declarations. What an edit has not touched is not read again.
import type { Diagnostic } from "../../../core/diagnostics";
import { attempt, MAX_SYNTAX_ERRORS, tooManyErrors } from "../../../frontend/problems";
import { Cursor } from "./cursor";
import type { SourceFile } from "./files";
import type { Footprint, Names } from "./names";
import { readTopLevel } from "./read-top-level";
import { covering, type Token } from "./tokens";
import type { TopLevel } from "./tree";

interface Reading {
  readonly tokens: readonly Token[];
  /** As it is written, since steps and hovers quote it. */
  readonly text: string;
  readonly footprint: Footprint;
  readonly declarations: readonly TopLevel[];
}

/** Of the successive versions of one unit. */
export class UnitParser {
  /** Of the last version, by the place of the first token. */
  private readings = new Map<string, Reading>();

  parse(tokens: readonly Token[], names: Names, files: ReadonlyMap<string, SourceFile>, report: (problem: Diagnostic) => void) {
    const earlier = this.readings;
    this.readings = new Map();
    const declarations: TopLevel[] = [];
    const textOf = (piece: readonly Token[]): string => {
      const { file, start, end } = covering(piece[0].span, piece[piece.length - 1].span);
      return files.get(file)?.text.slice(start, end) ?? "";
    };
    const cursor = new Cursor(tokens, { file: "", start: 0, end: 0 }, names);
    for (let errors = 0; !cursor.atEnd;) {
      const { position, here } = cursor;
      if (errors >= MAX_SYNTAX_ERRORS) {
        report(tooManyErrors(here.file, here.start));
        break;
      }
      const key = `${here.start} ${here.file}`;
      let reading = earlier.get(key);
      if (
        reading &&
        fits(reading, tokens, position) &&
        reading.text === textOf(reading.tokens) &&
        names.replay(reading.footprint)
      ) {
        earlier.delete(key);
        cursor.position += reading.tokens.length;
      } else {
        const footprint = (names.footprint = { asked: new Map(), added: new Map() });
        const found = attempt(here, report, () => readTopLevel(cursor));
        if (!found) {
          errors++;
          cursor.position = afterDeclaration(tokens, position);
          continue;
        }
        const piece = tokens.slice(position, cursor.position);
        reading = { tokens: piece, text: textOf(piece), footprint, declarations: found };
      }
      this.readings.set(key, reading);
      for (const each of reading.declarations) declarations.push(each);
      if (reading.declarations.some(hasSyntaxError)) errors++;
    }
    return declarations;
  }
}

function hasSyntaxError(declaration: TopLevel): boolean {
  const problems = [
    "problem" in declaration && declaration.problem,
    "contractProblem" in declaration && declaration.contractProblem,
  ];
  return problems.some((each) => each && each.code === "parser.error");
}

function fits({ tokens: old }: Reading, tokens: readonly Token[], position: number): boolean {
  // A further `//@` line would be part of the comment.
  const isContinued = [old.at(-1), tokens.at(position + old.length)].every((each) => each?.text.startsWith("//@"));
  return !isContinued && old.every((each, at) => isSame(each, tokens.at(position + at)));
}

function isSame(a: Token, b: Token | undefined): boolean {
  if (a === b) return true;
  if (a.text !== b?.text || a.span.start !== b.span.start || a.span.end !== b.span.end || a.span.file !== b.span.file)
    return false;
  if (a.unknown !== b.unknown || a.problem?.message !== b.problem?.message || a.inner?.length !== b.inner?.length) return false;
  return a.inner?.every((each, at) => isSame(each, b.inner?.[at])) ?? true;
}

/** Where to go on after an error: past a comment, a semicolon or the body of a function. */
function afterDeclaration(tokens: readonly Token[], start: number): number {
  if (tokens[start].inner) return tokens[start].text.startsWith("//") ? afterLines(tokens, start) : start + 1;
  let [depth, isBody] = [0, false];
  for (let at = start; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === "{" && depth++ === 0) isBody = at === start || tokens[at - 1].text === ")";
    if (text === "}" && --depth <= 0 && (isBody || depth < 0)) return at + 1;
    if (text === ";" && depth === 0) return at + 1;
  }
  return tokens.length;
}

function afterLines(tokens: readonly Token[], start: number): number {
  let at = start;
  while (tokens.at(at)?.text.startsWith("//@")) at++;
  return at;
}
