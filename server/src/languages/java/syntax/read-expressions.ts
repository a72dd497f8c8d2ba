// Reads Java's types and expressions into the tree that it shares with PVL.
import type { Span } from "../../../core/span";
import type { Extent } from "../../../frontend/editing";
import { BoundedReader } from "../../../frontend/problems";
import { illTyped, unsupported } from "../../../ir/problems";
import { namedType, readText } from "../../../vercors/syntax/read-expressions";
import type { Arguments, Binding, Expression, Name, TypeSyntax } from "../../../vercors/syntax/tree";
import { INTEGERS, JAVA_CHAR, JAVA_INT, LONG, wrapped } from "../primitives";
import type { Annotations } from "../../../vercors/syntax/annotations";
import { field, type JavaNode, ofType, part } from "./parse";

const FOREIGN: Readonly<Partial<Record<string, string>>> = {
  lambda_expression: "A lambda",
  method_reference: "A method reference",
  class_literal: "Reflection",
  switch_expression: "`switch` as an expression",
  decimal_floating_point_literal: "A floating-point number",
  hex_floating_point_literal: "A floating-point number",
};

const UNARY = { "!": "not", "-": "negate", "+": "plus", "~": "complement" } as const;

export class JavaReader extends BoundedReader<JavaNode> {
  constructor(
    readonly file: string,
    private readonly source: string,
    readonly annotations: Annotations,
  ) {
    super();
  }

  span({ start, end }: Extent): Span {
    return { file: this.file, start, end };
  }

  text({ start, end }: Extent): string {
    return this.source.slice(start, end);
  }

  name(node: JavaNode): Name {
    const [text, span] = [this.text(node), this.span(node)];
    // The one marks the names that lowering makes up, and Java leaves the other out of a name.
    if (/^\$|\p{Cf}/u.test(text)) throw unsupported(span, "A name that starts with `$`, or has an invisible character,");
    return { kind: "name", text, span };
  }

  /** A name with dots, without the comments and spaces between its parts. */
  path(node: JavaNode): string {
    const parts = node.children.filter(({ type }) => !type.endsWith("annotation"));
    return parts.length === 0 ? this.text(node) : parts.map((each) => this.path(each)).join(".");
  }

  /** `dimensions` are the brackets after a declared name. */
  type(node: JavaNode, dimensions?: JavaNode): TypeSyntax {
    const brackets = dimensions?.words.filter((word) => word === "[") ?? [];
    const plain = this.nested(node, () => this.plainType(node));
    return brackets.reduce((element): TypeSyntax => ({ name: "[]", args: [element], span: element.span }), plain);
  }

  binding(type: JavaNode, declarator: JavaNode): Binding {
    return { type: this.type(type, field(declarator, "dimensions")), name: this.name(part(declarator, "name")) };
  }

  /** An array's initialiser takes its type from its place. */
  initialiser(node: JavaNode, type: TypeSyntax): Expression {
    if (node.type !== "array_initializer") return this.expression(node);
    if (type.name !== "[]") throw illTyped(this.span(node), "Only an array can have its value in braces.");
    const items = node.children.map((each) => this.nested(each, () => this.initialiser(each, type.args[0])));
    return { kind: "arrayOf", type, items, span: this.span(node) };
  }

  expression(node: JavaNode): Expression {
    return this.nested(node, () => this.annotations.unfolded(node.start, () => this.read(node, this.span(node))));
  }

  arguments(call: JavaNode): Arguments {
    const list = part(call, "arguments");
    return { ...this.annotations.ghostArguments(list.end), args: list.children.map((each) => this.expression(each)) };
  }

  /** What it has inside is not read, so no annotation there is out of place. */
  foreign(node: JavaNode, what: string): { kind: "foreign"; what: string; span: Span } {
    this.annotations.take(node);
    return {
      kind: "foreign",
      what,
      span: this.span({ start: node.start, end: node.start + this.text(node).search(/[\r\n]|$/) }),
    };
  }

  private plainType(node: JavaNode): TypeSyntax {
    const [name, span] = [this.text(node), this.span(node)];
    switch (node.type) {
      case "integral_type":
        return { name, args: [], meant: INTEGERS.get(name), span };
      case "boolean_type":
      case "void_type":
        return { name, args: [], span };
      case "type_identifier":
      case "scoped_type_identifier":
        return namedType({ kind: "name", text: this.path(node), span });
      case "generic_type":
        return { ...this.plainType(node.children[0]), args: node.children[1].children.map((each) => this.type(each)), span };
      case "array_type":
        return { ...this.type(part(node, "element"), part(node, "dimensions")), span };
      case "annotated_type":
        return this.type(node.children[node.children.length - 1]);
      default:
        return { name, args: [], foreign: node.type === "wildcard" ? "A wildcard" : `The type ${name}`, span };
    }
  }

