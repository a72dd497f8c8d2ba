// Gathers the declarations of a program: those of a file, of the files that it is verified together with, and of their imports.
import { basename, dirname, extname, resolve } from "node:path";
import type { Diagnostic } from "../core/diagnostics";
import { remember } from "../core/maps";
import type { Span } from "../core/span";
import type { Host } from "./language";
import { isInLibrary, libraryFile } from "./library";
import type { Outline } from "./parsing/pieces";
import {
  isTooLarge,
  MAX_FILE_LENGTH,
  MAX_FILES,
  MAX_IMPORT_DEPTH,
  MAX_TOKENS,
  staticError,
  tokensIn,
  tooLarge,
} from "./problems";

export interface Import {
  readonly path: string;
  /** It is written in angle brackets. */
  readonly library: boolean;
  /** Where an error about it is shown. */
  readonly span: Span;
}

export interface ParsedFile<Declaration> {
  readonly declarations: readonly Declaration[];
  readonly imports?: readonly Import[];
  readonly diagnostics: readonly Diagnostic[];
  /** For the editor. */
  readonly outlines?: readonly Outline[];
}

/** Of the successive versions of one file. */
export interface FileReader<Declaration> {
  read(text: string): ParsedFile<Declaration>;
  dispose(): void;
}

export interface SourceFile {
  readonly text: string;
  /** Those that could be read. */
  readonly imports: readonly { readonly span: Span; readonly file: string }[];
  readonly outlines: readonly Outline[];
}

export interface Sources<Declaration> {
  /** The main file first. */
  readonly files: ReadonlyMap<string, SourceFile>;
  readonly texts: ReadonlyMap<string, string>;
  /** Those of the library first, so that it is never blamed for a name that is declared twice. Then each file after its imports. */
  readonly declarations: readonly Declaration[];
  readonly diagnostics: readonly Diagnostic[];
  /** See `Analysis.entrances`. */
  readonly entrances: ReadonlyMap<string, Span>;
  /** False if some file could not be read. */
  readonly isComplete: boolean;
}

/** It remembers the files of the last program, and parses only those whose text has changed. */
export class Loader<Declaration> {
  private readonly readers = new Map<string, FileReader<Declaration>>();
  private readonly known = new Map<string, { readonly text: string; readonly parsed: ParsedFile<Declaration> }>();

  /** The first extension is that of the library's files. */
  constructor(
    readonly host: Host,
    readonly extensions: readonly string[],
    private readonly open: (file: string) => FileReader<Declaration>,
  ) {}

  load(main: string, text: string): Sources<Declaration> {
    const gathering = new Gathering(this, main);
    gathering.add(main, text, []);
    for (const file of this.host.together?.(main) ?? []) gathering.addListed(file);
    return this.finish(gathering);
  }

  /** What the imports would give to a program of their own. */
  loadImports(imports: readonly Import[]): Sources<Declaration> {
    const gathering = new Gathering(this, "");
    for (const each of imports) gathering.follow(each, []);
    return this.finish(gathering);
  }

  parse(file: string, text: string): ParsedFile<Declaration> {
    const known = this.known.get(file);
    if (known?.text === text) return known.parsed;
    const reader = remember(this.readers, file, () => this.open(file));
    const parsed = isTooLarge(text) ? { declarations: [], diagnostics: [tooLarge(file, text)] } : reader.read(text);
    this.known.set(file, { text, parsed });
    return parsed;
  }

  dispose(): void {
    this.keepOnly(new Map());
  }

  private finish({ files, parsed, diagnostics, isComplete }: Gathering<Declaration>): Sources<Declaration> {
    this.keepOnly(files);
    const rank = (file: string) => (isInLibrary(file, this.host) ? 0 : 1);
    const declarations = [...parsed].sort(([a], [b]) => rank(a) - rank(b)).flatMap(([, each]) => each.declarations);
    const texts = new Map([...files].map(([file, { text }]) => [file, text]));
    return { files, texts, entrances: entrancesOf(files), declarations, diagnostics, isComplete };
  }

  private keepOnly(files: ReadonlyMap<string, unknown>): void {
    for (const [file, reader] of this.readers) {
      if (files.has(file)) continue;
      reader.dispose();
      this.readers.delete(file);
      this.known.delete(file);
    }
  }
}

/** Breadth first, so that a file's own import counts before one that leads to it through others. */
function entrancesOf(files: ReadonlyMap<string, SourceFile>): Map<string, Span> {
  const entrances = new Map<string, Span>();
  const [main] = files.keys();
  const enter = (from: string, entrance?: Span) => {
    for (const { file, span } of files.get(from)?.imports ?? [])
      if (file !== main && !entrances.has(file)) entrances.set(file, entrance ?? span);
  };
  enter(main);
  for (const [file, entrance] of entrances) enter(file, entrance);
  return entrances;
}

