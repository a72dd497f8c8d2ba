// Replaces a source file so that nothing but the intended text changes, and no reader ever sees half of it.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { type Encoding, type OriginalFile, problemOf } from "./files";

function encode(text: string, encoding: Encoding): Buffer {
  return encoding === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, encoding);
}

/** Follows symbolic links. Returns a problem, which completes the sentence "Cannot write FILE: ...", or else nothing. */
export function replaceSource(path: string, original: OriginalFile, text: string): string | undefined {
  const bytesOf = (content: string) => Buffer.concat([original.mark, encode(content, original.encoding)]);
  if (!bytesOf(original.text).equals(original.bytes)) return "some of its bytes are not text, and would be lost";
  let temporary: string | undefined;
  try {
    const target = fs.realpathSync(path);
    const { mode, uid, gid } = fs.statSync(target);
    if ((mode & 0o222) === 0) return "it is read-only";
    fs.accessSync(target, fs.constants.W_OK);
    temporary = join(dirname(target), `.krait-${randomUUID()}.tmp`);
    const descriptor = fs.openSync(temporary, "wx", 0o600);
    try {
      fs.writeFileSync(descriptor, bytesOf(text));
      keepOwner(descriptor, uid, gid);
      fs.fchmodSync(descriptor, mode);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    if (!fs.readFileSync(target).equals(original.bytes)) return "it has changed since it was read";
    fs.renameSync(temporary, target);
    return undefined;
  } catch (error) {
    return problemOf(error);
  } finally {
    if (temporary && fs.existsSync(temporary)) fs.rmSync(temporary);
  }
}

/** Only the superuser may give a file away, but others may still keep its group. */
function keepOwner(descriptor: number, uid: number, gid: number): void {
  for (const owner of [uid, -1]) {
    try {
      fs.fchownSync(descriptor, owner, gid);
      return;
    } catch {
      // The file then belongs to whoever runs Krait, as it would after an editor's safe save.
    }
  }
}
