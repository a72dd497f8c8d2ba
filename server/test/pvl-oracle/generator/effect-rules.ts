// Calls inside expressions, where the order of evaluation matters, and ghost parameters.
import { amountText, type Held, isOwnedLocation } from "./beliefs";
import type { Rule, Writer } from "./writer";

/** Writes something that calls `bump(box)`, and returns by how much the field is believed to grow. */
type Bumping = (writer: Writer, box: string, value: string) => string;

const isFirstField = ({ place }: Held) => place.endsWith(".f");

function bumping(write: Bumping): Rule {
  return (writer) => {
    const held = writer.pick((each) => isOwnedLocation(each) && isFirstField(each));
    if (!held) return;
    const value = writer.valueOf(held);
    writer.beliefs.set({ ...held, value: `(${value} + ${write(writer, held.place.slice(0, -2), value)})` });
  };
}

const operands: Bumping = (writer, box) => {
  const { dice } = writer;
  const [read, call] = [dice.pick([`${box}.f`, `doubled(${box}) / 2`]), `bump(${box})`];
  const isReadLate = dice.slip("an operand is believed to be read after a later call");
  const isCallFirst = !isReadLate && dice.oneIn(2);
  const [left, right] = isCallFirst ? [call, read] : [read, call];
  const difference = writer.declare("int", "v", dice.oneIn(2) ? `${left} - ${right}` : `minus(${left}, ${right})`);
  const isReadEarly = isCallFirst && dice.slip("an operand is believed to be read before an earlier call");
  writer.emit(`assert ${difference} == ${isReadEarly ? 1 : isCallFirst || isReadLate ? 0 : -1};`);
  return "1";
};

const shortCircuit: Bumping = (writer, box) => {
  const call = `bump(${box}) > 0`;
  const test = writer.dice.pick([`n > 2 && ${call}`, `n <= 2 || ${call}`, `n > 2 ==> ${call}`, `n > 2 ? ${call} : false`]);
  writer.emit(`boolean ${writer.name("s")} = ${test};`);
  return writer.dice.slip("a call is believed to run in spite of a short circuit") ? "1" : "(n > 2 ? 1 : 0)";
};

const target: Bumping = (writer, box, value) => {
  const array = writer.name("b");
  const index = writer.dice.slip("a target is believed to be found after the value") ? 1 : 0;
  writer.emit(
    `int[] ${array} = new int[2];`,
    `${array}[${box}.f - ${value}] = bump(${box}) - ${value};`,
    `assert ${array}[${index}] == 1;`,
  );
  return "1";
};

const loopCondition: Bumping = (writer, box, value) => {
  writer.emit(`loop_invariant Perm(${box}.f, write) ** ${box}.f < ${value} + n;`, `while (bump(${box}) < ${value} + n) {}`);
  return writer.dice.slip("the last test of a loop is believed to have no effect") ? "n - 1" : "n";
};

const ghosts: Rule = (writer) => {
  const { dice } = writer;
  const held = writer.pick(isFirstField);
  if (!held) return;
  const [value, seen, earlier] = [writer.valueOf(held), writer.name("m"), writer.constant()];
  const amount = dice.slip("a frac is given as none") ? "none" : amountText(held.amount / 2);
  const call = `(peek(${held.place.slice(0, -2)}) given { p = ${amount} } yields { ${seen} = seen })`;
  writer.emit(`int ${seen} = ${earlier};`);
  const sum = writer.declare("int", "v", `${seen} + ${call}`);
  writer.emit(`assert ${sum} == ${dice.slip("an operand is believed to see what a later call yields") ? value : earlier};`);
  writer.beliefs.set({ place: seen, kind: "variable", amount: 1, value: dice.slip("a yield is overlooked") ? earlier : value });
};

export const EFFECT_RULES: readonly Rule[] = [...[operands, operands, shortCircuit, target, loopCondition].map(bumping), ghosts];
