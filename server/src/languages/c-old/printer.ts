// How C and ACSL spell core.
import type { Binary, BinaryOperator, Expr, Variable } from "../../core/expressions";
import { spelled } from "../../core/origin";
import { rewrite } from "../../core/rewriting";
import { freeNames } from "../../core/shapes";
import { readSum } from "../../trees/sums";
import { allExpressions } from "../../core/traversal";
import type { Type } from "../../core/types";
import { atom, Level, type Printed } from "../../frontend/printing/precedence";
import { FOREIGN, TablePrinter } from "../../frontend/printing/printer";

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

/** The name of the variable that keeps an earlier value of another. */
export function nameAt(name: string, label: string): string {
  return label === "Pre" ? `\\old(${name})` : `\\at(${name}, ${label})`;
}

/** Undoes `nameAt`. */
export function readNameAt(
  variable: Pick<Variable, "name" | "origin">,
): { readonly name: string; readonly label: string } | undefined {
  const [, old, other, label] = /^(?:\\old\((.*)\)|\\at\((.*), (\w+)\))$/.exec(spelled(variable)) ?? [];
  return old ? { name: old, label: "Pre" } : other ? { name: other, label } : undefined;
}

const open = (text: string): Printed => ({ text, level: Level.open });

/** With `inBody`, the text is for a place where ACSL has no `\old`. */
function printerFor(inBody: boolean): TablePrinter {
  /** The spelling of each bound variable. */
  let bound = new Map<string, string>();
  const text = (expr: Expr): string => printer.text(expr);
  const at = (inside: string, label: string): string => (inBody ? `\\at(${inside}, ${label})` : nameAt(inside, label));

  const printer: TablePrinter = new TablePrinter({
    symbols: SYMBOLS,
    levels: { eq: Level.order, ne: Level.order },
    assignment: "=",
    type,
    expressions: {
      boolean: ({ value }) => atom(`\\${value}`),
      variable(expr) {
        const earlier = readNameAt(expr);
        const name = earlier ? at(earlier.name, earlier.label) : (bound.get(expr.name) ?? spelled(expr));
        return /^[^ ]*$|^[\w\\]+\(.*\)$/.test(name) ? atom(name) : open(name);
      },
      binary: (expr) => binary(printer, expr),
      conditional(expr) {
        const [condition, then, otherwise] = [expr.condition, expr.then, expr.otherwise].map((each) =>
          printer.operand(each, Level.or),
        );
        return open(`${condition} ? ${then} : ${otherwise}`);
      },
      let: (expr) => binding([expr.variable], expr, (name) => open(`\\let ${name} = ${text(expr.value)}; ${text(expr.body)}`)),
      quantifier: (expr) =>
        binding(expr.variables, expr, (names) => open(`\\${expr.quantifier} integer ${names}; ${text(expr.body)}`)),
      domainApplication(expr) {
        const sum = readSum(expr);
        if (!sum) return atom(FOREIGN);
        const ends = `${text(sum.from)}, ${predecessor(printer, sum.to)}`;
        return binding([sum.variable], expr, (name) => atom(`\\sum(${ends}, \\lambda integer ${name}; ${text(sum.term)})`));
      },
    },
    collections: {
      literal: (args) => atom(`{${printer.list(args)}}`),
      update: ([array, index, value]) => atom(`{${text(array)} \\with [${text(index)}] = ${text(value)}}`),
      index: ([array, index]) => cell(array, [index], (each) => each),
      size: ([array]) => cell(array, [], (each) => `\\length(${each})`),
    },
    statements: {
      assign: ({ target, value }) => assignment(spelled(target), value),
      label: ({ name }) => `${name}:`,
    },
  });
  return printer;

  /** A bound name is spelled unlike any that is free where it is bound. */
  function binding(variables: readonly Variable[], scope: Expr, write: (names: string) => Printed): Printed {
    const outer = bound;
    const taken = new Set(
      allExpressions([scope]).flatMap((each) =>
        each.kind === "variable" && freeNames(scope).has(each.name)
          ? (outer.get(each.name) ?? readNameAt(each)?.name ?? spelled(each))
          : [],
      ),
    );
    bound = new Map(outer);
    const names = variables.map((variable) => {
      const base = spelled(variable).replace(/\W/g, "") || "k";
      let name = base;
      for (let count = 1; taken.has(name); count++) name = `${base}${count}`;
      taken.add(name);
      bound.set(variable.name, name);
      return name;
    });
    try {
      return write(names.join(", "));
    } finally {
      bound = outer;
    }
  }

  /** Of an earlier array, the `\at` goes around all the subscripts. */
  function cell(array: Expr, indices: readonly Expr[], wrap: (cell: string) => string): Printed {
    if (array.kind === "collection" && array.operator === "index") return cell(array.args[0], [array.args[1], ...indices], wrap);
    const earlier = array.kind === "variable" ? readNameAt(array) : undefined;
    const subscripts = indices.map((index) => `[${earlier ? indexAt(index, array) : text(index)}]`).join("");
    const whole = wrap((earlier?.name ?? printer.operand(array)) + subscripts);
    return atom(earlier ? at(whole, earlier.label) : whole);
  }

  /** `\old(a[i])` reads `i` at the start too. An index that the user wrote there has a span inside that of the array. */
  function indexAt(index: Expr, { span }: Expr): string {
    const isInside = span.file === index.span.file && span.start < index.span.start && index.span.end < span.end;
    return isInside || [...freeNames(index)].every((name) => bound.has(name)) ? text(index) : `\\at(${text(index)}, Here)`;
  }
}

