// Takes the multiple of an assertion by multiplying each amount in it.
import { isPure, scale } from "../assertions";
import { at, evaluating } from "../build";
import { rebuildRoutine } from "../traversal";
import type { Routine } from "../tree";

export function lowerScaling(routine: Routine): Routine {
  return rebuildRoutine(routine, (expr) => {
    if (expr.kind !== "scaled") return expr;
    const { amount, body, span } = expr;
    // The factor must be well defined, even if there is no amount to multiply.
    return at(span, isPure(body) ? evaluating([amount], body) : scale(body, amount));
  });
}
