// What the built-in operations mean in core: functions with axioms, or with a contract if they read the heap.
import {
  access,
  add,
  amount,
  and,
  binary,
  collection,
  conditional,
  element,
  eq,
  forall,
  implies,
  integer,
  le,
  lt,
  ne,
  placed,
  size,
  sub,
  use,
  variable,
} from "../../trees/build";
import type { Expr, FieldAccess, PredicateInstance } from "../../core/expressions";
import { encoding } from "../../core/origin";
import type { FunctionDeclaration } from "../../core/program";
import { BOOL, INT, REF, type Type as CoreType } from "../../core/types";
import type { Expr as Source } from "../tree";
import { spell, type Type, typeOf } from "../types";
import type { Theories, Theory } from "./theories";

const between = (from: Expr, index: Expr, to: Expr) => and(le(from, index), lt(index, to));
const contains = (item: Expr, container: Expr) => collection("contains", BOOL, item, container);

/** `args` are the operands in core. */
export function builtinOf(
  theories: Theories,
  { operator, type, args: operands }: Extract<Source, { kind: "builtin" }>,
  args: Expr[],
): Expr {
  const core = theories.type(type);
  const application = (name: string): Expr => ({ kind: "application", name, args, type: core, span: theories.span });
  switch (operator) {
    case "None":
    case "Some":
    case "Left":
    case "Right":
    case "tuple":
      return theories.data(type, operator, core, ...args);
    case "isEmpty":
    case "isLeft":
    case "get":
    case "left":
    case "right":
    case "fst":
    case "snd":
      return theories.data(operands[0].type, operator, core, ...args);
    case "rangeSet":
      return ranges(theories, core).apply("$range", core, ...args);
    case "remove":
      return removal(theories, type, args);
    case "choose":
      return choice(theories, operands[0].type, args[0]);
    case "items":
      return items(theories, operands[0].type, args[0]);
    case "extent":
      return arrays(theories).apply("$length", INT, ...args);
    case "cell":
      return arrays(theories).apply("$cell", REF, ...args);
    case "values":
      return application(values(theories, operands[0].type));
    case "total":
      return application(total(theories, operands[0].type));
    case "statics":
      return theories.theory(`$class ${type.name}`).apply(`$statics ${type.name}`, REF);
    case "committed":
      return theories.theory("$locks").apply("$committed", BOOL, ...args);
    case "stamp":
      return application(stamp(theories));
    default:
      throw new Error(`No pass has lowered ${operator}.`);
  }
}

function ranges(theories: Theories, set: CoreType): Theory {
  return theories.theory("$ranges", (theory) => {
    theory.axiom([INT, INT, INT], (a, b, x) => {
      const inside = contains(x, theory.apply("$range", set, a, b));
      return [eq(inside, between(a, x, b)), [inside]];
    });
    theory.axiom([INT, INT], (a, b) => {
      const range = theory.apply("$range", set, a, b);
      return [eq(size(range), conditional(lt(a, b), sub(b, a), integer(0))), [range]];
    });
  });
}

function mapOperations(theories: Theories, type: Type) {
  const [key, value] = type.args.map((each) => theories.type(each));
  const keys = (map: Expr) => collection("keys", { kind: "set", element: key }, map);
  return {
    whole: theories.type(type),
    key,
    value,
    keys,
    lookup: (map: Expr, index: Expr) => collection("index", value, map, index),
  };
}

function removal(theories: Theories, type: Type, args: Expr[]): Expr {
  const { whole, key, keys, lookup } = mapOperations(theories, type);
  const name = `$remove ${spell(type)}`;
  const laws = theories.theory(`$theory of ${name}`, (theory) => {
    const without = (map: Expr, gone: Expr) => theory.apply(name, whole, map, gone);
    theory.axiom([whole, key], (map, gone) => {
      const rest = collection("difference", keys(map).type, keys(map), collection("literal", keys(map).type, gone));
      return [eq(keys(without(map, gone)), rest), [without(map, gone)]];
    });
    theory.axiom([whole, key, key], (map, gone, other) => {
      const kept = lookup(without(map, gone), other);
      return [implies(ne(other, gone), eq(kept, lookup(map, other))), [kept], [without(map, gone), lookup(map, other)]];
    });
  });
  return laws.apply(name, whole, ...args);
}

function items(theories: Theories, type: Type, operand: Expr): Expr {
  const { whole, key, value, keys, lookup } = mapOperations(theories, type);
  const pair = typeOf("tuple", ...type.args);
  const [name, set] = [`$items ${spell(type)}`, theories.type(typeOf("set", pair))];
  const laws = theories.theory(`$theory of ${name}`, (theory) => {
    const itemsOf = (map: Expr) => theory.apply(name, set, map);
    theory.axiom([whole], (map) => [eq(size(itemsOf(map)), size(map)), [itemsOf(map)]]);
    theory.axiom([whole, theories.type(pair)], (map, item) => {
      const [index, inside] = [theories.data(pair, "fst", key, item), contains(item, itemsOf(map))];
      return [
        eq(inside, and(contains(index, keys(map)), eq(lookup(map, index), theories.data(pair, "snd", value, item)))),
        [inside],
      ];
    });
  });
  return laws.apply(name, set, operand);
}

