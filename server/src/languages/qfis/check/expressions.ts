// Checks expressions and lowers them. An expression with an error has no core form.
import {
  and,
  applied,
  asserting,
  at,
  binary,
  collection,
  conditional,
  integer,
  le,
  ne,
  size,
  truth,
  use,
} from "../../../trees/build";
import type { BinaryOperator, Expr } from "../../../core/expressions";
import { allExpressions } from "../../../core/traversal";
import { BOOL, INT, sameType, type Type } from "../../../core/types";
import { childrenOf, type Concrete, lastChild } from "../../../frontend/parsing/concrete";
import { counted } from "../../../frontend/problems";
import { atEntry, fromZero, length, plus, range, THEORY } from "../encoding";
import { qfisPrinter } from "../printer";
import { SEQUENCE, typeName, typeOfName } from "../tokens";
import { bindingOf, type Context, isVariable, type Place } from "./context";
import { type Binding, isCallable, type Meaning, type Signature } from "./globals";

const COMPARISONS: Readonly<Record<string, BinaryOperator | undefined>> = {
  "=": "eq",
  "≐": "eq",
  "/=": "ne",
  "<": "lt",
  "<=": "le",
  ">": "gt",
  ">=": "ge",
};
const ARITHMETIC: Readonly<Record<string, BinaryOperator | undefined>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "//": "div",
  "\\\\": "mod",
};
const CONNECTIVES: Readonly<Record<string, BinaryOperator | undefined>> = { and: "and", or: "or", implies: "implies", iff: "eq" };

/** A larger operand is not copied, or nesting would double the size at each level. */
const MOST_COPIED = 40;

/** The names that an expression is about: not those that only pick an element or a range. */
function subjectsOf(node: Concrete): Concrete[] {
  if (node.type === "name") return [node];
  const isSelection = node.type === "element" || node.type === "range";
  return node.children.slice(node.type === "application" ? 1 : 0, isSelection ? 1 : undefined).flatMap(subjectsOf);
}

export class Expressions {
  constructor(
    private readonly context: Context,
    private readonly place: Place,
  ) {}

  typed(node: Concrete, type: Type | undefined): Expr | undefined {
    const expr = this.lower(node);
    if (!expr || !type || sameType(expr.type, type)) return expr;
    const text = this.context.phrase(node);
    this.context.report(
      node,
      `Expected ${typeName(type)}, but ${text.length > 40 ? "this" : text} has the type ${typeName(expr.type)}.`,
    );
    return undefined;
  }

  arguments(callee: Signature, call: Concrete): Expr[] | undefined {
    const [nodes, count] = [call.children.slice(1), callee.parameters.length];
    if (nodes.length === count)
      return this.all(
        nodes,
        callee.parameters.map(({ type }) => type),
      );
    this.context.report(call, `${callee.name} takes ${counted(count, "argument")}, but is given ${nodes.length}.`);
    this.skip(nodes);
    return undefined;
  }

  /** What is called, of whatever kind. */
  callee(call: Concrete): Signature | undefined {
    const { context, place } = this;
    const name = context.name(call.children[0]);
    const found = place.scope.refer(name.span, context.globals.callable(name.text));
    place.scope.call(
      found,
      context.span(call),
      call.children.slice(1).map((each) => ({ span: context.span(each) })),
    );
    return found?.meaning;
  }

  /** For the editor, finds the names in what is not lowered because of an error. */
  skip(nodes: readonly Concrete[]): void {
    if (this.place.scope.index) this.all(nodes, []);
  }

  /** `A[i]`, or with a third part `A[i := x]`. */
  access(node: Concrete): Expr | undefined {
    const parts = this.all(node.children, [SEQUENCE, INT, INT]);
    const span = this.context.span(node);
    return (
      parts &&
      this.sharing(node.children, parts, ([sequence, index, ...value]) => {
        const args = [sequence, plus(index, -1n), ...value];
        const body = value.length > 0 ? collection("update", SEQUENCE, ...args) : collection("index", INT, ...args);
        const [name, place] = node.children.map((each) => this.context.phrase(each));
        const demand = (check: Expr, risk: string) =>
          this.worded(at(span, check), "index.out.of.bounds", `${name}[${place}] might be undefined: ${risk}.`);
        const below = demand(le(at(span, integer(1)), index), `the index ${place} might be less than 1`);
        const above = demand(le(index, length(sequence)), `the index ${place} might be greater than |${name}|`);
        return this.checked(index.kind === "integer" && index.value > 0n ? above : at(span, and(below, above)), at(span, body));
      })
    );
  }

