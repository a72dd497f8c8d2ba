// A ghost method is never run, so one that does not end would prove anything of the code after its call. The call is repeated where it
// cannot be reached, in the script of an empty wand: all that a script calls must end.
import { declare, HIDDEN, truth, use } from "../build";
import { rebuildBody } from "../traversal";
import type { Expr, Routine, Statement } from "../tree";
import { RESOURCE } from "../types";
import type { Work } from "../work";

export function lowerGhosts(routine: Routine, work: Work): Routine {
  if (routine.isGhost) return routine;
  return rebuildBody(routine, (call) => {
    if (call.kind !== "invoke") return call;
    const callee = work.routine(call.callee.routine);
    if (!callee.isGhost || !callee.body || callee.decreases.length > 0) return call;
    const hidden = { span: call.span, origin: HIDDEN };
    const wand: Expr = {
      kind: "wand",
      left: truth(true, call.span),
      right: truth(true, call.span),
      type: RESOURCE,
      span: call.span,
    };
    const targets = call.targets.map((each) => work.names.twin(each));
    const twin = { ...call, targets: targets.map((each) => use(each)), ...hidden };
    const never: Statement = {
      kind: "if",
      condition: truth(false, call.span),
      then: [...targets.map((each) => declare(each)), twin],
      otherwise: [],
      ...hidden,
    };
    return [call, { kind: "isolated", body: [{ kind: "package", wand, body: [never], ...hidden }], ...hidden }];
  });
}
