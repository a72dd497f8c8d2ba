// How C and ACSL spell core. `printing/` undoes what the lowering has made of pointers and of earlier values.
import { integer } from "../../trees/build";
import type { Application, Binary, DomainApplication, Expr, Quantifier, Unary } from "../../core/expressions";
import { isState, POINTER } from "../../core/memory";
import { spelled, written } from "../../core/origin";
import type { Printer } from "../../core/printer";
import { allExpressions } from "../../core/traversal";
import type { Type } from "../../core/types";
import { atom, enclosed, Level, type Printed } from "../../frontend/printing/precedence";
import { FOREIGN, TablePrinter } from "../../frontend/printing/printer";
import { readSum } from "../../trees/sums";
import { Naming, originalOf, placementOf, type Setting } from "./printing/names";
import { Places } from "./printing/places";
import { type Folded, Sets } from "./printing/sets";
import { isNumber, isSame, linksOf, operandsOf, predecessor, sidesOf, simplified } from "./printing/terms";

const LIMITS = new Map([
  [2n ** 31n - 1n, "INT_MAX"],
  [-(2n ** 31n), "INT_MIN"],
  [2n ** 32n - 1n, "UINT_MAX"],
  [2n ** 63n - 1n, "LONG_MAX"],
  [-(2n ** 63n), "LONG_MIN"],
  [2n ** 64n - 1n, "ULONG_MAX"],
]);

/** Few readers know how tightly these bind, so their operands are enclosed. */
const BITS = new Map<string, string>(Object.entries({ bitAnd: "&", bitOr: "|", bitXor: "^", shiftLeft: "<<", shiftRight: ">>" }));

const open = (text: string): Printed => ({ text, level: Level.open });

/** Of one expression. */
class Writer {
  readonly naming: Naming;
  readonly printer: TablePrinter;
  readonly places: Places;
  private readonly sets: Sets;

  constructor(setting: Setting) {
    const naming = (this.naming = new Naming(setting));
    const text = (expr: Expr): string => printer.text(expr);
    const printer: TablePrinter = (this.printer = new TablePrinter({
      symbols: { quotient: "/", remainder: "%" },
      levels: { eq: Level.order, ne: Level.order },
      assignment: "=",
      prepare: simplified,
      type,
      expressions: {
        integer: ({ value }) => atomOf(LIMITS.get(value)),
        boolean: ({ value }) => atom(setting === "code" ? String(Number(value)) : `\\${value}`),
        result: () => atom("\\result"),
        variable: (expr) => (isState(expr) ? atom(FOREIGN) : naming.variable(expr)),
        unary: (expr) =>
          this.wrapped(expr) ??
          (expr.operator === "not" &&
          sidesOf(expr.operand, "eq") &&
          expr.operand.kind === "binary" &&
          expr.operand.left.type.kind !== "bool"
            ? printer.print({ ...expr.operand, operator: "ne" })
            : undefined),
        binary: (expr) => this.wrapped(expr) ?? this.flag(expr) ?? this.binary(expr),
        conditional(expr) {
          const [condition, then, otherwise] = [expr.condition, expr.then, expr.otherwise].map((each) =>
            printer.operand(each, Level.or),
          );
          return open(`${condition} ? ${then} : ${otherwise}`);
        },
        let: (expr) =>
          naming.binding([expr.variable], expr, ([name]) => open(`\\let ${name} = ${text(expr.value)}; ${text(expr.body)}`)),
        quantifier: (expr) => this.quantifier(expr),
        application: (expr) => this.application(expr),
        domainApplication: (expr) => (expr.memory ? this.memory(expr) : (this.sum(expr) ?? this.application(expr))),
      },
      collections: {
        literal: (args) => this.approximate(atom(`{${printer.list(args)}}`)),
        update: ([array, index, value]) => this.approximate(atom(`{${text(array)} \\with [${text(index)}] = ${text(value)}}`)),
        index: ([array, index]) => this.places.element(array, [index]),
        size: ([array]) => this.length(array),
      },
      statements: { label: (label) => `${spelled(label)}:` },
    }));
    this.places = new Places(printer, naming);
    this.sets = new Sets(this.places, naming);
  }

