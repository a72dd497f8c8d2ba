// The scan of types and expressions.
import type { SymbolKind } from "../../../frontend/editing";
import type { Token } from "../../../frontend/tokens";
import { COLLECTIONS } from "../syntax/tree";
import type { Draft, Mention, Operand, Scanner, TypeShape } from "./scanner";
import { BOUNDARIES, INFIX, TYPES } from "./vocabulary";

const isCollection = (word: string) => COLLECTIONS.some((each) => each === word);

export function type(scan: Scanner): TypeShape | undefined {
  const name = scan.next;
  const { position } = scan;
  if (!scan.take(...TYPES)) scan.takeMention("type", "type");
  if (scan.position === position) return undefined;
  // The bracket after the variable of a `forperm` holds its resource.
  const isResource =
    !isCollection(name) && (TYPES.includes(name) || scan.peek(1)?.text === "(" || [".", "("].includes(scan.peek(2)?.text ?? ""));
  return { name, args: scan.next === "[" && !isResource ? typeArguments(scan) : [] };
}

export function typeArguments(scan: Scanner): TypeShape[] {
  const args: TypeShape[] = [];
  scan.nested(() => {
    do args.push(type(scan) ?? { name: "", args: [] });
    while (scan.take(","));
    scan.take("]");
  });
  return args;
}

/** `x: T`. The keyword is that of a declaration which consists of bindings. */
export function binding(scan: Scanner, kind: SymbolKind, keyword?: Token): Draft | undefined {
  const isFirst = scan.peek(-1) === keyword;
  const name = scan.takeName("newName");
  if (!name) return undefined;
  const { position } = scan;
  const shape = scan.take(":") ? type(scan) : undefined;
  const typed = name.text + scan.textSince(position).replace(/^: ?/, ": ");
  const entity = scan.declare(name, kind, keyword ? `${keyword.text} ${typed}` : typed, isFirst ? keyword : name);
  entity.type = shape;
  return entity;
}

export function bindings(scan: Scanner, kind: SymbolKind, keyword?: Token): Draft[] {
  const found = [binding(scan, kind, keyword)];
  while (scan.take(",")) found.push(binding(scan, kind, keyword));
  return found.filter((each) => each !== undefined);
}

/** It ends at the first token after an operand that is no operator. */
export function expression(scan: Scanner, bound: Draft[] = []): Operand | undefined {
  let conditionals = 0;
  let value = operand(scan, bound);
  for (;;) {
    scan.expect("operator");
    if (!INFIX.has(scan.next) && !(scan.next === ":" && conditionals-- > 0)) break;
    if (scan.next === "?") conditionals++;
    scan.skip();
    operand(scan, bound);
    value = undefined;
  }
  for (const each of bound) each.isBound = true;
  scan.closeScopes(bound);
  return value;
}

/** A binder counts as a prefix, since its body reaches to the end of the expression. It adds its variables to `bound`. */
function operand(scan: Scanner, bound: Draft[]): Operand | undefined {
  while (prefix(scan, bound));
  let value = primary(scan);
  for (;;) {
    if (scan.next === "[") {
      const { separator } = group(scan);
      // A slice and an update have the type of the collection.
      if (value && separator === undefined) value = { ...value, subscripts: value.subscripts + 1 };
    } else if (scan.take(".")) {
      scan.expect("member", value);
      // A call that stands apart from the dot starts the statement after an unfinished one.
      const name = scan.peek(1)?.text === "(" && scan.peek(-1)?.end !== scan.offset ? undefined : scan.takeName("member");
      value = name && { source: scan.mention(name, "member", value), subscripts: 0 };
    } else return value;
  }
}

function prefix(scan: Scanner, bound: Draft[]): boolean {
  if (scan.take("!", "-")) return true;
  if (scan.take("forall", "exists", "forperm")) {
    for (const each of bindings(scan, "variable")) bound.push(each);
    if (scan.next === "[") group(scan);
    if (scan.take("::")) while (scan.next === "{") group(scan);
  } else if (scan.take("let")) {
    const name = scan.takeName("newName");
    const { position } = scan;
    const value = scan.take("==") && scan.next === "(" ? group(scan).value : undefined;
    const variable = name && scan.declare(name, "variable", `let ${name.text} ${scan.textSince(position)}`);
    if (variable) bound.push(Object.assign(variable, { value }));
    scan.take("in");
  } else if (isGhostOperation(scan)) {
    scan.ghost(() => {
      if (scan.take("unfolding", "folding")) scan.expect("predicate");
      else scan.skip();
      primary(scan);
      scan.take("in");
    });
  } else return false;
  return true;
}

function isGhostOperation(scan: Scanner): boolean {
  if (["unfolding", "applying", "asserting"].includes(scan.next)) return true;
  // These two are not reserved.
  if (scan.next !== "folding" && scan.next !== "packaging") return false;
  const following = scan.peek(1);
  return following?.text === "acc" || (following?.kind === "name" && ["(", "in"].includes(scan.peek(2)?.text ?? ""));
}

function primary(scan: Scanner): Operand | undefined {
  scan.expect("expression");
  const token = scan.peek();
  if (!token || BOUNDARIES.has(token.text) || INFIX.has(token.text)) return undefined;
  if (token.kind === "symbol") return ["(", "[", "|"].includes(token.text) ? group(scan).value : undefined;
  scan.skip();
  if (token.kind === "name") {
    const source = scan.mention(token, "value");
    if (scan.next === "(") {
      group(scan, source);
      source.callEnd = scan.offset;
    }
    return { source, subscripts: 0 };
  }
  if (token.text === "result") return scan.owner && { source: scan.owner, subscripts: 0 };
  if (token.text === "old" && scan.take("[")) {
    scan.takeMention("label", "label");
    scan.take("]");
  } else if (token.text === "new" && scan.take("(")) {
    do scan.takeMention("member", "field");
    while (scan.take(",", "*"));
    scan.take(")");
  } else if (scan.next === "[" && isCollection(token.text)) typeArguments(scan);
  const inner = token.kind === "keyword" && scan.next === "(" ? group(scan).value : undefined;
  return token.text === "old" ? inner : undefined;
}

/** Expressions in brackets of any kind, of which the last is returned. An interval opens with `[` and closes with `)`. */
function group(scan: Scanner, callee?: Mention): { value?: Operand; separator?: string } {
  const closers = scan.next === "|" ? ["|"] : scan.next === "{" ? ["}"] : [")", "]"];
  const read = () => {
    for (let argument = 0, separator: string | undefined; ; argument++) {
      const { position } = scan;
      const value = expression(scan);
      const call = callee && { callee, argument };
      if (scan.position === position + 1 && value && "role" in value.source) value.source.argumentOf = call;
      if (scan.take(":")) type(scan);
      if (scan.done) scan.ending.call ??= call;
      const { next } = scan;
      if (!scan.take(",", "..", ":=")) return scan.take(...closers) ? { value, separator } : {};
      separator = next;
    }
  };
  return scan.nested(read) ?? {};
}
