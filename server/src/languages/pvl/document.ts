// The analysis of a PVL program, from its text to the core language.
import { remember } from "../../core/maps";
import type { Analysis, Host, SourceDocument } from "../language";
import { needsProof, withImportAdvice } from "../library";
import type { Grammar } from "../parsing/grammar";
import { load } from "./imports";
import { lowerProgram } from "./lower/program";
import { FileParser } from "./syntax/parse";

export class PvlDocument implements SourceDocument {
  private readonly parsers = new Map<string, FileParser>();

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {}

  analyze(text: string): Analysis {
    const sources = load(this.file, text, this.host, (file, source) =>
      remember(this.parsers, file, () => new FileParser(this.grammar, file)).parse(source),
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
    for (const parser of this.parsers.values()) parser.dispose();
    this.parsers.clear();
    this.grammar.dispose();
  }
}
