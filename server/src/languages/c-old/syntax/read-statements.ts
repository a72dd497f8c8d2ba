// From tree-sitter's tree to C's statements, each with the ACSL comments before it.
import type { Concrete } from "../../../frontend/parsing/concrete";
import { malformed, unsupported } from "../problems";
import { readAnnotation } from "./read-annotations";
import { readDeclaration } from "./read-declarations";
import { readExpression } from "./read-expressions";
import type { Source } from "./source";
import type { Case, Clause, Loop, Statement } from "./tree";

const LOOPS = ["while_statement", "for_statement", "do_statement"];

export function readBlock(source: Source, node: Concrete): Statement[] {
  const outer = source.types;
  source.types = new Map(outer);
  const body = [
    ...node.children.map((each) => readStatement(source, each)),
    ...annotationsAt(source, source.last(node), false).assertions,
  ];
  source.types = outer;
  return body;
}

function annotationsAt(source: Source, place: number, isLoop: boolean): { assertions: Statement[]; clauses: Clause[] } {
  const assertions: Statement[] = [];
  const clauses: Clause[] = [];
  for (const each of source.takeAnnotations(place).flatMap((token) => readAnnotation(token, source.types))) {
    if (!("keyword" in each)) malformed(each.span, "A definition must stand outside any function.");
    if (each.keyword === "assert") assertions.push({ kind: "assert", span: each.span, value: each.terms[0] });
    else if (!each.keyword.startsWith("loop"))
      unsupported(each.span, "a contract on a statement", "Put it before a function, or use `assert`.");
    else if (isLoop) clauses.push(each);
    else malformed(each.span, `A \`${each.keyword}\` must stand right before a loop.`);
  }
  return { assertions, clauses };
}

function readStatement(source: Source, node: Concrete): Statement {
  const { assertions, clauses } = annotationsAt(source, source.first(node), LOOPS.includes(node.type));
  const statement = source.nested(node, () => (LOOPS.includes(node.type) ? readLoop(source, node, clauses) : read(source, node)));
  return assertions.length === 0 ? statement : { kind: "sequence", span: statement.span, body: [...assertions, statement] };
}

function read(source: Source, node: Concrete): Statement {
  const { children } = node;
  const span = source.span(node);
  const value = () => readExpression(source, children[0]);
  switch (node.type) {
    case "compound_statement":
      return { kind: "block", span, body: readBlock(source, node) };
    case "declaration":
    case "type_definition":
    case "enum_specifier":
    case "struct_specifier":
    case "union_specifier":
      return { kind: "sequence", span, body: readDeclaration(source, node) };
    case "expression_statement":
      return children.length === 0 ? { kind: "sequence", span, body: [] } : { kind: "expression", span, value: value() };
    case "if_statement": {
      const [condition, then] = [value(), readStatement(source, children[1])];
      return {
        kind: "if",
        span,
        condition,
        then,
        otherwise: children.length > 2 ? readStatement(source, children[2].children[0]) : undefined,
      };
    }
    case "switch_statement":
      return { kind: "switch", span, value: value(), cases: readCases(source, children[1]) };
    case "return_statement":
      return { kind: "return", span, value: children.length === 0 ? undefined : value() };
    case "break_statement":
      return { kind: "break", span };
    case "continue_statement":
      return { kind: "continue", span };
    case "goto_statement":
      return { kind: "goto", span, label: source.token(children[0]).text };
    case "labeled_statement": {
      const label = source.token(children[0]);
      return {
        kind: "sequence",
        span,
        body: [{ kind: "label", span: label.span, label: label.text }, readStatement(source, children[1])],
      };
    }
    case "case_statement":
      return unsupported(source.token(node).span, "a `case` that is not directly inside its `switch`");
    default:
      return unsupported(span, node.type === "function_definition" ? "a function inside a function" : "this statement");
  }
}

function readCases(source: Source, { children }: Concrete): Case[] {
  return children.map((node) => {
    if (node.type !== "case_statement") unsupported(source.span(node), "code before the first `case` of a `switch`");
    const hasValue = node.word === "case";
    const value = hasValue ? readExpression(source, node.children[0]) : undefined;
    const body = node.children.slice(hasValue ? 1 : 0).map((each) => readStatement(source, each));
    return { value, body: [...body, ...annotationsAt(source, source.last(node) + 1, false).assertions], span: source.span(node) };
  });
}

function readLoop(source: Source, node: Concrete, clauses: readonly Clause[]): Loop {
  const { children } = node;
  const loop = { kind: "loop", span: source.span(node), clauses } as const;
  if (node.type === "do_statement")
    return { ...loop, body: readStatement(source, children[0]), condition: readExpression(source, children[1]), testsLast: true };
  const last = children[children.length - 1];
  if (node.type === "while_statement")
    return { ...loop, condition: readExpression(source, children[0]), body: readStatement(source, last) };
  const head = children.slice(0, -1);
  const first = head.find((each) => source.first(each) === source.first(node) + 2);
  const [condition, step] = [";", ")"]
    .map((end) => head.find((each) => each !== first && source.tokens[source.last(each) + 1].text === end))
    .map((each) => each && readExpression(source, each));
  const start: Statement | undefined =
    first &&
    (first.type === "declaration"
      ? read(source, first)
      : { kind: "expression", span: source.span(first), value: readExpression(source, first) });
  return { ...loop, start, condition, step, body: readStatement(source, last) };
}
