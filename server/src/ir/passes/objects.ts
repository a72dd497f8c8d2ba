// Objects: a receiver is not null, a new object comes with all of each field, and one object of each class holds its static fields.
import { type Origin, written } from "../../core/origin";
import {
  and,
  because,
  command,
  declare,
  defaultOf,
  ensuring,
  equal,
  evaluating,
  hasClass,
  HIDDEN,
  nonNull,
  permission,
  requiring,
  token,
  use,
} from "../build";
import { expect, rebuildBody, rebuildRoutine } from "../traversal";
import type { Block, Expr, FieldAccess, Routine, VariableUse } from "../tree";
import { ancestorsOf, type Type } from "../types";
import type { Work } from "../work";

export function lowerObjects(routine: Routine, work: Work): Routine {
  const lowered = rebuildBody(rebuildRoutine(routine, withStaticReceiver), (statement) => {
    if (statement.kind === "invoke" && !statement.callee.isBase && work.routine(statement.callee.routine).kind === "constructor")
      return [statement, ...isNew(work, statement.targets[0])];
    if (statement.kind === "assign" && routine.delegates && work.isSelf(statement.target))
      return [statement, ...extend(work, expect(statement.target, "variable"), statement.value.type)];
    if (statement.kind !== "declare" || statement.value?.kind !== "new") return statement;
    const { variable, value } = statement;
    const target = use({ ...variable, type: value.type }, value.span);
    return [declare(variable), ...create(work, target, written(work.quote(value.span))), ...isNew(work, target)];
  });
  const { kind, hasReceiver, parameters, result, body } = lowered;
  if (hasReceiver)
    return requiring(lowered, [because(nonNull(use(parameters[0])), "its receiver might be null.", "receiver.null")]);
  if (kind !== "constructor" || !result) return lowered;
  const start = routine.delegates ? [] : create(work, use(result), HIDDEN);
  return ensuring({ ...lowered, body: body && [...start, ...body] }, [nonNull(use(result))]);
}

function withStaticReceiver(expr: Expr): Expr {
  if (expr.kind !== "field" || !expr.isStatic) return expr;
  const statics: Expr = { kind: "builtin", operator: "statics", args: [], type: expr.owner, span: expr.span };
  return { ...expr, receiver: evaluating(expr.receiver ? [expr.receiver] : [], statics) };
}

/** The fields that the class itself declares, but for those that need no permission. */
function ownFields(work: Work, receiver: VariableUse, owner: Type): FieldAccess[] {
  return work
    .classOf(owner)
    .fields.filter(({ isStatic, isFinal }) => !isStatic && !isFinal)
    .map(({ name, type }) => ({ kind: "field", receiver, owner, field: name, type, span: receiver.span }));
}

/** An object that can run starts out idle. */
function initialState(work: Work, target: VariableUse, owner: Type): Expr[] {
  const zeros = ownFields(work, target, owner).flatMap((field) => {
    const value = work.declarations.isManaged ? defaultOf(field.type, target.span) : undefined;
    return value ? [equal(field, value)] : [];
  });
  return work.classOf(owner).run === undefined ? zeros : [...zeros, token("idle", target)];
}

function create(work: Work, target: VariableUse, origin: Origin): Block {
  const [owners, { span }] = [ancestorsOf(target.type), target];
  const initial = owners.flatMap((owner) => initialState(work, target, owner));
  return [
    { kind: "allocate", target, fields: owners.flatMap((owner) => ownFields(work, target, owner)), span, origin },
    ...command("inhale", and(span, initial)),
  ];
}

/** The proof of a constructor holds for an object of any subclass. That of the subclass adds its own fields to what it has made. */
function extend(work: Work, self: VariableUse, made: Type): Block {
  if (made.name === self.type.name) return [];
  const shares = ownFields(work, self, self.type).map((each) => permission(each));
  return command("inhale", and(self.span, [...shares, ...initialState(work, self, self.type)]));
}

/** Only the place that asks for an object knows its class. */
function isNew({ declarations }: Work, object: Expr): Block {
  return declarations.hierarchy.isTested(object.type) ? command("inhale", hasClass(object, object.type)) : [];
}
