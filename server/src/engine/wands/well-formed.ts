import type { Wand } from "../../core/expressions";
import { produce } from "../assertions/produce";
import { blame, type Blame } from "../blame";
import { aside } from "../contracts";
import { EMPTY_HEAP } from "../heap/table";
import type { Run } from "../run";
import { type Env, LHS, withLabel } from "../state";

/** Each side of a wand frames itself; the right side may also read the left one through `old[lhs]`. */
export function checkWand(run: Run, wand: Wand, env: Env, leftBlame?: Blame): void {
  if (!env.blame) return;
  const illFormed = {
    ...blame("wand.not.wellformed", env.blame.span, "Each side of a wand must frame itself"),
    intercept: env.blame.intercept,
  };
  const empty = { ...env, heap: EMPTY_HEAP, remaining: undefined, side: "inhale" } as const;
  aside(run, [wand], empty, () => {
    const left = produce(run, [wand.left], empty, { blame: () => leftBlame ?? illFormed });
    produce(run, [wand.right], { ...empty, labels: withLabel(env.labels, LHS, left) }, { blame: () => illFormed });
  });
}
