// Finds the programs under a directory.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { fdir } from "fdir";
import { languageOf } from "../languages";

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

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
