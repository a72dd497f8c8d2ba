// Writes core trees as PVL. It undoes what lowering made up, which it knows by the `$` that starts each such name.
import { type BinaryOperator, type CollectionOperation, displayName, type Expr, type Quantifier } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Statement } from "../../core/program";
import { isPure } from "../../core/traversal";
import type { Type } from "../../core/types";

const Level = {
  open: 0,
  conditional: 1,
  implies: 2,
  or: 3,
  and: 4,
  equality: 5,
  comparison: 6,
  member: 7,
  sum: 8,
  product: 9,
  unary: 10,
  atom: 11,
} as const;

type Shown = readonly [text: string, level: number];

const OPERATORS: Readonly<Record<BinaryOperator, Shown>> = {
  implies: ["==>", Level.implies],
  or: ["||", Level.or],
  and: ["&&", Level.and],
  eq: ["==", Level.equality],
  ne: ["!=", Level.equality],
  lt: ["<", Level.comparison],
  le: ["<=", Level.comparison],
  gt: [">", Level.comparison],
  ge: [">=", Level.comparison],
  add: ["+", Level.sum],
  sub: ["-", Level.sum],
  mul: ["*", Level.product],
  div: ["/", Level.product],
  mod: ["%", Level.product],
  quotient: ["quot", Level.product],
  remainder: ["rem", Level.product],
  fraction: ["\\", Level.product],
};

/** The variable that holds what AutoValue stands for. */
export const LOAN = "the borrowed amount";

export const pvlPrinter: Printer = { expression: (expr) => text(expr), statement, type: typeText };

function typeText(type: Type): string {
  if ("spelling" in type && typeof type.spelling === "string") return type.spelling;
  switch (type.kind) {
    case "int":
      return "int";
    case "bool":
      return "boolean";
    case "perm":
      return "rational";
    case "ref":
      return "object";
    case "instance":
      return "resource";
    case "seq":
    case "set":
    case "multiset":
      return `${type.kind === "multiset" ? "bag" : type.kind}<${typeText(type.element)}>`;
    case "map":
      return `map<${typeText(type.key)}, ${typeText(type.value)}>`;
    case "domain":
    case "parameter":
      return type.name.replace(/^\$type /, "");
  }
}

function text(expr: Expr, atLeast: number = Level.open): string {
  const [shown, level] = show(expr);
  return level < atLeast ? `(${shown})` : shown;
}

const atom = (shown: string): Shown => [shown, Level.atom];
const list = (exprs: readonly Expr[]): string => exprs.map((each) => text(each)).join(", ");
const bare = (expr: Expr): Expr => (expr.kind === "asserting" ? bare(expr.body) : expr);

function infix(left: Expr, [operator, level]: Shown, right: Expr): Shown {
  const [leftLevel, rightLevel] = level === Level.implies ? [level + 1, level] : [level, level + 1];
  return [`${text(left, leftLevel)} ${operator} ${text(right, rightLevel)}`, level];
}

function show(expr: Expr): Shown {
  switch (expr.kind) {
    case "integer":
      return [String(expr.value), expr.value < 0n ? Level.unary : Level.atom];
    case "boolean":
      return atom(String(expr.value));
    case "null":
      return atom("null");
    case "amount":
      return atom(expr.amount === "wildcard" ? "read" : expr.amount);
    case "variable":
      return atom(displayName(expr.name));
    case "result":
      return atom("\\result");
    case "unary":
      return [`${expr.operator === "not" ? "!" : "-"}${text(expr.operand, Level.atom)}`, Level.unary];
    case "binary": {
      const { operator, left, right } = expr;
      if (operator === "fraction" && right.kind === "integer" && right.value === 1n) return show(left);
      if (operator === "fraction" && left.kind === "integer" && right.kind === "integer")
        return [`${text(left)}\\${text(right)}`, Level.product];
      if (operator === "and" && left.reason?.code === "receiver.null") return show(right);
      return infix(left, operator === "and" && !isPure(expr) ? ["**", Level.and] : OPERATORS[operator], right);
    }
    case "collection":
      return collection(expr);
    case "conditional":
      return [
        `${text(expr.condition, Level.implies)} ? ${text(expr.then)} : ${text(expr.otherwise, Level.conditional)}`,
        Level.conditional,
      ];
    case "let":
      return atom(
        `(\\let ${typeText(expr.variable.type)} ${displayName(expr.variable.name)} = ${text(expr.value)}; ${text(expr.body)})`,
      );
    case "quantifier":
      return atom(quantifier(expr));
    case "application":
    case "domainApplication":
      return atom(applied(expr.name, expr.args));
    case "predicate":
      return atom(applied(expr.predicate, expr.args));
    case "field": {
      const receiver = bare(expr.receiver);
      if (!expr.field.startsWith("$"))
        return atom(`${text(receiver, Level.atom)}.${expr.field.slice(expr.field.lastIndexOf(".") + 1)}`);
      return atom(
        receiver.kind === "domainApplication" && receiver.name === "$cell"
          ? text(receiver).slice(1)
          : `the element ${text(receiver)}`,
      );
    }
    case "wand":
      return infix(expr.left, ["-*", Level.implies], expr.right);
    case "acc": {
      const { location, amount } = expr;
      if (location.kind === "predicate") return amount ? [`[${text(amount)}]${text(location)}`, Level.unary] : show(location);
      return atom(
        amount && isLoan(amount) ? `AutoValue(${text(location)})` : `Perm(${text(location)}, ${amount ? text(amount) : "write"})`,
      );
    }
    case "old":
      return atom(`\\old${expr.label === undefined ? "" : `[${displayName(expr.label)}]`}(${text(expr.body)})`);
    case "unfolding":
      return [`\\unfolding ${text(expr.access)} \\in ${text(expr.body)}`, Level.open];
    case "applying":
    case "asserting":
    case "forperm":
      return show(expr.body);
    case "perm":
      return atom(`perm(${text(expr.resource)})`);
    case "inhaleExhale":
      return atom(`\\polarity_dependent(${list([expr.inhaled, expr.exhaled])})`);
  }
}