  private lower(node: Concrete): Expr | undefined {
    const { context } = this;
    const span = context.span(node);
    const { children } = node;
    switch (node.type) {
      case "name":
        return this.variable(node);
      case "integer":
        return at(span, integer(BigInt(context.text(node))));
      case "boolean":
        return at(span, truth(node.word === "true"));
      case "parenthesized":
        return this.lower(children[0]);
      case "sequence": {
        const elements = this.all(
          children,
          children.map(() => INT),
        );
        return elements && at(span, { ...collection("literal", SEQUENCE), args: elements });
      }
      case "length": {
        const sequence = this.typed(children[0], SEQUENCE);
        return sequence && at(span, size(sequence));
      }
      case "application":
        return this.application(node);
      case "element":
      case "update":
        return this.access(node);
      case "range": {
        const parts = this.all(children, [SEQUENCE, INT, INT]);
        return parts && this.sharing(children, parts, ([sequence, from, to]) => range(sequence, from, to, span));
      }
      case "unary":
        return this.unary(node);
      case "binary":
        return COMPARISONS[node.word] ? this.comparisons(node) : this.binary(node);
      case "conditional": {
        const [condition, then] = [this.typed(children[0], BOOL), this.lower(children[1])];
        const otherwise = this.typed(children[2], then?.type);
        return condition && then && otherwise && at(span, conditional(condition, then, otherwise));
      }
      case "quantifier":
        return this.quantifier(node);
      default:
        throw new Error(`the grammar has no expression ${node.type}`);
    }
  }

  private all(nodes: readonly Concrete[], types: readonly Type[]): Expr[] | undefined {
    const exprs = nodes.map((each, i) => this.typed(each, types.at(i)));
    return exprs.every((each) => each !== undefined) ? exprs : undefined;
  }

  /** Builds with operands that may be copied freely. */
  private sharing(nodes: readonly Concrete[], parts: readonly Expr[], build: (parts: Expr[]) => Expr): Expr {
    const names = parts.map((part, i) =>
      allExpressions([part]).length > MOST_COPIED ? this.context.invent(nodes[i], part) : undefined,
    );
    return names.reduceRight(
      (body, variable, i): Expr =>
        variable ? { kind: "let", type: body.type, span: body.span, variable, value: parts[i], body } : body,
      build(names.map((variable, i) => (variable ? at(variable.span, use(variable)) : parts[i]))),
    );
  }

  private worded(check: Expr, code: string, text: string): Expr {
    const { label } = this.place;
    return { ...check, reason: { code, text: label ? `in ${label}, ${text}` : text } };
  }

  private checked(assertion: Expr, body: Expr): Expr {
    return this.place.mode === "logic" ? body : at(body.span, asserting(assertion, body));
  }

  private offer(node: Concrete): void {
    const { place } = this;
    const isLogical = (each: Meaning) => place.mode !== "code" && isCallable(each) && each.kind !== "routine";
    place.scope.offer(this.context.span(node), (each) => isVariable(each, place) || isLogical(each));
  }

  private variable(node: Concrete): Expr | undefined {
    const { context, place } = this;
    const { text: name, span } = context.name(node);
    this.offer(node);
    const meaning = place.scope.resolve({ text: name, span }, (each) => isVariable(each, place))?.meaning;
    if (meaning?.kind === "global" && place.isAtEntry && place.modifies?.has(name))
      return at(span, use({ name: atEntry(name), type: meaning.value.type }));
    if (meaning && isVariable(meaning, place)) return at(span, meaning.value);
    place.scope.refer(span, context.globals.scope.own(name).at(0));
    if (context.globals.has(name, "global"))
      context.report(node, `An axiom holds in every state, so it cannot name the global ${name}.`);
    else if (context.globals.callable(name))
      context.report(node, `${name} is not a variable. Write its arguments in parentheses.`);
    else context.reportUnknown(node, `There is no variable ${name} here.`);
    return undefined;
  }

