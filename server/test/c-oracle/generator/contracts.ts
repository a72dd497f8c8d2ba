// Functions with ACSL contracts. Each clause has a twin in C, which a wrapper of the function checks.
import type { Parameter } from "./drivers";
import type { Variable, World } from "./scope";
import { gcc, krait, literal, wide } from "./text";
import {
  type Cell,
  cellsOf,
  declarator,
  hasPointers,
  INT,
  LEVEL,
  type Pointer,
  type Range,
  type Type,
  usualRange,
} from "./types";

/** The cells from `start` on. `count` is a term. */
interface Extent {
  readonly start: string;
  readonly count: string;
}

export interface Contract {
  readonly requires: readonly string[];
  readonly ensures: readonly string[];
  readonly assigns?: readonly Extent[];
  /** All that the function could reach, each with the condition under which it is there. Its twin has their values in `old`. */
  readonly cells: readonly { readonly text: string; readonly guard?: string }[];
}

const setOf = ({ start, count }: Extent): string => (count === "1" ? start : `${start} + (0 .. ${count} - 1)`);
const placesOf = ({ start, count }: Extent): string =>
  start.startsWith("&") ? start.slice(1) : count === "1" ? `*${start}` : `${start}[0 .. ${count} - 1]`;
const forall = (count: string, claim: string): string =>
  krait(`(\\forall integer k; 0 <= k < ${count} ==> ${claim})`) +
  gcc(`({ int all = 1; for (int k = 0; k < ${count}; k++) all &= ${claim}; all; })`);

const valid = (extent: Extent, isConst = false): string =>
  krait(`\\valid${isConst ? "_read" : ""}(${setOf(extent)})`) +
  gcc(`${isConst ? "readable" : "writable"}(${extent.start}, ${extent.count}, sizeof *${extent.start})`);
const separated = (a: Extent, b: Extent): string =>
  krait(`\\separated(${setOf(a)}, ${setOf(b)})`) +
  gcc(`separated(${a.start}, ${a.count}, ${b.start}, ${b.count}, sizeof *${a.start})`);

export const bounded = (text: string, { least, most }: Range): string =>
  `${literal(least)} <= ${wide(text)} && ${wide(text)} <= ${literal(most)}`;

export function withinUsualRange(cells: readonly Cell[]): string[] {
  return cells.flatMap(({ text, type }) => (usualRange(type) === type ? [] : bounded(text, usualRange(type))));
}

export function withContract(
  name: string,
  member: number,
  parameters: readonly Variable[],
  result: Type | undefined,
  contract: Contract,
  body: readonly string[],
): string[] {
  const { requires, ensures, assigns, cells } = contract;
  const list = parameters.map((each) => declarator(each.type, each.name)).join(", ") || "void";
  const args = parameters.map((each) => each.name).join(", ");
  const type = result ? declarator(result, "") : "void";
  const clauses = [
    ...(requires.length > 0 ? requires : ["\\true"]).map((each) => `requires ${each};`),
    ...(assigns ? [`assigns ${assigns.map(placesOf).join(", ") || "\\nothing"};`] : []),
    ...ensures.map((each) => `ensures ${each};`),
  ];
  const kept = cells.map(({ text, guard = "1" }, i) => {
    const isListed = (assigns ?? []).map(
      ({ start, count }) => ` || !separated(&${text}, 1, ${start}, ${count}, sizeof *${start})`,
    );
    return `(!(${guard}) || ${text} == old[${i}]${isListed.join("")})`;
  });
  const twin = [
    `static int ${name}_requires$(${list}) { return ${[...requires, "1"].join(" && ")}; }`,
    `static ${type} ${name}$(${list}) {`,
    `if (!${name}_requires$(${args})) wrong("precondition");`,
    `int caller = member; member = ${member};`,
    `wide old[] = {${cells.map(({ text, guard = "1" }) => `${guard} ? ${wide(text)} : 0`).join(", ")}};`,
    `${result ? `${type} result = ` : ""}${name}_body$(${args});`,
    ...ensures.map((each) => `if (!(${each})) wrong("postcondition");`),
    ...(assigns ? [`if (!(${[...kept, "1"].join(" && ")})) wrong("assigns");`] : []),
    `member = caller; return${result ? " result" : ""};`,
    "}",
  ];
  return [
    krait(`/*@ ${clauses.join("\n    ")} */`),
    `${type} ${name}${gcc("_body")}$(${list}) {`,
    ...body,
    "}",
    gcc(twin.join("\n")),
  ];
}

interface Demands {
  /** Cells that the pointers must avoid, as they must each other. */
  readonly others?: readonly Extent[];
  readonly isApart: () => boolean;
  /** Whether no twin looks at the last cell unless the body does. */
  readonly mayBeShort: (pointer: string, reach: number) => boolean;
  readonly count?: string;
}

