// The scan of types, and of the names that they declare.
import type { SymbolKind } from "../../../frontend/editing";
import { expression } from "./scan-expressions";
import type { Declared, Scanner, TypeShape } from "./scanner";
import { TYPES } from "./vocabulary";

/** No type is taken to have more tokens, so that looking ahead stays cheap. */
const MAX_TYPE_LENGTH = 100;

/** How many tokens ahead the type arguments end that start so far ahead. Undefined if these are none. */
export function typeArgumentsEnd(scan: Scanner, from: number): number | undefined {
  if (scan.peek(from)?.text !== "<") return undefined;
  for (let at = from, depth = 0; at < MAX_TYPE_LENGTH; at++) {
    const token = scan.peek(at);
    if (!token || (token.kind !== "name" && ![...TYPES, "<", ">", ",", "[", "]"].includes(token.text))) return undefined;
    if (token.text === "<") depth++;
    else if (token.text === ">" && --depth === 0) return at + 1;
  }
  return undefined;
}

/** Whether a type comes next, and not an expression. A name that ends its line is more likely unfinished than a type. */
export function startsDeclaration(scan: Scanner): boolean {
  let end = typeArgumentsEnd(scan, 1) ?? 1;
  if (TYPES.includes(scan.next)) return scan.peek(end)?.text !== "{";
  if (scan.peek()?.kind !== "name") return false;
  while (scan.peek(end)?.text === "[" && end < MAX_TYPE_LENGTH) end += scan.peek(end + 1)?.text === "]" ? 2 : 3;
  return scan.peek(end)?.kind === "name" && scan.continuesLine(end);
}

export function type(scan: Scanner): TypeShape | undefined {
  const { next: name } = scan;
  scan.expect("type");
  if (!scan.take(...TYPES) && !scan.takeMention("type")) return undefined;
  let shape: TypeShape = { name, args: scan.next === "<" ? typeArguments(scan) : [] };
  while (scan.next === "[") {
    scan.nested(() => expression(scan));
    scan.take("]");
    shape = { name: "[]", args: [shape] };
  }
  return shape;
}

export function typeArguments(scan: Scanner): TypeShape[] {
  const args: TypeShape[] = [];
  scan.nested(() => {
    do args.push(type(scan) ?? { name: "", args: [] });
    while (scan.take(","));
    scan.take(">");
  });
  return args;
}

/** Reads a type. The result declares the next name with it, and may be called again after a comma. */
export function declarer(scan: Scanner, kind: SymbolKind, keyword = ""): () => Declared | undefined {
  const { position } = scan;
  let first = scan.peek();
  const shape = type(scan);
  const written = keyword + scan.textSince(position);
  return () => {
    const name = shape && scan.takeName("newName");
    const entity = name && scan.declare(name, kind, `${written} ${name.text}`, first);
    first = undefined;
    return entity && Object.assign(entity, { type: shape });
  };
}

export function typeParameters(scan: Scanner): void {
  if (!scan.take("<")) return;
  do {
    const name = scan.takeName("newName");
    if (name) scan.declare(name, "typeParameter", name.text);
  } while (scan.take(","));
  scan.take(">");
}
