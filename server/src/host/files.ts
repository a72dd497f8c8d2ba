// The one place where source files are read and decoded.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";

interface Problem {
  readonly problem: string;
}

export type FileText = { readonly text: string } | Problem;

export type Encoding = "utf8" | "utf16le" | "utf16be" | "latin1";

/** A file with all that it takes to write it back. The text has its own line endings, and lacks the byte-order mark. */
export interface OriginalFile {
  readonly text: string;
  readonly bytes: Buffer;
  readonly mark: Buffer;
  readonly encoding: Encoding;
}

const MARKS: Readonly<Record<Encoding, Buffer>> = {
  utf8: Buffer.from([0xef, 0xbb, 0xbf]),
  latin1: Buffer.from([0xef, 0xbb, 0xbf]),
  utf16le: Buffer.from([0xff, 0xfe]),
  utf16be: Buffer.from([0xfe, 0xff]),
};

const MOST_MEGABYTES = 16;

const SYSTEM_PROBLEMS: Readonly<Partial<Record<string, string>>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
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
    const stats = statSync(path);
    if (stats.isDirectory()) return { problem: "it is a directory" };
    if (!stats.isFile()) return { problem: "it is not a regular file" };
    if (stats.size > MOST_MEGABYTES * 2 ** 20) return { problem: `it is larger than ${MOST_MEGABYTES} MB` };
    return decode(readFileSync(path));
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

function decode(bytes: Buffer): OriginalFile | Problem {
  const encoding = encodingOf(bytes);
  const mark = MARKS[encoding].equals(bytes.subarray(0, MARKS[encoding].length)) ? MARKS[encoding] : Buffer.alloc(0);
  const content = bytes.subarray(mark.length);
  const text =
    encoding === "utf16be"
      ? Buffer.from(content.subarray(0, content.length & ~1))
          .swap16()
          .toString("utf16le")
      : content.toString(encoding);
  if (text.includes("\0")) return { problem: "it is a binary file, or text in an encoding other than UTF-8 and UTF-16" };
  return { text, bytes, mark, encoding };
}

/** Programs are ASCII outside their comments, so any one-byte code page serves for text that is not Unicode. */
function encodingOf(bytes: Buffer): Encoding {
  return utf16Order(bytes) ?? (isUtf8(bytes) ? "utf8" : "latin1");
}

/** Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character. */
function utf16Order(bytes: Buffer): "utf16le" | "utf16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  const sample = bytes.subarray(0, 1024);
  const mostlyZero = (parity: number) => sample.filter((byte, at) => at % 2 === parity && byte === 0).length > sample.length / 4;
  if (mostlyZero(0) === mostlyZero(1)) return undefined;
  return mostlyZero(1) ? "utf16le" : "utf16be";
}
