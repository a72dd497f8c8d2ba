// The analysis of a C file, from its text to the core language.
import type { Analysis, Host, SourceDocument } from "../../frontend/language";
import type { Grammar } from "../../frontend/parsing/grammar";
import { Loader } from "../../frontend/sources";
import { lowerProgram } from "./lower/program";
import { Lowerings } from "./lower/reuse";
import { FileParser } from "./syntax/parse";
import type { Declaration } from "./syntax/tree";

export class CDocument implements SourceDocument {
  private readonly loader: Loader<Declaration>;
  private readonly lowerings = new Lowerings();

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    this.loader = new Loader(host, [".c"], (each) => new FileParser(grammar, each));
  }

  analyze(text: string): Analysis {
    const sources = this.loader.load(this.file, text);
    return { ...lowerProgram(sources, this.lowerings, this.host.entries), sources: sources.texts };
  }

  dispose(): void {
    this.grammar.dispose();
  }
}
