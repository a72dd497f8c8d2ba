// Calls. The body is really run, with only what its precondition gives it. What the postcondition does not give back is lost.
import type { Application, Call } from "../../../src/ir/tree";
import { after, before, claimsOf, transfer } from "./assertions";
import { evaluate, evaluateAll, locate } from "./expressions";
import { uncovered } from "./faults";
import type { Holdings } from "./holdings";
import { activate, actualType, type Frame, within } from "./machine";
import { newObject, write } from "./memory";
import { execute } from "./statements";
import type { Task } from "./threads";
import { asObject, type Value } from "./values";

function* calleeOf(frame: Frame, { callee, args, span }: Call | Application): Task<Frame> {
  const routine = frame.machine.routine(callee.routine);
  const values = yield* evaluateAll(frame, args);
  if (routine.hasReceiver) asObject(values[0], span);
  if (callee.typeArgs.length > 0) frame.machine.seen.add("generic call");
  const typeArgs = callee.typeArgs.map((each) => actualType(frame, each));
  return activate(frame, routine, typeArgs, values);
}

/** A function only reads, so any positive amount will do for what its precondition claims. */
export function* applyFunction(frame: Frame, expr: Application): Task<Value> {
  const callee = yield* calleeOf(frame, expr);
  for (const claim of claimsOf(callee, before(callee.routine.contract)))
    if (frame.past === undefined) frame.holdings.require({ ...claim, amount: "read" });
  return yield* evaluate(callee, callee.routine.definition ?? uncovered("a function with no body"));
}

export function* call(frame: Frame, expr: Call): Task<Value> {
  const { result, yielded } = yield* finish(begin(yield* calleeOf(frame, expr)), frame.holdings);
  for (const { index, target } of expr.yields) {
    frame.machine.seen.add("yields");
    yield* write(frame, yield* locate(frame, target), yielded[index]);
  }
  return result;
}

/** Takes the precondition from the caller. */
export function begin(callee: Frame): Frame {
  const holdings = callee.machine.nothing();
  transfer(callee, before(callee.routine.contract), holdings);
  return { ...callee, holdings };
}

/** Runs the body, and gives the postcondition to the heir. */
export function* finish(begun: Frame, heir: Holdings): Task<{ result: Value; yielded: Value[] }> {
  const { kind, result, yields, contract, body } = begun.routine;
  const outputs = [...(result ? [result] : []), ...yields].map((variable): [string, Value] => {
    const type = actualType(begun, variable.type);
    return [
      variable.name,
      kind === "constructor" && variable === result ? newObject(begun, type) : begun.machine.arbitrary(type),
    ];
  });
  const frame = within(begun, outputs);
  begun.machine.seen.add(kind);
  yield* execute(frame, body ?? uncovered("a method with no body"));
  transfer({ ...frame, variables: new Map([...frame.variables, ...frame.entry.parameters]) }, after(contract), heir);
  const valueOf = (name: string) => frame.variables.get(name)?.valueAt() ?? null;
  return { result: result ? valueOf(result.name) : null, yielded: yields.map(({ name }) => valueOf(name)) };
}
