// The expressions that Java has beside those of the specifications, and those that mean something else in code that is run.
import type { Span } from "../../../core/span";
import { builtin, conditional, integer, use } from "../../../ir/build";
import { illTyped, unsupported } from "../../../ir/problems";
import { allExpressions, children, withChildren } from "../../../ir/traversal";
import type { Expr, Variable } from "../../../ir/tree";
import { BOOLEAN, same, spell, type Type } from "../../../ir/types";
import { assignable } from "../../../vercors/check/calls";
import { checkCast } from "../../../vercors/check/casts";
import { stringOf } from "../../../vercors/check/collections";
import { type Context, textOf } from "../../../vercors/check/context";
import { coerce, plain } from "../../../vercors/check/conversions";
import { check, checkAll, checkAs, checkNode } from "../../../vercors/check/expressions";
import { checkName } from "../../../vercors/check/names";
import { applyBinary, checked } from "../../../vercors/check/operators";
import { common, contains, resolveType } from "../../../vercors/check/types";
import type { Binary, Expression, Store } from "../../../vercors/syntax/tree";
import { JAVA_CHAR, JAVA_INT, wrapped } from "../primitives";
import { cast, onBooleans, onInteger, onIntegers } from "./arithmetic";
import type { JavaGlobals } from "./globals";

/** The variable that counts the elements in a `for` over an array. */
export const INDEX = "\\index";

const SIGNS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"];

export function checkJavaExpression(globals: JavaGlobals, context: Context, node: Expression): Expr | undefined {
  const { span } = node;
  const isCode = globals.isCode(span);
  switch (node.kind) {
    case "text":
      return globals.applyStub("String.of", [stringOf(node.value, span)], span);
    case "constant": {
      const parent = node.word === "super" ? context.home?.parents.at(0) : undefined;
      return parent && { ...checkNode(context, { ...node, word: "this" }), type: parent };
    }
    case "call":
      return node.name.text === INDEX && node.args.length === 0 ? checkName(context, node.name) : undefined;
    case "unary": {
      if (!isCode || node.operator === "not") return undefined;
      const operand = check(context, node.operand);
      return onInteger(node.operator, operand.type.kind === "int" ? operand : coerce(operand, JAVA_INT));
    }
    case "binary":
      if (!SIGNS.includes(node.operator)) return undefined;
      return apply(globals, context, node, check(context, node.left), check(context, node.right));
    case "cast": {
      const [type, operand] = [resolveType(context, node.type), check(context, node.operand)];
      return type.bounds && operand.type.kind === "int"
        ? cast(operand, type)
        : checkCast(context, { ...node, operand: checked(operand) });
    }
    case "conditional": {
      const [condition, then, otherwise] = checkAll(context, [node.condition, node.then, node.otherwise]);
      if (!isCode || then.type.kind !== "int" || otherwise.type.kind !== "int")
        return checkNode(context, { ...node, condition: checked(condition), then: checked(then), otherwise: checked(otherwise) });
      return conditional(coerce(condition, BOOLEAN), then, otherwise, numericType(context, then, otherwise));
    }
    case "store":
      return checkStore(globals, context, node);
    case "arrayOf": {
      refuseEffect(context, span, "A new array");
      const type = resolveType(context, node.type);
      const array = context.work.names.temporary(textOf(context, span), type, span);
      const stores = node.items.map((item, i) => {
        const element: Expr = {
          kind: "element",
          array: use(array),
          index: integer(i, item.span),
          type: type.args[0],
          span: item.span,
        };
        return naming(context, store(element, checkAs(context, item, element.type)));
      });
      return letting([[array, { kind: "newArray", type, sizes: [integer(stores.length, span)], span }], ...stores], use(array));
    }
    default:
      return undefined;
  }
}