  private application(node: Concrete): Expr | undefined {
    const { context, place } = this;
    const [head] = node.children;
    const name = context.text(head);
    const callee = this.callee(node);
    this.offer(head);
    if (!callee && bindingOf(name, place))
      context.report(
        head,
        `${name} is a variable, and takes no arguments. If the parenthesis starts a new clause, put \`;\` before it.`,
      );
    else if (!callee) context.reportUnknown(head, `There is no routine, predicate or function ${name}.`);
    else if (callee.kind === "routine")
      context.report(head, `The routine ${name} can be called only as a statement, or as the whole right side of \`:=\`.`);
    else if (place.mode === "code") context.report(head, `The ${callee.kind} ${name} can be used only in specifications.`);
    else {
      context.uses.add(name);
      const args = this.arguments(callee, node);
      return args && at(context.span(node), applied(THEORY, name, [], args, typeOfName(name)));
    }
    this.skip(node.children.slice(callee ? 1 : 0));
    return undefined;
  }

  private unary(node: Concrete): Expr | undefined {
    const [span, inner] = [this.context.span(node), node.children[0]];
    if (node.word === "old") return this.old(node);
    const operand = this.typed(inner, node.word === "not" ? BOOL : INT);
    if (operand?.kind === "integer") return at(span, integer(-operand.value));
    return operand && { kind: "unary", type: operand.type, span, operator: node.word === "not" ? "not" : "negate", operand };
  }

  /** `old` changes only globals. Of a local or a result it would be the current value, and `B = old B` would always hold. */
  private old(node: Concrete): Expr | undefined {
    const { context, place } = this;
    const names = subjectsOf(node).map((each) => context.text(each));
    const having = (kind: Binding["kind"]) => names.find((name) => bindingOf(name, place)?.kind === kind);
    const own = having("global") ? undefined : having("variable");
    if (place.allowsOld && !own) return new Expressions(context, { ...place, isAtEntry: true }).lower(node.children[0]);
    this.skip(node.children);
    const message =
      place.allowsOld && own
        ? `${own} is no global, so it has no old value. Keep the earlier value in another variable.`
        : "`old` can be used only in `ensure`, `invariant`, `assert` and `assume`.";
    context.report(node, message, "consistency.error");
    return undefined;
  }

  private binary(node: Concrete): Expr | undefined {
    const span = this.context.span(node);
    const operator = ARITHMETIC[node.word] ?? CONNECTIVES[node.word];
    const type = ARITHMETIC[node.word] ? INT : operator ? BOOL : SEQUENCE;
    const parts = this.all(node.children, [type, type]);
    if (!parts) return undefined;
    if (!operator) return at(span, collection("append", SEQUENCE, ...parts));
    const [left, right] = parts;
    if ((operator !== "div" && operator !== "mod") || (right.kind === "integer" && right.value !== 0n))
      return at(span, binary(operator, left, right));
    const written = node.children.slice(1);
    return this.sharing(written, [right], ([divisor]) => {
      const text = `the divisor ${this.context.phrase(written[0])} might be zero.`;
      const check = this.worded(at(divisor.span, ne(divisor, at(span, integer(0)))), "division.by.zero", text);
      return this.checked(check, at(span, binary(operator, left, divisor)));
    });
  }

