// The analysis of a C program: from its text to the syntax tree, to the IR, and to the core language.
import type { Program } from "../../core/program";
import type { Analysis, Host, MemberOutline, SourceDocument } from "../../frontend/language";
import { inOrder } from "../../frontend/problems";
import type { Observer } from "../../ir/member";
import type { Home } from "../../ir/pointers/census";
import { PointerLowering } from "../../ir/pointers/lower";
import { PASS_NAMES } from "../../ir/pointers/member";
import { printRoutine } from "../../ir/print";
import { quote } from "../../ir/work";
import { Checker } from "./check";
import { type ParsedProgram, ProgramReader } from "./syntax";
import type { Relocation } from "./syntax/versions";

function homeIn({ units, library }: ParsedProgram): Home {
  return ({ file }) => (units.some((each) => each.file === file) ? "source" : library.has(file) ? "library" : "header");
}

function relocated({ domains, fields, predicates, functions, methods }: Program, relocation: Relocation): Program {
  const moved = <Each extends object>(all: readonly Each[]) => all.map((each) => relocation.lazily(each));
  return { domains: moved(domains), fields, predicates, functions: moved(functions), methods: moved(methods) };
}

export class CDocument implements SourceDocument {
  readonly ir = { passes: PASS_NAMES, print: (text: string, after?: string) => this.printIr(text, after) };
  private readonly reader: ProgramReader;
  private readonly checker = new Checker();
  private readonly lowering = new PointerLowering();

  constructor(
    private readonly file: string,
    private readonly host: Host,
  ) {
    this.reader = new ProgramReader(file, host);
  }

  analyze(text: string, observe?: Observer): Analysis {
    const parsed = this.reader.read(text);
    const { texts, relocation } = parsed;
    const { program, diagnostics, broken } = this.checker.check(parsed);
    const start = { file: this.file, start: 0, end: 0 };
    const lowered = this.lowering.lower({
      program,
      quote: (span) => quote(texts, relocation.span(span)),
      start,
      home: homeIn(parsed),
      entries: this.host.entries ?? [],
      assume: this.host.assume?.() ?? [],
      observe,
    });
    const files = [...texts.keys()];
    // Any function may depend on what could not be read.
    const members = [...lowered.members, ...broken].map((each): MemberOutline => ({
      ...each,
      span: relocation.span(each.span),
      nameSpan: relocation.span(each.nameSpan),
      ...(each.inlined && { inlined: each.inlined.map((span) => relocation.span(span)) }),
      valid: each.valid && parsed.diagnostics.length === 0,
    }));
    members.sort(({ span: a }, { span: b }) => files.indexOf(a.file) - files.indexOf(b.file) || a.start - b.start);
    return {
      diagnostics: inOrder(relocation.copy([...parsed.diagnostics, ...diagnostics, ...lowered.diagnostics]), texts),
      program: relocation.movesAnything ? relocated(lowered.program, relocation) : lowered.program,
      members,
      sources: texts,
      entrances: new Map(relocation.copy([...parsed.entrances])),
    };
  }

  private printIr(text: string, after?: string): string {
    const routines: string[] = [];
    if (after === undefined) {
      const parsed = this.reader.read(text);
      const home = homeIn(parsed);
      for (const each of this.checker.check(parsed).program.routines)
        if (home(each.span) !== "library") routines.push(printRoutine(each));
    } else
      this.analyze(text, (pass, routine) => {
        if (pass === after) routines.push(printRoutine(routine));
      });
    return routines.join("\n\n");
  }

  dispose(): void {
    // It holds nothing outside the garbage collector's reach.
  }
}
