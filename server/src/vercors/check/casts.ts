// Type tests and casts. Where the static types decide a test, no proof has to.
import {
  asserting,
  because,
  binary,
  equal,
  evaluating,
  hasClass,
  instanceOf,
  nonNull,
  not,
  nullOf,
  truth,
  unchecked,
} from "../../ir/build";
import { illTyped, unsupported } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { asAncestor, isReference, same, spell, type Type } from "../../ir/types";
import { namedType } from "../syntax/read-expressions";
import type { Binary, Cast, Expression } from "../syntax/tree";
import { type Context, specifying, textOf } from "./context";
import { coerce, inOrder, plain } from "./conversions";
import { check } from "./expressions";
import { fits, resolveType } from "./types";

/** The JVM keeps no type arguments, so it can neither test nor check them. They must follow from the static type. */
function refuseErased(object: Expr, type: Type): void {
  if (!isReference(object.type) || !isReference(type))
    throw illTyped(object.span, `${spell(object.type)} and ${spell(type)} must both be types of objects.`);
  const isDetermined = (parameter: Type) =>
    asAncestor({ ...type, args: type.ancestry?.parameters ?? [] }, object.type)?.args.includes(parameter);
  const isKnown = type.args.length === 0 || (fits(type, object.type) && type.ancestry?.parameters.every(isDetermined));
  if (type.kind !== "class" || !isKnown)
    throw unsupported(object.span, `A test or a cast from ${spell(object.type)} to ${spell(type)}`);
}

export function typeTest(object: Expr, type: Type, context: Context): Expr {
  if (isReference(object.type) && fits(object.type, type)) return nonNull(object);
  refuseErased(object, type);
  if (!context.globals.homeOf(type) || context.globals.isUnstated(type))
    throw unsupported(object.span, `A test or a cast to ${spell(type)}`);
  if (type.ancestry && object.type.kind !== "array") return instanceOf(object, type);
  return inOrder(context, [object], (operands) => evaluating(operands, truth(false, object.span)));
}

/** `\typeof(x) == \type(C)`. Classes are no values, so this is the only place for either. */
export function checkClassTest(context: Context, { operator, left, right, span }: Binary): Expr | undefined {
  const operandOf = (name: string) =>
    [left, right].flatMap((each): readonly Expression[] => (each.kind === "call" && each.name.text === name ? each.args : []));
  const [[tested], named] = [operandOf("\\typeof"), operandOf("\\type")];
  if (
    (operator !== "==" && operator !== "!=") ||
    named.length !== 1 ||
    named[0].kind !== "name" ||
    operandOf("\\typeof").length !== 1
  )
    return undefined;
  const [object, type] = [check(specifying(context), tested), resolveType(context, namedType(named[0]))];
  if (context.globals.homeOf(type)?.owner.java?.isInterface)
    throw illTyped(span, `${type.name} is an interface, and the class of no object.`);
  refuseErased(object, type);
  const test = type.ancestry && object.type.kind !== "array" ? hasClass(object, type) : typeTest(object, type, context);
  return operator === "==" ? test : not(test);
}

export function checkCast(context: Context, { type: written, operand, span }: Cast): Expr {
  const [type, value] = [resolveType(context, written), plain(check(context, operand))];
  if (type.bounds && value.type.kind === "int") return { kind: "unary", operator: "cast", operand: value, type, span };
  if (!isReference(type)) return coerce(value, type);
  if (fits(value.type, type)) return retyped(value, type);
  return inOrder(context, [value], ([object]) => {
    const test = binary("or", equal(object, nullOf(object.type, span)), typeTest(unchecked(object), type, context));
    const text = `${textOf(context, operand.span)} might not be of the type ${spell(type)}.`;
    return { ...asserting(because({ ...test, span }, text, "cast.failed"), unchecked(object)), type };
  });
}

/** The object as one of a supertype. The node of a call, of `new` or of a constant must keep the type of what it gives. */
export function retyped(value: Expr, type: Type): Expr {
  if (same(value.type, type)) return value;
  if (["variable", "null", "field", "element", "application"].includes(value.kind)) return { ...value, type };
  return {
    kind: "conditional",
    condition: truth(true, value.span),
    then: value,
    otherwise: nullOf(type, value.span),
    type,
    span: value.span,
  };
}
