// Finds the programs in the workspace's folders, for the searches that reach beyond the open documents.
import { stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { walk } from "../host/directories";
import { languageOf } from "../languages";

/** A folder may be a whole disk, and a search must still come to an end. */
const MAX_FOLDERS = 5000;
const MAX_FILES = 5000;
const MAX_BYTES = 50 * 2 ** 20;

/** Those nearest to the roots first. Symbolic links are passed over. */
export async function sourceFilesIn(roots: readonly string[]): Promise<string[]> {
  const options = { mostDirectories: MAX_FOLDERS / roots.length, excludeSymlinks: true };
  const walks = roots.map(async (root) =>
    (await walk(root, options).withPromise()).map((path) => ({ path: join(root, path), depth: path.split(sep).length })),
  );
  const found = (await Promise.all(walks)).flat().sort((a, b) => a.depth - b.depth || (a.path < b.path ? -1 : 1));
  const files: string[] = [];
  let bytes = 0;
  for (const { path } of found) {
    const language = languageOf(path);
    const stats = language && !language.asksForProof ? await stat(path).catch(() => undefined) : undefined;
    if (!stats?.isFile()) continue;
    bytes += stats.size;
    if (files.push(path) >= MAX_FILES || bytes > MAX_BYTES) break;
  }
  return files;
}
