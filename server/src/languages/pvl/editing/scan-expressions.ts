// The scan of expressions.
import { declarer, startsDeclaration, type, typeArguments, typeArgumentsEnd } from "./scan-types";
import type { Mention, Operand, Scanner } from "./scanner";
import { BINDERS, BOUNDARIES, COLLECTIONS, CONSTANTS, INFIX, PREFIXES, UNFOLDINGS } from "./vocabulary";

const CLOSERS: Readonly<Partial<Record<string, string>>> = { "(": ")", "[": "]", "{": "}", "b{": "}", "|": "|" };

/** It ends at the first token after an operand that is no operator. */
export function expression(scan: Scanner): Operand | undefined {
  let conditionals = 0;
  let value = operand(scan);
  for (;;) {
    scan.expect("operator");
    if (!INFIX.has(scan.next) && !(scan.next === ":" && conditionals-- > 0)) return value;
    if (scan.next === "?") conditionals++;
    scan.skip();
    operand(scan);
    value = undefined;
  }
}

/** Names with one type, each with a value or a range if it has one. After a comma, another type may start. */
export function variables(scan: Scanner): void {
  let declare = declarer(scan, "variable");
  for (;;) {
    declare();
    while (scan.take("=", "..")) expression(scan);
    if (!scan.take(",")) return;
    if (startsDeclaration(scan)) declare = declarer(scan, "variable");
  }
}

function operand(scan: Scanner): Operand | undefined {
  for (;;) {
    scan.expect("value");
    if (UNFOLDINGS.includes(scan.next)) scan.ghost(() => unfolding(scan));
    else if (!scan.take(...PREFIXES) && !takeAmount(scan)) return suffixes(scan, primary(scan));
  }
}

function unfolding(scan: Scanner): void {
  scan.nested(() => operand(scan));
  scan.take("in", "\\in");
}

/** `[p]` right before a name scales a predicate. */
function takeAmount(scan: Scanner): boolean {
  if (scan.next !== "[") return false;
  const close = [2, 4].find((ahead) => scan.peek(ahead)?.text === "]");
  if (!close || scan.peek(close + 1)?.kind !== "name" || !scan.continuesLine(close + 1)) return false;
  group(scan);
  return true;
}

function suffixes(scan: Scanner, start: Operand | undefined): Operand | undefined {
  for (let value = start; ;) {
    if (scan.next === "[") {
      // A slice and an update have the type of the collection.
      if (!group(scan).isSplit && value) value = { ...value, subscripts: value.subscripts + 1 };
    } else if (scan.take(".", "?.")) {
      scan.expect("selection", value);
      // A word on a later line starts the statement after an unfinished one.
      const name = scan.continuesLine() && /^[\w`]/.test(scan.next) ? scan.peek() : undefined;
      if (name) scan.skip();
      value = name && applied(scan, scan.mention(name, "selection", value));
    } else return value;
  }
}

function primary(scan: Scanner): Operand | undefined {
  const token = scan.peek();
  if (!token || BOUNDARIES.has(token.text) || INFIX.has(token.text)) return undefined;
  const { text, kind } = token;
  if (text === "reveal" && scan.peek(1)?.kind === "name") {
    scan.skip();
    return primary(scan);
  }
  if (text === "(" && BINDERS.includes(scan.peek(1)?.text ?? "")) scan.nested(() => binder(scan));
  else if (CLOSERS[text] && kind === "symbol") {
    const { value } = group(scan);
    return text === "(" ? value : undefined;
  } else if (text.startsWith("{:")) return group(scan).value;
  else if (text.endsWith("t:")) scan.nested(() => type(scan) && scan.take("]", "}"));
  else if (text.startsWith("\\")) return builtIn(scan);
  else if (scan.take("new")) return creation(scan);
  else if (kind === "name") {
    scan.skip();
    return applied(scan, scan.mention(token, "value"));
  } else if (COLLECTIONS.includes(text) && !startsDeclaration(scan)) {
    const source = type(scan);
    group(scan);
    return source && { source, subscripts: 0 };
  } else if (kind === "number" || kind === "path" || CONSTANTS.includes(text)) {
    scan.skip();
    if (text === "this" && scan.context.type) return { source: { name: scan.context.type.name, args: [] }, subscripts: 0 };
  }
  return undefined;
}

function binder(scan: Scanner): void {
  scan.skip();
  scan.scoped(() => {
    variables(scan);
    while (scan.take(";")) expression(scan);
  });
  scan.take(")");
}

function builtIn(scan: Scanner): Operand | undefined {
  if (scan.take("\\result")) return { source: "result", subscripts: 0 };
  const isOld = scan.next === "\\old";
  scan.skip();
  if (isOld && scan.take("[")) {
    scan.takeMention("label");
    scan.take("]");
  }
  const value = scan.next === "(" ? group(scan).value : undefined;
  return isOld ? value : undefined;
}

function creation(scan: Scanner): Operand | undefined {
  const known = scan.mentions.length;
  const source = type(scan);
  const created = scan.mentions.at(known);
  if (created && scan.next === "(") applied(scan, created);
  return source && { source, subscripts: 0 };
}

/** Reads the arguments that follow a name, if any do. */
function applied(scan: Scanner, source: Mention): Operand {
  const value = { source, subscripts: 0 };
  const end = typeArgumentsEnd(scan, 0);
  if (end && ["(", "."].includes(scan.peek(end)?.text ?? "")) typeArguments(scan);
  if (scan.next !== "(") return value;
  source.argumentCount = group(scan, source).count;
  while (["given", "with", "yields", "then"].includes(scan.next) && scan.peek(1)?.text === "{") {
    scan.ghost(() => ghostArguments(scan, value));
  }
  return value;
}

/** The callee's name is on the left of what it is given, and on the right of what it yields. */
function ghostArguments(scan: Scanner, callee: Operand): void {
  const isInput = scan.next === "given" || scan.next === "with";
  scan.skip();
  scan.nested(() => {
    do {
      scan.takeMention(isInput ? "ghost" : "value", callee);
      if (!scan.take("=")) break;
      if (isInput) expression(scan);
      else scan.takeMention("ghost", callee);
    } while (scan.take(",", ";"));
    scan.take("}");
  });
}

/** Expressions in brackets of any kind, of which the last is returned. */
function group(scan: Scanner, callee?: Mention): { value?: Operand; count?: number; isSplit?: boolean } {
  const closer = CLOSERS[scan.next] ?? ":}";
  const outer = scan.call;
  const read = () => {
    const { position } = scan;
    for (let argument = 0; ; argument++) {
      if (callee) scan.call = { callee, argument };
      const value = expression(scan);
      if (scan.take(",", "..", "->")) continue;
      const count = scan.position === position ? 0 : argument + 1;
      scan.take(closer);
      return { value, count, isSplit: argument > 0 };
    }
  };
  const found = scan.nested(read) ?? {};
  scan.call = outer;
  return found;
}
