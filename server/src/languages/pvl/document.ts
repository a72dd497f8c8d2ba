// The analysis of a PVL program, from its text to the core language.
import type { Analysis, Host, SourceDocument } from "../../frontend/language";
import { needsProof, withImportAdvice } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { inOrder } from "../../frontend/problems";
import { Loader } from "../../frontend/sources";
import { lowerProgram } from "./lower/program";
import { FileParser } from "./syntax/parse";
import type { Declaration } from "./syntax/tree";

export class PvlDocument implements SourceDocument {
  private readonly loader: Loader<Declaration>;

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    this.loader = new Loader(host, [".pvl"], (each) => new FileParser(grammar, each));
  }

  analyze(text: string): Analysis {
    const sources = this.loader.load(this.file, text);
    // Each use of what is missing would be one more error.
    const declarations = sources.isComplete ? sources.declarations : [];
    const { program, members, diagnostics } = lowerProgram(declarations, sources.texts, this.file);
    // A `context` clause, an inline definition and a generic member are each checked more than once.
    const all = [...sources.diagnostics, ...withImportAdvice(diagnostics, ".pvl", this.host)].toReversed();
    const distinct = new Map(all.map((each) => [`${each.span.file}:${each.span.start}-${each.span.end}`, each]));
    return {
      diagnostics: inOrder([...distinct.values()], sources.texts),
      program,
      members: members.filter(({ span }) => needsProof(span.file, this.file, this.host)),
      sources: sources.texts,
    };
  }

  dispose(): void {
    this.loader.dispose();
    this.grammar.dispose();
  }
}
