// Statements that stand nowhere in the text.
import { truth, UNPLACED as span } from "../../trees/build";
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
