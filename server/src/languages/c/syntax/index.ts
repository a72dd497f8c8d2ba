// From the text of a C file to the declarations of each translation unit.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import type { Host } from "../../../frontend/language";
import type { TopLevel } from "./tree";

export interface TranslationUnit {
  readonly file: string;
  /** In order, with those of its headers. One whose tokens, text and place are as in the last reading is the same object. */
  readonly declarations: readonly TopLevel[];
}

export interface ParsedProgram {
  /** That of the main file comes first. */
  readonly units: readonly TranslationUnit[];
  /**
   * The declarations of library/c/implicit.h, a unit of its own. A type or a function that a program uses and does not declare,
   * such as `size_t` or `malloc`, is looked up here. The parser itself puts in such macros as `NULL`, `true` and `INT_MAX`.
   */
  readonly implicit: readonly TopLevel[];
  /** Of what could not be read at all, on which any function may depend. A function's own problems are in its node only. */
  readonly diagnostics: readonly Diagnostic[];
  /** The text of every file that was read. */
  readonly texts: ReadonlyMap<string, string>;
  /** For each file that the main one includes, directly or not, the `#include` in the main one that leads to it. */
  readonly entrances: ReadonlyMap<string, Span>;
  /** Those of the files that are Krait's own headers. */
  readonly library: ReadonlySet<string>;
}

/** Reads one program again and again, as it is edited. */
export class ProgramReader {
  constructor(
    private readonly file: string,
    private readonly host: Host,
  ) {}

  read(text: string): ParsedProgram {
    throw new Error(`The C parser is not written: ${this.file}, ${text.length} characters, in ${this.host.root}.`);
  }
}
