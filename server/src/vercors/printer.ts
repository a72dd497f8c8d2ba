// How PVL and the annotations of Java spell core. It undoes what lowering made up, which it knows by the `$` that starts each such name.
import type { Expr, Quantifier, Variable } from "../core/expressions";
import { spelled } from "../core/origin";
import type { Program } from "../core/program";
import { readSum } from "../trees/sums";
import { isPure, subexpressions } from "../core/traversal";
import type { Type } from "../core/types";
import { atom, Level } from "../frontend/printing/precedence";
import { TablePrinter } from "../frontend/printing/printer";
import { LOAN } from "../ir/declarations";

export const declared = (variable: Variable): string => `${typeText(variable.type)} ${spelled(variable)}`;
const bare = (expr: Expr): Expr => (expr.kind === "asserting" ? bare(expr.body) : expr);

const fields = {
  name: (field: string) => (field.startsWith("$") ? undefined : field.slice(field.lastIndexOf(".") + 1)),
  isSubscript: (domainFunction: string) => domainFunction === "$cell",
};

/** In Java `/` and `%` truncate, and `\u` starts an escape even in a comment. */
function printerOf(isJava: boolean): TablePrinter {
  const text = (expr: Expr): string => printer.text(expr);
  const list = (exprs: readonly Expr[]): string => printer.list(exprs);

  const printer: TablePrinter = new TablePrinter({
    symbols: { fraction: "\\", ...(isJava && { quotient: "/", remainder: "%" }) },
    associativity: { [Level.or]: "left", [Level.and]: "left", [Level.equality]: "left", [Level.order]: "left" },
    assignment: "=",
    type: typeText,
    fields,
    canWrite,
    expressions: {
      amount: ({ amount }) => (amount === "wildcard" ? atom("read") : undefined),
      result: () => atom("\\result"),
      unary: ({ operator, operand, machine }) =>
        operator !== "cast"
          ? undefined
          : machine?.overflow === "wraps"
            ? printer.prefix(`(${machine.name}) `, operand)
            : printer.print(operand),
      forperm: ({ variables, resource, body }) =>
        atom(`(\\forperm ${variables.map(declared).join(", ")} \\in ${text(resource)}; ${text(body)})`),
      binary(expr) {
        const { operator, left, right } = expr;
        if (operator === "fraction" && right.kind === "integer" && right.value === 1n) return printer.print(left);
        if (operator === "fraction" && left.kind === "integer" && right.kind === "integer")
          return { text: `${text(left)}\\${text(right)}`, level: Level.product };
        if (isJava && (operator === "div" || operator === "mod")) return printer.call(`\\euclidean_${operator}`, left, right);
        if (operator === "and" && left.reason?.code === "receiver.null") return printer.print(right);
        return operator === "and" && !isPure(expr) ? printer.infix(left, "**", right, Level.and) : undefined;
      },
      let: ({ variable, value, body }) => atom(`(\\let ${declared(variable)} = ${text(value)}; ${text(body)})`),
      quantifier: (expr) => atom(quantifier(expr)),
      application: ({ name, args }) => atom(applied(name, args)),
      domainApplication(expr) {
        const sum = readSum(expr, ["k", "j", "m", "p", "q"]);
        return atom(sum ? sumText(spelled(sum.variable), sum.from, sum.to, text(sum.term)) : applied(expr.name, expr.args));
      },
      predicate: ({ predicate, args }) => atom(applied(predicate, args)),
      field(expr) {
        const [receiver, name] = [bare(expr.receiver), fields.name(expr.field)];
        if (name !== undefined) return atom(`${printer.operand(receiver)}.${name}`);
        return receiver.kind === "domainApplication" && fields.isSubscript(receiver.name)
          ? printer.subscript(receiver.args[0], text(receiver.args[1]))
          : atom(`the element ${text(receiver)}`);
      },
      wand: ({ left, right }) => printer.infix(left, "-*", right, Level.implies),
      acc({ location, amount }) {
        if (location.kind === "predicate")
          return amount ? printer.prefix(`[${text(amount)}]`, location) : printer.print(location);
        if (amount && isLoan(amount)) return printer.call("AutoValue", location);
        return atom(`Perm(${text(location)}, ${amount ? text(amount) : "write"})`);
      },
      old: ({ label, origin, body }) =>
        printer.call(label === undefined ? "\\old" : `\\old[${spelled({ name: label, origin })}]`, body),
      unfolding: ({ access, body }) => ({
        text: `\\${isJava ? "U" : "u"}nfolding ${text(access)} \\in ${text(body)}`,
        level: Level.open,
      }),
      inhaleExhale: ({ inhaled, exhaled }) => printer.call("\\polarity_dependent", inhaled, exhaled),
    },
    collections: {
      literal(args, type) {
        if (type.kind === "seq" && args.length > 0) return undefined;
        const items = args.flatMap((each, i) => {
          if (type.kind !== "map") return text(each);
          return i % 2 === 0 ? `${text(each)} -> ${text(args[i + 1])}` : [];
        });
        return atom(`${typeText(type)}{${items.join(", ")}}`);
      },
      range: ([from, to]) => atom(`[${text(from)} .. ${text(to)}]`),
      contains: ([element, whole]) => printer.infix(element, "in", whole, Level.member),
      update: ([whole, index, value]) => printer.subscript(whole, `${text(index)} -> ${text(value)}`),
      append: ([a, b]) => printer.infix(a, "+", b, Level.sum),
      union: ([a, b]) => printer.infix(a, "+", b, Level.sum),
      intersection: ([a, b]) => printer.infix(a, "*", b, Level.product),
      difference: ([a, b]) => printer.infix(a, "-", b, Level.sum),
      subset: ([a, b]) => printer.infix(a, "<=", b, Level.order),
      keys: ([map]) => atom(`${printer.operand(map)}.keys`),
      values: ([map]) => atom(`${printer.operand(map)}.values`),
    },
    statements: {
      new: ({ target }) => `new ${typeText(target.type)}()`,
      call: ({ method, args }) =>
        applied(
          method,
          args.filter((each) => !isLoan(each)),
        ),
      havoc: ({ resource }) => `forget ${text(resource)}`,
      block: () => "{ ... }",
      isolated: () => "{ ... }",
    },
  });

  function quantifier(expr: Quantifier): string {
    const { body, variables } = expr;
    const word = expr.quantifier === "exists" ? "\\exists" : isPure(body) ? "\\forall" : "\\forall*";
    const isSplit = body.kind === "binary" && body.operator === (expr.quantifier === "exists" ? "and" : "implies");
    const parts = isSplit ? [body.left, body.right] : [body];
    return `(${word} ${variables.map(declared).join(", ")}; ${parts.map(text).join("; ")})`;
  }

  /** A member is `f`, `new Owner`, `static Owner.f` or `Owner.f`. Type arguments and a list of parameter types may follow. */
  function applied(name: string, args: readonly Expr[]): string {
    if (name.startsWith("$")) return builtIn(name, args);
    const units =
      name === "static String.of" && args[0].kind === "collection" && args[0].operator === "literal" ? args[0].args : undefined;
    if (units?.every((each) => each.kind === "integer"))
      return JSON.stringify(units.map(({ value }) => String.fromCharCode(Number(value))).join(""));
    const path = name.replace(/\(.*/, "");
    const dot = path.indexOf(".");
    if (dot < 0 || path.startsWith("static ")) return `${path.replace(/^static /, "")}(${list(args)})`;
    return `${printer.operand(args[0])}${path.slice(dot)}(${list(args.slice(1))})`;
  }

  function sumText(index: string, from: Expr, to: Expr, term: string): string {
    return `(\\sum int ${index} = ${text(from)} .. ${text(to)}; ${term})`;
  }

  function builtIn(name: string, args: readonly Expr[]): string {
    const [, word = "", rest = ""] = /^\$(\w+) ?(.*)/.exec(name) ?? [];
    const operand = (index: number) => printer.operand(args[index]);
    switch (word) {
      case "cell":
        // The place of an element, as opposed to its value.
        return `&${operand(0)}[${text(args[1])}]`;
      case "instanceOf":
        return `(${operand(0)} instanceof ${rest})`;
      case "hasClass":
        return `(\\typeof(${text(args[0])}) == \\type(${rest}))`;
      case "set":
        return `the set made from ${list(args)}`;
      case "choose":
        return `\\choose(${list(args)})`;
      case "constant":
      case "statics":
        return rest;
      case "final":
        return `${operand(0)}.${rest.slice(rest.lastIndexOf(".") + 1)}`;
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
        return sumText("k", args[1], args[2], `${operand(0)}[k]`);
      default:
        return ["committed", "Some", "Left", "Right"].includes(word) || args.length !== 1
          ? `${word}(${list(args)})`
          : `${operand(0)}.${word}`;
    }
  }

  return printer;
}

export const pvlPrinter = printerOf(false);
export const javaPrinter = printerOf(true);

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

/** The place of an element is no value in PVL, there is no type of all objects, and `read` is only ever a whole amount. */
function canWrite(expr: Expr, program: Program): boolean {
  const each = (parts: readonly Expr[]): boolean => parts.every((part) => canWrite(part, program));
  const isPlace = (part: Expr): boolean => part.kind === "domainApplication" && fields.isSubscript(part.name);
  if (expr.kind === "field" && fields.name(expr.field) === undefined)
    return isPlace(bare(expr.receiver)) && each(subexpressions(bare(expr.receiver)));
  if (expr.kind === "quantifier" && expr.variables.some(({ type }) => /\bobject\b/.test(typeText(type)))) return false;
  if (expr.kind === "acc" && expr.amount?.kind === "amount") return each([expr.location]);
  if (expr.kind === "amount") return expr.amount !== "wildcard";
  if (expr.kind === "domainApplication" && expr.name.startsWith("$set ")) return false;
  // A `given` parameter stands before the function's name, and its argument is printed as if it were an ordinary one.
  const callee = expr.kind === "application" ? program.functions.find(({ name }) => name === expr.name) : undefined;
  const isGiven = (parameter: Variable): boolean =>
    spelled(parameter) !== "this" && parameter.span.end < (callee?.nameSpan.start ?? 0);
  if (callee && !callee.name.startsWith("$") && callee.parameters.some(isGiven)) return false;
  return !isPlace(expr) && each(subexpressions(expr));
}

function isLoan(expr: Expr): boolean {
  return expr.kind === "variable" && spelled(expr) === LOAN;
}
