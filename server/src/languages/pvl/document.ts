// The analysis of a PVL program: from its text to the syntax tree, to the IR, and to the core language.
import type { Analysis, Host, SourceDocument } from "../../frontend/language";
import { needsProof, withImportAdvice } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { loaderOf } from "../../frontend/parsing/pieces";
import { inOrder } from "../../frontend/problems";
import type { Loader, Sources } from "../../frontend/sources";
import { Lowering } from "../../ir/lower";
import type { Observer } from "../../ir/member";
import { PASS_NAMES } from "../../ir/passes";
import { printProgram, printRoutine } from "../../ir/print";
import { type CheckedProgram, Checker } from "../../vercors/check/program";
import { pvlSyntax } from "./syntax";
import type { Declaration } from "../../vercors/syntax/tree";

export class PvlDocument implements SourceDocument {
  readonly ir = { passes: PASS_NAMES, print: (text: string, after?: string) => this.printIr(text, after) };
  private readonly loader: Loader<Declaration>;
  private readonly checker = new Checker();
  private readonly lowering = new Lowering();

  constructor(
    private readonly file: string,
    private readonly host: Host,
    private readonly grammar: Grammar,
  ) {
    this.loader = loaderOf(pvlSyntax, grammar, host, "strict");
  }

  /** The IR before any pass, with the errors that have been found by then. */
  check(text: string): CheckedProgram & Pick<Sources<unknown>, "texts" | "entrances"> {
    const { declarations, texts, entrances, diagnostics, isComplete } = this.loader.load(this.file, text);
    // Each use of what is missing would be one more error.
    const isWhole = isComplete && declarations.every(({ kind }) => kind !== "unreadable");
    const checked = this.checker.check(isWhole ? declarations : [], texts, (file) => !this.needsProof(file));
    return {
      ...checked,
      texts,
      entrances,
      diagnostics: [...diagnostics, ...withImportAdvice(checked.diagnostics, ".pvl", this.host)],
    };
  }

  analyze(text: string, observe?: Observer): Analysis {
    const { program, broken, texts, entrances, diagnostics } = this.check(text);
    const start = { file: this.file, start: 0, end: 0 };
    const lowered = this.lowering.lower({ program, texts, start, needsProof: ({ span }) => this.needsProof(span.file), observe });
    // An inline definition and a generic member go through the passes more than once.
    const all = [...diagnostics, ...lowered.diagnostics].toReversed();
    const distinct = new Map(all.map((each) => [`${each.span.file}:${each.span.start}-${each.span.end}`, each]));
    const members = [...lowered.members, ...broken].filter(({ span }) => this.needsProof(span.file));
    const files = [...texts.keys()];
    members.sort(({ span: a }, { span: b }) => files.indexOf(a.file) - files.indexOf(b.file) || a.start - b.start);
    return { diagnostics: inOrder([...distinct.values()], texts), program: lowered.program, members, sources: texts, entrances };
  }

  private printIr(text: string, after?: string): string {
    if (after === undefined) {
      const { program } = this.check(text);
      return printProgram({ ...program, routines: program.routines.filter(({ span }) => this.needsProof(span.file)) });
    }
    const routines: string[] = [];
    this.analyze(text, (pass, routine) => {
      if (pass === after) routines.push(printRoutine(routine));
    });
    return routines.join("\n\n");
  }

  dispose(): void {
    this.loader.dispose();
    this.grammar.dispose();
  }

  private needsProof(file: string): boolean {
    return needsProof(file, this.file, this.host);
  }
}
