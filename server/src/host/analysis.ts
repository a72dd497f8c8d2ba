// Runs a front end so that even its failure is a diagnostic.
import type { Analysis, SourceDocument } from "../frontend/language";
import { messageOf } from "./files";

export function analyzeSafely(document: SourceDocument, file: string, text: string): Analysis {
  try {
    return document.analyze(text);
  } catch (error) {
    return isStackOverflow(error)
      ? refusal(file, text, "unsupported", "The program is nested too deeply. Split its largest expression or block.")
      : refusal(file, text, "internal.error", `Krait failed while checking this file, which is a bug: ${messageOf(error)}`);
  }
}

/** The analysis of a file that is turned down as a whole. */
export function refusal(file: string, text: string, code: string, message: string): Analysis {
  return { ...emptyAnalysis(file, text), diagnostics: [{ severity: "error", code, message, span: { file, start: 0, end: 0 } }] };
}

export function emptyAnalysis(file: string, text: string): Analysis {
  return {
    diagnostics: [],
    program: { domains: [], fields: [], predicates: [], functions: [], methods: [] },
    members: [],
    sources: new Map([[file, text]]),
  };
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes("call stack");
}
