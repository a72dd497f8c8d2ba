// Whole programs: types, macros, globals, functions, and an entry function that ends in a claim.
import { Dice, type SlipPlan } from "../../soundness/dice";
import {
  bounded,
  loopFunction,
  pointerClauses,
  type Specified,
  straightFunction,
  withContract,
  withinUsualRange,
} from "./contracts";
import { type Driver, driverOf, type Parameter, plain } from "./drivers";
import { Expressions, operation } from "./expressions";
import { declaring, type Scope, type Variable, type World } from "./scope";
import { objectType, statements } from "./statements";
import { gcc, krait } from "./text";
import {
  array,
  cellsOf,
  declarator,
  enumeration,
  hasPointers,
  type Integer,
  INTEGERS,
  LEVEL,
  type Pointer,
  type Type,
} from "./types";

/** Stands in the text where the claim goes, which is made from the runs. */
export const CLAIM = "CLAIM";
const HEADERS = ["assert", "limits", "stdint", "stdlib"].map((each) => krait(`#include <${each}.h>`));
const MOST_OBSERVED = 10;
const COMMON_MISTAKES = /an index that|divisor|shift|assertion/;

export interface Program {
  readonly number: number;
  readonly text: string;
  /** One for each function that is verified on its own. A function calls only earlier ones, and the entry is the last. */
  readonly drivers: readonly Driver[];
  /** What a run observes: first the values that these had at the start, and then those of `results` at the claim. */
  readonly starts: readonly string[];
  readonly results: readonly string[];
  readonly features: ReadonlySet<string>;
  readonly mistake?: string;
}

/** Mulberry32. */
export function diceFor(seed: number, plan?: SlipPlan): Dice {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = (): number => {
    state = (state + 0x6d2b79f5) | 0;
    const a = Math.imul(state ^ (state >>> 15), state | 1);
    const b = a ^ (a + Math.imul(a ^ (a >>> 7), a | 61));
    return (b ^ (b >>> 14)) >>> 0;
  };
  return new Dice(Array.from({ length: 2003 }, next), plan);
}

/** Half of the programs get a mistake, mostly of a kind that few have room for. Others go wrong by chance. */
export function programOf(number: number): Program {
  const dice = diceFor(number);
  const flawless = new Writer(dice).program(number);
  const rare = [...dice.chances].filter(([each]) => !COMMON_MISTAKES.test(each));
  const [kind, chances] = (dice.oneIn(4) ? undefined : dice.pickIfAny(rare)) ?? dice.pickIfAny([...dice.chances]) ?? [];
  if (!kind || !chances || dice.oneIn(2)) return flawless;
  return { ...new Writer(diceFor(number, { kind, occurrence: dice.below(chances) })).program(number), mistake: kind };
}

class Writer {
  private readonly world: World;
  private readonly lines = [...HEADERS];
  private readonly drivers: Driver[] = [];
  private scope: Scope;

  constructor(private readonly dice: Dice) {
    let count = 0;
    // Two names of one type would be two types to the generator.
    const integers = INTEGERS.filter(({ name }) => !["uint32_t", "size_t"].includes(name));
    this.world = {
      dice,
      common: dice.pick(integers),
      ...{ integers: [...INTEGERS], structs: [], constants: [], macros: [], callees: [], features: new Set() },
      isClosed: dice.oneIn(2),
      fresh: (prefix) => `${prefix}${++count}`,
    };
    this.scope = { world: this.world, variables: [], level: LEVEL.global, jumps: [] };
  }

  program(number: number): Program {
    const { dice, world } = this;
    if (dice.oneIn(5)) this.enumeration();
    if (dice.oneIn(5)) this.macros();
    if (dice.oneIn(2)) this.struct();
    if (world.structs.length > 0 && dice.oneIn(4)) this.struct();
    for (let count = dice.below(world.isClosed ? 3 : 2); count > 0; count--) this.global();
    if (dice.oneIn(4)) this.specified();
    if (dice.oneIn(3)) this.inlined();
    const observed = this.entry();
    const text = [...this.lines, ...this.drivers.map((each) => gcc(each.text))].join("\n");
    return { number, text, drivers: this.drivers, features: world.features, ...observed };
  }

  private get globals(): readonly Variable[] {
    return this.scope.variables;
  }

  /** Those of which a function other than `main` knows nothing. */
  private get arbitrary(): Variable[] {
    return this.globals.filter(({ isConst, type }) => !isConst && !hasPointers(type));
  }

  private enumeration(): void {
    const { dice, world } = this;
    const first = dice.pick(["", " = 5", " = -1", " = 1 << 4", " = 'a'"]);
    this.lines.push(`enum e$ { A$${first}, B$, C$ = B$ + 2 };`);
    const type = enumeration("enum e$", first.includes("-"));
    world.integers.push(type, type, type, type);
    world.constants.push("A$", "B$", "C$");
    world.features.add("enum");
  }

