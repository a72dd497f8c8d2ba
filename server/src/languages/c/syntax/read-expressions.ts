// Reads C's expressions and ACSL's terms, by precedence climbing.
import type { Span } from "../../../core/span";
import { MAX_DEPTH } from "../../../frontend/problems";
import { malformed, tooDeep } from "../problems";
import { Cursor } from "./cursor";
import { characterOf, numberOf, stringOf } from "./literals";
import { readLogicPrimary, readRange } from "./read-terms";
import { readTypeName, startsType } from "./read-types";
import { type Token, words } from "./tokens";
import type { ArithmeticOperator, BinaryOperator, Designator, Expression, Initializer, InitializerList, Relation } from "./tree";

const RELATIONS = ["==", "!=", "<", "<=", ">", ">="] as const;
const BIT_OPERATORS = words("<--> --> | ^ &");

/** From the weakest. Only ACSL is cut into the tokens that C lacks. */
const LEVELS: readonly (readonly BinaryOperator[])[] = [
  ...(["<==>", "==>", "||", "^^", "&&", "<-->", "-->", "|", "^", "&"] as const).map((operator) => [operator]),
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["<<", ">>"],
  ["+", "-"],
  ["*", "/", "%"],
];
const OPERATORS = new Map<string, { readonly operator: BinaryOperator; readonly level: number }>(
  LEVELS.flatMap((operators, level) => operators.map((operator) => [operator, { operator, level }] as const)),
);
const ORDER = LEVELS.findIndex((operators) => operators.includes("<"));

const ASSIGNMENTS = new Map<string, ArithmeticOperator>(
  (["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"] as const).map((operator) => [`${operator}=`, operator]),
);
const PREFIXES = ["-", "!", "*", "&", "~", "+"] as const;

/** They take a type or a member where a function takes a value. */
const FOREIGN_CALLS = new Map([
  ["_Generic", "_Generic"],
  ["__builtin_va_arg", "va_arg"],
  ["__builtin_offsetof", "offsetof"],
  ["__builtin_types_compatible_p", "__builtin_types_compatible_p"],
]);
/** What they are given changes nothing that a program can see. */
const PRINTERS = words("printf fprintf puts fputs perror __assert_fail");
const FUNCTION_NAMES = words("__func__ __FUNCTION__ __PRETTY_FUNCTION__");

const parenthesized = new WeakSet<Expression>();

export function readExpression(cursor: Cursor): Expression {
  const start = cursor.here;
  let left = readAssignment(cursor);
  for (let count = 0; !cursor.logic && cursor.take(","); count++) {
    if (count > MAX_DEPTH) tooDeep(cursor.here);
    const right = readAssignment(cursor);
    left = { kind: "binary", span: cursor.since(start), operator: ",", left, right };
  }
  return left;
}

export function readAssignment(cursor: Cursor): Expression {
  const start = cursor.here;
  const target = readConditional(cursor);
  const operator = ASSIGNMENTS.get(cursor.peek());
  if (!operator && cursor.peek() !== "=") return target;
  if (cursor.logic) malformed(cursor.here, "A specification cannot assign. To compare, write `==`.");
  cursor.next();
  const value = cursor.nested(() => readAssignment(cursor));
  return { kind: "assignment", span: cursor.since(start), operator, target, value };
}

export function readConditional(cursor: Cursor): Expression {
  const start = cursor.here;
  const condition = readBinary(cursor, 0);
  if (!cursor.take("?")) return condition;
  const { awaitsColon } = cursor;
  cursor.awaitsColon = true;
  const then = cursor.peek() === ":" ? undefined : cursor.nested(() => readExpression(cursor));
  cursor.awaitsColon = awaitsColon;
  cursor.expect(":");
  const otherwise = cursor.nested(() => readConditional(cursor));
  if (!then) return cursor.foreign(start, "`?:` with no middle operand");
  return { kind: "conditional", span: cursor.since(start), condition, then, otherwise };
}

function readBinary(cursor: Cursor, least: number): Expression {
  const start = cursor.here;
  let left = readUnary(cursor);
  for (let count = 0; ; count++) {
    if (count > MAX_DEPTH) tooDeep(cursor.here);
    if (cursor.logic && least <= ORDER && (cursor.peek() === "\\in" || RELATIONS.some((each) => each === cursor.peek()))) {
      left = readRelations(cursor, start, left);
      continue;
    }
    const found = OPERATORS.get(cursor.peek());
    if (!found || found.level < least) return left;
    const { operator, level } = found;
    cursor.next();
    const right = cursor.nested(() => readBinary(cursor, operator === "==>" || operator === "-->" ? level : level + 1));
    // ACSL's manual and Frama-C bind these in opposite ways.
    if (cursor.logic && BIT_OPERATORS.has(operator) && [left, right].some(isBareComparison))
      malformed(cursor.since(start), `Put in parentheses which comes first: \`${operator}\` or the comparison.`);
    left = { kind: "binary", span: cursor.since(start), operator, left, right };
  }
}

