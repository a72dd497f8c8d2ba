// From tree-sitter's tree to C's expressions.
import type { Concrete } from "../../../frontend/parsing/concrete";
import { illTyped, unsupported } from "../problems";
import { C_INT, MATHEMATICAL } from "../types";
import { literalOf } from "./literals";
import { readTypeName } from "./read-declarations";
import type { Source } from "./source";
import { covering } from "./tokens";
import type { Expression } from "./tree";

const FOREIGN: Readonly<Record<string, string | undefined>> = {
  field_expression: "structs and unions",
  compound_literal_expression: "compound literals",
  compound_statement: "statements inside an expression",
  initializer_pair: "designated initialisers",
  gnu_asm_expression: "assembly code",
};

export function readExpression(source: Source, node: Concrete): Expression {
  return source.nested(node, () => read(source, node));
}

function read(source: Source, node: Concrete): Expression {
  const { children, word } = node;
  const span = source.span(node);
  const part = (place: number): Expression => readExpression(source, children[place]);
  switch (node.type) {
    case "identifier":
    case "number_literal":
    case "string_literal": {
      const token = source.token(node);
      if (token.kind === "name") return { kind: "name", span, name: token.text };
      const literal = literalOf(token);
      return literal.kind === "number" && literal.type === MATHEMATICAL
        ? illTyped(span, "This number is too large for any of C's types.")
        : literal;
    }
    case "concatenated_string": {
      const parts = children.map((_, place) => part(place));
      if (parts.slice(0, -1).some((each) => each.kind === "string" && /\\(x[\da-f]+|\d{1,2})$/i.test(each.text)))
        unsupported(span, "joining strings after a numeric escape");
      return {
        kind: "string",
        span,
        text: parts.map((each) => (each.kind === "string" ? each.text : unsupported(each.span, "this in a string"))).join(""),
      };
    }
    case "parenthesized_expression":
      return part(0);
    case "unary_expression":
    case "pointer_expression":
      return { kind: "unary", span, operator: word, operand: part(0) };
    case "binary_expression":
    case "comma_expression":
      return { kind: "binary", span, operator: word || ",", left: part(0), right: part(1) };
    case "assignment_expression":
      return { kind: "assignment", span, operator: word.slice(0, -1), target: part(0), value: part(1) };
    case "update_expression":
      return readUpdate(source, node, children[0]);
    case "conditional_expression":
      if (children.length < 3) unsupported(span, "`?:` with no middle operand");
      return { kind: "conditional", span, condition: part(0), then: part(1), otherwise: part(2) };
    case "subscript_expression":
      return { kind: "index", span, array: part(0), index: part(1) };
    case "call_expression": {
      const callee = part(0);
      if (callee.kind !== "name") unsupported(callee.span, "pointers to functions");
      return { kind: "call", span, name: callee.name, args: children[1].children.map((each) => readExpression(source, each)) };
    }
    case "cast_expression":
      return { kind: "cast", span, type: readTypeName(source, children[0]), operand: part(1) };
    case "sizeof_expression":
      return children[0].type === "type_descriptor"
        ? { kind: "sizeof", span, type: readTypeName(source, children[0]) }
        : { kind: "sizeof", span, operand: part(0) };
    case "initializer_list":
      return { kind: "list", span, items: children.map((_, place) => part(place)) };
    default:
      return unsupported(span, FOREIGN[node.type] ?? `\`${source.token(node).text}\` in an expression`);
  }
}

/** The grammar reads `-x++` as `(-x)++`, though a postfix operator binds tighter. */
function readUpdate(source: Source, node: Concrete, operand: Concrete): Expression {
  const postfix = node.children[0].start === node.start;
  const span = postfix ? covering(source.span(operand), source.tokens[source.last(node)].span) : source.span(node);
  if (postfix && (operand.type === "unary_expression" || operand.type === "pointer_expression"))
    return { kind: "unary", span, operator: operand.word, operand: readUpdate(source, node, operand.children[0]) };
  const value: Expression = { kind: "number", span, value: 1n, type: C_INT };
  return { kind: "assignment", span, operator: node.word[0], target: readExpression(source, operand), value, postfix };
}
