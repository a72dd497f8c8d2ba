// The analysis of a PVL program: from its text to the syntax tree, to the IR, and to the core language.
import type { Host } from "../../frontend/language";
import { needsProof, withImportAdvice } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { loaderOf } from "../../frontend/parsing/pieces";
import type { Loader } from "../../frontend/sources";
import { Globals } from "../../vercors/check/globals";
import { Checker } from "../../vercors/check/program";
import { type Checked, IrDocument } from "../../vercors/document";
import type { Declaration } from "../../vercors/syntax/tree";
import { pvlSyntax } from "./syntax";

export class PvlDocument extends IrDocument {
  private readonly loader: Loader<Declaration>;
  private readonly checker = new Checker();

  constructor(
    file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    super(file);
    this.loader = loaderOf(pvlSyntax, grammar, host, "strict");
  }

  check(text: string): Checked {
    const { declarations, texts, entrances, diagnostics, isComplete } = this.loader.load(this.file, text);
    const isLibrary = (file: string) => !needsProof(file, this.file, this.host);
    // Each use of what is missing would be one more error.
    const isWhole = isComplete && declarations.every(({ kind }) => kind !== "unreadable");
    const checked = this.checker.check(new Globals(texts, isLibrary).declare(isWhole ? declarations : []));
    return {
      ...checked,
      texts,
      entrances,
      diagnostics: [...diagnostics, ...withImportAdvice(checked.diagnostics, ".pvl", this.host)],
      needsProof: ({ span }) => !isLibrary(span.file),
    };
  }

  dispose(): void {
    this.loader.dispose();
    this.grammar.dispose();
  }
}
