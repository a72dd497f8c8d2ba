// Adds text to a source file. It goes between the bytes that are there, so even those that are not valid text are kept.
import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { applyReplacements, type Replacement } from "../frontend/editing";
import { decode, type OriginalFile, problemOf } from "./files";

/** The additions are in order. Returns a problem, which completes the sentence "Cannot write FILE: ...", or else nothing. */
export function addToSource(path: string, original: OriginalFile, additions: readonly Replacement[]): string | undefined {
  const bytes = withAdditions(original.bytes, additions);
  if (decode(bytes) !== applyReplacements(original.text, additions)) return "the new text does not fit between its bytes";
  try {
    if ((statSync(path).mode & 0o222) === 0) return "it is read-only";
    accessSync(path, constants.W_OK);
    if (!readFileSync(path).equals(original.bytes)) return "it has changed since it was read";
    writeFileAtomic.sync(path, bytes);
    return undefined;
  } catch (error) {
    return problemOf(error);
  }
}

function withAdditions(bytes: Buffer, additions: readonly Replacement[]): Buffer {
  const marked = getBOMEncoding(bytes);
  const encode = (text: string) =>
    marked === "utf-16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, marked ?? "utf-8");
  const parts: Buffer[] = [];
  let from = 0;
  for (const { start, text } of additions) {
    const to = byteOffset(bytes, start, marked ? encode("\uFEFF").length : 0);
    parts.push(bytes.subarray(from, to), encode(text));
    from = to;
  }
  return Buffer.concat([...parts, bytes.subarray(from)]);
}

/** The length of the longest prefix, of at least `least` bytes, whose text ends at the offset. By bisection. */
function byteOffset(bytes: Buffer, offset: number, least: number): number {
  let [low, high] = [least, bytes.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (decode(bytes.subarray(0, middle)).length <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}
