// The built-in operations on values.
import type { Binary, CollectionOperation } from "../core/expressions";
import type { Rational } from "../core/rational";
import type { Span } from "../core/span";
import { giveUp, goWrong, type State } from "./state";
import {
  asBoolean,
  asCollection,
  asInteger,
  asMapping,
  asRational,
  bool,
  collection,
  equal,
  int,
  mapping,
  perm,
  type Value,
} from "./values";

const LARGEST = 1n << 512n;

/** Fuel counts steps, so no step may be slow. Numbers explode in a loop that squares, or in a cycle of wildcards. */
export function bounded(number: Rational, span: Span): Rational {
  return number.numerator > LARGEST || -number.numerator > LARGEST || number.denominator > LARGEST
    ? giveUp("fuel", span)
    : number;
}

/** `and`, `or` and `implies` come here only if the left operand does not decide them. */
export function binaryOperation(state: State, expr: Binary, left: Value, right: Value): Value {
  const order = () => asRational(left).compare(asRational(right));
  switch (expr.operator) {
    case "and":
    case "or":
    case "implies":
      return bool(asBoolean(right));
    case "eq":
      return bool(equal(left, right));
    case "ne":
      return bool(!equal(left, right));
    case "lt":
      return bool(order() < 0);
    case "le":
      return bool(order() <= 0);
    case "gt":
      return bool(order() > 0);
    case "ge":
      return bool(order() >= 0);
    case "add":
    case "sub":
    case "mul": {
      const [a, b] = [asRational(left), asRational(right)];
      const result = bounded(expr.operator === "add" ? a.plus(b) : expr.operator === "sub" ? a.minus(b) : a.times(b), expr.span);
      return expr.type.kind === "int" ? int(result.numerator) : perm(result);
    }
    case "bitAnd":
      return int(asInteger(left) & asInteger(right));
    case "bitOr":
      return int(asInteger(left) | asInteger(right));
    case "bitXor":
      return int(asInteger(left) ^ asInteger(right));
    case "shiftLeft":
    case "shiftRight": {
      const [a, count] = [asInteger(left), asInteger(right)];
      if (count < 0n) giveUp("unspecified", expr.span);
      if (count > 512n || a > LARGEST || -a > LARGEST) giveUp("fuel", expr.span);
      return int(expr.operator === "shiftLeft" ? a << count : a >> count);
    }
    case "div":
    case "mod":
    case "quotient":
    case "remainder":
    case "fraction": {
      if (asRational(right).sign === 0)
        return expr.total ? giveUp("unspecified", expr.span) : goWrong(state, "division.by.zero", expr.right.span);
      if (expr.operator === "fraction") return perm(bounded(asRational(left).dividedBy(asRational(right)), expr.span));
      const [a, b] = [asInteger(left), asInteger(right)];
      if (expr.operator === "quotient" || expr.operator === "remainder") return int(expr.operator === "quotient" ? a / b : a % b);
      const remainder = a % b < 0n ? (a % b) + (b < 0n ? -b : b) : a % b;
      return int(expr.operator === "mod" ? remainder : (a - remainder) / b);
    }
  }
}

/** The elements of `from`, less one occurrence for each element of `removed`. */
function without(from: readonly Value[], removed: readonly Value[]): Value[] {
  const left = [...from];
  for (const element of removed) {
    const index = left.findIndex((each) => equal(each, element));
    if (index >= 0) left.splice(index, 1);
  }
  return left;
}

/** The elements of a collection, or the keys of a map. */
export function membersOf(value: Value): readonly Value[] {
  return value.kind === "map" ? value.entries.map(([key]) => key) : asCollection(value).elements;
}

export function collectionOperation(state: State, expr: CollectionOperation, args: readonly Value[]): Value {
  const [first, second, third] = args;
  const like = (elements: readonly Value[]) => {
    state.machine.spend(expr.span, elements.length);
    return collection(asCollection(first).kind, elements);
  };
  const position = () => {
    const index = Number(asInteger(second));
    if (expr.total && (index < 0 || index >= membersOf(first).length)) giveUp("unspecified", expr.span);
    if (index < 0) goWrong(state, "seq.index.negative", expr.span);
    return index < membersOf(first).length ? index : goWrong(state, "seq.index.length", expr.span);
  };
  const count = () => Math.max(0, Number(asInteger(second)));

  switch (expr.operator) {
    case "literal": {
      const { kind } = expr.type;
      if (kind === "seq" || kind === "set" || kind === "multiset") return collection(kind, args);
      return mapping(args.flatMap((key, i) => (i % 2 === 0 ? [[key, args[i + 1]]] : [])));
    }
    case "range": {
      const length = Math.max(0, Number(asInteger(second) - asInteger(first)));
      state.machine.spend(expr.span, length);
      return collection(
        "seq",
        Array.from({ length }, (_, i) => int(asInteger(first) + BigInt(i))),
      );
    }
    case "size":
      return int(membersOf(first).length);
    case "contains": {
      const occurrences = membersOf(second).filter((each) => equal(each, first)).length;
      return second.kind === "multiset" ? int(occurrences) : bool(occurrences > 0);
    }
    case "index":
      if (first.kind !== "map") return membersOf(first)[position()];
      return first.entries.find(([key]) => equal(key, second))?.[1] ?? goWrong(state, "map.key.contains", expr.span);
    case "update":
      return first.kind === "map" ? mapping([...first.entries, [second, third]]) : like(membersOf(first).with(position(), third));
    case "append":
    case "union":
      return like([...membersOf(first), ...membersOf(second)]);
    case "take":
      return like(membersOf(first).slice(0, count()));
    case "drop":
      return like(membersOf(first).slice(count()));
    case "intersection":
      return like(without(membersOf(first), without(membersOf(first), membersOf(second))));
    case "difference":
      return like(without(membersOf(first), membersOf(second)));
    case "subset":
      return bool(without(membersOf(first), membersOf(second)).length === 0);
    case "keys":
      return collection("set", membersOf(first));
    case "values":
      return collection(
        "set",
        asMapping(first).entries.map(([, value]) => value),
      );
  }
}
