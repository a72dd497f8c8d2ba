// From concrete trees to the syntax of types and expressions.
import type { Diagnostic } from "../../../core/diagnostics";
import type { Span } from "../../../core/span";
import { childOf, childrenOf, type Concrete, lastChild } from "../../../frontend/parsing/concrete";
import { MAX_DEPTH, staticError, tooDeep } from "../../../frontend/problems";
import type { Piece } from "../../../frontend/parsing/pieces";
import {
  ASCRIPTION,
  type Binding,
  COLLECTIONS,
  CONSTANTS,
  type Expr,
  type Name,
  type Operator,
  OPERATORS,
  type TypeSyntax,
} from "./tree";

const ORDERINGS = ["<", "<=", ">", ">="];
/** A longer chain of `&&` or `||` becomes a balanced tree, which means the same and is shallow. */
const LONGEST_CHAIN = 16;

export function variant<Word extends string>(words: readonly Word[], node: Concrete): Word {
  const word = words.find((each) => each === node.word);
  if (word === undefined) throw new Error(`the grammar has an unknown ${node.type}: ${node.word}`);
  return word;
}

function withoutParentheses(node: Concrete): Concrete {
  let inner = node;
  while (inner.type === "parenthesized" && inner.children.length === 1) inner = inner.children[0];
  return inner;
}

export class ExpressionReader {
  readonly diagnostics: Diagnostic[] = [];
  private depth = 0;
  private visits = 0;

  constructor(
    private readonly file: string,
    private readonly piece: Piece,
  ) {}

  span(first: { readonly start: number }, last: { readonly end: number }): Span {
    return { file: this.file, start: this.piece.start + first.start, end: this.piece.start + last.end };
  }

  text(node: Concrete): string {
    return this.piece.text.slice(node.start, node.end);
  }

  /** The text between the delimiters. */
  quoted(node: Concrete): string {
    return this.text(node).slice(1, -1);
  }

  error(node: Concrete, message: string): void {
    this.diagnostics.push(staticError("parser.error", this.span(node, node), message));
  }

  enter(node: Concrete): void {
    // The middle of a chain of comparisons is read twice, so nested chains would take exponential time.
    if (++this.depth > MAX_DEPTH || ++this.visits > 8 * this.piece.text.length) throw tooDeep(this.span(node, node));
  }

  leave<T>(result: T): T {
    this.depth--;
    return result;
  }

  name(node: Concrete): Name {
    return { kind: "name", text: this.text(node), span: this.span(node, node) };
  }

  names(parent: Concrete | undefined): Name[] {
    return childrenOf(parent, "identifier").map((node) => this.name(node));
  }

  type(node: Concrete): TypeSyntax {
    this.enter(node);
    const name = node.type === "named_type" ? this.text(node.children[0]) : node.word;
    const args = childOf(node, "type_arguments")?.children.map((each) => this.type(each)) ?? [];
    return this.leave({ name, args, span: this.span(node, node) });
  }

  binding(node: Concrete): Binding {
    return { name: this.name(node.children[0]), type: this.type(node.children[1]) };
  }

  bindings(parent: Concrete | undefined): Binding[] {
    return childrenOf(parent, "binding").map((node) => this.binding(node));
  }

  isAnnotation(node: Concrete, name: string): boolean {
    return node.type === "annotation" && this.text(node.children[0]) === name;
  }

  expressions(nodes: readonly Concrete[]): Expr[] {
    const read: Expr[] = [];
    for (const node of nodes) read.push(this.expression(node));
    return read;
  }

  expression(outer: Concrete): Expr {
    const node = withoutParentheses(outer);
    if (node.type === "identifier") return this.name(node);
    this.enter(node);
    return this.leave(node.type === "binary" ? this.binary(node) : this.compound(node, this.span(node, node)));
  }

  private compound(node: Concrete, span: Span): Expr {
    const { children } = node;
    switch (node.type) {
      case "integer":
        return { kind: "integer", value: BigInt(this.text(node)), span };
      case "constant":
        return { kind: "constant", word: variant(CONSTANTS, node), span };
      case "parenthesized":
        return this.ascription(node, span);
      case "annotated":
        return this.isAnnotation(children[0], "reveal") ? revealed(this.expression(children[1])) : this.expression(children[1]);
      case "unary":
        return this.operation(node.word === "!" ? "!" : "negate", children, span);
      case "conditional":
        return this.operation("?:", children, span);
      case "interval":
      case "size":
        return this.operation(node.type, children, span);
      case "inhale_exhale":
        return this.operation("inhaleExhale", children, span);
      case "builtin":
      case "ghost_operation":
        return this.operation(variant(OPERATORS, node), children, span);
      case "call":
        return { kind: "call", callee: this.name(children[0]), args: this.expressions(children.slice(1)), span };
      case "member":
        return { kind: "selection", receiver: this.expression(children[0]), name: this.name(children[1]), span };
      case "index":
        return this.subscript(children[0], children[1], span);
      case "collection":
        return this.collection(node, span);
      default:
        return this.binder(node, span);
    }
  }

