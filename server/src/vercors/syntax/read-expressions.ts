// Reads types and expressions off the concrete tree.
import type { Diagnostic } from "../../core/diagnostics";
import type { Span } from "../../core/span";
import type { Concrete } from "../../frontend/parsing/concrete";
import { type Abandoned, BoundedReader } from "../../frontend/problems";
import { unsupported } from "../../ir/problems";
import { CHAR } from "../../ir/types";
import type { Arguments, Binding, Call, Expression, GhostArgument, Name, Quantifier, TypeSyntax } from "./tree";

const SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["⇒", "==>"],
  ["⟹", "==>"],
  ["∨", "||"],
  ["∧", "&&"],
  ["∗", "**"],
  ["≠", "!="],
  ["≤", "<="],
  ["≥", ">="],
  ["∈", "in"],
  ["\\in", "in"],
  ["\\memberof", "in"],
]);

const QUANTIFIERS = new Map<string, Quantifier["quantifier"]>([
  ["\\forall", "forall"],
  ["∀", "forall"],
  ["\\forall*", "forall*"],
  ["∀*", "forall*"],
  ["\\exists", "exists"],
  ["∃", "exists"],
  ["\\sum", "sum"],
  ["∑", "sum"],
]);

export const all = (node: Concrete | undefined, ...types: string[]): Concrete[] =>
  node?.children.filter(({ type }) => types.includes(type)) ?? [];
export const one = (node: Concrete | undefined, ...types: string[]): Concrete | undefined => all(node, ...types).at(0);

export function skipTrivia(text: string, offset: number): number {
  const trivia = /[ \t\r\n\f\uFEFF]+|\/\/[^\r\n]*|\/\*[^]*?\*\/|\[\/(?:expect[^\]\r\n]*|end)\]/y;
  let end = (trivia.lastIndex = offset);
  while (trivia.test(text)) end = trivia.lastIndex;
  return end;
}

export const namedType = ({ text, span }: Name): TypeSyntax => ({ name: text, isNamed: true, args: [], span });

const ESCAPES: Readonly<Partial<Record<string, string>>> = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r", s: " " };

function unescaped(escape: string): string {
  if (/^\\u+\w{4}/.test(escape)) return String.fromCharCode(parseInt(escape.slice(-4), 16));
  return /\d/.test(escape) ? String.fromCharCode(parseInt(escape.slice(1), 8)) : (ESCAPES[escape[1]] ?? escape[1]);
}

