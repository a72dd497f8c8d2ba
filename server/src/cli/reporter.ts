// What the output formats have in common.
import { isAbsolute, relative } from "node:path";
import type { Finding } from "../ide/findings";
import type { FileReport } from "./verify-file";

/** Each method returns the text to print. */
export interface Reporter {
  file(report: FileReport): string;
  end(): string;
}

/** The name to show for a file of the report: as given for its own, else relative to the working directory if it lies there. */
export function shownName(report: FileReport, file: string): string {
  if (file === report.path) return report.name;
  const near = relative(process.cwd(), file);
  return near.startsWith("..") || !isAbsolute(file) ? file : near;
}

export function isConfirmed({ explanations }: FileReport, finding: Finding): boolean {
  return finding.confirmed ?? explanations.get(finding)?.counterexample?.confirmed ?? false;
}

/** Control characters, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Text that a terminal shows and does not obey. The escapes are also valid in a JSON string. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function jsonLine(value: unknown): string {
  return `${harmless(JSON.stringify(value))}\n`;
}
