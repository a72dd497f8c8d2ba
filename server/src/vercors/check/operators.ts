// The binary operators, most of which have several meanings.
import type { BinaryOperator, CollectionOperator } from "../../core/expressions";
import type { Span } from "../../core/span";
import { and, binary, builtin, collection, unchecked } from "../../ir/build";
import { illTyped } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { BOOLEAN, isCollection, isNumber, RESOURCE, spell } from "../../ir/types";
import type { Binary, Call, Expression } from "../syntax/tree";
import { checkCall } from "./calls";
import { checkClassTest } from "./casts";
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
  const { operator } = node;
  const inner =
    operator === "-*" ? { ...context, isCode: false, mayInspect: false } : operator === "**" ? specifying(context) : context;
  return checkClassTest(context, node) ?? applyBinary(context, node, check(inner, node.left), check(inner, node.right));
}

export function applyBinary(context: Context, node: Binary, left: Expr, right: Expr): Expr {
  const { operator, span } = node;
  if (operator === "-*")
    return { kind: "wand", left: coerce(left, RESOURCE), right: coerce(right, RESOURCE), type: RESOURCE, span };
  if (operator === "**") return binary("and", coerce(left, RESOURCE), coerce(right, RESOURCE));
  const connective = CONNECTIVES.get(operator);
  if (connective) {
    const isResource = connective === "implies" && right.type.kind === "resource";
    return binary(connective, coerce(left, BOOLEAN), coerce(right, isResource ? RESOURCE : BOOLEAN));
  }
  const found = [plain(left), plain(right)].every(({ type }) => isNumber(type))
    ? arithmetic(context, node, left, right)
    : undefined;
  const value = found ?? onValues(context, node, left, right);
  if (!value) throw illTyped(span, `\`${operator}\` cannot be applied to ${spell(left.type)} and ${spell(right.type)}.`);
  return value;
}

function arithmetic({ globals }: Context, { operator, span }: Binary, left: Expr, right: Expr): Expr | undefined {
  const isWhole = left.type.kind === "int" && right.type.kind === "int";
  if (operator === "\\" || (operator === "/" && !isWhole)) return binary("fraction", left, right);
  const [quotient, remainder] = globals.isManaged ? (["quotient", "remainder"] as const) : (["div", "mod"] as const);
  if (isWhole && (operator === "/" || operator === "%")) return binary(operator === "/" ? quotient : remainder, left, right);
  const meant = ON_NUMBERS.get(operator);
  if (!meant) return undefined;
  const [a, b] = meant === "mul" ? [left, right] : unite([left, right], span).values;
  return binary(meant, a, b);
}

/** `a + b` calls the `+` of a, or else the `right+` of b. */
function overloaded(context: Context, left: Expr, right: Expr, span: Span): Expr | undefined {
  const has = ({ type }: Expr, name: string) => (context.globals.homeOf(type)?.members.own(name).length ?? 0) > 0;
  const text = has(left, "+") ? "+" : "right+";
  if (!has(left, "+") && !has(right, text)) return undefined;
  return inOrder(context, [left, right], (operands) => {
    const [receiver, other] = text === "+" ? operands : operands.toReversed();
    return checkCall(context, callOf(receiver, text, [other], span));
  });
}

export const checked = (value: Expr): Expression => ({ kind: "checked", value, span: value.span });

/** For a construct that stands for a call. */
export function callOf(receiver: Expr, text: string, args: readonly Expr[], span: Span): Call {
  const name = { kind: "name", text, span } as const;
  return {
    kind: "call",
    receiver: checked(receiver),
    nullSafe: false,
    name,
    args: args.map(checked),
    given: [],
    yields: [],
    span,
  };
}

function onValues(context: Context, { operator, span }: Binary, left: Expr, right: Expr): Expr | undefined {
  const { kind } = left.type;
  if (operator === "==" || operator === "!=") {
    const areObjects = [left, right].every(({ type }) => type.ancestry ?? type.isReference);
    const [a, b] = areObjects ? [left, right] : unite([left, right], span).values;
    return binary(operator === "==" ? "eq" : "ne", a, b);
  }
  if (operator === "+" && (kind === "class" || (right.type.kind === "class" && !isCollection(left.type))))
    return overloaded(context, left, right, span);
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