/** A string, a character or a floating-point number, with Java's escapes. */
export function readText(written: string, span: Span, character = CHAR): Expression {
  if (!/^["']/.test(written)) return { kind: "foreign", what: "A floating-point number", span };
  // A digit that is written as an escape still belongs to an octal escape before it.
  const inner = written.slice(1, -1).replace(/\\\\|\\u+003(\d)/g, (found, digit?: string) => digit ?? found);
  const value = inner.replace(/\\(?:u+[\da-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)/g, unescaped);
  if (written.startsWith('"')) return { kind: "text", value, span };
  if (value.length !== 1) return { kind: "foreign", what: "A character that is not one unit of UTF-16", span };
  return { kind: "integer", value: BigInt(value.charCodeAt(0)), type: character, span };
}

export class ExpressionReader extends BoundedReader<Concrete> {
  /** By the offset at which each starts. */
  readonly diagnostics = new Map<number, Diagnostic>();

  constructor(
    private readonly file: string,
    private readonly source: string,
    /** Where that text starts in the file. */
    private readonly base: number,
  ) {
    super();
  }

  /** Reports an error that leaves the rest of the file readable. */
  refuse({ diagnostic }: Abandoned): void {
    this.diagnostics.set(diagnostic.span.start, diagnostic);
  }

  span({ start, end }: Pick<Concrete, "start" | "end">): Span {
    return { file: this.file, start: this.base + start, end: this.base + end };
  }

  text({ start, end }: Concrete): string {
    return this.source.slice(start, end);
  }

  name(node: Concrete): Name {
    const [text, span] = [this.text(node).replaceAll("`", ""), this.span(node)];
    // The other characters mark the names that lowering makes up.
    if (node.type === "identifier" && /[^\w ]|^(new|static) /.test(text))
      throw unsupported(span, "A name with other characters than letters, digits and `_`");
    return { kind: "name", text, span };
  }

  /** The end of a statement with its semicolon, which the grammar leaves outside the simple ones. */
  terminated({ end }: Concrete): number {
    return this.source[end] === ";" ? end + 1 : end;
  }

  /** Whether its body had a syntax error, and was parsed as a semicolon. */
  hasLostBody(node: Concrete): boolean {
    return this.source[node.end - 1] === "}" && !one(node, "block");
  }

  /** Where the keyword of a loop stands. */
  afterContract(node: Concrete): number {
    return skipTrivia(this.source, one(node, "contract")?.end ?? node.start);
  }

  /** The type of an element or of a cast `isStored`: it is one that a program has, where that differs from a specification's. */
  type(node: Concrete, _isStored = false): TypeSyntax {
    const span = this.span(node);
    return this.nested(node, () => {
      if (node.type === "array_type") {
        const [element, dimension] = node.children;
        if (dimension.children.length > 0)
          this.warn(dimension, "A size in a type is a remark: it is neither assumed nor checked. State it as `a.length == n`.");
        return { name: "[]", args: [this.type(element, true)], span };
      }
      const isNamed = node.type === "named_type";
      return {
        name: isNamed ? this.name(node.children[0]).text : node.word,
        isNamed,
        args: this.typeArguments(node) ?? [],
        span,
      };
    });
  }

  binding({ children: [type, name, ...range] }: Concrete): Binding {
    const [from, to] = this.expressions(range);
    return { type: this.type(type), name: this.name(name), ...(range.length > 0 && { range: { from, to } }) };
  }

  expressions(nodes: readonly Concrete[]): Expression[] {
    return nodes.map((each) => this.expression(each));
  }

  expression(node: Concrete): Expression {
    return this.nested(node, () => this.read(node, this.span(node)));
  }

  private warn(node: Concrete, message: string): void {
    this.diagnostics.set(this.base + node.start, { severity: "warning", code: "parser.warning", span: this.span(node), message });
  }

  private typeArguments(node: Concrete): TypeSyntax[] | undefined {
    return one(node, "type_arguments")?.children.map((each) => this.type(each));
  }

  private read(node: Concrete, span: Span): Expression {
    const { children, word } = node;
    const part = (index: number) => this.expression(children[index]);
    const literal = (name: string, args: TypeSyntax[], items: readonly Concrete[]): Expression => ({
      kind: "literal",
      type: { name, args, span },
      items: this.expressions(items),
      span,
    });
    switch (node.type) {
      case "identifier":
        return this.name(node);
      case "integer":
        return { kind: "integer", value: BigInt(this.text(node).replace(/l$/i, "")), span };
      case "text":
        return readText(this.text(node), span);
      case "cast":
        return { kind: "cast", type: this.type(children[0], true), operand: part(1), span };
      case "instanceof":
        return { kind: "instanceof", operand: part(0), type: namedType(this.name(children[1])), span };
      case "forperm": {
        const bindings = all(node, "parameter").map((each) => this.binding(each));
        return { kind: "forperm", bindings, held: part(bindings.length), body: part(bindings.length + 1), span };
      }
      case "comprehension": {
        const selectors = all(node, "selector").map(({ children: [type, name, ...source] }) => {
          return { type: this.type(type), name: this.name(name), source: this.expressions(source).at(0) };
        });
        return {
          kind: "comprehension",
          type: this.type(children[0]),
          item: part(1),
          selectors,
          condition: part(children.length - 1),
          span,
        };
      }
      case "constant":
        return { kind: "constant", word, span };
      case "parenthesized":
        return children.length === 1 ? part(0) : literal("tuple", [], children);
      case "unary":
        if (this.source.startsWith("--", node.start))
          this.warn(node, "This `--` negates twice, and decrements nothing. PVL has only `x--;`, as a statement of its own.");
        return { kind: "unary", operator: word === "-" ? "negate" : word === "~" ? "complement" : "not", operand: part(0), span };
      case "binary":
        return { kind: "binary", operator: SPELLINGS.get(word) ?? word, left: part(0), right: part(1), span };
      case "conditional":
        return { kind: "conditional", condition: part(0), then: part(1), otherwise: part(2), span };
      case "call":
      case "builtin":
        return this.call(node, span);
      case "reveal":
        return { ...this.call(children[0], span), reveal: true };
      case "new":
        return { kind: "new", type: this.type(children[0]), ...this.arguments(node), span };
      case "new_array": {
        const dimensions = all(node, "dimension");
        const type = dimensions.reduce(
          (element): TypeSyntax => ({ name: "[]", args: [element], span }),
          this.type(children[0], true),
        );
        const unsized = dimensions.findIndex((each) => each.children.length === 0);
        const sizes = dimensions.flatMap((each) => each.children);
        if (unsized >= 0 && unsized < Math.max(sizes.length, 1))
          return { kind: "foreign", what: "An array whose outer size is left out", span };
        return { kind: "newArray", type, sizes: this.expressions(sizes), span };
      }
      case "member":
        if (word === "?.") return { kind: "foreign", what: "`?.` before a field", span };
        return { kind: "member", receiver: part(0), name: this.name(children[1]), span };
      case "index":
        return this.subscript(part(0), children[1], span);
      case "old":
        return {
          kind: "old",
          label: children.length > 1 ? this.name(children[0]) : undefined,
          body: part(children.length - 1),
          span,
        };
      case "collection": {
        const type = this.type(children[0]);
        const items = children.slice(1);
        if (items.some((each) => (each.type === "maplet") !== (type.name === "map")))
          return { kind: "foreign", what: `This form of item in a ${type.name}`, span };
        return {
          kind: "literal",
          type,
          items: this.expressions(type.name === "map" ? items.flatMap((each) => each.children) : items),
          span,
        };
      }
      case "sequence":
        return literal("seq", [], children);
      case "set":
        return literal(word === "b{" ? "bag" : "set", [], children);
      case "empty":
        return literal(word === "[t:" ? "seq" : word === "{t:" ? "set" : "bag", [this.type(children[0])], []);
      case "range":
        return { kind: "range", isSet: this.source[node.start] === "{", from: part(0), to: part(1), span };
      case "size":
        return { kind: "size", operand: part(0), span };
      case "scaled":
        return { kind: "scaled", amount: part(0), body: part(1), span };
      case "let":
        return {
          kind: "let",
          binding: { type: this.type(children[0]), name: this.name(children[1]) },
          value: part(2),
          body: part(3),
          span,
        };
      case "quantifier": {
        const quantifier = QUANTIFIERS.get(word);
        if (!quantifier) return { kind: "foreign", what: `\`${word}\``, span };
        const bindings = all(node, "parameter", "iterator").map((each) => this.binding(each));
        const condition = children.length - bindings.length > 1 ? part(bindings.length) : undefined;
        return { kind: "quantifier", quantifier, bindings, condition, body: part(children.length - 1), span };
      }
      case "trigger": {
        const start = this.text(children[0]);
        return { kind: "trigger", outward: start.split("<").length - 1, group: start.replace(/\D/g, ""), body: part(1), span };
      }
      case "unfolding":
        return { kind: "unfolding", predicate: part(0), body: part(1), span };
      default:
        return { kind: "foreign", what: "This expression", span };
    }
  }

  private subscript(target: Expression, node: Concrete, span: Span): Expression {
    const part = (index: number) => this.expression(node.children[index]);
    switch (node.type) {
      case "star":
        return { kind: "every", target, span };
      case "take":
        return { kind: "slice", target, to: part(0), span };
      case "drop":
        return { kind: "slice", target, from: part(0), span };
      case "slice":
        return { kind: "slice", target, from: part(0), to: part(1), span };
      case "maplet":
        return { kind: "update", target, index: part(0), value: part(1), span };
      default:
        return { kind: "index", target, index: this.expression(node), span };
    }
  }

  private call(node: Concrete, span: Span): Call {
    const [callee] = node.children;
    return {
      kind: "call",
      receiver: callee.children.length > 0 ? this.expression(callee.children[0]) : undefined,
      ownerArgs: this.typeArguments(callee),
      nullSafe: callee.word === "?.",
      name: this.name(callee.children.at(-1) ?? callee),
      typeArgs: this.typeArguments(node),
      ...this.arguments(node),
      span,
    };
  }

  arguments(node: Concrete): Arguments {
    const ghosts = (...words: string[]): GhostArgument[] =>
      all(node, "ghost_arguments")
        .filter(({ word }) => words.includes(word))
        .flatMap((each) => each.children)
        .map(({ children: [name, value] }) => ({ name: this.name(name), value: this.expression(value) }));
    const yields = ghosts("yields", "then");
    return { args: this.expressions(one(node, "arguments")?.children ?? []), given: ghosts("given", "with"), yields };
  }
}
