// Writes core as C and ACSL.
import { type Binary, type BinaryOperator, type CollectionOperation, displayName, type Expr } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Statement } from "../../core/program";
import { rewrite } from "../../core/rewriting";
import { freeNames } from "../../core/shapes";
import { readSum } from "../../core/sums";
import type { Type } from "../../core/types";

export const SYMBOLS: Readonly<Partial<Record<BinaryOperator, string>>> = {
  implies: "==>",
  or: "||",
  and: "&&",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
  add: "+",
  sub: "-",
  mul: "*",
  quotient: "/",
  remainder: "%",
};

const [FREE, IFF, IMPLIES, OR, AND, COMPARISON, SUM, PRODUCT, UNARY, ATOM] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const LEVELS: Readonly<Partial<Record<BinaryOperator, number>>> = {
  implies: IMPLIES,
  or: OR,
  and: AND,
  add: SUM,
  sub: SUM,
  mul: PRODUCT,
  quotient: PRODUCT,
  remainder: PRODUCT,
};
/** For the parts of core that no C program is lowered to. */
const FOREIGN = "…";

type Printed = readonly [text: string, level: number];

/** The name of the variable that keeps an earlier value of another. */
export function nameAt(name: string, label: string): string {
  return label === "Pre" ? `\\old(${name})` : `\\at(${name}, ${label})`;
}

/** Undoes `nameAt`. */
export function readNameAt(name: string): { readonly name: string; readonly label: string } | undefined {
  const [, old, other, label] = /^(?:\\old\((.*)\)|\\at\((.*), (\w+)\))$/.exec(displayName(name)) ?? [];
  return old ? { name: old, label: "Pre" } : other ? { name: other, label } : undefined;
}

class Writer {
  /** The spelling of each bound variable. */
  private readonly bound = new Map<string, string>();

  /** With `inBody`, the text is for a place where ACSL has no `\old`. */
  constructor(private readonly inBody: boolean) {}

  print(expr: Expr, least = FREE): string {
    const [text, level] = this.printed(expr);
    return level < least ? `(${text})` : text;
  }

  private at(text: string, label: string): string {
    return this.inBody ? `\\at(${text}, ${label})` : nameAt(text, label);
  }

  private printed(expr: Expr): Printed {
    switch (expr.kind) {
      case "integer":
        return [String(expr.value), expr.value < 0n ? UNARY : ATOM];
      case "boolean":
        return [`\\${expr.value}`, ATOM];
      case "variable": {
        const earlier = readNameAt(expr.name);
        const name = earlier ? this.at(earlier.name, earlier.label) : (this.bound.get(expr.name) ?? displayName(expr.name));
        return [name, /^[^ ]*$|^[\w\\]+\(.*\)$/.test(name) ? ATOM : FREE];
      }
      case "unary":
        return [`${expr.operator === "not" ? "!" : "-"}${this.print(expr.operand, ATOM)}`, UNARY];
      case "binary":
        return this.binary(expr);
      case "conditional":
        return [`${this.print(expr.condition, OR)} ? ${this.print(expr.then, OR)} : ${this.print(expr.otherwise, OR)}`, FREE];
      case "collection":
        return this.collection(expr);
      case "let":
        return this.binding([expr.variable.name], expr, ([name]) => [
          `\\let ${name} = ${this.print(expr.value)}; ${this.print(expr.body)}`,
          FREE,
        ]);
      case "quantifier": {
        const variables = expr.variables.map(({ name }) => name);
        return this.binding(variables, expr, (names) => [
          `\\${expr.quantifier} integer ${names.join(", ")}; ${this.print(expr.body)}`,
          FREE,
        ]);
      }
      case "domainApplication": {
        const sum = readSum(expr);
        if (!sum) return [FOREIGN, ATOM];
        const ends = `${this.print(sum.from)}, ${this.predecessor(sum.to)}`;
        return this.binding([sum.variable.name], expr, ([name]) => [
          `\\sum(${ends}, \\lambda integer ${name}; ${this.print(sum.term)})`,
          ATOM,
        ]);
      }
      case "old":
        return this.printed(expr.body);
      default:
        return [FOREIGN, ATOM];
    }
  }

  /** A bound name is spelled unlike any that is free where it is bound. */
  private binding(variables: readonly string[], scope: Expr, work: (names: string[]) => Printed): Printed {
    const taken = new Set(
      [...freeNames(scope)].map((name) => this.bound.get(name) ?? readNameAt(name)?.name ?? displayName(name)),
    );
    const outer = new Map(this.bound);
    const names = variables.map((variable) => {
      const base = displayName(variable).replace(/\W/g, "") || "k";
      let name = base;
      for (let count = 1; taken.has(name); count++) name = `${base}${count}`;
      taken.add(name);
      this.bound.set(variable, name);
      return name;
    });
    const result = work(names);
    this.bound.clear();
    for (const [variable, name] of outer) this.bound.set(variable, name);
    return result;
  }

  private predecessor(expr: Expr): string {
    if (expr.kind === "integer") return String(expr.value - 1n);
    if (expr.kind === "binary" && expr.operator === "add" && expr.right.kind === "integer" && expr.right.value === 1n)
      return this.print(expr.left);
    return `${this.print(expr, SUM)} - 1`;
  }

