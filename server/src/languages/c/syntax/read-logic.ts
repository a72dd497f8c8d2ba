// Reads ACSL's declarations: predicates, logic functions, lemmas and axiomatics.
import type { Span } from "../../../core/span";
import type { Cursor } from "./cursor";
import { ended, readLocationList } from "./read-clauses";
import { readLabels, readTerm, readVariables } from "./read-terms";
import { readSpecifiers } from "./read-types";
import { words } from "./tokens";
import type { LogicDeclaration, Proposition, WrittenType } from "./tree";

const LOGIC_WORDS = words("predicate logic lemma axiom inductive axiomatic type global volatile model");

export function startsLogic(cursor: Cursor): boolean {
  return LOGIC_WORDS.has(cursor.peek()) || (["check", "admit"].includes(cursor.peek()) && cursor.peek(1) === "lemma");
}

export function readLogicDeclaration(cursor: Cursor): LogicDeclaration {
  const start = cursor.here;
  if (!startsLogic(cursor)) cursor.expected("an ACSL declaration, such as `predicate`, `logic` or `axiom`");
  const mode = cursor.takeOneOf(["check", "admit"]);
  const { text: keyword } = cursor.next();
  switch (keyword) {
    case "predicate":
    case "logic":
      return ended(cursor, readDefinition(cursor, start, keyword === "logic" ? readResult(cursor) : undefined));
    case "lemma":
    case "axiom":
      return {
        ...readProposition(cursor, mode === "admit" ? "axiom" : keyword, start),
        mode: mode === "check" ? mode : undefined,
      };
    case "inductive": {
      const heading = readHeading(cursor);
      const readCase = () => {
        const first = cursor.here;
        cursor.expect("case");
        return readProposition(cursor, "case", first);
      };
      const cases = readBraced(cursor, readCase);
      return { kind: "inductive", span: cursor.since(start), ...heading, cases };
    }
    case "axiomatic": {
      const name = cursor.name();
      const declarations = readBraced(cursor, () => cursor.nested(() => readLogicDeclaration(cursor)));
      return { kind: "axiomatic", span: cursor.since(start), ...name, declarations };
    }
    default:
      return ended(cursor, readOther(cursor, keyword, start));
  }
}

function readOther(cursor: Cursor, keyword: string, start: Span): LogicDeclaration {
  if (keyword !== "type" || cursor.peek() === "invariant") {
    // An invariant has semicolons of its own, so nothing after it in the comment can be told apart.
    cursor.position = Math.max(
      cursor.position,
      cursor.tokens.findLastIndex(({ text }) => text === ";"),
    );
    return cursor.foreign(start, keyword === "global" || keyword === "type" ? `a ${keyword} invariant` : `ACSL's \`${keyword}\``);
  }
  const name = cursor.name();
  cursor.names.declare(name.name, "type");
  while (!cursor.atEnd && cursor.peek() !== ";") cursor.next();
  return { kind: "logic-type", span: cursor.since(start), ...name };
}

function readBraced<T>(cursor: Cursor, read: () => T): T[] {
  const items: T[] = [];
  cursor.expect("{");
  while (!cursor.take("}")) items.push(read());
  return items;
}

function readResult(cursor: Cursor): WrittenType {
  let type = readSpecifiers(cursor).base;
  while (cursor.peek() === "*") type = { kind: "pointer", span: cursor.next().span, target: type, qualifiers: [] };
  return type;
}

function readHeading(cursor: Cursor) {
  const name = cursor.name();
  // A C type of the same name stays a type.
  if (!cursor.names.meaning(name.name)) cursor.names.declare(name.name, "value");
  const labels = cursor.peek(1) === "case" ? [] : readLabels(cursor);
  const parameters =
    cursor.peek() === "(" ? cursor.enclosed("(", () => (cursor.peek() === ")" ? [] : readVariables(cursor))) : [];
  return { ...name, labels, parameters };
}

function readDefinition(cursor: Cursor, start: Span, result?: WrittenType): LogicDeclaration {
  const heading = readHeading(cursor);
  return cursor.names.scoped(() => {
    const reads = cursor.take("reads") ? readLocationList(cursor) : undefined;
    const body = !reads && cursor.take("=") ? readTerm(cursor) : undefined;
    return { kind: "logic", span: cursor.since(start), ...heading, result, body, reads };
  }, heading.parameters);
}

function readProposition<Kind extends string>(cursor: Cursor, kind: Kind, start: Span): Proposition<Kind> {
  const name = cursor.name();
  const labels = readLabels(cursor);
  cursor.expect(":");
  const term = readTerm(cursor);
  return ended(cursor, { kind, span: cursor.since(start), ...name, labels, term });
}