/** Each file is read once, so files may import each other. A `chain` is the imports that lead to a file, from the outside in. */
class Gathering<Declaration> {
  readonly files = new Map<string, SourceFile>();
  readonly parsed = new Map<string, ParsedFile<Declaration>>();
  readonly diagnostics: Diagnostic[] = [];
  isComplete = true;
  private readonly size = { characters: 0, tokens: 0 };
  private isPastLimit = false;

  constructor(
    private readonly loader: Loader<Declaration>,
    private readonly main: string,
  ) {}

  add(file: string, text: string, chain: readonly string[]): void {
    const parsed = this.loader.parse(file, text);
    const imports: { span: Span; file: string }[] = [];
    this.files.set(file, { text, imports, outlines: parsed.outlines ?? [] });
    this.size.characters += text.length;
    for (const each of parsed.diagnostics) this.diagnostics.push(each);
    for (const each of parsed.imports ?? []) {
      const target = this.follow(each, [...chain, file]);
      if (this.files.has(target)) imports.push({ span: each.span, file: target });
    }
    this.parsed.set(file, parsed);
  }

  addListed(file: string): void {
    if (this.files.has(file)) return;
    const { extensions, host } = this.loader;
    const isAlike = extensions.includes(extname(file).toLowerCase());
    const source = isAlike ? host.read(file) : { problem: `its name does not end in ${extensions.join(" or ")}` };
    const limit = "text" in source ? (this.limitPassedBy(source.text, []) ?? "") : "";
    if ("text" in source && !limit) return this.add(file, source.text, []);
    const why = "problem" in source ? source.problem : `the limit is ${limit}`;
    const message = `Cannot verify ${basename(file)} together with this file: ${why}.`;
    this.refuse(staticError("parser.error", { file: this.main, start: 0, end: 0 }, message));
  }

  /** Returns the file that is meant. */
  follow(written: Import, chain: readonly string[]): string {
    const { path, library, span } = written;
    const { extensions, host } = this.loader;
    const file = library ? libraryFile(path, extensions[0], host) : this.locate(path, chain);
    if (chain.includes(file)) {
      const cycle = [...chain.slice(chain.indexOf(file)), file].map((each) => basename(each)).join(" imports ");
      const message = `This import closes a cycle (${cycle}). Each file is read only once, so it adds nothing.`;
      this.diagnostics.push({ severity: "warning", code: "parser.warning", span, message });
    }
    if (this.files.has(file) || this.isPastLimit) return file;
    const source = library && !(isInLibrary(file, host) && file.endsWith(extensions[0])) ? undefined : host.read(file);
    if (source && "text" in source) {
      const limit = this.limitPassedBy(source.text, chain);
      this.isPastLimit = limit !== undefined;
      if (limit) this.refuse(staticError("unsupported", span, `Cannot import "${path}": the limit is ${limit}.`));
      else this.add(file, source.text, chain);
    } else if (source && !library) {
      this.refuse(staticError("parser.error", span, `Cannot import "${path}": ${source.problem.replace(/\.$/, "")}.`));
    } else {
      const advice = extensions[0] === ".vpr" ? ` For a file of your own, write import "${path}".` : "";
      this.refuse(staticError("parser.error", span, `Krait's library has no file <${path}>.${advice}`));
    }
    return file;
  }

  /** Beside the file that imports it. A file that is verified together with the main one may also count from there. */
  private locate(path: string, chain: readonly string[]): string {
    const places = [chain[chain.length - 1], ...(chain.length === 1 ? [this.main] : [])];
    const files = [...new Set(places.map((each) => resolve(dirname(each), path)))];
    return files.find((each) => files.length > 1 && "text" in this.loader.host.read(each)) ?? files[0];
  }

  private refuse(diagnostic: Diagnostic): void {
    this.isComplete = false;
    this.diagnostics.push(diagnostic);
  }

  /** Through symbolic links, even one file can be imported under ever new names. */
  private limitPassedBy(text: string, chain: readonly string[]): string | undefined {
    if (chain.length > MAX_IMPORT_DEPTH) return `${MAX_IMPORT_DEPTH} levels of imports`;
    if (this.files.size >= MAX_FILES) return `${MAX_FILES} files in a program`;
    const { size } = this;
    if (size.characters + text.length > MAX_FILE_LENGTH) return `${MAX_FILE_LENGTH} characters in a program`;
    if (size.characters + text.length <= MAX_TOKENS) return undefined;
    if (size.tokens === 0) for (const each of this.files.values()) size.tokens += tokensIn(each.text);
    size.tokens += tokensIn(text);
    return size.tokens > MAX_TOKENS ? `${MAX_TOKENS} words and signs in a program` : undefined;
  }
}
