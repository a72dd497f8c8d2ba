// Statements about where a pointer may go, and for how long.
import { declaring, inner } from "./scope";
import type { Form, Site } from "./statements";
import { gcc, krait, opaque } from "./text";
import { cellsOf, declarator, hasPointers, type Pointer, type Type } from "./types";

const pointerTo = (target: Type, reach: number, level: number): Pointer => ({
  kind: "pointer",
  target,
  reach,
  level,
  isWhole: target.kind === "integer",
});

/** Reads or writes the cell. */
function touch({ make, scope }: Site, cell: string): string {
  const target = scope.world.dice.oneIn(2) ? make.target() : undefined;
  return target ? `${target} = ${opaque(cell)};` : `${cell} = ${make.constant()};`;
}

const allocation: Form = (site) => {
  const { scope, make, body } = site;
  const { world } = scope;
  const { dice } = world;
  const target = (dice.oneIn(3) ? dice.pickIfAny(world.structs.filter((each) => !hasPointers(each))) : undefined) ?? world.common;
  const [name, alias, count] = [world.fresh("h"), world.fresh("k"), target.kind === "struct" ? 1 : 1 + dice.below(3)];
  const type = pointerTo(target, count, scope.level + 1);
  const cells = cellsOf(name, type).map(({ text }) => text);
  const given = target.kind === "integer" && dice.slip("a block that is too small") ? count - 1 : count;
  const size = dice.pick([`sizeof(${target.name})`, `sizeof *${name}`]);
  const isCleared = target.kind === "struct" || dice.oneIn(2);
  const call = krait(isCleared ? `calloc(${given}, ${size})` : `malloc(${given} * ${size})`) + gcc(`allocate(${given}, ${size})`);
  const filled = isCleared ? [`${cells[cells.length - 1]} = 1;`] : cells.map((each) => `${each} = ${make.number(0)};`);
  const freed = dice.oneIn(3) ? alias : name;
  const within = declaring(inner(scope), { name, type, level: scope.level, isFixed: true });
  const lines = [
    `${declarator(type, name)} = ${call};`,
    dice.slip("no test of malloc's result") ? "{" : `if (${name}) {`,
    ...filled,
    ...(freed === alias ? [`${declarator(type, alias)} = ${name};`] : []),
    ...body(within),
    ...(dice.slip("a double free") ? [`if (${make.condition(0)}) free(${name});`] : []),
    `free(${freed}${dice.slip("a free inside a block") ? ` + ${make.safeIndex(2)}` : ""});`,
    ...(dice.slip("a use after free") ? [`if (${make.condition(0)}) ${touch(site, cells[0])}`] : []),
    dice.oneIn(4) ? `} else free(${name});` : "}",
  ];
  return { lines: lines[1] === "{" ? [...lines.slice(0, -1), "}"] : lines };
};

/** It goes through a variable of its own, since nothing else may even copy a dangling pointer. */
const shortLived: Form = (site) => {
  const { scope, make, body } = site;
  const { world, level } = scope;
  const { dice, common } = world;
  const [name, local] = [world.fresh("d"), world.fresh("i")];
  const type = pointerTo(common, 1, level);
  const isAlone = dice.oneIn(2);
  const [first, last] = [isAlone ? "NULL" : make.pointer(type), make.pointer(type, 0)];
  if (!first || !last) return undefined;
  const within = declaring(
    { ...inner(scope), jumps: [] },
    { name: local, type: common, level: level + 1 },
    { name, type: { ...type, level: level + 1 }, level, isFixed: true },
  );
  const lines = [
    ...[`${declarator(type, name)} = ${first};`, "{", `${common.name} ${local} = ${make.number(0)};`],
    ...[`${!isAlone && dice.oneIn(2) ? `if (${make.condition(0)}) ` : ""}${name} = &${local};`, ...body(within), "}"],
    ...(dice.slip("a use after the scope") ? [] : [`${name} = ${last};`]),
    dice.slip("a free of what was not allocated") ? `free(${name});` : touch(site, `*${name}`),
  ];
  return { lines };
};