export const cPrinter = printerFor(false);
export const printInvariant = printerFor(true).expression;

function binary(printer: TablePrinter, expr: Binary): Printed | undefined {
  const { operator, left, right } = expr;
  if (operator === "div" || operator === "mod") return euclidean(printer, expr);
  if (operator === "ge" && left.kind === "collection" && left.operator === "size")
    return atom(`\\valid(${printer.operand(present(left.args[0]))} + (0 .. ${predecessor(printer, right)}))`);
  if (operator === "eq" && left.type.kind === "bool")
    return { text: `${printer.operand(left, Level.or)} <==> ${printer.operand(right, Level.or)}`, level: Level.iff };
  const link = operator === "and" ? chainOf(left, right) : undefined;
  const symbol = link?.operator === "lt" ? "<" : "<=";
  return link && { text: `${printer.text(left)} ${symbol} ${printer.operand(link.right, Level.sum)}`, level: Level.and };
}

function predecessor(printer: TablePrinter, expr: Expr): string {
  if (expr.kind === "integer") return String(expr.value - 1n);
  if (expr.kind === "binary" && expr.operator === "add" && expr.right.kind === "integer" && expr.right.value === 1n)
    return printer.text(expr.left);
  return `${printer.operand(expr, Level.sum)} - 1`;
}

/** C has no such operators, but can say the same. */
function euclidean(printer: TablePrinter, { operator, left, right }: Binary): Printed {
  const [a, b] = [printer.operand(left, Level.product), printer.operand(right, Level.unary)];
  const divisor = right.kind === "integer" && right.value > 0n ? right.value : undefined;
  if (divisor && (divisor & (divisor - 1n)) === 0n)
    return atom(operator === "div" ? `(${a} >> ${divisor.toString(2).length - 1})` : `(${a} & ${divisor - 1n})`);
  const rest = `(${a} % ${b} + ${divisor ?? `\\abs(${b})`}) % ${b}`;
  return { text: operator === "mod" ? rest : `(${a} - ${rest}) / ${b}`, level: Level.product };
}

/** An array by its present name, for what does not change over time. */
function present(array: Expr): Expr {
  return rewrite(array, (each) =>
    each.kind === "variable" && each.type.kind === "seq"
      ? { ...each, name: readNameAt(each)?.name ?? spelled(each), origin: undefined }
      : undefined,
  );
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

function type(of: Type): string {
  return of.kind === "seq" ? `${type(of.element)}[]` : of.kind === "bool" ? "boolean" : "int";
}

function assignment(target: string, value: Expr): string {
  if (value.kind !== "collection" || value.operator !== "update") return `${target} = ${cPrinter.expression(value)}`;
  return assignment(`${target}[${cPrinter.expression(value.args[1])}]`, value.args[2]);
}