  private read(node: JavaNode, span: Span): Expression {
    const operand = (name: string) => this.expression(part(node, name));
    const [sign] = node.words;
    if (node.type.endsWith("integer_literal")) return this.integer(node, 1n, span);
    switch (node.type) {
      case "identifier":
        return this.name(node);
      case "true":
      case "false":
      case "this":
      case "super":
      case "null_literal":
        return { kind: "constant", word: this.text(node), span };
      case "character_literal":
      case "string_literal":
        return sign === '"""' ? this.foreign(node, "A text block") : readText(this.text(node), span, JAVA_CHAR);
      case "parenthesized_expression":
        return this.expression(node.children[0]);
      case "unary_expression": {
        if (sign === "-" && part(node, "operand").type === "decimal_integer_literal")
          return this.integer(part(node, "operand"), -1n, span);
        return {
          kind: "unary",
          operator: UNARY[sign === "!" || sign === "-" || sign === "+" ? sign : "~"],
          operand: operand("operand"),
          span,
        };
      }
      case "binary_expression":
        return { kind: "binary", operator: sign, left: operand("left"), right: operand("right"), span };
      case "ternary_expression":
        return {
          kind: "conditional",
          condition: operand("condition"),
          then: operand("consequence"),
          otherwise: operand("alternative"),
          span,
        };
      case "assignment_expression":
        return {
          kind: "store",
          target: operand("left"),
          operator: sign.slice(0, -1) || undefined,
          value: operand("right"),
          span,
        };
      case "update_expression":
        return this.update(this.expression(node.children[0]), sign[0], node.children[0].start === node.start, span);
      case "cast_expression":
        if (node.children.length > 2) return this.foreign(node, "A cast to several types");
        return { kind: "cast", type: this.type(part(node, "type")), operand: operand("value"), span };
      case "instanceof_expression":
        if (node.children.length > 2 || !field(node, "right")) return this.foreign(node, "A pattern");
        return { kind: "instanceof", operand: operand("left"), type: this.type(part(node, "right")), span };
      case "field_access":
        if (node.children.length > 2 || part(node, "field").type === "this")
          return this.foreign(node, "A class before `this` or `super`");
        return { kind: "member", receiver: operand("object"), name: this.name(part(node, "field")), span };
      case "array_access":
        return { kind: "index", target: operand("array"), index: operand("index"), span };
      case "method_invocation": {
        if (ofType(node, "super").some((each) => each.field !== "object")) return this.foreign(node, "A class before `super`");
        const typeArgs = field(node, "type_arguments")?.children.map((each) => this.type(each));
        const callee = { receiver: field(node, "object") && operand("object"), name: this.name(part(node, "name")) };
        return { kind: "call", ...callee, nullSafe: false, typeArgs, ...this.arguments(node), span };
      }
      case "object_creation_expression": {
        if (ofType(node, "class_body").length > 0) return this.foreign(node, "An anonymous class");
        if (sign !== "new" || field(node, "type_arguments")) return this.foreign(node, "This form of `new`");
        const type = this.type(part(node, "type"));
        const isDiamond = part(node, "type").type === "generic_type" && type.args.length === 0;
        return { kind: "new", type, isDiamond, ...this.arguments(node), span };
      }
      case "array_creation_expression": {
        const [sized, value] = [ofType(node, "dimensions_expr"), field(node, "value")];
        const inner = this.type(part(node, "type"), ofType(node, "dimensions").at(0));
        if (value) return { ...this.initialiser(value, inner), span };
        const type = sized.reduce((element): TypeSyntax => ({ name: "[]", args: [element], span }), inner);
        return {
          kind: "newArray",
          type,
          sizes: sized.map(({ children }) => this.expression(children[children.length - 1])),
          span,
        };
      }
      default:
        return this.foreign(node, FOREIGN[node.type] ?? "This expression");
    }
  }

  /** The grammar takes `-x++` for `(-x)++`. */
  private update(target: Expression, operator: string, isPostfix: boolean, span: Span): Expression {
    if (isPostfix && (target.kind === "unary" || target.kind === "cast"))
      return {
        ...target,
        operand: this.update(target.operand, operator, true, { ...span, start: target.operand.span.start }),
        span,
      };
    return { kind: "store", target, operator, value: { kind: "integer", value: 1n, type: JAVA_INT, span }, isPostfix, span };
  }

  /** Only a decimal number must fit with its sign. The others are bit patterns. */
  private integer(node: JavaNode, sign: bigint, span: Span): Expression {
    const written = this.text(node).replaceAll("_", "");
    const [type, digits] = [/l$/i.test(written) ? LONG : JAVA_INT, written.replace(/l$/i, "").replace(/^0(?=[0-7]+$)/, "0o")];
    const number = sign * BigInt(digits);
    const value = wrapped(number, type);
    const isPattern = /^0\D/.test(digits) && number < 1n << (type === LONG ? 64n : 32n);
    if (value !== number && !isPattern) throw illTyped(span, `This number is too large for the type ${type.name}.`);
    return { kind: "integer", value, type, span };
  }
}
