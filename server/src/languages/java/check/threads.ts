// `synchronized`, `wait` and `notify`, and the `start` and `join` of a thread, by PVL's rules for locks and for `fork`.
import type { Span } from "../../../core/span";
import { declare, HIDDEN, use } from "../../../ir/build";
import { illTyped, unsupported } from "../../../ir/problems";
import type { Block, Expr, Statement, Synchronisation, VariableUse } from "../../../ir/tree";
import { ancestorsOf, BOOLEAN, isReference, isRootClass, spell } from "../../../ir/types";
import { checkThread } from "../../../vercors/check/builtins";
import { retyped } from "../../../vercors/check/casts";
import { type Code, textOf } from "../../../vercors/check/context";
import { check } from "../../../vercors/check/expressions";
import { checked } from "../../../vercors/check/operators";
import { checkBody } from "../../../vercors/check/statements";
import type { Statement as Source } from "../../../vercors/syntax/tree";
import type { JavaGlobals } from "./globals";

const ACTIONS = new Map<string, Synchronisation["action"]>([
  ["Object.wait", "wait"],
  ["Object.notify", "notify"],
  ["Object.notifyAll", "notify"],
  ["Thread.start", "fork"],
  ["Thread.join", "join"],
]);

/** The object as one of its topmost class below Object, which is the only one that can have a lock invariant. */
export function asLock(globals: JavaGlobals, object: Expr, mustBeKnown: boolean): Expr {
  const { type, span } = object;
  if (!isReference(type)) throw illTyped(span, `An object is needed here, but this is ${spell(type)}.`);
  const top = ancestorsOf(type).findLast((each) => !isRootClass(each) && globals.homeOf(each)?.owner.java?.isInterface === false);
  if (top ?? !mustBeKnown) return top ? retyped(object, top) : object;
  throw unsupported(
    span,
    `This use of the lock of a ${spell(type)}, whose invariant is not known,`,
    "Give the lock a class of its own.",
  );
}

/** The value is evaluated once, and code that assigns to a variable cannot change it. */
function kept(code: Code, value: Expr): { setup: Block; object: VariableUse } {
  if (value.kind === "variable" && value.name === code.self?.name) return { setup: [], object: value };
  const variable = code.work.names.temporary(textOf(code, value.span), value.type, value.span);
  return { setup: [declare(variable, value)], object: use(variable) };
}

export function checkSynchronized(globals: JavaGlobals, code: Code, node: Extract<Source, { kind: "synchronized" }>): Block {
  const { setup, object } = kept(code, asLock(globals, check(code, node.object), false));
  return [...setup, { kind: "monitor", object, body: checkBody(code, node.body), span: node.span }];
}

/** Undefined for any other call. An interrupted `wait` has the lock again, and an interrupted `join` has not joined. */
export function synchronising(globals: JavaGlobals, code: Code, call: Expr): Block | undefined {
  const action =
    call.kind === "call" ? [...ACTIONS].find(([name]) => globals.stubNamed(name).id === call.callee.routine)?.[1] : undefined;
  if (call.kind !== "call" || !action) return undefined;
  const { span } = call;
  const [receiver] = call.args;
  const value =
    action === "fork" || action === "join" ? checkThread(code, checked(receiver)) : asLock(globals, receiver, action === "wait");
  const step: Statement = { kind: "synchronise", action, object: value, span };
  if (action !== "wait" && action !== "join") return [step];
  const { setup, object } = value.kind === "variable" ? { setup: [], object: value } : kept(code, value);
  const interruption = interrupted(globals, code, span);
  return [...setup, ...(action === "wait" ? [{ ...step, object }, ...interruption] : [...interruption, { ...step, object }])];
}

function interrupted(globals: JavaGlobals, { work }: Code, span: Span): Block {
  const choice = work.names.temporary("interrupted", BOOLEAN, span);
  const value: Expr = { kind: "new", type: globals.stub("InterruptedException").type, span };
  return [
    declare(choice),
    { kind: "if", condition: use(choice), then: [{ kind: "throw", value, span }], otherwise: [], span, origin: HIDDEN },
  ];
}
