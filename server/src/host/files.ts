// The one place where source files are read and decoded.
import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

interface Problem {
  readonly problem: string;
}

export type FileText = { readonly text: string } | Problem;

/** A file with all that it takes to write it back. The text has its own line endings, and lacks the byte-order mark. */
export interface OriginalFile {
  readonly text: string;
  readonly bytes: Buffer;
}

const MOST_MEGABYTES = 16;

const NO_SUCH_FILE = "there is no such file";
const SYSTEM_PROBLEMS: Readonly<Partial<Record<string, string>>> = {
  ENOENT: NO_SUCH_FILE,
  ENOTDIR: NO_SUCH_FILE,
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  ENOSPC: "the disk is full",
  EROFS: "its file system is read-only",
};

/** A problem completes the sentence "Cannot read FILE: ...". */
export function readSource(path: string): FileText {
  const file = readOriginal(path);
  return "problem" in file ? file : { text: normalizeLineEnds(file.text) };
}

export function readOriginal(path: string): OriginalFile | Problem {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { problem: NO_SUCH_FILE };
    if (stats.isDirectory()) return { problem: "it is a directory" };
    if (!stats.isFile()) return { problem: "it is not a regular file" };
    if (stats.size > MOST_MEGABYTES * 2 ** 20) return { problem: `it is larger than ${MOST_MEGABYTES} MB` };
    const bytes = readFileSync(path);
    const text = decode(bytes);
    if (text.includes("\0")) return { problem: "it is a binary file, or UTF-16 without a byte-order mark. Save it as UTF-8" };
    return { text, bytes };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}

export function problemOf(error: unknown): string {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  return SYSTEM_PROBLEMS[code] ?? messageOf(error);
}

/** A parser sees no line break in a lone CR, but editors do. The replacement keeps every offset. */
export function normalizeLineEnds(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The "decode" of the WHATWG Encoding Standard: UTF-8, unless a byte-order mark says UTF-16. Bytes that are not valid become
 * U+FFFD, which does no harm in a comment and is an error elsewhere.
 */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}
