// The analysis of a PVL program, from its text to the core language.
import type { Analysis, Host, SourceDocument } from "../../frontend/language";
import { needsProof, withImportAdvice } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { load } from "./imports";
import { lowerProgram } from "./lower/program";
import { FileParser, type ParsedFile } from "./syntax/parse";

export class PvlDocument implements SourceDocument {
  private readonly parser: FileParser;
  /** The library's files hardly ever change. */
  private readonly imported = new Map<string, { readonly text: string; readonly parsed: ParsedFile }>();

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    this.parser = new FileParser(grammar, file);
  }

  analyze(text: string): Analysis {
    const sources = load(this.file, text, this.host, (file, source) =>
      file === this.file ? this.parser.parse(source) : this.parseImported(file, source),
    );
    const { program, members, diagnostics } = lowerProgram(sources.declarations, sources.texts, this.file);
    // A `context` clause, an inline definition and a generic member are each checked more than once.
    const all = [...sources.diagnostics, ...withImportAdvice(diagnostics, ".pvl", this.host)].toReversed();
    const distinct = new Map(all.map((each) => [`${each.span.file}:${each.span.start}-${each.span.end}`, each]));
    return {
      diagnostics: [...distinct.values()].sort((a, b) => a.span.start - b.span.start),
      program,
      members: members.filter(({ span }) => needsProof(span.file, this.file, this.host)),
      sources: sources.texts,
    };
  }

  dispose(): void {
    this.parser.dispose();
    this.grammar.dispose();
  }

  private parseImported(file: string, text: string): ParsedFile {
    const known = this.imported.get(file);
    if (known?.text === text) return known.parsed;
    const parser = new FileParser(this.grammar, file);
    const parsed = parser.parse(text);
    parser.dispose();
    this.imported.set(file, { text, parsed });
    return parsed;
  }
}
