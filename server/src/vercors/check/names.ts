// Variables and fields: a name on its own, and a name after a dot.
import type { Span } from "../../core/span";
import { asserting, builtin, evaluating, integer, present, use } from "../../ir/build";
import { illTyped, unsupported } from "../../ir/problems";
import type { Expr } from "../../ir/tree";
import { asAncestor, isNumber, substituteType } from "../../ir/types";
import { BUILT_IN } from "../syntax/tokens";
import type { Expression, Member, Name } from "../syntax/tree";
import { operation, propertiesOf } from "./collections";
import { type Context, type Meaning, resolveName, textOf, visible } from "./context";
import { inOrder } from "./conversions";
import { check } from "./expressions";
import type { Home } from "./globals";
import { nestedOwner, UNKNOWN } from "./types";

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
  return fieldOf(context, meaning, context.self && !meaning.field.isStatic ? use(context.self, span) : undefined, span);
}

export function fieldOf(
  context: Context,
  meaning: Extract<Meaning, { kind: "field" }>,
  receiver: Expr | undefined,
  span: Span,
): Expr {
  const { field, owner: declared, written } = meaning;
  const { name, isStatic, isFinal } = field;
  const owner = isStatic ? { ...declared, args: [] } : receiver && asAncestor(receiver.type, declared);
  if (!owner) throw illTyped(span, `The field ${name} belongs to an object, and there is none here.`);
  const constant =
    written.ordinal === undefined
      ? context.globals.constantOf(meaning)
      : builtin("constant", field.type, integer(written.ordinal, span));
  if (constant && (!receiver || (receiver.kind === "variable" && (isStatic || receiver.name === context.self?.name))))
    return constant;
  if (constant && receiver)
    return inOrder(context, [receiver], ([object]) =>
      isStatic ? evaluating([object], constant) : asserting(present(object, textOf(context, receiver.span)), constant),
    );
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
  const { scope, globals } = context;
  const path: string[] = [];
  let first = node;
  for (; first?.kind === "member" && globals.isManaged; first = first.receiver) path.unshift(first.name.text);
  if (!node || first?.kind !== "name") return undefined;
  if (scope.lookup(first.text, (meaning) => isValue(meaning) && globals.isVisible(meaning, node.span)).length > 0)
    return undefined;
  // A field hides a nested class of its name.
  const outer = node.kind === "member" ? homeNamed(context, node.receiver) : undefined;
  if (outer?.members.own(path[path.length - 1]).some(({ meaning }) => isValue(meaning))) return undefined;
  const meaning =
    node === first
      ? scope.resolve(first, ({ kind }) => kind === "owner")?.meaning
      : nestedOwner(context, [first.text, ...path].join("."));
  if (meaning?.kind === "owner" && meaning.type === UNKNOWN)
    throw unsupported(node.span, `The class ${first.text}`, "Krait has no source of it.");
  return meaning?.kind === "owner" ? globals.homeOf(meaning.type) : undefined;
}

export function checkMember(context: Context, { receiver, name, span }: Member): Expr {
  const { scope, globals } = context;
  const named = homeNamed(context, receiver);
  const object = named ? undefined : check(context, receiver);
  const home = named ?? (object && globals.homeOf(object.type));
  if (home) scope.offer(name.span, isMember, home.members);
  const fields =
    home &&
    visible(context, name, (isVisible) =>
      scope.candidates(name, (each) => each.kind === "field" && isVisible(each), home.members),
    );
  const meaning = scope.refer(name.span, fields?.at(0))?.meaning;
  if (meaning?.kind === "field") return fieldOf(context, meaning, object, span);
  globals.refuseUndeclared(home?.type, name.span, `The field ${name.text}`);
  if (home || !object || isNumber(object.type))
    throw illTyped(name.span, `${textOf(context, receiver.span)} has no field ${name.text}.`);
  if (scope.index) scope.offerWords(name.span, object.type.kind === "array" ? ["length"] : propertiesOf(context, object));
  return object.type.kind === "array" && name.text === "length"
    ? builtin("length", globals.lengthType, object)
    : operation(context, object, name, []);
}
