// The one place where source files are read and decoded.
import { readFileSync, statSync } from "node:fs";

export type FileText = { readonly text: string } | { readonly problem: string };

const MOST_MEGABYTES = 16;

const SYSTEM_PROBLEMS: Readonly<Partial<Record<string, string>>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
};

/** A problem completes the sentence "Cannot read FILE: ...". */
export function readSource(path: string): FileText {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return { problem: "it is a directory" };
    if (!stats.isFile()) return { problem: "it is not a regular file" };
    if (stats.size > MOST_MEGABYTES * 2 ** 20) return { problem: `it is larger than ${MOST_MEGABYTES} MB` };
    return decode(readFileSync(path));
  } catch (error) {
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    return { problem: SYSTEM_PROBLEMS[code] ?? messageOf(error) };
  }
}

/** A parser sees no line break in a lone CR, but editors do. The replacement keeps every offset. */
export function normalizeLineEnds(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function decode(bytes: Buffer): FileText {
  const utf16 = utf16Order(bytes);
  const text = utf16 ? new TextDecoder(utf16).decode(bytes) : decodeNarrow(bytes);
  if (text.includes("\0")) return { problem: "it is a binary file, or text in an encoding other than UTF-8 and UTF-16" };
  return { text: normalizeLineEnds(text) };
}

/** Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character. */
function utf16Order(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const sample = bytes.subarray(0, 1024);
  const mostlyZero = (parity: number) => sample.filter((byte, at) => at % 2 === parity && byte === 0).length > sample.length / 4;
  if (mostlyZero(0) === mostlyZero(1)) return undefined;
  return mostlyZero(1) ? "utf-16le" : "utf-16be";
}

/** Programs are ASCII outside their comments, so any one-byte code page serves for text that is not UTF-8. */
function decodeNarrow(bytes: Buffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return bytes.toString("latin1").replace(/^\xef\xbb\xbf/, "");
  }
}