export function pointerClauses(
  { dice }: World,
  parameters: readonly Variable[],
  { others = [], isApart, mayBeShort, count }: Demands,
): string[] {
  const pointers = parameters.flatMap(({ name, type }) =>
    type.kind === "pointer" ? { type, extent: { start: name, count: count ?? `${type.reach}` } } : [],
  );
  const numbers = pointers.filter(({ type }) => type.target.kind === "integer").map(({ extent }) => extent);
  const shorter = (extent: Extent, slip: string): Extent =>
    dice.slip(slip) ? { ...extent, count: `(${extent.count} - 1)` } : extent;

  return [
    ...pointers.map(({ type, extent }) =>
      valid(
        type.isWhole && type.reach > 1 && mayBeShort(extent.start, type.reach)
          ? shorter(extent, "a range that is too short")
          : extent,
        type.isConst || (type.isWhole && dice.slip("only \\valid_read")),
      ),
    ),
    ...numbers.flatMap((a, i) =>
      [...numbers.slice(0, i), ...others].flatMap((b) =>
        isApart() ? separated(shorter(a, "a separation that is too short"), b) : [],
      ),
    ),
  ];
}

/** Writes a value in terms of cells. It means the same in C and in ACSL. */
type Term = (read: (cell: string) => string) => string;

export interface Specified {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly result?: Type;
  readonly lines: readonly string[];
  /** Its assignments, if it has no loop. */
  readonly steps?: readonly (readonly [cell: string, value: Term])[];
}

function randomTerm({ dice, common }: World, cells: readonly string[]): Term {
  const [a, b, k] = [dice.pick(cells), dice.pick(cells), 1 + dice.below(5)];
  const stored = (text: string) => (common.name === "_Bool" ? `(${text} != 0 ? 1 : 0)` : `(${common.name})(${text})`);
  return dice.pick<Term>([
    (read) => read(a),
    (read) => read(a),
    () => stored(`${k}`),
    (read) => stored(`${read(a)} + ${k}`),
    (read) => stored(`${read(a)} - ${read(b)}`),
    (read) => stored(`${read(a)} ${k % 2 ? "/" : "%"} ${k + 1}`),
    (read) => `(${read(a)} < ${read(b)} ? ${read(a)} : ${read(b)})`,
  ]);
}

/** A callee may get a member, in which no sanitizer sees a read past the end. So only those that take whole objects may slip so. */
function pointerParameters({ dice, common }: World, reach: () => number): (Variable & { type: Pointer })[] {
  const isWhole = dice.oneIn(2);
  return ["p", "q"].slice(0, dice.oneIn(4) ? 1 : 2).map((name, i) => ({
    name,
    type: { kind: "pointer", target: common, reach: reach(), level: LEVEL.argument, isWhole, isConst: i > 0 && dice.oneIn(2) },
    level: LEVEL.argument,
  }));
}

