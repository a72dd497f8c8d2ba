// Where `import <...>` looks.
import { join, resolve, sep } from "node:path";
import type { Host } from "./language";

export function libraryFile(path: string, { root }: Host): string {
  return join(resolve(root, "library"), path);
}

export function isInLibrary(file: string, { root }: Host): boolean {
  return file.startsWith(resolve(root, "library") + sep);
}

/** Krait's own tests verify the library, so a program that imports it does not. A library file that is opened is verified. */
export function needsProof(file: string, main: string, host: Host): boolean {
  return file === main || !isInLibrary(file, host);
}
