// What was made of the tokens of one declaration, and whether it still holds for those of a later version.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import { attempt } from "../../../frontend/problems";
import type { Cursor } from "./cursor";
import type { Footprint } from "./names";
import { readTopLevel } from "./read-top-level";
import { isGhost, type Token } from "./tokens";
import type { TopLevel } from "./tree";

export interface Reading {
  readonly key: string;
  readonly tokens: readonly Token[];
  /** Of those of its tokens that lie in the file of the first. */
  readonly span: Span;
  /** As it is written, since steps and hovers quote it. */
  readonly text: string;
  /** Its tokens come of this text alone, which has no directive and no continued line. */
  readonly isPlain: boolean;
  readonly footprint: Footprint;
  readonly declarations: readonly TopLevel[];
}

/** So many tokens tell most declarations apart. */
const KEY_LENGTH = 8;

/** The start of a declaration of C, without its contract. */
export function keyOf(tokens: readonly Token[], position: number): string {
  let [key, at] = ["", position];
  while (at < tokens.length && tokens[at].inner && at < position + KEY_LENGTH * KEY_LENGTH) at++;
  for (const end = Math.min(at + KEY_LENGTH, tokens.length); at < end; at++) {
    const { text } = tokens[at];
    key += `${text} `;
    if (text === ";" || text === "{") break;
  }
  return key;
}

/** One declaration, or all that come of one use of a macro, since they share their text. After an error there is no `reading`. */
export function readNext(cursor: Cursor, textOf: (span: Span) => string, report: (problem: Diagnostic) => void) {
  const { tokens, position, names } = cursor;
  const footprint = (names.footprint = { asked: new Map(), added: new Map() });
  const declarations: TopLevel[] = [];
  const span = { ...cursor.here };
  do {
    const first = cursor.position;
    const found = attempt(cursor.here, report, () => readTopLevel(cursor));
    if (!found) {
      cursor.position = afterDeclaration(tokens, first);
      return { declarations };
    }
    for (const each of found) declarations.push(each);
    for (let at = first; at < cursor.position; at++) {
      const { file, start, end } = tokens[at].span;
      if (file === span.file && start < span.start) span.start = start;
      if (file === span.file && end > span.end) span.end = end;
    }
  } while (!cursor.atEnd && cursor.here.file === span.file && cursor.here.start < span.end);
  const own = tokens.slice(position, cursor.position);
  const key = own.every(({ inner }) => inner) ? own[0].text : keyOf(own, 0);
  const text = textOf(span);
  const isPlain = !/#|\\\s/.test(text) && own.every((each) => each.span.file === span.file);
  const reading: Reading = { key, tokens: own, span, text, isPlain, footprint, declarations };
  return { declarations, reading };
}

/** Whether the second token would be part of the comment that is the first. */
export function isContinued(...pair: readonly [Token | undefined, Token | undefined]): boolean {
  return pair.every((each) => each?.text.startsWith("//@") && !isGhost(each));
}

/** Whether the tokens from the position on are the old ones. Only the spans in the file have moved. */
export function areSame(old: readonly Token[], tokens: readonly Token[], position: number, file: string, by: number): boolean {
  if (position + old.length > tokens.length) return false;
  for (let at = 0; at < old.length; at++) {
    const a = old[at];
    const b = tokens[position + at];
    const distance = a.span.file === file ? by : 0;
    if (a === b && distance === 0) continue;
    if (a.text !== b.text || a.span.file !== b.span.file) return false;
    if (a.span.start + distance !== b.span.start || a.span.end + distance !== b.span.end) return false;
    if (a.unknown !== b.unknown || a.problem?.message !== b.problem?.message || a.inner?.length !== b.inner?.length) return false;
    if (a.inner && b.inner && !areSame(a.inner, b.inner, 0, file, by)) return false;
  }
  return true;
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
