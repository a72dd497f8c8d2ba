// `new`: objects and arrays.
import type { Variable } from "../../../core/expressions";
import type { Statement } from "../../../core/program";
import type { Span } from "../../../core/span";
import type { Home } from "../check/globals";
import { INTEGER, spell, type Value } from "../check/types";
import { illTyped } from "../problems";
import type { New, NewArray } from "../syntax/tree";
import { allocate } from "./arrays";
import { access, command, declare, use } from "./build";
import { bindCall, invoke } from "./calls";
import { coerce, fieldOf, inOrder } from "./expressions";
import { rangeOf } from "./ranges";
import { token } from "./resources";
import { outcome, quote, resolve, type Scope } from "./scope";
import { refuseCommitted } from "./synchronisation";

function effectsOf({ effects }: Scope, span: Span): Statement[] {
  if (!effects) throw illTyped(span, "`new` cannot stand in a function or a specification.");
  return effects;
}

/** A new object comes with all of each field. If it can run, it is idle. */
export function create(scope: Scope, home: Home, target: Variable, title: string): Statement[] {
  const { owner } = home;
  const { span } = target;
  const values = owner.fields
    .filter(({ isStatic, isFinal }) => !isStatic && !isFinal)
    .map((each) => fieldOf(scope, home, each, use(target), span));
  const fields = values.flatMap(({ expr }) => (expr.kind === "field" ? [expr.field] : []));
  const ranges = values.flatMap((each) => rangeOf(scope, each)).flatMap((each) => command("inhale", each));
  const idle = owner.callables.some(({ kind }) => kind === "run")
    ? command("inhale", access(token(scope, "idle", use(target))))
    : [];
  return [{ kind: "new", target: use(target), fields, span, title }, ...ranges, ...idle];
}

export function lowerNew(scope: Scope, node: New): Value {
  const { span } = node;
  const effects = effectsOf(scope, span);
  const type = resolve(scope, node.type);
  const home = type.kind === "class" ? scope.world.globals.homeOf(type) : undefined;
  if (!home) throw illTyped(node.type.span, `${spell(type)} is not a class.`);
  const candidates = home.owner.callables.filter(({ kind }) => kind === "constructor").map((callable) => ({ callable, home }));
  if (candidates.length > 0) {
    const { instance, args } = bindCall(scope, node, { kind: "name", text: type.name, span: node.type.span }, candidates);
    return invoke(scope, instance, node, args, span);
  }
  if (node.args.length + node.given.length + node.yields.length > 0)
    throw illTyped(span, `${type.name} has no constructor that takes arguments.`);
  const object = outcome(scope, type, span);
  effects.push(declare(object), ...create(scope, home, { ...object, span }, quote(scope, span)));
  return { expr: use(object), type };
}

export function lowerNewArray(scope: Scope, { type: written, sizes, span }: NewArray): Value {
  const effects = effectsOf(scope, span);
  const type = resolve(scope, written);
  const lengths = inOrder(scope, sizes).map((each) => coerce(scope, each, INTEGER));
  refuseCommitted(scope, lengths);
  const array = outcome(scope, type, span);
  effects.push(...allocate(scope, { ...array, span }, type, lengths));
  return { expr: use(array), type };
}