function isBareComparison(term: Expression): boolean {
  return (
    !parenthesized.has(term) &&
    (term.kind === "chain" || (term.kind === "binary" && RELATIONS.some((each) => each === term.operator)))
  );
}

/** In ACSL all comparisons bind alike, and form chains. */
function readRelations(cursor: Cursor, start: Span, first: Expression): Expression {
  const readOperand = () => cursor.nested(() => readBinary(cursor, ORDER + 1));
  if (cursor.take("\\in")) {
    readOperand();
    return cursor.foreign(start, "ACSL's `\\in`");
  }
  const operands = [first];
  const relations: Relation[] = [];
  for (let relation = cursor.takeOneOf(RELATIONS); relation; relation = cursor.takeOneOf(RELATIONS)) {
    if (relations.push(relation) > MAX_DEPTH) tooDeep(cursor.here);
    operands.push(readOperand());
  }
  const span = cursor.since(start);
  if (relations.length === 1) return { kind: "binary", span, operator: relations[0], left: first, right: operands[1] };
  if (/!|<.*>|>.*</.test(relations.join("")))
    malformed(span, "The comparisons of a chain must all go one way, and `!=` cannot be among them.");
  return { kind: "chain", span, operands, relations };
}

function readUnary(cursor: Cursor): Expression {
  const start = cursor.here;
  const text = cursor.peek();
  const readOperand = () => cursor.nested(() => readUnary(cursor));
  const operator = cursor.takeOneOf(PREFIXES);
  if (operator) {
    const operand = readOperand();
    return { kind: "unary", span: cursor.since(start), operator, operand };
  }
  if (!cursor.logic && cursor.takeOneOf(["++", "--"])) {
    const target = readOperand();
    return { kind: "increment", span: cursor.since(start), operator: text === "++" ? "+" : "-", postfix: false, target };
  }
  if (cursor.take("__extension__")) return readOperand();
  if (cursor.takeOneOf(["sizeof", "_Alignof"])) return cursor.nested(() => readSize(cursor, start, text === "sizeof"));
  if (text !== "(" || !startsType(cursor, 1)) return readPostfix(cursor, start, readPrimary(cursor));
  const type = cursor.enclosed("(", () => readTypeName(cursor));
  if (cursor.peek() === "{") {
    const initializer = readList(cursor);
    return readPostfix(cursor, start, { kind: "compound-literal", span: cursor.since(start), type, initializer });
  }
  const operand = readOperand();
  return { kind: "cast", span: cursor.since(start), type, operand };
}

function readSize(cursor: Cursor, start: Span, isSize: boolean): Expression {
  if (cursor.peek() === "(" && startsType(cursor, 1)) {
    const open = cursor.position;
    const type = cursor.enclosed("(", () => readTypeName(cursor));
    if (cursor.peek() !== "{") return { kind: isSize ? "sizeof-type" : "alignof", span: cursor.since(start), type };
    cursor.position = open;
  }
  const operand = readUnary(cursor);
  return isSize
    ? { kind: "sizeof", span: cursor.since(start), operand }
    : cursor.foreign(start, "the alignment of an expression");
}

function readPostfix(cursor: Cursor, start: Span, primary: Expression): Expression {
  let result = primary;
  for (let count = 0; count <= MAX_DEPTH; count++) {
    const text = cursor.peek();
    if (text === "[") {
      const index = cursor.enclosed("[", () => readEnclosed(cursor));
      result = { kind: "index", span: cursor.since(start), array: result, index };
    } else if (text === "(") {
      const prints = result.kind === "name" && PRINTERS.has(result.name);
      const args = cursor.enclosed("(", () =>
        cursor.peek() === ")" ? [] : cursor.separated(() => readArgument(cursor, prints)),
      );
      result = { kind: "call", span: cursor.since(start), callee: result, args };
      if (takeGhostList(cursor)) result = cursor.foreign(start, "ghost arguments");
    } else if (text === "." || text === "->") {
      cursor.next();
      const name = cursor.name("the name of a member");
      result = { kind: "member", span: cursor.since(start), ...name, object: result, arrow: text === "->" };
    } else if (!cursor.logic && (text === "++" || text === "--")) {
      cursor.next();
      result = {
        kind: "increment",
        span: cursor.since(start),
        operator: text === "++" ? "+" : "-",
        postfix: true,
        target: result,
      };
    } else return result;
  }
  return tooDeep(cursor.here);
}

