// Checks expressions and lowers them. An expression with an error has no core form.
import type { BinaryOperator, Expr } from "../../../core/expressions";
import { allExpressions } from "../../../core/traversal";
import { BOOL, INT, sameType, type Type } from "../../../core/types";
import type { Concrete } from "../../../frontend/parsing/concrete";
import { binary, collection, FROM_ZERO, integer, length, plus, range, THEORY, use } from "../encoding";
import { qfisPrinter } from "../printer";
import { childrenOf } from "../syntax";
import { SEQUENCE, typeName, typeOfName } from "../tokens";
import type { Binding, Context, Place, Signature } from "./context";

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
    this.context.report(call, `${callee.name} takes ${count} argument${count === 1 ? "" : "s"}, but is given ${nodes.length}.`);
    return undefined;
  }

  /** `A[i]`, or with a third part `A[i := x]`. */
  access(node: Concrete): Expr | undefined {
    const parts = this.all(node.children, [SEQUENCE, INT, INT]);
    const span = this.context.span(node);
    return (
      parts &&
      this.sharing(node.children, parts, ([sequence, index, ...value]) => {
        const args = [sequence, plus(index, -1n), ...value];
        const body = value.length > 0 ? collection("update", SEQUENCE, args, span) : collection("index", INT, args, span);
        const [name, at] = node.children.map((each) => this.context.phrase(each));
        const demand = (check: Expr, risk: string) =>
          this.worded(check, "index.out.of.bounds", `${name}[${at}] might be undefined: ${risk}.`);
        const below = demand(binary("le", integer(1n, span), index, span), `the index ${at} might be less than 1`);
        const above = demand(binary("le", index, length(sequence), span), `the index ${at} might be greater than |${name}|`);
        return this.checked(index.kind === "integer" && index.value > 0n ? above : binary("and", below, above, span), body);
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
        return integer(BigInt(context.text(node)), span);
      case "boolean":
        return { kind: "boolean", type: BOOL, span, value: node.word === "true" };
      case "parenthesized":
        return this.lower(children[0]);
      case "sequence": {
        const elements = this.all(
          children,
          children.map(() => INT),
        );
        return elements && collection("literal", SEQUENCE, elements, span);
      }
      case "length": {
        const sequence = this.typed(children[0], SEQUENCE);
        return sequence && { ...length(sequence), span };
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
        return condition && then && otherwise && { kind: "conditional", type: then.type, span, condition, then, otherwise };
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
    const names = parts.map((part, i) => {
      if (allExpressions([part]).length <= MOST_COPIED) return undefined;
      return { name: this.context.invent(`(${this.context.phrase(nodes[i])})`), type: part.type, span: part.span };
    });
    return names.reduceRight(
      (body, variable, i): Expr =>
        variable ? { kind: "let", type: body.type, span: body.span, variable, value: parts[i], body } : body,
      build(names.map((variable, i) => (variable ? use(variable, variable.span) : parts[i]))),
    );
  }

  private worded(check: Expr, code: string, text: string): Expr {
    const { label } = this.place;
    return { ...check, reason: { code, text: label ? `in ${label}, ${text}` : text } };
  }

  private checked(assertion: Expr, body: Expr): Expr {
    return this.place.mode === "logic" ? body : { kind: "asserting", type: body.type, span: body.span, assertion, body };
  }

  private variable(node: Concrete): Expr | undefined {
    const { context } = this;
    const name = context.text(node);
    const value = this.place.scope.get(name)?.value;
    if (value) return { ...value, span: context.span(node) };
    if (context.declared.globals.has(name))
      context.report(node, `An axiom holds in every state, so it cannot name the global ${name}.`);
    else if (context.declared.callables.has(name))
      context.report(node, `${name} is not a variable. Write its arguments in parentheses.`);
    else context.reportUnknown(node, `There is no variable ${name} here.`);
    return undefined;
  }

  private application(node: Concrete): Expr | undefined {
    const { context, place } = this;
    const [head] = node.children;
    const name = context.text(head);
    const callee = context.declared.callables.get(name);
    if (!callee && place.scope.has(name))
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
      return (
        args && {
          kind: "domainApplication",
          type: typeOfName(name),
          span: context.span(node),
          domain: THEORY,
          name,
          typeArgs: [],
          args,
        }
      );
    }
    return undefined;
  }

  private unary(node: Concrete): Expr | undefined {
    const [span, inner] = [this.context.span(node), node.children[0]];
    if (node.word === "old") return this.old(node);
    const operand = this.typed(inner, node.word === "not" ? BOOL : INT);
    if (operand?.kind === "integer") return integer(-operand.value, span);
    return operand && { kind: "unary", type: operand.type, span, operator: node.word === "not" ? "not" : "negate", operand };
  }

  /** `old` changes only globals. Of a local or a result it would be the current value, and `B = old B` would always hold. */
  private old(node: Concrete): Expr | undefined {
    const { context, place } = this;
    const names = subjectsOf(node).map((each) => context.text(each));
    const having = (role: Binding["role"]) => names.find((name) => place.scope.get(name)?.role === role);
    const own = having("global") ? undefined : having("variable");
    if (place.entry && !own) return new Expressions(context, { ...place, scope: place.entry }).lower(node.children[0]);
    const message =
      place.entry && own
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
    if (!operator) return collection("append", SEQUENCE, parts, span);
    const [left, right] = parts;
    if ((operator !== "div" && operator !== "mod") || (right.kind === "integer" && right.value !== 0n))
      return binary(operator, left, right, span);
    const written = node.children.slice(1);
    return this.sharing(written, [right], ([divisor]) => {
      const text = `the divisor ${this.context.phrase(written[0])} might be zero.`;
      const check = this.worded(binary("ne", divisor, integer(0n, span), divisor.span), "division.by.zero", text);
      return this.checked(check, binary(operator, left, divisor, span));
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
        .map((word, i) => binary(COMPARISONS[word] ?? "eq", parts[i], parts[i + 1], span(i, i + 1)))
        .reduce((left, right, i) => binary("and", left, right, span(0, i + 1)));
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
      return undefined;
    }
    const written = childrenOf(node, "trigger");
    const last = node.children[node.children.length - 1];
    const indices = this.indexNames(written.length > 0 ? written : [last]);
    const [scope, entry] = [new Map(place.scope), place.entry && new Map(place.entry)];
    const variables = context.variables(node).map((declared) => {
      const isIndex = declared.type === INT && indices.has(declared.name);
      const variable = isIndex ? { ...declared, name: declared.name + FROM_ZERO } : declared;
      const value = plus(use(variable, variable.span), isIndex ? 1n : 0n);
      context.bind(scope, declared, "bound", value);
      entry?.set(declared.name, { role: "bound", span: declared.span, value });
      return variable;
    });
    const inTrigger = new Expressions(context, { scope, entry, mode: "logic" });
    const triggers = written.map((each) =>
      inTrigger.trigger(
        each,
        variables.map(({ name }) => name),
      ),
    );
    const body = new Expressions(context, { ...place, scope, entry }).typed(last, BOOL);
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