  private macros(): void {
    const { dice, world } = this;
    const body = dice.pick([`(${operation("(a)", "<", "(b)")} ? (a) : (b))`, operation("(a)", "-", "(b)"), "((b) ? (a) : N$)"]);
    this.lines.push(`#define N$ ${dice.pick(["3", "(1 + 2)", "0x10u"])}`, `#if N$ > 3`, `#define M$(a, b) ${body}`);
    this.lines.push("#else", `#define M$(b, a) ${body}`, "#endif");
    world.macros.push("M$");
    world.constants.push("N$");
  }

  private struct(): void {
    const { dice, world } = this;
    const { common, structs } = world;
    const pointer: Pointer = { kind: "pointer", target: common, reach: 1, level: LEVEL.entry };
    const choices = [
      common,
      dice.pick(world.integers),
      array(common, 2),
      ...(world.isClosed ? [pointer] : []),
      ...structs,
      ...structs,
    ];
    const types = [dice.pick(choices), common, ...(dice.oneIn(3) ? [dice.pick(choices)] : [])];
    const members = types.map((type, i) => ({ name: "abc"[i], type }));
    const [tag, body] = [`${world.fresh("S")}$`, members.map((each) => `${declarator(each.type, each.name)};`).join(" ")];
    const isTypedef = dice.oneIn(3);
    this.lines.push(isTypedef ? `typedef struct { ${body} } ${tag};` : `struct ${tag} { ${body} };`);
    structs.push({ kind: "struct", name: isTypedef ? tag : `struct ${tag}`, members });
    world.features.add(members.some(({ type }) => type.kind === "struct") ? "nested struct" : "struct");
  }

  private global(): void {
    const { dice, world } = this;
    const pointer: Pointer = { kind: "pointer", target: world.common, reach: 1, level: LEVEL.entry };
    const small = dice.pick([world.common, world.common, array(world.common, 2)]);
    const type = !world.isClosed ? small : this.globals.length > 0 && dice.oneIn(3) ? pointer : objectType(world);
    const value = new Expressions(this.scope).initialiser(type, true);
    if (!value) return;
    const [name, isConst] = [`${world.fresh("g")}$`, !hasPointers(type) && dice.oneIn(4)];
    const initialiser = isConst || hasPointers(type) || dice.oneIn(2) ? ` = ${value}` : "";
    const isStatic = dice.oneIn(3);
    this.lines.push(`${isStatic ? "static " : ""}${isConst ? "const " : ""}${declarator(type, name)}${initialiser};`);
    this.scope = declaring(this.scope, { name, type, level: LEVEL.global, isConst, isStatic });
    world.features.add("global");
  }

  private specified(): void {
    const { dice, world, drivers } = this;
    const made: Specified[] = [];
    do {
      const each = dice.oneIn(5)
        ? loopFunction(world, drivers.length)
        : straightFunction(world, drivers.length, this.arbitrary, made);
      made.push(each);
      this.lines.push(...each.lines);
      drivers.push(driverOf(each.name, drivers.length, each, this.globals, this.arbitrary));
      world.callees.push({ ...each, name: `${each.name}$`, hasContract: true });
    } while (made.length < 2 && dice.oneIn(4));
  }

  private inlined(): void {
    const { dice, world } = this;
    const { common, structs } = world;
    const pointer = (target: Type, reach = 1): Pointer => ({ kind: "pointer", target, reach, level: LEVEL.argument });
    const choices = [
      pointer(common),
      pointer(common),
      pointer(common, 2),
      dice.pick(world.integers),
      ...structs,
      ...structs.map((each) => pointer(each)),
    ];
    const level = LEVEL.argument + 1;
    const parameters = ["u", "v"].slice(dice.below(2)).map((name) => ({ name, type: dice.pick(choices), level }));
    const start = declaring({ ...this.scope, level }, ...parameters);
    const wanted = dice.pick([undefined, dice.pick(world.integers), common, pointer(common), ...structs]);
    const early = wanted && new Expressions(start).value(wanted);
    const result = early ? wanted : undefined;
    const [body, end] = statements({ ...start, jumps: [`return${early ? ` ${early}` : ""};`] }, 1 + dice.below(2), 1);
    const name = `${world.fresh("f")}$`;
    const list = parameters.map((each) => declarator(each.type, each.name)).join(", ");
    const heading = result ? declarator(result, `${name}(${list})`) : `void ${name}(${list})`;
    this.lines.push(
      `static ${heading} {`,
      ...body,
      ...(result && early ? [`return ${new Expressions(end).value(result) ?? early};`] : []),
      "}",
    );
    world.callees.push({ name, parameters, result });
  }

