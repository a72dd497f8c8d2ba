// A declaration's core form, split into its meaning and its positions.
import { createHash } from "node:crypto";
import type { Span } from "../core/span";

export interface Fingerprint {
  /** Covers everything but positions. */
  readonly hash: string;
  /** In an order that the hash fixes: equal hashes have corresponding spans at equal indices. */
  readonly spans: readonly Span[];
}

/** Walks the plain data and not the node kinds, so that no property, present or future, can be left out of a cache key. */
export function fingerprint(tree: object): Fingerprint {
  const spans: Span[] = [];
  const pending: unknown[] = [tree];
  let text = "";
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string") text += `"${value.length}:${value}`;
    else if (typeof value !== "object" || value === null) text += `${String(value)};`;
    else if (isSpan(value)) {
      text += "@";
      spans.push(value);
    } else {
      const entries: [string, unknown][] = Object.entries(value);
      text += "(";
      for (const [key, part] of entries) {
        if (part === undefined) continue;
        text += `${key},`;
        pending.push(part);
      }
      text += ")";
    }
  }
  return { hash: sha256(text), spans };
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function isSpan(value: object): value is Span {
  return "start" in value && "end" in value && "file" in value;
}