function choice(theories: Theories, type: Type, operand: Expr): Expr {
  const [name, item] = [`$choose ${spell(type)}`, theories.type(type.args[0])];
  const laws = theories.theory(`$theory of ${name}`, (theory) => {
    theory.axiom([theories.type(type)], (whole) => {
      const chosen = theory.apply(name, item, whole);
      return [implies(lt(integer(0), size(whole)), contains(chosen, whole)), [chosen]];
    });
  });
  return laws.apply(name, item, operand);
}

/** On the JVM a length is an `int`. */
export function limitLengths(theories: Theories): void {
  theories.theory("$lengths", (theory) => {
    theory.axiom([REF], (array) => {
      const length = arrays(theories).apply("$length", INT, array);
      return [le(length, integer(2 ** 31 - 1)), [length]];
    });
  });
}

/** `cell` is injective, and no length is negative. */
function arrays(theories: Theories): Theory {
  return theories.theory("$arrays", (theory) => {
    theory.axiom([REF, INT], (array, index) => {
      const cell = theory.apply("$cell", REF, array, index);
      return [and(eq(theory.apply("$array", REF, cell), array), eq(theory.apply("$index", INT, cell), index)), [cell]];
    });
    theory.axiom([REF], (array) => {
      const length = theory.apply("$length", INT, array);
      return [binary("ge", length, integer(0)), [length]];
    });
  });
}

export function fieldOf(theories: Theories, receiver: Expr, name: string, of: Type): FieldAccess {
  const type = theories.type(of);
  const field = theories.once(name, (heading) => ({ kind: "field", ...heading, type }));
  return { kind: "field", receiver, field, type, span: receiver.span };
}

export const elementField = (array: Type): string => `$element ${spell(array.args[0])}`;

/** `held`, `idle` or `running`: a predicate with no body. */
export function tokenOf(theories: Theories, name: string, object: Expr): PredicateInstance {
  const parameters = [{ name: "object", type: REF, span: theories.span }];
  const predicate = theories.once(name, (heading) => ({ kind: "predicate", ...heading, parameters, origin: encoding(name) }));
  return { kind: "predicate", predicate, args: [object], type: BOOL, span: object.span };
}

type Definition = Pick<FunctionDeclaration, "parameters" | "requires" | "ensures" | "body">;

/** Returns the name. */
function heapFunction(theories: Theories, name: string, type: CoreType, define: (result: Expr) => Definition): string {
  return theories.once(name, (heading) => {
    const { span } = heading;
    const { parameters, requires, ensures, body } = define({ kind: "result", type, span });
    return {
      kind: "function",
      ...heading,
      origin: encoding(),
      parameters: parameters.map((each) => ({ ...each, span })),
      type,
      requires: requires.map((each) => placed(each, span)),
      ensures: ensures.map((each) => placed(each, span)),
      decreases: [{ kind: "assumed", measure: [], span }],
      body: body && placed(body, span),
      opaque: false,
    };
  });
}

/** It reads only the token, so it is forgotten when that is given away. */
function stamp(theories: Theories): string {
  const thread = variable("thread", REF);
  return heapFunction(theories, "$stamp", INT, () => ({
    parameters: [thread],
    requires: [access(tokenOf(theories, "running", use(thread)))],
    ensures: [],
  }));
}

/** The parameters and precondition of a function that reads a stretch of an array. */
function stretch(theories: Theories, type: Type) {
  const parameters = [variable("array", theories.type(type)), variable("from"), variable("to")];
  const [array, from, to] = parameters.map(use);
  const index = variable("i");
  const cell = (position: Expr) =>
    fieldOf(theories, arrays(theories).apply("$cell", REF, array, position), elementField(type), type.args[0]);
  const each = (claim: Expr) => forall([index], implies(between(from, use(index), to), claim));
  return { parameters, array, from, to, index, cell, each, readable: each(access(cell(use(index)), amount("wildcard"))) };
}

function values(theories: Theories, type: Type): string {
  return heapFunction(theories, `$values ${spell(type)}`, theories.type(typeOf("seq", type.args[0])), (result) => {
    const { parameters, from, to, index, cell, each, readable } = stretch(theories, type);
    const [position, item] = [use(index), element(result, use(index))];
    const ensures = [
      eq(size(result), sub(to, from)),
      forall([index], implies(between(integer(0), position, size(result)), eq(item, cell(add(from, position)))), [item]),
      each(eq(cell(position), element(result, sub(position, from)))),
    ];
    return { parameters, requires: [le(from, to), readable], ensures };
  });
}

/** The sums of trees/sums.ts read no heap. That of an array's elements is an ordinary recursive function, with no axiom of its own. */
function total(theories: Theories, type: Type): string {
  const name = "$sum of elements";
  return heapFunction(theories, name, INT, (result) => {
    const { parameters, array, from, to, cell, readable } = stretch(theories, type);
    const last = sub(to, integer(1));
    const rest: Expr = { kind: "application", name, args: [array, from, last], type: INT, span: result.span };
    const body = conditional(lt(from, to), add(rest, cell(last)), integer(0));
    return { parameters, requires: [readable], ensures: [implies(le(to, from), eq(result, integer(0)))], body };
  });
}
