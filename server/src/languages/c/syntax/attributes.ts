// Reads GNU's and C23's attributes. One that may change what a program does makes its declaration foreign.
import type { Cursor } from "./cursor";
import { words } from "./tokens";
import type { Foreign } from "./tree";

const HARMLESS = words(`noreturn nothrow leaf unused maybe_unused used const pure malloc warn_unused_result nodiscard deprecated
  format format_arg alloc_size alloc_align always_inline noinline cold hot fallthrough visibility access gnu_inline artificial weak`);

export interface Attribute {
  /** Without the underscores around it. */
  readonly name: string;
  readonly foreign: Foreign;
}

export function startsAttribute(cursor: Cursor, ahead = 0): boolean {
  const text = cursor.peek(ahead);
  return text === "__attribute__" || text === "_Alignas" || (text === "[" && cursor.peek(ahead + 1) === "[");
}

/** Adds those that stand here to the list. */
export function readAttributes(cursor: Cursor, list: Attribute[] = []): Attribute[] {
  const readOne = () => {
    if (cursor.token()?.kind !== "name") return;
    if (cursor.peek(1) === ":" && cursor.peek(2) === ":") cursor.position += 3;
    const { text, span } = cursor.next();
    if (cursor.peek() === "(") cursor.skipBrackets();
    list.push({ name: text.replace(/^_+|_+$/g, ""), foreign: { kind: "foreign", span, what: `the attribute ${text}` } });
  };
  while (startsAttribute(cursor)) {
    const start = cursor.here;
    if (cursor.take("_Alignas")) {
      cursor.skipBrackets();
      list.push({ name: "aligned", foreign: cursor.foreign(start, "_Alignas") });
      continue;
    }
    const bracket = cursor.take("__attribute__") ? "(" : "[";
    cursor.enclosed(bracket, () => cursor.enclosed(bracket, () => cursor.separated(readOne)));
  }
  return list;
}

/** The first that matters. Alignment does only in a type, whose size it changes. */
export function firstForeign(attributes: readonly Attribute[], of: "type" | "object"): Foreign | undefined {
  return attributes.find(({ name }) => !HARMLESS.has(name) && !(name === "aligned" && of === "object"))?.foreign;
}
