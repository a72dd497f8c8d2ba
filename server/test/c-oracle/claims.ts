// The claim at the end of a program is made from what its runs observed there.
import type { Dice } from "../soundness/dice";
import type { Program } from "./generator/programs";
import { literal } from "./generator/text";
import type { Run } from "./native";

export interface Claim {
  readonly text: string;
  readonly holds: (observed: readonly bigint[]) => boolean;
}

/**
 * Either that one of the runs does not exist, which Krait can prove only if it gets some value of that run wrong; or that all runs which
 * start like it end like it; or that one value stays between its extremes.
 */
export function claimOf(dice: Dice, { starts, results }: Program, runs: readonly Run[]): Claim {
  const seen = runs.flatMap((each) => (each.kind === "ok" && each.observed.length > 0 ? [each.observed] : []));
  const chosen = dice.pickIfAny(seen);
  const isWrong = runs.some(({ kind }) => kind === "wrong");
  if (!chosen || isWrong || results.length === 0) return { text: "", holds: () => true };
  const isInC = starts.every((each) => /^[xy]$/.test(each)) && dice.oneIn(2);
  const names = [...starts.map((each) => (/^[xy]$/.test(each) ? each : `\\at(${each}, Pre)`)), ...results];
  const [before, all] = [[...starts.keys()], [...names.keys()]];
  const written = (places: readonly number[]) => places.map((i) => `${names[i]} == ${literal(chosen[i])}`).join(" && ");
  const agrees = (places: readonly number[], observed: readonly bigint[]) => places.every((i) => observed[i] === chosen[i]);
  const asserted = (text: string) => (isInC ? `assert(${text});` : `//@ assert ${text};`);
  if (dice.oneIn(3)) return { text: asserted(`!(${written(all)})`), holds: (observed) => !agrees(all, observed) };
  if (!dice.oneIn(4))
    return {
      text: asserted(`!(${written(before)}) || (${written(all.slice(starts.length))})`),
      holds: (observed) => !agrees(before, observed) || agrees(all, observed),
    };
  const place = starts.length + dice.below(results.length);
  const sorted = seen.map((each) => each[place]).sort((a, b) => (a < b ? -1 : 1));
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  return {
    text: asserted(`${literal(least)} <= ${names[place]} && ${names[place]} <= ${literal(most)}`),
    holds: (observed) => least <= observed[place] && observed[place] <= most,
  };
}
