// What threads do to work together: critical sections, and barriers.
import { Beliefs, type Held, namesIn, replaceName } from "./beliefs";
import type { Guard, Rule, Team, Writer } from "./writer";

function emitSection(writer: Writer, { kind, name }: Guard, body: readonly string[]): void {
  if (kind === "lock") writer.emit(`lock ${name};`, ...body, `unlock ${name};`);
  else writer.emitBlock([`atomic(${name})`], body);
}

export const criticalSection: Rule = (writer) => {
  const { dice, scope } = writer;
  const guard = scope.guards.at(-1);
  if (!guard) return;
  const { kind, name, place, floor } = guard;
  if (dice.slip(`a place is read without its ${kind}`)) return void writer.declare("int", "v", place);

  const inner = writer.inner(writer.beliefs, { team: undefined, guards: scope.guards.slice(0, -1) });
  if (kind === "lock" && dice.oneIn(2)) {
    const seen = inner.declare("int", "v", place);
    inner.emit(`notify ${name};`, `wait ${name};`);
    if (dice.slip("a value is believed to outlast a wait")) inner.emit(`assert ${place} == ${seen};`);
  }
  const value = inner.declare("int", "v", place);
  inner.emit(`assert ${value} >= ${floor};`);
  if (dice.oneIn(3)) inner.steps(1);
  inner.emit(`${place} = ${dice.slip(`a ${kind} section breaks its invariant`) ? `${floor} - 1` : `${value} + 1`};`);
  emitSection(writer, guard, inner.lines);
  for (const held of inner.lasting.all) writer.beliefs.set(held);

  if (dice.slip(`a place is written after its ${kind} section`)) writer.emit(`${place}++;`);
  if (dice.slip(`a value is believed to last from one ${kind} section to the next`)) {
    const seen = writer.name("m");
    writer.emit(`int ${seen};`);
    emitSection(writer, guard, [`${place}++;`, `${seen} = ${place};`]);
    emitSection(writer, guard, [`assert ${place} == ${seen};`]);
  }
  if (kind === "lock" && dice.slip("a lock is released that is not held")) writer.emit(`unlock ${name};`);
  if (kind === "lock" && dice.slip("a lock is notified that is not held")) writer.emit(`notify ${name};`);
};

/** Each thread hands in its element, and gets the one that `from` makes of its own index. */
function trade(writer: Writer, { name, iterator, uniform }: Team, handed: Held, place: string, from: string): Held {
  const { dice, beliefs } = writer;
  const isUniform = namesIn(handed.value ?? "").every((each) => each === iterator || uniform.includes(each));
  const given = { ...handed, value: isUniform ? handed.value : undefined };
  const isInvented = dice.slip("a barrier makes up a value");
  const taken = {
    ...given,
    place,
    value: isInvented ? writer.constant() : given.value && replaceName(given.value, iterator, from),
  };
  const requires = dice.slip("a barrier hands out what it does not get") ? "true" : new Beliefs([given]).toString();
  if (!dice.slip("a barrier is left out"))
    writer.emitBlock([`barrier(${name})`], [`requires ${requires};`, `ensures ${new Beliefs([taken]).toString()};`]);
  if (dice.slip("a thread writes what it handed in at a barrier")) writer.emit(`${handed.place} = 0;`);
  beliefs.drop(handed.place);
  beliefs.set(taken);
  return taken;
}

/** The threads swap their elements end for end, write them, and swap back. */
function mirror(writer: Writer, team: Team, own: Held, array: string): void {
  const opposite = `(${team.size} - 1 - ${team.iterator})`;
  const other = trade(writer, team, own, `${array}[${opposite}]`, opposite);
  if (other.amount === 1) writer.overwrite(other);
  trade(writer, team, writer.beliefs.get(other.place) ?? other, own.place, opposite);
}

/** The rule of the barrier presumes that all threads meet there, and mean the same by its contract. */
function divergence(writer: Writer, { name, iterator }: Team): void {
  if (writer.dice.slip("only one thread reaches a barrier")) writer.emit(`if (${iterator} == 0) { barrier(${name}) {} }`);
  if (writer.dice.slip("a barrier speaks of a variable of one thread")) {
    const own = writer.declare("int", "v", iterator);
    writer.emit(`barrier(${name}) { requires ${iterator} == 0 ==> ${own} == 0; ensures ${own} == 0; }`);
  }
}

export const barrier: Rule = (writer) => {
  const { dice, scope } = writer;
  const { team } = scope;
  if (!team) return;
  divergence(writer, team);
  const guard = scope.guards.find(({ kind }) => kind === "atomic");
  const own = team.array && writer.beliefs.get(`${team.array}[${team.iterator}]`);
  if (guard && dice.oneIn(2)) {
    const value = dice.slip("the body of a barrier breaks an invariant") ? `${guard.floor} - 1` : `${guard.place} + 1`;
    writer.emitBlock([`barrier(${team.name}; ${guard.name}) requires true;`], [`${guard.place} = ${value};`]);
  } else if (team.array && own) mirror(writer, team, own, team.array);
};