  private binary(expr: Binary): Printed {
    const { operator, left, right } = expr;
    if (operator === "div" || operator === "mod") return this.euclidean(expr);
    if (operator === "ge" && left.kind === "collection" && left.operator === "size")
      return [`\\valid(${this.present(left.args[0])} + (0 .. ${this.predecessor(right)}))`, ATOM];
    if (operator === "eq" && left.type.kind === "bool") return [`${this.print(left, OR)} <==> ${this.print(right, OR)}`, IFF];
    const chain = operator === "and" && chainOf(left, right);
    if (chain) return [`${this.print(left)} ${chain.operator === "lt" ? "<" : "<="} ${this.print(chain.right, SUM)}`, AND];
    const level = LEVELS[operator] ?? COMPARISON;
    const [leftmost, rightmost] =
      level === IMPLIES
        ? [OR, IMPLIES]
        : level === COMPARISON
          ? [SUM, SUM]
          : [level, level === AND || level === OR ? level : level + 1];
    return [`${this.print(left, leftmost)} ${SYMBOLS[operator] ?? FOREIGN} ${this.print(right, rightmost)}`, level];
  }

  /** C has no such operators, but can say the same. */
  private euclidean({ operator, left, right }: Binary): Printed {
    const [a, b] = [this.print(left, PRODUCT), this.print(right, UNARY)];
    const divisor = right.kind === "integer" && right.value > 0n ? right.value : undefined;
    if (divisor && (divisor & (divisor - 1n)) === 0n)
      return [operator === "div" ? `(${a} >> ${divisor.toString(2).length - 1})` : `(${a} & ${divisor - 1n})`, ATOM];
    const rest = `(${a} % ${b} + ${divisor ?? `\\abs(${b})`}) % ${b}`;
    return [operator === "mod" ? rest : `(${a} - ${rest}) / ${b}`, PRODUCT];
  }

  /** An array by its present name, for what does not change over time. */
  private present(array: Expr): string {
    return this.print(
      rewrite(array, (each) =>
        each.kind === "variable" && each.type.kind === "seq"
          ? { ...each, name: readNameAt(each.name)?.name ?? each.name }
          : undefined,
      ),
      ATOM,
    );
  }

  private collection(expr: CollectionOperation): Printed {
    const { operator, args } = expr;
    if (operator === "literal") return [`{${args.map((each) => this.print(each)).join(", ")}}`, ATOM];
    if (operator === "update") return [`{${this.print(args[0])} \\with [${this.print(args[1])}] = ${this.print(args[2])}}`, ATOM];
    if (operator !== "index" && operator !== "size") return [FOREIGN, ATOM];
    const indices: Expr[] = [];
    let base = operator === "size" ? args[0] : expr;
    for (; base.kind === "collection" && base.operator === "index"; base = base.args[0]) indices.unshift(base.args[1]);
    const earlier = base.kind === "variable" ? readNameAt(base.name) : undefined;
    const subscripts = indices.map((index) => `[${earlier ? this.indexAt(index, base) : this.print(index)}]`).join("");
    const cell = (earlier?.name ?? this.print(base, ATOM)) + subscripts;
    const text = operator === "size" ? `\\length(${cell})` : cell;
    return [earlier ? this.at(text, earlier.label) : text, ATOM];
  }

  /** `\old(a[i])` reads `i` at the start too. An index that the user wrote there has a span inside that of the array. */
  private indexAt(index: Expr, { span }: Expr): string {
    const isInside = span.file === index.span.file && span.start < index.span.start && index.span.end < span.end;
    const text = this.print(index);
    return isInside || [...freeNames(index)].every((name) => this.bound.has(name)) ? text : `\\at(${text}, Here)`;
  }
}

/** The last link of `a <= b && b < c`. */
function chainOf(left: Expr, right: Expr): Binary | undefined {
  const last = left.kind === "binary" && left.operator === "and" ? left.right : left;
  const ascends = (expr: Expr): expr is Binary => expr.kind === "binary" && (expr.operator === "lt" || expr.operator === "le");
  return ascends(last) &&
    ascends(right) &&
    last.right.kind === "variable" &&
    right.left.kind === "variable" &&
    last.right.name === right.left.name
    ? right
    : undefined;
}

const expression = (expr: Expr): string => new Writer(false).print(expr);

export function printInvariant(expr: Expr): string {
  return new Writer(true).print(expr);
}

function type(of: Type): string {
  return of.kind === "seq" ? `${type(of.element)}[]` : of.kind === "bool" ? "boolean" : "int";
}

function assignment(target: string, value: Expr): string {
  if (value.kind !== "collection" || value.operator !== "update") return `${target} = ${expression(value)}`;
  return assignment(`${target}[${expression(value.args[1])}]`, value.args[2]);
}

function statement(each: Statement): string {
  switch (each.kind) {
    case "declare":
      return `${type(each.variable.type)} ${displayName(each.variable.name)}`;
    case "assign":
      return assignment(displayName(each.target.name), each.value);
    case "call":
      return `${each.method}(${each.args.map(expression).join(", ")})`;
    case "assert":
    case "assume":
      return `${each.kind} ${expression(each.assertion)}`;
    case "if":
    case "while":
      return `${each.kind} (${expression(each.condition)})`;
    case "label":
      return `${displayName(each.name)}:`;
    case "goto":
      return `goto ${displayName(each.label)}`;
    default:
      return FOREIGN;
  }
}

export const cPrinter: Printer = { expression, statement, type };
