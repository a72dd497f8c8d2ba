// The members of structs, and claims about each scalar that a value consists of.
import type { Span } from "../../../core/span";
import { and, at, between, binary, forall, implies, integer, use } from "../../../ir/build";
import { substitute } from "../../../ir/traversal";
import type { Expr, Quantifier, Variable } from "../../../ir/tree";
import { INT } from "../../../ir/types";
import { illTyped } from "../problems";
import type { Named } from "../syntax/tree";
import { arithmetic, dereferenced, shifted } from "./operators";
import type { Scope } from "./scope";
import { type Component, constant, type CType, INTEGERS, irType, isSupported, MATHEMATICAL, membersOf, spell } from "./types";
import { castInteger, loaded, number, type Value, zeroOf } from "./values";

/** The members that lead to the one with this name: more than one if it is in an anonymous struct. */
export function pathTo(type: CType, { name, nameSpan }: Named): readonly Component[] {
  const search = (owner: CType): Component[] | undefined => {
    const members = owner.kind === "struct" ? membersOf(owner, nameSpan) : [];
    const own = members.find((each) => each.name === name);
    if (own) return [own];
    for (const each of members) {
      const rest = each.name.startsWith("#") ? search(each.type) : undefined;
      if (rest) return [each, ...rest];
    }
    return undefined;
  };
  const path = search(type);
  if (path) return path;
  // It may be in an anonymous union.
  for (const each of type.kind === "struct" ? membersOf(type, nameSpan) : [])
    if (each.name.startsWith("#")) irType(each.type, nameSpan);
  return illTyped(nameSpan, `The type ${spell(type)} has no member ${name}.`);
}

export function member(record: Value, { name, type }: Component, span: Span): Value {
  const expr: Expr = { kind: "member", record: record.expr, member: name, type: irType(type, span), span };
  return { ...record, expr, type: record.type.isConst ? constant(type) : type };
}

/** The claim about each scalar, taken from all these values at once. They have one type. */
function everyScalar(
  scope: Scope,
  values: readonly Value[],
  span: Span,
  claim: (scalars: readonly Value[]) => Expr,
  isWhole = false,
): Expr {
  const [{ type }] = values;
  scope.task.expansion.grow(values.length, span);
  if (type.kind === "struct") {
    const members = membersOf(type, span).filter((each) => isWhole || isSupported(each.type));
    return and(
      span,
      members.map((each) =>
        everyScalar(
          scope,
          values.map((value) => member(value, each, span)),
          span,
          claim,
          isWhole,
        ),
      ),
    );
  }
  if (type.kind !== "array" || !type.length) return claim(values);
  const index = scope.task.variable({ name: "k", nameSpan: span }, INT);
  const elements = values.map((each) => elementOf(scope, each, use(index), span));
  return forall(
    [index],
    implies(between(integer(0, span), use(index), type.length), everyScalar(scope, elements, span, claim, isWhole)),
  );
}

/** An array that is a value of another moment has the elements of that moment. */
export function elementOf(scope: Scope, array: Value, index: Expr, span: Span): Value {
  const { inner, label } = unwrapped(array.expr);
  if (label === undefined) return dereferenced(shifted(loaded(scope, array), index, span), span);
  const variable = scope.task.variable({ name: "index", nameSpan: span }, INT);
  const { expr, type } = elementOf(scope, { expr: inner, type: array.type }, use(variable), span);
  const body: Expr = { kind: "old", label, body: expr, type: expr.type, span };
  return { expr: { kind: "let", variable, value: index, body, type: expr.type, span }, type };
}

/** `\at(s, L).m` is `\at(s.m, L)`. */
function unwrapped(expr: Expr): { readonly inner: Expr; readonly label?: string } {
  if (expr.kind === "old") return { inner: expr.body, label: expr.label };
  if (expr.kind !== "member") return { inner: expr };
  const { inner, label } = unwrapped(expr.record);
  return { inner: { ...expr, record: inner }, label };
}

/** ACSL's `==` on structs. The library's contracts do not mind members that no program can read. */
export function sameValues(scope: Scope, left: Value, right: Value, span: Span): Expr {
  const isWhole = !scope.symbols.isLibrary(span);
  return everyScalar(scope, [left, right], span, ([a, b]) => at(span, binary("eq", a.expr, b.expr)), isWhole);
}

/** Each byte of the place is the given one, as after `memset`. Of a pointer that says something only if the byte is zero. */
export function filled(scope: Scope, place: Value, given: Value, span: Span): Expr {
  const byte: Value = { expr: castInteger(scope, given, INTEGERS["unsigned char"]), type: MATHEMATICAL };
  return everyScalar(scope, [place], span, ([{ expr, type }]) => {
    const ifZero = implies(binary("eq", given.expr, integer(0, span)), binary("eq", expr, zeroOf(type, span)));
    if (type.kind !== "integer") return ifZero;
    const ones = number((256n ** type.size - 1n) / 255n, MATHEMATICAL, span);
    return binary("eq", expr, castInteger(scope, type.size === 1n ? byte : arithmetic(scope, "*", ones, byte, span), type));
  });
}

/** `\forall k; g ==> a && (\forall j; b)` as one quantifier for each scalar, so that each has a trigger of its own. */
export function distributed({ task }: Scope, whole: Quantifier): Expr {
  const split = (variables: readonly Variable[], guards: readonly Expr[], claim: Expr): Expr[] => {
    if (claim.kind === "quantifier" && claim.quantifier === "forall")
      return split([...variables, ...claim.variables], guards, claim.body);
    if (claim.kind === "binary" && claim.operator === "implies") return split(variables, [...guards, claim.left], claim.right);
    if (claim.kind === "binary" && claim.operator === "and")
      return [claim.left, claim.right].flatMap((each) => split(variables, guards, each));
    const twins = variables.map((each) => task.names.twin(each));
    const renaming = new Map(variables.map(({ name }, i) => [name, use(twins[i])]));
    return [forall(twins, substitute(implies(and(whole.span, guards), claim), renaming))];
  };
  return and(whole.span, split([], [], whole));
}
