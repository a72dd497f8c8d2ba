// A monitor is a lock that is given back however its block is left. It is also re-entrant: a thread that holds it may take it again,
// and would then get the invariant twice. So no lock with an invariant may be taken while the same thread could be holding it.
import { because, binary, command, wording } from "../build";
import { unsupported } from "../problems";
import { allStatements, expressionsIn, mapBlocks } from "../traversal";
import type { Block, Expr, Routine, Statement, Synchronisation } from "../tree";
import type { Work } from "../work";

export function lowerMonitors(routine: Routine, work: Work): Routine {
  const isGuarded = ({ type }: Expr) => type.kind === "class" && work.classOf(type).lockInvariant !== undefined;
  const visit = (block: Block, held: readonly Expr[]): Block =>
    block.flatMap((node): Statement | Block => {
      if (node.kind === "invoke") for (const lock of held) refuseReentry(work, node, lock);
      if (node.kind !== "monitor") return mapBlocks(node, (inner) => visit(inner, held));
      const { object, body, span } = node;
      const shown = (lock: Expr) => (work.isSelf(lock) ? "this" : work.quote(lock.span));
      const checks = held
        .filter(({ type }) => type.name === object.type.name)
        .map((outer) => because(binary("ne", object, outer), `it might be ${shown(outer)}, whose lock is held already.`));
      const step = (action: Synchronisation["action"], place: Statement["span"]): Statement => {
        return { kind: "synchronise", action, object, span: place };
      };
      return [
        ...checks.flatMap((each) => command("assert", each, wording(undefined, "lock.failed", `Cannot lock ${shown(object)}`))),
        step("lock", work.keyword(span)),
        {
          kind: "try",
          body: visit(body, isGuarded(object) ? [...held, object] : held),
          after: [step("unlock", { ...span, start: span.end - 1 })],
          span,
        },
      ];
    });
  return { ...routine, body: routine.body && visit(routine.body, []) };
}

/** A callee does not know which locks its caller holds, so it may take none of the same class. */
function refuseReentry(work: Work, call: Extract<Statement, { kind: "invoke" }>, lock: Expr): void {
  const reached = new Set([call.callee.routine]);
  for (const id of reached) {
    const { body = [], overriders = [], damaged } = work.routine(id);
    if (damaged || allStatements(body).some((each) => each.kind === "monitor" && each.object.type.name === lock.type.name)) {
      const what = `While the lock of a ${lock.type.name} is held, a call that might take such a lock again`;
      const advice = damaged ? `${id} has an error.` : `Move the code of ${id} into a method that requires what the lock guards.`;
      return work.report(unsupported(call.span, what, advice));
    }
    for (const each of overriders) reached.add(each);
    for (const each of expressionsIn(body)) if (each.kind === "call") reached.add(each.callee.routine);
  }
}
