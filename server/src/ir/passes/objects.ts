// Objects: a receiver is not null, a new object comes with all of each field, and one object of each class holds its static fields.
import { type Origin, written } from "../../core/origin";
import { because, command, declare, ensuring, evaluating, HIDDEN, nonNull, requiring, token, use } from "../build";
import { rebuildBody, rebuildRoutine } from "../traversal";
import type { Block, Expr, FieldAccess, Routine, VariableUse } from "../tree";
import type { Work } from "../work";

export function lowerObjects(routine: Routine, work: Work): Routine {
  const lowered = rebuildBody(rebuildRoutine(routine, withStaticReceiver), (statement) => {
    if (statement.kind !== "declare" || statement.value?.kind !== "new") return statement;
    const { variable, value } = statement;
    return [declare(variable), ...create(work, use(variable, value.span), written(work.quote(value.span)))];
  });
  const { kind, hasReceiver, parameters, result, body } = lowered;
  if (hasReceiver)
    return requiring(lowered, [because(nonNull(use(parameters[0])), "its receiver might be null.", "receiver.null")]);
  if (kind !== "constructor" || !result) return lowered;
  return ensuring({ ...lowered, body: body && [...create(work, use(result), HIDDEN), ...body] }, [nonNull(use(result))]);
}

function withStaticReceiver(expr: Expr): Expr {
  if (expr.kind !== "field" || !expr.isStatic) return expr;
  const statics: Expr = { kind: "builtin", operator: "statics", args: [], type: expr.owner, span: expr.span };
  return { ...expr, receiver: evaluating(expr.receiver ? [expr.receiver] : [], statics) };
}

/** An object that can run starts out idle. */
function create(work: Work, target: VariableUse, origin: Origin): Block {
  const { type: owner, span } = target;
  const declared = work.classOf(owner);
  const fields = declared.fields
    .filter(({ isStatic, isFinal }) => !isStatic && !isFinal)
    .map(({ name, type }): FieldAccess => ({ kind: "field", receiver: target, owner, field: name, type, span }));
  return [
    { kind: "allocate", target, fields, span, origin },
    ...(declared.run === undefined ? [] : command("inhale", token("idle", target))),
  ];
}
