// Statements that are right or wrong depending on which references are equal, or are members of the set.
import { acc, SET, type Share } from "./vocabulary";
import type { Rule, Writer } from "./writer";

/** Two places that are the same location if the condition holds. */
interface Overlap {
  readonly one: string;
  readonly other: string;
  readonly condition: string;
}

const OVERLAPS: readonly Overlap[] = [
  { one: "x.f", other: "y.f", condition: "x == y" },
  { one: "y.f", other: "x.f", condition: "y == x" },
  { one: "x.g", other: "y.g", condition: "x == y" },
  { one: "x.f", other: SET, condition: "x in s" },
];

/** An overlap whose two amounts together pass the test, or by mistake one whose amounts do not. */
function overlap(writer: Writer, mistake: string, suffices: (total: number) => boolean): Overlap | undefined {
  const amounts = ({ one, other }: Overlap) => [writer.beliefs.amount(one), writer.beliefs.amount(other)];
  const held = OVERLAPS.filter((each) => amounts(each).every((amount) => amount > 0));
  const good = held.filter((each) => suffices(amounts(each).reduce((a, b) => a + b)));
  const bad = held.filter((each) => !good.includes(each));
  return writer.dice.pickIfAny(bad.length > 0 && writer.dice.slip(mistake) ? bad : good);
}

/** Whether the amounts allow the two places to be one, and something is known of the second. */
function matters({ beliefs }: Writer, { one, other }: Overlap): boolean {
  return beliefs.amount(one) + beliefs.amount(other) <= 1 && beliefs.values.has(other);
}

export const distinct: Rule = (writer) => {
  const found = overlap(writer, "fractions exclude aliasing", (total) => total > 1);
  if (found) writer.emit(`assert !(${found.condition})`);
};

export const writeIfAliased: Rule = (writer) => {
  const found = overlap(writer, "aliases add up to too much", (total) => total >= 1);
  if (!found) return;
  const { one, other, condition } = found;
  const { text, value } = writer.integer();
  writer.emit(`if (${condition}) { ${one} := ${text} }`);
  writer.beliefs.knowIf(condition, one, value);
  if (!matters(writer, found) || !writer.dice.slip("a write misses an alias"))
    writer.beliefs.knowIf(other === SET ? "r == x" : condition, other, value);
};

/** Gives away both parts of a location under one of its names. */
export const lendIfAliased: Rule = (writer) => {
  const found = overlap(writer, "aliases add up to too much", (total) => total >= 1);
  if (!found) return;
  const { one, other, condition } = found;
  writer.emit(`exhale ${condition} ==> acc(${one})`, `inhale ${condition} ==> acc(${one})`);
  // Places inside predicates need no thought: with any more permission, the references cannot be equal.
  writer.beliefs.forget(matters(writer, found) && writer.dice.slip("exhale keeps the value of an alias") ? [one] : [one, other]);
};

export const writeEither: Rule = (writer) => {
  const both: Share[] = [
    ["x.f", 1],
    ["y.f", 1],
  ];
  if (!writer.draft.resources.includes("y.f") || !writer.afford("write", [both], (each) => each)) return;
  const [alias, { text, value }] = [writer.local("n", "Ref"), writer.integer()];
  writer.emit(`${alias} := c ? x : y`, `assert ${alias}.f == either(x, y, c)`, `${alias}.f := ${text}`);
  writer.beliefs.knowIf("c", "x.f", value);
  if (!writer.dice.slip("a write misses an alias")) writer.beliefs.knowIf("!c", "y.f", value);
};

export const writeMember: Rule = (writer) => {
  if (!writer.draft.resources.includes(SET) || !writer.afford("write", [SET], () => [[SET, 1]])) return;
  const { text, value } = writer.integer();
  const member = writer.dice.slip("everything is a member") ? "z" : "e";
  writer.emit(`${member}.f := ${text}`, `assert at(s, e) == ${value}`);
  if (writer.dice.slip("a write changes every member")) writer.beliefs.know(SET, value);
  else if (!writer.dice.slip("write keeps the value")) writer.beliefs.knowIf("r == e", SET, value);
};

/** Lends one member's field, or those of all the others. */
export const lendMembers: Rule = (writer) => {
  const { beliefs, dice } = writer;
  const amount = writer.draft.resources.includes(SET) && writer.afford("exhale", [1 / 2, 1], (each) => [[SET, each]]);
  if (!amount) return;
  const others = dice.oneIn(2);
  const part = others ? acc(SET, amount).replace("r in s", "r in s && r != e") : acc("e.f", amount);
  writer.emit(`exhale ${part}`);
  if (!others && beliefs.amount(SET) === amount && dice.slip("a member keeps its permission"))
    writer.emit("assert at(s, e) == e.f");
  writer.emit(`inhale ${part}`);
  if (beliefs.amount(SET) > amount || dice.slip("exhale keeps the value")) return;
  if (others) {
    const kept = beliefs.values.get(SET);
    if (kept) writer.emit(`assert e.f == ${kept.replaceAll(/\br\b/g, "e")}`);
    beliefs.forget([SET]);
  } else {
    const name = writer.local("v", "Int");
    writer.emit(`${name} := e.f`);
    beliefs.knowIf("r == e", SET, name);
  }
};