  private binder(node: Concrete, span: Span): Expr {
    const { children } = node;
    const body = this.expression(lastChild(node));
    switch (node.type) {
      case "old":
        return { kind: "old", label: children.length > 1 ? this.name(children[0]) : undefined, body, span };
      case "let":
        return { kind: "let", name: this.name(children[0]), value: this.expression(children[1]), body, span };
      case "forperm":
        return {
          kind: "forperm",
          variables: this.bindings(node),
          resource: this.expression(children[children.length - 2]),
          body,
          span,
        };
      default:
        return {
          kind: "quantifier",
          quantifier: variant(["forall", "exists"], node),
          variables: this.bindings(node),
          triggers: childrenOf(node, "trigger").map((each) => ({
            kind: "trigger",
            terms: this.expressions(each.children),
            span: this.span(each, each),
          })),
          body,
          span,
        };
    }
  }

  private operation(operator: Operator, operands: readonly Concrete[], span: Span): Expr {
    return { kind: "operation", operator, args: this.expressions(operands), span };
  }

  private binary(node: Concrete): Expr {
    const operator = variant(OPERATORS, node);
    if (operator === "&&" || operator === "||") return this.junction(operator, node);
    if (isChain(node)) return this.comparisons(node);
    return { kind: "operation", operator, args: this.expressions(node.children), span: this.span(node, node) };
  }

  private junction(operator: "&&" | "||", node: Concrete): Expr {
    const operands: Concrete[] = [];
    const pending = [node];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const inner = withoutParentheses(next);
      if (inner.type === "binary" && inner.word === operator) pending.push(inner.children[1], inner.children[0]);
      else operands.push(next);
    }
    if (operands.length <= LONGEST_CHAIN) return this.operation(operator, node.children, this.span(node, node));
    const balanced = (from: number, to: number): Expr => {
      if (from === to) return this.expression(operands[from]);
      const middle = (from + to) >> 1;
      const args = [balanced(from, middle), balanced(middle + 1, to)];
      return { kind: "operation", operator, args, span: this.span(operands[from], operands[to]) };
    };
    return { ...balanced(0, operands.length - 1), span: this.span(node, node) };
  }

  /** `a < b <= c` is `a < b && b <= c`. */
  private comparisons(node: Concrete): Expr {
    const [left, right] = node.children;
    const middle = left.children[1];
    const last = this.operation(variant(OPERATORS, node), [middle, right], this.span(middle, right));
    return { kind: "operation", operator: "&&", args: [this.expression(left), last], span: this.span(node, node) };
  }

  private subscript(base: Concrete, inner: Concrete, span: Span): Expr {
    switch (inner.type) {
      case "take":
      case "drop":
        return this.operation(inner.type, [base, ...inner.children], span);
      case "maplet":
        return this.operation("update", [base, ...inner.children], span);
      case "slice": {
        const args = [this.operation("take", [base, inner.children[1]], span), this.expression(inner.children[0])];
        return { kind: "operation", operator: "drop", args, span };
      }
      default:
        return this.operation("index", [base, inner], span);
    }
  }

  private collection(node: Concrete, span: Span): Expr {
    const typed = node.children.at(0)?.type === "type_arguments";
    const elements = node.children.slice(typed ? 1 : 0).flatMap((each) => (each.type === "maplet" ? each.children : [each]));
    const type = typed ? this.type(node) : undefined;
    return { kind: "collection", collection: variant(COLLECTIONS, node), type, args: this.expressions(elements), span };
  }

  private ascription(node: Concrete, span: Span): Expr {
    const inner = this.expression(node.children[0]);
    if (inner.kind === "call" && !inner.ascribed) return { ...inner, ascribed: this.type(node.children[1]), span };
    this.error(node.children[1], ASCRIPTION);
    return inner;
  }
}

/** `x in multiset > 0` is no chain: collections have no order. */
function isChain({ word, children: [left] }: Concrete): boolean {
  if (left.type !== "binary") return false;
  return ORDERINGS.includes(left.word) ? word === "in" || ORDERINGS.includes(word) : left.word === "in" && word === "in";
}

/** An annotation belongs to the operand that follows it at once: in `@reveal() f(x).g` to the call. */
function revealed(expr: Expr): Expr {
  if (expr.kind === "call" || expr.kind === "name") return { ...expr, reveal: true };
  if (expr.kind === "selection") return { ...expr, receiver: revealed(expr.receiver) };
  if (expr.kind !== "operation" || !["index", "take", "drop", "update"].includes(expr.operator)) return expr;
  return { ...expr, args: expr.args.with(0, revealed(expr.args[0])) };
}