  /** ACSL binds no memory, and core does not know what a pointer leads to. */
  private quantifier(expr: Quantifier): Printed {
    const own = expr.variables.filter((each) => !isState(each));
    if (expr.variables.some((each) => each.type.kind === "domain" || each.type.kind === "seq")) this.naming.isApproximate = true;
    if (own.length === 0) return this.printer.print(expr.body);
    return this.naming.binding(own, expr, (names) => {
      const types = own.map((each) => (each.type.kind === "int" ? "integer" : type(each.type)));
      const variables = names.map((name, i) =>
        types[i] === "integer" && types[i - 1] === "integer" ? name : `${types[i]} ${name}`.replace("* ", "*"),
      );
      return open(`\\${expr.quantifier} ${variables.join(", ")}; ${this.printer.text(expr.body)}`);
    });
  }

  private approximate(printed: Printed): Printed {
    this.naming.isApproximate = true;
    return printed;
  }

  /** ACSL's arithmetic is exact, so what wraps needs a cast there. One cast does for a whole polynomial. */
  private wrapped(expr: Unary | Binary): Printed | undefined {
    const { machine } = expr;
    if (machine?.overflow !== "wraps" || (this.naming.setting === "code" && expr.operator !== "cast")) return undefined;
    const exact = (each: Expr, isTop = false): Expr => {
      if ((each.kind !== "binary" && each.kind !== "unary") || each.machine?.name !== machine.name) return each;
      if (each.kind === "unary") return { ...each, machine: undefined, operand: exact(each.operand) };
      if (!["add", "sub", "mul"].includes(each.operator)) return isTop ? { ...each, machine: undefined } : each;
      return { ...each, machine: undefined, left: exact(each.left), right: exact(each.right) };
    };
    return this.printer.prefix(`(${machine.name})`, exact(expr, true));
  }

  private binary(expr: Binary): Printed | undefined {
    const { printer } = this;
    const { operator, left, right } = expr;
    if (operator === "and" || operator === "or") return this.chain(expr, operator);
    if (operator === "div" || operator === "mod") return this.euclidean(expr);
    const symbol = BITS.get(operator);
    if (symbol)
      return { text: [left, right].map((each) => printer.operand(each, Level.unary)).join(` ${symbol} `), level: Level.not };
    if (operator === "ge" && left.kind === "collection" && left.operator === "size") return this.hasLength(left.args[0], right);
    if (
      operator === "le" &&
      right.kind === "collection" &&
      right.operator === "size" &&
      placementOf(right.args[0])?.view &&
      left.kind !== "collection"
    )
      return this.hasLength(right.args[0], left);
    if (operator === "eq" && left.type.kind === "bool")
      return { text: `${printer.operand(left, Level.or)} <==> ${printer.operand(right, Level.or)}`, level: Level.iff };
    const [p, q] = [left, right].map((each) => operandsOf(each, "offset")?.[0]);
    return operator === "sub" && p && q ? printer.infix(p, "-", q, Level.sum) : undefined;
  }

  /** To ask for that of a parameter would change how the function is lowered. */
  private length(array: Expr): Printed {
    const printed = this.places.element(timeless(array), [], (place) => atom(`\\length(${place.text})`));
    return allExpressions([array]).some((each) => placementOf(each)?.view) ? this.approximate(printed) : printed;
  }

  private hasLength(array: Expr, length: Expr): Printed {
    const name = placementOf(array)?.view?.isReadOnly ? "\\valid_read" : "\\valid";
    const set = (start: Printed) => (isNumber(length, 1n) ? start : this.places.range(start, integer(0), predecessor(length)));
    return this.places.element(timeless(array), [], (start) => atom(`${name}(${set(start).text})`));
  }

