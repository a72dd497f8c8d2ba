// The analysis of a C file, from its text to the core language.
import type { Analysis, SourceDocument } from "../language";
import type { Grammar } from "../parsing/grammar";
import { staticError } from "../problems";
import { lowerProgram } from "./lower/program";
import { FileParser } from "./syntax/parse";

export const MAX_C_LENGTH = 2_000_000;

export class CDocument implements SourceDocument {
  private readonly parser: FileParser;

  constructor(
    private readonly file: string,
    private readonly grammar: Grammar,
    private readonly entries: readonly string[] = [],
  ) {
    this.parser = new FileParser(grammar, file);
  }

  analyze(text: string): Analysis {
    const { file } = this;
    const message = `This file is too large: it has ${text.length} characters, and the limit for C is ${MAX_C_LENGTH}.`;
    const refused = { declarations: [], diagnostics: [staticError("unsupported", { file, start: 0, end: 0 }, message)] };
    return {
      ...lowerProgram(text.length > MAX_C_LENGTH ? refused : this.parser.parse(text), text, this.entries),
      sources: new Map([[file, text]]),
    };
  }

  dispose(): void {
    this.grammar.dispose();
  }
}