  /** `a < b <= c` is `a < b and b <= c`. */
  private comparisons(node: Concrete): Expr | undefined {
    const links: Concrete[] = [];
    for (let link = node; link.type === "binary" && COMPARISONS[link.word]; link = link.children[0]) links.unshift(link);
    const nodes = [links[0].children[0], ...links.map(({ children }) => children[1])];
    const words = links.map(({ word }) => word);
    if (this.place.mode !== "code") for (const middle of nodes.slice(1, -1)) this.checkUnbroken(middle);
    const wanted = words.some((word) => /[<>]/.test(word)) ? INT : words.includes("≐") ? SEQUENCE : undefined;
    const first = this.typed(nodes[0], wanted);
    const others = nodes.slice(1).map((each) => this.typed(each, wanted ?? first?.type));
    if (!first || !others.every((each) => each !== undefined)) return undefined;
    const span = (from: number, to: number) => this.context.span({ start: nodes[from].start, end: nodes[to].end });
    const chain = (parts: Expr[]): Expr =>
      words
        .map((word, i) => at(span(i, i + 1), binary(COMPARISONS[word] ?? "eq", parts[i], parts[i + 1])))
        .reduce((left, right, i) => at(span(0, i + 1), and(left, right)));
    return links.length === 1 ? chain([first, ...others]) : this.sharing(nodes, [first, ...others], chain);
  }

  /** Clauses need no separator, so `0 < x` with `-x < 0` on the next line would be read as the one chain `0 < x - x < 0`. */
  private checkUnbroken(middle: Concrete): void {
    for (let sum = middle; sum.type === "binary"; sum = sum.children[0]) {
      const [left, right] = sum.children;
      if (!/[\r\n]\s*-(?!-)/.test(this.context.text({ start: left.end, end: right.start }))) continue;
      const message =
        "Is this one clause or two? Put `;` before the `-` that starts a line, or parentheses around the difference.";
      this.context.report(sum, message, "parser.error");
    }
  }

  private quantifier(node: Concrete): Expr | undefined {
    const { context, place } = this;
    if (place.mode === "code") {
      context.report(node, "A quantifier can be used only in specifications.", "consistency.error");
      new Expressions(context, { ...place, mode: "logic" }).skip([node]);
      return undefined;
    }
    const written = childrenOf(node, "trigger");
    const last = lastChild(node);
    const indices = this.indexNames(written.length > 0 ? written : [last]);
    const inner = { ...place, scope: place.scope.nested(context.span(node)) };
    const variables = context.variables(node).map((declared) => {
      const isIndex = declared.type === INT && indices.has(declared.name);
      const variable = isIndex ? fromZero(declared) : declared;
      context.bind(inner, declared, "bound", plus(at(variable.span, use(variable)), isIndex ? 1n : 0n));
      return variable;
    });
    const inTrigger = new Expressions(context, { ...inner, mode: "logic" });
    const triggers = written.map((each) =>
      inTrigger.trigger(
        each,
        variables.map(({ name }) => name),
      ),
    );
    const body = new Expressions(context, inner).typed(last, BOOL);
    if (!body || !triggers.every((each) => each !== undefined)) return undefined;
    const quantifier = node.word === "forall" ? "forall" : "exists";
    return { kind: "quantifier", type: BOOL, span: context.span(node), quantifier, variables, triggers, body };
  }

  /** The names that stand alone as an index, and never as an argument: an application is the better trigger. */
  private indexNames(roots: readonly Concrete[]): Set<string> {
    const nodes = [...roots];
    for (const node of nodes) for (const child of node.children) nodes.push(child);
    const namesIn = (type: string) =>
      nodes
        .flatMap((each) => (each.type === type ? each.children.slice(1) : []))
        .map((each) => (each.type === "name" ? this.context.text(each) : ""));
    const args = new Set(namesIn("application"));
    return new Set(namesIn("element").filter((name) => !args.has(name)));
  }

  private trigger(node: Concrete, variables: readonly string[]): Expr[] | undefined {
    const terms = this.all(node.children, []);
    if (!terms) return undefined;
    const named = allExpressions(terms).flatMap((each) => (each.kind === "variable" ? each.name : []));
    const odd = terms.find(({ kind }) => kind !== "domainApplication" && kind !== "collection");
    if (!odd && variables.every((name) => named.includes(name))) return terms;
    const message = odd
      ? `${qfisPrinter.expression(odd)} cannot be a trigger: it must apply a predicate or a function, or be an operation on sequences.`
      : "A trigger must mention every variable of its quantifier.";
    this.context.report(node, message, "consistency.error");
    return undefined;
  }
}