  /** Mostly of a few values, so that the runs cover them all. */
  private input(name: string, type: Integer): Parameter {
    const { dice } = this;
    const variable = { name, type, level: LEVEL.entry, isFixed: true };
    const below = type.most === 1n ? 2 : 2 + dice.below(3);
    if (dice.oneIn(2) || type.most === 1n) return { ...variable, below, range: { least: 0n, most: BigInt(below - 1) } };
    if (dice.oneIn(4)) return { ...variable, range: type };
    const least = dice.pick([type.least, type.most - 2n, type.least < 0n ? -1n : 126n]);
    return { ...variable, range: { least, most: least + 2n } };
  }

  private entry(): Pick<Program, "starts" | "results"> {
    const { dice, world } = this;
    const { common, isClosed, structs } = world;
    const numbers = ["x", "y"]
      .slice(0, 1 + dice.below(2))
      .map((name) => this.input(name, dice.pick(INTEGERS.filter(({ nondet }) => nondet))));
    const pointer = (name: string, target: Type): Variable => {
      const isInteger = target.kind === "integer";
      const promises = {
        reach: isInteger ? 1 + dice.below(2) : 1,
        isWhole: isInteger && dice.oneIn(2),
        isConst: name === "q" && dice.oneIn(3),
      };
      return { name, type: { kind: "pointer", target, level: LEVEL.entry, ...promises }, level: LEVEL.entry, isFixed: true };
    };
    const struct = structs.length > 0 && dice.oneIn(3) ? [pointer("s", structs[0])] : [];
    const pointers = isClosed
      ? []
      : [...["p", "q"].slice(0, dice.below(3 - struct.length)).map((name) => pointer(name, common)), ...struct];
    const hadSlipped = dice.slipped;
    const validity = pointerClauses(world, pointers, { isApart: () => dice.oneIn(2), mayBeShort: () => true });
    // With a mistake there, a cell may be missing, and only the body may look.
    const cellsIn = (variables: readonly Variable[]) =>
      isBlind ? [] : variables.flatMap((each) => cellsOf(each.name, each.type));
    const isBlind = dice.slipped && !hadSlipped;
    const given = cellsIn([...pointers, ...(isClosed ? [] : this.arbitrary)]);
    const starts = [...numbers.map(({ name }) => name), ...given.map(({ text }) => text)];
    const jumps = [isClosed ? dice.pick(["return 0;", `${krait("exit(0);")}${gcc("return 0;")}`]) : "return;"];
    const start = declaring({ ...this.scope, level: LEVEL.entry, jumps }, ...numbers, ...pointers);
    const [objects, declared] = statements(start, pointers.length > 0 ? dice.below(2) : 1 + dice.below(2), 0, ["object"]);
    const [aliases, pointed] = statements(declared, dice.below(2), 0, ["pointer"]);
    const [calls, called] = statements(pointed, world.callees.length > 0 ? 1 : 0, 0, ["call"]);
    const [rest, end] = statements(called, 1 + dice.below(3), dice.oneIn(4) ? 2 : 1);
    const all = cellsIn(end.variables.filter((each) => !each.isConst && !numbers.includes(each)));
    const results = all.filter(() => dice.below(all.length) < MOST_OBSERVED).map(({ text }) => text);
    const body = [
      gcc(`wide start[] = {${starts.join(", ")}};`),
      ...[...objects, ...aliases, ...calls, ...rest],
      gcc(`for (int i = 0; i < ${starts.length}; i++) observe(start[i]);`),
      gcc(results.map((each) => `observe(${each});`).join(" ")),
      krait(CLAIM),
    ];
    const ranges = numbers.flatMap(({ name, range, type }) => (range && range !== type ? bounded(name, range) : []));
    if (isClosed) this.main(numbers, ranges, body);
    else {
      const parameters = [...numbers, ...pointers];
      const requires = [...ranges, ...validity, ...withinUsualRange(given)];
      this.lines.push(
        ...withContract("entry", this.drivers.length, parameters, undefined, { requires, ensures: [], cells: [] }, body),
      );
      this.drivers.push(driverOf("entry", this.drivers.length, { parameters }, this.globals, this.arbitrary));
    }
    return { starts: starts.map(plain), results: results.map(plain) };
  }

  private main(inputs: readonly Parameter[], ranges: readonly string[], body: readonly string[]): void {
    const nondet = ({ type }: Parameter) => `__VERIFIER_nondet_${(type.kind === "integer" ? type.nondet : undefined) ?? ""}`;
    this.lines.push(
      ...new Set(inputs.map((each) => krait(`extern ${declarator(each.type, nondet(each))}(void);`))),
      "int main$(void) {",
      ...inputs.map((each) => `${declarator(each.type, each.name)} = ${krait(`${nondet(each)}()`)}${gcc("word()")};`),
      ...ranges.map((each) => `if (!(${each})) return 0;`),
      ...[...body, "return 0;", "}"],
    );
    this.drivers.push(driverOf("main", this.drivers.length, { inputs }, this.globals, []));
  }
}
