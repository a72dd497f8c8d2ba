// From tree-sitter's tree to C's types and declarations.
import type { Concrete } from "../../../frontend/parsing/concrete";
import { illTyped, malformed, unsupported } from "../problems";
import { C_INT, type CType, typeOfWords } from "../types";
import { readExpression } from "./read-expressions";
import type { Source } from "./source";
import { QUALIFIERS, TYPE_WORDS } from "./tokens";
import type { Enumerator, Expression, Named, Parameter, VariableDeclaration } from "./tree";

const SPECIFIER = /_specifier$|^type_qualifier$|^primitive_type$/;

interface Specifiers {
  readonly type: CType;
  readonly words: readonly string[];
  readonly enumerators: readonly Enumerator[];
  /** The children after the specifiers. */
  readonly rest: readonly Concrete[];
}

export function readSpecifiers(source: Source, { children }: Concrete): Specifiers {
  let count = 0;
  let hasType = false;
  for (; count < children.length; count++) {
    const { type } = children[count];
    if (!SPECIFIER.test(type) && (hasType || type !== "type_identifier")) break;
    hasType ||= type !== "type_qualifier" && type !== "storage_class_specifier";
  }
  const nodes = children.slice(0, count);
  const tagged = nodes.find(({ type }) => /^(struct|union|enum)_/.test(type));
  const tokens = nodes.flatMap((each) => (each === tagged ? [] : source.tokens.slice(source.first(each), source.last(each) + 1)));
  const words = tokens.map(({ text }) => text);
  const names = words.filter((word) => !QUALIFIERS.has(word));
  const named = names.find((word) => !TYPE_WORDS.has(word));
  let type: CType | undefined;
  if (tagged) type = tagged.word === "enum" ? { ...C_INT, name: "enum" } : { kind: "foreign", what: `${tagged.word}s` };
  else if (named === undefined) type = typeOfWords(names);
  else
    type = (names.length === 1 ? source.types.get(named) : undefined) ?? { kind: "foreign", what: `the unknown type ${named}` };
  if (!type) illTyped(tokens[0].span, `There is no type \`${names.join(" ")}\`.`);
  const odd = words.find((word) => word === "volatile" || word === "_Atomic");
  if (odd) type = { kind: "foreign", what: `${odd} variables` };
  if (words.includes("const") && type.kind === "integer") type = { ...type, constant: true };
  const list = tagged?.children.find((each) => each.type === "enumerator_list");
  return { type, words, enumerators: list ? readEnumerators(source, list) : [], rest: children.slice(count) };
}

function readEnumerators(source: Source, list: Concrete): Enumerator[] {
  return list.children.map((node, place) => {
    const { text: name, span } = source.token(node);
    const number = (value: bigint): Expression => ({ kind: "number", span, value, type: C_INT });
    const value: Expression =
      node.children.length > 1
        ? readExpression(source, node.children[1])
        : place === 0
          ? number(0n)
          : {
              kind: "binary",
              span,
              operator: "+",
              left: { kind: "name", span, name: source.token(list.children[place - 1]).text },
              right: number(1n),
            };
    return { kind: "enumerator", span: source.span(node), name, nameSpan: span, value };
  });
}

/** `around` places the name of a declarator that has none. */
export function readDeclarator(source: Source, node: Concrete | undefined, type: CType, around: Concrete): Parameter {
  if (!node) return { name: "", nameSpan: source.span(around), type };
  const parts = node.children.filter((each) => each.type !== "type_qualifier");
  const inner = parts.find(
    (each, place) =>
      place === 0 &&
      (each.type.endsWith("declarator") || (!node.type.startsWith("abstract") && each.type.endsWith("identifier"))),
  );
  const within = (outer: CType): Parameter => source.nested(node, () => readDeclarator(source, inner, outer, around));
  switch (node.type.replace("abstract_", "")) {
    case "identifier":
    case "type_identifier":
      return { name: source.token(node).text, nameSpan: source.span(node), type };
    case "parenthesized_declarator":
      return within(type);
    case "pointer_declarator":
      return within({ kind: "pointer", element: type });
    case "array_declarator": {
      const size = parts.find((each) => each !== inner);
      return within({ kind: "array", element: type, size: size && readExpression(source, size) });
    }
    case "function_declarator": {
      const list = parts.find((each) => each.type === "parameter_list")?.children ?? [];
      const parameters = list.map((each) => readParameter(source, each));
      return within({
        kind: "function",
        result: type,
        parameters: parameters.length === 1 && parameters[0].type.kind === "void" ? [] : parameters,
      });
    }
    default:
      return malformed(source.span(node), "Expected the name that is being declared.");
  }
}

function readParameter(source: Source, node: Concrete): Parameter {
  if (node.type !== "parameter_declaration") {
    const what = node.type === "variadic_parameter" ? "a variable number of arguments" : "parameters with no type";
    return { name: "", nameSpan: source.span(node), type: { kind: "foreign", what } };
  }
  const { type, rest } = readSpecifiers(source, node);
  return checkName(source, readDeclarator(source, rest.at(0), type, node));
}

/** The parser would go on taking the name for the type, and `(T) - a` for a cast. */
function checkName<Declared extends Named>({ types }: Source, declared: Declared): Declared {
  return types.has(declared.name) ? unsupported(declared.nameSpan, "a variable or a constant with the name of a type") : declared;
}

export function readTypeName(source: Source, node: Concrete): CType {
  const { type, rest } = readSpecifiers(source, node);
  return readDeclarator(source, rest.at(0), type, node).type;
}

/** A `typedef` takes effect at once. A prototype comes out as a variable whose type is a function. */
export function readDeclaration(source: Source, node: Concrete): (VariableDeclaration | Enumerator)[] {
  const isBare = node.type.endsWith("_specifier");
  const { type, words, enumerators, rest } = readSpecifiers(source, isBare ? { ...node, children: [node] } : node);
  const storage = words.includes("static") ? "static" : words.includes("extern") ? "extern" : undefined;
  // `asm` gives a variable the address of another. On a prototype it only names the code, which Krait does not see anyway.
  const label = rest.find((each, place) => each.type === "gnu_asm_expression" && rest[place - 1]?.type !== "function_declarator");
  if (label) unsupported(source.span(label), "`asm` on a variable");
  const declarators = rest.filter((each) => each.type !== "gnu_asm_expression");
  const variables = declarators.map((each): VariableDeclaration => {
    const initialised = each.type === "init_declarator";
    const declared = readDeclarator(source, initialised ? each.children[0] : each, type, each);
    const value = initialised ? readExpression(source, each.children[1]) : undefined;
    return { kind: "variable", span: source.span(declarators.length === 1 ? node : each), ...declared, storage, value };
  });
  for (const each of node.type === "type_definition" ? enumerators : [...enumerators, ...variables]) checkName(source, each);
  if (node.type !== "type_definition") return [...enumerators, ...variables];
  for (const { name, type: named } of variables) {
    const what = source.attribute ? `the attribute ${source.attribute.text}` : "a typedef of an array whose size is not a number";
    source.types.set(name, isFixed(named) && !source.attribute ? named : { kind: "foreign", what });
  }
  return [...enumerators];
}

/** A size is evaluated where the type is used, so in a typedef it may name nothing. */
function isFixed(type: CType): boolean {
  const isNumber = (size: Expression): boolean =>
    size.kind === "number" || (size.kind === "binary" && isNumber(size.left) && isNumber(size.right));
  return (type.kind !== "array" && type.kind !== "pointer") || ((!type.size || isNumber(type.size)) && isFixed(type.element));
}
