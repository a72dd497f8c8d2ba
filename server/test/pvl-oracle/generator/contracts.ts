// Writes code that has a contract of its own, with the mistakes that any contract can have.
import { Beliefs, type Held, isOwnedLocation } from "./beliefs";
import type { Rule, Writer } from "./writer";

export interface Contracted {
  readonly requires: string;
  readonly ensures: string;
  /** What the code around believes that it gets back. */
  readonly result: Beliefs;
}

export const isResource = ({ kind }: Held): boolean => kind !== "variable";
export const clausesOf = ({ requires, ensures }: Contracted): string[] => [`requires ${requires};`, `ensures ${ensures};`];

const offByOne = (held: Held): Held => ({ ...held, value: `(${held.value ?? "0"} + 1)` });

/** The beliefs of the writer are the precondition. */
export function contracted(inner: Writer, construct: string, body: Rule): Contracted {
  const { dice, beliefs } = inner;
  const known = beliefs.all.find(({ value }) => value !== undefined);
  if (known && dice.slip(`${construct} requires a false value`)) beliefs.set(offByOne(known));
  const start = beliefs.copy();
  const requires = beliefs.copy();
  const owned = beliefs.all.find(isOwnedLocation);
  const isShort = owned && dice.slip(`${construct} writes what it asks half of`);
  if (isShort) requires.set({ ...owned, amount: 1 / 2 });
  inner.overwrite(isShort ? owned : undefined);
  body(inner);

  const [ensures, result] = [inner.lasting, inner.lasting];
  if (isShort) ensures.set({ ...owned, amount: 1 / 2, value: undefined });
  if (isShort) result.set({ ...owned, value: undefined });
  const changed = result.all.find(({ place, value }) => ![undefined, value].includes(start.get(place)?.value));
  if (changed && dice.slip(`${construct} is believed to leave a value alone`)) {
    ensures.set({ ...changed, value: undefined });
    result.set({ ...changed, value: start.get(changed.place)?.value });
  }
  if (changed && dice.slip(`${construct} ensures a false value`))
    for (const each of [ensures, result]) each.set(offByOne(changed));
  const returned = result.all.find(isResource);
  if (returned && dice.slip(`${construct} is believed to give back what it keeps`)) ensures.drop(returned.place);
  return { requires: requires.toString(), ensures: ensures.toString(), result };
}

/** The parameters and arguments that hand all variables in scope to another routine, and what is known of them. */
export function passing({ scope: { variables, facts } }: Writer) {
  return {
    parameters: variables.map(({ type, name }) => `${type} ${name}`),
    args: variables.map(({ name }) => name),
    facts: facts.join(" ** "),
  };
}

/** A writer for another routine. An `invariant` block does not reach there. */
export function routineWriter(writer: Writer, lent: Beliefs): Writer {
  return writer.inner(lent, { team: undefined, guards: writer.scope.guards.filter(({ kind }) => kind === "lock") });
}
