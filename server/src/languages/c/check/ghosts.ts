// Ghost code is not compiled, so a proof with it must hold without it: it writes only ghost variables, ends, and jumps nowhere else.
import type { Span } from "../../../core/span";
import { holderOf } from "../../../ir/pointers/order";
import type { Expr } from "../../../ir/tree";
import { illTyped } from "../problems";
import { type Scope, textOf } from "./scope";

export function checkGhostWrite(scope: Scope, place: Expr): void {
  if (!scope.isGhost) return;
  const name = holderOf(place)?.name ?? "";
  if (scope.task.ghosts.has(name) || scope.symbols.globals.get(name)?.isGhost) return;
  illTyped(place.span, `Ghost code may write only to ghost variables, by their names, and not to ${textOf(scope, place.span)}.`);
}

/** `what` completes "Ghost code may not …". */
export function checkReal({ isGhost }: Scope, span: Span, what: string): void {
  if (isGhost) illTyped(span, `Ghost code may not ${what}.`);
}