  /** `p` is an index into an array, with a flag beside it. */
  private flag({ operator, left, right }: Binary): Printed | undefined {
    const flag = placementOf(left)?.flag;
    if (!flag || right.kind !== "integer" || (operator !== "eq" && operator !== "ne")) return undefined;
    const holds = (right.value === 1n) === (operator === "eq");
    const test = {
      text: `${flag.pointer} ${holds ? "!=" : "=="} ${this.naming.setting === "code" ? "NULL" : "\\null"}`,
      level: Level.order,
    };
    return this.approximate(
      this.naming.asOf(left, () => (flag.tells === "set" ? test : atom(`${holds ? "" : "!"}\\freeable(${flag.pointer})`))),
    );
  }

  private chain(expr: Binary, operator: "and" | "or"): Printed {
    const links = linksOf(expr, operator);
    const parts: Printed[] = [];
    for (let at = 0; at < links.length;) {
      const rest = links.slice(at, at + 8);
      const folded =
        operator === "or"
          ? this.sets.disjunction(rest)
          : (this.sets.conjunction(rest) ?? this.pointerOrder(rest) ?? this.ascent(rest));
      parts.push(folded?.printed ?? this.printer.print(links[at]));
      at += folded?.count ?? 1;
    }
    if (parts.length === 1) return parts[0];
    // gcc asks for these parentheses, and so do readers.
    const text = parts
      .map((each) => enclosed(each, Level.and + Number(operator === "or")))
      .join(operator === "or" ? " || " : " && ");
    return { text, level: Level[operator] };
  }

  /** `a <= b && b < c` is `a <= b < c`. */
  private ascent(links: readonly Expr[]): Folded | undefined {
    const steps: Binary[] = [];
    for (const link of this.naming.setting === "code" ? [] : links) {
      if (link.kind !== "binary" || (link.operator !== "lt" && link.operator !== "le")) break;
      if (steps.length > 0 && (link.left.kind === "integer" || !isSame(steps.at(-1)?.right, link.left))) break;
      steps.push(link);
    }
    if (steps.length < 2) return undefined;
    const term = (each: Expr) => this.printer.operand(each, Level.sum);
    const text =
      term(steps[0].left) + steps.map(({ operator, right }) => ` ${operator === "lt" ? "<" : "<="} ${term(right)}`).join("");
    return { printed: { text, level: Level.order }, count: steps.length };
  }

  /** Two pointers are in one block, and their offsets are in this order. */
  private pointerOrder(links: readonly Expr[]): Folded | undefined {
    const [blocks, order] = [sidesOf(links[0], "eq"), links.at(1)];
    if (!blocks || order?.kind !== "binary") return undefined;
    const symbol = new Map(Object.entries({ lt: "<", le: "<=", gt: ">", ge: ">=" })).get(order.operator);
    if (!symbol || !blocks.some((each) => operandsOf(each, "block"))) return undefined;
    const text = [order.left, order.right]
      .map((offset, i) => enclosed(this.places.pointer(blocks[i], offset), Level.sum))
      .join(` ${symbol} `);
    return text.includes(FOREIGN) ? undefined : { printed: { text, level: Level.order }, count: 2 };
  }

  /** C has no such operators, but can say the same. */
  private euclidean({ operator, left, right }: Binary): Printed {
    const [a, b] = [left, right].map((each) => this.printer.operand(each, Level.unary));
    const divisor = right.kind === "integer" && right.value > 0n ? right.value : undefined;
    if (divisor && (divisor & (divisor - 1n)) === 0n)
      return {
        text: operator === "div" ? `${a} >> ${divisor.toString(2).length - 1}` : `${a} & ${divisor - 1n}`,
        level: Level.not,
      };
    const rest = `(${a} % ${b} + ${divisor ?? `\\abs(${b})`}) % ${b}`;
    return { text: operator === "mod" ? rest : `(${a} - ${rest}) / ${b}`, level: Level.product };
  }

