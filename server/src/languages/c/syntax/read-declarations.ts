// Reads declarations, in a block or in a file.
import type { Span } from "../../../core/span";
import { type Attribute, firstForeign, readAttributes } from "./attributes";
import type { Cursor } from "./cursor";
import { stringOf } from "./literals";
import { readConditional, readInitializer, takeStrings } from "./read-expressions";
import { readDeclarator, type Specifiers } from "./read-types";
import type { Declaration, Declarator, Parameter, StaticAssertion } from "./tree";

/** A declarator up to its `=` or its body, with all the attributes that bear on it. */
export interface Heading extends Parameter {
  readonly start: Span;
  readonly attributes: readonly Attribute[];
}

export function readHeading(cursor: Cursor, specifiers: Specifiers): Heading {
  const [start, attributes] = [cursor.here, [...specifiers.attributes]];
  const declared = readDeclarator(cursor, specifiers.base, "named", attributes);
  const label = cursor.here;
  if (cursor.takeOneOf(["__asm__", "asm"])) {
    cursor.skipBrackets();
    attributes.push({ name: "asm", foreign: cursor.foreign(label, "a name for the assembler") });
  }
  readAttributes(cursor, attributes);
  cursor.names.declare(declared.name, specifiers.storage === "typedef" ? "type" : "value");
  return { ...declared, start, attributes };
}

export const isNoreturn = ({ attributes }: Heading): boolean => attributes.some(({ name }) => name === "noreturn");

/** The rest of a declaration whose first heading, if it has any, has been read. */
export function finishDeclaration(cursor: Cursor, start: Span, specifiers: Specifiers, first?: Heading) {
  const { base, storage } = specifiers;
  const headings: Heading[] = [];
  const declarators: Declarator[] = [];
  for (let heading = first; heading; heading = cursor.take(",") ? readHeading(cursor, specifiers) : undefined) {
    const { name, nameSpan, attributes } = heading;
    const type = firstForeign(attributes, storage === "typedef" ? "type" : "object") ?? heading.type;
    const initializer = cursor.take("=") ? readInitializer(cursor) : undefined;
    declarators.push({ name, nameSpan, span: cursor.since(heading.start), type, initializer });
    headings.push(heading);
  }
  cursor.expect(";");
  const noreturn = headings.length > 0 && headings.every(isNoreturn);
  const declaration: Declaration = { kind: "declaration", span: cursor.since(start), storage, noreturn, base, declarators };
  return { declaration, attributes: headings.flatMap(({ attributes }) => attributes) };
}

export function startsStaticAssertion(cursor: Cursor): boolean {
  return cursor.peek() === "_Static_assert" || (cursor.peek() === "static_assert" && !cursor.names.meaning("static_assert"));
}

export function readStaticAssertion(cursor: Cursor): StaticAssertion {
  const { span: start } = cursor.next();
  cursor.expect("(");
  const condition = readConditional(cursor);
  const message = cursor.take(",") ? stringOf(takeStrings(cursor), true) : undefined;
  cursor.expect(")");
  cursor.expect(";");
  return {
    kind: "static-assert",
    span: cursor.since(start),
    condition,
    message: message?.kind === "string" ? message : undefined,
  };
}

/** In standard C, `asm` is an ordinary name. */
export function startsAssembly(cursor: Cursor): boolean {
  return cursor.peek() === "__asm__" || (cursor.peek() === "asm" && !cursor.names.meaning("asm"));
}

export function readAssembly(cursor: Cursor) {
  const { span: start } = cursor.next();
  while (cursor.takeOneOf(["volatile", "inline", "goto"]));
  cursor.skipBrackets();
  cursor.expect(";");
  return cursor.foreign(start, "assembly code");
}
