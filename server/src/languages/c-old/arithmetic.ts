// C's operators on constants.
const LARGEST = 1n << 256n;

const OPERATIONS: Readonly<Record<string, ((a: bigint, b: bigint) => bigint | boolean | undefined) | undefined>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? undefined : a / b),
  "%": (a, b) => (b === 0n ? undefined : a % b),
  "<<": (a, b) => (b < 0n || b > 63n ? undefined : a << b),
  ">>": (a, b) => (b < 0n || b > 63n ? undefined : a >> b),
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&&": (a, b) => a !== 0n && b !== 0n,
  "||": (a, b) => a !== 0n || b !== 0n,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Undefined if the result is not defined, or is huge. */
export function calculate(operator: string, left: bigint, right: bigint): bigint | undefined {
  const result = OPERATIONS[operator]?.(left, right);
  return typeof result === "boolean"
    ? BigInt(result)
    : result === undefined || result > LARGEST || result < -LARGEST
      ? undefined
      : result;
}
