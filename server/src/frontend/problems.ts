// Static errors, and the limits that keep hostile input from exhausting the stack or the memory.
import type { Diagnostic, Related } from "../core/diagnostics";
import { outermost, type Span } from "../core/span";

export type StaticCode = "parser.error" | "typechecker.error" | "consistency.error" | "unsupported";

export const MAX_DEPTH = 1200;
export const MAX_FILE_LENGTH = 16_000_000;
/** Words and signs, which is what takes memory: up to 500 bytes each. */
export const MAX_TOKENS = 2_000_000;
/** Of a file whose names the editor follows. That takes about as much memory again. */
export const MAX_SURVEYED = 1_000_000;
/** In nodes, for one declaration and for all together. */
export const MAX_EXPANSION = 500_000;
export const MAX_TOTAL_EXPANSION = 2_000_000;
export const MAX_IMPORT_DEPTH = 100;
export const MAX_FILES = 1000;
/** Each message costs some trial parses, and so many errors mean that the file is in another language. */
export const MAX_SYNTAX_ERRORS = 100;

export const TOO_DEEP = `This is nested too deeply: the limit is ${MAX_DEPTH} levels. Give names to some of its parts.`;

export function staticError(code: StaticCode, span: Span, message: string, related?: Related): Diagnostic {
  return { severity: "error", code, message, span, ...(related && { related: [related] }) };
}

/** By file and place, and only once where text was checked twice, as the middle of `a < b < c` is. */
export function inOrder(diagnostics: readonly Diagnostic[], texts: ReadonlyMap<string, string>): Diagnostic[] {
  const files = [...texts.keys()];
  const key = (span: Span): string => `${span.file}:${span.start}-${span.end} ${span.use ? key(span.use.span) : ""}`;
  const distinct = new Map(diagnostics.map((each) => [key(each.span) + each.message, each]));
  return [...distinct.values()].sort((first, second) => {
    const [a, b] = [outermost(first.span), outermost(second.span)];
    return files.indexOf(a.file) - files.indexOf(b.file) || a.start - b.start;
  });
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Ends the work on one declaration. */
export class Abandoned extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

/** Counts no further than just past the limit. Comments count too, so that it needs to know no language. */
export function tokensIn(text: string): number {
  const token = /\w+|\S/g;
  let count = 0;
  while (count <= MAX_TOKENS && token.test(text)) count++;
  return count;
}

export function isTooLarge(text: string): boolean {
  return text.length > MAX_FILE_LENGTH || (text.length > MAX_TOKENS && tokensIn(text) > MAX_TOKENS);
}

export function tooLarge(file: string, text: string): Diagnostic {
  const limit = text.length > MAX_FILE_LENGTH ? `${MAX_FILE_LENGTH} characters` : `${MAX_TOKENS} words and signs`;
  return staticError("unsupported", { file, start: 0, end: 0 }, `This file is too large: the limit is ${limit}.`);
}

export function tooManyErrors(file: string, offset: number): Diagnostic {
  const message = `There are ${MAX_SYNTAX_ERRORS} or more syntax errors before this place, so the rest of the file was not read.`;
  return staticError("parser.error", { file, start: offset, end: offset }, message);
}

/** Whether more brackets are open at the end of the text than may be nested. To say what could follow would take long. */
export function endsTooDeep(text: string): boolean {
  return text.replace(/[^([{]+/g, "").length - text.replace(/[^)\]}]+/g, "").length > MAX_DEPTH;
}

/** The nodes that macros and inline definitions make in one declaration, after those before it have made `earlier`. */
export class Expansion {
  nodes = 0;
  private refusal?: Abandoned;

  constructor(private readonly earlier: number) {}

  /** Past a limit it throws, and always for the first place, so that there is one error. */
  grow(nodes: number, place: Span): void {
    if (!this.refusal) this.nodes += nodes;
    if (this.nodes <= MAX_EXPANSION && this.earlier + this.nodes <= MAX_TOTAL_EXPANSION) return;
    const [what, limit] = this.nodes > MAX_EXPANSION ? ["declaration", MAX_EXPANSION] : ["program", MAX_TOTAL_EXPANSION];
    const message = `This ${what} expands to more than ${limit} nodes, which is the limit. Split it, or use a function or a predicate that is not expanded.`;
    throw (this.refusal ??= new Abandoned(staticError("unsupported", place, message)));
  }
}

export function tooDeep(span: Span): Abandoned {
  return new Abandoned(staticError("unsupported", span, TOO_DEEP));
}

/** A recursive reader of a concrete syntax tree. */
export abstract class BoundedReader<Node> {
  private depth = 0;

  abstract span(node: Node): Span;

  /** Reads one level further down, unless that is too deep. */
  nested<Result>(node: Node, read: () => Result): Result {
    if (this.depth >= MAX_DEPTH) throw tooDeep(this.span(node));
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }
}

/** Runs the work on the declaration at `span`. How many levels fit on the stack depends on the caller, hence the second net. */
export function attempt<T>(span: Span, report: (diagnostic: Diagnostic) => void, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Abandoned) report(error.diagnostic);
    else if (error instanceof RangeError && error.message.includes("call stack")) report(tooDeep(span).diagnostic);
    else throw error;
    return undefined;
  }
}
