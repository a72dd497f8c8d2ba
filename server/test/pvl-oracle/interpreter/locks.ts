// Locks, `invariant` and `atomic`, and forked threads.
import type { Span } from "../../../src/core/span";
import type { Name, Statement, Synchronisation } from "../../../src/ir/tree";
import { claimsOf, transfer } from "./assertions";
import { begin, finish } from "./calls";
import { evaluate } from "./expressions";
import { Fault } from "./faults";
import { Fraction } from "./fraction";
import type { Claim } from "./holdings";
import { activate, type Frame, type Invariant } from "./machine";
import { execute } from "./statements";
import type { Task } from "./threads";
import { asObject, type HeapObject, Monitor } from "./values";

function* take({ thread, holdings }: Frame, monitors: readonly Monitor[]): Task {
  yield () => monitors.every(({ isTaken }) => !isTaken);
  for (const monitor of monitors) {
    monitor.isTaken = true;
    thread.acquire(monitor.clock);
    monitor.holdings.giveAll(holdings);
  }
}

function deposit({ thread, holdings }: Frame, monitor: Monitor, claims: readonly Claim[]): void {
  holdings.give(claims, monitor.holdings);
  thread.release(monitor.clock);
}

export function* takeInvariants(frame: Frame, names: readonly Name[]): Task<Invariant[]> {
  const invariants = names.flatMap(({ text }) => frame.invariants.get(text) ?? []);
  const monitors = invariants.map(({ monitor }) => monitor);
  yield* take(frame, monitors);
  return invariants;
}

export function restoreInvariants(frame: Frame, invariants: readonly Invariant[]): void {
  const claims = invariants.map(({ assertion }) => claimsOf(frame, [assertion]));
  for (const [i, { monitor }] of invariants.entries()) {
    deposit(frame, monitor, claims[i]);
    monitor.isTaken = false;
  }
}

export function* runInvariant(frame: Frame, { name, assertion, body }: Extract<Statement, { kind: "invariant" }>): Task {
  const invariant = { monitor: new Monitor(frame.machine.nothing()), assertion };
  restoreInvariants(frame, [invariant]);
  yield* execute({ ...frame, invariants: new Map(frame.invariants).set(name, invariant) }, body);
  transfer({ ...frame, holdings: invariant.monitor.holdings }, [assertion], frame.holdings);
}

export function* runAtomic(frame: Frame, { invariants, body }: Extract<Statement, { kind: "atomic" }>): Task {
  const taken = yield* takeInvariants(frame, invariants);
  yield* execute(frame, body);
  restoreInvariants(frame, taken);
}

export function* synchronise(frame: Frame, { action, object: expr, span }: Synchronisation): Task {
  const object = asObject(yield* evaluate(frame, expr), span);
  yield;
  switch (action) {
    case "commit":
      object.lock ??= new Monitor(frame.machine.nothing());
      deposit(frame, object.lock, lockInvariant(frame, object));
      return;
    case "lock":
      return yield* lock(frame, object, span);
    case "unlock":
      unlock(frame, object, span);
      return;
    case "wait":
      // It may wake with no `notify`, as in Java.
      unlock(frame, object, span);
      return yield* lock(frame, object, span);
    case "notify":
      heldLock(object, span);
      frame.holdings.require({ resource: object.tokens.held, amount: "read", span });
      return;
    case "fork":
      fork(frame, object, span);
      return;
    case "join":
      return yield* join(frame, object, span);
  }
}

function lockInvariant(frame: Frame, object: HeapObject): Claim[] {
  const { lockInvariant: id } = frame.machine.classOf(object.type);
  const guard = id === undefined ? undefined : frame.machine.routine(id);
  return guard?.definition ? claimsOf(activate(frame, guard, object.type.args, [object]), [guard.definition]) : [];
}

function* lock(frame: Frame, object: HeapObject, span: Span): Task {
  if (!object.lock) throw new Fault("protocol", span, "the lock is not committed");
  yield* take(frame, [object.lock]);
  frame.holdings.add(object.tokens.held);
}

function heldLock(object: HeapObject, span: Span): Monitor {
  if (!object.lock?.isTaken) throw new Fault("protocol", span, "the lock is not taken");
  return object.lock;
}

function unlock(frame: Frame, object: HeapObject, span: Span): void {
  const monitor = heldLock(object, span);
  frame.holdings.give([{ resource: object.tokens.held, amount: Fraction.WRITE, span }]);
  deposit(frame, monitor, lockInvariant(frame, object));
  monitor.isTaken = false;
}

function fork(frame: Frame, object: HeapObject, span: Span): void {
  const { machine, holdings } = frame;
  const { run } = machine.classOf(object.type);
  if (run === undefined || object.forked) throw new Fault("protocol", span, "the thread is not idle");
  holdings.give([{ resource: object.tokens.idle, amount: Fraction.WRITE, span }]);
  const begun = begin(activate(frame, machine.routine(run), object.type.args, [object]));
  const estate = machine.nothing();
  const thread = machine.scheduler.start(frame.thread, function* (child) {
    yield* finish({ ...begun, thread: child }, estate);
  });
  object.forked = { thread, estate };
  holdings.add(object.tokens.running);
}

function* join({ thread, holdings }: Frame, object: HeapObject, span: Span): Task {
  const { forked } = object;
  if (!forked) throw new Fault("protocol", span, "the thread is not running");
  holdings.give([{ resource: object.tokens.running, amount: Fraction.WRITE, span }]);
  yield* thread.join([forked.thread]);
  object.forked = undefined;
  forked.estate.giveAll(holdings);
  holdings.add(object.tokens.idle);
}
