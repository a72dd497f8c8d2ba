// Loops of at most three iterations.
import { declaring, inner, type Scope } from "./scope";
import type { Form, Site } from "./statements";
import { gcc, krait } from "./text";
import { cellsOf, declarator, INT, type Pointer } from "./types";

function counted({ scope }: Site, ...jumps: string[]): { name: string; bound: string; within: Scope } {
  const { world, level } = scope;
  const [name, below] = [world.fresh("i"), 2 + world.dice.below(2)];
  const counter = world.dice.pickIfAny(scope.variables.filter((each) => (each.below ?? Infinity) <= below + 1));
  const within = declaring({ ...inner(scope, ...jumps), isInLoop: true }, { name, type: INT, level, isFixed: true, below });
  return { name, bound: counter?.name ?? `${below}`, within };
}

const walk: Form = ({ scope, make, body }) => {
  const { world, level } = scope;
  const place = make.choose(({ type, isWritable }) => type.kind === "array" && type.length < 4 && isWritable);
  if (place?.type.kind !== "array") return undefined;
  const [name, start] = [world.fresh("w"), place.text(() => "0")];
  const type: Pointer = { kind: "pointer", target: place.type.element, reach: 1, level };
  const within = declaring({ ...inner(scope, "break;", "continue;"), isInLoop: true }, { name, type, level, isFixed: true });
  const test = `${name} ${world.dice.pick(["<", "!="])} ${start} + ${place.type.length}`;
  return { lines: [`for (${declarator(type, name)} = ${start}; ${test}; ${name}++) {`, ...body(within), "}"] };
};

/** Its twin checks at each head that the cells which `loop assigns` does not list are as they were. */
const framed: Form = (site) => {
  const { scope, make } = site;
  const { world } = scope;
  const { dice } = world;
  const { name, bound } = counted(site);
  const cells = dice.slipped ? [] : scope.variables.flatMap((each) => cellsOf(each.name, each.type));
  const target = () =>
    make.choose(({ type, isWritable }) => type.kind === "integer" && isWritable)?.text((length) => `${dice.below(length)}`);
  const [first, second] = [target(), target()];
  if (!first || !second) return undefined;
  const listed = dice.slip("a cell that loop assigns lacks") ? [first] : [first, second];
  const before = cells.map(({ text }, i) => `wide ${name}_${i} = ${text};`);
  const kept = cells.map(
    ({ text }, i) => `(${[`${text} == ${name}_${i}`, ...listed.map((each) => `(void *)&${text} == &${each}`)].join(" || ")})`,
  );
  const lines = [
    gcc(before.join(" ")),
    krait(`/*@ loop invariant 0 <= ${name} <= ${bound}; loop assigns ${[name, ...listed].join(", ")}; */`),
    `for (int ${name} = 0; ${gcc(`assert(${[...kept, "1"].join(" && ")}), `)}${name} < ${bound}; ${name}++) {`,
    ...[`${first} = ${name};`, `${second} = ${make.constant()};`, "}"],
  ];
  return { lines };
};

export const LOOPS: Readonly<Record<string, Form>> = {
  for: (site) => {
    const { name, bound, within } = counted(site, "break;", "continue;");
    return { lines: [`for (int ${name} = 0; ${name} < ${bound}; ${name}++) {`, ...site.body(within), "}"] };
  },
  while: (site) => {
    const { name, bound, within } = counted(site, "break;", "continue;");
    return { lines: [`int ${name} = ${bound};`, `while (${name}-- > 0) {`, ...site.body(within), "}"] };
  },
  do: (site) => {
    const { name, bound, within } = counted(site, "break;", "continue;");
    return { lines: [`int ${name} = 0;`, "do {", ...site.body(within), `} while (++${name} < ${bound});`] };
  },
  "backward goto": (site) => {
    const { name, bound, within } = counted(site);
    const label = site.scope.world.fresh("again");
    return { lines: [`int ${name} = 0;`, `${label}: {`, ...site.body(within), `if (++${name} < ${bound}) goto ${label};`, "}"] };
  },
  "loop of a pointer": walk,
  "loop assigns": framed,
};
