// Reads statements, and the ACSL comments among them.
import { malformed } from "../problems";
import { firstForeign, readAttributes, startsAttribute } from "./attributes";
import { Cursor } from "./cursor";
import { readCodeClause, takeAnnotation } from "./read-clauses";
import {
  finishDeclaration,
  readAssembly,
  readHeading,
  readStaticAssertion,
  startsAssembly,
  startsStaticAssertion,
} from "./read-declarations";
import { readConditional, readExpression } from "./read-expressions";
import { readSpecifiers, startsDeclaration } from "./read-types";
import { isGhost, type Token } from "./tokens";
import type { Block, Declaration, Expression, ExpressionStatement, Foreign, Loop, LoopClause, Statement } from "./tree";

export function readBlock(cursor: Cursor): Block {
  const start = cursor.here;
  const body = cursor.enclosed("{", () => cursor.names.scoped(() => readItems(cursor)));
  return { kind: "block", span: cursor.since(start), body };
}

const endsItems = (cursor: Cursor) => cursor.atEnd || cursor.peek() === "}";

function readItems(cursor: Cursor): Statement[] {
  const body: Statement[] = [];
  while (!endsItems(cursor)) cursor.nested(() => readItem(cursor, body));
  return body;
}

/** Adds the comments and labels here to the body, and what follows them. Returns that, unless the block ends first. */
function readItem(cursor: Cursor, body: Statement[]): Statement | undefined {
  const clauses: LoopClause[] = [];
  while (readMark(cursor, body, clauses));
  if (clauses.length > 0 && !["while", "do", "for"].includes(cursor.peek()))
    malformed(clauses[0].span, "A `loop` clause must stand right before a loop.");
  if (endsItems(cursor)) return undefined;
  const statement = readStatement(cursor, clauses);
  body.push(statement);
  return statement;
}

/** Reads one thing that may stand before a statement. False if there is none. */
function readMark(cursor: Cursor, body: Statement[], clauses: LoopClause[]): boolean {
  const [start, token] = [cursor.here, cursor.token()];
  const comment = takeAnnotation(cursor);
  if (comment) {
    while (!comment.atEnd) {
      const clause = readCodeClause(comment);
      if ("ofLoop" in clause) clauses.push(clause.ofLoop);
      else body.push(clause.statement);
    }
  } else if (token && isGhost(token)) body.push(readGhost(cursor));
  else if (cursor.isName() && cursor.peek(1) === ":") {
    const name = cursor.name();
    cursor.next();
    body.push({ kind: "label", span: cursor.since(start), ...name });
  } else if (cursor.take("default")) {
    cursor.expect(":");
    body.push({ kind: "default", span: cursor.since(start) });
  } else if (cursor.take("case")) {
    const value = readConditional(cursor);
    const last = cursor.take("...") ? readConditional(cursor) : undefined;
    cursor.expect(":");
    body.push(last ? cursor.foreign(start, "a range of cases") : { kind: "case", span: cursor.since(start), value });
  } else return false;
  return true;
}

/** A cursor after the word `ghost`. */
export function ghostCursor({ inner = [], span }: Token, { names }: Cursor): Cursor {
  return new Cursor(inner.slice(1), span, names);
}

function readGhost(cursor: Cursor): Statement {
  const comment = cursor.next();
  const inside = ghostCursor(comment, cursor);
  if (inside.peek() === "else") return cursor.foreign(comment.span, "a ghost `else`");
  const body = readItems(inside);
  if (!inside.atEnd) inside.expected("a statement");
  return { kind: "ghost", span: comment.span, body };
}

/** Where C has room for one statement. */
function readSubstatement(cursor: Cursor): Statement {
  const start = cursor.here;
  const body: Statement[] = [];
  const statement = cursor.names.scoped(() => cursor.nested(() => readItem(cursor, body))) ?? cursor.expected("a statement");
  if (statement.kind === "declaration") malformed(statement.span, "A declaration cannot stand here. Put braces around it.");
  return body.length === 1 ? statement : { kind: "block", span: cursor.since(start), body };
}

