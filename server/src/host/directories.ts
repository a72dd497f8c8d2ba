// Finds the programs under a directory.
import { readdirSync, statSync } from "node:fs";
import { basename, sep } from "node:path";
import { fdir } from "fdir";
import { languageOf } from "../languages";
import { type FileText, problemOf, readSource } from "./files";

const isPassedOver = (name: string): boolean => name.startsWith(".") || name === "node_modules";

/**
 * Yields paths from the root: programs, and the directories that were tried. Hidden entries and `node_modules` are passed
 * over. A link to a directory is not followed, since it may lead in a circle.
 */
export function walk(root: string, { mostDirectories = Infinity, excludeSymlinks = false } = {}) {
  let entered = 1;
  return new fdir({ excludeSymlinks })
    .withRelativePaths()
    .withDirs()
    .exclude((name) => isPassedOver(name) || ++entered > mostDirectories)
    .filter((path, isFolder) => isFolder || (!isPassedOver(basename(path)) && languageOf(path) !== undefined))
    .crawl(root);
}

/** The name under which `readInput` gives a directory's entries. No resolved path ends like it. */
export const listingOf = (directory: string): string => `${directory}${sep}.`;

/** What a program is made from: a file's text, or a listing. That has programs, and directories with a `/`, between zeros. */
export function readInput(path: string): FileText {
  if (!path.endsWith(listingOf(""))) return readSource(path);
  try {
    const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !isPassedOver(name));
    const names = entries.flatMap((each) => (each.isDirectory() ? `${each.name}/` : languageOf(each.name) ? each.name : []));
    return { text: names.sort().join("\0") };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
