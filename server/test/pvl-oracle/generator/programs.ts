// Random PVL programs, most of them with one mistake. Each is run from `main(n)`.
import { createHash } from "node:crypto";
import { Dice, type SlipPlan } from "../../soundness/dice";
import { Beliefs } from "./beliefs";
import { CONTROL_RULES, PARAMETER_RULES } from "./control-rules";
import { DATA_RULES, makeArray, makeBox } from "./data-rules";
import { EFFECT_RULES } from "./effect-rules";
import { PARALLEL_RULES, SMALL_PARALLEL_RULES } from "./parallel-rules";
import { PRELUDE } from "./prelude";
import { SMALL_THREAD_RULES, THREAD_RULES } from "./thread-rules";
import { indented, Writer } from "./writer";

export interface Sample {
  readonly text: string;
  readonly mistake?: string;
}

/** The values of `n` to run with. The proof is for all from the first on. */
export const INPUTS = [2n, 3n, 4n];

const RULES = {
  simpleRules: [...DATA_RULES, ...EFFECT_RULES, ...PARAMETER_RULES, ...SMALL_PARALLEL_RULES, ...SMALL_THREAD_RULES],
  nestingRules: [...CONTROL_RULES, ...PARALLEL_RULES, ...THREAD_RULES],
};

export function diceFor(seed: string, plan?: SlipPlan): Dice {
  return new Dice([...createHash("shake256", { outputLength: 1024 }).update(seed).digest()], plan);
}

function write(dice: Dice): string {
  const draft = { ...RULES, dice, declarations: [], sizes: new Map<string, string>(), steps: 3, numbers: 0 };
  const main = new Writer(draft, new Beliefs(), { variables: [{ type: "int", name: "n" }], facts: ["n >= 2"], guards: [] });
  makeBox(main);
  if (dice.oneIn(3)) makeBox(main);
  if (!dice.oneIn(3)) makeArray(main);
  main.emit("int m = 1;");
  main.beliefs.set({ place: "m", kind: "variable", amount: 1, value: "1" });
  main.steps(3);
  main.claimAll();
  return PRELUDE + [...draft.declarations, "requires n >= 2;", "void main(int n) {", ...indented(main.lines), "}", ""].join("\n");
}

/** Three in four get a mistake: of those that the program has room for, the one that has been made least often. */
export function* programs(seed: number, count: number): Generator<Sample> {
  const made = new Map<string, number>();
  for (let i = 0; i < count; i++) {
    const dice = diceFor(`${seed} ${i}`);
    const text = write(dice);
    if (i % 4 === 0) {
      yield { text };
      continue;
    }
    const timesMade = (kind: string) => made.get(kind) ?? 0;
    const fewest = Math.min(...[...dice.chances.keys()].map(timesMade));
    const [kind, chances] = dice.pick([...dice.chances].filter(([each]) => timesMade(each) === fewest));
    made.set(kind, fewest + 1);
    yield { text: write(diceFor(`${seed} ${i}`, { kind, occurrence: dice.below(chances) })), mistake: kind };
  }
}
