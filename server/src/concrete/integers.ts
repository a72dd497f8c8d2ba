// The machine's integers.
import type { Binary, Unary } from "../core/expressions";
import type { Bounds } from "../core/types";
import { discard, goWrong, type State } from "./state";
import { asInteger, int, type Value } from "./values";

export function wrapped(value: bigint, { least, most }: Bounds): bigint {
  const span = most - least + 1n;
  return ((((value - least) % span) + span) % span) + least;
}

/** Of an integer, or of each innermost element of a sequence. */
export function isWithin(value: Value, bounds: Bounds): boolean {
  if (value.kind === "seq") return value.elements.every((each) => isWithin(each, bounds));
  return value.kind !== "int" || (bounds.least <= value.value && value.value <= bounds.most);
}

/** What the machine makes of an operation's mathematical value. `decisive` is what has to fit: for a remainder, the quotient. */
export function onMachine(state: State, { machine, span }: Unary | Binary, exact: Value, decisive = exact): Value {
  if (!machine || isWithin(decisive, machine)) return exact;
  if (machine.overflow === "wraps") return int(wrapped(asInteger(exact), machine));
  return state.machine.assumes("no-overflow") ? discard(span) : goWrong(state, "integer.overflow", span);
}
