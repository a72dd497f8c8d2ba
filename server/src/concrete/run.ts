// The concrete interpreter's entrance. It shares nothing with the engine but the core language.
//
// A run that goes wrong is a real fault of the member that it blames, provided that the contracts and predicates which
// the member uses are well-formed. Termination, `refute` and domain axioms are not checked.
import type { Assumption } from "../core/assumptions";
import type { Variable } from "../core/expressions";
import type { Program } from "../core/program";
import type { Choices } from "./choices";
import { consume } from "./consume";
import { variableCell } from "./evaluate";
import { executeMethod } from "./execute";
import { type Heap, showCell, showHeap } from "./heap";
import { type Cell, Machine, type Moment } from "./machine";
import { catchStop, type Outcome, Stop } from "./outcome";
import { produce } from "./produce";
import { type State, type Store, storeOf } from "./state";
import type { Value } from "./values";

export interface RunOptions {
  readonly choices: Choices;
  /** The arguments and a consistent heap. Without them, a state is built to satisfy the precondition. */
  readonly from?: { readonly args: readonly Value[]; readonly heap: Heap };
  /** About the number of statements and expressions that the run may go through. */
  readonly fuel?: number;
  /** Runs as if all folds, unfolds and invariants were right. The program must have no wands and no `perm`. */
  readonly ghostless?: boolean;
  /** Runs that these leave out are discarded. */
  readonly assume?: readonly Assumption[];
  readonly onMoment?: (moment: Moment) => void;
}

/** A cell that the run has never read has no value: any would do. */
export interface Snapshot {
  readonly store: Store;
  readonly heap: Heap;
}

export interface Run {
  readonly outcome: Outcome;
  /** The fuel that it has used. */
  readonly steps: number;
  /** The arbitrary values of the member's own variables, in the order in which it came to them. */
  readonly declared: readonly (readonly [Variable, Cell])[];
  /** The arguments and the precondition's resources, if the run got so far. */
  readonly start?: Snapshot;
  /** The variables and the postcondition's resources, if it finished. */
  readonly end?: Snapshot;
  /** If it did not: the state before the statement or check in which it stopped. */
  readonly last?: Snapshot;
}

const MOST_DECLARED = 1000;

export function runMethod(
  program: Program,
  name: string,
  { choices, from, fuel = 50_000, ghostless, onMoment, assume }: RunOptions,
): Run {
  const declared: [Variable, Cell][] = [];
  const note = (moment: Moment): void => {
    const { statement, state } = moment;
    if (statement.kind === "declare" && declared.length < MOST_DECLARED)
      declared.push([statement.variable, variableCell(state, statement.variable.name)]);
    onMoment?.(moment);
  };
  const machine = new Machine(program, choices, fuel, ghostless, note, assume);
  const method = machine.method(name);
  const store = from ? storeOf(method.parameters, from.args) : new Map(machine.openVariables(method.parameters));
  const blank: State = { machine, member: name, site: method.span, store, heap: [], aside: [], labels: new Map() };

  const begin = (): State => {
    if (!from) return { ...blank, heap: produce(blank, method.requires, { blameClauses: true }) };
    const { taken, rest } = consume({ ...blank, heap: from.heap }, method.requires, { assumed: true, blameClauses: true });
    return { ...blank, heap: taken, aside: rest };
  };
  // One clause often rules out what was chosen for an earlier one.
  const start = machine.search(
    () => catchStop(begin),
    (result) => !(result instanceof Stop && result.outcome.kind === "discarded"),
  );
  if (start instanceof Stop) return { outcome: start.outcome, steps: fuel - machine.fuel, declared };
  const end = catchStop(() => executeMethod(start, method));
  const spent = { steps: fuel - machine.fuel, declared };
  return end instanceof Stop
    ? { ...spent, outcome: end.outcome, start, last: machine.reached }
    : { ...spent, outcome: { kind: "finished" }, start, end };
}

export function showSnapshot({ store, heap }: Snapshot): string {
  return `${[...store].map(([name, cell]) => `${name} = ${showCell(cell)}`).join(", ")}; holding ${showHeap(heap) || "nothing"}`;
}
