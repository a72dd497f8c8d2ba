// Sequences, sets, bags, maps, options, eithers and tuples: their literals and operations.
import type { Expr } from "../../../core/expressions";
import { BOOL, INT } from "../../../core/types";
import { BOOLEAN, INTEGER, type PvlType, spell, typeOf, type Value } from "../check/types";
import { counted, illTyped } from "../problems";
import type { Literal, Name } from "../syntax/tree";
import {
  and,
  asserting,
  because,
  between,
  binary,
  collection,
  conditional,
  contains,
  equal,
  evaluating,
  forall,
  implies,
  integer,
  not,
  size,
  unchecked,
  use,
} from "./build";
import { coerce, convert, inOrder, plain, unite } from "./expressions";
import { membership } from "./operators";
import { invent, quote, resolve, type Scope } from "./scope";

export function lowerLiteral(scope: Scope, { type: written, items, span }: Literal): Value {
  const { library } = scope.world;
  const values = inOrder(scope, items).map(plain);
  const { name } = written;
  const inferred = () =>
    name === "tuple"
      ? typeOf(name, ...values.map(({ type }) => type))
      : typeOf(name === "set" || name === "bag" ? name : "seq", unite(scope, values, span).type);
  const type = written.args.length > 0 ? resolve(scope, written) : inferred();
  if (type.kind === "option" || type.kind === "either") throw illTyped(span, `${spell(type)} has no literal in braces.`);
  if (type.kind === "tuple" && values.length !== 2) throw illTyped(span, `A tuple has 2 parts, but this has ${values.length}.`);
  const args = values.map((each, i) => coerce(scope, each, type.args[i % type.args.length]));
  const core = library.type(type);
  return {
    expr:
      type.kind === "tuple"
        ? library.data(type, "tuple", core, ...args)
        : { kind: "collection", operator: "literal", args, type: core, span },
    type,
  };
}

export function lowerRange({ world: { library } }: Scope, from: Expr, to: Expr, isSet: boolean): Value {
  const type = typeOf(isSet ? "set" : "seq", INTEGER);
  const core = library.type(type);
  if (!isSet) return { expr: collection("range", core, from, to), type };
  const ranges = library.theory("$ranges", (theory) => {
    theory.axiom([INT, INT, INT], (a, b, x) => {
      const inside = contains(x, theory.apply("$range", core, a, b));
      return [equal(inside, between(a, x, b)), [inside]];
    });
    theory.axiom([INT, INT], (a, b) => {
      const range = theory.apply("$range", core, a, b);
      return [equal(size(range), conditional(binary("lt", a, b), binary("sub", b, a), integer(0, a.span))), [range]];
    });
  });
  return { expr: ranges.apply("$range", core, from, to), type };
}

export function singleton(scope: Scope, item: Value, type: PvlType): Value {
  return { expr: collection("literal", scope.world.library.type(type), coerce(scope, item, type.args[0])), type };
}

export function concatenated(scope: Scope, left: Value, right: Value): Value {
  return { expr: collection("append", left.expr.type, left.expr, coerce(scope, right, left.type)), type: left.type };
}

/** The types of the indices and of the elements. */
function subscriptTypes({ expr, type }: Value): [PvlType, PvlType] {
  if (type.kind === "seq") return [INTEGER, type.args[0]];
  if (type.kind === "map") return [type.args[0], type.args[1]];
  throw illTyped(expr.span, `A sequence or a map is needed here, but this is ${spell(type)}.`);
}

export function indexed(scope: Scope, target: Value, index: Value): Value {
  const [key, type] = subscriptTypes(target);
  return { expr: collection("index", scope.world.library.type(type), target.expr, convert(scope, index, key)), type };
}

export function updated(scope: Scope, target: Value, index: Value, value: Value): Value {
  const [key, type] = subscriptTypes(target);
  return {
    ...target,
    expr: collection("update", target.expr.type, target.expr, coerce(scope, index, key), coerce(scope, value, type)),
  };
}

export function sliced(scope: Scope, { expr, type }: Value, from: Value | undefined, to: Value | undefined): Value {
  if (type.kind !== "seq") throw illTyped(expr.span, `Only a sequence can be sliced, but this is ${spell(type)}.`);
  const front = to ? collection("take", expr.type, expr, coerce(scope, to, INTEGER)) : expr;
  return { expr: from ? collection("drop", expr.type, front, coerce(scope, from, INTEGER)) : front, type };
}

/** Each takes as many arguments as it has parameters. */
type Operations = Readonly<Record<string, (...args: Value[]) => Value | undefined>>;

const fact = (expr: Expr): Value => ({ expr, type: BOOLEAN });
const number = (expr: Expr): Value => ({ expr, type: INTEGER });

/** `xs.head`, `m.add(k, v)` and the like. */
export function operation(scope: Scope, target: Value, { text, span }: Name, args: readonly Value[]): Value {
  const rule = new Map(Object.entries(operationsOf(scope, target))).get(text);
  if (rule && rule.length !== args.length)
    throw illTyped(span, `${text} takes ${counted(rule.length, "argument")}, but has ${args.length}.`);
  const value = rule?.(...args);
  if (!value) throw illTyped(span, `${spell(target.type)} has no ${text}.`);
  return value;
}

