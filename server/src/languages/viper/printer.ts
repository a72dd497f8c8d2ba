// How Viper spells core. Workers load this file, so it needs no parser.
import type { Expr, Variable } from "../../core/expressions";
import { spelled } from "../../core/origin";
import { type Type, typeParts } from "../../core/types";
import { atom, greedy, Level, type Printed } from "../../frontend/printing/precedence";
import { TablePrinter } from "../../frontend/printing/printer";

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

const nameOf = (of: Type): string => (of.kind === "domain" || of.kind === "parameter" ? of.name : TYPE_NAMES[of.kind]);

function type(of: Type): string {
  const parts = typeParts(of);
  return parts.length === 0 ? nameOf(of) : `${nameOf(of)}[${parts.map(type).join(", ")}]`;
}

const text = (expr: Expr): string => printer.text(expr);
const declared = (variables: readonly Variable[]) => variables.map((each) => `${spelled(each)}: ${type(each.type)}`).join(", ");
const binder = (head: string, body: Expr): Printed => greedy(`${head} ${text(body)}`);

const printer: TablePrinter = new TablePrinter({
  symbols: { div: "\\" },
  assignment: ":=",
  type,
  expressions: {
    unary: ({ operator, operand, machine }) =>
      printer.prefix(operator === "cast" ? `(${machine?.name ?? "Int"}) ` : operator === "not" ? "!" : "-", operand, Level.unary),
    binary: ({ operator, left, right }) =>
      operator === "fraction" && left.kind === "integer" && right.kind === "integer"
        ? { text: `${text(left)}/${text(right)}`, level: Level.product }
        : undefined,
    let: ({ variable, value, body }) => binder(`let ${spelled(variable)} == (${text(value)}) in`, body),
    quantifier: ({ quantifier, variables, triggers, body }) =>
      binder(`${quantifier} ${declared(variables)} ::${triggers.map((terms) => ` {${printer.list(terms)}}`).join("")}`, body),
    // The destructors and discriminators of an ADT are named `Type.member`.
    domainApplication: ({ domain, name, origin, args }) =>
      name.startsWith(`${domain}.`) ? atom(printer.operand(args[0]) + spelled({ name, origin }).slice(domain.length)) : undefined,
    wand: ({ left, right }) => greedy(`${printer.operand(left, Level.or)} --* ${text(right)}`, Level.wand),
    acc({ location, amount }) {
      if (amount) return printer.call("acc", location, amount);
      return location.kind === "predicate" ? printer.print(location) : printer.call("acc", location);
    },
    old: ({ label, origin, body }) =>
      printer.call(label === undefined ? "old" : `old[${spelled({ name: label, origin })}]`, body),
    unfolding: ({ access, body }) => binder(`unfolding ${text(access)} in`, body),
    applying: ({ wand, body }) => binder(`applying (${text(wand)}) in`, body),
    asserting: ({ assertion, body }) => binder(`asserting (${text(assertion)}) in`, body),
    forperm: ({ variables, resource, body }) => binder(`forperm ${declared(variables)} [${text(resource)}] ::`, body),
    inhaleExhale: ({ inhaled, exhaled }) => atom(`[${printer.list([inhaled, exhaled])}]`),
  },
  collections: {
    literal(args, of) {
      if (args.length === 0) return atom(`${type(of)}()`);
      if (of.kind !== "map") return printer.call(nameOf(of), ...args);
      return atom(`Map(${args.flatMap((key, i) => (i % 2 === 0 ? `${text(key)} := ${text(args[i + 1])}` : [])).join(", ")})`);
    },
    range: ([from, to]) => atom(`[${text(from)}..${text(to)})`),
    contains: ([element, whole]) => printer.infix(element, "in", whole, Level.order),
    update: ([whole, index, value]) => printer.subscript(whole, `${text(index)} := ${text(value)}`),
    drop: ([front, from]) =>
      front.kind === "collection" && front.operator === "take"
        ? printer.subscript(front.args[0], `${text(from)}..${text(front.args[1])}`)
        : undefined,
    union: ([a, b]) => printer.infix(a, "union", b, Level.sum),
    intersection: ([a, b]) => printer.infix(a, "intersection", b, Level.sum),
    difference: ([a, b]) => printer.infix(a, "setminus", b, Level.sum),
    subset: ([a, b]) => printer.infix(a, "subset", b, Level.sum),
    keys: ([map]) => printer.call("domain", map),
    values: ([map]) => printer.call("range", map),
  },
  statements: {
    declare: ({ variable }) => `var ${declared([variable])}`,
    new: ({ target, fields }) => `${text(target)} := new(${fields.join(", ")})`,
    call: ({ targets, method, args }) =>
      targets.length > 0 ? `${printer.list(targets)} := ${method}(${printer.list(args)})` : undefined,
    havoc({ variables, condition, resource }) {
      const head = variables.length > 0 ? `quasihavocall ${declared(variables)} ::` : "quasihavoc";
      return `${head} ${condition ? `${text(condition)} ==> ` : ""}${text(resource)}`;
    },
  },
});

export { printer as viperPrinter };
