// gcc as the oracle of what the checker computes itself: constant expressions, sizes and initialisers.
import assert from "node:assert/strict";
import type { Expr } from "../../src/ir/tree";
import { Checker } from "../../src/languages/c/check";
import { gcc, parse, seededDice, withGcc } from "../c-syntax/support";
import type { Dice } from "../soundness/dice";

const CASES = Number(process.env.KRAIT_CONSTANT_CASES ?? 400);
const TYPES = [
  "_Bool",
  "char",
  "unsigned char",
  "short",
  "unsigned short",
  "int",
  "unsigned",
  "long",
  "unsigned long",
  "long long",
  "enum e",
];
const LITERALS = ["0", "1", "3", "31", "255u", "'\\x80'", "0x7fffffff", "0x80000000", "2147483648", "1L", "~0UL", "1ULL", "E"];
const OPERATORS = ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", "<=", "==", "!=", "&&", "||"];
const PRELUDE = `enum e { E = 2 };
  struct in { char c[2]; long l; };
  struct out { short s; struct in in[2]; struct { int a, b; }; char t; };\n`;

function expression(dice: Dice, depth: number): string {
  const part = () => `(${expression(dice, depth - 1)})`;
  if (depth === 0) return dice.pick(LITERALS);
  return dice.pick([
    () => `${part()} ${dice.pick(OPERATORS)} ${part()}`,
    () => `${part()} ${dice.pick(OPERATORS)} ${part()}`,
    () => `${dice.pick(["-", "~", "!", "sizeof", ...TYPES.map((each) => `(${each})`)])} ${part()}`,
    () => `${part()} ? ${part()} : ${part()}`,
  ])();
}

function initializer(dice: Dice): string {
  const designator = () => {
    const inner = () => `.in[${dice.pick([0, 1])}]${dice.pick(["", ".l", ".c", ".c[1]"])}`;
    return `[${dice.pick([0, 1])}]${dice.pick(["", ".s", ".in", inner(), inner(), ".a", ".b", ".t"])} = `;
  };
  const number = () => String(dice.pick([1, 2, 3, 4, 5, 6, 7, 8, 9]));
  const value = () => dice.pick([number(), number(), number(), number(), `{${number()}}`, `{${number()}, ${number()}}`]);
  return `{${Array.from({ length: dice.pick([1, 3, 5, 8]) }, () => dice.pick(["", "", designator()]) + value()).join(", ")}}`;
}

/** The scalars of `struct out[2]`, by their names in C and their positions in an aggregate. */
const CELLS = [0, 1].flatMap((i): [string, number[]][] => [
  [`[${i}].s`, [i, 0]],
  ...[0, 1].flatMap((j): [string, number[]][] => [
    [`[${i}].in[${j}].c[0]`, [i, 1, j, 0, 0]],
    [`[${i}].in[${j}].c[1]`, [i, 1, j, 0, 1]],
    [`[${i}].in[${j}].l`, [i, 1, j, 1]],
  ]),
  [`[${i}].a`, [i, 2, 0]],
  [`[${i}].b`, [i, 2, 1]],
  [`[${i}].t`, [i, 3]],
]);

function valueAt(whole: Expr | undefined, path: readonly number[]): bigint {
  const cell = path.reduce((part, index) => (part?.kind === "builtin" ? part.args.at(index) : undefined), whole);
  return cell?.kind === "integer" ? cell.value : 0n;
}

/** By number, the values of the variables `v0`, `v1`… that the checker accepts. */
function accepted(declarations: readonly string[]): Map<number, Expr | undefined> {
  const { globals } = new Checker().check(parse(PRELUDE + declarations.join("\n"))).program;
  assert.ok(globals.length > declarations.length / 4, `Only ${globals.length} are accepted.`);
  return new Map(globals.map(({ variable, value }) => [Number(variable.name.slice(1)), value]));
}

function assertInGcc(claims: readonly string[]): void {
  const { status, stderr } = gcc(["-O1", "-S", "-o", "-"], PRELUDE + claims.join("\n"));
  assert.equal(status, 0, stderr);
}

describe("the checker of C agrees with gcc", () => {
  withGcc("on the values and sizes of constant expressions", () => {
    const dice = seededDice();
    const terms = [
      "sizeof(struct out)",
      "_Alignof(struct in)",
      ...Array.from({ length: CASES }, () => expression(dice, dice.pick([1, 2, 3]))),
    ];
    const values = accepted(terms.map((each, i) => `unsigned long v${i}[] = {${each}, sizeof(${each}), 0 * (${each}) - 1 < 0};`));
    assertInGcc(
      [...values].map(([i, value]) => {
        const [own, size, isSigned] = [0, 1, 2].map((at) => valueAt(value, [at]));
        const claim = `(${terms[i]}) == ${own}UL && sizeof(${terms[i]}) == ${size} && (0 * (${terms[i]}) - 1 < 0) == ${isSigned}`;
        return `_Static_assert(${claim}, ${JSON.stringify(claim)});`;
      }),
    );
  });

  withGcc("on initialisers with designators and with braces left out", () => {
    const dice = seededDice();
    const declarations = Array.from({ length: CASES }, (_, i) => `const struct out v${i}[2] = ${initializer(dice)};`);
    // A call that the optimiser cannot remove is an error.
    assertInGcc(
      [...accepted(declarations)].map(([i, value]) => {
        const claim = CELLS.map(([name, path]) => `v${i}${name} == ${valueAt(value, path)}`).join(" && ");
        return `${declarations[i]} void differs${i}(void) __attribute__((error(${JSON.stringify(declarations[i])})));
          void test${i}(void) { if (!(${claim})) differs${i}(); }`;
      }),
    );
  });
});
