// An interpreter of the typed tree, before any pass. Of the product it uses only the tree and its types.
import type { Program } from "../../../src/ir/tree";
import type { Dice } from "../../soundness/dice";
import { begin, finish } from "./calls";
import { Fault } from "./faults";
import { activate, Machine } from "./machine";
import type { Value } from "./values";

export type Outcome =
  | { readonly kind: "finished" | "deadlocked" | "endless"; readonly seen: ReadonlySet<string> }
  | { readonly kind: "wrong"; readonly fault: Fault };

export interface Conditions {
  /** For the schedule, and for all arbitrary values. */
  readonly dice: Dice;
  /** Without the counting, a run goes on past a missing permission, to the race or the false assertion that comes of it. */
  readonly countsPermissions: boolean;
}

/** Runs a method from an empty heap. The arguments must meet its precondition. */
export function run(program: Program, method: string, args: readonly Value[], { dice, countsPermissions }: Conditions): Outcome {
  const machine = new Machine(program, dice, countsPermissions);
  machine.scheduler.start(undefined, function* (thread) {
    const holdings = machine.nothing();
    yield* finish(begin(activate({ machine, thread, holdings }, machine.routine(method), [], args)), holdings);
  });
  try {
    return { kind: machine.scheduler.run(), seen: machine.seen };
  } catch (error) {
    if (error instanceof Fault) return { kind: "wrong", fault: error };
    throw error;
  }
}
