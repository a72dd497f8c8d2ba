// Reads classes, ADTs and their members off the concrete tree.
import type { Span } from "../../core/span";
import type { Concrete } from "../../frontend/parsing/concrete";
import { Movable } from "../../trees/moved";
import { checkHeading } from "./headings";
import { all, type ExpressionReader, namedType, one } from "./read-expressions";
import { readBlock, readContract } from "./read-statements";
import type { Callable, Declaration, Field, Name, Owner } from "./tree";

const TYPES = ["primitive_type", "collection_type", "named_type", "array_type"];

const FOREIGN: ReadonlyMap<string, string> = new Map([
  ["choreography", "A choreography"],
  ["seq_program", "A choreography"],
  ["model", "Process algebra"],
  ["prover_type", "Raw SMT"],
  ["prover_function", "Raw SMT"],
  ["axiom", "An axiom outside an ADT"],
]);

export function readDeclaration(read: ExpressionReader, node: Concrete): Declaration[] {
  switch (node.type) {
    case "class":
    case "adt":
    case "enum":
      return [readOwner(read, node)];
    case "field":
      return readFields(read, node);
    case "method":
      return [readCallable(read, node)];
    default: {
      const start = read.afterContract(node);
      return [
        { kind: "foreign", what: FOREIGN.get(node.word) ?? "This", span: read.span({ start, end: start + node.word.length }) },
      ];
    }
  }
}

const modifiersOf = (node: Concrete): string[] => all(node, "modifier").map(({ word }) => word);

/** From the end of the contract to the end of `last`. */
function headOf(read: ExpressionReader, node: Concrete, last: Pick<Concrete, "end"> = node): Span {
  return read.span({ start: read.afterContract(node), end: last.end });
}

function typeParametersOf(read: ExpressionReader, node: Concrete): Name[] {
  return all(one(node, "type_parameters"), "identifier").map((each) => read.name(each));
}

function readOwner(read: ExpressionReader, node: Concrete): Owner {
  checkHeading(read, node, "class");
  const body = one(node, "class_body") ?? node;
  const [name, ...constants] = all(node, "identifier").map((each) => read.name(each));
  return {
    kind: node.type === "adt" || node.type === "enum" ? node.type : "class",
    name,
    head: headOf(read, node, one(node, "type_parameters") ?? one(node, "identifier")),
    typeParameters: typeParametersOf(read, node),
    contract: readContract(read, node),
    fields: [...all(body, "field").flatMap((each) => readFields(read, each)), ...constantsOf(name, constants)],
    callables: all(body, "method", "constructor", "run").map((each) => readCallable(read, each)),
    axioms: all(body, "axiom").map((each) => read.expression(each.children[0])),
    span: read.span(node),
  };
}

export function constantsOf(owner: Name, names: readonly Name[]): Field[] {
  const heading = { kind: "field", type: namedType(owner), head: owner.span, isStatic: true, isFinal: true } as const;
  return names.map((name, ordinal) => ({ ...heading, modifiers: ["public"], name, ordinal, span: name.span }));
}

function readFields(read: ExpressionReader, node: Concrete): Field[] {
  const type = read.type(all(node, ...TYPES)[0]);
  checkHeading(read, node, "field");
  const [isStatic, isFinal] = ["static", "final"].map((word) => modifiersOf(node).includes(word));
  const [span, head] = [read.span(node), headOf(read, node, one(node, ...TYPES))];
  const [names, value] = [all(node, "identifier"), read.expressions(one(node, "definition")?.children ?? []).at(0)];
  const heading = { kind: "field", type, head, isStatic, isFinal, modifiers: modifiersOf(node), span } as const;
  return names.map((each) => ({ ...heading, name: read.name(each), value: each === names.at(-1) ? value : undefined }));
}

/** Of these, declaring a callable looks only at the surface. */
export const MOVED_LAZILY = ["contract", "body"] as const;

/** By the identity of their nodes, those that have been read with no error. */
const faultless = new WeakMap<object, Movable<Callable>>();

function readCallable(read: ExpressionReader, node: Concrete): Callable {
  const [{ identity = node }, { start }, errors] = [node, read.span(node), read.diagnostics.size];
  const known = faultless.get(identity);
  if (known) return known.at(start, MOVED_LAZILY);
  const callable = readAfresh(read, node);
  if (read.diagnostics.size === errors) faultless.set(identity, new Movable(callable, start));
  return callable;
}

function readAfresh(read: ExpressionReader, node: Concrete): Callable {
  const [identifier, type, block] = [one(node, "identifier", "operator"), one(node, ...TYPES), one(node, "block")];
  const start = read.afterContract(node);
  const keyword: Name = { kind: "name", text: node.type, span: read.span({ start, end: start + node.type.length }) };
  const name = identifier ? read.name(identifier) : keyword;
  const result = type ? read.type(type) : { name: "void", args: [], span: name.span };
  const modifiers = modifiersOf(node);
  const definition = read.expressions(one(node, "definition")?.children ?? []).at(0);
  const ordinary = result.name === "resource" ? "predicate" : definition || modifiers.includes("pure") ? "function" : "method";
  const kind = node.type === "run" || node.type === "constructor" ? node.type : ordinary;
  checkHeading(read, node, kind);
  const body = block && readBlock(read, block);
  return {
    kind,
    name,
    head: headOf(read, node, one(node, "type_parameters") ?? identifier ?? { end: start + node.type.length }),
    modifiers,
    contract: readContract(read, node),
    typeParameters: typeParametersOf(read, node),
    parameters: all(one(node, "parameters"), "parameter").map((each) => read.binding(each)),
    result,
    definition,
    body,
    damaged: read.hasLostBody(node),
    span: read.span(node),
  };
}