  private sum(expr: DomainApplication): Printed | undefined {
    const sum = readSum(expr);
    if (!sum) return undefined;
    const ends = this.printer.list([sum.from, predecessor(sum.to)]);
    const write = ([name]: readonly string[]) => atom(`\\sum(${ends}, \\lambda integer ${name}; ${this.printer.text(sum.term)})`);
    return this.naming.binding([sum.variable], expr, write);
  }

  /** A logic function is given the state that it reads, for each of its labels. */
  private application(expr: Application | DomainApplication): Printed {
    const moments = expr.origin?.moments ?? [];
    const states = [...new Set(moments)].map((label) => expr.args.filter((_, i) => moments.at(i) === label));
    const labels = this.naming.labels(states);
    const name = spelled(expr);
    return this.printer.call(labels ? `${name}{${labels}}` : name, ...expr.args.slice(moments.length));
  }

  private memory(expr: DomainApplication): Printed {
    const { places, printer } = this;
    const [first, second, third] = expr.args;
    switch (expr.memory) {
      case "load":
        return places.load(first, second, third);
      case "pointer":
        return places.pointer(first, second);
      case "shift":
        return places.shifted(printer.print(first), second);
      case "nowhere":
      case "object":
      case "member":
      case "block":
      case "root":
        return places.block(expr);
      case "offset":
        return this.approximate({
          text: `${printer.operand(first, Level.sum)} - \\base_addr(${printer.text(first)})`,
          level: Level.sum,
        });
      case "size":
        return this.approximate(atom(`\\length(${places.block(first).text})`));
      case "compare":
        return this.approximate(printer.infix(second, "==", third, Level.order));
      case "alive":
        return this.approximate(this.naming.asOf(first, () => atom(`\\allocated(${places.inside(second).text})`)));
      case "isConstant":
        return this.approximate(atom(`\\read_only(${places.inside(first).text})`));
      default:
        return atom(FOREIGN);
    }
  }
}

/** The length of an array never changes. */
const timeless = (array: Expr): Expr =>
  array.kind === "variable"
    ? { ...array, origin: { ...(placementOf(array) ?? written(originalOf(array).name)), isFixed: true } }
    : array;

const atomOf = (text: string | undefined): Printed | undefined => (text === undefined ? undefined : atom(text));

function type(of: Type): string {
  if (of.kind === "domain") return of.name === POINTER ? "void *" : of.name;
  return of.kind === "seq" ? `${type(of.element)}[]` : of.kind === "bool" ? "boolean" : "int";
}

/** For a clause that is to stand there. Undefined if ACSL cannot say it. */
export function printClause(expr: Expr, setting: Setting): string | undefined {
  const { printer, naming } = new Writer(setting);
  const text = printer.expression(expr);
  return naming.isApproximate || text.includes(FOREIGN) ? undefined : text;
}

/** The place that changes, if the value is an update of the target. */
function assignment(target: Expr, value: Expr): string {
  const { printer, places } = new Writer("code");
  const indices: Expr[] = [];
  for (let rest = value; ;) {
    const store = operandsOf(rest, "store");
    if (store) return `${places.cell(store[1], store[2]).text} = ${printer.text(store[3])}`;
    if (rest.kind === "asserting" || rest.kind === "let") rest = rest.body;
    else if (rest.kind !== "collection" || rest.operator !== "update")
      return `${places.element(target, indices).text} = ${printer.text(rest)}`;
    else {
      indices.push(rest.args[1]);
      rest = rest.args[2];
    }
  }
}

export const cPrinter: Printer = {
  expression: (expr) => new Writer("message").printer.expression(expr),
  statement(statement) {
    if (statement.kind === "assign") return assignment(statement.target, statement.value);
    return new Writer(statement.kind === "if" || statement.kind === "while" ? "code" : "message").printer.statement(statement);
  },
  type,
  precondition: (expr) => printClause(expr, "precondition"),
  canWrite: (expr) => printClause(expr, "annotation") !== undefined,
};
