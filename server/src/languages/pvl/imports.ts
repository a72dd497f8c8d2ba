// Gathers the declarations of a file and of the library files that it imports.
import type { Diagnostic } from "../../core/diagnostics";
import type { Host } from "../../frontend/language";
import { isInLibrary, libraryFile } from "../../frontend/library";
import { staticError } from "./problems";
import type { ParsedFile } from "./syntax/parse";
import type { Declaration } from "./syntax/tree";

export interface Sources {
  readonly texts: ReadonlyMap<string, string>;
  readonly declarations: readonly Declaration[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The file that `import <path>;` means, with its text. */
export function readImport(path: string, host: Host): { readonly file: string; readonly text: string } | undefined {
  const file = libraryFile(path, ".pvl", host);
  const source = isInLibrary(file, host) && file.endsWith(".pvl") ? host.read(file) : undefined;
  return source && "text" in source ? { file, text: source.text } : undefined;
}

export function load(main: string, text: string, host: Host, parse: (file: string, text: string) => ParsedFile): Sources {
  const texts = new Map([[main, text]]);
  const files: ParsedFile[] = [];
  const missing: Diagnostic[] = [];
  // A map's iterator also visits what is added on the way.
  for (const [file, source] of texts) {
    const parsed = parse(file, source);
    // Of two declarations with one name the later is blamed, which must not be the library's.
    files.unshift(parsed);
    for (const { path, span } of parsed.imports) {
      const found = readImport(path, host);
      if (!found) missing.push(staticError("parser.error", span, `Krait's library has no PVL file <${path}>.`));
      else if (!texts.has(found.file)) texts.set(found.file, found.text);
    }
  }
  return {
    texts,
    // Each use of what is missing would be one more error.
    declarations: missing.length > 0 ? [] : files.flatMap((each) => each.declarations),
    diagnostics: [...missing, ...files.flatMap((each) => each.diagnostics)],
  };
}
