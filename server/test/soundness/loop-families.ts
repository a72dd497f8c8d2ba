// Random C functions, one family for each way to prove a loop that the sweeps of array-loops.ts do not need.
import type { Dice } from "./dice";

/** Beyond the sizes of all of Krait's samples. */
export const VERY_LATE = 30;

const late = (dice: Dice, counter: string, statement: string): string =>
  dice.slip("stray") ? `if (${counter} == ${VERY_LATE}) ${statement}` : "";

/** Every other one is made of jumps. */
function loop(dice: Dice, name: string, end: string, body: string): string {
  return dice.oneIn(2)
    ? `for (i = 0; i < ${end}; i++) { ${body} }\n`
    : `i = 0; ${name}: if (i < ${end}) { ${body} i++; goto ${name}; }\n`;
}

const within = (requires: string, body: string): string =>
  `/*@ assigns \\nothing; */ int any(void);\n/*@ requires ${requires}; */\nvoid f(int n) {\nint i; long long s = 0;\n${body}\n}\n`;
const sized = (body: string): string => within("0 < n <= 10000", body);

/** Writes to places that are chosen at will, between a loop that clears the array and one that adds it up. */
function scattered(dice: Dice, write: string, claim: string): string {
  const choice = `int p = any(), q = any(); if (p < 0 || p >= n || q < 0 || q >= n) continue;`;
  const scatter = `while (any() != 0) { ${choice} ${write} ${late(dice, "p", "a[p] = 99999;")} }\n`;
  return sized(
    `long long a[n];\nfor (i = 0; i < n; i++) a[i] = 0;\n${scatter}for (i = 0; i < n; i++) s += a[i];\n//@ assert ${claim};`,
  );
}

export const FAMILIES: Record<string, (dice: Dice) => string> = {
  "Horn clauses"(dice) {
    const body = `s += y; y += ${1 + dice.below(3)}; ${late(dice, "n", "{ s = 0; y = 0; }")}`;
    return sized(`long long y = any(); s = -n;\nwhile (s < 0) { ${body} }\n//@ assert y > 0;`);
  },
  cases(dice) {
    const [period, gain] = [2 + dice.below(3), 1 + dice.below(5)];
    const body = `if (i % ${period} == 0) s += ${gain}; ${late(dice, "i", "s++;")}`;
    return sized(`${loop(dice, "again", "n", body)}//@ assert s == ${gain} * ((n + ${period - 1}) / ${period});`);
  },
  envelopes: (dice) => scattered(dice, dice.pick(["a[p] = p;", "a[n - 1 - p] = p;"]), "2 * s <= n * (n - 1)"),
  totals: (dice) => scattered(dice, dice.pick(["a[p] += q; a[q] -= q;", "a[q]++; a[p]--;"]), "s == 0"),
  counts(dice) {
    const [mark, most] = [dice.below(3), 1 + dice.below(4)];
    const fill = `a[i] = 7; if (s < ${most} && any() > 0) a[i] = ${mark}; if (a[i] == ${mark}) s++; ${late(dice, "i", `a[i] = ${mark};`)}`;
    const count = `if (a[i] == ${mark}) found++;\n//@ assert found <= ${most};\n`;
    return sized(`int a[n], found = 0;\nfor (i = 0; i < n; i++) { ${fill} }\nfor (i = 0; i < n; i++) { ${count} }`);
  },
  intervals(dice) {
    const limit = dice.slip("limit") ? 2 ** 30 : 100 + dice.below(9000);
    const body = `int x = any(); if (x < 0 || x > ${limit}) x = ${limit}; total += x > 0 && x < ${limit} ? x % ${limit} : ${limit};`;
    return sized(`int total = 0;\n${loop(dice, "again", "n", body)}`);
  },
  congruences(dice) {
    const step = 4 * (1 + dice.below(3));
    const body = `u += ${step}; ${late(dice, "n", "u++;")}`;
    return sized(`unsigned u = 1;\nwhile (any() != 0) { ${body} }\n//@ assert u % 4 == 1;`);
  },
  runs(dice) {
    const [factor, turns, modulus] = [2 + dice.below(9), 200 + dice.below(5000), 101 + dice.below(900)];
    const ends = [1, 2, 3, 4, 5].map((start) =>
      Array.from({ length: turns }).reduce<number>((s, _, i) => (s * factor + i) % modulus, start),
    );
    const claims = ends.map((end, place) => `(n != ${place + 1} || s == ${end + Number(dice.slip("result"))})`);
    const body = `s = (s * ${factor} + i) % ${modulus};`;
    return within(
      "0 < n <= 5",
      `s = n;\n${loop(dice, "again", `${turns}`, body)}if (!(${claims.join(" && ")})) {\n//@ assert \\false;\n}`,
    );
  },
  unrolling(dice) {
    const turns = 3 + dice.below(3);
    const most = 3 ** turns - 1 - Number(dice.slip("bound"));
    return sized(`${loop(dice, "again", `${turns}`, "s = 3 * s + (any() > 0 ? 2 : 0);")}//@ assert s <= ${most} && s % 9 != 4;`);
  },
  recursion(dice) {
    const gain = 1 + dice.below(4);
    const callee = `long long g(int m) { if (m <= 0) return 0; ${late(dice, "m", "return 0;")} return g(m - 1) + ${gain}; }\n`;
    return callee + sized(`s = g(n);\n//@ assert s == ${gain} * n;`);
  },
};
