// What the type of a value promises: a frac lies in (0, 1] and a zfrac in [0, 1], however deep inside the value it is.
import type { Expr, FieldAccess } from "../../../core/expressions";
import { BOOL, INT } from "../../../core/types";
import { INTEGER, type PvlType, type Value } from "../check/types";
import {
  amount,
  and,
  because,
  between,
  binary,
  collection,
  contains,
  forall,
  implies,
  integer,
  not,
  size,
  unchecked,
  use,
} from "./build";
import { invent, type Scope } from "./scope";

/** Arrays and objects have none of their own: the range of a location comes with the permission to it. */
export function hasRange({ kind, args }: PvlType): boolean {
  if (kind === "frac" || kind === "zfrac") return true;
  return kind !== "array" && kind !== "class" && kind !== "adt" && args.some(hasRange);
}

export function rangeOf(scope: Scope, value: Value): Expr[] {
  return hasRange(value.type) ? partsOf(scope, value) : [];
}

/** Whoever holds some of a location knows its range, and must show it to give that away. */
export function rangeOfLocation(scope: Scope, location: FieldAccess, type: PvlType, share: Expr): Expr[] {
  const isPositive = share.kind === "amount" && share.amount !== "none";
  return rangeOf(scope, { expr: unchecked(location), type }).map((range) =>
    isPositive ? range : implies(binary("lt", amount("none", share.span), unchecked(share)), range),
  );
}

function partsOf(scope: Scope, { expr, type }: Value): Expr[] {
  const { library } = scope.world;
  const { span } = expr;
  const inside = (part: Expr, i: number) => and(span, rangeOf(scope, { expr: part, type: type.args[i] }));
  const selected = (name: string, i: number) => inside(library.data(type, name, library.type(type.args[i]), expr), i);
  const forEach = (of: PvlType, claim: (each: Expr) => Expr) => {
    const variable = invent(scope, "each", of, span);
    return [forall([variable], claim(use(variable)))];
  };
  const at = (index: Expr, i: number) => inside(collection("index", library.type(type.args[i]), expr, index), i);
  switch (type.kind) {
    case "seq":
      return forEach(INTEGER, (index) => implies(between(integer(0, span), index, size(expr)), at(index, 0)));
    case "set":
      return forEach(type.args[0], (item) => implies(contains(item, expr), inside(item, 0)));
    case "bag":
      return forEach(type.args[0], (item) =>
        implies(binary("gt", collection("contains", INT, item, expr), integer(0, span)), inside(item, 0)),
      );
    case "map":
      return forEach(type.args[0], (key) => implies(contains(key, expr), and(span, [inside(key, 0), at(key, 1)])));
    case "option":
      return [implies(not(library.data(type, "isEmpty", BOOL, expr)), selected("get", 0))];
    case "either": {
      const isLeft = library.data(type, "isLeft", BOOL, expr);
      return [implies(isLeft, selected("left", 0)), implies(not(isLeft), selected("right", 1))];
    }
    case "tuple":
      return [selected("fst", 0), selected("snd", 1)];
    default: {
      const [operator, words] = type.kind === "frac" ? (["lt", "above"] as const) : (["le", "at least"] as const);
      const range = and(span, [binary(operator, amount("none", span), expr), binary("le", expr, amount("write", span))]);
      return [because(range, `a ${type.kind} must be ${words} none, and at most write.`)];
    }
  }
}
