// A parameter that the body assigns to gets a copy, since the postcondition and `old` speak of its value at the call.
import { declare, use } from "../build";
import { assignedIn, mapBlock, rewrite } from "../traversal";
import type { Expr, Routine } from "../tree";
import type { Work } from "../work";

export function lowerParameters(routine: Routine, work: Work): Routine {
  const { parameters, body = [] } = routine;
  const assigned = new Set(assignedIn(body).map(({ name }) => name));
  const copies = parameters.filter(({ name }) => assigned.has(name)).map((entry) => ({ entry, copy: work.names.twin(entry) }));
  if (copies.length === 0) return routine;
  const current = (expr: Expr): Expr | undefined => {
    if (expr.kind === "old" && expr.label === undefined) return expr;
    const found = expr.kind === "variable" ? copies.find(({ entry }) => entry.name === expr.name) : undefined;
    return found && use(found.copy, expr.span);
  };
  const start = copies.map(({ entry, copy }) => declare(copy, use(entry)));
  return { ...routine, body: [...start, ...mapBlock(body, (root) => rewrite(root, current))] };
}
