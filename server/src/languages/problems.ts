// Static errors, and the limits that keep hostile input from exhausting the stack or the memory.
import type { Diagnostic, Related } from "../core/diagnostics";
import type { Span } from "../core/span";

export type StaticCode = "parser.error" | "typechecker.error" | "consistency.error" | "unsupported";

export const MAX_DEPTH = 1200;
export const MAX_FILE_LENGTH = 16_000_000;
/** In nodes, for one declaration. */
export const MAX_EXPANSION = 500_000;

export const TOO_DEEP = `This is nested too deeply: the limit is ${MAX_DEPTH} levels. Give names to some of its parts.`;

export function staticError(code: StaticCode, span: Span, message: string, related?: Related): Diagnostic {
  return { severity: "error", code, message, span, ...(related && { related: [related] }) };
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

export function tooLarge(file: string, text: string): Diagnostic {
  const message = `This file is too large: it has ${text.length} characters, and the limit is ${MAX_FILE_LENGTH}.`;
  return staticError("unsupported", { file, start: 0, end: 0 }, message);
}

export function tooDeep(span: Span): Abandoned {
  return new Abandoned(staticError("unsupported", span, TOO_DEEP));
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
