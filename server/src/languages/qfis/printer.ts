// How qfis spells core. The trees come from the checker, or from the engine's account of a state.
import { add, at, use } from "../../trees/build";
import type { BinaryOperator, Expr, Quantifier } from "../../core/expressions";
import { spelled } from "../../core/origin";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { allExpressions, subexpressions } from "../../core/traversal";
import { atom, Level, type Printed } from "../../frontend/printing/precedence";
import { TablePrinter } from "../../frontend/printing/printer";
import { atEntry, fromZero, isFromZero, length, plus, splitConstant } from "./encoding";
import { typeName } from "./tokens";

const COMPARISONS: readonly BinaryOperator[] = ["eq", "ne", "lt", "le", "gt", "ge"];

const text = (expr: Expr): string => printer.text(expr);

const printer: TablePrinter = new TablePrinter({
  symbols: { implies: "implies", or: "or", and: "and", eq: "=", ne: "/=", div: "//", fraction: "//", mod: "\\\\" },
  levels: { eq: Level.order, ne: Level.order },
  associativity: { [Level.iff]: "none" },
  assignment: ":=",
  type: typeName,
  prepare: fromOne,
  expressions: {
    variable: (expr) => (expr.name.startsWith(atEntry("")) ? { text: spelled(expr), level: Level.unary } : undefined),
    unary: ({ operator, operand }) =>
      operator === "not" ? { ...printer.prefix("not ", operand, Level.unary), level: Level.not } : undefined,
    binary: ({ operator, left, right }) =>
      operator === "eq" && left.type.kind === "bool" ? printer.infix(left, "iff", right, Level.iff) : undefined,
    conditional: ({ condition, then, otherwise }) => atom(`if ${text(condition)} then ${text(then)} else ${text(otherwise)} end`),
    quantifier,
    old: ({ body, label }) => atom(`(${text(body)} at ${label ?? "start"})`),
  },
  collections: {
    index: ([whole, index]) => printer.subscript(whole, text(plus(index, 1n))),
    update: ([whole, index, value]) => printer.subscript(whole, `${text(plus(index, 1n))} := ${text(value)}`),
    take: ([whole, count]) => atom(`${printer.operand(whole)}<<1:${bound(whole, count)}>>`),
    drop([front, count]) {
      const [whole, to] = front.kind === "collection" && front.operator === "take" ? front.args : [front];
      return atom(`${printer.operand(whole)}<<${bound(whole, plus(count, 1n))}:${whole === front ? "0" : bound(whole, to)}>>`);
    },
  },
  statements: {},
});

export { printer as qfisPrinter };

/** Equal for equal trees. Printing would do too, but would take exponential time on ranges of ranges. */
function shape(root: Expr): string {
  const head = (expr: Expr) =>
    "operator" in expr
      ? expr.operator
      : "name" in expr
        ? expr.name
        : expr.kind === "integer" || expr.kind === "boolean"
          ? String(expr.value)
          : expr.kind === "old"
            ? expr.label
            : "";
  return allExpressions([root])
    .map((each) => `${each.kind} ${head(each) ?? ""} ${subexpressions(each).length}`)
    .join();
}

/** The bound of a range that means this place in the sequence. */
function bound(whole: Expr, place: Expr): string {
  const size = length(whole);
  const same = (a: Expr, b: Expr) => shape(plus(a, 0n)) === shape(plus(b, 0n));
  if (place.kind === "conditional") {
    for (const [direct, fromEnd] of [
      [place.then, place.otherwise],
      [place.otherwise, place.then],
    ]) {
      const sums = [add(size, direct), add(direct, size)];
      if (sums.some((sum) => same(sum, fromEnd))) return text(direct);
    }
  }
  const { rest, constant } = splitConstant(place);
  return rest && constant <= 0n && same(rest, size) ? String(constant) : text(place);
}

/**
 * Where the engine tells of a quantifier, its variables have new names and no places of their own. Those that count from 0 are
 * then known only by their use as indices.
 */
function quantifier({ quantifier, variables, body, span }: Quantifier): Printed {
  const indices = allExpressions([body]).flatMap((each) =>
    each.kind === "collection" && each.operator === "index" && each.args[1].kind === "variable" ? each.args[1].name : [],
  );
  const shifted = variables.filter((each) => each.span.start === span.start && !isFromZero(each) && indices.includes(each.name));
  const renamed = new Map(shifted.map((each) => [each.name, at(each.span, use(fromZero(each)))]));
  const names = variables.map(spelled).join(", ");
  const inside = text(shifted.length > 0 ? fromOne(replaceVariables(body, renamed)) : body);
  return { text: `${quantifier === "forall" ? "forall" : "exist"} ${names} :: ${inside}`, level: Level.open };
}

function isShifted(expr: Expr | undefined): boolean {
  return expr?.kind === "variable" && isFromZero(expr);
}

/** Puts `i - 1` for each `i` that counts from 0, and tidies the sums and comparisons that this leaves. */
function fromOne(root: Expr): Expr {
  return rewrite(root, (expr) => {
    if (expr.kind === "variable" && isFromZero(expr)) return plus({ ...expr, name: spelled(expr) }, -1n);
    if (expr.kind !== "binary") return undefined;
    const [left, right] = [fromOne(expr.left), fromOne(expr.right)];
    const isSum = expr.operator === "add" || expr.operator === "sub";
    const shifts = [expr.left, expr.right].some((each) => isShifted(splitConstant(each).rest));
    if (!shifts || (!isSum && !COMPARISONS.includes(expr.operator))) return { ...expr, left, right };
    if (isSum) return plus({ ...expr, left, right }, 0n);
    if (![expr.left, expr.right].some(isShifted)) return { ...expr, left, right };
    if (expr.operator === "lt" && !isShifted(expr.right)) return { ...expr, operator: "le", left: plus(left, 1n), right };
    return { ...expr, left: plus(left, 1n), right: plus(right, 1n) };
  });
}