/** The comment with the ghost parameters of a function, or the ghost arguments of a call. */
export function takeGhostList(cursor: Cursor): boolean {
  const inner = cursor.token()?.inner;
  const found = inner?.at(0)?.text === "ghost" && inner.at(1)?.text === "(" && inner.at(-1)?.text === ")";
  if (found) cursor.next();
  return found;
}

function readEnclosed(cursor: Cursor): Expression {
  return cursor.nested(() => (cursor.logic ? readRange(cursor) : readExpression(cursor)));
}

function readArgument(cursor: Cursor, isPrinted: boolean): Expression {
  if (isPrinted && cursor.token()?.kind === "string") {
    const start = cursor.position;
    const text = stringOf(takeStrings(cursor), true);
    if (cursor.peek() === "," || cursor.peek() === ")") return text;
    cursor.position = start;
  }
  return cursor.nested(() => (cursor.logic ? readRange(cursor) : readAssignment(cursor)));
}

export function takeStrings(cursor: Cursor): Token[] {
  const tokens = [cursor.token()?.kind === "string" ? cursor.next() : cursor.expected("a string")];
  while (cursor.token()?.kind === "string") tokens.push(cursor.next());
  return tokens;
}

function readPrimary(cursor: Cursor): Expression {
  const start = cursor.here;
  const term = cursor.logic ? readLogicPrimary(cursor) : undefined;
  if (term) return term;
  const kind = cursor.token()?.kind;
  if (kind === "number") return numberOf(cursor.next(), cursor.logic);
  if (kind === "character") return characterOf(cursor.next());
  if (kind === "string") return stringOf(takeStrings(cursor), false);
  const foreign = FOREIGN_CALLS.get(cursor.peek());
  if (foreign) {
    cursor.next();
    cursor.skipBrackets();
    return cursor.foreign(start, foreign);
  }
  if (cursor.isName()) return readName(cursor);
  if (cursor.peek() === "&&" && cursor.isName(1) && !cursor.logic) {
    cursor.position += 2;
    return cursor.foreign(start, "the address of a label");
  }
  if (cursor.peek() !== "(") cursor.expected(cursor.logic ? "a term" : "an expression");
  if (cursor.peek(1) === "{" && !cursor.logic) {
    cursor.skipBrackets();
    return cursor.foreign(start, "statement expressions");
  }
  const inside = cursor.enclosed("(", () => readEnclosed(cursor));
  if (cursor.logic) parenthesized.add(inside);
  return inside;
}

function readName(cursor: Cursor): Expression {
  const { names } = cursor;
  const { text: name, span } = cursor.next();
  if (FUNCTION_NAMES.has(name)) return { kind: "string", span, bytes: [...new TextEncoder().encode(names.currentFunction)] };
  const constant = names.implicit.constants.get(name);
  if (!constant || names.meaning(name) || cursor.peek() === "(") return { kind: "name", span, name };
  const tokens = constant.map((each) => ({ ...each, span }));
  return readConditional(new Cursor(tokens, span, names, cursor.logic));
}

export function readInitializer(cursor: Cursor): Initializer {
  return cursor.peek() === "{" ? readList(cursor) : readAssignment(cursor);
}

function readList(cursor: Cursor): InitializerList {
  const start = cursor.here;
  const items: InitializerList["items"][number][] = [];
  cursor.enclosed("{", () => {
    while (cursor.peek() !== "}") {
      const designators: Designator[] = [];
      while (cursor.peek() === "." || cursor.peek() === "[") designators.push(readDesignator(cursor));
      if (designators.length > 0) cursor.expect("=");
      items.push({ designators, value: cursor.nested(() => readInitializer(cursor)) });
      if (!cursor.take(",")) break;
    }
  });
  return { kind: "list", span: cursor.since(start), items };
}

function readDesignator(cursor: Cursor): Designator {
  const start = cursor.here;
  if (cursor.take(".")) return { kind: "field", name: cursor.name("the name of a member").name, span: cursor.since(start) };
  cursor.expect("[");
  const index = readConditional(cursor);
  const last = cursor.take("...") ? readConditional(cursor) : undefined;
  cursor.expect("]");
  return last ? cursor.foreign(start, "a range in an initialiser") : { kind: "element", span: cursor.since(start), index };
}