/** Its postcondition is what its assignments would do if no two names stood for one cell. */
export function straightFunction(
  world: World,
  member: number,
  globals: readonly Variable[],
  earlier: readonly Specified[],
): Specified {
  const { dice, common } = world;
  const name = world.fresh("f");
  const callee = earlier.find(({ steps }) => steps);
  const own = pointerParameters(world, () => 1 + dice.below(2));
  const struct = dice.oneIn(3) ? world.structs.find((each) => !hasPointers(each)) : undefined;
  const parameters: readonly Variable[] = callee?.parameters ?? [
    ...own,
    ...(struct
      ? [
          {
            name: "s",
            type: { kind: "pointer", target: struct, reach: 1, level: LEVEL.argument },
            level: LEVEL.argument,
          } as const,
        ]
      : []),
    { name: "x", type: common, level: LEVEL.argument },
  ];
  const cellsIn = (variables: readonly Variable[]) => variables.flatMap((each) => cellsOf(each.name, each.type));
  const ofCommonType = (variables: readonly Variable[]) =>
    cellsIn(variables).flatMap(({ text, type }) => (type === common ? text : []));
  const isConst = ({ type }: Variable) => type.kind === "pointer" && type.isConst;
  const shared = ofCommonType(globals.filter((each) => !each.isConst));
  const outside = [
    ...new Set([
      ...(dice.oneIn(2) ? [] : [dice.pickIfAny(shared) ?? []].flat()),
      ...ofCommonType(parameters.filter((each) => each.name === "s")).slice(-1),
    ]),
  ];
  const numbers = parameters.filter((each) => each.name !== "s");
  const [readable, writable] = [
    [...ofCommonType(numbers), ...outside],
    [...ofCommonType(numbers.filter((each) => !isConst(each) && each.name !== "x")), ...outside],
  ];
  const steps = Array.from({ length: 1 + dice.below(3) }, () => [dice.pick(writable), randomTerm(world, readable)] as const);
  const all = [...steps, ...(callee?.steps ?? [])];
  const touched = new Set(all.map(([cell]) => cell));
  for (const [, value] of all) value((cell) => (touched.add(cell), cell));
  const used = new Set([...readable, ...touched]);
  const cells = cellsIn([...parameters, ...globals]).filter(({ text }) => used.has(text));
  const store = new Map(cells.map(({ text }, i) => [text, krait(`\\old(${text})`) + gcc(`old[${i}]`)]));
  const read = (cell: string) => store.get(cell) ?? cell;
  for (const [cell, value] of all) store.set(cell, wide(value(read)));
  const returned = dice.oneIn(2) ? randomTerm(world, readable) : undefined;
  const others = [...used].filter((each) => !/^[pqx]\b/.test(each)).map((each) => ({ start: `&${each}`, count: "1" }));
  const written = [...new Set(all.map(([cell]) => cell))].filter(() => !dice.slip("a cell that assigns lacks"));
  const contract: Contract = {
    requires: [
      ...pointerClauses(world, parameters, {
        others,
        isApart: () => !dice.slip("no \\separated"),
        mayBeShort: (pointer, reach) => touched.has(`${pointer}[${reach - 1}]`),
      }),
      ...withinUsualRange(cells),
    ],
    ensures: [
      ...cells.flatMap(({ text }) => (text === "x" || dice.oneIn(5) ? [] : `${wide(text)} == ${read(text)}`)),
      ...(returned ? [`${krait("\\result")}${gcc("(wide)result")} == ${returned(read)}`] : []),
    ],
    assigns: dice.oneIn(3) ? undefined : written.map((each) => ({ start: `&${each}`, count: "1" })),
    cells,
  };
  const code = (value: Term) => value((cell) => cell);
  const body = [
    ...steps.map(([cell, value]) => `${cell} = ${code(value)};`),
    ...(callee ? [`${callee.name}$(${parameters.map((each) => each.name).join(", ")});`] : []),
    ...(returned ? [`return ${code(returned)};`] : []),
  ];
  const result = returned && common;
  return { name, parameters, result, steps: all, lines: withContract(name, member, parameters, result, contract, body) };
}

/** It fills `n` cells, of which callers give at most three. */
export function loopFunction(world: World, member: number): Specified {
  const { dice, common } = world;
  const name = world.fresh("f");
  const reach = 2 + dice.below(2);
  const pointers = pointerParameters(world, () => reach).map((each) => ({ ...each, type: { ...each.type, isWhole: true } }));
  const parameters: Parameter[] = [
    ...pointers,
    { name: "n", type: INT, level: LEVEL.argument, below: reach + 1, range: { least: 0n, most: BigInt(reach) } },
    { name: "x", type: common, level: LEVEL.argument },
  ];
  const source = pointers[pointers.length - 1].name;
  const value = dice.pick<Term>([() => "x", (read) => read(source), (read) => `(${read(source)} < x ? ${read(source)} : x)`]);
  const cells = pointers.flatMap((each) =>
    Array.from({ length: reach }, (_, i) => ({ text: `${each.name}[${i}]`, guard: `${i} < n` })),
  );
  const before = (pointer: string) => krait(`\\at(${pointer}[k], Pre)`) + gcc(`old[${pointer === "p" ? 0 : reach} + k]`);
  const filled = (count: string) => forall(count, `p[k] == ${value(before)}`);
  const contract: Contract = {
    requires: [
      `0 <= n && n <= ${reach}`,
      ...pointerClauses(world, pointers, {
        isApart: () => !dice.slip("no \\separated"),
        mayBeShort: (pointer) => pointer === "p",
        count: "n",
      }),
    ],
    ensures: [filled("n")],
    assigns: dice.oneIn(3) ? undefined : [{ start: "p", count: dice.slip("a cell that assigns lacks") ? "(n - 1)" : "n" }],
    cells,
  };
  const invariants = `/*@ loop invariant 0 <= i <= n && ${filled("i")}; loop assigns i, p[0 .. i - 1]; */`;
  const body = [
    ...(dice.oneIn(2) && !dice.slipped ? [krait(invariants)] : []),
    `for (int i = 0; i < n; i++) p[i] = ${value((pointer) => `${pointer}[i]`)};`,
  ];
  return { name, parameters, lines: withContract(name, member, parameters, undefined, contract, body) };
}
