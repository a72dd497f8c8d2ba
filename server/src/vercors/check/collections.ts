// Sequences, sets, bags, maps, options, eithers and tuples: their literals and operations.
import type { Span } from "../../core/span";
import { counted } from "../../frontend/problems";
import type { Name } from "../../frontend/scopes";
import {
  and,
  binary,
  builtin,
  collection,
  conditional,
  defined,
  equal,
  evaluating,
  forall,
  HIDDEN,
  integer,
  not,
  provided,
  unchecked,
  use,
} from "../../ir/build";
import { boundsOf } from "../../ir/passes/sums";
import { illTyped, unsupported } from "../../ir/problems";
import { mentions } from "../../ir/traversal";
import type { Expr } from "../../ir/tree";
import { BOOLEAN, CHAR, INT, isCollection, spell, STRING, type Type, typeOf } from "../../ir/types";
import type { Comprehension, Literal } from "../syntax/tree";
import { bind, type Context, nested } from "./context";
import { coerce, convert, inOrder, plain, unite } from "./conversions";
import { check, checkAll, checkAs } from "./expressions";
import { mathematical, resolveType, UNKNOWN } from "./types";

export function checkLiteral(context: Context, { type: written, items, span }: Literal): Expr {
  const values = checkAll(context, items).map(plain);
  const { name } = written;
  const inferred = () =>
    name === "tuple"
      ? typeOf(name, ...values.map(({ type }) => mathematical(type)))
      : typeOf(name === "set" || name === "bag" ? name : "seq", mathematical(unite(values, span).type));
  const type = written.args.length > 0 ? resolveType(context, written) : inferred();
  if (type === UNKNOWN) return { kind: "null", type, span };
  if (type.kind === "option" || type.kind === "either") throw illTyped(span, `${spell(type)} has no literal in braces.`);
  if (type.kind === "tuple" && values.length !== 2) throw illTyped(span, `A tuple has 2 parts, but this has ${values.length}.`);
  const args = values.map((each, i) => coerce(each, type.args[i % type.args.length]));
  return type.kind === "tuple"
    ? { kind: "builtin", operator: "tuple", args, type, span }
    : { kind: "collection", operator: "literal", args, type, span };
}

/** A string is the sequence of its units of UTF-16. */
export function stringOf(text: string, span: Span): Expr {
  const args = text.split("").map((unit) => integer(unit.charCodeAt(0), span, CHAR));
  return { kind: "collection", operator: "literal", args, type: STRING, span };
}

/** A set is finite, so each variable needs a set or a sequence as its source, or bounds in the condition that name no other variable. */
export function checkComprehension(outer: Context, { type: written, item, selectors, condition, span }: Comprehension): Expr {
  const [context, type] = [nested(outer, span), resolveType(outer, written)];
  if (type.kind !== "set") throw unsupported(written.span, "A comprehension of anything but a set");
  const sources = selectors.map(({ source }) => source && check(outer, source));
  const variables = selectors.map((each) => bind(context, each, resolveType(context, each.type)));
  const [filter, value] = [checkAs(context, condition, BOOLEAN), checkAs(context, item, type.args[0])];
  const members = variables.map((variable, i) => {
    const { from, to } = variable.type.kind === "int" ? boundsOf(variable, filter) : {};
    const source = sources[i] ?? (from && to && builtin("rangeSet", typeOf("set", INT), from, to));
    const member =
      source && ["set", "seq"].includes(source.type.kind) && !mentions(source, variables) && membership(use(variable), source);
    if (!member)
      throw unsupported(variable.span, "A variable with no finite source", "Write `int x <- xs`, with a set or a sequence.");
    return member;
  });
  const body = and(span, [...members, filter]);
  const whole = builtin("comprehension", type, {
    kind: "quantifier",
    quantifier: "exists",
    variables,
    triggers: [[value]],
    body,
    type: BOOLEAN,
    span,
  });
  return evaluating([{ ...forall(variables, provided(body, defined(value))), origin: HIDDEN }], whole);
}

export const singleton = (item: Expr, type: Type): Expr => collection("literal", type, coerce(item, type.args[0]));
export const concatenated = (left: Expr, right: Expr): Expr => collection("append", left.type, left, coerce(right, left.type));

/** The types of the indices and of the elements. */
function subscriptTypes({ type, span }: Expr): [Type, Type] {
  if (type.kind === "seq") return [INT, type.args[0]];
  if (type.kind === "map") return [type.args[0], type.args[1]];
  throw illTyped(span, `A sequence or a map is needed here, but this is ${spell(type)}.`);
}

export function indexed(target: Expr, index: Expr): Expr {
  const [key, type] = subscriptTypes(target);
  return collection("index", type, target, convert(index, key));
}

