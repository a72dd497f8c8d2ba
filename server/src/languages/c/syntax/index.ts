// From the text of a C file to the declarations of each translation unit.
import { basename, extname, join } from "node:path";
import type { Diagnostic } from "../../../core/diagnostics";
import { remember } from "../../../core/maps";
import type { Span } from "../../../core/span";
import { type Host, NO_COMPILER_OPTIONS } from "../../../frontend/language";
import { attempt } from "../../../frontend/problems";
import { malformed } from "../problems";
import { Files, type SourceFile } from "./files";
import { type ImplicitNames, Names } from "./names";
import { UnitParser } from "./parse";
import { Preprocessor } from "./preprocess";
import { StandardMacros } from "./standard-macros";
import { type Token, tokenizeAt } from "./tokens";
import type { TopLevel } from "./tree";
import { Relocation } from "./versions";

export interface TranslationUnit {
  readonly file: string;
  /** In order, with those of its headers. One whose tokens and text are as in the last reading is the same object. */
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
  /** Gives the spans of all the above their places in `texts`. After a first reading they have those already. */
  readonly relocation: Relocation;
}

/** What is the same for all programs. */
interface Library {
  readonly standard: StandardMacros;
  readonly files: ReadonlyMap<string, SourceFile>;
  readonly names: ImplicitNames;
  readonly declarations: readonly TopLevel[];
}

/** By the root of the installation. */
const libraries = new Map<string, Library>();

/** Reads one program again and again, as it is edited. */
export class ProgramReader {
  private parsers = new Map<string, UnitParser>();
  private earlier?: ReadonlyMap<string, SourceFile>;

  constructor(
    private readonly file: string,
    private readonly host: Host,
  ) {}

  /** Without `mayKeep`, all of the text is cut into tokens. */
  read(text: string, mayKeep = true): ParsedProgram {
    const { file: main, host } = this;
    const library = remember(libraries, host.root, () => readLibrary(host));
    const paths = new Set([main, ...(host.together?.(main) ?? [])]);
    const parsers = new Map([...paths].map((file) => [file, this.parsers.get(file) ?? new UnitParser(file)]));
    const earlier = new Map([...library.files, ...(this.earlier ?? [])]);
    const files = new Files(host, library.standard, earlier, (path, text) => parsers.get(path)?.cuttingOf(text, mayKeep));
    const diagnostics: Diagnostic[] = [];
    const report = (problem: Diagnostic) => diagnostics.push(problem);
    const entrances = new Map<string, Span>();
    const included = new Set<string>();
    const start = { file: main, start: 0, end: 0 };

    const units = [...parsers].flatMap(([file, parser]) => {
      const preprocessor = new Preprocessor(files, host.compilerOptions?.(file) ?? NO_COMPILER_OPTIONS);
      const open = () => (file === main ? files.add(main, text) : openPartner(files, file, start));
      const preprocessed = attempt(start, report, () => preprocessor.run(open())) ?? { tokens: [], directives: [], counting: [] };
      for (const [header, span] of file === main ? preprocessor.entrances : []) if (header !== main) entrances.set(header, span);
      for (const header of preprocessor.entrances.keys()) included.add(header);
      const declarations = parser.parse(preprocessed, new Names(library.names), files.opened, report);
      return declarations ? { file, declarations } : [];
    });

    const relocation = new Relocation(new Map([...parsers].map(([file, { version }]) => [file, version])));
    // The checker knows by its spans what it has been given twice, so a file that is also included has only one version.
    const isReadTwice = [...paths].some((file) => included.has(file));
    this.parsers = isReadTwice ? new Map<string, UnitParser>() : parsers;
    const hasKept = mayKeep && [...parsers.values()].some(({ keepsAny }) => keepsAny);
    // An error may be one of a kept token in the wrong place.
    if (isReadTwice ? hasKept || relocation.movesAnything : hasKept && (diagnostics.length > 0 || units.length < parsers.size))
      return this.read(text, false);
    this.earlier = files.opened;
    const texts = new Map([[main, text], ...files.texts]);
    for (const { path, text } of library.files.values()) if (!texts.has(path)) texts.set(path, text);
    const own = new Set([...texts.keys()].filter((path) => path !== main && files.isLibrary(path)));
    return { units, implicit: library.declarations, diagnostics, texts, entrances, library: own, relocation };
  }
}

function openPartner(files: Files, file: string, span: Span): SourceFile {
  const failure = `Cannot verify ${basename(file)} together with this file`;
  if (extname(file).toLowerCase() !== ".c") malformed(span, `${failure}: its name does not end in .c.`);
  return files.open(file, span, failure) ?? malformed(span, `${failure}: there is no such file.`);
}

/** An error here is a fault of the installation, and is thrown. */
function readLibrary(host: Host): Library {
  const standard = new StandardMacros(host);
  const files = new Files(host, standard, new Map());
  const file = join(files.library, "implicit.h");
  const span = { file, start: 0, end: 0 };
  const preprocessor = new Preprocessor(files, NO_COMPILER_OPTIONS);
  const preprocessed = preprocessor.run(files.find({ name: file, quoted: true, span }, file, NO_COMPILER_OPTIONS));
  const names = new Names();
  const declarations =
    new UnitParser(file).parse(preprocessed, names, files.opened, ({ message, span: { file, start } }) => {
      throw new Error(`${file} has an error at offset ${start}: ${message}`);
    }) ?? [];
  const constants = new Map<string, readonly Token[]>();
  for (const [name, { parameters }] of preprocessor.macros.defined) {
    if (parameters || name.startsWith("_") || standard.isPredefined(name)) continue;
    const expansion = preprocessor.macros.expand(tokenizeAt(span, name));
    if (expansion.some(({ kind }) => kind === "number")) constants.set(name, expansion);
  }
  const types = new Set([...names.global].flatMap(([name, meaning]) => (meaning === "type" ? name : [])));
  return { standard, files: files.opened, names: { types, constants }, declarations };
}
