// The analysis of a Java program: from its text to the syntax tree, to the IR, and to the core language.
import type { Diagnostic } from "../../core/diagnostics";
import type { Host } from "../../frontend/language";
import { isInLibrary } from "../../frontend/library";
import { unsupported } from "../../ir/problems";
import type { Routine } from "../../ir/tree";
import { Checker } from "../../vercors/check/program";
import { type Checked, IrDocument } from "../../vercors/document";
import { JavaGlobals } from "./check/globals";
import { JavaLoader } from "./sources";
import type { Grammars } from "./syntax/read-declarations";

export class JavaDocument extends IrDocument {
  private readonly loader: JavaLoader;
  private readonly checker = new Checker();

  constructor(
    file: string,
    private readonly host: Host,
    private readonly grammars: Grammars,
  ) {
    super(file);
    this.loader = new JavaLoader(grammars, host);
  }

  check(text: string): Checked {
    const { units, own, entrances, diagnostics } = this.loader.load(this.file, text);
    const isLibrary = (file: string) => !own.has(file) && isInLibrary(file, this.host);
    const globals = new JavaGlobals(units, isLibrary);
    // A file that cannot be read could declare a class that hides another.
    const isWhole = diagnostics.length === 0 && units.every(({ declarations }) => declarations);
    const checked = this.checker.check(globals.declare(isWhole ? units.flatMap(({ declarations = [] }) => declarations) : []));
    const unknown = (each: Diagnostic): Diagnostic =>
      each.unknownType !== undefined && globals.isCode(each.span)
        ? unsupported(each.span, `The class ${each.unknownType}`, "Krait has no source of it.").diagnostic
        : each;
    // What a function or a predicate says is believed wherever it is used, so it is verified wherever it is declared.
    const needsProof = ({ kind, span: { file } }: Pick<Routine, "kind" | "span">) =>
      own.has(file) || (!isLibrary(file) && (kind === "function" || kind === "predicate"));
    return {
      ...checked,
      texts: globals.texts,
      entrances,
      diagnostics: [...diagnostics, ...units.flatMap((each) => each.diagnostics), ...checked.diagnostics.map(unknown)],
      needsProof,
      isOwn: (file) => !isWhole || own.has(file),
    };
  }

  dispose(): void {
    this.grammars.java.dispose();
    this.grammars.annotations.dispose();
  }
}
