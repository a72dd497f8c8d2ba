// Finds the programs in the workspace's folders, for the searches that reach beyond the open documents.
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { languageOf } from "../languages";

/** A folder may be a whole disk, and a search must still come to an end. */
const MAX_FOLDERS = 5000;
const MAX_FILES = 5000;
const MAX_BYTES = 50 * 2 ** 20;

/** Those nearest to the roots first. Hidden folders, packages and symbolic links are passed over. */
export async function sourceFilesIn(roots: readonly string[]): Promise<string[]> {
  const folders = [...roots];
  const files: string[] = [];
  let bytes = 0;
  for (const folder of folders) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory() && folders.length < MAX_FOLDERS) folders.push(path);
      const language = languageOf(path);
      if (!entry.isFile() || !language || language.invitationIn) continue;
      bytes += (await stat(path).catch(() => undefined))?.size ?? 0;
      if (files.push(path) >= MAX_FILES || bytes > MAX_BYTES) return files;
    }
  }
  return files;
}