/** JLS 15.25.2. */
function numericType({ work }: Context, a: Expr, b: Expr): Type {
  const isFixed = (each: Expr) =>
    each.kind === "variable"
      ? work.finals.has(each.name)
      : each.kind === "field"
        ? each.isFinal
        : !("callee" in each || each.kind === "element");
  const [narrow, wide] = contains(a.type, b.type) ? [b, a] : [a, b];
  if (
    wide.type.name === JAVA_INT.name &&
    !contains(narrow.type, JAVA_INT) &&
    wide.kind !== "integer" &&
    allExpressions([wide]).every(isFixed)
  )
    throw unsupported(
      wide.span,
      `Beside a ${narrow.type.name} in \`?:\`, an int that might be a constant`,
      "Cast the other to int.",
    );
  const takes = ({ type }: Expr, other: Expr) =>
    type.name !== JAVA_INT.name &&
    other.kind === "integer" &&
    other.type.name === JAVA_INT.name &&
    wrapped(other.value, type) === other.value;
  if (takes(a, b) || takes(b, a)) return (takes(a, b) ? a : b).type;
  const type = common(a.type, b.type);
  return type?.bounds ? type : JAVA_INT;
}

function apply(globals: JavaGlobals, context: Context, node: Binary, left: Expr, right: Expr): Expr {
  const { operator, span } = node;
  const string = globals.stub("String").type;
  if (operator === "+" && [left, right].some(({ type }) => same(type, string))) {
    refuseEffect(context, span, "A new string");
    return globals.applyStub(
      "String.joined",
      [left, right].map((each) => asString(globals, plain(each), string)),
      span,
    );
  }
  const kinds = `${left.type.kind} ${right.type.kind}`;
  const value =
    kinds === "int int"
      ? onIntegers(operator, left, right, globals.isCode(span))
      : kinds === "boolean boolean"
        ? onBooleans(context, operator, left, right)
        : undefined;
  return value ?? applyBinary(context, node, left, right);
}

function asString(globals: JavaGlobals, value: Expr, string: Type): Expr {
  const { type, span } = value;
  if (type.kind === "null" || same(type, string)) return value;
  if (type.name === JAVA_CHAR.name) return globals.applyStub("String.ofChar", [value], span);
  if (type.kind === "int" || type.kind === "boolean")
    return globals.applyStub(`String.${type.kind === "int" ? "ofNumber" : "ofTruth"}`, [value], span);
  throw unsupported(span, `A ${spell(type)} as a part of a string`, "Call its `toString`.");
}

function refuseEffect({ isCode }: Context, span: Span, what: string): void {
  if (!isCode) throw illTyped(span, `${what} cannot stand in a pure method or a specification.`);
}

type Named = readonly [Variable, Expr];

const store = (target: Expr, value: Expr): Expr => builtin("store", target.type, target, value);
const naming = (context: Context, value: Expr): Named => [
  context.work.names.temporary(textOf(context, value.span), value.type, value.span),
  value,
];
const letting = (values: readonly Named[], last: Expr): Expr =>
  values.reduceRight(
    (body, [variable, value]): Expr => ({ kind: "let", variable, value, body, type: body.type, span: body.span }),
    last,
  );

/** The value that `target op= operand` stores, which is cast to the type of the target. */
export function compound(globals: JavaGlobals, context: Context, node: Binary, previous: Expr): Expr {
  const value = { ...apply(globals, context, node, previous, check(context, node.right)), span: node.span };
  return value.type.kind === "int" && !contains(previous.type, value.type)
    ? cast(value, previous.type)
    : coerce(value, previous.type);
}

function checkStore(
  globals: JavaGlobals,
  context: Context,
  { target: written, operator, value: right, isPostfix, span }: Store,
): Expr {
  refuseEffect(context, span, "An assignment");
  const place = assignable(context, check(context, written));
  if (!operator) return { ...store(place, checkAs(context, right, place.type)), span };
  // The operands of the target are evaluated once, and its value is read before the other operand is evaluated.
  const isSelf = (each: Expr) => each.kind === "variable" && each.name === context.self?.name;
  const operands =
    place.kind === "field" && children(place).some(isSelf) ? [] : children(place).map((each) => naming(context, each));
  const target =
    operands.length > 0
      ? withChildren(
          place,
          operands.map(([each]) => use(each)),
        )
      : place;
  const previous = naming(context, target);
  const value = compound(globals, context, { kind: "binary", operator, left: written, right, span }, use(previous[0]));
  const stored = naming(context, { ...store(target, value), span });
  return letting([...operands, previous, stored], use((isPostfix ? previous : stored)[0], span));
}
