// Writes core trees as Viper, with no more parentheses than the grammar needs. Workers load this file, so it needs no parser.
import type { BinaryOperator, CollectionOperation, DomainApplication, Expr, Variable } from "../../core/expressions";
import { displayName } from "../../core/expressions";
import type { Printer } from "../../core/printer";
import type { Statement } from "../../core/program";
import { type Type, typeParts } from "../../core/types";

const Level = {
  any: 0,
  conditional: 1,
  implies: 2,
  wand: 3,
  or: 4,
  and: 5,
  equality: 6,
  order: 7,
  sum: 8,
  product: 9,
  unary: 10,
  atom: 11,
};

type Infix = readonly [symbol: string, level: number];

const INFIX: Record<BinaryOperator, Infix> = {
  implies: ["==>", Level.implies],
  or: ["||", Level.or],
  and: ["&&", Level.and],
  eq: ["==", Level.equality],
  ne: ["!=", Level.equality],
  lt: ["<", Level.order],
  le: ["<=", Level.order],
  gt: [">", Level.order],
  ge: [">=", Level.order],
  add: ["+", Level.sum],
  sub: ["-", Level.sum],
  mul: ["*", Level.product],
  div: ["\\", Level.product],
  mod: ["%", Level.product],
  quotient: ["quot", Level.product],
  remainder: ["rem", Level.product],
  fraction: ["/", Level.product],
};

const TYPE_NAMES = {
  int: "Int",
  bool: "Bool",
  perm: "Perm",
  ref: "Ref",
  seq: "Seq",
  set: "Set",
  multiset: "Multiset",
  map: "Map",
  instance: "PredicateInstance",
};

/** What surrounds an expression: the loosest operator that needs no parentheses there, and whether an operator follows. */
interface Place {
  readonly level: number;
  readonly followed: boolean;
}

const FREE: Place = { level: Level.any, followed: false };
const RECEIVER: Place = { level: Level.atom, followed: true };

function type(of: Type): string {
  const name = of.kind === "domain" || of.kind === "parameter" ? of.name : TYPE_NAMES[of.kind];
  const parts = typeParts(of);
  return parts.length === 0 ? name : `${name}[${parts.map(type).join(", ")}]`;
}

function list(exprs: readonly Expr[]): string {
  return exprs.map((each) => print(each, FREE)).join(", ");
}

function variables(declared: readonly Variable[]): string {
  return declared.map((each) => `${displayName(each.name)}: ${type(each.type)}`).join(", ");
}

/** A form that ends in an expression which reaches as far as it can. */
function open(head: string, body: Expr, { followed }: Place): string {
  const text = `${head} ${print(body, FREE)}`;
  return followed ? `(${text})` : text;
}

function infix([symbol, level]: Infix, left: Expr, right: Expr, place: Place): string {
  const enclosed = level < place.level;
  const associative = level === Level.and || level === Level.or;
  const leftToRight = associative || level > Level.order;
  const rightToLeft = level < Level.equality;
  const first = print(left, { level: leftToRight ? level : level + 1, followed: true });
  const second = print(right, { level: rightToLeft ? level : level + 1, followed: place.followed && !enclosed });
  const tight = symbol === "/" && left.kind === "integer" && right.kind === "integer";
  const text = tight ? `${first}/${second}` : `${first} ${symbol} ${second}`;
  return enclosed ? `(${text})` : text;
}

function print(expr: Expr, place: Place): string {
  switch (expr.kind) {
    case "integer":
      return expr.value < 0n && place.level > Level.unary ? `(${expr.value})` : `${expr.value}`;
    case "boolean":
      return `${expr.value}`;
    case "null":
    case "result":
      return expr.kind;
    case "amount":
      return expr.amount;
    case "variable":
      return displayName(expr.name);
    case "unary": {
      const text = (expr.operator === "not" ? "!" : "-") + print(expr.operand, { level: Level.unary, followed: true });
      return place.level > Level.unary ? `(${text})` : text;
    }
    case "binary":
      return infix(INFIX[expr.operator], expr.left, expr.right, place);
    case "collection":
      return collection(expr, place);
    case "conditional": {
      const condition = print(expr.condition, { level: Level.implies, followed: true });
      const text = `${condition} ? ${print(expr.then, FREE)} : ${print(expr.otherwise, FREE)}`;
      return place.level > Level.conditional ? `(${text})` : text;
    }
    case "let":
      return open(`let ${displayName(expr.variable.name)} == (${print(expr.value, FREE)}) in`, expr.body, place);
    case "quantifier": {
      const triggers = expr.triggers.map((terms) => ` {${list(terms)}}`).join("");
      return open(`${expr.quantifier} ${variables(expr.variables)} ::${triggers}`, expr.body, place);
    }
    case "application":
      return `${expr.name}(${list(expr.args)})`;
    case "domainApplication":
      return domainApplication(expr);
    case "field":
      return `${print(expr.receiver, RECEIVER)}.${expr.field}`;
    case "predicate":
      return `${expr.predicate}(${list(expr.args)})`;
    case "wand": {
      const left = print(expr.left, { level: Level.or, followed: true });
      return open(`${left} --*`, expr.right, { ...place, followed: place.followed || place.level > Level.wand });
    }
    case "acc":
      if (expr.amount) return `acc(${list([expr.location, expr.amount])})`;
      return expr.location.kind === "predicate" ? print(expr.location, place) : `acc(${print(expr.location, FREE)})`;
    case "old":
      return `old${expr.label === undefined ? "" : `[${displayName(expr.label)}]`}(${print(expr.body, FREE)})`;
    case "unfolding":
      return open(`unfolding ${print(expr.access, FREE)} in`, expr.body, place);
    case "applying":
      return open(`applying (${print(expr.wand, FREE)}) in`, expr.body, place);
    case "asserting":
      return open(`asserting (${print(expr.assertion, FREE)}) in`, expr.body, place);
    case "perm":
      return `perm(${print(expr.resource, FREE)})`;
    case "forperm":
      return open(`forperm ${variables(expr.variables)} [${print(expr.resource, FREE)}] ::`, expr.body, place);
    case "inhaleExhale":
      return `[${list([expr.inhaled, expr.exhaled])}]`;
  }
}

