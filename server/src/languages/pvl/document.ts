// The analysis of a PVL program, from its text to the core language.
import type { Analysis, SourceDocument } from "../language";
import type { Grammar } from "../parsing/grammar";
import { lowerProgram } from "./lower/program";
import { FileParser } from "./syntax/parse";

export class PvlDocument implements SourceDocument {
  private readonly parser: FileParser;

  constructor(
    private readonly file: string,
    private readonly grammar: Grammar,
  ) {
    this.parser = new FileParser(grammar, file);
  }

  analyze(text: string): Analysis {
    const parsed = this.parser.parse(text);
    const { program, members, diagnostics } = lowerProgram(parsed.declarations, text, this.file);
    // A `context` clause, an inline definition and a generic member are each checked more than once.
    const all = [...parsed.diagnostics, ...diagnostics].toReversed();
    const distinct = new Map(all.map((each) => [`${each.span.start}-${each.span.end}`, each]));
    return {
      diagnostics: [...distinct.values()].sort((a, b) => a.span.start - b.span.start),
      program,
      members,
      sources: new Map([[this.file, text]]),
    };
  }

  dispose(): void {
    this.parser.dispose();
    this.grammar.dispose();
  }
}
