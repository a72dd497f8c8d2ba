// The binary operators, most of which have several meanings.
import type { BinaryOperator, CollectionOperator } from "../../core/expressions";
import { and, binary, builtin, collection, unchecked } from "../../ir/build";
import { illTyped } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { BOOLEAN, isNumber, RESOURCE, spell } from "../../ir/types";
import type { Binary } from "../syntax/tree";
import { concatenated, membership, singleton, updated } from "./collections";
import { type Context, specifying } from "./context";
import { coerce, convert, inOrder, plain, unite } from "./conversions";
import { check } from "./expressions";

const CONNECTIVES = new Map<string, BinaryOperator>([
  ["&&", "and"],
  ["||", "or"],
  ["==>", "implies"],
]);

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

export function checkBinary(context: Context, node: Binary): Expr {
  const { operator, span } = node;
  const inner =
    operator === "-*" ? { ...context, isCode: false, mayInspect: false } : operator === "**" ? specifying(context) : context;
  const [left, right] = [check(inner, node.left), check(inner, node.right)];
  if (operator === "-*")
    return { kind: "wand", left: coerce(left, RESOURCE), right: coerce(right, RESOURCE), type: RESOURCE, span };
  if (operator === "**") return binary("and", coerce(left, RESOURCE), coerce(right, RESOURCE));
  const connective = CONNECTIVES.get(operator);
  if (connective) {
    const isResource = connective === "implies" && right.type.kind === "resource";
    return binary(connective, coerce(left, BOOLEAN), coerce(right, isResource ? RESOURCE : BOOLEAN));
  }
  const found = [plain(left), plain(right)].every(({ type }) => isNumber(type)) ? arithmetic(node, left, right) : undefined;
  const value = found ?? onValues(context, node, left, right);
  if (!value) throw illTyped(span, `\`${operator}\` cannot be applied to ${spell(left.type)} and ${spell(right.type)}.`);
  return value;
}

function arithmetic({ operator, span }: Binary, left: Expr, right: Expr): Expr | undefined {
  const isWhole = left.type.kind === "int" && right.type.kind === "int";
  if (operator === "\\" || (operator === "/" && !isWhole)) return binary("fraction", left, right);
  if (isWhole && (operator === "/" || operator === "%")) return binary(operator === "/" ? "div" : "mod", left, right);
  const meant = ON_NUMBERS.get(operator);
  if (!meant) return undefined;
  const [a, b] = meant === "mul" ? [left, right] : unite([left, right], span).values;
  return binary(meant, a, b);
}

function onValues(context: Context, { operator, span }: Binary, left: Expr, right: Expr): Expr | undefined {
  const { kind } = left.type;
  if (operator === "==" || operator === "!=") {
    const [a, b] = unite([left, right], span).values;
    return binary(operator === "==" ? "eq" : "ne", a, b);
  }
  if (operator === "in") return membership(left, right);
  if (operator === "::") return right.type.kind === "seq" ? concatenated(singleton(left, right.type), right) : undefined;
  if (kind === "seq" && operator === "+") return concatenated(left, right);
  if (kind === "seq" && operator === "++") return concatenated(left, singleton(right, left.type));
  if (kind === "map" && operator === "++" && right.type.kind === "tuple") {
    if (right.kind === "builtin" && right.operator === "tuple") return updated(left, right.args[0], right.args[1]);
    const [key, value] = right.type.args;
    return inOrder(context, [left, right], ([map, pair]) => updated(map, builtin("fst", key, pair), builtin("snd", value, pair)));
  }
  if (kind !== "set" && kind !== "bag") return undefined;
  const other = (operator === "+" ? coerce : convert)(right, left.type);
  const meant = ON_SETS.get(operator);
  if (meant) return collection(meant, left.type, left, other);
  if (!ON_NUMBERS.has(operator)) return undefined;
  return inOrder(context, [left, other], (sides) => {
    const [small, large] = operator === "<" || operator === "<=" ? sides : sides.toReversed();
    const strictly = operator === "<" || operator === ">" ? [binary("ne", unchecked(small), unchecked(large))] : [];
    return and(span, [collection("subset", BOOLEAN, small, large), ...strictly]);
  });
}
