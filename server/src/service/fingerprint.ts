// A declaration's core form, split into its meaning and its positions.
import { createHash } from "node:crypto";
import type { Span } from "../core/span";
import { isSpan } from "../trees/moved";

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
    else if (!isObject(value)) text += `${String(value)};`;
    else if (Array.isArray(value)) {
      text += `[${value.length}]`;
      for (const part of value) pending.push(part);
    } else if (isSpan(value)) {
      text += "@";
      spans.push(value);
    } else {
      text += "(";
      for (const key in value) {
        const part = value[key];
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

function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null;
}
