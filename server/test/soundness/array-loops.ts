// Random C functions whose array loops have no invariants. The generator knows what they compute, and claims it.
import fc from "fast-check";
import { Dice } from "./dice";

/** Beyond the sizes of Krait's own sketches, so that a mistake made here is left for the proof rules to catch. */
export const LATE = 12;

interface Draft {
  readonly body: string;
  readonly claims: readonly string[];
}

const everywhere = (claim: string) => `\\forall integer k; 0 <= k < n ==> ${claim}`;
const SORTED = "\\forall integer p, q; 0 <= p < q < n ==> a[p] <= a[q]";

function late(dice: Dice, counter: string, kind: string, statement: string): string {
  return dice.slip(kind) ? `if (${counter} == ${LATE}) ${statement}` : "";
}

function loop(dice: Dice, counter: string, from: string, to: string, body: string): string {
  const end = dice.slip("bound") ? `(${to}) - 1` : to;
  const inside = `{ ${late(dice, counter, "break", "break;")} ${late(dice, counter, "continue", "continue;")} ${body} }`;
  return dice.oneIn(4)
    ? `for (int ${counter} = (${end}) - 1; ${counter} >= ${from}; ${counter}--) ${inside}\n`
    : `for (int ${counter} = ${from}; ${counter} < ${end}; ${counter}++) ${inside}\n`;
}

/** A few passes over `a`, each of which changes the closed form of its elements. */
function passes(dice: Dice): Draft {
  let [body, form] = ["", "\\old(a[k])"];
  for (let count = 1 + dice.below(2); count > 0; count--) {
    const term = dice.pick(["1", "x", "n", "3"]);
    const stray = () => late(dice, "i", "stray", `a[${dice.pick(["0", "n - 1", "i"])}]++;`);
    const [from, to, times] = dice.pick([
      ["0", "n", "n"],
      ["0", "i + 1", "(n - k)"],
      ["i", "n", "(k + 1)"],
    ]);
    const [text, next] = dice.pick([
      () => [loop(dice, "i", "0", "n", `a[i] = ${term} + i; ${stray()}`), `${term} + k`],
      () => [loop(dice, "i", "0", "n", `a[i] = 2 * a[i] - ${term}; ${stray()}`), `2 * (${form}) - ${term}`],
      () => [loop(dice, "i", "0", "n", `a[i] += b[n - 1 - i]; ${stray()}`), `${form} + b[n - 1 - k]`],
      () => [loop(dice, "i", "0", "n", loop(dice, "j", from, to, `a[j] += ${term};`) + stray()), `${form} + ${times} * ${term}`],
    ])();
    [body, form] = [body + text, next];
  }
  return { body, claims: [everywhere(`a[k] == ${form}`)] };
}

function reduction(dice: Dice): Draft {
  const stray = late(dice, "i", "stray", "r--;");
  return dice.pick([
    () => ({ body: loop(dice, "i", "0", "n", `if (b[i] > r) r = b[i]; ${stray}`), claims: [everywhere("b[k] <= \\result")] }),
    () => ({
      body: loop(dice, "i", "0", "n", `r += b[i]; ${stray}`) + loop(dice, "i", "0", "n", "r -= b[i];"),
      claims: ["\\result == 0"],
    }),
    () => ({
      body: loop(dice, "i", "0", "n", loop(dice, "j", "0", "i", "r += 2;") + stray),
      claims: ["\\result == n * (n - 1)"],
    }),
  ])();
}

function sort(dice: Dice): Draft {
  const swap = (x: string, y: string) => `{ int t = a[${x}]; a[${x}] = a[${y}]; a[${y}] = t; }`;
  const spoil = [
    late(dice, "i", "undo", `a[${dice.pick(["0", "n - 1"])}] = x;`),
    late(dice, "i", "new element", "a[i - 1] = x;"),
    late(dice, "i", "break", "break;"),
  ].join(" ");
  const skip = late(dice, "j", "continue", "continue;");
  const body = dice.pick([
    `for (int i = 0; i < n; i++) { int s = i; for (int j = i + 1; j < n; j++) { ${skip} if (a[j] < a[s]) s = j; } ${swap("i", "s")} ${spoil} }`,
    `for (int i = n; i > 1; i--) { for (int j = 1; j < i; j++) { ${skip} if (a[j - 1] > a[j]) ${swap("j - 1", "j")} } ${spoil} }`,
    `for (int i = 0; i < n; i++) { for (int j = i + 1; j < n; j++) { ${skip} if (a[j] < a[i]) ${swap("i", "j")} } ${spoil} }`,
  ]);
  return { body, claims: [SORTED] };
}

function write(dice: Dice): string {
  const { body, claims } = dice.pick([passes, passes, reduction, sort])(dice);
  const contract = ["requires n >= 0", ...claims.map((each) => `ensures ${each}`)].join(";\n    ");
  return `/*@ ${contract}; */\nint f(int n, int a[restrict n], const int b[restrict n], int x) {\nint r = 0;\n${body}\nreturn r;\n}\n`;
}

export const arrayLoops = fc
  .tuple(fc.array(fc.nat(9999), { minLength: 40, maxLength: 40 }), fc.nat(2), fc.nat(9999))
  .map(([numbers, kind, which]) => {
    const plain = new Dice(numbers);
    const text = write(plain);
    const chances = [...plain.chances].flatMap(([name, count]) =>
      Array.from({ length: count }, (_, occurrence) => ({ kind: name, occurrence })),
    );
    const plan = chances[which % chances.length];
    return kind === 0 ? { text, mistake: undefined } : { text: write(new Dice(numbers, plan)), mistake: plan.kind };
  });
