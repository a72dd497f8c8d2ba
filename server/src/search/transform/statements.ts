// Statements that stand nowhere in the text, and what an assertion means to a run.
import { truth, UNPLACED as span } from "../../trees/build";
import type { Assumption } from "../../core/assumptions";
import type { Expr } from "../../core/expressions";
import type { Block, If, Label, Statement } from "../../core/program";

export const assume = (assertion: Expr): Statement => ({ kind: "assume", assertion, span });
export const label = (name: string, rewind?: string): Label => ({ kind: "label", name, rewind, invariants: [], span });
export const branch = (condition: Expr, then: Block, otherwise: Block = []): If => ({
  kind: "if",
  condition,
  then,
  otherwise,
  span,
});
/** Leaves out the runs that come here. */
export const STOP = assume(truth(false));

/** What a run does with the assertion, under these assumptions. Undefined if it passes it by. */
export function roleOf(
  { kind, under }: Statement & { readonly under?: Assumption },
  assumed: readonly Assumption[] = [],
): "assumed" | "claimed" | undefined {
  const isClaim = kind === "assert" || kind === "exhale";
  if (under ? assumed.includes(under) : !isClaim) return "assumed";
  return isClaim ? "claimed" : undefined;
}
