// The analysis of a C file, from its text to the core language.
import type { Analysis, SourceDocument } from "../../frontend/language";
import type { Grammar } from "../../frontend/parsing/grammar";
import { isTooLarge, tooLarge } from "../../frontend/problems";
import { lowerProgram } from "./lower/program";
import { FileParser } from "./syntax/parse";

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
    const parsed = isTooLarge(text) ? { declarations: [], diagnostics: [tooLarge(file, text)] } : this.parser.parse(text);
    return { ...lowerProgram(parsed, text, this.entries), sources: new Map([[file, text]]) };
  }

  dispose(): void {
    this.grammar.dispose();
  }
}
