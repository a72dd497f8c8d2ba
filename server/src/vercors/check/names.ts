// Variables and fields: a name on its own, and a name after a dot.
import type { Span } from "../../core/span";
import { builtin, use } from "../../ir/build";
import { illTyped } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { INT, isNumber, substituteType } from "../../ir/types";
import { BUILT_IN } from "../syntax/tokens";
import type { Expression, Member, Name } from "../syntax/tree";
import { operation, propertiesOf } from "./collections";
import { type Context, type Meaning, resolveName, textOf } from "./context";
import { check } from "./expressions";
import type { Home } from "./globals";

const isValue = ({ kind }: Meaning) => kind === "variable" || kind === "field";

/** `new` and `fork` call the others. */
export function isCallable(meaning: Meaning): boolean {
  return (
    meaning.kind === "routine" && meaning.signature.callable.kind !== "constructor" && meaning.signature.callable.kind !== "run"
  );
}

export const isMember = (meaning: Meaning): boolean => meaning.kind === "field" || isCallable(meaning);

/** Offers all that an expression could start with. */
export function offerOperands({ scope, globals }: Context, span: Span): void {
  if (!scope.index?.isCompleting(span)) return;
  scope.offer(span, (meaning) => isValue(meaning) || isCallable(meaning) || meaning.kind === "owner");
  scope.offerWords(span, [...BUILT_IN, "\\array", "\\matrix", "\\values"]);
  for (const { owner, members } of globals.homes.values()) if (owner.kind === "adt") scope.offer(span, isCallable, members);
}

export function checkName(context: Context, name: Name): Expr {
  const { text, span } = name;
  offerOperands(context, span);
  const meaning = resolveName(context, name, isValue);
  if (meaning?.kind === "variable") return use(meaning.variable, span);
  if (meaning?.kind !== "field") throw illTyped(span, `There is no variable or field ${text} here.`);
  return fieldOf(meaning, context.self && !meaning.field.isStatic ? use(context.self, span) : undefined, span);
}

function fieldOf({ field, owner: declared }: Extract<Meaning, { kind: "field" }>, receiver: Expr | undefined, span: Span): Expr {
  const { name, isStatic, isFinal } = field;
  if (!isStatic && !receiver) throw illTyped(span, `The field ${name} belongs to an object, and there is none here.`);
  const owner = !isStatic && receiver ? receiver.type : { ...declared, args: [] };
  return {
    kind: "field",
    receiver,
    owner,
    field: name,
    isStatic,
    isFinal,
    type: substituteType(field.type, declared.args, owner.args),
    span,
  };
}

/** The class or ADT that an expression names, if it is no value. */
export function homeNamed(context: Context, node: Expression | undefined): Home | undefined {
  if (node?.kind !== "name" || context.scope.lookup(node.text, isValue).length > 0) return undefined;
  return context.scope.resolve(node, ({ kind }) => kind === "owner") && context.globals.homes.get(node.text);
}

export function checkMember(context: Context, { receiver, name, span }: Member): Expr {
  const { scope, globals } = context;
  const named = homeNamed(context, receiver);
  const object = named ? undefined : check(context, receiver);
  const home = named ?? (object && globals.homeOf(object.type));
  if (home) scope.offer(name.span, isMember, home.members);
  const meaning = home && scope.select(home.members, name, ({ kind }) => kind === "field")?.meaning;
  if (meaning?.kind === "field") return fieldOf(meaning, object, span);
  if (home || !object || isNumber(object.type))
    throw illTyped(name.span, `${textOf(context, receiver.span)} has no field ${name.text}.`);
  if (scope.index) scope.offerWords(name.span, object.type.kind === "array" ? ["length"] : propertiesOf(context, object));
  return object.type.kind === "array" && name.text === "length"
    ? builtin("length", INT, object)
    : operation(context, object, name, []);
}