function operationsOf(scope: Scope, target: Value): Operations {
  const { expr, type } = target;
  if (type.kind === "option" || type.kind === "either" || type.kind === "tuple") return selectors(scope, target);
  if (!["seq", "set", "bag", "map"].includes(type.kind)) return {};
  return {
    size: () => number(size(expr)),
    isEmpty: () => fact(equal(size(expr), integer(0, expr.span))),
    contains: (item) => membership(scope, item, target),
    equals: (other) => fact(equal(expr, convert(scope, other, type))),
    ...(type.kind === "seq" && onSequence(scope, target)),
    ...(type.kind === "map" && onMap(scope, target)),
  };
}

function onSequence(scope: Scope, target: Value): Operations {
  const constant = (value: number) => number(integer(value, target.expr.span));
  return {
    length: () => number(size(target.expr)),
    head: () => indexed(scope, target, constant(0)),
    tail: () => sliced(scope, target, constant(1), undefined),
    take: (count) => sliced(scope, target, undefined, count),
    drop: (count) => sliced(scope, target, count, undefined),
    slice: (from, to) => sliced(scope, target, from, to),
    update: (index, value) => updated(scope, target, index, value),
    concat: (other) => concatenated(scope, target, other),
    prepend: (item) => concatenated(scope, singleton(scope, item, target.type), target),
    removeAt: (index) => {
      const next = number(binary("add", coerce(scope, index, INTEGER), constant(1).expr));
      return concatenated(scope, sliced(scope, target, undefined, index), sliced(scope, target, next, undefined));
    },
  };
}

function onMap(scope: Scope, target: Value): Operations {
  const { library } = scope.world;
  const { expr, type } = target;
  const [key, value] = type.args.map((each) => library.type(each));
  const keys = (map: Expr) => collection("keys", { kind: "set", element: key }, map);
  const lookup = (map: Expr, index: Expr) => collection("index", value, map, index);
  return {
    keys: () => ({ expr: keys(expr), type: typeOf("set", type.args[0]) }),
    values: () => ({ expr: collection("values", { kind: "set", element: value }, expr), type: typeOf("set", type.args[1]) }),
    get: (index) => indexed(scope, target, index),
    add: (index, item) => updated(scope, target, index, item),
    disjoint: (other) => {
      const each = invent(scope, "key", type.args[0], expr.span);
      const [here, there] = [expr, convert(scope, other, type)].map((map) => contains(use(each), keys(map)));
      return fact(forall([each], not(and(expr.span, [here, there]))));
    },
    remove: (index) => {
      const name = `$remove ${spell(type)}`;
      const removal = library.theory(`$theory of ${name}`, (theory) => {
        const without = (map: Expr, gone: Expr) => theory.apply(name, expr.type, map, gone);
        theory.axiom([expr.type, key], (map, gone) => {
          const rest = collection("difference", keys(map).type, keys(map), collection("literal", keys(map).type, gone));
          return [equal(keys(without(map, gone)), rest), [without(map, gone)]];
        });
        theory.axiom([expr.type, key, key], (map, gone, other) => {
          const kept = lookup(without(map, gone), other);
          return [
            implies(binary("ne", other, gone), equal(kept, lookup(map, other))),
            [kept],
            [without(map, gone), lookup(map, other)],
          ];
        });
      });
      return { expr: removal.apply(name, expr.type, expr, convert(scope, index, type.args[0])), type };
    },
    items: () => {
      const pair = typeOf("tuple", ...type.args);
      const [name, result] = [`$items ${spell(type)}`, typeOf("set", pair)];
      const listing = library.theory(`$theory of ${name}`, (theory) => {
        const items = (map: Expr) => theory.apply(name, library.type(result), map);
        theory.axiom([expr.type], (map) => [equal(size(items(map)), size(map)), [items(map)]]);
        theory.axiom([expr.type, library.type(pair)], (map, item) => {
          const [index, inside] = [library.data(pair, "fst", key, item), contains(item, items(map))];
          const stored = and(item.span, [
            contains(index, keys(map)),
            equal(lookup(map, index), library.data(pair, "snd", value, item)),
          ]);
          return [equal(inside, stored), [inside]];
        });
      });
      return { expr: listing.apply(name, library.type(result), expr), type: result };
    },
  };
}

function selectors(scope: Scope, { expr, type }: Value): Operations {
  const { library } = scope.world;
  const part = (name: string, i: number, of = expr): Value => ({
    expr: library.data(type, name, library.type(type.args[i]), of),
    type: type.args[i],
  });
  if (type.kind === "tuple") return { fst: () => part("fst", 0), snd: () => part("snd", 1) };
  const isFirst = library.data(type, type.kind === "option" ? "isEmpty" : "isLeft", BOOL, expr);
  const checked = (name: string, i: number, condition: Expr, other: string): Value => {
    const selected = part(name, i, unchecked(expr));
    return {
      ...selected,
      expr: asserting(because(condition, `${quote(scope, expr.span)} might be ${other}.`, "wrong.case"), selected.expr),
    };
  };
  if (type.kind === "option") {
    return {
      isEmpty: () => fact(isFirst),
      get: () => checked("get", 0, not(isFirst), "None"),
      getOrElse: (other) => {
        const fallback = coerce(scope, other, type.args[0]);
        return {
          expr: evaluating([fallback], conditional(isFirst, unchecked(fallback), part("get", 0).expr)),
          type: type.args[0],
        };
      },
    };
  }
  return {
    isLeft: () => fact(isFirst),
    isRight: () => fact(not(isFirst)),
    left: () => checked("left", 0, isFirst, "a Right"),
    right: () => checked("right", 1, not(isFirst), "a Left"),
  };
}
