// Whether a C file asks to be verified.
import { dirname, isAbsolute, resolve } from "node:path";
import { type Host, NO_COMPILER_OPTIONS } from "../../frontend/language";
import { isTooLarge, MAX_FILES } from "../../frontend/problems";
import { C_INCLUDE, C_SPECIFICATION } from "../../protocol";
import { searchPath } from "./syntax/files";
import { tokenize, words } from "./syntax/tokens";

/** Other tools have comments that start like ACSL's: Splint's `/*@null@*\/`, for one. */
const OPENINGS = words(`requires ensures assigns terminates decreases exits allocates frees behavior assert check admit loop ghost
  predicate logic lemma axiomatic inductive`);
const SV_COMP = /^(__VERIFIER_\w+|reach_error|assume_abort_if_not)$/;
/** In characters. */
const FIRST_PART = 4000;

/** Its own headers count, whatever condition they stand under. Ordinary programs have `assert` too, so that does not. */
export function asksForProof(text: string, file: string, host: Host): boolean {
  if (hasSpecification(text)) return true;
  const options = host.compilerOptions?.(file) ?? NO_COMPILER_OPTIONS;
  const texts = new Map<string, string | undefined>([[file, isAbsolute(file) ? text : undefined]]);
  const textOf = (path: string): string | undefined => {
    if (!texts.has(path) && texts.size < MAX_FILES) {
      const source = host.read(path);
      texts.set(path, "text" in source ? source.text : undefined);
    }
    return texts.get(path);
  };
  for (const path of options.forcedIncludes) textOf(resolve(dirname(file), path));
  for (const [path, source = ""] of texts) {
    if (path !== file && hasSpecification(source)) return true;
    for (const [, bracket, name] of source.matchAll(C_INCLUDE))
      searchPath(bracket === '"', path, options).some((directory) => textOf(resolve(directory, name)) !== undefined);
  }
  return false;
}

function hasSpecification(text: string): boolean {
  if (isTooLarge(text) || !C_SPECIFICATION.test(text)) return false;
  // Most files that have one have it near their start. The last token of a part may be cut short.
  for (let length = FIRST_PART; ; length *= 8) {
    const tokens = tokenize("", text.slice(0, length)).slice(0, length < text.length ? -1 : undefined);
    if (tokens.some(({ text, inner }) => (inner ? OPENINGS.has(inner.at(0)?.text ?? "") : SV_COMP.test(text)))) return true;
    if (length >= text.length) return false;
  }
}
