// Gathers the declarations of a file and of all that it imports.
import { basename, dirname, resolve } from "node:path";
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import type { Host } from "../../frontend/language";
import { isInLibrary, libraryFile } from "../../frontend/library";
import type { Grammar } from "../../frontend/parsing/grammar";
import { MAX_FILE_LENGTH, MAX_FILES, MAX_IMPORT_DEPTH, MAX_TOKENS, staticError, tokensIn } from "../../frontend/problems";
import { FileParser, type ParsedFile } from "./syntax/file-parser";
import type { Declaration, Import } from "./syntax/tree";

/** The parsers of one program's files, which last from one analysis to the next. */
export class Parsers {
  private readonly parsers = new Map<string, FileParser>();

  constructor(private readonly grammar: Grammar) {}

  parse(file: string, text: string): ParsedFile {
    const parser = this.parsers.get(file) ?? new FileParser(this.grammar, file);
    this.parsers.set(file, parser);
    return parser.parse(text);
  }

  keepOnly(files: ReadonlyMap<string, unknown>): void {
    for (const [file, parser] of this.parsers) {
      if (files.has(file)) continue;
      parser.dispose();
      this.parsers.delete(file);
    }
  }
}

export function importedFile({ path, library, span }: Import, host: Host): string {
  return library ? libraryFile(path, ".vpr", host) : resolve(dirname(span.file), path);
}

/** For each file that has been reached, the one that imported it first. */
type Importers = Map<string, string | undefined>;

/** The files of one analysis. Each is read once, so files may import each other, and the order of imports means nothing. */
export class Sources {
  readonly texts = new Map<string, string>();
  readonly diagnostics: Diagnostic[] = [];
  private readonly size = { characters: 0, tokens: 0 };
  private isPastLimit = false;

  constructor(
    private readonly parsers: Parsers,
    private readonly host: Host,
  ) {}

  isLibrary(file: string): boolean {
    return isInLibrary(file, this.host);
  }

  /** The declarations of the file, with those of a file that is imported for the first time in place of the import. */
  load(file: string, text: string): Declaration[] {
    this.size.characters = text.length;
    return this.resolve(this.read(file, text), new Map([[file, undefined]]));
  }

  /** The declarations that the imports would give to a program of their own. */
  apart(imports: readonly Import[]): Declaration[] {
    return this.resolve(imports, new Map());
  }

  private resolve(declarations: readonly Declaration[], seen: Importers): Declaration[] {
    const found: Declaration[] = [];
    const pending = declarations.toReversed();
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (next.kind !== "import") found.push(next);
      else for (const each of this.follow(next, seen).toReversed()) pending.push(each);
    }
    return found;
  }

  private read(file: string, text: string): readonly Declaration[] {
    this.texts.set(file, text);
    const { declarations, diagnostics } = this.parsers.parse(file, text);
    for (const diagnostic of diagnostics) this.diagnostics.push(diagnostic);
    return declarations;
  }

  private follow(written: Import, seen: Importers): readonly Declaration[] {
    const { path, library, span } = written;
    const file = importedFile(written, this.host);
    if (seen.has(file)) {
      this.warnOfCycle(file, span, seen);
      return [];
    }
    if (this.isPastLimit) return [];
    seen.set(file, span.file);
    const result = library && !(this.isLibrary(file) && file.endsWith(".vpr")) ? undefined : this.host.read(file);
    const limit = this.limitPassedBy(file, result && "text" in result ? result.text : "", seen);
    if (limit) {
      this.isPastLimit = true;
      this.diagnostics.push(staticError("unsupported", span, `Cannot import "${path}": the limit is ${limit}.`));
      return [];
    }
    if (result && "text" in result) return this.read(file, result.text);
    const message =
      library || !result
        ? `Krait's library has no file <${path}>. For a file of your own, write import "${path}".`
        : `Cannot import "${path}": ${result.problem.replace(/\.$/, "")}.`;
    this.diagnostics.push(staticError("parser.error", span, message));
    return [];
  }

  /** Through symbolic links, even one file can be imported under ever new names. */
  private limitPassedBy(file: string, text: string, seen: Importers): string | undefined {
    if (chainTo(file, seen).length > MAX_IMPORT_DEPTH + 1) return `${MAX_IMPORT_DEPTH} levels of imports`;
    if (seen.size > MAX_FILES) return `${MAX_FILES} files in a program`;
    const { size } = this;
    size.characters += text.length;
    if (size.characters > MAX_FILE_LENGTH) return `${MAX_FILE_LENGTH} characters in a program`;
    if (size.characters <= MAX_TOKENS) return undefined;
    for (const each of size.tokens > 0 ? [text] : [...this.texts.values(), text]) size.tokens += tokensIn(each);
    return size.tokens > MAX_TOKENS ? `${MAX_TOKENS} words and signs in a program` : undefined;
  }

  private warnOfCycle(file: string, span: Span, importers: Importers): void {
    const chain = chainTo(span.file, importers);
    if (!chain.includes(file)) return;
    const cycle = [...chain.slice(chain.indexOf(file)), file].map((each) => basename(each)).join(" imports ");
    const message = `This import closes a cycle (${cycle}). Each file is read only once, so it adds nothing.`;
    this.diagnostics.push({ severity: "warning", code: "parser.warning", span, message });
  }
}

/** The imports that first led to the file, from the main file on. */
function chainTo(file: string, importers: Importers): string[] {
  const chain: string[] = [];
  for (let at: string | undefined = file; at !== undefined && chain.length <= importers.size; at = importers.get(at))
    chain.unshift(at);
  return chain;
}
