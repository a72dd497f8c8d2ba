// From the IR of a program to its analysis.
import type { Analysis, MemberOutline, SourceDocument } from "../frontend/language";
import { inOrder } from "../frontend/problems";
import type { Sources } from "../frontend/sources";
import { conjuncts } from "../ir/assertions";
import { Lowering } from "../ir/lower";
import type { Observer } from "../ir/member";
import { PASS_NAMES } from "../ir/passes";
import { printProgram, printRoutine } from "../ir/print";
import type { Routine } from "../ir/tree";
import { positionless } from "../trees/moved";
import type { CheckedProgram } from "./check/program";

export interface Checked extends CheckedProgram, Pick<Sources<unknown>, "texts" | "entrances"> {
  readonly needsProof: (member: Pick<Routine, "kind" | "span">) => boolean;
  /** The static errors of the other files are reported only if they keep a member from being verified. */
  readonly isOwn?: (file: string) => boolean;
}

/** In Java, as in VerCors, only `requires false` says that a member is not to be called. */
const isMeant = positionless(({ contract }: Routine) =>
  contract.requires.flatMap(conjuncts).some((each) => each.kind === "boolean" && !each.value),
);

export abstract class IrDocument implements SourceDocument {
  readonly ir = { passes: PASS_NAMES, print: (text: string, after?: string) => this.printIr(text, after) };
  private readonly lowering = new Lowering();

  constructor(protected readonly file: string) {}

  /** The IR before any pass, with the errors that have been found by then. */
  abstract check(text: string): Checked;
  abstract dispose(): void;

  analyze(text: string, observe?: Observer): Analysis {
    const { program, broken, texts, entrances, diagnostics, needsProof, isOwn = () => true } = this.check(text);
    const start = { file: this.file, start: 0, end: 0 };
    const lowered = this.lowering.lower({ program, texts, start, needsProof, observe });
    const callable = new Set(
      program.routines.filter((each) => program.isManaged && !each.inherits && !isMeant(each)).map(({ id }) => id),
    );
    const members = [...lowered.members, ...broken]
      .filter((each) => needsProof(each) && (each.valid || isOwn(each.span.file)))
      .map((each): MemberOutline => (callable.has(each.name) ? { ...each, mustBeCallable: true } : each));
    const files = [...texts.keys()];
    members.sort(({ span: a }, { span: b }) => files.indexOf(a.file) - files.indexOf(b.file) || a.start - b.start);
    const all = [...diagnostics, ...lowered.diagnostics];
    const own = all.filter(({ span }) => isOwn(span.file));
    const isExplained = own.some(({ severity }) => severity === "error") || members.every(({ valid }) => valid);
    // An inline definition and a generic member go through the passes more than once.
    const distinct = new Map(
      (isExplained ? own : all).toReversed().map((each) => [`${each.span.file}:${each.span.start}-${each.span.end}`, each]),
    );
    return { diagnostics: inOrder([...distinct.values()], texts), program: lowered.program, members, sources: texts, entrances };
  }

  private printIr(text: string, after?: string): string {
    if (after === undefined) {
      const { program, needsProof } = this.check(text);
      const classes = program.classes.filter(({ span }) => !program.isManaged || needsProof({ kind: "function", span }));
      return printProgram({ ...program, classes, routines: program.routines.filter(needsProof) });
    }
    const routines: string[] = [];
    this.analyze(text, (pass, routine) => {
      if (pass === after) routines.push(printRoutine(routine));
    });
    return routines.join("\n\n");
  }
}
