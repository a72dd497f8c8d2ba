// What the rest of Krait knows of a source language.
import type { Assumption } from "../core/assumptions";
import type { Diagnostic } from "../core/diagnostics";
import type { Expr } from "../core/expressions";
import type { Printer } from "../core/printer";
import type { Member, Program } from "../core/program";
import type { StepScope } from "../results/proof";
import type { Span } from "../core/span";
import type { Assistant } from "./editing";

/** How a front end reaches the outside. */
export interface Host {
  /** The installation's root, which holds `grammars/` and `library/`. */
  readonly root: string;
  /** The text of an imported file, by its absolute path, or why it cannot be read. */
  read(path: string): { readonly text: string } | { readonly problem: string };
  /** The files that form one program with this one, which may be among them. It is asked at each analysis. */
  readonly together?: (file: string) => readonly string[];
  /** Routines that are to be members with all their results, even where the language would only inline them. */
  readonly entries?: readonly string[];
  /** What is taken on trust, for a language that then leaves out some checks. It is asked at each analysis. */
  readonly assume?: () => readonly Assumption[];
  /** How a C file is compiled. It is asked at each analysis. */
  readonly compilerOptions?: (file: string) => CompilerOptions;
}

/** What C's preprocessor is told. Paths are absolute, and each list is in the order of the command line. */
export interface CompilerOptions {
  /** `-I` and `-isystem`. */
  readonly includePaths: readonly string[];
  /** `-iquote`. */
  readonly quotePaths: readonly string[];
  /** `-D`, and with no value `-U`. */
  readonly macros: readonly { readonly name: string; readonly value?: string }[];
  /** `-include`. */
  readonly forcedIncludes: readonly string[];
}

export const NO_COMPILER_OPTIONS: CompilerOptions = { includePaths: [], quotePaths: [], macros: [], forcedIncludes: [] };

export interface MemberOutline {
  readonly name: string;
  readonly kind: Member["kind"];
  readonly span: Span;
  readonly nameSpan: Span;
  /** Other declarations whose code is verified as part of it. */
  readonly inlined?: readonly Span[];
  /** It is an error, and not only a warning, if no state meets its precondition. */
  readonly mustBeCallable?: true;
  /** False if the member, or something that it uses, has a static error. It must then not be verified. */
  readonly valid: boolean;
}

export interface Analysis {
  /** All static errors and warnings, of imported files too. */
  readonly diagnostics: readonly Diagnostic[];
  /** The valid members and all that they refer to. A method with a sound contract and a broken body has no body here. */
  readonly program: Program;
  /** Every predicate, function and method, of imported files too but not of the library, in the order of the text. */
  readonly members: readonly MemberOutline[];
  /** The text of every file that a span may name. */
  readonly sources: ReadonlyMap<string, string>;
  /** For each file that the main one imports, directly or not, the import in the main one that leads to it. */
  readonly entrances?: ReadonlyMap<string, Span>;
  /** What the user asks to be taken on trust. */
  readonly assume?: readonly Assumption[];
}

/** One program, which remembers enough of the last analysis to make the next one quick. */
export interface SourceDocument {
  analyze(text: string): Analysis;
  /** Of a language that checks into the IR. */
  readonly ir?: {
    readonly passes: readonly string[];
    /** The tree as it is checked, or after the named pass. */
    print(text: string, after?: string): string;
  };
  dispose(): void;
}

/** A member that holds one assertion, and can be appended to a program. Its text is `before`, the assertion and `after`. */
export interface Probe {
  readonly member: string;
  readonly before: string;
  readonly after: string;
  /** With it, the text is no member of its own, and goes in here. */
  readonly site?: { readonly file: string; readonly offset: number };
  /** In the names of the scope. Undefined if the text was not just one assertion. */
  assertionIn(program: Program): Expr | undefined;
}

export interface ProbedSource {
  readonly file: string;
  readonly text: string;
  readonly host: Host;
  readonly program: Program;
}

export interface Language {
  readonly id: string;
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  /** Of a language with a preprocessor: the extensions of the files that its programs include. */
  readonly headers?: readonly string[];
  readonly printer: Printer;
  /** Its word for what core calls a method, if that is another. */
  readonly methodWord?: string;
  /** Where its semantics idealises, in sentences for a report. */
  readonly assumptions?: readonly string[];
  /** Of a language that people also write with no thought of Krait. The editor leaves a file alone unless it asks. */
  readonly asksForProof?: (text: string, file: string, host: Host) => boolean;
  /** Programs in it often use more than Krait supports. The command line then still verifies the members that do not. */
  readonly verifiesPartly?: true;
  /** `file` is an absolute path, or any other name for a buffer that has never been saved. */
  open(file: string, host: Host): Promise<SourceDocument>;
  assist(host: Host): Promise<Assistant>;
  /** `source` is the program that the step belongs to. */
  probe(scope: StepScope, assertion: string, source?: ProbedSource): Probe;
}
