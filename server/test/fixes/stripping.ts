// Takes out of an example what a repair is to put back.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/setup";

export function example(name: string): string {
  return readFileSync(join(ROOT, "examples", name), "utf8");
}

/** A `package` goes with its script. */
export function withoutStatements(text: string, keywords: readonly string[]): string {
  return text.replace(new RegExp(String.raw`^( *)(?:${keywords.join("|")}) .*(?:\{\n[^]*?^\1\})?\n(?<!\{\n)`, "gm"), "");
}

/** The clauses that hold nothing but instances of the predicate. */
export function withoutPermissions(text: string, predicate: string): string {
  const instance = String.raw`${predicate}\(\w+\)`;
  return text.replace(new RegExp(String.raw`^ *(?:requires|ensures|invariant) ${instance}(?: && ${instance})*\n`, "gm"), "");
}
