// Where `import <...>` looks, and what it would find there.
import { extname, join, resolve, sep } from "node:path";
import type { Diagnostic } from "../core/diagnostics";
import type { Host } from "./language";

export type Extension = ".vpr" | ".pvl";

/** A path with no extension means the file of the importing language. */
export function libraryFile(path: string, extension: string, { root }: Host): string {
  return join(resolve(root, "library"), extname(path) === "" ? path + extension : path);
}

export function isInLibrary(file: string, { root }: Host): boolean {
  return file.startsWith(resolve(root, "library") + sep);
}

/** Krait's own tests verify the library, so a program that imports it does not. A library file that is opened is verified. */
export function needsProof(file: string, main: string, host: Host): boolean {
  return file === main || !isInLibrary(file, host);
}

const DECLARATIONS: Readonly<Record<Extension, RegExp>> = {
  ".vpr": /^(?:function|method|define) (\w+)\(/gm,
  ".pvl": /^(?:void|(?:opaque )?pure \S+) (\w+)\(/gm,
};

/** The file that declares each name of the library, by the path that imports it. */
export function libraryIndex(extension: Extension, host: Host): Map<string, string> {
  const textOf = (path: string) => {
    const source = host.read(libraryFile(path, extension, host));
    return "text" in source ? source.text : "";
  };
  const paths = [...textOf("krait/all").matchAll(/^import <(.*)>/gm)].map(([, path]) => path);
  return new Map(paths.flatMap((path) => [...textOf(path).matchAll(DECLARATIONS[extension])].map(([, name]) => [name, path])));
}

/** Where a program calls something that it lacks and the library has, the error says what to import. */
export function withImportAdvice(diagnostics: readonly Diagnostic[], extension: Extension, host: Host): Diagnostic[] {
  let index: ReadonlyMap<string, string> | undefined;
  return diagnostics.map((each) => {
    const path = each.unknownCallee && (index ??= libraryIndex(extension, host)).get(each.unknownCallee);
    if (!path) return each;
    return {
      ...each,
      message: `${each.message} The library has one: add \`import <${path}>${extension === ".pvl" ? ";" : ""}\`.`,
    };
  });
}
