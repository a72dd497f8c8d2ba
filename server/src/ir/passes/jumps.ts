// A `return` assigns the result, and jumps to the end of the body.
import { written } from "../../core/origin";
import { HIDDEN, use } from "../build";
import { allStatements, rebuildBlock } from "../traversal";
import type { Block, Routine, Statement } from "../tree";
import type { Work } from "../work";

export function lowerJumps(routine: Routine, work: Work): Routine {
  const { result } = routine;
  if (!routine.body) return routine;
  const end = { text: work.names.invent("end"), span: { ...routine.span, start: routine.span.end - 1 } };
  const jumping = rebuildBlock(routine.body, (statement): Statement | Block => {
    if (statement.kind !== "return") return statement;
    const { value, span } = statement;
    if (!value || !result) return { kind: "goto", label: end, span, origin: written("return") };
    return [
      { kind: "assign", target: use(result), value, span, origin: written(work.quote(span)) },
      { kind: "goto", label: end, span, origin: HIDDEN },
    ];
  });
  const leaves = (statement: Statement | undefined) => statement?.kind === "goto" && statement.label === end;
  const body = leaves(jumping.at(-1)) ? jumping.slice(0, -1) : jumping;
  const label: Statement = { kind: "label", name: end, invariants: [], span: end.span, origin: HIDDEN };
  return { ...routine, body: allStatements(body).some(leaves) ? [...body, label] : body };
}
