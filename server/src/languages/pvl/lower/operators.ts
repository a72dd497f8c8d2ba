// The binary operators, most of which have several meanings.
import type { BinaryOperator, CollectionOperator, Expr } from "../../../core/expressions";
import { BOOL, INT } from "../../../core/types";
import { BOOLEAN, INTEGER, isNumber, RATIONAL, RESOURCE, spell, typeOf, type Value } from "../check/types";
import { illTyped } from "../problems";
import type { Binary } from "../syntax/tree";
import { and, binary, collection, contains, not, truth, unchecked } from "./build";
import { concatenated, singleton, updated } from "./collections";
import { branch, coerce, convert, guarded, inOrder, lower, lowerAs, lowerAssertion, plain, unite } from "./expressions";
import type { Scope } from "./scope";

const ON_NUMBERS = new Map<string, BinaryOperator>([
  ["+", "add"],
  ["-", "sub"],
  ["*", "mul"],
  ["<", "lt"],
  ["<=", "le"],
  [">", "gt"],
  [">=", "ge"],
]);

const ON_SETS = new Map<string, CollectionOperator>([
  ["+", "union"],
  ["-", "difference"],
  ["*", "intersection"],
]);

export function lowerBinary(scope: Scope, node: Binary): Value {
  const { operator, span } = node;
  if (operator === "&&" || operator === "||" || operator === "==>") return shortCircuit(scope, node);
  if (operator === "-*") {
    const [left, right] = [node.left, node.right].map((each) => lowerAssertion({ ...scope, mayInspect: false }, each));
    return { expr: { kind: "wand", left, right, type: BOOL, span }, type: RESOURCE };
  }
  if (operator === "**") {
    const sides = [node.left, node.right].map((each) => lower({ ...scope, effects: undefined }, each));
    const [left, right] = sides.map((each) => coerce(scope, each, RESOURCE));
    return { expr: binary("and", left, right), type: sides.every(({ type }) => type.kind === "boolean") ? BOOLEAN : RESOURCE };
  }
  const [left, right] = inOrder(scope, [node.left, node.right]).map(plain);
  const found = isNumber(left.type) && isNumber(right.type) ? arithmetic(scope, node, left, right) : undefined;
  const value = found ?? onValues(scope, node, left, right);
  if (!value) throw illTyped(span, `\`${operator}\` cannot be applied to ${spell(left.type)} and ${spell(right.type)}.`);
  return value;
}

function shortCircuit(scope: Scope, { operator, left, right, span }: Binary): Value {
  const first = lowerAs(scope, left, BOOLEAN);
  const second = guarded(scope, right);
  const type = operator === "==>" && second.type.kind === "resource" ? RESOURCE : BOOLEAN;
  const expr = coerce(scope, second, type);
  if (second.effects.length === 0)
    return { expr: binary(operator === "&&" ? "and" : operator === "||" ? "or" : "implies", first, expr), type };
  const skipped = { expr: truth(operator !== "&&", span), type: BOOLEAN, effects: [] };
  return branch(scope, operator === "||" ? not(first) : first, [second, skipped], span);
}

function arithmetic(scope: Scope, { operator, span }: Binary, left: Value, right: Value): Value | undefined {
  const whole = left.type.kind === "int" && right.type.kind === "int";
  if (operator === "\\" || (operator === "/" && !whole))
    return { expr: binary("fraction", left.expr, right.expr), type: RATIONAL };
  if (whole && (operator === "/" || operator === "%"))
    return { expr: binary(operator === "/" ? "div" : "mod", left.expr, right.expr), type: INTEGER };
  const core = ON_NUMBERS.get(operator);
  if (!core) return undefined;
  const [a, b] = core === "mul" ? [left.expr, right.expr] : unite(scope, [left, right], span).exprs;
  const expr = binary(core, a, b);
  return { expr, type: expr.type.kind === "bool" ? BOOLEAN : whole ? INTEGER : RATIONAL };
}

function onValues(scope: Scope, { operator, span }: Binary, left: Value, right: Value): Value | undefined {
  const { library } = scope.world;
  const { kind, args } = left.type;
  if (operator === "==" || operator === "!=") {
    const [a, b] = unite(scope, [left, right], span).exprs;
    return { expr: binary(operator === "==" ? "eq" : "ne", a, b), type: BOOLEAN };
  }
  if (operator === "in") return membership(scope, left, right);
  if (operator === "::")
    return right.type.kind === "seq" ? concatenated(scope, singleton(scope, left, right.type), right) : undefined;
  if (kind === "seq" && operator === "+") return concatenated(scope, left, right);
  if (kind === "seq" && operator === "++") return concatenated(scope, left, singleton(scope, right, left.type));
  if (kind === "map" && operator === "++" && right.type.kind === "tuple") {
    const part = (name: string, i: number): Value => {
      const type = right.type.args[i];
      const isLiteral = right.expr.kind === "domainApplication" && right.expr.name.startsWith("$tuple ");
      return { expr: isLiteral ? right.expr.args[i] : library.data(right.type, name, library.type(type), right.expr), type };
    };
    return updated(scope, left, part("fst", 0), part("snd", 1));
  }
  if (kind !== "set" && kind !== "bag") return undefined;
  const other = (operator === "+" ? coerce : convert)(scope, right, typeOf(kind, ...args));
  const core = ON_SETS.get(operator);
  if (core) return { expr: collection(core, left.expr.type, left.expr, other), type: left.type };
  if (!ON_NUMBERS.has(operator)) return undefined;
  const [small, large]: Expr[] = operator.startsWith("<") ? [left.expr, other] : [other, left.expr];
  const strictly = operator.endsWith("=") ? [] : [binary("ne", unchecked(small), unchecked(large))];
  return { expr: and(span, [collection("subset", BOOL, small, large), ...strictly]), type: BOOLEAN };
}

/** In a bag, `in` counts. */
export function membership(scope: Scope, item: Value, { expr, type }: Value): Value | undefined {
  if (!["seq", "set", "bag", "map"].includes(type.kind)) return undefined;
  const test = contains(convert(scope, item, type.args[0]), expr);
  return type.kind === "bag" ? { expr: { ...test, type: INT }, type: INTEGER } : { expr: test, type: BOOLEAN };
}