function readCondition(cursor: Cursor): Expression {
  return cursor.enclosed("(", () => readExpression(cursor));
}

function readStatement(cursor: Cursor, clauses: readonly LoopClause[]): Statement {
  const start = cursor.here;
  const keyword = cursor.takeOneOf([";", "break", "continue", "return", "goto", "if", "switch", "while", "do", "for"]);
  const finish = () => {
    cursor.expect(";");
    return cursor.since(start);
  };
  switch (keyword) {
    case ";":
      return { kind: "empty", span: start };
    case "break":
    case "continue":
      return { kind: keyword, span: finish() };
    case "return":
      return { kind: "return", value: cursor.peek() === ";" ? undefined : readExpression(cursor), span: finish() };
    case "goto":
      if (cursor.peek() !== "*") return { kind: "goto", ...cursor.name("a label"), span: finish() };
      readExpression(cursor);
      return { kind: "foreign", what: "a computed `goto`", span: finish() };
    case "if": {
      const [condition, then] = [readCondition(cursor), readSubstatement(cursor)];
      const otherwise = cursor.take("else") ? readSubstatement(cursor) : undefined;
      return { kind: "if", span: cursor.since(start), condition, then, otherwise };
    }
    case "switch":
      return { kind: "switch", value: readCondition(cursor), body: readSubstatement(cursor), span: cursor.since(start) };
    case "while":
      return {
        kind: "while",
        clauses,
        condition: readCondition(cursor),
        body: readSubstatement(cursor),
        span: cursor.since(start),
      };
    case "do": {
      const body = readSubstatement(cursor);
      cursor.expect("while");
      return { kind: "do", clauses, body, condition: readCondition(cursor), span: finish() };
    }
    case "for": {
      const loop = cursor.names.scoped(() => readFor(cursor));
      return "what" in loop ? loop : { kind: "for", span: cursor.since(start), clauses, ...loop };
    }
    case undefined:
      if (cursor.peek() === "{") return readBlock(cursor);
      if (startsAssembly(cursor)) return readAssembly(cursor);
      return startsStaticAssertion(cursor) ? readStaticAssertion(cursor) : readSimple(cursor);
  }
}

function readFor(cursor: Cursor): Pick<Loop, "start" | "condition" | "step" | "body"> | Foreign {
  cursor.expect("(");
  const first = cursor.take(";") ? undefined : readSimple(cursor);
  const condition = cursor.peek() === ";" ? undefined : readExpression(cursor);
  cursor.expect(";");
  const step = cursor.peek() === ")" ? undefined : readExpression(cursor);
  cursor.expect(")");
  const body = readSubstatement(cursor);
  return first?.kind === "foreign" ? first : { start: first?.kind === "empty" ? undefined : first, condition, step, body };
}

/** A declaration or an expression, with its semicolon. */
function readSimple(cursor: Cursor): Declaration | ExpressionStatement | Foreign | { kind: "empty"; span: Block["span"] } {
  const start = cursor.here;
  cursor.take("__extension__");
  if (startsAttribute(cursor)) {
    const first = cursor.position;
    const attributes = readAttributes(cursor);
    if (cursor.take(";")) return firstForeign(attributes, "object") ?? { kind: "empty", span: cursor.since(start) };
    cursor.position = first;
  }
  if (!startsDeclaration(cursor)) {
    const value = readExpression(cursor);
    cursor.expect(";");
    return { kind: "expression", span: cursor.since(start), value };
  }
  const specifiers = readSpecifiers(cursor);
  const heading = cursor.peek() === ";" ? undefined : readHeading(cursor, specifiers);
  if (heading?.type.kind === "function" && cursor.peek() === "{") {
    cursor.skipBrackets();
    return cursor.foreign(start, "a function inside a function");
  }
  const { declaration, attributes } = finishDeclaration(cursor, start, specifiers, heading);
  // `cleanup` runs code even if nothing uses the variable.
  return firstForeign(attributes, "object") ?? declaration;
}
