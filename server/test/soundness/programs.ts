// Random Viper programs that are right, or that have one mistake of the kind that an unsound rule would let through.
import fc from "fast-check";
import * as alias from "./alias-rules";
import { Beliefs } from "./beliefs";
import { branch, call, loop, method } from "./control-rules";
import { Dice } from "./dice";
import * as heap from "./heap-rules";
import { compute, partial } from "./pure-rules";
import { scoped } from "./scope-rules";
import { LIST, predicatesOf, SET, type Share } from "./vocabulary";
import { applyWand, packageWand } from "./wand-rules";
import type { Draft, Rule } from "./writer";

export interface Generated {
  /** The methods, which follow the prelude. */
  readonly text: string;
  /** The mistake that was made. It may turn out harmless. */
  readonly mistake?: string;
}

/** Each program uses a few of these groups, so that rare combinations come up more often than under an even mix. */
const THEMES: readonly { readonly rules: readonly Rule[]; readonly resources?: readonly string[] }[] = [
  { rules: [heap.wildcard, heap.lendSymbolic, heap.inspect] },
  { rules: [heap.fold, heap.fold, heap.unfold, heap.unfold], resources: ["x.g", ...predicatesOf("x")] },
  { rules: [heap.fold, heap.unfold, heap.foldFact, heap.foldConditional], resources: ["x.g", "y.g", "Half(y)", "Pair(x)"] },
  { rules: [heap.editList, heap.editList, heap.allocate], resources: [LIST] },
  { rules: [alias.distinct, alias.writeIfAliased, alias.lendIfAliased, alias.writeEither] },
  { rules: [alias.writeMember, alias.lendMembers, alias.distinct, alias.writeIfAliased, alias.lendIfAliased], resources: [SET] },
  { rules: [packageWand, packageWand, applyWand, applyWand] },
  { rules: [packageWand, packageWand, applyWand, applyWand, heap.unfold], resources: ["x.g", "Pair(x)"] },
  { rules: [branch, branch, branch] },
  { rules: [loop, loop, heap.assign] },
  { rules: [call, call] },
  { rules: [scoped, scoped] },
  { rules: [compute, compute, partial, heap.assign] },
];

function write(dice: Dice): string {
  const themes = Array.from({ length: 2 + dice.below(2) }, () => dice.pick(THEMES));
  const draft: Draft = {
    dice,
    rules: [heap.write, heap.write, heap.exhale, heap.inhale, heap.observe, heap.claim, ...themes.flatMap(({ rules }) => rules)],
    resources: [...new Set(["x.f", "y.f", ...themes.flatMap(({ resources }) => resources ?? [])])],
    methods: [],
    names: 0,
  };
  const beliefs = new Beliefs(new Map());
  for (const resource of dice.oneIn(3) ? draft.resources.toReversed() : draft.resources) {
    const share: Share = [resource, dice.pick([0, 1 / 4, 1 / 2, 1 / 2, 1 / 2, 1, 1, 1, 1])];
    if (beliefs.hasRoomFor([share])) beliefs.add([share]);
  }
  const { header, body } = method(draft, "main", beliefs, 0, 3 + dice.below(5));
  return `${[...draft.methods, [...header, ...body].join("\n")].join("\n\n")}\n`;
}

/**
 * Right programs show where mistakes can be made, and one of them is written again, the same up to such a place. The kind
 * of mistake is picked from those of several programs, so that the rare kinds get their turn.
 */
function generate(numbers: readonly number[], [wanted, kindChoice, placeChoice]: readonly number[]): Generated {
  if (wanted % 3 === 0) return { text: write(new Dice(numbers)) };
  const chances = new Map<string, { stream: readonly number[]; count: number }>();
  for (const offset of [0, 100, 200, 300]) {
    const stream = [...numbers.slice(offset), ...numbers.slice(0, offset)];
    const dice = new Dice(stream);
    write(dice);
    for (const [kind, count] of dice.chances) chances.set(kind, { stream, count });
  }
  if (chances.size === 0) return { text: write(new Dice(numbers)) };
  const [kind, { stream, count }] = [...chances][kindChoice % chances.size];
  return { text: write(new Dice(stream, { kind, occurrence: placeChoice % count })), mistake: kind };
}

const numbers = (length: number) => fc.array(fc.noBias(fc.nat()), { minLength: length, maxLength: length });

export const programs: fc.Arbitrary<Generated> = fc.noShrink(
  fc.tuple(numbers(499), numbers(3)).map((drawn) => generate(...drawn)),
);