/** A pointer moves about in one array, where the generator knows its offset. */
const cursor: Form = (site) => {
  const { scope, make } = site;
  const { world } = scope;
  const { dice } = world;
  const place = make.choose(({ type, isWritable }) => type.kind === "array" && type.element.kind === "integer" && isWritable);
  if (place?.type.kind !== "array") return undefined;
  const { element, length } = place.type;
  const [name, start] = [world.fresh("c"), place.text((bound) => `${dice.below(bound)}`)];
  let offset = dice.below(length + 1);
  const lines = [`${declarator(element, `*${name}`)} = ${start} + ${offset};`];
  const cell = (text: string, at: number) =>
    (0 <= at && at < length ? "" : gcc('wrong("index-out-of-bounds");')) + touch(site, text);
  for (let steps = 1 + dice.below(3); steps > 0; steps--) {
    const to = dice.slip("a cursor that leaves its array") ? dice.pick([-1, length]) : dice.below(length);
    if (to === offset) lines.push(cell(`*${name}++`, offset++));
    else if (to === offset - 1) lines.push(cell(`*--${name}`, --offset));
    else if (dice.oneIn(2)) lines.push(cell(`${name}[${to - offset}]`, to));
    else {
      lines.push(to < offset ? `${name} -= ${offset - to};` : `${name} += ${to - offset};`, cell(`*${name}`, to));
      offset = to;
    }
  }
  const [target, other] = [make.target(), `(${start} + ${make.safeIndex(length + 1)})`];
  if (target) lines.push(`${target} = ${name} ${dice.pick(["-", "-", "<", ">=", "=="])} ${other};`);
  return { lines };
};

const varying: Form = ({ scope, make, body }) => {
  const { world, level } = scope;
  const { dice, common } = world;
  const [name, length] = [world.fresh("v"), world.fresh("n")];
  const last = dice.slip("an index past a variable length") ? length : `${length} - 1`;
  const type = pointerTo(common, 1, level + 1);
  const lines = [
    ...[
      "{",
      `int ${length} = ${make.safeIndex(3)}${dice.slip("a length of zero") ? "" : " + 1"};`,
      `${common.name} ${name}[${length}];`,
    ],
    ...[`${name}[0] = ${make.number(0)};`, `${name}[${last}] = ${make.number(0)};`],
    ...body(declaring(inner(scope), { name, type, level: level + 1, isFixed: true })),
  ];
  return { lines: [...lines, "}"] };
};

const staticLocal: Form = ({ scope: { world }, make }) => {
  if (!world.isClosed) return undefined;
  const name = world.fresh("t");
  const declaration = `static ${world.common.name} ${name}${world.dice.oneIn(2) ? "" : ` = ${make.constant()}`};`;
  return {
    lines: [declaration + gcc(`keep(&${name}, sizeof ${name});`), `${name}++;`],
    declared: [{ name, type: world.common, level: 0 }],
  };
};

/** Two or three nodes on the stack, linked in a way that depends on the input. */
const list: Form = (site) => {
  const { scope, make } = site;
  const { world } = scope;
  const { dice, common } = world;
  const [tag, a, b, at] = ["node", "n", "n", "c"].map((each) => world.fresh(each));
  const link = () => dice.pick([`&${a}`, `&${b}`, `${make.condition(0)} ? &${a} : &${b}`]);
  const lines = [
    `struct ${tag} { ${common.name} value; struct ${tag} *next; } ${a} = {${make.number(0)}, NULL}, ${b} = {${make.constant()}, &${a}};`,
    `struct ${tag} *${at} = ${link()};`,
    `${dice.slip("a link that stays null") ? at + "->next" : `${a}.next`} = ${link()};`,
    touch(site, `${at}->next->${dice.oneIn(2) ? "next->" : ""}value`),
  ];
  return { lines, declared: [a, b].map((each) => ({ name: `${each}.value`, type: common, level: scope.level })) };
};

/** Each iteration makes an object, and may look at that of the one before. */
const successive: Form = ({ scope: { world, isInLoop }, make }) => {
  const { dice, common } = world;
  const [before, now, counter] = ["k", "h", "i"].map((each) => world.fresh(each));
  const target = make.target();
  if (isInLoop || !target) return undefined;
  const isOnHeap = dice.oneIn(2);
  const call = krait(`malloc(sizeof *${now})`) + gcc(`allocate(1, sizeof *${now})`);
  const made = isOnHeap
    ? [`${common.name} *${now} = ${call};`, `if (!${now}) break;`, `*${now} = ${counter};`]
    : [`${common.name} ${now}[1] = {${counter}};`];
  // The sanitizer takes the local of the next iteration for the same object.
  const lines = [
    ...[`${common.name} *${before} = NULL;`, `for (int ${counter} = 0; ${counter} < 2; ${counter}++) {`, ...made],
    `if (${before}) { ${isOnHeap ? "" : gcc('wrong("stack-use-after-scope"); ')}${target} = *${before}; }`,
    `${before} = ${now};`,
    ...(isOnHeap || dice.slip("a pointer into an earlier iteration") ? [] : [`${before} = NULL;`]),
    ...(isOnHeap && dice.slip("a block that an earlier iteration has freed") ? [`free(${now});`] : []),
  ];
  return { lines: [...lines, "}"] };
};

export const LIFETIMES: Readonly<Record<string, Form>> = {
  malloc: allocation,
  "pointer to an inner local": shortLived,
  "pointer arithmetic": cursor,
  "array of variable length": varying,
  "static local": staticLocal,
  "linked nodes": list,
  "an object for each iteration": successive,
};