function isLoan(expr: Expr): boolean {
  return expr.kind === "variable" && displayName(expr.name) === LOAN;
}

function quantifier(expr: Quantifier): string {
  const { body, variables } = expr;
  const word = expr.quantifier === "exists" ? "\\exists" : isPure(body) ? "\\forall" : "\\forall*";
  const isSplit = body.kind === "binary" && body.operator === (expr.quantifier === "exists" ? "and" : "implies");
  const parts = isSplit ? [body.left, body.right] : [body];
  return `(${word} ${variables.map(({ name, type }) => `${typeText(type)} ${displayName(name)}`).join(", ")}; ${parts.map((each) => text(each)).join("; ")})`;
}

/** A member is `f`, `new Owner`, `static Owner.f` or `Owner.f`. Type arguments and a list of parameter types may follow. */
function applied(name: string, args: readonly Expr[]): string {
  if (name.startsWith("$")) return builtIn(name, args);
  const path = name.replace(/\(.*/, "");
  const dot = path.indexOf(".");
  if (dot < 0 || path.startsWith("static ")) return `${path.replace(/^static /, "")}(${list(args)})`;
  return `${text(args[0], Level.atom)}${path.slice(dot)}(${list(args.slice(1))})`;
}

function builtIn(name: string, args: readonly Expr[]): string {
  const [, word = "", rest = ""] = /^\$(\w+) ?(.*)/.exec(name) ?? [];
  const operand = (index: number) => text(args[index], Level.atom);
  const sum = (from: Expr, to: Expr, term: string) => `(\\sum int k = ${text(from)} .. ${text(to)}; ${term})`;
  switch (word) {
    case "cell":
      // The place of an element, as opposed to its value.
      return `&${operand(0)}[${text(args[1])}]`;
    case "statics":
      return rest;
    case "None":
      return word;
    case "tuple":
      return `${rest}{${list(args)}}`;
    case "range":
      return `{${text(args[0])} .. ${text(args[1])}}`;
    case "values":
      return `\\values(${list(args)})`;
    case "remove":
      return `${operand(0)}.remove(${text(args[1])})`;
    case "sum":
      if (rest === "of elements") return sum(args[1], args[2], `${operand(0)}[k]`);
      return sum(args[0], args[1], rest.startsWith("of items") ? `${operand(3)}[k]` : "...");
    default:
      return ["committed", "Some", "Left", "Right"].includes(word) || args.length !== 1
        ? `${word}(${list(args)})`
        : `${operand(0)}.${word}`;
  }
}

function collection({ operator, args, type }: CollectionOperation): Shown {
  const [first, second, third] = args;
  switch (operator) {
    case "literal": {
      const items = args
        .map((each, i) => text(each) + (i === args.length - 1 ? "" : type.kind === "map" && i % 2 === 0 ? " -> " : ", "))
        .join("");
      return atom(type.kind === "seq" && args.length > 0 ? `[${items}]` : `${typeText(type)}{${items}}`);
    }
    case "range":
      return atom(`[${text(first)} .. ${text(second)}]`);
    case "size":
      return atom(`|${text(first)}|`);
    case "contains":
      return infix(first, ["in", Level.member], second);
    case "index":
      return atom(`${text(first, Level.atom)}[${text(second)}]`);
    case "update":
      return atom(`${text(first, Level.atom)}[${text(second)} -> ${text(third)}]`);
    case "take":
      return atom(`${text(first, Level.atom)}[..${text(second)}]`);
    case "drop":
      return atom(`${text(first, Level.atom)}[${text(second)}..]`);
    case "append":
    case "union":
      return infix(first, OPERATORS.add, second);
    case "intersection":
      return infix(first, OPERATORS.mul, second);
    case "difference":
      return infix(first, OPERATORS.sub, second);
    case "subset":
      return infix(first, OPERATORS.le, second);
    case "keys":
    case "values":
      return atom(`${text(first, Level.atom)}.${operator}`);
  }
}

function statement(node: Statement): string {
  switch (node.kind) {
    case "declare":
      return `${typeText(node.variable.type)} ${displayName(node.variable.name)}`;
    case "assign":
    case "write":
      return `${text(node.target)} = ${text(node.value)}`;
    case "new":
      return `new ${typeText(node.target.type)}()`;
    case "call":
      return applied(
        node.method,
        node.args.filter((each) => !isLoan(each)),
      );
    case "inhale":
    case "exhale":
    case "assert":
    case "assume":
    case "refute":
      return `${node.kind} ${text(node.assertion)}`;
    case "cut":
      return `assert ${text(node.assertion)}`;
    case "fold":
    case "unfold":
      return `${node.kind} ${text(node.access)}`;
    case "package":
    case "apply":
      return `${node.kind} ${text(node.wand)}`;
    case "havoc":
      return `forget ${text(node.resource)}`;
    case "block":
    case "isolated":
      return "{ ... }";
    case "if":
    case "while":
      return `${node.kind} (${text(node.condition)})`;
    case "label":
      return `label ${displayName(node.name)}`;
    case "goto":
      return `goto ${displayName(node.label)}`;
  }
}
