// Writes core trees as qfis. They come from the checker, or from the engine's account of a state.
import {
  type Binary,
  type BinaryOperator,
  type CollectionOperation,
  displayName,
  type Expr,
  type Quantifier,
} from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Statement } from "../../core/program";
import { replaceVariables, rewrite } from "../../core/rewriting";
import { allExpressions, subexpressions } from "../../core/traversal";
import { atEntry, binary, FROM_ZERO, length, plus, splitConstant, use } from "./encoding";
import { typeName } from "./tokens";

const [FREE, IFF, IMPLIES, OR, AND, NOT, COMPARISON, SUM, PRODUCT, PREFIX, ATOM] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

const INFIX: Readonly<Record<BinaryOperator, readonly [symbol: string, level: number]>> = {
  implies: ["implies", IMPLIES],
  or: ["or", OR],
  and: ["and", AND],
  eq: ["=", COMPARISON],
  ne: ["/=", COMPARISON],
  lt: ["<", COMPARISON],
  le: ["<=", COMPARISON],
  gt: [">", COMPARISON],
  ge: [">=", COMPARISON],
  add: ["+", SUM],
  sub: ["-", SUM],
  mul: ["*", PRODUCT],
  div: ["//", PRODUCT],
  fraction: ["//", PRODUCT],
  quotient: ["quot", PRODUCT],
  remainder: ["rem", PRODUCT],
  mod: ["\\\\", PRODUCT],
};

/** For the parts of core that no qfis program is lowered to. */
const FOREIGN = "…";

type Printed = readonly [text: string, level: number];

function print(expr: Expr, least = FREE): string {
  const [text, level] = written(expr);
  return level < least ? `(${text})` : text;
}

function list(exprs: readonly Expr[]): string {
  return exprs.map((each) => print(each)).join(", ");
}

function written(expr: Expr): Printed {
  switch (expr.kind) {
    case "integer":
      return [String(expr.value), expr.value < 0n ? PREFIX : ATOM];
    case "boolean":
      return [String(expr.value), ATOM];
    case "variable":
      return [displayName(expr.name), expr.name.startsWith(atEntry("")) ? PREFIX : ATOM];
    case "unary":
      return expr.operator === "not" ? [`not ${print(expr.operand, PREFIX)}`, NOT] : [`-${print(expr.operand, ATOM)}`, PREFIX];
    case "binary":
      return infix(expr);
    case "collection":
      return sequence(expr);
    case "conditional":
      return [`if ${print(expr.condition)} then ${print(expr.then)} else ${print(expr.otherwise)} end`, ATOM];
    case "quantifier":
      return quantifier(expr);
    case "application":
    case "domainApplication":
      return [`${displayName(expr.name)}(${list(expr.args)})`, ATOM];
    case "let": // Its variable is named by the text of its value.
    case "asserting":
      return written(expr.body);
    case "old":
      return [`(${print(expr.body)} at ${expr.label ?? "start"})`, ATOM];
    case "null":
    case "amount":
    case "result":
    case "field":
    case "predicate":
    case "wand":
    case "acc":
    case "unfolding":
    case "applying":
    case "perm":
    case "forperm":
    case "inhaleExhale":
      return [FOREIGN, ATOM];
  }
}

function infix({ operator, left, right }: Binary): Printed {
  if (operator === "eq" && left.type.kind === "bool") return [`${print(left, IMPLIES)} iff ${print(right, IMPLIES)}`, IFF];
  const [symbol, level] = INFIX[operator];
  const onLeft = level === IMPLIES || level === COMPARISON ? level + 1 : level;
  const onRight = level <= AND ? level : level + 1;
  return [`${print(left, onLeft)} ${symbol} ${print(right, onRight)}`, level];
}

