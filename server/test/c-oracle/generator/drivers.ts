// A driver makes a state from a list of numbers, and calls one function in it if the precondition holds. Each pointer has a block of its
// own, which it may leave unused to point into another's, a global, or a member.
import type { Dice } from "../../soundness/dice";
import type { Variable } from "./scope";
import { cellsOf, declarator, type Integer, type Pointer, type Range, sample, type Type, usualRange } from "./types";

/** As in harness.c. */
const CELLS = 12;
/** Its bits tell which allocations fail. */
export const FAILURES = "failures";

/** By the names of the driver's slots. */
export type Input = ReadonlyMap<string, bigint>;

export interface Parameter extends Variable {
  readonly range?: Range;
}

/** An array, or an object that counts as an array of one. */
export interface Root {
  readonly text: string;
  readonly element: Type;
  /** Undefined for the block of a parameter. */
  readonly length?: number;
  readonly isStatic?: boolean;
  readonly isMember?: boolean;
}

export interface Driver {
  readonly name: string;
  readonly slots: ReadonlyMap<string, Range>;
  readonly pointers: readonly { readonly name: string; readonly type: Pointer }[];
  /** A pointer's slot `root` counts these from 1. */
  readonly roots: readonly Root[];
  readonly text: string;
}

const ZERO: Range = { least: 0n, most: 0n };
export const plain = (name: string): string => name.replaceAll("$", "");

function rootsIn(text: string, type: Type, own: Pick<Root, "isStatic" | "isMember">): Root[] {
  if (type.kind === "integer") return [{ text: `&${text}`, element: type, length: 1, ...own }];
  const parts = { ...own, isMember: true };
  if (type.kind === "struct") return type.members.flatMap((each) => rootsIn(`${text}.${each.name}`, each.type, parts));
  if (type.kind === "pointer") return type.target.kind === "struct" ? rootsIn(`${text}[0]`, type.target, parts) : [];
  if (type.element.kind === "integer") return [{ text, element: type.element, length: type.length, ...own }];
  return Array.from({ length: type.length }, (_, i) => rootsIn(`${text}[${i}]`, type.element, parts)).flat();
}

/** `inputs` are read by the function itself, and `arbitrary` are the globals that it may not rely on. */
export function driverOf(
  name: string,
  member: number,
  { parameters = [], inputs = [] }: { readonly parameters?: readonly Parameter[]; readonly inputs?: readonly Parameter[] },
  globals: readonly Variable[],
  arbitrary: readonly Variable[],
): Driver {
  const slots = new Map<string, Range>([[FAILURES, ZERO]]);
  const word = (slot: string, range: Range): string => (slots.set(plain(slot), range), "word()");
  const fill = (text: string, type: Type) =>
    cellsOf(text, type).map((each) => `${each.text} = ${word(each.text, usualRange(each.type))};`);
  const rangeOf = ({ range }: Parameter, type: Integer) => range ?? usualRange(type);
  const pointers = parameters.flatMap(({ name: own, type }) =>
    type.kind === "pointer" && type.target.kind === "integer" ? { name: own, type } : [],
  );
  const lines = [
    ...globals.flatMap((each) => (each.isConst ? [] : `keep(&${each.name}, sizeof ${each.name});`)),
    ...arbitrary.flatMap((each) => fill(each.name, each.type)),
    ...parameters.flatMap((each) => {
      const { name: own, type } = each;
      if (type.kind === "integer") return `${type.name} ${own} = ${word(own, rangeOf(each, type))};`;
      if (type.kind !== "pointer") return [`${declarator(type, own)};`, ...fill(own, type)];
      if (type.target.kind !== "integer") return [`${declarator(type.target, `${own}[1]`)};`, ...fill(own, type)];
      word(`${own}.size`, ZERO);
      for (let i = 0; i < CELLS; i++) word(`${own}[${i}]`, usualRange(type.target));
      return `${type.target.name} *${own} = block(sizeof *${own});`;
    }),
  ];
  const roots = [
    ...pointers.map((each): Root => ({ text: each.name, element: each.type.target })),
    ...(pointers.length > 0 ? [...globals, ...parameters.filter(({ type }) => type.kind === "pointer")] : []).flatMap((each) =>
      rootsIn(each.name, each.type, { isStatic: each.isStatic }),
    ),
  ].filter(({ element }) => pointers.some(({ type }) => type.target === element));
  if (pointers.length > 0) lines.push(`const void *roots[] = {NULL, ${roots.map(({ text }) => text).join(", ")}};`);
  for (const { name: own } of pointers)
    lines.push(`${own} = (void *)roots[${word(`${own}.root`, ZERO)}];`, `${own} += ${word(`${own}.offset`, ZERO)};`);
  for (const each of inputs) if (each.type.kind === "integer") word(each.name, rangeOf(each, each.type));
  const args = parameters.map((each) => each.name).join(", ");
  const call = `${name === "main" ? "" : `if (${name}_requires$(${args})) `}${name}$(${args});`;
  const text = [`static void drive_${name}$(void) {`, ...lines, `member = ${member};`, call, "}"].join("\n");
  return { name, slots, pointers, roots: roots.map((each) => ({ ...each, text: plain(each.text) })), text };
}

export function randomInput(dice: Dice, { slots, pointers, roots }: Driver): Input {
  const input = new Map([...slots].map(([name, range]) => [name, sample(dice, range)]));
  input.set(FAILURES, dice.oneIn(5) ? BigInt(1 + dice.below(3)) : 0n);
  const sizes = pointers.map(({ type }) => dice.pick([type.reach, type.reach, type.reach + 2, 1 + dice.below(type.reach)]));
  for (const [i, { name, type }] of pointers.entries()) {
    const lengthOf = (root: number) => roots[root].length ?? sizes[root];
    const suits = ({ element, isMember, isStatic }: Root, root: number) =>
      element === type.target && !isStatic && !(isMember && type.isWhole) && lengthOf(root) >= type.reach;
    const root = (dice.oneIn(3) ? undefined : dice.pickIfAny([...roots.keys()].filter((each) => suits(roots[each], each)))) ?? i;
    input.set(`${name}.size`, BigInt(sizes[i]));
    input.set(`${name}.root`, BigInt(root + 1));
    input.set(`${name}.offset`, BigInt(dice.below(Math.max(1, lengthOf(root) - type.reach + 1))));
  }
  return input;
}

/** A slot that the input lacks gets the value of its range that is nearest to 0. */
export const wordsOf = ({ slots }: Driver, input: Input): bigint[] =>
  [...slots].map(([name, { least, most }]) => input.get(name) ?? (least > 0n ? least : most < 0n ? most : 0n));
