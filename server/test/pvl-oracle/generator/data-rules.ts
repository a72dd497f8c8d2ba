// Objects, arrays and generics.
import { amountText, arrayOf, atIndex, isScalar, isWritable } from "./beliefs";
import type { Rule, Writer } from "./writer";

export function makeBox(writer: Writer): string {
  const box = writer.declare("Box", "x", "new Box()");
  const field = { place: `${box}.f`, kind: "location", amount: 1 } as const;
  if (writer.dice.slip("a new field is believed to be 0")) writer.beliefs.set({ ...field, value: "0" });
  else writer.overwrite(field);
  writer.beliefs.set({ ...field, place: `${box}.g` });
  return box;
}

export function makeArray(writer: Writer): string {
  const size = writer.dice.pick(["2", "4", "n"]);
  const array = writer.declare("int[]", "a", `new int[${size}]`);
  writer.know(`${array} != null`, `${array}.length == ${size}`);
  writer.draft.sizes.set(array, size);
  writer.beliefs.set({ place: `${array}[*]`, kind: "array", amount: 1, value: "0" });
  return array;
}

const assign: Rule = (writer) => {
  const shared = writer.pick(({ kind, amount }) => kind === "location" && amount < 1);
  if (shared && writer.dice.slip("a write has only a fraction")) return writer.overwrite(shared);
  const [target, source] = [writer.pick(isWritable), writer.pick(isScalar)];
  if (!target || !source) return;
  writer.emit(`${target.place} = ${source.place} + 1;`);
  writer.beliefs.set({ ...target, value: source.value && `(${source.value} + 1)` });
};

const element: Rule = (writer) => {
  const { dice } = writer;
  const held = writer.pick(({ kind, amount }) => kind === "array" && amount === 1);
  if (!held) return;
  const [array, value] = [arrayOf(held.place), writer.constant()];
  const index = dice.pick(["0", "1", `${array}.length - 1`]);
  const used = dice.slip("an index is past the end") ? `${array}.length` : dice.slip("an index is negative") ? "-1" : index;
  writer.emit(`${array}[${used}] = ${value};`);
  if (used !== index || dice.slip("a write to an element is overlooked")) return;
  writer.beliefs.set({ ...held, value: held.value && `(# == ${index} ? ${value} : ${held.value})` });
  if (held.value) writer.emit(`assert ${array}[0] == (0 == ${index} ? ${value} : ${atIndex(held.value, "0")});`);
};

const sizes: Rule = (writer) => {
  const { dice } = writer;
  const [array, size] = [writer.name("b"), dice.slip("a size is negative") ? "n - 3" : "n - 2"];
  writer.emit(`boolean[] ${array} = new boolean[${size}];`, `assert ${array}.length == ${size};`);
  const first = dice.slip("a new element is believed to be true") ? `${array}[0]` : `!${array}[0]`;
  writer.emit(`if (${array}.length > 0) { assert ${first}; }`);
  if (dice.slip("the length of null is read")) writer.emit(`${array} = null;`, `n = ${array}.length;`);
};

const matrix: Rule = (writer) => {
  const [rows, value] = [writer.name("b"), writer.constant()];
  writer.emit(`int[][] ${rows} = new int[2][n];`, `${rows}[0][1] = ${value};`);
  const shares = writer.dice.slip("a shared row is believed to be apart");
  if (shares) writer.emit(`${rows}[1] = ${rows}[0];`);
  writer.emit(`assert ${rows}[1][1] == ${writer.dice.slip("rows are believed to be one") ? value : "0"};`);
};

const alias: Rule = (writer) => {
  const held = writer.pick((each) => isWritable(each) && each.place.endsWith(".f"));
  if (!held) return;
  const [other, value] = [writer.name("y"), writer.constant()];
  const box = held.place.slice(0, -2);
  const route = writer.dice.pick([box, `same(${box})`, `new Cell<Box>(${box}).item`]);
  writer.emit(`Box ${other} = ${route};`, `${other}.f = ${value};`);
  if (!held.value || !writer.dice.slip("a write through an alias is overlooked")) writer.beliefs.set({ ...held, value });
};

const cell: Rule = (writer) => {
  const held = writer.pick(({ place }) => place.endsWith(".item"));
  const value = writer.constant();
  if (!held) {
    const made = writer.declare("Cell<int>", "c", `new Cell<int>(${value})`);
    writer.know(`${made} != null`);
    return writer.beliefs.set({ place: `${made}.item`, kind: "location", amount: 1, value });
  }
  const receiver = held.place.slice(0, -".item".length);
  if (held.amount === 1) {
    writer.emit(`${receiver}.set(${value});`);
    if (!writer.dice.slip("a generic setter is overlooked")) writer.beliefs.set({ ...held, value });
  }
  const got = writer.declare("int", "v", `${receiver}.get() given { p = ${amountText(held.amount / 2)} }`);
  writer.emit(`assert ${got} == ${held.place};`);
};

/** Its proof is for all types, so it may presume nothing of one. */
const genericMethod: Rule = (writer) => {
  const { dice } = writer;
  const name = writer.name("swap");
  const body = dice.slip("a generic method loses a value")
    ? "p.item = q.item; q.set(p.item);"
    : "T[] spare = new T[1]; spare[0] = p.item; p.item = q.item; q.set(spare[0]);";
  const alike = dice.slip("all values of a type are believed to be alike") ? " ** p.item == q.item" : "";
  writer.draft.declarations.push(
    "context Perm(p.item, write) ** Perm(q.item, write);",
    `ensures p.item == \\old(q.item) ** q.item == \\old(p.item)${alike};`,
    `void ${name}<T>(Cell<T> p, Cell<T> q) { ${body} }`,
  );
  const [type, first, second] = dice.pick([
    ["int", "n", "0"],
    ["boolean", "true", "false"],
    ["Box", "new Box()", "null"],
  ]);
  const [p, q] = [writer.name("d"), writer.name("d")];
  writer.emit(
    `Cell<${type}> ${p} = new Cell<${type}>(${first});`,
    `Cell<${type}> ${q} = new Cell<${type}>(${second});`,
    `${name}(${p}, ${dice.slip("one object is passed as two") ? p : q});`,
    `assert ${p}.item == ${second};`,
  );
};

export const DATA_RULES: readonly Rule[] = [assign, element, sizes, matrix, alias, cell, cell, genericMethod];