function sequence({ operator, args }: CollectionOperation): Printed {
  const [first, second, third] = args;
  switch (operator) {
    case "literal":
      return [`[${list(args)}]`, ATOM];
    case "size":
      return [`|${print(first)}|`, ATOM];
    case "index":
      return [`${print(first, ATOM)}[${print(plus(second, 1n))}]`, ATOM];
    case "update":
      return [`${print(first, ATOM)}[${print(plus(second, 1n))} := ${print(third)}]`, ATOM];
    case "append":
      return [`${print(first, SUM)} ++ ${print(second, PRODUCT)}`, SUM];
    case "take":
      return [`${print(first, ATOM)}<<1:${bound(first, second)}>>`, ATOM];
    case "drop": {
      const [whole, to] = first.kind === "collection" && first.operator === "take" ? first.args : [first];
      const last = whole === first ? "0" : bound(whole, to);
      return [`${print(whole, ATOM)}<<${bound(whole, plus(second, 1n))}:${last}>>`, ATOM];
    }
    case "range":
    case "contains":
    case "union":
    case "intersection":
    case "difference":
    case "subset":
    case "keys":
    case "values":
      return [FOREIGN, ATOM];
  }
}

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
      const sums = [binary("add", size, direct, place.span), binary("add", direct, size, place.span)];
      if (sums.some((sum) => same(sum, fromEnd))) return print(direct);
    }
  }
  const { rest, constant } = splitConstant(place);
  return rest && constant <= 0n && same(rest, size) ? String(constant) : print(place);
}

/**
 * Where the engine tells of a quantifier, its variables have new names and no places of their own. Those that count from 0 are
 * then known only by their use as indices.
 */
function quantifier({ quantifier, variables, body, span }: Quantifier): Printed {
  const indices = allExpressions([body]).flatMap((each) =>
    each.kind === "collection" && each.operator === "index" && each.args[1].kind === "variable" ? each.args[1].name : [],
  );
  const shifted = variables.filter(
    (each) => each.span.start === span.start && !each.name.endsWith(FROM_ZERO) && indices.includes(each.name),
  );
  const renamed = new Map(shifted.map((each) => [each.name, use({ ...each, name: each.name + FROM_ZERO }, each.span)]));
  const names = variables.map(({ name }) => displayName(name)).join(", ");
  const text = print(shifted.length > 0 ? fromOne(replaceVariables(body, renamed)) : body);
  return [`${quantifier === "forall" ? "forall" : "exist"} ${names} :: ${text}`, FREE];
}

function isFromZero(expr: Expr | undefined): boolean {
  return expr?.kind === "variable" && expr.name.endsWith(FROM_ZERO);
}

/** Puts `i - 1` for each `i#1`, and tidies the sums and comparisons that this leaves. */
function fromOne(root: Expr): Expr {
  return rewrite(root, (expr) => {
    if (expr.kind === "variable" && isFromZero(expr)) return plus({ ...expr, name: displayName(expr.name) }, -1n);
    if (expr.kind !== "binary") return undefined;
    const [left, right] = [fromOne(expr.left), fromOne(expr.right)];
    const [, level] = INFIX[expr.operator];
    const shifts = [expr.left, expr.right].some((each) => isFromZero(splitConstant(each).rest));
    if (!shifts || (level !== SUM && level !== COMPARISON)) return { ...expr, left, right };
    if (level === SUM) return plus({ ...expr, left, right }, 0n);
    if (![expr.left, expr.right].some(isFromZero)) return { ...expr, left, right };
    if (expr.operator === "lt" && !isFromZero(expr.right)) return { ...expr, operator: "le", left: plus(left, 1n), right };
    return { ...expr, left: plus(left, 1n), right: plus(right, 1n) };
  });
}

function expression(expr: Expr): string {
  return print(fromOne(expr));
}

/** The checker gives each statement its own text as a title. This is for those that have none. */
function statement(of: Statement): string {
  if (of.title !== undefined) return of.title;
  if (of.kind === "assign") return `${expression(of.target)} := ${expression(of.value)}`;
  return "assertion" in of ? `${of.kind} ${expression(of.assertion)}` : FOREIGN;
}

export const qfisPrinter: Printer = { expression, statement, type: typeName };