export function updated(target: Expr, index: Expr, value: Expr): Expr {
  const [key, type] = subscriptTypes(target);
  return collection("update", target.type, target, coerce(index, key), coerce(value, type));
}

export function sliced(target: Expr, from: Expr | undefined, to: Expr | undefined): Expr {
  const { type, span } = target;
  if (type.kind !== "seq") throw illTyped(span, `Only a sequence can be sliced, but this is ${spell(type)}.`);
  const front = to ? collection("take", type, target, coerce(to, INT)) : target;
  return from ? collection("drop", type, front, coerce(from, INT)) : front;
}

/** In a bag, `in` counts. */
export function membership(item: Expr, whole: Expr): Expr | undefined {
  const { type } = whole;
  return isCollection(type)
    ? collection("contains", type.kind === "bag" ? INT : BOOLEAN, convert(item, type.args[0]), whole)
    : undefined;
}

/** Each takes as many arguments as it has parameters. */
type Operations = Readonly<Record<string, (...args: Expr[]) => Expr | undefined>>;

/** `xs.head`, `m.add(k, v)` and the like. */
export function operation(context: Context, object: Expr, { text, span }: Name, operands: readonly Expr[]): Expr {
  return inOrder(context, [object, ...operands], ([target, ...args]) => {
    const rule = new Map(Object.entries(operationsOf(context, target))).get(text);
    if (rule && rule.length !== args.length)
      throw illTyped(span, `${text} takes ${counted(rule.length, "argument")}, but has ${args.length}.`);
    const value = rule?.(...args);
    if (!value) throw illTyped(span, `${spell(target.type)} has no ${text}.`);
    return value;
  });
}

/** The operations that take no argument. */
export function propertiesOf(context: Context, target: Expr): string[] {
  return Object.entries(operationsOf(context, target)).flatMap(([name, rule]) => (rule.length === 0 ? name : []));
}

const size = (operand: Expr): Expr => collection("size", INT, operand);

function operationsOf(context: Context, target: Expr): Operations {
  const { type, span } = target;
  if (!isCollection(type)) return selectors(target);
  return {
    size: () => size(target),
    isEmpty: () => equal(size(target), integer(0, span)),
    contains: (item) => membership(item, target),
    equals: (other) => equal(target, convert(other, type)),
    ...(type.kind === "seq" && onSequence(target)),
    ...(type.kind === "map" && onMap(context, target)),
  };
}

function onSequence(target: Expr): Operations {
  const one = integer(1, target.span);
  return {
    length: () => size(target),
    head: () => indexed(target, integer(0, target.span)),
    tail: () => sliced(target, one, undefined),
    take: (count) => sliced(target, undefined, count),
    drop: (count) => sliced(target, count, undefined),
    slice: (from, to) => sliced(target, from, to),
    update: (index, value) => updated(target, index, value),
    concat: (other) => concatenated(target, other),
    prepend: (item) => concatenated(singleton(item, target.type), target),
    removeAt: (index) =>
      concatenated(sliced(target, undefined, index), sliced(target, binary("add", coerce(index, INT), one), undefined)),
  };
}

function onMap({ work }: Context, target: Expr): Operations {
  const { type, span } = target;
  const [key, value] = type.args;
  const keys = (map: Expr) => collection("keys", typeOf("set", key), map);
  return {
    keys: () => keys(target),
    values: () => collection("values", typeOf("set", value), target),
    get: (index) => indexed(target, index),
    add: (index, item) => updated(target, index, item),
    remove: (index) => builtin("remove", type, target, convert(index, key)),
    items: () => builtin("items", typeOf("set", typeOf("tuple", key, value)), target),
    disjoint: (other) => {
      const each = work.names.temporary("key", key, span);
      const second = convert(other, type);
      const inBoth = [target, second].map((map) => collection("contains", BOOLEAN, use(each), keys(map)));
      return evaluating([second], { ...forall([each], not(and(span, inBoth))), origin: HIDDEN });
    },
  };
}

function selectors(target: Expr): Operations {
  const { kind, args } = target.type;
  const part = (name: "get" | "left" | "right" | "fst" | "snd", i: number) => () => builtin(name, args[i], target);
  if (kind === "tuple") return { fst: part("fst", 0), snd: part("snd", 1) };
  const isFirst = builtin(kind === "option" ? "isEmpty" : "isLeft", BOOLEAN, target);
  if (kind === "either")
    return { isLeft: () => isFirst, isRight: () => not(isFirst), left: part("left", 0), right: part("right", 1) };
  const getOrElse = (other: Expr) => {
    const fallback = coerce(other, args[0]);
    return evaluating([fallback], conditional(isFirst, unchecked(fallback), part("get", 0)(), args[0]));
  };
  return kind === "option" ? { isEmpty: () => isFirst, get: part("get", 0), getOrElse } : {};
}
