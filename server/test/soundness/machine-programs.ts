// Core programs over the machine's integers. No language but C has them, and it cannot write all of them.
import { assign, binary, collection, declare, element, integer, size, UNPLACED, use, variable } from "../../src/trees/build";
import type { BinaryOperator, Expr, Machine, Variable } from "../../src/core/expressions";
import type { Block, Method, Program, Statement } from "../../src/core/program";
import { INT, type Type } from "../../src/core/types";
import type { Dice } from "./dice";

const span = UNPLACED;

export const signed = (bits: bigint): Machine => ({
  least: -(1n << (bits - 1n)),
  most: (1n << (bits - 1n)) - 1n,
  overflow: "fails",
  name: `int${bits}_t`,
});
export const unsigned = (bits: bigint): Machine => ({
  least: 0n,
  most: (1n << bits) - 1n,
  overflow: "wraps",
  name: `uint${bits}_t`,
});
export const ARRAY: Type = { kind: "seq", element: INT };

export const typed = (name: string, bounds: Machine, type: Type = INT): Variable => ({ ...variable(name, type), bounds });
export const on = (machine: Machine | undefined, operator: BinaryOperator, left: Expr, right: Expr): Expr => ({
  kind: "binary",
  type: INT,
  span,
  operator,
  left,
  right,
  machine,
});
export const unary = (machine: Machine, operator: "cast" | "negate", operand: Expr): Expr => ({
  kind: "unary",
  type: INT,
  span,
  operator,
  operand,
  machine,
});
export const check = (assertion: Expr): Statement & { readonly kind: "assert" } => ({ kind: "assert", span, assertion });
export const loop = (condition: Expr, body: Block): Statement => ({
  kind: "while",
  span,
  condition,
  invariants: [],
  decreases: [],
  body,
});

export function method(
  name: string,
  parameters: readonly Variable[],
  body: Block | undefined,
  rest: Partial<Method> = {},
): Method {
  return {
    kind: "method",
    name,
    span,
    nameSpan: span,
    parameters,
    results: [],
    requires: [],
    ensures: [],
    decreases: [],
    body,
    ...rest,
  };
}

export const programOf = (...methods: Method[]): Program => ({ domains: [], fields: [], predicates: [], functions: [], methods });

const TYPES = [
  signed(4n),
  unsigned(4n),
  signed(32n),
  unsigned(32n),
  unsigned(64n),
  { ...signed(8n), overflow: "wraps" } as const,
];
const OPERATORS = [
  "add",
  "add",
  "sub",
  "sub",
  "mul",
  "quotient",
  "remainder",
  "bitAnd",
  "bitOr",
  "bitXor",
  "shiftLeft",
  "shiftRight",
] as const;

/** One method, `m`, whose variables have one type. Its assertions are guesses, of which many are false. */
export function randomProgram(dice: Dice): Program {
  const machine = dice.pick(TYPES);
  const [x, y, z] = ["x", "y", "z"].map((name) => typed(name, machine));
  const array = typed("a", machine, ARRAY);
  const literal = () =>
    integer(
      dice.pick([0n, 1n, 1n, 2n, 3n, 5n, 6n, machine.most, machine.most - 1n, machine.least, machine.least < 0n ? -1n : 7n]),
    );
  const leaf = (): Expr => (dice.oneIn(3) ? literal() : use(dice.pick([x, y, z])));
  const term = (depth: number): Expr => {
    if (depth === 0) return leaf();
    const operand = term(dice.below(depth));
    if (dice.oneIn(10)) return unary(machine, "negate", operand);
    if (dice.oneIn(8)) return unary(machine, "cast", unary({ ...dice.pick(TYPES), overflow: "wraps" }, "cast", operand));
    if (dice.oneIn(12)) return { ...element(use(array), operand), total: true };
    return on(machine, dice.pick(OPERATORS), operand, term(dice.below(depth)));
  };
  const comparison = (depth: number) =>
    binary(dice.pick(["lt", "le", "le", "ge", "ge", "gt", "ne", "eq"] as const), term(depth), leaf());
  const block = (depth: number): Statement[] => Array.from({ length: 1 + dice.below(2) }, () => statement(depth));
  const statement = (depth: number): Statement => {
    const [target, first] = [dice.pick([x, y, z]), integer(0)];
    switch (dice.below(depth > 0 ? 9 : 5)) {
      case 0:
        return check(comparison(2));
      case 1:
        return { kind: dice.pick(["assert", "assume"] as const), span, assertion: comparison(0), under: "allocation" };
      case 2: {
        const then = [
          assign(array, collection("update", ARRAY, use(array), first, term(1))),
          assign(target, element(use(array), first)),
        ];
        return { kind: "if", span, condition: binary("lt", first, size(use(array))), then, otherwise: [] };
      }
      case 3:
      case 4:
        return assign(target, term(2));
      case 5:
        return loop(comparison(0), block(depth - 1));
      default:
        return { kind: "if", span, condition: comparison(0), then: block(depth - 1), otherwise: [] };
    }
  };
  return programOf(method("m", [x, y, array], [declare(z), ...block(2)]));
}
