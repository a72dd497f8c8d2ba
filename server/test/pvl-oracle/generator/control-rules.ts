// Branches, loops, calls, frames and predicates.
import { Beliefs, isOwnedLocation, isWritable } from "./beliefs";
import { clausesOf, contracted, isResource, passing, routineWriter } from "./contracts";
import { indented, type Rule } from "./writer";

const oneStep: Rule = (writer) => writer.steps(1);

const branch: Rule = (writer) => {
  const inner = writer.inner(writer.beliefs);
  inner.overwrite();
  inner.steps(1);
  writer.emitBlock(["if (n > 2)"], inner.lines);
  for (const held of inner.lasting.all) {
    const otherwise = writer.beliefs.get(held.place)?.value;
    if (held.value === otherwise) continue;
    const value = held.value && otherwise && `(n > 2 ? ${held.value} : ${otherwise})`;
    writer.beliefs.set(value && writer.dice.slip("a branch is believed to be taken") ? held : { ...held, value });
  }
};

const loop: Rule = (writer) => {
  const { dice } = writer;
  const counted = writer.pick(isWritable);
  if (!counted) return;
  const [start, i] = [writer.valueOf(counted), writer.name("i")];
  writer.beliefs.drop(counted.place);
  const lent = writer.lend(() => true);
  const invariant = new Beliefs(lent.all.map((held) => (held.amount === 1 ? { ...held, value: undefined } : held)));
  const inner = writer.inner(invariant);
  inner.overwrite();
  inner.steps(1);
  inner.emit(`${counted.place}++;`);
  writer.gain(invariant);
  const stale = lent.all.find((held) => isWritable(held) && held.value && inner.beliefs.get(held.place)?.value);
  if (stale && dice.slip("a loop is believed to leave a value alone")) writer.beliefs.set(stale);
  const isLeftOut = dice.slip("a loop writes what its invariant leaves out");
  if (!isLeftOut) invariant.set({ ...counted, value: `${start} + ${i}` });
  writer.emitBlock(
    [`loop_invariant 0 <= ${i} ** ${i} <= n ** ${invariant.toString()};`, `for (int ${i} = 0; ${i} < n; ${i}++)`],
    inner.lines,
  );
  writer.beliefs.set({ ...counted, value: isLeftOut ? start : `(${start} + n)` });
};

const call: Rule = (writer) => {
  const [name, { parameters, args, facts }] = [writer.name("call"), passing(writer)];
  const inner = routineWriter(writer, writer.lend(isResource));
  const contract = contracted(inner, "a method", oneStep);
  const known = `${writer.dice.pick(["requires", "context_everywhere"])} ${facts};`;
  writer.draft.declarations.push(
    known,
    ...clausesOf(contract),
    `void ${name}(${parameters.join(", ")}) {`,
    ...indented(inner.lines),
    "}",
  );
  writer.emit(`${name}(${args.join(", ")});`);
  writer.gain(contract.result);
};

/** The postcondition speaks of the argument, whatever the body does to the parameter. */
const assignedParameter: Rule = (writer) => {
  const name = writer.name("next");
  const promised = writer.dice.slip("a postcondition is believed to see an assigned parameter") ? "p" : "p + 1";
  writer.draft.declarations.push(
    `ensures \\result == ${promised};`,
    `int ${name}(int p) { p++; if (p > 3) { return p; } return p + 0; }`,
  );
  writer.emit(`${name}(n);`);
};

const frame: Rule = (writer) => {
  const lent = writer.lend(() => true);
  const inner = writer.inner(lent, { team: undefined });
  const contract = contracted(inner, "a frame", oneStep);
  writer.emitBlock(["frame", ...indented(clausesOf(contract))], inner.lines);
  writer.gain(contract.result);
};

const predicate: Rule = (writer) => {
  const { dice, beliefs } = writer;
  const held = writer.pick((each) => isOwnedLocation(each) && each.place.endsWith(".f"));
  if (!held) return;
  const value = dice.slip("a predicate is folded on a false value") ? writer.constant() : writer.valueOf(held);
  const [instance, amount] = [`holds(${held.place.slice(0, -2)}, ${value})`, dice.pick([1, 1 / 2])];
  const folded = amount === 1 ? instance : `[1\\2]${instance}`;
  writer.emit(`fold ${folded};`);
  beliefs.lose({ ...held, value }, amount);
  beliefs.set({ place: instance, kind: "predicate", amount });
  if (dice.slip("what is folded is written")) writer.emit(`${held.place} = ${value};`);
  writer.steps(1);
  writer.emit(`assert (\\unfolding ${folded} \\in ${held.place}) == ${value};`, `unfold ${folded};`);
  if (!dice.slip("a predicate is believed to outlast its unfolding")) beliefs.drop(instance);
  beliefs.gain({ ...held, amount, value });
};

export const CONTROL_RULES: readonly Rule[] = [branch, loop, call, frame, predicate];
export const PARAMETER_RULES: readonly Rule[] = [assignedParameter];
