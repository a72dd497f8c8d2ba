// Finds a column of numbers as a combination of products of other columns, by elimination modulo a prime.

/** Its square is exact in a double. */
const PRIME = 67_108_859;
const LARGEST_NUMERATOR = 20_000;
const LARGEST_DENOMINATOR = 120;
/** After this many rows that bring nothing new, the solution is tried on all rows. */
const PATIENCE = 12;

/** `denominator * target` is the sum of each numerator times its feature. */
export interface Fit {
  readonly numerators: readonly number[];
  readonly denominator: number;
}

/** A feature is the product of its columns. Where features depend on each other, the earlier ones are used. */
export function fit(
  target: Float64Array,
  features: readonly (readonly Float64Array[])[],
  rows: readonly number[],
): Fit | undefined {
  const width = features.length;
  const pivots: (Float64Array | undefined)[] = Array.from({ length: width }, () => undefined);
  /** Undefined if the row contradicts those before it; else whether it was new. */
  const learn = (row: number): boolean | undefined => {
    const vector = new Float64Array(width + 1);
    for (let at = 0; at < width; at++)
      vector[at] = features[at].reduce((product, column) => reduce(product * reduce(column[row])), 1);
    vector[width] = reduce(target[row]);
    for (let at = 0; at < width; at++) {
      if (vector[at] === 0) continue;
      const pivot = pivots[at];
      if (!pivot) {
        const factor = inverse(vector[at]);
        pivots[at] = vector.map((each) => reduce(each * factor));
        return true;
      }
      const factor = PRIME - vector[at];
      for (let next = at; next <= width; next++) vector[next] = reduce(vector[next] + factor * pivot[next]);
    }
    return vector[width] === 0 ? false : undefined;
  };
  let [next, stale] = [0, 0];
  for (let tries = 0; tries <= width; tries++) {
    for (; next < rows.length && stale < PATIENCE; next++) {
      const isNew = learn(rows[next]);
      if (isNew === undefined) return undefined;
      stale = isNew ? 0 : stale + 1;
    }
    const found = solve(pivots);
    stale = 0;
    if (!found) {
      if (next === rows.length) return undefined;
      continue;
    }
    const used = features.flatMap((columns, at) =>
      found.numerators[at] === 0 ? [] : [{ columns, factor: found.numerators[at] }],
    );
    const predicted = (row: number): number =>
      used.reduce((sum, { columns, factor }) => sum + columns.reduce((product, column) => product * column[row], factor), 0);
    const wrong = rows.find((row) => predicted(row) !== found.denominator * target[row]);
    if (wrong === undefined) return found;
    if (!learn(wrong)) return undefined;
  }
  return undefined;
}

function solve(pivots: readonly (Float64Array | undefined)[]): Fit | undefined {
  const width = pivots.length;
  const solution = new Float64Array(width);
  for (let at = width - 1; at >= 0; at--) {
    const pivot = pivots[at];
    if (!pivot) continue;
    let value = pivot[width];
    for (let next = at + 1; next < width; next++) value = reduce(value - pivot[next] * solution[next]);
    solution[at] = value;
  }
  for (let denominator = 1; denominator <= LARGEST_DENOMINATOR; denominator++) {
    const numerators = Array.from(solution, (each) => reduce(each * denominator + LARGEST_NUMERATOR) - LARGEST_NUMERATOR);
    if (numerators.every((each) => each <= LARGEST_NUMERATOR)) return { numerators, denominator };
  }
  return undefined;
}

function reduce(value: number): number {
  const rest = value - Math.floor(value / PRIME) * PRIME;
  return rest < 0 ? rest + PRIME : rest;
}

function inverse(value: number): number {
  let [a, b, x, y] = [value, PRIME, 1, 0];
  while (b !== 0) {
    const quotient = Math.floor(a / b);
    [a, b, x, y] = [b, a - quotient * b, y, x - quotient * y];
  }
  return reduce(x);
}