/** The destructors and discriminators of an ADT are named `Type.member`. */
function domainApplication({ domain, name, args }: DomainApplication): string {
  if (!name.startsWith(`${domain}.`)) return `${name}(${list(args)})`;
  return print(args[0], RECEIVER) + displayName(name.slice(domain.length));
}

function collection(expr: CollectionOperation, place: Place): string {
  const [first, second, third] = expr.args;
  const free = (each: Expr) => print(each, FREE);
  switch (expr.operator) {
    case "literal":
      return literal(expr);
    case "range":
      return `[${free(first)}..${free(second)})`;
    case "size":
      return `|${free(first)}|`;
    case "contains":
      return infix(["in", Level.order], first, second, place);
    case "index":
      return `${print(first, RECEIVER)}[${free(second)}]`;
    case "update":
      return `${print(first, RECEIVER)}[${free(second)} := ${free(third)}]`;
    case "take":
      return `${print(first, RECEIVER)}[..${free(second)}]`;
    case "drop":
      if (first.kind !== "collection" || first.operator !== "take") return `${print(first, RECEIVER)}[${free(second)}..]`;
      return `${print(first.args[0], RECEIVER)}[${free(second)}..${free(first.args[1])}]`;
    case "append":
      return infix(["++", Level.sum], first, second, place);
    case "difference":
      return infix(["setminus", Level.sum], first, second, place);
    case "union":
    case "intersection":
    case "subset":
      return infix([expr.operator, Level.sum], first, second, place);
    case "keys":
      return `domain(${free(first)})`;
    case "values":
      return `range(${free(first)})`;
  }
}

function literal(expr: CollectionOperation): string {
  if (expr.args.length === 0) return `${type(expr.type)}()`;
  const elements = expr.args.map((each) => print(each, FREE));
  const entries =
    expr.type.kind === "map" ? elements.flatMap((key, i) => (i % 2 === 0 ? `${key} := ${elements[i + 1]}` : [])) : elements;
  return `${type(expr.type).split("[")[0]}(${entries.join(", ")})`;
}

function statement(of: Statement): string {
  const show = (expr: Expr): string => print(expr, FREE);
  switch (of.kind) {
    case "declare":
      return `var ${variables([of.variable])}`;
    case "assign":
    case "write":
      return `${show(of.target)} := ${show(of.value)}`;
    case "new":
      return `${show(of.target)} := new(${of.fields.join(", ")})`;
    case "call":
      return `${of.targets.length > 0 ? `${list(of.targets)} := ` : ""}${of.method}(${list(of.args)})`;
    case "inhale":
    case "exhale":
    case "assert":
    case "assume":
    case "refute":
      return `${of.kind} ${show(of.assertion)}`;
    case "cut":
      return `assert ${show(of.assertion)}`;
    case "fold":
    case "unfold":
      return `${of.kind} ${show(of.access.amount ? of.access : of.access.location)}`;
    case "package":
    case "apply":
      return `${of.kind} ${show(of.wand)}`;
    case "havoc": {
      const head = of.variables.length > 0 ? `quasihavocall ${variables(of.variables)} ::` : "quasihavoc";
      return `${head} ${of.condition ? `${show(of.condition)} ==> ` : ""}${show(of.resource)}`;
    }
    case "if":
    case "while":
      return `${of.kind} (${show(of.condition)})`;
    case "label":
      return `label ${displayName(of.name)}`;
    case "goto":
      return `goto ${displayName(of.label)}`;
    case "block":
    case "isolated":
      return "{ … }";
  }
}

export const viperPrinter: Printer = { expression: (expr) => print(expr, FREE), statement, type };
