// Reads the terms that ACSL has and C lacks.
import type { Cursor } from "./cursor";
import { readAssignment } from "./read-expressions";
import { readDeclarator, readSpecifiers, startsType } from "./read-types";
import type { Expression, Named, Parameter, WrittenType } from "./tree";

const BINDERS = ["forall", "exists", "lambda"] as const;

export function readTerm(cursor: Cursor): Expression {
  return cursor.nested(() => readAssignment(cursor));
}

/** A term, or a range with either end left out. */
export function readRange(cursor: Cursor): Expression {
  const start = cursor.here;
  const from = cursor.peek() === ".." ? undefined : readAssignment(cursor);
  if (from && cursor.peek() !== "..") return from;
  cursor.next();
  const to = [")", "]", ","].includes(cursor.peek()) ? undefined : readAssignment(cursor);
  return { kind: "range", span: cursor.since(start), from, to };
}

/** `{K,L}`, if it stands here. */
export function readLabels(cursor: Cursor): Named[] {
  return cursor.peek() === "{" ? cursor.enclosed("{", () => cursor.separated(() => cursor.name("a label"))) : [];
}

/** The `name:` before a term, if one stands here. */
export function takeTermName(cursor: Cursor): string | undefined {
  const token = cursor.token();
  const isName = token?.kind === "string" || (token?.kind === "name" && !token.text.startsWith("\\"));
  if (!isName || cursor.peek(1) !== ":" || cursor.awaitsColon) return undefined;
  cursor.position += 2;
  return token.text.replace(/^"|"$/g, "");
}

/** Undefined if what stands here is also C. A binder, a `\let` and a name reach as far to the right as they can. */
export function readLogicPrimary(cursor: Cursor): Expression | undefined {
  const start = cursor.here;
  const text = cursor.peek();
  const name = takeTermName(cursor);
  if (name !== undefined) {
    const operand = readTerm(cursor);
    return { kind: "named", span: cursor.since(start), name, operand };
  }
  const binder = text[0] === "\\" ? BINDERS.find((each) => each === text.slice(1)) : undefined;
  if (binder) {
    cursor.next();
    const variables = readVariables(cursor);
    cursor.expect(";");
    const body = cursor.names.scoped(() => readTerm(cursor), variables);
    return { kind: "binder", span: cursor.since(start), binder, variables, body };
  }
  if (cursor.take("\\let")) {
    const variable = cursor.name();
    cursor.expect("=");
    const value = readTerm(cursor);
    cursor.expect(";");
    const body = cursor.names.scoped(() => readTerm(cursor), [variable]);
    return { kind: "let", span: cursor.since(start), ...variable, value, body };
  }
  if (cursor.take("\\at")) {
    const parts = cursor.enclosed("(", () => {
      const operand = readTerm(cursor);
      cursor.expect(",");
      return { operand, label: cursor.name("a label") };
    });
    return { kind: "at", span: cursor.since(start), ...parts };
  }
  if (text === "{" || text === "[") {
    cursor.skipBrackets();
    return cursor.foreign(start, text === "{" ? "ACSL's sets and `\\with`" : "ACSL's lists");
  }
  if (!cursor.isName() || cursor.peek(1) !== "{") return undefined;
  cursor.next();
  return { kind: "name", span: start, name: text, labels: readLabels(cursor) };
}

/** In `int *a, v, integer m, n` a variable with no type has that of the specifiers before it: `v` is an `int`. */
export function readVariables(cursor: Cursor): Parameter[] {
  let base: WrittenType | undefined;
  return cursor.separated(() => {
    const isBare = [",", ";", ")"].includes(cursor.peek(1));
    if (!base || (!isBare && (startsType(cursor) || (cursor.isName() && cursor.isName(1))))) base = readSpecifiers(cursor).base;
    return readDeclarator(cursor, base, "named");
  });
}
