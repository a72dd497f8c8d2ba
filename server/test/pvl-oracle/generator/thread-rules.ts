// Locks, `invariant` blocks and forked threads.
import { isOwnedLocation } from "./beliefs";
import { clausesOf, contracted, isResource, passing, routineWriter } from "./contracts";
import { parallel, threadBody, threads } from "./parallel-rules";
import { criticalSection } from "./section-rules";
import { indented, type Rule } from "./writer";

/** The thread is an object of a new class, with a final field for each variable in scope. */
const fork: Rule = (writer) => {
  const { dice } = writer;
  const [type, thread, { parameters, args, facts }] = [writer.name("Worker"), writer.name("w"), passing(writer)];
  const lent = writer.lend(isResource);
  const inner = routineWriter(writer, lent);
  const contract = contracted(inner, "a forked thread", threadBody);
  const members = [
    ...parameters.map((each) => `final ${each};`),
    `ensures idle(this) ** ${args.map((each) => `this.${each} == ${each}`).join(" ** ")};`,
    `constructor(${parameters.join(", ")}) { ${args.map((each) => `this.${each} = ${each};`).join(" ")} }`,
    ...[`context ${facts};`, ...clausesOf(contract), "run {", ...indented(inner.lines), "}"],
  ];
  writer.draft.declarations.push(`class ${type} {`, ...indented(members), "}");

  writer.emit(`${type} ${thread} = new ${type}(${args.join(", ")});`);
  if (!dice.slip("a thread is joined that was not forked")) writer.emit(`fork ${thread};`);
  const away = lent.all.find(({ kind }) => kind === "location");
  if (away?.amount === 1 && dice.slip("a place is read while a forked thread has it")) writer.declare("int", "v", away.place);
  if (away?.value && dice.slip("a place is written while a forked thread has it")) writer.emit(`${away.place} = ${away.value};`);
  if (dice.slip("a running thread is forked")) writer.emit(`fork ${thread};`);
  threadBody(writer);
  if (!away || !dice.slip("a join is left out")) writer.emit(`join ${thread};`);
  if (dice.slip("a thread is joined twice")) writer.emit(`join ${thread};`);
  writer.gain(contract.result);
};

/** `\old` in the postcondition of a thread is the state at its latest fork. */
const forkAgain: Rule = (writer) => {
  const held = writer.pick((each) => isOwnedLocation(each) && each.place.endsWith(".f"));
  if (!held) return;
  const [first, thread] = [writer.valueOf(held), writer.name("w")];
  const round = [`fork ${thread};`, `join ${thread};`];
  writer.emit(`Adder ${thread} = new Adder(${held.place.slice(0, -2)});`, ...round, ...round);
  const rounds = writer.dice.slip("a join is believed to look back to an earlier fork") ? 1 : 2;
  writer.beliefs.set({ ...held, value: `(${first} + ${rounds})` });
};

const lock: Rule = (writer) => {
  const { dice } = writer;
  const name = writer.declare("Counter", "l", "new Counter()");
  const place = `${name}.count`;
  writer.emit(`${place} = ${dice.slip("a lock is committed with its invariant broken") ? "-1" : "0"};`);
  if (!dice.slip("a lock is not committed")) writer.emit(`commit ${name};`);
  if (dice.slip("a place is written after its lock is committed")) writer.emit(`${place} = -1;`);
  writer.know(`${name} != null`, `committed(${name})`);
  const { guards } = writer.scope;
  writer.scope = { ...writer.scope, guards: [...guards, { kind: "lock", name, place, floor: "0" }] };
  dice.pick([threads, parallel, fork])(writer);
  if (dice.oneIn(3)) criticalSection(writer);
  writer.scope = { ...writer.scope, guards };
};

const invariant: Rule = (writer) => {
  const { dice, beliefs, scope } = writer;
  const held = writer.pick((each) => isOwnedLocation(each) && !each.place.includes("["));
  if (!held) return;
  const [{ place }, name, floor] = [beliefs.lose(held), writer.name("inv"), writer.constant()];
  writer.emit(`${place} = ${dice.slip("an invariant is not established") ? "0" : floor};`);
  const inner = writer.inner(beliefs, { team: undefined, guards: [...scope.guards, { kind: "atomic", name, place, floor }] });
  if (dice.slip("an invariant block writes what it has given up")) inner.emit(`${place} = 0;`);
  dice.pick([threads, parallel])(inner);
  writer.emitBlock([`invariant ${name}(Perm(${place}, write) ** ${place} >= ${floor})`], inner.lines);
  writer.emit(`assert ${place} >= ${floor};`);
  for (const each of inner.lasting.all) beliefs.set(each);
  beliefs.set({ ...held, value: dice.slip("an invariant block is believed to leave its value alone") ? floor : undefined });
};

export const THREAD_RULES: readonly Rule[] = [fork, lock, invariant];
export const SMALL_THREAD_RULES: readonly Rule[] = [forkAgain];
